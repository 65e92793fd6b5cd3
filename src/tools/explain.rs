//! A request as text, for showing only. Its inputs become rules, so that it can be run as it is.

use ark_grammar::ast::{ExpressionKind, Query};

use crate::query::{Binding, Cell, Request};

pub(super) fn as_datalog(request: &Request) -> String {
    let query = match &request.query {
        Query::Datalog(program) => program.to_string(),
        Query::Expression(set) => format!("?- X in {{{}}}.", set.span.text()),
    };
    format!("{}{}\n{}", request.rules, query.trim_end(), request.bindings.iter().map(as_rules).collect::<String>())
}

pub(super) fn as_rules((name, binding): &(String, Binding)) -> String {
    let rule = |cell: &Cell| match cell {
        Cell::Symbol(symbol) => {
            let (place, qualified) = (&symbol.place, &symbol.name);
            let atom =
                format!("declaration(X, {:?}, _, _, {qualified:?}, {}, {})", place.file, place.line, place.column);
            format!("{name}(X) :- {atom}.\n")
        }
        Cell::Integer(number) => format!("{name}({number}).\n"),
        _ => format!("{name}({:?}).\n", cell.to_string()),
    };
    match binding {
        Binding::Rows(cells) if cells.is_empty() => format!("rel {name}(value: Text).\n"),
        Binding::Rows(cells) => cells.iter().map(rule).collect(),
        Binding::Value(cell) => rule(cell),
        Binding::Set(set) => {
            let written = match &set.kind {
                ExpressionKind::Path { path, line: None, .. } => format!("{path:?}"),
                ExpressionKind::Path { path, line: Some(line), .. } => format!("{path:?}:{line}"),
                ExpressionKind::External(_) => format!("external {}", set.span.text()),
                _ => set.span.text().to_owned(),
            };
            format!("{name}(X) :- X in {{{written}}}.\n")
        }
    }
}

//! Says what went wrong where parsing stopped, and what was probably meant.

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::datalog::AGGREGATE_FORM;
use super::{Grammar, KINDS, MODIFIERS, Syntax, first_character};
use crate::Error;
use crate::ast::{Rule, Span};

const TOO_DEEP: &str = "brackets are nested too deeply: the limit is 63 levels";

pub(super) fn explain(whole: &Span, start: Syntax, error: &pest::error::Error<Syntax>) -> Error {
    let (InputLocation::Pos(position) | InputLocation::Span((position, _))) = error.location;
    let rest = Span { start: whole.start + position, ..whole.clone() };
    let expected = match &error.variant {
        ErrorVariant::ParsingError { positives, negatives } if !negatives.contains(&Syntax::too_deep) => positives,
        _ => return Error::new(TOO_DEEP, &first_character(&rest)).with_help("split it into named rules"),
    };
    let before = whole.text()[..position].trim_end();
    let in_expression = start == Syntax::expression || before.rfind('{') > before.rfind('}');
    let wanted = describe(expected, in_expression);
    if rest.text().is_empty() {
        let last = before.char_indices().last().map_or(0, |(index, _)| index);
        let last = Span { start: whole.start + last, ..whole.clone() };
        return Error::new(format!("expected {wanted}, but the text ends"), &first_character(&last));
    }
    if let Some(slip) = Grammar::parse(Syntax::slip, rest.text()).ok().and_then(|mut pairs| pairs.next())
        && let Some(help) = meaning(slip.as_rule(), in_expression)
    {
        let span = Span { end: rest.start + slip.as_str().len(), ..rest.clone() };
        return Error::new(format!("expected {wanted}, found `{}`", span.text()), &span).with_help(help);
    }
    let found = first_word(&rest);
    let error = Error::new(format!("expected {wanted}, found `{}`", found.text().escape_debug()), &found);
    match advice(expected, in_expression, before, found.text()) {
        Some(help) => error.with_help(help),
        None => error,
    }
}

fn first_word(rest: &Span) -> Span {
    match rest.text().find(|c: char| !c.is_alphanumeric() && c != '_') {
        Some(0) => first_character(rest),
        Some(length) => Span { end: rest.start + length, ..rest.clone() },
        None => rest.clone(),
    }
}

fn describe(expected: &[Syntax], in_expression: bool) -> &'static str {
    let has = |syntax| expected.contains(&syntax);
    match () {
        _ if has(Syntax::union) || has(Syntax::intersection) || has(Syntax::filtered) || has(Syntax::group) => {
            "a name, a path or a function"
        }
        _ if has(Syntax::column) || has(Syntax::word) => "a column, as `name: Type`",
        _ if has(Syntax::term) || has(Syntax::variable) => "a variable or a value",
        _ if has(Syntax::close) && in_expression => "an operator or `)`",
        _ if has(Syntax::close) => "`,` or `)`",
        _ if has(Syntax::close_brace) => "an operator or `}`",
        _ if has(Syntax::implied_by) => "`:-` or `.`",
        _ if has(Syntax::period) => "`,` or `.`",
        _ if has(Syntax::comparison) => "a comparison such as `=` or `>`",
        _ if has(Syntax::set) => "a `{set}`",
        _ if has(Syntax::body) || has(Syntax::negation) || has(Syntax::constraint) => "a condition",
        _ if has(Syntax::or) => "an operator such as `&`, `-` or `|`",
        _ if has(Syntax::token) => "a value",
        _ if has(Syntax::segment) || has(Syntax::name) => "a name",
        _ if has(Syntax::colon) || has(Syntax::closure) => "`(`",
        _ if has(Syntax::identifier) => "the name of a relation",
        _ if in_expression => "a name, a path or a function",
        _ => "a rule, a declaration or a `?-` goal",
    }
}

fn meaning(found: Syntax, in_expression: bool) -> Option<&'static str> {
    Some(match (found, in_expression) {
        (Syntax::foreign_unequal, _) => "write `!=`",
        (Syntax::foreign_equal, _) => "write `=`",
        (Syntax::foreign_at_most, _) => "write `<=`",
        (Syntax::foreign_match, _) => "write `~` to search for a regular expression",
        (Syntax::foreign_not, _) => "write `not`",
        (Syntax::foreign_and, true) => "write `a & b`",
        (Syntax::foreign_and, false) => "join conditions with `,`",
        (Syntax::foreign_or, true) => "write `a | b` for either; a query has no `;`",
        (Syntax::foreign_or, false) => "for either of two conditions, write two rules with the same head",
        (Syntax::foreign_implication, false) => "a rule is `head :- body.`",
        (Syntax::foreign_comment, _) => "a comment starts with `//`",
        (Syntax::foreign_declaration, false) => "declare with `rel name(column: Type).` and ask with `?- name(X).`",
        (Syntax::arrow | Syntax::foreign_implication, true) => {
            "for the edges from a to b write `imports(a, b)` or `calls(a, b)`; for a chain, `path(a, b)`"
        }
        (Syntax::arrow, false) => "a rule is `head :- body.`, and an edge is an atom such as `calls(A, B)`",
        (Syntax::single_quote, _) => "text goes in straight double quotes",
        (Syntax::unclosed_text, _) => "close the text with `\"` on the same line",
        (Syntax::list, _) => "there are no lists: write `a | b`, which in Datalog is `X in {a | b}`",
        (Syntax::bare_aggregate, false) => AGGREGATE_FORM,
        (Syntax::plus, true) => "write `a | b` for a union, and `f+(a)` for a closure",
        (Syntax::slash, true) => "a path starts at the root, with no leading `/`; a regular expression is `/pattern/`",
        _ => return None,
    })
}

fn advice(expected: &[Syntax], in_expression: bool, before: &str, found: &str) -> Option<String> {
    let has = |syntax| expected.contains(&syntax);
    let is_word = found.starts_with(char::is_lowercase);
    let help = match found {
        "<" | ">" | "=" if in_expression => "filter with `where`, as in `function * where lines > 80`",
        "," if in_expression => "a query with conditions is Datalog, and starts with `?-`; for a union write `a | b`",
        "(" if in_expression => "name a symbol without `()`, and quote a path that has parentheses",
        "not" | "in" | "where" | "and" | "or" if in_expression => "to use a keyword as a name, put it in backticks",
        _ if in_expression => return None,
        "(" if has(Syntax::comparison) => "the name of a relation starts with a small letter",
        "+" | "*" if !has(Syntax::term) => "a closure goes in braces: `X in {callers+(f)}`",
        _ if has(Syntax::period) && (is_word || found == "?") => "end a rule with `.`, and join conditions with `,`",
        _ if is_word && before.ends_with(['(', ',', '=']) => {
            return Some(format!(
                "a variable starts with a capital; write \"{found}\" for text, {{{found}}} for a symbol"
            ));
        }
        _ => return None,
    };
    Some(help.to_owned())
}

pub(super) fn sql(whole: &Span) -> Option<Error> {
    Grammar::parse(Syntax::sql, whole.text()).ok()?;
    Some(Error::new("this looks like SQL", &first_word(whole)).with_help(
        "describe a set, as in `function * where lines > 80`, or join relations, as in `?- calls(A, B), name(B, \"save\").`",
    ))
}

pub(super) fn missing_goal(last: &Rule) -> Error {
    Error::new("this Datalog has no goal", &last.span)
        .with_help(format!("say what to show, as in `?- {}.`; an expression has no final `.`", last.head))
}

/// `word` stands before a name, and is no kind or modifier. `words` are it and the other such words after it.
pub(super) fn unknown_qualifier(word: &Span, mut words: impl Iterator<Item = Span>) -> Error {
    let shouted = |word: &Span| ["AND", "OR", "NOT", "IN", "WHERE"].contains(&word.text());
    if let Some(keyword) = words.find(shouted) {
        let help = format!("write `{}`", keyword.text().to_lowercase());
        return Error::new("keywords are in small letters", &keyword).with_help(help);
    }
    let error = Error::new(format!("`{}` is not a kind or a modifier", word.text().escape_debug()), word);
    match word.text() {
        "def" | "func" | "fn" | "fun" => error.with_help("write `function` or `method`, in every language"),
        "let" | "var" => error.with_help("write `variable`"),
        "export" | "pub" => error.with_help("write `exported`"),
        other => error
            .with_help(format!("join two sets with `&`, `-` or `|`. The kinds are: {}", KINDS.join(", ")))
            .suggesting(other, KINDS.iter().chain(MODIFIERS).copied()),
    }
}

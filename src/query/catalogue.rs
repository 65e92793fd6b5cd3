//! The relations that a query can use, described for people.

use ark_grammar::Builtin;
use ark_grammar::ast::{Declaration, Span};

use super::{Engine, Error, library};

/// One relation in a listing.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Description {
    pub name: String,
    /// Such as `callers(symbol: Symbol, caller: Unit)`.
    pub usage: String,
    pub doc: String,
    /// The file that defines it, or "built in".
    pub source: String,
    /// None for a built-in condition, which has no rows of its own.
    #[serde(skip)]
    pub columns: Vec<String>,
}

impl Engine {
    /// The public relations, then the user's, then the language's own conditions.
    /// With `internal`, also the library's helpers and the stored tables.
    pub fn relations(&self, internal: bool) -> Vec<Description> {
        let entries = library::all().iter().filter(|entry| internal || entry.is_public());
        let mut all: Vec<_> =
            entries.map(|entry| describe(entry.declaration(), &format!("rules/{}", entry.path))).collect();
        let mut own: Vec<&Declaration> =
            self.layers.iter().flat_map(|layer| layer.relations.values()).map(|it| &it.declaration).collect();
        own.sort_by_key(|declaration| (&declaration.span.source.name, declaration.span.start));
        all.extend(own.into_iter().map(|declaration| describe(declaration, &declaration.span.source.name)));
        all.extend(Builtin::ALL.map(|builtin| Description {
            name: builtin.name().to_owned(),
            usage: builtin.usage(),
            doc: builtin.doc().to_owned(),
            source: "built in".to_owned(),
            columns: Vec::new(),
        }));
        all
    }

    /// The declaration and rules of every relation with this name, or the rule with this label, as Datalog.
    /// It looks in the user's rules and in all of `rules/`, so it also finds those that link and resolve.
    pub fn rules_of(&self, name: &str) -> Result<String, Error> {
        if let Some(builtin) = Builtin::named(name) {
            return Ok(format!("// built in\n/// {}\n{}\n", builtin.doc(), builtin.usage()));
        }
        let mut pieces: Vec<(&Span, &str)> = Vec::new();
        let mut known: Vec<&str> = Vec::new();
        for relation in self.layers.iter().flat_map(|layer| layer.relations.values()) {
            let declaration = &relation.declaration;
            known.push(&declaration.name);
            if declaration.name == name {
                pieces.extend(
                    declaration.span.text().starts_with("rel ").then_some((&declaration.span, &*declaration.doc)),
                );
                pieces.extend(relation.rules.iter().map(|rule| (&rule.span, &*rule.doc)));
            }
        }
        let programs =
            ark_rules::TEXTS.iter().map(|(path, text)| ark_grammar::parse_program(&format!("rules/{path}"), text));
        let programs = programs.collect::<Result<Vec<_>, _>>()?;
        // A function's meaning is often in the companion that also places its edges, or in its step.
        let is_wanted = |relation: &str| {
            relation.strip_prefix(name).is_some_and(|suffix| ["", "_at", "_step", "_step_at"].contains(&suffix))
        };
        for program in &programs {
            known.extend(program.declarations.iter().map(|declaration| declaration.name.as_str()));
            let declarations = program.declarations.iter().filter(|declaration| is_wanted(&declaration.name));
            let rules = program.rules.iter().filter(|rule| {
                is_wanted(&rule.head.relation) || rule.label.as_ref().is_some_and(|label| label.name == name)
            });
            let first = pieces.len();
            pieces.extend(declarations.map(|it| (&it.span, &*it.doc)).chain(rules.map(|it| (&it.span, &*it.doc))));
            pieces[first..].sort_by_key(|(span, _)| span.start);
        }
        if pieces.is_empty() {
            let error = Error::unplaced(format!("no relation or rule is named `{name}`"));
            return Err(error.with_help("`ark rules` lists the relations").suggesting(name, known));
        }
        Ok(print(&pieces))
    }
}

fn describe(declaration: &Declaration, source: &str) -> Description {
    let columns: Vec<String> = declaration.columns.iter().map(ToString::to_string).collect();
    Description {
        name: declaration.name.clone(),
        usage: format!("{}({})", declaration.name, columns.join(", ")),
        doc: declaration.doc.replace('\n', " "),
        source: source.to_owned(),
        columns: declaration.columns.iter().map(|column| column.name.clone()).collect(),
    }
}

fn print(pieces: &[(&Span, &str)]) -> String {
    let (mut text, mut source) = (String::new(), "");
    for (span, doc) in pieces {
        if !text.is_empty() && (span.source.name != source || !doc.is_empty()) {
            text.push('\n');
        }
        if span.source.name != source {
            source = &span.source.name;
            text += &format!("// {source}\n");
        }
        text.extend(doc.lines().map(|line| format!("/// {line}\n")));
        text.extend(span.text().lines().map(|line| format!("{line}\n")));
    }
    text
}

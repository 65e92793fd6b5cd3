//! Annotations in one form, whether the grammar read them as types, as expressions, or not at all, being in a string.

use smallvec::SmallVec;

use super::string_content;
use crate::extract::tree::Syntax;

/// Brackets in a string nest at most this deep.
const MAX_DEPTH: usize = 32;

/// The parts of a dotted name, each with its first byte.
pub type Path<'t> = SmallVec<[(&'t str, usize); 2]>;

pub enum TypeSyntax<'t> {
    /// `a.b` or `a.b[arguments]`
    Named(Path<'t>, Vec<TypeSyntax<'t>>),
    Union(Vec<TypeSyntax<'t>>),
    /// The parameters of a `Callable`.
    List(Vec<TypeSyntax<'t>>),
    /// A string's content and its first byte. Whether that is a type depends on where it stands.
    Quoted(&'t str, usize),
    None,
    Ellipsis,
    /// An expression that is no type, or unreadable text.
    Other(Option<Syntax<'t>>),
}

impl<'t> TypeSyntax<'t> {
    pub fn of(syntax: Syntax<'t>) -> TypeSyntax<'t> {
        let all = |parent: Syntax<'t>| parent.children().map(TypeSyntax::of).collect::<Vec<_>>();
        let known = match syntax.kind() {
            "type" | "parenthesized_expression" | "splat_type" | "list_splat" => syntax.first().map(TypeSyntax::of),
            "identifier" | "attribute" | "member_type" => path_of(syntax).map(|path| Self::Named(path, Vec::new())),
            "generic_type" | "subscript" => syntax.first().and_then(path_of).map(|path| {
                let arguments = syntax.child("type_parameter").map(all);
                Self::Named(path, arguments.unwrap_or_else(|| syntax.fields("subscript").map(TypeSyntax::of).collect()))
            }),
            "union_type" | "binary_operator" if syntax.has("|") => {
                let nests = |inner: Syntax<'t>| inner.kind() == "type" || inner.has("|");
                let arms = syntax.below(nests).filter(|inner| inner.is_named() && !nests(*inner));
                Some(Self::Union(arms.map(TypeSyntax::of).collect()))
            }
            "list" | "tuple" => Some(Self::List(all(syntax))),
            "string" => {
                string_content(syntax).zip(super::string_literal(syntax)).map(|(at, it)| Self::Quoted(it, at.start))
            }
            "none" => Some(Self::None),
            "ellipsis" => Some(Self::Ellipsis),
            _ => None,
        };
        known.unwrap_or(Self::Other(Some(syntax)))
    }

    /// The type that a text spells, where that starts at this byte of the file. Prose is no type.
    pub fn parse(text: &'t str, start: usize) -> TypeSyntax<'t> {
        let mut parser = Parser { rest: text, end: start + text.len() };
        let parsed = parser.union(0);
        parsed.filter(|_| parser.rest.trim_start().is_empty() || parser.eat("#")).unwrap_or(Self::Other(None))
    }

    /// The last part of its name, or "".
    pub fn name(&self) -> &'t str {
        match self {
            Self::Named(path, _) => path.last().map_or("", |(name, _)| name),
            Self::Quoted(text, start) => Self::parse(text, *start).name(),
            _ => "",
        }
    }

    /// It offers a choice of types, apart from `None`.
    pub fn is_union(&self) -> bool {
        let offers_choice = |arms: &[Self]| arms.iter().filter(|arm| !matches!(arm, Self::None)).count() > 1;
        match self {
            Self::Union(arms) => offers_choice(arms),
            Self::Named(_, arms) if self.name() == "Union" => offers_choice(arms),
            Self::Named(_, arms) if self.name() == "Optional" => arms.iter().any(Self::is_union),
            Self::Quoted(text, start) => Self::parse(text, *start).is_union(),
            _ => false,
        }
    }
}

fn path_of(syntax: Syntax<'_>) -> Option<Path<'_>> {
    match syntax.kind() {
        "identifier" => Some(Path::from_iter([(syntax.text(), syntax.start())])),
        "type" => path_of(syntax.first()?),
        "attribute" | "member_type" => {
            let (mut path, name) = (path_of(syntax.first()?)?, syntax.children().nth(1)?);
            path.push((name.text(), name.start()));
            Some(path)
        }
        _ => None,
    }
}

struct Parser<'t> {
    rest: &'t str,
    /// The byte of the file at which the text ends.
    end: usize,
}

impl<'t> Parser<'t> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    /// The next bytes, and where they start.
    fn take(&mut self, length: usize) -> (&'t str, usize) {
        let (start, (taken, rest)) = (self.end - self.rest.len(), self.rest.split_at(length));
        self.rest = rest;
        (taken, start)
    }

    fn union(&mut self, depth: usize) -> Option<TypeSyntax<'t>> {
        let mut arms = vec![self.term(depth)?];
        while self.eat("|") {
            arms.push(self.term(depth)?);
        }
        if arms.len() == 1 { arms.pop() } else { Some(TypeSyntax::Union(arms)) }
    }

    fn term(&mut self, depth: usize) -> Option<TypeSyntax<'t>> {
        if depth > MAX_DEPTH {
            return None;
        } else if self.eat("...") {
            return Some(TypeSyntax::Ellipsis);
        } else if self.eat("[") {
            return Some(TypeSyntax::List(self.list("]", depth)?));
        } else if self.eat("(") {
            return Some(TypeSyntax::Union(self.list(")", depth)?));
        } else if let Some(quote) = ["'", "\""].into_iter().find(|quote| self.eat(quote)) {
            let (text, start) = self.take(self.rest.find(quote)?);
            return self.eat(quote).then_some(TypeSyntax::Quoted(text, start));
        }
        self.eat("*");
        let mut path = Path::from_iter([self.word()?]);
        while self.eat(".") {
            path.push(self.word()?);
        }
        Some(match path[0].0 {
            "None" => TypeSyntax::None,
            "True" | "False" => TypeSyntax::Other(None),
            word if word.starts_with(|letter: char| letter.is_ascii_digit()) => TypeSyntax::Other(None),
            _ => TypeSyntax::Named(path, if self.eat("[") { self.list("]", depth)? } else { Vec::new() }),
        })
    }

    fn word(&mut self) -> Option<(&'t str, usize)> {
        let after = self.rest.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
        Some(self.take(self.rest.len() - after.len())).filter(|(word, _)| !word.is_empty())
    }

    fn list(&mut self, close: &str, depth: usize) -> Option<Vec<TypeSyntax<'t>>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(self.union(depth + 1)?);
            self.eat(",");
        }
        Some(items)
    }
}

//! YAML as a tree whose scalars know where they are written. The only module that reads YAML.

use std::cell::Cell;
use std::fmt;

use ark_grammar::ast::Span;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use crate::query::Error;

/// What a document may expand to through aliases, counting each byte of text and 16 for each node.
const LARGEST_EXPANSION: usize = 32 << 20;
/// What the parser says at its own limit, which counts only the aliases followed.
const TOO_MANY_REPEATS: &str = "repetition limit exceeded";
/// The parser slows with the square of the depth of brackets.
const DEEPEST: usize = 500;

pub(super) struct Node {
    /// A scalar's text, or else the key or scalar before it.
    pub span: Span,
    value: Value,
}

enum Value {
    Null,
    Text(String),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

/// The entries of a mapping whose keys are known words.
pub(super) struct Fields<'a> {
    node: &'a Node,
    what: &'a str,
    entries: Vec<(&'a Node, &'a Node)>,
}

pub(super) fn parse(whole: &Span) -> Result<Node, Error> {
    let mut depth = 0_usize;
    for (offset, bracket) in whole.text().match_indices(['[', '{', ']', '}']) {
        depth = if matches!(bracket, "[" | "{") { depth + 1 } else { depth.saturating_sub(1) };
        if depth > DEEPEST {
            return Err(Error::new(format!("brackets are nested more than {DEEPEST} deep"), &character(whole, offset)));
        }
    }
    let reader = Reader { whole, last: Cell::new((0, 0)), size: Cell::new(0) };
    (&reader).deserialize(serde_yaml::Deserializer::from_str(whole.text())).map_err(|error| explain(whole, &error))
}

fn character(whole: &Span, offset: usize) -> Span {
    let start = whole.text().floor_char_boundary(offset);
    Span { start, end: whole.text().ceil_char_boundary((start + 1).min(whole.end)), ..whole.clone() }
}

fn explain(whole: &Span, error: &serde_yaml::Error) -> Error {
    let span = character(whole, error.location().map_or(0, |location| location.index()));
    let said = error.to_string();
    if said.contains(TOO_MANY_REPEATS) {
        return Error::new("its aliases expand too far", &span).with_help("name a concept, and repeat it as `@id`");
    }
    let error = Error::new(format!("this is not valid YAML: {}", said.split(" at line ").next().unwrap_or("")), &span);
    let line = whole.text().lines().nth(span.line() - 1).unwrap_or_default();
    if let Some(offset) = whole.text().find('\u{a0}') {
        return error.with_help(format!("line {} has a no-break space", character(whole, offset).line()));
    }
    match span.text() {
        "\t" => error.with_help("indent with spaces"),
        _ if line.starts_with("```") => error.with_help("remove the Markdown fence"),
        _ if line.starts_with(['<', '=', '>']) => error.with_help("finish the merge"),
        _ if line.contains(['@', '*', '"', '`', '!']) => error.with_help(
            "put single quotes around a value that starts with `@`, `*` or `\"`, or that holds `: ` or ` #`",
        ),
        _ => error,
    }
}

impl Node {
    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn text(&self) -> Result<&str, Error> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.mismatch("text")),
        }
    }

    /// The text, as a span to parse. Where YAML rewrote it, as in a block, it is set at the line that it came from.
    pub fn source(&self) -> Result<Span, Error> {
        let text = self.text()?;
        if self.span.text() == text {
            return Ok(self.span.clone());
        }
        let after = &self.span.source.text[self.span.end..];
        let skipped = text.split_whitespace().next().and_then(|word| after.find(word)).unwrap_or(0);
        let lines = self.span.line() - 1 + after[..skipped].matches('\n').count();
        Ok(Span { start: lines, ..Span::whole(&self.span.source.name, &("\n".repeat(lines) + text.trim_end())) })
    }

    /// One of some words, in any case.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Error> {
        let word = self.text()?;
        let found = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(word.trim())).map(|(_, value)| *value);
        found.ok_or_else(|| unknown("value", word, &self.span, &choices.iter().map(|it| it.0).collect::<Vec<_>>()))
    }

    pub fn flag(&self) -> Result<bool, Error> {
        self.choice(&[("true", true), ("false", false), ("yes", true), ("no", false)])
    }

    /// The items of a list that has some. Anything else is a list of one.
    pub fn items(&self) -> Result<&[Node], Error> {
        match &self.value {
            Value::List(items) if items.is_empty() => Err(Error::new("this list is empty", &self.span)),
            Value::List(items) => Ok(items),
            _ => Ok(std::slice::from_ref(self)),
        }
    }

    /// The keys and values of a mapping, with those that `<<` merges into it. No key comes twice.
    pub fn entries(&self) -> Result<Vec<(&Node, &Node)>, Error> {
        let entries = match &self.value {
            Value::Map(entries) => entries,
            Value::Null => return Ok(Vec::new()),
            _ => return Err(self.mismatch("keys and values")),
        };
        let mut seen = std::collections::HashMap::new();
        for (key, _) in entries {
            if let Some(first) = seen.insert(key.text()?, &key.span) {
                let error = Error::new(format!("`{}` is given twice", key.text()?), &key.span);
                return Err(error.with_help(format!("it is also on line {}", first.line())));
            }
        }
        let (merged, mut all): (Vec<_>, Vec<_>) =
            entries.iter().map(|(key, value)| (key, value)).partition(|(key, _)| key.text().is_ok_and(|it| it == "<<"));
        for mapping in merged.first().map_or(Ok(&[][..]), |(_, mappings)| mappings.items())? {
            for (key, value) in mapping.entries()? {
                all.extend(seen.insert(key.text()?, &key.span).is_none().then_some((key, value)));
            }
        }
        Ok(all)
    }

    /// A mapping that describes `what`. Unless `is_lenient`, a key that is not known is refused.
    pub fn fields<'a>(&'a self, what: &'a str, known: &[&str], is_lenient: bool) -> Result<Fields<'a>, Error> {
        let entries = self.entries()?;
        for (key, value) in entries.iter().filter(|_| !is_lenient) {
            if !known.contains(&key.text()?) {
                let error = unknown("key", key.text()?, &key.span, known);
                let is_cut = matches!(value.value, Value::Null) && key.text()?.contains([')', '/', '|']);
                return Err(if is_cut {
                    error.with_help("inside `{ }`, quote a value that has a comma")
                } else {
                    error
                });
            }
        }
        Ok(Fields { node: self, what, entries })
    }

    fn mismatch(&self, wanted: &str) -> Error {
        let found = match self.value {
            Value::Null => "nothing",
            Value::Text(_) => "text",
            Value::List(_) => "a list",
            Value::Map(_) => "keys and values",
        };
        Error::new(format!("expected {wanted} here, found {found}"), &self.span)
    }
}

impl<'a> Fields<'a> {
    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.entries.iter().find(|(written, _)| written.text().is_ok_and(|it| it == key)).map(|(_, value)| *value)
    }

    pub fn need(&self, key: &str) -> Result<&'a Node, Error> {
        self.get(key).ok_or_else(|| Error::new(format!("{} needs `{key}`", self.what), &self.node.span))
    }

    /// Words for people, which may be left out or empty.
    pub fn prose(&self, key: &str) -> Result<Option<String>, Error> {
        let node = self.get(key).filter(|node| !matches!(node.value, Value::Null));
        node.map(|node| node.text().map(|text| text.trim().to_owned())).transpose()
    }

    /// The one of these keys that is present. If `is_lenient`, the first.
    pub fn one_of(&self, keys: &[&'static str], is_lenient: bool) -> Result<(&'static str, &'a Node), Error> {
        let mut present = keys.iter().filter_map(|key| Some((*key, self.get(key)?)));
        match (present.next(), present.next()) {
            (Some((first, _)), Some((second, node))) if !is_lenient => {
                Err(Error::new(format!("{} cannot have both `{first}` and `{second}`", self.what), &node.span))
            }
            (Some(found), _) => Ok(found),
            (None, _) => Err(Error::new(format!("{} needs one of {}", self.what, listed(keys)), &self.node.span)),
        }
    }
}

fn unknown(what: &str, word: &str, span: &Span, known: &[&str]) -> Error {
    let error = Error::new(format!("unknown {what} `{word}`"), span).with_help(format!("expected {}", listed(known)));
    error.suggesting(word, known.iter().copied())
}

fn listed(words: &[&str]) -> String {
    words.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ")
}

/// The parser lends out each scalar that it need not rewrite, and the address of that is its position.
struct Reader<'a> {
    whole: &'a Span,
    last: Cell<(usize, usize)>,
    size: Cell<usize>,
}

impl Reader<'_> {
    fn node<E: de::Error>(&self, (start, end): (usize, usize), value: Value) -> Result<Node, E> {
        self.size.set(self.size.get() + 16 + if let Value::Text(text) = &value { text.len() } else { 0 });
        if self.size.get() > LARGEST_EXPANSION {
            return Err(E::custom(TOO_MANY_REPEATS));
        }
        Ok(Node { span: Span { start, end, ..self.whole.clone() }, value })
    }

    fn scalar<E: de::Error>(&self, value: impl ToString) -> Result<Node, E> {
        self.node(self.last.get(), Value::Text(value.to_string()))
    }
}

impl<'de> DeserializeSeed<'de> for &Reader<'_> {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &Reader<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value without a `!` tag")
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<Node, E> {
        let start = text.as_ptr().addr().wrapping_sub(self.whole.text().as_ptr().addr());
        if self.whole.text().get(start..).is_some_and(|rest| rest.starts_with(text)) {
            self.last.set((start, start + text.len()));
        }
        self.scalar(text)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        self.scalar(text)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Node, E> {
        self.scalar(value)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Node, E> {
        self.scalar(value)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Node, E> {
        self.scalar(value)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Node, E> {
        self.scalar(value)
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.node(self.last.get(), Value::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let (place, mut items) = (self.last.get(), Vec::new());
        while let Some(mut item) = access.next_element_seed(self)? {
            // An item has no key of its own to point at.
            if let Value::Map(entries) = &item.value
                && let Some((first, _)) = entries.first()
            {
                item.span = first.span.clone();
            }
            items.push(item);
        }
        self.node(place, Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let (place, mut entries) = (self.last.get(), Vec::new());
        while let Some(entry) = access.next_entry_seed(self, self)? {
            entries.push(entry);
        }
        self.node(place, Value::Map(entries))
    }
}

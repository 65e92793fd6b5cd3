//! The tags of one doc comment, parsed to the nodes that TypeScript would have for them.

use std::ops::Range;

use super::reader::Reader;
use crate::extract::tree::Draft;

/// A dotted name such as `options.cache.size` has at most this many parts.
const MAX_PATH: usize = 8;
/// A comment gives its templates to this many types, and says this many things of one besides its entries.
pub const MAX_PARTS: usize = 32;

/// What a comment says.
#[derive(Default)]
pub struct Comment {
    /// Types and imports, which belong to the file.
    pub declarations: Vec<Draft>,
    pub overloads: Vec<Draft>,
    /// The parts of what it says of the code after it.
    pub description: Vec<Draft>,
}

/// The tags that describe one thing: the code after the comment, or what `@typedef`, `@callback` or `@overload` opens.
#[derive(Default)]
struct Group<'t> {
    tag: &'t str,
    range: Range<usize>,
    name: Option<Draft>,
    /// Parameters, or a typedef's properties.
    entries: Vec<Draft>,
    parts: Vec<Draft>,
}

pub fn parse(source: &str, comment: Range<usize>) -> Comment {
    let body = comment.start + "/**".len()..comment.end - "*/".len();
    let bytes = source.as_bytes();
    let starts_tag = |&at: &usize| bytes[at - 1].is_ascii_whitespace() || bytes[at - 1] == b'*';
    let signs = memchr::memchr_iter(b'@', &bytes[body.clone()]).map(|at| body.start + at);
    let starts: Vec<usize> = signs.filter(starts_tag).chain([body.end]).collect();

    let (mut parsed, mut templates, mut groups) = (Comment::default(), Vec::new(), vec![Group::default()]);
    for bounds in starts.windows(2) {
        let mut reader = Reader::new(source, bounds[0] + 1..bounds[1]);
        let tag = reader.next_word();
        reader.eat(tag);
        match tag {
            "import" => parsed.declarations.extend(reader.import(bounds[0])),
            "template" => templates.extend(reader.templates()),
            "typedef" | "callback" | "overload" => {
                let parts = Vec::from_iter(reader.braced_type().map(|written| written.draft.named("type")));
                let name = reader.word("type_identifier").filter(|_| !reader.rest().starts_with(['.', '~', '#', ':']));
                groups.push(Group { tag, range: bounds[0]..reader.at, name, parts, ..Group::default() });
            }
            _ => groups.last_mut().into_iter().for_each(|group| _ = group.add(tag, reader)),
        }
    }

    let templates = (!templates.is_empty())
        .then(|| Draft::new("type_parameters", comment.clone(), templates).named("type_parameters"));
    let declares_type = groups.iter().any(|group| matches!(group.tag, "typedef" | "callback"));
    for (position, group) in groups.into_iter().enumerate() {
        let templates = templates.as_ref().filter(|_| position < MAX_PARTS).cloned();
        match group.tag {
            "" => parsed.description = group.signature(templates.filter(|_| !declares_type)).children,
            "overload" => parsed.overloads.push(group.signature(templates).named("overload")),
            _ => parsed.declarations.extend(group.alias(templates)),
        }
    }
    parsed
}

impl Group<'_> {
    fn add(&mut self, tag: &str, mut reader: Reader<'_>) -> Option<()> {
        let field = match tag {
            "param" | "arg" | "argument" if self.tag != "typedef" => return self.add_entry(reader, false),
            "property" | "prop" if self.tag == "typedef" => return self.add_entry(reader, true),
            _ if self.parts.len() >= MAX_PARTS => return None,
            "returns" | "return" => "return_type",
            "type" => "type",
            "this" => "this",
            "extends" | "augments" => "extends",
            "implements" => "implements",
            _ => {
                let marks = ["constructor", "class", "private", "protected", "abstract"];
                let mark = marks.into_iter().find(|mark| *mark == tag)?;
                self.parts.push(reader.since(reader.at, mark, []));
                return None;
            }
        };
        let draft = match field {
            "extends" | "implements" | "this" if !reader.rest().starts_with('{') => reader.any_type()?,
            _ => reader.braced_type()?.draft,
        };
        self.parts.push(draft.inside("type_annotation").named(field));
        None
    }

    /// `{Circle} [shape]`. A dotted name adds a property to an earlier entry.
    fn add_entry(&mut self, mut reader: Reader<'_>, is_property: bool) -> Option<()> {
        let start = reader.start();
        let written = reader.braced_type();
        let is_bracketed = reader.eat("[");
        let is_dotted_rest = reader.eat("...");
        let mut name = reader.word("identifier")?;
        let (mut entries, mut depth) = (&mut self.entries, 0);
        while reader.start() == reader.at && (reader.eat(".") || reader.eat("[].")) && !reader.next_word().is_empty() {
            let owner = entries.last_mut().filter(|owner| reader.text(&owner.children[0]) == reader.text(&name))?;
            entries = properties_of(owner.children.get_mut(1).filter(|_| depth < MAX_PATH)?, &reader)?;
            (name, depth) = (reader.word("identifier")?, depth + 1);
        }
        if is_bracketed {
            reader.skip_group(b'[', b']');
        }
        let Written { draft, is_rest, is_optional } = written.or_else(|| reader.braced_type())?;
        let is_optional = is_optional || is_bracketed;
        let annotation = if is_rest { draft.inside("array_type") } else { draft };
        let annotation = annotation.inside("type_annotation").named("type");
        entries.push(if is_property || depth > 0 {
            let mark = is_optional.then(|| reader.since(reader.at, "?", []));
            reader.since(start, "property_signature", [name.named("name"), annotation].into_iter().chain(mark))
        } else {
            let pattern = if is_rest || is_dotted_rest { name.inside("rest_pattern") } else { name };
            let kind = if is_optional { "optional_parameter" } else { "required_parameter" };
            reader.since(start, kind, [pattern.named("pattern"), annotation])
        });
        None
    }

    fn signature(self, templates: Option<Draft>) -> Draft {
        let Group { range, entries, parts, tag, .. } = self;
        let parameters = (!entries.is_empty() || !tag.is_empty())
            .then(|| Draft::new("formal_parameters", range.clone(), entries).named("parameters"));
        Draft::new("function_type", range, templates.into_iter().chain(parameters).chain(parts))
    }

    fn alias(mut self, templates: Option<Draft>) -> Option<Draft> {
        let (name, mut range) = (self.name.take()?.named("name"), self.range.clone());
        range.end = self.entries.iter().fold(range.end, |end, entry| end.max(entry.range.end));
        let value = match self.tag {
            "callback" => self.signature(None),
            _ if !self.entries.is_empty() => Draft::new("object_type", range.clone(), self.entries),
            _ => self.parts.into_iter().find(|part| part.field == "type")?,
        };
        Some(Draft::new("type_alias_declaration", range, [name, value.named("value")].into_iter().chain(templates)))
    }
}

/// The members of an entry typed `Object` or `Object[]`, which later tags spell out.
fn properties_of<'d>(annotation: &'d mut Draft, reader: &Reader<'_>) -> Option<&'d mut Vec<Draft>> {
    if matches!(annotation.kind, "type_annotation" | "array_type") {
        return properties_of(annotation.children.first_mut()?, reader);
    }
    if reader.text(annotation).eq_ignore_ascii_case("object") {
        annotation.kind = "object_type";
    }
    (annotation.kind == "object_type").then_some(&mut annotation.children)
}

/// A type between braces: `{...Circle}`, `{Circle=}`.
struct Written {
    draft: Draft,
    is_rest: bool,
    is_optional: bool,
}

impl Reader<'_> {
    /// What cannot be parsed is a type of which nothing is known.
    fn braced_type(&mut self) -> Option<Written> {
        self.expect("{")?;
        let (mut inside, start) = (*self, self.at);
        self.skip_group(b'{', b'}');
        let (is_rest, draft, is_optional) = (inside.eat("..."), inside.any_type(), inside.eat("="));
        let draft = draft.filter(|_| inside.eat("}")).unwrap_or(Draft::new("predefined_type", start..start, []));
        Some(Written { draft, is_rest, is_optional })
    }

    fn templates(&mut self) -> Vec<Draft> {
        let constraint = self.braced_type().map(|written| written.draft);
        let mut parameters = Vec::from_iter(self.type_parameter(constraint));
        while self.eat(",") {
            parameters.extend(self.type_parameter(None));
        }
        parameters
    }

    fn import(&mut self, start: usize) -> Option<Draft> {
        let mut names = Vec::new();
        while !self.eat_word("from") {
            if self.eat("{") {
                names.extend(self.list("}", Self::import_specifier)?);
            } else if self.eat("*") && self.eat_word("as") {
                names.push(self.word("identifier")?.inside("namespace_import"));
            } else {
                names.push(self.word("identifier")?);
            }
            self.eat(",");
        }
        let clause = self.since(start, "import_clause", names);
        let source = self.string()?.named("source");
        Some(self.since(start, "import_statement", [self.since(self.at, "type", []), clause, source]))
    }

    fn import_specifier(&mut self) -> Option<Draft> {
        let (start, name) = (self.start(), self.word("identifier")?.named("name"));
        let alias = if self.eat_word("as") { Some(self.word("identifier")?.named("alias")) } else { None };
        Some(self.since(start, "import_specifier", std::iter::once(name).chain(alias)))
    }
}

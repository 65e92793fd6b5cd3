//! JSDoc's type expressions, in TypeScript's and Closure's spellings, parsed to the nodes of the TypeScript grammar.

use super::reader::Reader;
use crate::extract::tree::Draft;

/// Names that are no declaration's. Loosely written comments have them in any case.
const KEYWORDS: [&str; 14] = [
    "any",
    "bigint",
    "boolean",
    "false",
    "function",
    "mixed",
    "never",
    "null",
    "object",
    "symbol",
    "true",
    "undefined",
    "unknown",
    "void",
];

impl Reader<'_> {
    pub fn any_type(&mut self) -> Option<Draft> {
        self.nested(|reader| {
            let start = reader.start();
            let left = reader.union()?;
            if reader.eat_word("is") {
                let guarded = reader.any_type()?.named("type");
                return Some(reader.since(start, "type_predicate", [left.named("name"), guarded]));
            }
            if !reader.eat_word("extends") {
                return Some(left);
            }
            let right = reader.union()?.named("right");
            let consequence = reader.expect("?").and_then(|()| reader.any_type())?.named("consequence");
            let alternative = reader.expect(":").and_then(|()| reader.any_type())?.named("alternative");
            Some(reader.since(start, "conditional_type", [left.named("left"), right, consequence, alternative]))
        })
    }

    fn union(&mut self) -> Option<Draft> {
        self.joined("|", "union_type", |reader| reader.joined("&", "intersection_type", Self::prefixed))
    }

    fn joined(&mut self, sign: &str, kind: &'static str, arm: fn(&mut Self) -> Option<Draft>) -> Option<Draft> {
        self.eat(sign);
        let (start, first) = (self.start(), arm(self)?);
        if !self.rest().starts_with(sign) {
            return Some(first);
        }
        let mut arms = vec![first];
        while self.eat(sign) {
            arms.push(arm(self)?);
        }
        Some(self.since(start, kind, arms))
    }

    fn prefixed(&mut self) -> Option<Draft> {
        self.nested(|reader| {
            let start = reader.start();
            if reader.eat("?") || reader.eat("!") {
                return if reader.ends_type() { Some(reader.unknown()) } else { reader.prefixed() };
            }
            let (kind, operand) = match reader.next_word() {
                word @ ("readonly" | "asserts") if reader.eat(word) => return reader.prefixed(),
                word @ "keyof" if reader.eat(word) => ("index_type_query", reader.prefixed()?),
                word @ "infer" if reader.eat(word) => ("infer_type", reader.word("type_identifier")?),
                _ => return reader.suffixed(),
            };
            Some(reader.since(start, kind, [operand]))
        })
    }

    fn ends_type(&self) -> bool {
        self.rest().starts_with([',', ')', '}', '>', '=', '|', ']'])
    }

    fn unknown(&self) -> Draft {
        self.since(self.at, "predefined_type", [])
    }

    fn suffixed(&mut self) -> Option<Draft> {
        let start = self.start();
        let mut draft = self.primary()?;
        loop {
            let mut ahead = *self;
            if (ahead.eat("?") || ahead.eat("!")) && ahead.ends_type() {
                *self = ahead;
            } else if self.start() == self.at && self.eat("[") {
                self.deepen()?;
                let keys = self.list("]", Self::any_type)?;
                let kind = if keys.is_empty() { "array_type" } else { "lookup_type" };
                draft = self.since(start, kind, std::iter::once(draft).chain(keys));
            } else {
                return Some(draft);
            }
        }
    }

    fn primary(&mut self) -> Option<Draft> {
        let start = self.start();
        if let Some(string) = self.string() {
            return Some(string.inside("literal_type"));
        }
        if self.eat("*") {
            return Some(self.unknown());
        }
        if self.eat("{") {
            let members = self.list("}", Self::member)?;
            return Some(self.since(start, "object_type", members));
        }
        if self.eat("[") {
            let items = self.list("]", Self::tuple_item)?;
            return Some(self.since(start, "tuple_type", items));
        }
        if self.eat_word("new") || self.starts_signature() {
            return self.signature("function_type", "=>");
        }
        if self.eat("(") {
            let inner = self.any_type()?;
            self.eat("=");
            return self.expect(")").map(|()| inner);
        }
        if self.eat_word("typeof") {
            return Some(self.path(["identifier", "member_expression", "object", "property"])?.inside("type_query"));
        }
        if self.eat("-") || self.rest().starts_with(|letter: char| letter.is_ascii_digit()) {
            let number = self.word("number")?;
            _ = self.eat(".") && self.word("number").is_some();
            return Some(number.inside("literal_type"));
        }
        let mut ahead = *self;
        if ahead.eat_word("function") && ahead.rest().starts_with('(') {
            *self = ahead;
            return self.signature("function_type", ":");
        }
        self.named()
    }

    /// `a.b.c`, where `a` may be `import("m")`. Takes the kinds of a name and of a path, and the path's two fields.
    fn path(&mut self, [name, path, parent, child]: [&'static str; 4]) -> Option<Draft> {
        let start = self.start();
        let mut draft = self.word(name)?;
        if self.text(&draft) == "import" && self.eat("(") {
            self.string().and_then(|_| self.expect(")"))?;
            draft = self.since(start, name, []);
        }
        while !self.rest().starts_with(".<") && self.eat(".") {
            self.deepen()?;
            let part = self.word(name)?.named(child);
            draft = self.since(start, path, [draft.named(parent), part]);
        }
        Some(draft)
    }

    fn named(&mut self) -> Option<Draft> {
        let start = self.start();
        let name = self.path(["type_identifier", "nested_type_identifier", "module", "name"])?;
        if self.eat(".<") || self.eat("<") {
            let arguments = self.list(">", Self::any_type)?;
            let arguments = self.since(name.range.end, "type_arguments", arguments).named("type_arguments");
            return Some(self.since(start, "generic_type", [name.named("name"), arguments]));
        }
        let kind = match self.text(&name) {
            "this" => "this_type",
            "string" | "number" | "array" => "predefined_type",
            text if text != "Symbol" && KEYWORDS.iter().any(|word| word.eq_ignore_ascii_case(text)) => {
                "predefined_type"
            }
            _ => name.kind,
        };
        Some(Draft { kind, ..name })
    }

    fn tuple_item(&mut self) -> Option<Draft> {
        let is_rest = self.eat("...");
        self.label();
        let item = self.any_type()?;
        Some(if is_rest { item.inside("rest_type") } else { item })
    }

    /// The name in `name: Type` or `name?: Type`, and whether it is optional.
    fn label(&mut self) -> Option<(Draft, bool)> {
        let mut ahead = *self;
        let label = (ahead.word("identifier")?, ahead.eat("?"));
        ahead.expect(":")?;
        *self = ahead;
        Some(label)
    }

    fn starts_signature(&self) -> bool {
        let mut ahead = *self;
        if !ahead.eat("(") {
            return ahead.eat("<");
        }
        ahead.skip_group(b'(', b')');
        ahead.eat("=>")
    }

    /// Type parameters, parameters, and the result after the arrow.
    fn signature(&mut self, kind: &'static str, arrow: &str) -> Option<Draft> {
        let start = self.start();
        let mut parts = Vec::new();
        if self.eat("<") {
            let parameters = self.list(">", |reader| reader.type_parameter(None))?;
            parts.push(self.since(start, "type_parameters", parameters).named("type_parameters"));
        }
        self.expect("(")?;
        let mut parameters = self.list(")", Self::parameter)?;
        // Closure writes what a constructor makes as `function(new: Circle)`.
        if parameters.first().is_some_and(|first| self.text(&first.children[0]) == "new") {
            parts.extend(parameters.remove(0).children.pop().map(|made| made.named("return_type")));
        }
        parts.push(self.since(start, "formal_parameters", parameters).named("parameters"));
        if self.eat(arrow) {
            let result = if arrow == "=>" || kind != "function_type" { self.any_type() } else { self.prefixed() };
            parts.push(result?.named("return_type"));
        }
        Some(self.since(start, kind, parts))
    }

    /// `T`, `T extends Shape = Circle`, or in a tag `[T=Circle]`.
    pub fn type_parameter(&mut self, constraint: Option<Draft>) -> Option<Draft> {
        let (start, is_bracketed) = (self.start(), self.eat("["));
        _ = self.eat_word("const");
        let name = self.word("type_identifier")?.named("name");
        let constraint = if self.eat_word("extends") { self.union() } else { constraint };
        let default = if self.eat("=") { self.any_type() } else { None };
        _ = is_bracketed && self.eat("]");
        let rest = [constraint.map(|draft| draft.named("constraint")), default.map(|draft| draft.named("value"))];
        Some(self.since(start, "type_parameter", std::iter::once(name).chain(rest.into_iter().flatten())))
    }

    fn parameter(&mut self) -> Option<Draft> {
        let (start, is_rest) = (self.start(), self.eat("..."));
        let label = self.label();
        let mut annotation = self.any_type()?;
        if is_rest && label.is_none() {
            annotation = annotation.inside("array_type");
        }
        let (mut name, is_optional) = label.unwrap_or((Draft::new("identifier", start..start, []), false));
        if self.text(&name) == "this" {
            name.kind = "this";
        }
        let kind = if self.eat("=") || is_optional { "optional_parameter" } else { "required_parameter" };
        let pattern = if is_rest { name.inside("rest_pattern") } else { name };
        Some(self.since(start, kind, [pattern.named("pattern"), annotation.named("type")]))
    }

    fn member(&mut self) -> Option<Draft> {
        let start = self.start();
        let mut ahead = *self;
        _ = ahead.eat("-");
        if (ahead.eat_word("readonly") || ahead.eat_word("new")) && !ahead.rest().starts_with([':', '?']) {
            *self = ahead;
        }
        if self.rest().starts_with(['(', '<']) {
            return self.signature("call_signature", ":");
        }
        if self.eat("[") {
            return self.index_signature(start);
        }
        let name = self.string().or_else(|| self.word("property_identifier"))?.named("name");
        let mark = self.eat("?").then(|| self.since(self.at, "?", []));
        if self.rest().starts_with(['(', '<']) {
            let mut method = self.signature("method_signature", ":")?;
            method.range.start = start;
            method.children.insert(0, name);
            return Some(method);
        }
        let annotation = if self.eat(":") { Some(self.any_type()?.named("type")) } else { None };
        self.eat("=");
        Some(self.since(start, "property_signature", std::iter::once(name).chain(mark).chain(annotation)))
    }

    fn index_signature(&mut self, start: usize) -> Option<Draft> {
        let name = self.word("type_identifier")?.named("name");
        let keys = if self.eat_word("in") {
            let keys = self.any_type()?.named("type");
            self.since(start, "mapped_type_clause", [name, keys])
        } else {
            self.expect(":").and_then(|()| self.any_type())?.named("index_type")
        };
        self.skip_group(b'[', b']');
        _ = (self.eat("-") || self.eat("+"), self.eat("?"));
        let item = self.expect(":").and_then(|()| self.any_type())?.named("type");
        Some(self.since(start, "index_signature", [keys, item]))
    }
}

//! The valid syntax that tree-sitter-typescript 0.23 and tree-sitter-javascript 0.25 reject, and what stands in for it.
//!
//! Every match in a file is rewritten at once, so each rewrite has to be harmless where the grammar needed no help.

use std::ops::Range;

use super::Rewrite;
use super::tokens::{Token, tokenise};

const RESERVED: &str = "break case catch class const continue debugger delete do else export extends false finally for \
    function if import in instanceof new null return super switch this throw true try typeof var void while with";

/// The rewrites for a text, in order.
pub(super) fn find(text: &str) -> Vec<Rewrite> {
    let tokens = tokenise(text);
    let mut rewrites = Vec::new();
    for index in 0..tokens.len() {
        let place = Place { text, tokens: &tokens, index };
        rewrites.extend(place.missing_separator());
        rewrites.extend(place.end_of_arrow());
        rewrites.extend(place.unknown_modifier());
        rewrites.extend(place.misread_name());
        rewrites.extend(place.export_attributes());
        rewrites.extend(place.nested_global());
        rewrites.extend(place.import_type().into_iter().flatten());
        rewrites.extend(place.line_break_before_from().into_iter().flatten());
        rewrites.extend(place.anonymous_signature().into_iter().flatten());
        rewrites.extend(place.template_escapes());
        rewrites.extend(place.generic_tag().into_iter().flatten());
        rewrites.extend(place.reserved_specifiers().into_iter().flatten());
        rewrites.extend(place.using_declaration().into_iter().flatten());
    }
    rewrites.sort_by_key(|rewrite| rewrite.range.start);
    rewrites.dedup_by(|later, earlier| later.range.start < earlier.range.end);
    rewrites
}

fn blank(range: Range<usize>) -> Rewrite {
    Rewrite { range, fill: b' ' }
}

fn put(at: usize, fill: u8) -> Rewrite {
    Rewrite { range: at..at + 1, fill }
}

fn spell(at: usize, text: &'static str) -> impl Iterator<Item = Rewrite> {
    text.bytes().zip(at..).map(|(byte, at)| put(at, byte))
}

/// A token among its neighbours.
#[derive(Clone, Copy)]
struct Place<'a> {
    text: &'a str,
    tokens: &'a [Token<'a>],
    index: usize,
}

impl<'a> Place<'a> {
    /// The token this far from here; an empty one past either end.
    fn token(&self, distance: isize) -> Token<'a> {
        self.index.checked_add_signed(distance).and_then(|index| self.tokens.get(index)).copied().unwrap_or_default()
    }

    fn at(&self, distance: isize) -> &'a str {
        self.token(distance).text
    }

    /// The place that closes the bracket this far from here.
    fn closer(&self, distance: isize) -> Option<Self> {
        Some(Self { index: self.token(distance).closer?, ..*self })
    }

    /// A generic call signature or a generator on a new line is taken to continue the last: it gets a `;`.
    fn missing_separator(&self) -> Option<Rewrite> {
        let token = self.token(0);
        let starts_member = match token.text {
            "<" => self.closer(0)?.at(1) == "(",
            "*" => self.token(1).start == token.start + 1 && (self.at(1) == "[" || self.at(2) == "("),
            _ => false,
        };
        if !starts_member || !token.starts_line || token.within != b'{' {
            return None;
        }
        let last = self.token(-1);
        let ends_type = if last.is_word() {
            matches!(self.at(-2), ":" | "=>" | "|" | "&" | "." | "-" | "is" | "asserts" | "keyof" | "typeof" | "unique")
        } else {
            last.is_string() || matches!(last.text, ">" | ")" | "]" | "}") || last.text.ends_with('`')
        };
        [last.range().end, token.start.checked_sub(1)?]
            .into_iter()
            .find(|at| self.is_blank(*at))
            .filter(|_| ends_type)
            .map(|at| put(at, b';'))
    }

    /// A line that starts with a bracket is taken to continue an arrow function's block: it gets a `;`.
    fn end_of_arrow(&self) -> Option<Rewrite> {
        let closer = self.closer(0).filter(|_| self.at(0) == "{" && self.at(-1) == "=>")?;
        let next = Some(closer.token(1)).filter(|next| next.starts_line && matches!(next.text, "[" | "("))?;
        [closer.token(0).range().end, next.start - 1].into_iter().find(|at| self.is_blank(*at)).map(|at| put(at, b';'))
    }

    /// Words that change nothing about what a name means are blanked.
    fn unknown_modifier(&self) -> Option<Rewrite> {
        let is_unknown = match self.at(0) {
            "in" => matches!(self.at(-1), "<" | "," | "const") && self.token(1).is_word(),
            "out" => {
                matches!(self.at(-1), "<" | "," | "const" | "in")
                    && self.token(1).is_word()
                    && matches!(self.at(2), "," | ">" | "=" | "extends")
            }
            "type" => self.at(-1) == "export" && self.at(1) == "*",
            "defer" => self.at(-1) == "import" && self.at(1) == "*",
            "source" => self.at(-1) == "import" && self.token(1).is_word() && self.at(2) == "from",
            "accessor" => matches!(self.at(-1), "static" | "abstract" | "override") && self.is_before_name(),
            "override" => matches!(self.at(-1), "abstract" | "async") && self.is_before_name(),
            "declare" => self.at(-1) == "static" && self.is_before_name(),
            "await" => self.at(1) == "using" && self.token(2).is_word() && matches!(self.at(3), "of" | ":"),
            _ => false,
        };
        is_unknown.then(|| blank(self.token(0).range()))
    }

    fn is_before_name(&self) -> bool {
        let next = self.token(1);
        !next.starts_line && (next.is_word() || next.is_string() || next.text == "[")
    }

    /// Names that are taken for keywords get `_` as their first letter.
    fn misread_name(&self) -> Option<Rewrite> {
        let token = self.token(0);
        let is_misread = match token.text {
            "unique" => self.at(1) != "symbol",
            "abstract" | "accessor" | "asserts" | "infer" | "keyof" | "satisfies" | "using" => {
                matches!(self.at(1), ":" | "?" | "," | ";" | "." | "=" | "=>" | ")" | "]" | "}")
                    || (matches!(token.text, "accessor" | "using") && self.at(1) == "(")
            }
            "type" => {
                let after = if self.at(1) == "as" && self.token(2).is_word() { self.at(3) } else { self.at(1) };
                matches!(self.at(-1), "{" | ",") && matches!(after, "}" | ",")
            }
            "any" | "boolean" | "never" | "number" | "object" | "string" | "symbol" | "unknown" | "void" => {
                let is_label = self.at(1) == ":" || (self.at(1) == "?" && self.at(2) == ":");
                let is_parameter = self.at(-1) == "(" && self.at(1) == ")" && self.at(2) == "=>";
                is_parameter || (is_label && token.within == b'[' && matches!(self.at(-1), "[" | "," | "..."))
            }
            // No semicolon is inserted before a line that starts like one of these operators.
            "in" | "instanceof" => {
                token.starts_line && token.within == b'{' && matches!(self.at(1), ":" | "?" | "(" | "<" | "=")
            }
            word => {
                let rest = word.strip_prefix("instanceof").or(word.strip_prefix("in"));
                token.starts_line && rest.is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_alphabetic()))
            }
        };
        is_misread.then(|| put(token.start, b'_'))
    }

    /// `with { type: "json" }` after a specifier is blanked.
    fn export_attributes(&self) -> Option<Rewrite> {
        if !matches!(self.at(0), "with" | "assert")
            || self.at(-2) != "from"
            || !self.token(-1).is_string()
            || self.at(1) != "{"
        {
            return None;
        }
        Some(blank(self.token(0).start..self.closer(1)?.token(0).range().end))
    }

    /// `global { }` inside `declare module` becomes a block with the label `global`.
    fn nested_global(&self) -> Option<Rewrite> {
        let token = self.token(0);
        if token.text != "global" || self.at(1) != "{" || token.within != b'{' {
            return None;
        }
        let starts_statement =
            matches!(self.at(-1), "{" | "}" | ";") || (token.starts_line && self.at(-1) != "declare");
        let end = token.range().end;
        starts_statement.then(|| put(if self.text.as_bytes()[end] == b' ' { end } else { end - 1 }, b':'))
    }

    /// `import("m")` in a type becomes one identifier, as far as its first line goes.
    fn import_type(&self) -> Option<[Rewrite; 2]> {
        if self.at(0) != "import" || self.at(-1) == "." || self.at(1) != "(" || !self.token(2).is_string() {
            return None;
        }
        let closer = self.closer(1).filter(|_| matches!(self.at(3), ")" | ","))?;
        let is_type = matches!(self.at(-1), "typeof" | "keyof")
            || match closer.at(1) {
                "." => !matches!(closer.at(2), "then" | "catch" | "finally"),
                "[" | "<" => !closer.token(1).starts_line,
                _ => false,
            };
        let (start, end) = (self.token(0).start, closer.token(0).range().end);
        let line_end = self.text[start..end].find('\n').map_or(end, |length| start + length);
        is_type.then(|| [Rewrite { range: start..line_end, fill: b'_' }, blank(line_end..end)])
    }

    /// A semicolon is inserted between `export { a }` and a `from` on the next line: the brace moves down to it.
    fn line_break_before_from(&self) -> Option<[Rewrite; 2]> {
        let token = self.token(0);
        let is_split = token.text == "from" && token.starts_line && self.at(-1) == "}" && self.token(1).is_string();
        let indent = token.start.checked_sub(1).filter(|at| is_split && self.is_blank(*at))?;
        Some([blank(self.token(-1).range()), put(indent, b'}')])
    }

    /// `export default function (a: A): B;` has to have a name or a body. It becomes `0 as (a: A)=>B`.
    fn anonymous_signature(&self) -> Option<Vec<Rewrite>> {
        if self.at(0) != "function" || self.at(-1) != "default" {
            return None;
        }
        let parameters = if self.at(1) == "<" { self.closer(1)? } else { *self };
        let mut end = parameters.closer(1)?;
        let colon = end.token(1);
        while end.at(1) != ";" {
            let is_body = end.at(1) == "{" && !matches!(end.at(0), ":" | "|" | "&" | "=>");
            if is_body || matches!(end.at(1), "" | "export") {
                return None;
            }
            end = end.closer(1).unwrap_or(Self { index: end.index + 1, ..end });
        }
        let has_room = colon.text == ":" && self.is_blank(colon.start + 1);
        has_room.then(|| spell(self.token(0).start, "0 as    ").chain(spell(colon.start, "=>")).collect())
    }

    /// A template literal type may not hold an escape, so the text of a template that has one is masked.
    fn template_escapes(&self) -> Option<Rewrite> {
        let token = self.token(0);
        let first = token.text.starts_with(['`', '}']).then(|| token.text.find('\\'))??;
        let text = token.text.strip_suffix('`').or(token.text.strip_suffix("${"))?;
        Some(Rewrite { range: token.start + first..token.start + text.len(), fill: b'_' })
    }

    /// A tagged template with type arguments becomes a call, with the substitutions as its arguments.
    fn generic_tag(&self) -> Option<Vec<Rewrite>> {
        let follows_tag = self.token(-1).is_word() || self.at(-1) == ")";
        let closer = self.closer(0).filter(|_| self.at(0) == "<" && follows_tag)?;
        let mut piece = Self { index: closer.index + 1, ..closer };
        if !piece.at(0).starts_with('`') || piece.token(0).start != closer.token(0).range().end {
            return None;
        }
        let mut rewrites = Vec::new();
        loop {
            let Range { start, end } = piece.token(0).range();
            rewrites.push(put(start, if rewrites.is_empty() { b'(' } else { b',' }));
            if piece.at(0).len() > 1 && piece.at(0).ends_with('`') {
                rewrites.extend([blank(start + 1..end - 1), put(end - 1, b')')]);
                return Some(rewrites);
            }
            rewrites.push(blank(start + 1..end));
            piece = piece.closer(0)?;
        }
    }

    /// Reserved words in an import or export list get `_` as their first letter.
    fn reserved_specifiers(&self) -> Option<impl Iterator<Item = Rewrite>> {
        let closer = self.closer(0).filter(|_| self.at(0) == "{" && matches!(self.at(-1), "import" | "export"))?;
        let list = self.tokens[self.index + 1..closer.index].iter().take_while(|token| token.text != "{");
        Some(
            list.filter(|token| RESERVED.split(' ').any(|word| word == token.text)).map(|token| put(token.start, b'_')),
        )
    }

    /// `for (using a of b)` and `using a: A = b` get `const` instead.
    fn using_declaration(&self) -> Option<impl Iterator<Item = Rewrite>> {
        let is_before_name = self.token(1).is_word() && !self.token(1).starts_line;
        let declares = self.at(0) == "using" && is_before_name && matches!(self.at(2), "of" | ":");
        declares.then(|| spell(self.token(0).start, "const"))
    }

    fn is_blank(&self, at: usize) -> bool {
        matches!(self.text.as_bytes().get(at), Some(b' ' | b'\t' | b'\r'))
    }
}

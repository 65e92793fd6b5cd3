//! Literal values given to keys that name a secret, in code and in configuration.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, Input};

use super::names::{self, Secrecy};
use super::run;
use super::shapes::searcher;

/// How far to look along a line, which keeps the cost linear on minified files.
const REACH: usize = 200;

static HINTS: LazyLock<AhoCorasick> = LazyLock::new(|| searcher(names::HINTS));

/// What gives a key its value.
#[derive(Clone, Copy, PartialEq)]
enum Separator {
    /// `=` with no blank beside it.
    Tight,
    /// Any other assignment.
    Spaced,
    Colon,
    /// `name: KEY`, then `value:` on the next line.
    ValueField,
    /// `<key>`
    Tag,
    /// The key is looked up or defined, as in `define("KEY", "…")` and `env.KEY || "…"`.
    Default,
}

/// What a value without quotes is.
#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    /// An expression.
    Code,
    /// A literal up to the next blank, after a bare `=`: shell scripts, and prose that quotes them.
    Shell,
    /// A literal up to the end of the line.
    Settings,
}

impl Syntax {
    fn of(path: &str) -> Self {
        let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
        let name = [".example", ".sample", ".dist", ".local", ".bak"]
            .iter()
            .fold(&*name, |name, ending| name.trim_end_matches(ending));
        match name.rsplit('.').next().unwrap_or(name) {
            "env" | "yaml" | "yml" | "ini" | "cfg" | "cnf" | "conf" | "toml" | "properties" | "credentials" => {
                Self::Settings
            }
            "npmrc" | "pypirc" | "netrc" | "vars" => Self::Settings,
            "sh" | "bash" | "zsh" | "bat" | "md" | "mdx" | "rst" | "txt" | "log" | "service" => Self::Shell,
            "js" | "ts" | "mjs" | "cjs" | "php" | "py" => Self::Code,
            _ if name.starts_with(".env") => Self::Settings,
            _ if name.starts_with("dockerfile") || !name.trim_start_matches('.').contains('.') => Self::Shell,
            _ => Self::Code,
        }
    }
}

pub(super) fn find(path: &str, text: &str) -> Vec<Range<usize>> {
    let syntax = Syntax::of(path);
    let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
    let (mut secrets, mut from) = (Vec::new(), 0);
    while let Some(hint) = HINTS.find(Input::new(text).range(from..)) {
        let head = text.as_bytes()[from..hint.start()].iter().rev().take_while(|byte| is_name_byte(**byte)).count();
        let name = hint.start() - head..hint.start() + run(&text.as_bytes()[hint.start()..], is_name_byte);
        from = name.end;
        let key = Key { text, name, syntax, is_netrc: path.ends_with("netrc") };
        if let Some(secret) = key.secret() {
            from = secret.end;
            secrets.push(secret);
        }
    }
    secrets
}

struct Key<'a> {
    text: &'a str,
    name: Range<usize>,
    syntax: Syntax,
    is_netrc: bool,
}

impl<'a> Key<'a> {
    fn secret(&self) -> Option<Range<usize>> {
        let (separator, rest) = self.separator()?;
        let value = if separator == Separator::Tag { None } else { self.quoted(rest) };
        if value.is_none() && self.syntax == Syntax::Code && !matches!(separator, Separator::Tight | Separator::Tag) {
            return None;
        }
        let name = &self.text[self.name.clone()];
        let mut secrecy = names::secrecy(name)?;
        let value = value.or_else(|| self.bare(separator, rest))?;
        let is_setting = self.syntax == Syntax::Settings || (self.syntax == Syntax::Shell && self.is_constant());
        if is_setting && secrecy == Secrecy::Possible && !name.to_ascii_lowercase().ends_with("auth") {
            secrecy = Secrecy::Sure;
        }
        names::could_be_secret(name, secrecy, value).then(|| self.range_of(value))
    }

    /// What gives the key a value, and the text after it.
    fn separator(&self) -> Option<(Separator, &'a str)> {
        let after = &self.text[self.name.end..];
        let unquoted =
            after.trim_start_matches('\\').strip_prefix(['"', '\'']).map(|rest| rest.trim_start_matches(']'));
        let rest = skip_blanks(unquoted.unwrap_or(after));
        let (separator, value) = match rest.as_bytes() {
            [b'=', b'=', ..] | [b':', b':', ..] => return None,
            [b'=', b'>', ..] | [b':', b'=', ..] => (Separator::Spaced, &rest[2..]),
            [b'=', next, ..] if rest.len() == after.len() && !next.is_ascii_whitespace() => {
                (Separator::Tight, &rest[1..])
            }
            [b'=', ..] if self.syntax == Syntax::Code => (Separator::Spaced, rest[1..].trim_start()),
            [b'=', ..] => (Separator::Spaced, &rest[1..]),
            [b':', ..] if !self.is_in_ternary(rest) => {
                self.annotated(&rest[1..]).unwrap_or((Separator::Colon, &rest[1..]))
            }
            [b'>', ..] if self.before().ends_with('<') => (Separator::Tag, &rest[1..]),
            [b',', ..]
                if unquoted.is_some()
                    && self.is_constant()
                    && self.before().trim_end_matches(['"', '\'']).ends_with('(') =>
            {
                (Separator::Default, &rest[1..])
            }
            [b'|', b'|', ..] | [b'?', b'?', ..] if self.is_constant() => (Separator::Default, &rest[2..]),
            [b'\r' | b'\n', ..] if self.syntax == Syntax::Settings => {
                (Separator::ValueField, rest.trim_start().strip_prefix("value:")?)
            }
            _ if rest.len() == after.len() => return None,
            _ if self.is_netrc || (self.syntax == Syntax::Shell && self.before() == "ENV ") => (Separator::Tight, rest),
            _ => self.annotated(rest.strip_prefix("string")?)?,
        };
        Some((separator, self.wrapped(separator, value).unwrap_or(skip_blanks(value))))
    }

    /// Whether the colon that `rest` starts with is that of `a ? b.token : "c"`.
    fn is_in_ternary(&self, rest: &str) -> bool {
        let is_spaced = self.text[..self.range_of(rest).start].ends_with(' ');
        self.before()
            .rsplit_once("? ")
            .is_some_and(|(_, arm)| arm.is_empty() || (is_spaced && !arm.contains([' ', '{'])))
    }

    /// A value that a formatter has moved to the next line.
    fn wrapped(&self, separator: Separator, rest: &'a str) -> Option<&'a str> {
        let rest = skip_blanks(rest);
        let rest = rest.strip_prefix('(').filter(|_| separator == Separator::Spaced).unwrap_or(rest);
        let next = rest.strip_prefix('\n').or(rest.strip_prefix("\r\n"))?;
        let value = skip_blanks(next);
        let is_value = match self.syntax {
            // Three quotes after a colon start a docstring.
            Syntax::Code => {
                value.starts_with(['"', '\''])
                    && !value.starts_with("\"\"\"")
                    && !value.starts_with("'''")
                    && !self.before().trim_start().starts_with("case ")
            }
            Syntax::Settings if separator == Separator::Colon => {
                let line = value.lines().next()?;
                next.len() - value.len() > self.before().len() && !line.starts_with(['-', '#']) && !line.contains(':')
            }
            _ => false,
        };
        is_value.then_some(value)
    }

    /// The value after a type, as in `password: string = "…"`.
    fn annotated(&self, rest: &'a str) -> Option<(Separator, &'a str)> {
        let length = run(rest.as_bytes(), |byte| byte.is_ascii_alphanumeric() || b" &|.[]<>?".contains(&byte));
        let value = rest[length..].strip_prefix('=').filter(|_| self.syntax == Syntax::Code)?;
        Some((Separator::Spaced, value.trim_start()))
    }

    /// The inside of the string that `rest` starts with. One that is cut short goes to the end of its line.
    fn quoted(&self, rest: &'a str) -> Option<&'a str> {
        let rest = rest.strip_prefix(['b', 'r', 'u', '\\']).unwrap_or(rest);
        let quote = ["\"\"\"", "'''", "\"", "'", "`"].into_iter().find(|quote| rest.starts_with(quote))?;
        let is_escaped = self.text[..self.range_of(rest).start].ends_with('\\');
        // In `"token=" + token`, the quote closes a string and opens none.
        if !is_escaped
            && self.open_quote() == Some(rest.as_bytes()[0])
            && !self.text[self.name.end..].starts_with(quote)
        {
            return None;
        }
        let body = &rest[quote.len()..];
        let spans_lines = quote.len() == 3 || (quote == "`" && self.syntax == Syntax::Code);
        let mut length = 0;
        while let Some(next) = body.as_bytes().get(length..).filter(|next| !next.is_empty()) {
            let ends_line = !spans_lines && matches!(next[0], b'\r' | b'\n');
            if ends_line
                || next
                    .strip_prefix(if is_escaped { &b"\\"[..] } else { b"" })
                    .is_some_and(|next| next.starts_with(quote.as_bytes()))
            {
                break;
            }
            length += if next[0] == b'\\' { 2 } else { 1 };
        }
        Some(&body[..length.min(body.len())])
    }

    /// A value without quotes, where that is a literal.
    fn bare(&self, separator: Separator, rest: &'a str) -> Option<&'a str> {
        if separator == Separator::Tag {
            return Some(&rest[..run(rest.as_bytes(), |byte| byte != b'<' && byte != b'\n')])
                .filter(|value| rest[value.len()..].starts_with("</"));
        }
        let lead = self.before().trim_start_matches([' ', '\t', '-', '#', '"', '\'']);
        let starts_line = !lead.trim_start_matches("export ").contains([' ', '=', '?', ';', '{']);
        if self.syntax == Syntax::Settings
            && separator != Separator::Default
            && (separator == Separator::ValueField || (starts_line && !self.is_netrc))
        {
            return self.setting(separator, rest);
        }
        if self.syntax == Syntax::Settings && separator == Separator::Colon && lead.contains('{') {
            // YAML's `{ password: …, user: … }`.
            let value = rest[..run(rest.as_bytes(), |byte| !b",}\r\n".contains(&byte))].trim_end();
            return Some(value).filter(|value| !value.contains(['{', '[', '*', '!', '(', '$']));
        }
        // A connection string, a query string or a command line.
        let is_literal = separator == Separator::Tight && (self.syntax != Syntax::Code || self.open_quote().is_some());
        let value =
            &rest[..run(rest.as_bytes(), |byte| !byte.is_ascii_whitespace() && !b"\"'`;&,\\()=".contains(&byte))];
        let padding = run(&rest.as_bytes()[value.len()..], |byte| byte == b'=');
        let is_expression = value.starts_with(['$', '{', '%', '[', ':', '<']) || rest[value.len()..].starts_with('(');
        (is_literal && !is_expression).then(|| &rest[..value.len() + padding])
    }

    /// The rest of a line of settings, or the indented block that YAML's `|` and `>` start.
    fn setting(&self, separator: Separator, rest: &'a str) -> Option<&'a str> {
        let line = rest.lines().next()?;
        let value = line.split(" #").next()?.trim_end();
        if !matches!(separator, Separator::Colon | Separator::ValueField) {
            return Some(value).filter(|value| !matches!(*value, "[" | "{"));
        }
        if !matches!(value, "|" | "|-" | "|+" | ">" | ">-" | ">+") {
            return Some(value).filter(|value| !value.starts_with(['{', '[', '*', '!', '#']));
        }
        let depth = run(self.before().as_bytes(), |byte| byte == b' ' || byte == b'-');
        let block = rest.split_once('\n')?.1;
        let is_inside = |line: &&str| line.trim().is_empty() || run(line.as_bytes(), |byte| byte == b' ') > depth;
        Some(block[..block.split_inclusive('\n').take_while(is_inside).map(str::len).sum()].trim())
    }

    /// The key's line up to the key, as far back as it is worth looking.
    fn before(&self) -> &'a str {
        let before = &self.text[self.text.ceil_char_boundary(self.name.start.saturating_sub(REACH))..self.name.start];
        &before[memchr::memrchr(b'\n', before.as_bytes()).map_or(0, |end| end + 1)..]
    }

    /// The quote of the string that the key stands in, judged by its line alone. A line too long to judge has none.
    fn open_quote(&self) -> Option<u8> {
        let before = Some(self.before()).filter(|before| before.len() + 4 < REACH)?;
        let (mut open, mut previous) = (None, b' ');
        for byte in before.bytes() {
            let is_apostrophe = byte == b'\'' && open.is_none() && previous.is_ascii_alphabetic();
            if matches!(byte, b'"' | b'\'' | b'`') && previous != b'\\' && !is_apostrophe {
                open = if open == Some(byte) { None } else { open.or(Some(byte)) };
            }
            previous = byte;
        }
        open
    }

    fn is_constant(&self) -> bool {
        !self.text[self.name.clone()].contains(|character: char| character.is_ascii_lowercase())
    }

    fn range_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }
}

fn skip_blanks(text: &str) -> &str {
    text.trim_start_matches([' ', '\t'])
}

//! Keeps text from a repository as text, wherever it is written.

use std::borrow::Cow;
use std::fmt::Write;

/// Whether a terminal acts on the character, or reorders the text around it, rather than showing it.
fn is_active(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text for one line of a terminal.
pub fn line(text: &str) -> Cow<'_, str> {
    replace(text, is_active, backslashed)
}

/// Text for a terminal that keeps its line breaks and tabs.
pub fn lines(text: &str) -> Cow<'_, str> {
    replace(text, |character| is_active(character) && !matches!(character, '\n' | '\t'), backslashed)
}

/// A field of tab-separated values.
pub fn tsv(text: &str) -> Cow<'_, str> {
    replace(text, |character| is_active(character) || character == '\\', backslashed)
}

/// A field of comma-separated values, before quoting. A spreadsheet shows a field that starts with `'` as text.
pub fn csv(text: &str) -> Cow<'_, str> {
    let shown = lines(text);
    if shown.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{shown}").into() } else { shown }
}

/// Compact JSON, which may hold C1 controls and direction marks as they are.
pub fn json(text: &str) -> Cow<'_, str> {
    replace(text, is_active, |character, out| write!(out, "\\u{:04x}", character as u32))
}

/// The inside of a quoted DOT label, where `\` starts a substitution and `&` an entity.
pub fn dot(text: &str) -> String {
    line(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

/// The inside of a quoted Mermaid label, which may otherwise hold HTML, Markdown and directives.
pub fn mermaid(text: &str) -> String {
    let is_markup = |character: char| character.is_ascii_punctuation() && !"./-_,()".contains(character);
    let shown = line(text);
    replace(&shown, is_markup, |character, out| write!(out, "#{};", character as u32)).into_owned()
}

fn backslashed(character: char, out: &mut String) -> std::fmt::Result {
    write!(out, "{}", character.escape_default())
}

fn replace(
    text: &str,
    needs_escape: impl Fn(char) -> bool,
    escape: impl Fn(char, &mut String) -> std::fmt::Result,
) -> Cow<'_, str> {
    if !text.contains(&needs_escape) {
        return text.into();
    }
    let mut out = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if needs_escape(character) {
            escape(character, &mut out).expect("a string takes any write");
        } else {
            out.push(character);
        }
    }
    out.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminals_see_no_control_characters() {
        assert_eq!(line("a\u{1b}[2J\n\u{9b}\u{202e}é"), r"a\u{1b}[2J\n\u{9b}\u{202e}é");
        assert_eq!(lines("a\r\n\tb"), "a\\r\n\tb");
        assert_eq!(tsv("App\\User\t\n"), r"App\\User\t\n");
    }

    #[test]
    fn spreadsheets_see_no_formulas() {
        assert_eq!(csv("=1+1"), "'=1+1");
        assert_eq!(csv("\t@SUM(A1)"), "'\t@SUM(A1)");
        assert_eq!(csv("a=b"), "a=b");
    }

    #[test]
    fn graph_labels_cannot_be_closed() {
        assert_eq!(dot(r#"a\" ] &lt;"#), r#"a\\\" ] &amp;lt;"#);
        assert_eq!(mermaid("a\"]<b>`%%"), "a#34;#93;#60;b#62;#96;#37;#37;");
    }
}

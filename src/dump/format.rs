//! The four containers. Whatever a file holds or is called, it stays inside its own part of them.

use std::borrow::Cow;
use std::fmt::Write;

use super::body::Body;
use super::tree::{self, Step};
use super::{Heading, file_types};
use crate::render::escape;

/// Stands for a line break in arklite.
const NEWLINE_SYMBOL: &str = "␤";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    #[value(aliases = ["text", "plaintext"])]
    Txt,
    #[value(alias = "markdown")]
    Md,
    Xml,
    Arklite,
}

impl Format {
    /// The name of the file that a dump goes to by default.
    pub fn default_file(self) -> &'static str {
        match self {
            Self::Txt => "ark-output.txt",
            Self::Md => "ark-output.md",
            Self::Xml => "ark-output.xml",
            Self::Arklite => "ark-output.arklite.txt",
        }
    }

    /// The format that an output file's name asks for.
    pub fn of_file(name: &str) -> Self {
        match name.to_lowercase().trim_end_matches(".txt").rsplit_once('.') {
            Some((_, "md" | "markdown")) => Self::Md,
            Some((_, "xml")) => Self::Xml,
            Some((_, "arklite")) => Self::Arklite,
            _ => Self::Txt,
        }
    }

    /// All that comes before the first file: a description, then the tree of `paths`.
    pub(super) fn opening(self, heading: &Heading, description: &str, paths: &[&str]) -> String {
        let (name, folder) = (escape::line(&heading.project), escape::line(&heading.folder));
        match self {
            Self::Txt => format!("Project: {name}\n{description}\n\n{folder}\n{}", tree::text(paths)),
            Self::Md => {
                let tree = fenced("", &format!("{folder}\n{}", tree::text(paths)));
                format!("Project: {}\n\n{description}\n\n# Project Tree\n\n{tree}", markdown(&name))
            }
            Self::Xml => format!(
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<ProjectDump>\n<Meta>\n<ProjectName>{}</ProjectName>\n\
                 <RootDir>{}</RootDir>\n<Description>{description}</Description>\n</Meta>\n<Tree>{}</Tree>\n",
                xml_text(&name),
                xml_text(&folder),
                cdata(&format!("\n{}", tree::text(paths))),
            ),
            Self::Arklite => format!(
                "# Arklite Format: {name} ({folder})\n{description} {NEWLINE_SYMBOL} is a line break.\n\n\
                 ## Directory Tree (JSON)\n{}\n\n## File Dump\n",
                tree::json(&heading.project, paths),
            ),
        }
    }

    /// What leads from one file to the next. Before the first and after the last, the other path is `""`.
    pub(super) fn between(self, previous: &str, next: &str) -> String {
        if self != Self::Xml {
            return String::new();
        }
        let tag = |step| match step {
            Step::Leave => "</directory>\n".to_owned(),
            Step::Enter(name) => format!("<directory name=\"{}\">\n", xml_text(name)),
        };
        tree::steps(previous, next).map(tag).chain(next.is_empty().then(|| "</ProjectDump>\n".to_owned())).collect()
    }

    /// The most bytes that a file or folder of this name, so deep, adds to the tree and to [`Self::between`].
    pub(super) fn overhead(self, name: &str, depth: usize) -> usize {
        let in_tree = "│   ".len() * depth + "├── /\n".len() + escape::line(name).len();
        match self {
            Self::Txt | Self::Md => in_tree + name.matches('`').count() * 2,
            Self::Xml => in_tree + "<directory name=\"\">\n</directory>\n".len() + 3 * xml_text(name).len(),
            Self::Arklite => {
                r#"{"name":,"type":"directory","children":[]},"#.len()
                    + escape::json(&serde_json::json!(name).to_string()).len()
            }
        }
    }

    /// One file. Its `path` is relative to the folder being dumped.
    pub(super) fn file(self, heading: &Heading, path: &str, body: &Body, line_numbers: bool) -> String {
        let tag = || file_types::of(path).tag;
        let shown = || escape::line(&heading.shown(path)).into_owned();
        match self {
            Self::Txt if line_numbers => {
                body.lines().fold(format!("\n=== {} ===\n", shown()), |mut text, (number, line)| {
                    let number = number.map_or(String::new(), |number| format!("{number}:"));
                    writeln!(text, "{number:>7} {line}").expect("a string takes any write");
                    text
                })
            }
            Self::Txt => ["\n=== ", &shown(), " ===\n", &body.text, final_newline(&body.text)].concat(),
            Self::Md => ["\n---\n\n# File: ", &markdown(&shown()), "\n", &fenced(tag(), &body.text)].concat(),
            Self::Xml => {
                let name = xml_text(path.rsplit('/').next().unwrap_or(path));
                ["<file name=\"", &name, "\" language=\"", tag(), "\">", &cdata(&body.text), "</file>\n"].concat()
            }
            Self::Arklite => {
                let text = body.text.trim_end_matches('\n').replace(NEWLINE_SYMBOL, r"\u2424");
                ["@", &escape::line(path), "\n", &text.replace(['\n', '\r'], NEWLINE_SYMBOL), "\n"].concat()
            }
        }
    }
}

fn final_newline(text: &str) -> &'static str {
    if text.is_empty() || text.ends_with('\n') { "" } else { "\n" }
}

/// A code block whose fence is longer than any run of backticks in it.
fn fenced(tag: &str, text: &str) -> String {
    let (mut longest, mut rest) = (2, text.as_bytes());
    while let Some(start) = memchr::memmem::find(rest, b"```") {
        let length = rest[start..].iter().take_while(|byte| **byte == b'`').count();
        (longest, rest) = (longest.max(length), &rest[start + length..]);
    }
    let fence = "`".repeat(longest + 1);
    [&fence, tag, "\n", text, final_newline(text), &fence, "\n"].concat()
}

/// A name that cannot start a tag or a link. Other marks stay, since programs read the heading as it is written.
fn markdown(name: &str) -> String {
    name.replace('\\', r"\\").replace('<', r"\<").replace("](", r"]\(")
}

fn xml_text(text: &str) -> String {
    let escaped = |character| match character {
        '<' | '>' | '&' | '"' | '\t' | '\n' | '\r' => format!("&#{};", u32::from(character)),
        _ => xml_character(character).to_string(),
    };
    text.chars().map(escaped).collect()
}

fn cdata(text: &str) -> String {
    // Not `any`: without an early exit the loop is vectorised. 0xEF leads the two noncharacters.
    let is_unusual = |byte: u8| (byte < b' ') & (byte != b'\n') & (byte != b'\t') | (byte == 0xEF);
    let is_plain = !text.bytes().fold(false, |found, byte| found | is_unusual(byte)) && !text.contains("]]>");
    let text: Cow<str> = if is_plain {
        text.into()
    } else {
        let legal: String = text.chars().map(xml_character).collect();
        legal.replace("]]>", "]]]]><![CDATA[>").replace('\r', "]]>&#13;<![CDATA[").into()
    };
    ["<![CDATA[", &text, "]]>"].concat()
}

/// XML 1.0 cannot hold most control characters, even escaped, so each becomes its picture: `␛` for escape.
fn xml_character(character: char) -> char {
    match character {
        '\t' | '\n' | '\r' => character,
        '\0'..' ' => char::from_u32(0x2400 + u32::from(character)).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

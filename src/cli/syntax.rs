//! `ark syntax`: one file's syntax tree, as the extractors see it.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Args;
use miette::miette;
use serde_json::json;
use tree_sitter::{Node, Tree};

use super::output;
use super::source_file::{Format, SourceFile, SourceFileArguments};
use crate::extract::Refusal;
use crate::render::escape;
use crate::workspace::secrets;

/// Print a file's syntax tree
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    source: SourceFileArguments,
}

const EXAMPLES: &str = "\
Examples:
  ark syntax src/app.ts
  ark syntax bin/tool --lang javascript --format json";

/// Deeper nodes are indented no further, so that output grows only with their number.
const DEEPEST_INDENT: usize = 60;

pub fn run(arguments: Arguments) -> miette::Result<ExitCode> {
    let file = arguments.source.read()?;
    let tree = file.language.parse(&file.text).ok_or_else(|| miette!("{}: {}", file.path, Refusal::Unparsed))?;
    output::print(|out| {
        match arguments.source.format {
            Format::Text => write_expression(&tree, out),
            Format::Json => write_json(&tree, &file, out),
        }?;
        writeln!(out)
    })?;
    Ok(ExitCode::SUCCESS)
}

enum Event {
    Enter { depth: usize, is_first: bool },
    Leave,
}

/// Visits every node without recursion, since trees can be deeper than any stack.
fn walk(tree: &Tree, mut visit: impl FnMut(Node, Event) -> io::Result<()>) -> io::Result<()> {
    let (mut cursor, mut depth, mut is_first) = (tree.walk(), 0, true);
    loop {
        visit(cursor.node(), Event::Enter { depth, is_first })?;
        is_first = cursor.goto_first_child();
        if is_first {
            depth += 1;
            continue;
        }
        visit(cursor.node(), Event::Leave)?;
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return Ok(());
            }
            depth -= 1;
            visit(cursor.node(), Event::Leave)?;
        }
    }
}

/// An S-expression of the named nodes, one a line.
fn write_expression(tree: &Tree, out: &mut dyn Write) -> io::Result<()> {
    walk(tree, |node, event| match event {
        _ if !node.is_named() && !node.is_missing() => Ok(()),
        Event::Enter { depth, .. } => {
            let (start, indent) = (if depth == 0 { "" } else { "\n" }, 2 * depth.min(DEEPEST_INDENT));
            let label = if node.is_missing() { format!("MISSING {:?}", node.kind()) } else { node.kind().to_owned() };
            write!(out, "{start}{:indent$}({label}", "")
        }
        Event::Leave => write!(out, ")"),
    })
}

/// Every node, with `children` or, for a leaf, its `text`.
fn write_json(tree: &Tree, file: &SourceFile, out: &mut dyn Write) -> io::Result<()> {
    let secrets = secrets::find(&file.path, &file.text);
    walk(tree, |node, event| match event {
        Event::Enter { is_first, .. } => {
            let (start, end, comma) = (node.start_position(), node.end_position(), if is_first { "" } else { "," });
            write!(
                out,
                r#"{comma}{{"type":{},"startLine":{},"startCol":{},"#,
                json!(node.kind()),
                start.row + 1,
                start.column + 1
            )?;
            write!(out, r#""endLine":{},"endCol":{},"#, end.row + 1, end.column + 1)?;
            if node.child_count() > 0 {
                return write!(out, r#""children":["#);
            }
            let next_secret = secrets.get(secrets.partition_point(|secret| secret.end <= node.start_byte()));
            let is_secret = next_secret.is_some_and(|secret| secret.start < node.end_byte());
            let text = json!(if is_secret { secrets::MASK } else { file.text.get(node.byte_range()).unwrap_or("") });
            write!(out, r#""text":{}"#, escape::json(&text.to_string()))
        }
        Event::Leave => write!(out, "{}}}", if node.child_count() > 0 { "]" } else { "" }),
    })
}

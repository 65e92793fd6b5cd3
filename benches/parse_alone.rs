//! The floor under a cold index: lists, reads and parses every source file with tree-sitter, on all cores, and keeps nothing.
//!
//! Usage: `parse_alone ROOT [--mimalloc]`. The flag gives tree-sitter mimalloc for the system's allocator.

use std::path::Path;

use ark::extract::{self, Language};
use ark::workspace::{Entry, Workspace};
use rayon::prelude::*;

fn main() -> miette::Result<()> {
    let root = std::env::args().nth(1).ok_or(miette::miette!("usage: parse_alone ROOT [--mimalloc]"))?;
    if std::env::args().any(|argument| argument == "--mimalloc") {
        // SAFETY: nothing has been parsed yet, and no other thread runs.
        unsafe { extract::install_allocator() };
    }
    let workspace = Workspace::at(Path::new(&root))?;
    let lines_parsed = |parser: &mut tree_sitter::Parser, entry: &Entry| {
        parser.set_language(&Language::of(&entry.path)?.grammar.language).ok()?;
        let tree = parser.parse(workspace.read_entry(entry).ok()?, None)?;
        Some(tree.root_node().end_position().row)
    };
    let files = workspace.scan().files;
    let lines: usize =
        files.par_iter().with_max_len(8).map_init(tree_sitter::Parser::new, lines_parsed).flatten().sum();
    println!("{lines}");
    Ok(())
}

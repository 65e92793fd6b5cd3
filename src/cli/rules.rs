//! `ark rules`: lists the relations and functions, or shows the rules of one.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Args;

use super::{WorkspaceArguments, output};
use crate::query::Engine;
use crate::query::catalogue::Description;
use crate::render::escape;

/// List the relations and functions that a query can use, or show the rules of one
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A relation, or the name of a rule that `ark why` gave
    name: Option<String>,

    /// Also list the library's internal relations and the stored tables
    #[arg(long, conflicts_with = "name")]
    all: bool,

    #[command(flatten)]
    workspace: WorkspaceArguments,
}

const EXAMPLES: &str = "\
Examples:
  ark rules
  ark rules callers
  ark rules reference

A relation with two columns is also a function from the first to the second: `callers(save)`.
A relation with one column is also a set: `unused()`.";

pub fn run(arguments: Arguments) -> miette::Result<ExitCode> {
    let engine = Engine::for_workspace(&arguments.workspace.workspace()?)?;
    match &arguments.name {
        Some(name) => {
            let rules = engine.rules_of(name)?;
            output::print(|out| out.write_all(escape::lines(&rules).as_bytes()))?
        }
        None => output::print(|out| list(&engine.relations(arguments.all), out))?,
    };
    Ok(ExitCode::SUCCESS)
}

fn list(relations: &[Description], out: &mut dyn Write) -> io::Result<()> {
    for (index, group) in relations.chunk_by(|left, right| left.source == right.source).enumerate() {
        writeln!(out, "{}{}", if index == 0 { "" } else { "\n" }, escape::line(&group[0].source))?;
        for relation in group {
            writeln!(out, "  {}", escape::line(&relation.usage))?;
            if !relation.doc.is_empty() {
                writeln!(out, "      {}", escape::line(&relation.doc))?;
            }
        }
    }
    Ok(())
}

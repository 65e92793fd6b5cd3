//! `ark init`: writes a first vocabulary.

use std::process::ExitCode;

use clap::Args;

use super::{WorkspaceArguments, output};
use crate::vocab::{self, counted};

/// Write a first .ark/vocab.yaml from the project's folders and their present dependencies
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    workspace: WorkspaceArguments,
}

const EXAMPLES: &str = "\
Examples:
  ark init && ark check

It never overwrites a vocabulary.";

pub fn run(arguments: Arguments) -> miette::Result<ExitCode> {
    let workspace = arguments.workspace.workspace()?;
    let vocabulary = vocab::init(&workspace, &arguments.workspace.index(&workspace))?;
    let (concepts, rules) = (counted(vocabulary.concepts.len(), "concept"), counted(vocabulary.rules.len(), "rule"));
    output::print(|out| writeln!(out, "wrote {} with {concepts} and {rules}; `ark check` runs it", vocabulary.path))?;
    Ok(ExitCode::SUCCESS)
}

//! `ark concepts`: lists the vocabulary's concepts, or shows one.

use std::process::ExitCode;

use clap::{Args, ValueEnum};

use super::{WorkspaceArguments, output};
use crate::vocab::Architecture;
use crate::vocab::report::{text, write_json};

/// List the concepts of .ark/vocab.yaml, or show one's members and its drift
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A concept
    id: Option<String>,

    /// How to print them
    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    #[command(flatten)]
    workspace: WorkspaceArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

const EXAMPLES: &str = "\
Examples:
  ark concepts
  ark concepts repositories
  ark query 'callers(members(@repositories))'";

pub fn run(arguments: Arguments) -> miette::Result<ExitCode> {
    let workspace = arguments.workspace.workspace()?;
    let architecture = Architecture::open(&workspace)?;
    let index = arguments.workspace.index(&workspace);
    if let Some(id) = &arguments.id {
        let concept = architecture.concept(&index, id)?;
        output::print(|out| match arguments.format {
            Format::Text => out.write_all(text::concept(&concept).as_bytes()),
            Format::Json => write_json(&concept, out),
        })?;
        return Ok(ExitCode::SUCCESS);
    }

    let concepts = architecture.concepts(&index)?;
    output::print(|out| match arguments.format {
        Format::Text => out.write_all(text::concepts(&concepts).as_bytes()),
        Format::Json => write_json(&concepts, out),
    })?;
    if concepts.is_empty() {
        output::remark(&format!("{} has no concepts", architecture.vocabulary.path));
    }
    let problems: Vec<_> = concepts.into_iter().filter_map(|concept| concept.problem).collect();
    problems.iter().for_each(|problem| output::error(&problem.error.clone().into()));
    Ok(ExitCode::from(if problems.is_empty() { 0 } else { 2 }))
}

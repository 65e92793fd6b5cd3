//! `ark why`: prints the proof of what a name resolves to.

use std::path::Path;
use std::process::ExitCode;

use clap::Args;

use super::{WorkspaceArguments, output};
use crate::why::{parse_position, why};
use crate::workspace::Workspace;

/// Show how a name was resolved, rule by rule, or where knowledge ran out
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Where the name is used. Without a column, every name on the line is explained
    #[arg(value_name = "FILE:LINE[:COLUMN]")]
    position: String,

    #[command(flatten)]
    workspace: WorkspaceArguments,
}

const EXAMPLES: &str = "\
Examples:
  ark why src/app/checkout.ts:42
  ark why src/app/checkout.ts:42:17

`ark rules NAME` shows a rule that a proof names.";

pub fn run(arguments: Arguments) -> miette::Result<ExitCode> {
    let (file, line, column) = parse_position(&arguments.position)?;
    let workspace = arguments.workspace.workspace()?;
    let index = arguments.workspace.index(&workspace);
    let explanations = why(&workspace, &index, &root_relative(&workspace, file), line, column)?;
    let texts: Vec<String> = explanations.iter().map(ToString::to_string).collect();
    output::print(|out| out.write_all(texts.join("\n").as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}

/// A path is taken from the root, as answers print it, or else from the current folder.
fn root_relative(workspace: &Workspace, file: &str) -> String {
    let located =
        [workspace.root().join(file), Path::new(file).to_owned()].into_iter().find_map(|path| path.canonicalize().ok());
    let relative = located.as_deref().and_then(|path| path.strip_prefix(workspace.root()).ok()?.to_str());
    relative.unwrap_or(file).replace(std::path::MAIN_SEPARATOR, "/")
}

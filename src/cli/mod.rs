//! The command line: one file a command. A command builds a query and renders its answer.

mod completions;
mod index;
pub mod output;
mod progress;
mod query;
mod rules;
mod why;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use crate::index::{Index, IndexOptions};
use crate::workspace::Workspace;

/// Ask questions about a repository: who calls this, what depends on that, which tests to run.
#[derive(Parser)]
#[command(name = "ark", version, max_term_width = 110, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  ark query 'callers(UserService.save)'
  ark query 'imports(src/domain, src/infra)' --expect-empty
  ark rules callers";

#[derive(Subcommand)]
enum Command {
    Query(query::Arguments),
    Why(why::Arguments),
    Rules(rules::Arguments),
    Index(index::Arguments),
    Completions(completions::Arguments),
}

/// Runs the command that the process was given. Exits 0 for an answer, 1 for a finding and 2 for an error.
pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Query(arguments) => query::run(arguments),
        Command::Why(arguments) => why::run(arguments),
        Command::Rules(arguments) => rules::run(arguments),
        Command::Index(arguments) => index::run(arguments),
        Command::Completions(arguments) => completions::run(arguments),
    };
    outcome.unwrap_or_else(|report| {
        output::error(&report);
        ExitCode::from(2)
    })
}

/// The flags of every command that reads a workspace.
#[derive(Args)]
#[command(next_help_heading = "Workspace")]
pub struct WorkspaceArguments {
    /// The project's root [default: found from the current folder]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,

    /// Also read installed dependencies, such as node_modules
    #[arg(long)]
    include_dependencies: bool,

    /// Index afresh, and neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
}

impl WorkspaceArguments {
    pub fn workspace(&self) -> miette::Result<Workspace> {
        let workspace = match &self.root {
            Some(root) => Workspace::at(root)?,
            None => Workspace::discover(".".as_ref())?,
        };
        Ok(workspace.with_dependencies(self.include_dependencies))
    }

    /// The workspace's facts as they are now.
    pub fn index(&self, workspace: &Workspace) -> Index {
        let mut options = IndexOptions { progress: progress::on_terminal(), ..IndexOptions::default() };
        options.cache.take_if(|_| self.no_cache);
        Index::open(workspace, &options)
    }
}

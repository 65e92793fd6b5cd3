//! The command line: one file a command. A command builds a query and renders its answer.

mod accept;
mod cache;
mod check;
mod completions;
mod concepts;
mod destination;
mod doctor;
mod dump;
mod export;
mod filter;
mod index;
mod init;
mod invoke;
mod mcp_server;
pub mod output;
mod progress;
mod query;
mod rules;
mod setup;
mod skill;
mod source_file;
mod symbol;
mod syntax;
mod ui;
mod why;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{ArgAction, Args, Parser, Subcommand};

use crate::index::{Index, IndexOptions};
use crate::workspace::Workspace;

/// Ask questions about a repository: who calls this, what depends on that, which tests to run.
#[derive(Parser)]
#[command(name = "ark", version, disable_version_flag = true, max_term_width = 110, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print version
    #[arg(short = 'V', long, short_alias = 'v', action = ArgAction::Version)]
    version: (),
}

const EXAMPLES: &str = "\
Examples:
  ark query 'callers(UserService.save)'
  ark query 'imports(src/domain, src/infra)' --expect-empty
  ark rules callers
  ark src -o context.md";

#[derive(Subcommand)]
enum Command {
    Query(query::Arguments),
    Why(why::Arguments),
    Rules(rules::Arguments),
    Init(init::Arguments),
    Check(check::Arguments),
    Concepts(concepts::Arguments),
    Accept(accept::Arguments),
    Index(index::Arguments),
    McpServer(Box<mcp_server::Arguments>),
    Invoke(Box<invoke::Arguments>),
    Ui(ui::Arguments),
    Dump(Box<dump::Arguments>),
    Export(export::Arguments),
    Symbol(symbol::Arguments),
    Syntax(syntax::Arguments),
    Setup(setup::Arguments),
    McpInit(setup::McpInitArguments),
    Instruction(setup::InstructionArguments),
    Skill(skill::Arguments),
    Doctor(doctor::Arguments),
    Cache(cache::Arguments),
    Completions(completions::Arguments),
}

/// Runs the command that the process was given. Exits 0 for an answer, 1 for a finding and 2 for an error.
pub fn main() -> ExitCode {
    let outcome = match Cli::parse_from(spelled_out(std::env::args_os().collect())).command {
        Command::Query(arguments) => query::run(arguments),
        Command::Why(arguments) => why::run(arguments),
        Command::Rules(arguments) => rules::run(arguments),
        Command::Init(arguments) => init::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Concepts(arguments) => concepts::run(arguments),
        Command::Accept(arguments) => accept::run(arguments),
        Command::Index(arguments) => index::run(arguments),
        Command::McpServer(arguments) => mcp_server::run(*arguments),
        Command::Invoke(arguments) => invoke::run(*arguments),
        Command::Ui(arguments) => ui::run(arguments),
        Command::Dump(arguments) => dump::run(*arguments),
        Command::Export(arguments) => export::run(arguments),
        Command::Symbol(arguments) => symbol::run(arguments),
        Command::Syntax(arguments) => syntax::run(arguments),
        Command::Setup(arguments) => setup::run(arguments),
        Command::McpInit(arguments) => setup::run_mcp_init(arguments),
        Command::Instruction(arguments) => setup::run_instruction(arguments),
        Command::Skill(arguments) => skill::run(arguments),
        Command::Doctor(arguments) => doctor::run(arguments),
        Command::Cache(arguments) => cache::run(arguments),
        Command::Completions(arguments) => completions::run(arguments),
    };
    outcome.unwrap_or_else(|report| {
        output::error(&report);
        ExitCode::from(2)
    })
}

/// `ark [OPTIONS] DIR` is short for `ark dump`. A bare word that names no folder is left to be a mistyped command.
fn spelled_out(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let Some(first) = arguments.get(1) else { return arguments };
    let word = first.to_string_lossy();
    let is_command =
        Command::has_subcommand(&word) || ["help", "-h", "--help", "-v", "-V", "--version"].contains(&&*word);
    if !is_command && (word.starts_with('-') || word.contains(['/', '.']) || Path::new(first).is_dir()) {
        arguments.insert(1, "dump".into());
    }
    arguments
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
        self.around(Path::new("."))
    }

    /// The workspace at `--root`, or else the one that the folder lies in.
    fn around(&self, folder: &Path) -> miette::Result<Workspace> {
        let workspace = match &self.root {
            Some(root) => Workspace::at(root)?,
            None => Workspace::discover(folder)?,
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

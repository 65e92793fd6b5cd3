//! `ark setup`, `ark mcp-init` and `ark instruction`: connect a coding agent, and tell it what to ask.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueHint};
use miette::miette;

use super::output;
use crate::render::escape;
use crate::setup::{self, Client, Registration, Report, SERVER_NAME, Scope, guidance, skill};
use crate::workspace::Workspace;

/// Add ark's MCP server to a coding agent's configuration
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The agent to set up
    client: Option<Client>,

    /// The name of Claude Code's skill and slash command [default: the project's folder]
    #[arg(short, long, value_parser = skill::valid_name)]
    name: Option<String>,

    #[command(flatten)]
    entry: EntryArguments,
}

const EXAMPLES: &str = "\
Examples:
  ark setup claude
  ark setup codex --global
  ark setup cursor --ark-path /opt/ark/bin/ark --force

A second run changes nothing. Other entries and comments are kept, and a malformed file is never rewritten.";

/// Add ark's MCP server to .mcp.json, and do nothing else
#[derive(Args)]
#[command(after_help = "Examples:\n  ark mcp-init\n  ark mcp-init --global\n  ark mcp-init --name code --force")]
pub struct McpInitArguments {
    /// The server's name
    #[arg(short, long, default_value = SERVER_NAME, value_parser = NonEmptyStringValueParser::new())]
    name: String,

    #[command(flatten)]
    entry: EntryArguments,
}

/// Print standing instructions that tell an agent how to use ark's tools
#[derive(Args)]
#[command(after_help = "Examples:\n  ark instruction claude >> CLAUDE.md\n  ark instruction codex >> AGENTS.md")]
pub struct InstructionArguments {
    /// The agent that will read them
    target: Client,
}

#[derive(Args, Default)]
struct EntryArguments {
    /// The ark program that the client starts [default: `ark` if it is on PATH, or else this one]
    #[arg(short = 'p', long, value_name = "PATH", value_hint = ValueHint::ExecutablePath)]
    ark_path: Option<PathBuf>,

    /// The project to serve [default: found from the current folder]
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    root: Option<PathBuf>,

    /// Write the user's configuration, for every project
    #[arg(short, long)]
    global: bool,

    /// Replace ark's entry if it differs
    #[arg(short, long)]
    force: bool,
}

pub fn run(arguments: Arguments) -> miette::Result<ExitCode> {
    let client = arguments.client.unwrap_or_else(|| {
        output::remark("warning: `ark setup` without a client is deprecated; it means `ark setup claude`");
        Client::Claude
    });
    if arguments.name.is_some() && client != Client::Claude {
        output::remark("warning: --name only names Claude Code's skill, so it is ignored");
    }
    let workspace = workspace_at(arguments.entry.root.as_deref())?;
    arguments.entry.set_up(client, &workspace, arguments.name.as_deref())?;
    Ok(ExitCode::SUCCESS)
}

/// What `ark setup CLIENT` does with no flags.
pub(super) fn with_defaults(client: Client, workspace: &Workspace) -> miette::Result<()> {
    EntryArguments::default().set_up(client, workspace, None)
}

pub fn run_mcp_init(arguments: McpInitArguments) -> miette::Result<ExitCode> {
    let workspace = workspace_at(arguments.entry.root.as_deref())?;
    print_report(&arguments.entry.register(Client::Claude, &workspace, &arguments.name)?)?;
    Ok(ExitCode::SUCCESS)
}

pub fn run_instruction(arguments: InstructionArguments) -> miette::Result<ExitCode> {
    output::print(|out| out.write_all(guidance::instruction(arguments.target).as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}

impl EntryArguments {
    fn scope(&self) -> Scope {
        if self.global { Scope::User } else { Scope::Project }
    }

    fn register(&self, client: Client, workspace: &Workspace, server_name: &str) -> miette::Result<Report> {
        setup::register(&Registration {
            client,
            scope: self.scope(),
            workspace,
            is_root_named: self.root.is_some(),
            server_name,
            program: self.ark_path.as_deref(),
            force: self.force,
        })
    }

    fn set_up(&self, client: Client, workspace: &Workspace, skill_name: Option<&str>) -> miette::Result<()> {
        let skill = match client {
            Client::Claude => skill::plan_for_claude(workspace, self.scope(), skill_name)
                .map_err(|error| miette!(help = "`ark mcp-init` adds the server without a skill", "{error}"))?,
            _ => skill::Plan::default(),
        };
        print_report(&self.register(client, workspace, SERVER_NAME)?)?;
        print_report(&skill.write()?)?;
        output::remark(&format!("next: {}", client.next_step()));
        output::remark(&format!("tip: `ark instruction {client}` prints guidance for {}", client.instruction_file()));
        Ok(())
    }
}

pub(super) fn workspace_at(root: Option<&Path>) -> miette::Result<Workspace> {
    Ok(root.map_or_else(|| Workspace::discover(".".as_ref()), Workspace::at)?)
}

pub(super) fn print_report(report: &Report) -> miette::Result<()> {
    output::print(|out| {
        report.files.iter().try_for_each(|(change, file)| writeln!(out, "{change:<9} {}", escape::line(file)))
    })?;
    report.notes.iter().for_each(|note| output::remark(&format!("note: {note}")));
    Ok(())
}

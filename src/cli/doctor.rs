//! `ark doctor`: says what keeps ark from working here, and how to fix it.

use std::process::ExitCode;

use clap::Args;

use super::{WorkspaceArguments, output};
use crate::index::cache;
use crate::query::Engine;
use crate::render::escape;
use crate::setup::doctor::{self, Finding, Health};
use crate::summary::Summary;

/// Check the root, the cache, the index, the vocabulary, each agent's configuration and the MCP server
#[derive(Args)]
#[command(after_help = "Examples:\n  ark doctor\n  ark doctor --root ../shop\n\nExits 1 if it finds a problem.")]
pub struct Arguments {
    #[command(flatten)]
    workspace: WorkspaceArguments,
}

pub fn run(arguments: Arguments) -> miette::Result<ExitCode> {
    let workspace = arguments.workspace.workspace()?;
    let index = arguments.workspace.index(&workspace);
    let cache = cache::default_directory().filter(|_| !arguments.workspace.no_cache);
    let findings = doctor::examine(&workspace, &index, &Summary::of(&Engine::default(), &index)?, cache.as_deref());
    output::print(|out| {
        findings.iter().try_for_each(|Finding { health, subject, message, fix }| {
            let health = format!("{health:?}").to_lowercase();
            writeln!(out, "{health:<8} {subject:<15} {}", escape::line(message))?;
            if fix.is_empty() { Ok(()) } else { writeln!(out, "{:25}fix: {}", "", escape::line(fix)) }
        })
    })?;
    Ok(ExitCode::from(u8::from(findings.iter().any(|finding| finding.health == Health::Problem))))
}

//! `ark cache`: shows and clears the indexes kept on disk.

use std::process::ExitCode;

use clap::{Args, Subcommand};
use miette::{IntoDiagnostic, WrapErr, miette};

use super::output;
use crate::index::cache::{self, Shelf};
use crate::render::escape;

/// Show the indexes kept on disk, or clear them
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Remove every index. Each is built again when next needed
    Clear,
}

const EXAMPLES: &str = "\
ARK_CACHE_DIR moves the cache, and ARK_CACHE_LIMIT_MB sets its size.

Examples:
  ark cache
  ark cache clear";

pub fn run(arguments: Arguments) -> miette::Result<ExitCode> {
    let folder = cache::default_directory()
        .ok_or_else(|| miette!(help = "set ARK_CACHE_DIR", "this user has no cache directory"))?;
    let shelves: Vec<(u64, Shelf)> = Shelf::all(&folder).into_iter().map(|shelf| (shelf.bytes(), shelf)).collect();
    let total = megabytes(shelves.iter().map(|(bytes, _)| bytes).sum());

    let mut lines = Vec::new();
    if let Some(Action::Clear) = arguments.action {
        let removed = shelves.iter().try_for_each(|(_, shelf)| shelf.remove());
        removed.into_diagnostic().wrap_err_with(|| format!("cannot clear {}", folder.display()))?;
        lines.push(format!("removed {total} from {}", folder.display()));
    } else {
        for (bytes, shelf) in &shelves {
            let remark = if shelf.is_this_builds() { "" } else { " (another version of ark)" };
            lines.push(format!("{:>10}  {}{remark}", megabytes(*bytes), shelf.root()));
        }
        lines.push(format!("{total:>10}  of {} in {}", megabytes(cache::limit()), folder.display()));
    }
    output::print(|out| lines.iter().try_for_each(|line| writeln!(out, "{}", escape::line(line))))?;
    Ok(ExitCode::SUCCESS)
}

fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}

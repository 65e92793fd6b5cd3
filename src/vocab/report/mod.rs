//! A check's report, written for people and for CI systems.

pub mod ci;
mod findings;
pub mod text;

use std::io::{self, Write};

use serde::Serialize;

use crate::render::escape;

/// Indented JSON that is also safe on a terminal.
pub fn write_json(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_string_pretty(value)?.lines().try_for_each(|line| writeln!(out, "{}", escape::json(line)))
}

//! Syntax trees to facts.

pub mod typescript;

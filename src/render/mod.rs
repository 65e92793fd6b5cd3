//! Answers as text, tables, JSON and graphs.

pub mod escape;

//! The query language: its grammar, syntax tree, checks and stratification.
//!
//! The same parser reads user queries at run time and `rules/` at build time.
//! This crate knows no relation by name and nothing about source code.

pub mod ast;
mod expression;

//! The integration tests, in one binary so that they link once.

mod agreement;
mod cache;
mod cases;
mod cli;
mod datalog;
mod docs;
mod doctor;
mod dump;
mod engine;
mod export;
mod expressions;
mod formats;
mod go;
mod incremental;
mod library;
mod limits;
mod live;
mod mcp;
mod mistakes;
mod php;
mod setup;
mod skills;
pub mod support;
mod tools;
mod ui;
mod untidy;
mod vocab;

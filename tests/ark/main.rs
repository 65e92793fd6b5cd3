//! The integration tests, in one binary so that they link once.

mod cli;
mod docs;
pub mod support;

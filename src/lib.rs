//! ark: a query engine over a Datalog fact base of a repository.

pub mod eval;
pub mod modules;
pub mod workspace;

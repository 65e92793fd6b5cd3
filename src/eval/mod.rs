//! The run-time evaluator: plans, joins and explains Datalog. It knows nothing of source code.

mod source;

pub use source::{RelationId, Shape, Source, Value};

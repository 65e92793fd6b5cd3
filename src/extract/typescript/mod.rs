//! TypeScript and JavaScript.

pub mod repair;

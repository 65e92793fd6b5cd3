//! The syntax tree of expressions: sets described in one line.

use crate::ast::{Comparison, Span};

/// An expression: a set, described in one line.
#[derive(Debug, Clone)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub enum ExpressionKind {
    /// `save`, `exported class *Service`, `const * = InjectionToken`.
    Symbols(Selector),
    /// `src/ui`, `**/*.test.ts`, `src/<A>`, `src/a.ts:120`, or any quoted string, such as the revision in
    /// `changed("main")`. Captures stay in the text as written.
    Path {
        path: String,
        quoted: bool,
        line: Option<u32>,
    },
    /// The depth in `f+(a, 3)`.
    Integer(i64),
    /// `package "react"`: a glob.
    Package(String),
    /// `external console.log`.
    External(Name),
    /// `@name`, without the `@`.
    Concept(String),
    /// `a in b`.
    Within(Box<Expression>, Box<Expression>),
    /// `a where lines > 80`.
    Where {
        set: Box<Expression>,
        relation: String,
        relation_span: Span,
        operator: Comparison,
        value: FilterValue,
    },
    Not(Box<Expression>),
    Intersection(Box<Expression>, Box<Expression>),
    Difference(Box<Expression>, Box<Expression>),
    /// Two or more alternatives.
    Union(Vec<Expression>),
    /// `g()`, `f(a)`, `f(a, b)`, `f+(a, 3)`.
    Call {
        function: String,
        function_span: Span,
        closure: Option<Closure>,
        arguments: Vec<Expression>,
    },
}

/// Picks symbols by what their declarations say.
#[derive(Debug, Clone)]
pub struct Selector {
    pub modifiers: Vec<String>,
    /// Never an alias: `constant`, `field` and `module` arrive as `const`, `property` and `namespace`.
    pub kind: Option<String>,
    pub name: Name,
    /// Text that the signature must contain.
    pub signature: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Name {
    pub pattern: NamePattern,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum NamePattern {
    /// One or more trailing segments of a qualified name, without separators or backticks.
    /// A segment may hold `*`, `?` and `<A>` captures.
    Segments(Vec<String>),
    /// `/^use[A-Z]/`, without its slashes.
    Regex(String),
}

/// The right side of a `where`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FilterValue {
    Integer(i64),
    /// A bare word, a quoted string, or a regular expression without its slashes.
    Text(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Closure {
    /// `f+`
    Transitive,
    /// `f*`
    Reflexive,
}

//! The relations that the language itself provides: tests on text, and operators over graphs.

use std::ops::RangeInclusive;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Builtin {
    Glob,
    Regex,
    Contains,
    StartsWith,
    EndsWith,
    Capture,
    Concat,
    Closure,
    Reach,
    ReachBack,
    Chains,
    Path,
    Component,
}

/// How an argument of a built-in is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Parameter {
    /// The quoted name of a relation with this many columns.
    Relation(usize),
    Input(&'static str),
    Output(&'static str),
}

struct Description {
    name: &'static str,
    arguments: &'static str,
    doc: &'static str,
    parameters: &'static [Parameter],
}

impl Builtin {
    pub const ALL: [Builtin; 13] = {
        use Builtin::*;
        [
            Glob, Regex, Contains, StartsWith, EndsWith, Capture, Concat, Closure, Reach, ReachBack, Chains, Path,
            Component,
        ]
    };

    pub fn named(name: &str) -> Option<Builtin> {
        Builtin::ALL.into_iter().find(|builtin| builtin.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.description().name
    }

    /// The atom as one would write it.
    pub fn usage(self) -> String {
        format!("{}({})", self.name(), self.description().arguments)
    }

    pub fn doc(self) -> &'static str {
        self.description().doc
    }

    pub fn arity(self) -> RangeInclusive<usize> {
        let most = self.parameters().len();
        let has_optional_depth = matches!(self, Builtin::Closure | Builtin::Reach | Builtin::ReachBack);
        most - usize::from(has_optional_depth)..=most
    }

    /// How many of the first arguments name relations. Only graph operators have any.
    pub fn relation_arguments(self) -> usize {
        self.parameters().iter().filter(|parameter| matches!(parameter, Parameter::Relation(_))).count()
    }

    /// Whether the argument must be bound before the built-in can run.
    pub fn is_input(self, argument: usize) -> bool {
        matches!(self.parameters().get(argument), Some(Parameter::Input(_)))
    }

    pub(crate) fn parameters(self) -> &'static [Parameter] {
        self.description().parameters
    }

    fn description(self) -> Description {
        const EDGES: Parameter = Parameter::Relation(2);
        const SET: Parameter = Parameter::Relation(1);
        const NODE: Parameter = Parameter::Output("Any");
        const COUNT: Parameter = Parameter::Output("Integer");
        const NUMBER: Parameter = Parameter::Input("Integer");
        const TEXT: Parameter = Parameter::Input("Text");
        const ANY: Parameter = Parameter::Input("Any");
        const NEW_TEXT: Parameter = Parameter::Output("Text");
        let (name, arguments, doc, parameters): (_, _, _, &[Parameter]) = match self {
            Builtin::Glob => {
                ("glob", "Text, Pattern", "The text fits the glob. Only `**` crosses a `/`.", &[TEXT, TEXT])
            }
            Builtin::Regex => ("regex", "Text, Pattern", "The regular expression is found in the text.", &[TEXT, TEXT]),
            Builtin::Contains => ("text_contains", "Text, Part", "The part occurs in the text.", &[TEXT, TEXT]),
            Builtin::StartsWith => ("text_starts_with", "Text, Part", "The text starts with the part.", &[TEXT, TEXT]),
            Builtin::EndsWith => ("text_ends_with", "Text, Part", "The text ends with the part.", &[TEXT, TEXT]),
            Builtin::Capture => (
                "text_capture",
                "Text, Regex, Group, Captured",
                "That group of the regular expression's first match, counting from 1.",
                &[TEXT, TEXT, NUMBER, NEW_TEXT],
            ),
            Builtin::Concat => {
                ("text_concat", "First, Second, Joined", "Joins two texts or integers.", &[ANY, ANY, NEW_TEXT])
            }
            Builtin::Closure => (
                "graph_closure",
                "\"edges\", From, To, Distance[, MaxDepth]",
                "A chain of one or more edges leads from one node to the other.",
                &[EDGES, NODE, NODE, COUNT, NUMBER],
            ),
            Builtin::Reach => (
                "graph_reach",
                "\"edges\", \"starts\", Node, Distance[, MaxDepth]",
                "A chain of one or more edges leads from one of the starts to the node.",
                &[EDGES, SET, NODE, COUNT, NUMBER],
            ),
            Builtin::ReachBack => (
                "graph_reach_back",
                "\"edges\", \"ends\", Node, Distance[, MaxDepth]",
                "A chain of one or more edges leads from the node to one of the ends.",
                &[EDGES, SET, NODE, COUNT, NUMBER],
            ),
            Builtin::Chains => (
                "graph_chains",
                "\"edges\", \"starts\", \"ends\", Start, Step, From, To",
                "The edges of one shortest chain for each start that reaches an end.",
                &[EDGES, SET, SET, NODE, COUNT, NODE, NODE],
            ),
            Builtin::Path => (
                "graph_path",
                "\"edges\", \"starts\", \"ends\", Step, From, To",
                "The edges of one shortest chain from any start to any end.",
                &[EDGES, SET, SET, COUNT, NODE, NODE],
            ),
            Builtin::Component => (
                "graph_component",
                "\"edges\", Node, Component",
                "The node lies on a cycle. Nodes that reach each other share a component, which is one of them.",
                &[EDGES, NODE, NODE],
            ),
        };
        Description { name, arguments, doc, parameters }
    }
}

//! Facts for Go. The top-level names are bound first, and then one walk reads the file in the order of its text.

mod annotations;
mod builds;
mod calls;
mod declarations;
mod expressions;
mod functions;
mod literals;
mod members;
mod method_sets;
mod packages;
pub mod repair;
mod scope;
mod statements;
mod symbols;

use ark_rules::cell::{Node, Site};
use rustc_hash::FxHashMap;

use super::builder::{Builder, Role, Value};
use super::tree::Syntax;

macro_rules! preludes {
    ($($path:literal),*) => {
        &[$((concat!($path, ".go"), include_str!(concat!("../../../rules/prelude/go/", $path, ".go")))),*]
    };
}

/// A file for each package of the standard library that has one, named by its import path.
pub const PRELUDES: &[(&str, &str)] = preludes!(
    "builtin",
    "cmp",
    "errors",
    "fmt",
    "io",
    "iter",
    "maps",
    "net/http",
    "slices",
    "sort",
    "sync",
    "sync/atomic",
    "unique",
    "unsafe",
    "weak"
);

pub fn extract(out: &mut Builder<'_>) {
    let root = out.tree.root();
    let top_level = root.below(|node| node.kind() == "ERROR").filter(|node| node.is_named() && node.kind() != "ERROR");
    let mut walker = Walker {
        package: packages::Package::declare(out, top_level.clone().find(|node| node.kind() == "package_clause")),
        imports: packages::Imports::default(),
        names: scope::Names::default(),
        containers: annotations::Containers::default(),
        hoisted: FxHashMap::default(),
        nothing: out.node(),
        out,
    };
    top_level.clone().for_each(|syntax| walker.hoist(syntax));
    top_level.for_each(|syntax| walker.top_level(syntax));
}

struct Walker<'b, 't> {
    out: &'b mut Builder<'t>,
    package: packages::Package<'t>,
    imports: packages::Imports<'t>,
    names: scope::Names<'t>,
    containers: annotations::Containers,
    /// The node of each top-level declaration, by the syntax of its name.
    hoisted: FxHashMap<u32, Node>,
    /// Stands where a fact needs a node and nothing is known, as for the items of `[]int`.
    nothing: Node,
}

impl<'t> Walker<'_, 't> {
    fn site(&mut self, name: Syntax<'t>, role: Role, node: Value) -> Site {
        let site = self.out.site(name.start(), name.text(), role, node, "value");
        if self.package.is_constrained {
            self.out.facts.constrained_site(site, self.out.file);
        }
        site
    }

    /// Reads code whose sites lie in the node, if that is a symbol.
    fn inside<T>(&mut self, node: Node, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.out.enter(node);
        let result = read(self);
        self.out.within = outer;
        result
    }
}

fn is_exported(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// The grammar cannot always tell a type from an expression, so each reader takes both spellings of a name.
fn is_name(syntax: Syntax<'_>) -> bool {
    matches!(syntax.kind(), "identifier" | "type_identifier" | "package_identifier" | "iota")
}

/// The two sides of `a.b`.
fn selection(syntax: Syntax<'_>) -> Option<(Syntax<'_>, Syntax<'_>)> {
    match syntax.kind() {
        "selector_expression" => syntax.field("operand").zip(syntax.field("field")),
        "qualified_type" => syntax.field("package").zip(syntax.field("name")),
        _ => None,
    }
}

/// The `a` of `a[b, c]`, and what the brackets hold.
fn brackets(syntax: Syntax<'_>) -> Option<(Syntax<'_>, impl Iterator<Item = Syntax<'_>> + Clone)> {
    let (list, skipped) = match syntax.kind() {
        "index_expression" | "type_instantiation_expression" => (syntax, 1),
        "generic_type" => (syntax.field("type_arguments")?, 0),
        _ => return None,
    };
    Some((syntax.first()?, list.children().skip(skipped)))
}

/// What lies inside any parentheses, `*` and `~`. A pointer has the members of what it points to, so it is not modelled.
fn unwrapped(mut syntax: Syntax<'_>) -> Syntax<'_> {
    loop {
        let wraps = match syntax.kind() {
            "parenthesized_expression" | "parenthesized_type" | "pointer_type" | "negated_type" | "literal_element" => {
                true
            }
            "type_elem" | "type_constraint" => !syntax.has("|"),
            "unary_expression" => syntax.has("*"),
            _ => false,
        };
        match wraps.then(|| syntax.first()).flatten() {
            Some(inner) => syntax = inner,
            None => return syntax,
        }
    }
}

/// The `T` or `p.T` of `*p.T[A]`.
fn head(syntax: Syntax<'_>) -> Syntax<'_> {
    let inner = unwrapped(syntax);
    brackets(inner).map_or(inner, |(generic, _)| generic)
}

/// The items of the expression list in a field.
fn listed<'t>(syntax: Syntax<'t>, field: &str) -> impl Iterator<Item = Syntax<'t>> + Clone + use<'t> {
    syntax.field(field).into_iter().flat_map(Syntax::children)
}

fn string_literal(syntax: Syntax<'_>) -> Option<&str> {
    let is_string = matches!(syntax.kind(), "interpreted_string_literal" | "raw_string_literal");
    is_string.then(|| syntax.text()).and_then(|text| text.get(1..text.len().checked_sub(1)?))
}

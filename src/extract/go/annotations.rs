//! Types as they are written. Slices, arrays, maps and channels are shapes that declare their keys and items.

use ark_rules::cell::Node;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::scope::Nature;
use super::{Walker, brackets, head, is_name, selection, unwrapped};
use crate::extract::builder::{Role, Side, Value};
use crate::extract::tree::Syntax;

/// What indexing gives, and the second variable of `range`.
pub const ITEM: &str = "[]";
/// A map's key, and the first variable of `range`: for a channel that is its item.
pub const KEY: &str = "[key]";

#[derive(Default)]
pub struct Containers {
    /// By key, item, and whether type parameters are in scope.
    shapes: FxHashMap<(Value, Value, bool), Node>,
    parts: FxHashMap<Node, (Value, Value)>,
    /// Annotations that name a type of another package.
    pub imported: FxHashSet<Node>,
}

impl Containers {
    pub fn has(&self, node: Node) -> bool {
        self.parts.contains_key(&node)
    }
}

/// The syntax can only be a type.
pub fn is_type_literal(syntax: Syntax<'_>) -> bool {
    matches!(
        syntax.kind(),
        "slice_type"
            | "array_type"
            | "implicit_length_array_type"
            | "map_type"
            | "channel_type"
            | "function_type"
            | "struct_type"
            | "interface_type"
    )
}

impl<'t> Walker<'_, 't> {
    pub(super) fn optional_annotation(&mut self, syntax: Option<Syntax<'t>>) -> Value {
        self.annotation(syntax?)
    }

    pub(super) fn annotation(&mut self, syntax: Syntax<'t>) -> Value {
        let syntax = unwrapped(syntax);
        match syntax.kind() {
            "slice_type" | "array_type" | "implicit_length_array_type" => {
                self.optional_expression(syntax.field("length"));
                let item = self.optional_annotation(syntax.field("element"));
                self.container(None, item)
            }
            "map_type" => {
                let [key, item] = ["key", "value"].map(|part| self.optional_annotation(syntax.field(part)));
                self.container(key, item)
            }
            "channel_type" => {
                let item = self.optional_annotation(syntax.field("value"));
                self.container(item, None)
            }
            "function_type" => {
                let node = self.out.node();
                self.function(node, syntax, None);
                Some(node)
            }
            "struct_type" => {
                let shape = self.out.new_shape();
                self.struct_members(shape, shape, syntax);
                Some(shape)
            }
            "interface_type" => {
                syntax.first()?;
                let shape = self.out.new_shape();
                self.interface_members(shape, syntax);
                Some(shape)
            }
            // A union offers no members.
            "type_elem" | "type_constraint" => {
                syntax.children().for_each(|term| _ = self.annotation(term));
                None
            }
            _ => self.named_type(syntax, Role::Type),
        }
    }

    /// `T`, `p.T` or `p.T[A]`, whose site has this role.
    pub(super) fn named_type(&mut self, syntax: Syntax<'t>, role: Role) -> Value {
        let written = head(syntax);
        let name = match selection(written) {
            Some((package, name)) if is_name(package) => self.imported_type(package, name, role),
            _ if is_name(written) => {
                let binding = self.lookup(written.text())?;
                if binding.nature == Nature::TypeParameter {
                    return Some(binding.node);
                }
                self.name_site(written, binding, role);
                Some(binding.node)
            }
            _ => return self.expression(syntax).and(None),
        };
        let arguments = brackets(syntax).into_iter().flat_map(|(_, arguments)| arguments);
        let arguments: SmallVec<[Value; 2]> = arguments.map(|argument| self.annotation(argument)).collect();
        let annotation = self.out.annotation(name?, &arguments);
        if !is_name(written) {
            self.containers.imported.insert(annotation);
        }
        Some(annotation)
    }

    fn imported_type(&mut self, package: Syntax<'t>, name: Syntax<'t>, role: Role) -> Value {
        let binding = self.lookup(package.text())?;
        self.note_qualified(package.text(), binding, name.text());
        let node = self.out.selects(binding.node, name.text());
        let site = self.site(name, role, Some(node));
        self.out.receiver(site, package);
        Some(node)
    }

    /// Whether syntax in brackets, or passed to `new`, can be a type by what this file declares.
    pub(super) fn may_be_type(&self, syntax: Syntax<'t>) -> bool {
        let written = head(syntax);
        match is_name(written) {
            true => !matches!(self.names.nature(written.text()), Nature::Local | Nature::Value),
            false => is_type_literal(written) || self.may_be_imported(written),
        }
    }

    /// Whether the syntax is `p.Name`, where `p` can be a package.
    fn may_be_imported(&self, syntax: Syntax<'t>) -> bool {
        selection(syntax).is_some_and(|(package, _)| {
            is_name(package) && matches!(self.names.nature(package.text()), Nature::Package | Nature::Free)
        })
    }

    pub(super) fn container(&mut self, key: Value, item: Value) -> Value {
        let identity = (key, item, self.out.generic_depth > 0);
        if let Some(&shape) = self.containers.shapes.get(&identity) {
            return Some(shape);
        }
        let shape = self.out.new_shape();
        self.containers.shapes.insert(identity, shape);
        self.containers.parts.insert(shape, (key, item));
        self.hold(shape, key, item);
        Some(shape)
    }

    /// Gives a shape its key and its item. Having an item at all is what tells a container from a struct.
    pub(super) fn hold(&mut self, shape: Node, key: Value, item: Value) {
        self.out.declares(shape, ITEM, Side::Instance, item.unwrap_or(self.nothing));
        if let Some(key) = key {
            self.out.declares(shape, KEY, Side::Instance, key);
        }
        self.infer_through(shape, (key, item));
    }

    /// Lets a call work out the type parameters in these parts from an argument that stands for the annotation.
    fn infer_through(&mut self, annotation: Node, (key, item): (Value, Value)) {
        for (name, part) in [(KEY, key), (ITEM, item)] {
            if let Some(part) = part.filter(|_| self.out.generic_depth > 0) {
                let name = self.out.text(name);
                self.out.facts.container_part(annotation, name, part);
            }
        }
    }

    /// The [`KEY`] or the [`ITEM`] of a value.
    pub(super) fn part(&mut self, container: Value, part: &str) -> Value {
        match self.containers.parts.get(&container?) {
            Some(&(key, _)) if part == KEY => key,
            Some(&(_, item)) => item,
            None => self.out.member(container, part),
        }
    }

    /// Reads code in a scope that has the list's type parameters.
    pub(super) fn with_type_parameters(&mut self, owner: Node, list: Option<Syntax<'t>>, read: impl FnOnce(&mut Self)) {
        let groups: Vec<Syntax<'t>> = list.into_iter().flat_map(super::functions::type_parameter_groups).collect();
        let depth = u32::from(!groups.is_empty());
        self.out.generic_depth += depth;
        self.scoped(|walker| {
            for (position, name) in (0..).zip(groups.iter().flat_map(|group| group.fields("name"))) {
                let parameter = walker.out.type_parameter(owner, position);
                walker.names.bind(name.text(), parameter, Nature::TypeParameter);
            }
            for group in groups {
                let Some(constraint) = walker.optional_annotation(group.field("type")) else { continue };
                for name in group.fields("name") {
                    let Some(parameter) = walker.names.get(name.text()) else { continue };
                    walker.out.forwards(parameter.node, Side::Instance, Some(constraint));
                    // `S ~[]E`
                    if let Some(&parts) = walker.containers.parts.get(&constraint) {
                        walker.infer_through(parameter.node, parts);
                    }
                }
            }
            read(walker);
        });
        self.out.generic_depth -= depth;
    }
}

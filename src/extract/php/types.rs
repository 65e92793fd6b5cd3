//! From written types to annotations. Scalars have no members, and so no node.

use ark_rules::cell::Node;

use super::docblock::Docblock;
use super::names::{Table, Written};
use super::type_syntax::{Arm, Type};
use super::{Walker, is_any_of, property_key};
use crate::extract::builder::{MANY, Role, Side, Value};

/// The prelude's name for the type of arrays.
const ARRAY: &str = "Ark\\PhpArray";
/// Only this many templates and aliases are in scope at once, which keeps looking one up cheap.
const MAX_TYPE_NAMES: usize = 256;

const SCALARS: [&str; 11] =
    ["string", "int", "bool", "null", "void", "mixed", "float", "callable", "object", "false", "true"];
/// These mean something only in a docblock and in lower case, since a class may be called `Resource`.
const PSEUDO_SCALARS: [&str; 9] =
    ["integer", "boolean", "double", "resource", "scalar", "numeric", "number", "callback", "empty"];
/// Given one type argument, these take it for their values.
const KEYED_BUILTINS: [&str; 7] =
    ["Traversable", "Iterator", "IteratorAggregate", "Generator", "ArrayAccess", "ArrayIterator", "ArrayObject"];

/// The type of a parameter, a property or a result.
#[derive(Clone, Copy, Default)]
pub struct Declared {
    pub annotation: Value,
    /// The same, at the tier that it deserves.
    pub value: Value,
    /// What is written leaves room for what an overridden member says.
    pub is_vague: bool,
}

fn is_scalar(name: &str) -> bool {
    is_any_of(name, &SCALARS) || name.eq_ignore_ascii_case("never")
}

/// A docblock's word that is surely a class and not the start of a sentence.
pub fn looks_like_class(name: &str) -> bool {
    name.contains('\\') || name.chars().any(char::is_uppercase)
}

/// The only arm that is not a scalar, if it is a named type.
fn sole_name<'t>(arms: &[Arm<'t>]) -> Option<&'t str> {
    let mut names = arms.iter().map(Arm::name).filter(|name| !is_scalar(name));
    names.next().filter(|name| !name.is_empty() && names.next().is_none())
}

/// The key of an array's item. The brackets keep it apart from the methods of an `ArrayAccess` object.
pub fn item_key(key: &str) -> String {
    ["[", key, "]"].concat()
}

impl<'t> Walker<'_, 't> {
    /// A docblock refines the type in the code, and is taken at its word where the two name different classes.
    pub(super) fn declared(&mut self, native: &[Arm<'t>], documented: &[Arm<'t>]) -> Declared {
        let (in_code, in_docblock) = (self.lower(native, Written::InCode), self.lower(documented, Written::InDocblock));
        let names = sole_name(native).zip(sole_name(documented)).filter(|_| in_code.is_some());
        let is_prose = names.is_some_and(|(_, name)| !looks_like_class(name) && !is_any_of(name, &["static", "$this"]));
        if in_docblock.is_none() || is_prose {
            let is_open = |arm: &Arm<'_>| {
                let name = arm.name().trim_start_matches('\\');
                is_any_of(name, &["array", "iterable", "mixed", "object", "callable"]) || KEYED_BUILTINS.contains(&name)
            };
            let is_vague = [native, documented].iter().all(|arms| arms.is_empty() || arms.iter().any(is_open));
            return Declared { annotation: in_code, value: in_code, is_vague };
        }
        let agrees = in_code == in_docblock
            || names.is_some_and(|(native, documented)| {
                self.name(Table::Class, native, Written::InCode)
                    == self.name(Table::Class, documented, Written::InDocblock)
            });
        let value = if agrees { in_docblock } else { self.out.inferred(in_docblock) };
        Declared { annotation: in_docblock, value, is_vague: false }
    }

    /// The last of a docblock's types for one thing. The others are read for their sites.
    pub(super) fn prevailing(&mut self, types: impl Iterator<Item = Type<'t>>) -> Type<'t> {
        let keep_later = |earlier: Type<'t>, later: Type<'t>| {
            self.lower(&earlier, Written::InDocblock);
            later
        };
        types.reduce(keep_later).unwrap_or_default()
    }

    pub(super) fn lower(&mut self, arms: &[Arm<'t>], written: Written) -> Value {
        if let [arm] = arms {
            return self.lower_arm(arm, written);
        }
        let known: Vec<Node> = arms.iter().filter_map(|arm| self.lower_arm(arm, written)).collect();
        if known.len() <= 1 { known.first().copied() } else { self.out.either(known.into_iter().map(Some)) }
    }

    fn lower_arm(&mut self, arm: &Arm<'t>, written: Written) -> Value {
        match arm {
            Arm::Named { name, start, arguments } => {
                let arguments = arguments.iter().map(|argument| self.lower(argument, written)).collect();
                self.named_type(name, *start, arguments, written)
            }
            Arm::List(item) => {
                let item = self.lower(item, written);
                self.array_of(item)
            }
            Arm::Shape(entries) => {
                let entries = entries.iter().enumerate().map(|(position, (key, item))| {
                    (if key.is_empty() { position.to_string() } else { (*key).to_owned() }, self.lower(item, written))
                });
                let entries: Vec<_> = entries.collect();
                self.array_shape(&entries)
            }
            Arm::Object(properties) => {
                let object = self.out.new_shape();
                for (name, declared) in properties {
                    let (property, declared) = (self.out.node(), self.lower(declared, written));
                    self.out.typed_as(property, declared);
                    self.out.declares(object, &property_key(name), Side::Instance, property);
                }
                Some(object)
            }
            Arm::Callable { parameters, result } => {
                let callable = self.out.new_shape();
                let signature = self.documented_signature(callable, parameters);
                self.lower(result, written).into_iter().for_each(|result| self.out.facts.returns(signature, result));
                Some(callable)
            }
        }
    }

    /// Makes the owner callable with parameters of these types.
    pub(super) fn documented_signature(&mut self, owner: Node, parameters: &[Type<'t>]) -> Node {
        let signature = self.out.node_with(|facts, signature| facts.accepts(signature, 0, MANY));
        self.out.declares(owner, "()", Side::Instance, signature);
        for (position, parameter) in (0..).zip(parameters) {
            if matches!(&parameter[..], [only] if is_any_of(only.name(), &["$this", "static"])) {
                self.out.facts.php_passes_receiver(signature, position);
            } else if let Some(annotation) = self.lower(parameter, Written::InDocblock) {
                self.out.facts.parameter(signature, position, position, annotation);
            }
        }
        signature
    }

    /// The template or alias of this name that is in scope.
    pub(super) fn type_name(&self, name: &str) -> Value {
        self.type_names.iter().rev().take(MAX_TYPE_NAMES).find(|(known, _)| *known == name).map(|(_, node)| *node)
    }

    fn named_type(&mut self, name: &'t str, start: usize, mut arguments: Vec<Value>, written: Written) -> Value {
        let last = arguments.last().copied().flatten();
        if written == Written::InDocblock {
            if let Some(node) = self.type_name(name) {
                self.mentioned.push(node);
                return Some(node);
            }
            match name {
                "list" | "non-empty-list" | "non-empty-array" => return self.array_of(last),
                "class-string" | "interface-string" => return self.out.class_of(last),
                "value-of" => return self.out.member(last, "..."),
                _ if name.contains('-') || PSEUDO_SCALARS.contains(&name) => return None,
                _ if name.starts_with(|first: char| first.is_ascii_digit()) => return None,
                _ => {}
            }
        }
        match name {
            _ if is_scalar(name) => return None,
            _ if name.eq_ignore_ascii_case("array") => return self.array_of(last),
            _ if name.eq_ignore_ascii_case("iterable") => return self.builtin_of("Traversable", last),
            _ if name.eq_ignore_ascii_case("parent") => return self.class.as_ref()?.parent,
            _ if is_any_of(name, &["self", "static", "$this"]) => {
                let (class, this, host) = self.class.as_ref().map(|class| (class.node, class.this, class.host))?;
                // A trait's `$this` is any of its users, which is too much for a type that callers will see.
                let is_this = arguments.is_empty() && (host.is_none() || written == Written::InCode);
                return Some(if is_this { this } else { self.out.annotation(class, &arguments) });
            }
            _ => {}
        }
        let class = self.name(Table::Class, name, written);
        if written == Written::InCode {
            self.note_mention(class, name, start);
        }
        if written == Written::InCode || looks_like_class(name) {
            self.name_site(start, name, Role::Type, class);
        }
        if arguments.len() == 1 && KEYED_BUILTINS.contains(&name.trim_start_matches('\\')) {
            arguments.insert(0, None);
        }
        let annotation = self.out.annotation(class, &arguments);
        if let Some(items) = self.array_of(last) {
            self.out.facts.php_collection(annotation, items);
        }
        Some(annotation)
    }

    /// A generic of the prelude whose keys are unknown.
    pub(super) fn builtin_of(&mut self, name: &str, item: Value) -> Value {
        let (item, name) = (item?, self.full_name(Table::Class, name, name != ARRAY));
        Some(self.out.annotation(name, &[None, Some(item)]))
    }

    pub(super) fn array_of(&mut self, item: Value) -> Value {
        self.builtin_of(ARRAY, item)
    }

    /// An array whose items have a type for each key.
    pub(super) fn array_shape(&mut self, entries: &[(String, Value)]) -> Value {
        let any = self.out.either(entries.iter().map(|(_, item)| *item));
        let (array, shape) = (self.array_of(any)?, self.out.new_shape());
        self.out.facts.base(shape, 0, array);
        for (key, item) in entries {
            let item = item.unwrap_or_else(|| self.out.node());
            self.out.declares(shape, &item_key(key), Side::Instance, item);
        }
        Some(shape)
    }

    /// Reads code with the docblock's `@template`s in scope, which it is given in order.
    pub(super) fn with_templates<T>(
        &mut self,
        owner: Node,
        docblock: &Docblock<'t>,
        read: impl FnOnce(&mut Self, &[(&'t str, Node)]) -> T,
    ) -> T {
        let (mut templates, mut bounds) = (Vec::<(&str, Node)>::new(), Vec::new());
        for mut body in
            docblock.bodies(&["template", "template-covariant", "template-contravariant"]).take(MAX_TYPE_NAMES)
        {
            let name = body.word();
            if templates.iter().all(|(known, _)| *known != name) {
                templates.push((name, self.out.type_parameter(owner, templates.len() as u32)));
                bounds.push(body);
            }
        }
        let (outer, depth) = (self.type_names.len(), u32::from(!templates.is_empty()));
        self.type_names.extend(&templates);
        self.out.generic_depth += depth;
        for (&(_, template), mut body) in templates.iter().zip(bounds) {
            let bound = if body.eat_word(&["of", "as"]) { body.read_type() } else { Vec::new() };
            let default = if body.eat("=") { body.read_type() } else { Vec::new() };
            let [bound, default] = [bound, default].map(|arms| self.lower(&arms, Written::InDocblock));
            self.out.forwards(template, Side::Instance, bound);
            default.or(bound).into_iter().for_each(|default| self.out.facts.type_default(template, default));
        }
        let result = read(self, &templates);
        self.out.generic_depth -= depth;
        self.type_names.truncate(outer);
        result
    }
}

//! The members of classes, interfaces, structural types and object literals.

use ark_rules::cell::Node;

use super::declarations::{body_start, signature_start};
use super::functions::{Plan, Receiver, main_piece};
use super::statements::statements_of;
use super::{Walker, is_function, is_nothing, unquoted, unwrapped};
use crate::extract::builder::{Side, Value};
use crate::extract::symbols::Declaration;
use crate::extract::tree::Syntax;

fn name_of(member: Syntax<'_>) -> Option<Syntax<'_>> {
    member.field("name").or(member.field("property"))
}

fn side_of(member: Syntax<'_>) -> Side {
    if member.has("static") || member.has("static get") { Side::Static } else { Side::Instance }
}

pub fn is_accessor(member: Syntax<'_>) -> bool {
    member.has("get") || member.has("set") || member.has("static get")
}

/// The two are overloads of one method or call signature.
fn overloads_one_another(first: Syntax<'_>, second: Syntax<'_>) -> bool {
    let is_overloadable = |member: Syntax<'_>| member.field("parameters").is_some() && !is_accessor(member);
    is_overloadable(first)
        && first.field("body").is_none()
        && is_overloadable(second)
        && name_of(first).map(Syntax::text) == name_of(second).map(Syntax::text)
        && side_of(first) == side_of(second)
}

impl<'t> Walker<'_, 't> {
    /// Declares a body's members on the type. They are symbols if `owner` is one.
    pub(super) fn members(&mut self, shape: Node, owner: Node, body: Syntax<'t>, receiver: Receiver) {
        let outer = self.function.receiver;
        let mut members = statements_of(body).peekable();
        let mut decorators = Vec::new();
        while let Some(member) = members.next() {
            if member.kind() == "decorator" {
                decorators.push(member);
                continue;
            }
            let mut pieces = vec![member];
            while let Some(next) = members.next_if(|next| overloads_one_another(pieces[pieces.len() - 1], *next)) {
                pieces.push(next);
            }
            self.function.receiver = match side_of(member) {
                Side::Static => Receiver { this: receiver.class, parent: receiver.parent_class, ..receiver },
                Side::Instance => receiver,
            };
            match member.kind() {
                "call_signature" | "construct_signature" => {
                    self.overloads(&pieces, Plan::of(shape, self.function.receiver))
                }
                "index_signature" => self.index_signature(shape, member),
                "class_static_block" => member.fields("body").for_each(|block| self.statement(block)),
                _ => match name_of(member) {
                    Some(name) => self.named_member(shape, owner, name, &pieces, &decorators),
                    None => self.statement(member),
                },
            }
            decorators.clear();
        }
        self.function.receiver = outer;
    }

    fn named_member(
        &mut self,
        shape: Node,
        owner: Node,
        name: Syntax<'t>,
        pieces: &[Syntax<'t>],
        decorators: &[Syntax<'t>],
    ) {
        let (member, receiver) = (main_piece(pieces), self.function.receiver);
        let (node, key, side) = (self.out.node(), self.key(name), side_of(member));
        let (annotation, value) = (member.field("type").or(self.docs.type_of(member)), member.field("value"));
        let is_method = member.field("parameters").is_some() && !is_accessor(member);
        let kind = match is_method {
            true if key == "constructor" && receiver.class.is_some() => "constructor",
            true => "method",
            false if value.map(unwrapped).is_some_and(is_function) => "method",
            false => "property",
        };
        self.member_symbol_from(
            node,
            owner,
            name_of(member).unwrap_or(name),
            member,
            kind,
            decorators.first().unwrap_or(&pieces[0]).start(),
        );
        if kind != "constructor" {
            self.declares(shape, key, side, node);
        }
        if kind == "property" {
            self.tag_member(node, member, annotation, value);
        }
        if kind == "property" && annotation.is_none() && !is_accessor(member) && value.is_none_or(is_nothing) {
            self.typed_by_assignments(node);
        }
        self.inside(node, |walker| {
            walker.decorators(decorators.iter().copied().chain(member.fields("decorator")), Some(node));
            if kind == "constructor" {
                walker.overloads(pieces, Plan { owner: Some((shape, Side::Static)), ..Plan::of(node, receiver) });
            } else if is_method {
                walker.out.shape(node);
                walker.overloads(pieces, Plan::of(node, receiver));
            } else if is_accessor(member) {
                walker.accessor(node, member, receiver);
            } else {
                walker.initialise(node, annotation, value);
            }
        });
        if side == Side::Static
            && member.field("return_type").is_some_and(|result| result.kind() == "type_predicate_annotation")
        {
            // A guard has to be found by name, before any type is known.
            self.out.facts.declared(node);
            self.out.export(shape, key, node);
        }
        if key == "[Symbol.iterator]" || key == "[Symbol.asyncIterator]" {
            let iterator = self.out.call(Some(node), 0);
            self.out.member(iterator, "...").into_iter().for_each(|item| self.out.declares(shape, "...", side, item));
        }
    }

    pub(super) fn accessor(&mut self, node: Node, syntax: Syntax<'t>, receiver: Receiver) {
        let result = self.signature(syntax, Plan { owner: None, ..Plan::of(node, receiver) });
        if !syntax.has("set") {
            self.out.typed_as(node, result);
        }
    }

    /// A member's key. A computed one is an expression too.
    pub(super) fn key(&mut self, name: Syntax<'t>) -> &'t str {
        if name.kind() == "computed_property_name" {
            self.expression(name, None);
        }
        unquoted(name)
    }

    fn index_signature(&mut self, shape: Node, syntax: Syntax<'t>) {
        if let Some(clause) = syntax.child("mapped_type_clause") {
            return self.mapped_type(shape, clause, syntax.field("type"));
        }
        self.optional_annotation(syntax.field("index_type"));
        let item = self.optional_annotation(syntax.field("type"));
        self.any_member(shape, item);
    }

    /// Gives a type's elements, and its members of any other name, one type.
    pub(super) fn any_member(&mut self, shape: Node, item: Value) {
        let member = self.out.node();
        self.out.typed_as(member, item);
        self.out.declares(shape, "[]", Side::Instance, member);
        self.out.declares(shape, ".", Side::Instance, member);
    }

    /// The property that a constructor's parameter declares, as in `constructor(private store: Store)`.
    pub(super) fn parameter_property(&mut self, parameter: Syntax<'t>, name: Syntax<'t>) -> Option<Node> {
        let class = self.function.receiver.class?;
        ["accessibility_modifier", "readonly", "override_modifier"].iter().find(|kind| parameter.has(kind))?;
        let node = self.out.node();
        self.out.declares(class, name.text(), Side::Instance, node);
        self.member_symbol(node, class, name, parameter, "property");
        Some(node)
    }

    pub(super) fn member_symbol(
        &mut self,
        node: Node,
        owner: Node,
        name: Syntax<'t>,
        syntax: Syntax<'t>,
        kind: &'static str,
    ) {
        self.member_symbol_from(node, owner, name, syntax, kind, syntax.start());
    }

    pub(super) fn access_of(&self, name: Syntax<'t>, member: Syntax<'t>) -> &'static str {
        let (written, doc) = (member.child("accessibility_modifier").map(Syntax::text), self.docs.before(member));
        let is_marked = |access: &&str| written == Some(*access) || doc.is_some_and(|doc| doc.has(access));
        let unmarked = if name.kind() == "private_property_identifier" { "private" } else { "public" };
        ["private", "protected"].into_iter().find(is_marked).unwrap_or(unmarked)
    }

    /// `start` is that of the first decorator or overload.
    fn member_symbol_from(
        &mut self,
        node: Node,
        owner: Node,
        name: Syntax<'t>,
        syntax: Syntax<'t>,
        kind: &'static str,
        start: usize,
    ) {
        if !self.out.is_symbol(owner) {
            return;
        }
        let function = syntax.field("value").map(unwrapped).filter(|value| is_function(*value)).unwrap_or(syntax);
        let access = self.access_of(name, syntax);
        let flags = [
            ("static", side_of(syntax) == Side::Static),
            ("abstract", syntax.has("abstract") || self.docs.before(syntax).is_some_and(|doc| doc.has("abstract"))),
            ("async", function.has("async")),
        ];
        let modifiers =
            flags.into_iter().filter_map(|(modifier, holds)| holds.then_some(modifier)).chain([access]).collect();
        let declaration = Declaration {
            name: unquoted(name),
            name_start: name.start(),
            kind,
            range: start..syntax.end().max(start),
            signature: signature_start(syntax)..body_start(function).unwrap_or(syntax.end()),
            owner: Some(owner),
            qualified_name: None,
            modifiers,
            doc: self.out.doc_block_before(start).or_else(|| self.out.doc_block_before(syntax.start())),
        };
        self.out.symbol(node, declaration);
    }
}

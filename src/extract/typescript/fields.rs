//! The members that JavaScript declares by assigning to `this`.

use ark_rules::cell::{Node, Scope};
use rustc_hash::FxHashMap;

use super::assigned::{Target, access_parts, final_value};
use super::functions::Receiver;
use super::scope::Space;
use super::{Walker, is_function, unquoted};
use crate::extract::builder::{Role, Side, Value};
use crate::extract::tree::Syntax;

/// An assignment to a member of `this`.
pub struct Field<'t> {
    owner: Node,
    side: Side,
    name: Syntax<'t>,
    receiver: Syntax<'t>,
    whole: Syntax<'t>,
    within: Scope,
    in_constructor: bool,
    /// The member as an expression.
    access: Value,
    declared: Option<Value>,
    value: Value,
}

impl<'t> Walker<'_, 't> {
    /// Reads the expression if it is `this.name;` under a comment that gives its type.
    pub(super) fn documented_field(&mut self, syntax: Syntax<'t>) -> Option<Value> {
        self.docs.type_of(syntax).filter(|_| syntax.parent().kind() == "expression_statement")?;
        let target = self.target_of(syntax.field("object")?)?;
        self.field(target, syntax, syntax, None)
    }

    /// `this.name = value`, or `this.name;` under a comment. Which of them declares the member is settled last.
    pub(super) fn field(
        &mut self,
        target: Target,
        whole: Syntax<'t>,
        left: Syntax<'t>,
        right: Option<Syntax<'t>>,
    ) -> Option<Value> {
        let (Target::This { owner, side, parent }, Some((receiver, name))) = (target, access_parts(left)) else {
            return None;
        };
        let declared = self.docs.type_of(whole).map(|written| self.annotation(written));
        let this = self.expression(receiver, None);
        let (access, inherited) = (self.out.member(this, unquoted(name)), self.out.member(parent, unquoted(name)));
        let expected = declared.unwrap_or(inherited);
        let value = right.and_then(|right| {
            if !is_function(right) {
                return self.empty_array(access, right).or_else(|| self.expression(right, expected));
            }
            let function = self.out.node();
            self.function_value(function, right, expected, Receiver { this, ..Receiver::default() });
            Some(function)
        });
        self.narrowings.forget(access);
        let (within, in_constructor) = (self.out.within, self.function.in_constructor);
        let field = Field { owner, side, name, receiver, whole, within, in_constructor, access, declared, value };
        self.assigned.fields.push(field);
        Some(value)
    }

    /// A member's first assignment in a constructor declares it, or else its first anywhere. The others write it.
    pub(super) fn settle_fields(&mut self) {
        let mut fields = std::mem::take(&mut self.assigned.fields);
        fields.sort_by_key(|field| !field.in_constructor);
        // Whether a comment gives each member's type.
        let mut is_documented: FxHashMap<Node, bool> = FxHashMap::default();
        let mut members = Vec::with_capacity(fields.len());
        let mut holders = FxHashMap::default();
        for &Field { owner, side, name, receiver, whole, within, in_constructor, access, declared, .. } in &fields {
            let known = self.assigned.member(owner, side, unquoted(name));
            let may_be_inherited = !in_constructor && self.assigned.derived.contains(&owner);
            if known.is_some() || may_be_inherited {
                self.out.within = within;
                let site = self.out.site(name.start(), unquoted(name), Role::Write, access, Space::Value.name());
                self.out.receiver(site, receiver);
            }
            let member = known.unwrap_or_else(|| {
                let member = if may_be_inherited {
                    let holder =
                        *holders.entry((owner, side == Side::Static)).or_insert_with(|| self.last_resort(owner, side));
                    let member = self.out.node();
                    self.out.declares(holder, unquoted(name), Side::Instance, member);
                    self.assigned_symbol(member, (owner, side), name, whole, final_value(whole));
                    member
                } else {
                    self.assigned_member(owner, side, name, whole, final_value(whole))
                };
                is_documented.insert(member, false);
                member
            });
            if declared.is_some() {
                is_documented.entry(member).and_modify(|known| *known = true);
            }
            members.push(member);
        }
        for (field, member) in fields.iter().zip(members) {
            let is_open = is_documented.get(&member).map_or(self.assigned.is_open(member), |known| !known);
            if is_open || is_documented.contains_key(&member) {
                self.out.takes(member, field.declared.flatten());
            }
            if is_open {
                self.out.takes(member, field.value);
            }
        }
    }

    /// A type whose members the class has only if no ancestor does.
    fn last_resort(&mut self, class: Node, side: Side) -> Node {
        let holder = self.out.new_shape();
        // The class's type parameters may be in its members' types.
        self.out.facts.open(holder);
        let target = self.out.inferred(Some(holder));
        self.out.forwards(class, side, target);
        holder
    }
}

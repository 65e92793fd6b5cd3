//! Members that assignments declare: `Circle.prototype.area =`, `Menu.Item =`.

use ark_rules::cell::Node;
use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::body_start;
use super::fields::Field;
use super::functions::Receiver;
use super::scope::{Nature, Space};
use super::{Walker, is_function, is_nothing, string_literal, unquoted, unwrapped};
use crate::extract::builder::{Role, Side, Value};
use crate::extract::symbols::Declaration;
use crate::extract::tree::Syntax;

/// What an assignment to a member of some object declares it on.
#[derive(Clone, Copy)]
pub enum Target {
    Exports,
    /// A side of a class, or the instance side of a function or an object literal, made at this depth of functions.
    Own {
        owner: Node,
        side: Side,
        depth: u32,
    },
    /// `this`, whose members count only where nothing else declares them.
    This {
        owner: Node,
        side: Side,
        parent: Value,
    },
    /// What a name from another file means, or on the instance side its prototype.
    Foreign {
        name: Node,
        side: Side,
    },
}

#[derive(Default)]
pub struct Assigned<'t> {
    holders: FxHashMap<Node, Target>,
    members: FxHashMap<(Node, bool, &'t str), Node>,
    /// Variables and members that only assignments give a type.
    open: FxHashSet<Node>,
    pub fields: Vec<Field<'t>>,
    /// Classes with a parent.
    pub derived: FxHashSet<Node>,
    pub exports: Vec<(&'t str, Node)>,
    pub own_module: Option<Node>,
    pub is_commonjs: bool,
}

impl<'t> Assigned<'t> {
    pub fn note_member(&mut self, owner: Node, side: Side, key: &'t str, member: Node) {
        self.members.entry((owner, side == Side::Static, key)).or_insert(member);
    }

    pub fn member(&self, owner: Node, side: Side, key: &'t str) -> Value {
        self.members.get(&(owner, side == Side::Static, key)).copied()
    }

    pub fn member_target(&self, owner: Node, side: Side, key: &'t str) -> Option<Target> {
        self.holders.get(&self.member(owner, side, key)?).copied()
    }

    pub fn is_open(&self, node: Node) -> bool {
        self.open.contains(&node)
    }

    pub fn is_holder(&self, node: Node) -> bool {
        self.holders.contains_key(&node)
    }
}

/// The last value of `a = b = value`.
pub fn final_value(syntax: Syntax<'_>) -> Syntax<'_> {
    let next = |syntax: &Syntax<'_>| syntax.kind() == "assignment_expression";
    let chain = std::iter::successors(Some(unwrapped(syntax)), |inner| {
        next(inner).then(|| inner.field("right")).flatten().map(unwrapped)
    });
    chain.last().unwrap_or(syntax)
}

/// The two parts of `object.name` or `object["name"]`.
pub fn access_parts(syntax: Syntax<'_>) -> Option<(Syntax<'_>, Syntax<'_>)> {
    let name = match syntax.kind() {
        "member_expression" => syntax.field("property"),
        "subscript_expression" => syntax.field("index").filter(|index| string_literal(*index).is_some()),
        _ => None,
    };
    syntax.field("object").zip(name)
}

impl<'t> Walker<'_, 't> {
    /// Declares a member. In JavaScript, assignments must know of it, and modules can be asked for it by name.
    pub(super) fn declares(&mut self, owner: Node, key: &'t str, side: Side, member: Node) {
        self.out.declares(owner, key, side, member);
        if self.is_javascript {
            self.assigned.note_member(owner, side, key, member);
            self.offer_by_name(owner, key, side, member);
        }
    }

    /// A member of a symbol's own value may be imported, extended or used as a guard, all before any type is known.
    fn offer_by_name(&mut self, owner: Node, key: &str, side: Side, member: Node) {
        let is_of_value =
            matches!(self.assigned.holders.get(&owner), Some(Target::Own { side: own, .. }) if *own == side);
        if is_of_value && self.out.is_symbol(owner) {
            self.out.facts.declared(member);
            self.out.export(owner, key, member);
        }
    }

    pub(super) fn typed_by_assignments(&mut self, node: Node) {
        if self.is_javascript {
            self.assigned.open.insert(node);
        }
    }

    /// Lets assignments add members to that side of the node.
    pub(super) fn holds_members(&mut self, owner: Node, side: Side) {
        self.assigned.holders.insert(owner, Target::Own { owner, side, depth: self.function.depth });
    }

    /// Makes a variable stand for what it was set to: `const self = this`, `const proto = Circle.prototype`.
    pub(super) fn holds_as(&mut self, variable: Node, value: Syntax<'t>) {
        let source = value.field("left").filter(|_| value.kind() == "assignment_expression").unwrap_or(value);
        // `var shapes = shapes || {}`
        let starts_empty = value.has("||") && value.field("right").is_some_and(|right| right.text() == "{}");
        let name = value.siblings("name").next().map(Syntax::text);
        let is_own = |earlier: Option<Syntax<'t>>| {
            earlier.map(|earlier| earlier.field("property").unwrap_or(earlier).text()) == name
        };
        if (starts_empty && is_own(value.field("left"))) || value.text() == "Object.create(null)" {
            self.out.shape(variable);
            self.holds_members(variable, Side::Instance);
        } else if (source != value
            || source.kind() == "this"
            || source.text().ends_with(".prototype")
            || self.is_exports(source))
            && let Some(target) = self.target_of(source)
        {
            self.assigned.holders.insert(variable, target);
        }
    }

    pub(super) fn target_of(&mut self, syntax: Syntax<'t>) -> Option<Target> {
        if self.is_exports(syntax) {
            return Some(Target::Exports);
        }
        match syntax.kind() {
            "identifier" => {
                let binding = self.lookup(syntax.text(), Space::Value);
                if self.is_javascript {
                    self.read_hoisted_function(syntax.text());
                }
                let foreign = Target::Foreign { name: binding.node, side: Side::Static };
                let is_foreign = binding.nature == Nature::Import;
                self.assigned.holders.get(&binding.node).copied().or(is_foreign.then_some(foreign))
            }
            "this" if self.is_javascript => {
                let Receiver { this, class, parent, .. } = self.function.receiver;
                let (owner, side) = match self.assigned.holders.get(&this?) {
                    Some(&Target::Own { owner, side, .. }) => (owner, side),
                    _ => (class.filter(|_| self.out.instance_of(class) == this)?, Side::Instance),
                };
                Some(Target::This { owner, side, parent })
            }
            _ if !self.is_javascript => None,
            _ => {
                let (object, name) = access_parts(syntax)?;
                let target = match (self.target_of(object)?, unquoted(name)) {
                    (Target::Exports, "prototype") => self.whole_target()?,
                    (target, _) => target,
                };
                self.inner_target(target, unquoted(name))
            }
        }
    }

    fn inner_target(&mut self, outer: Target, key: &'t str) -> Option<Target> {
        match (outer, key) {
            (Target::Own { owner, side: Side::Static, depth }, "prototype") => {
                Some(Target::Own { owner, side: Side::Instance, depth })
            }
            (Target::Foreign { name, .. }, "prototype") => Some(Target::Foreign { name, side: Side::Instance }),
            (Target::Own { owner, side, .. }, _) => self.assigned.member_target(owner, side, key),
            (Target::Exports, _) => self.assigned.member_target(self.assigned.own_module?, Side::Static, key),
            (Target::Foreign { name, side: Side::Static }, _) => {
                let foreign = Target::Foreign { name: self.out.selects(name, key), side: Side::Static };
                self.assigned.member_target(name, Side::Static, key).or(Some(foreign))
            }
            _ => None,
        }
    }

    /// Reads the assignment if it declares something, and gives its value.
    pub(super) fn declaring_assignment(
        &mut self,
        whole: Syntax<'t>,
        left: Syntax<'t>,
        right: Syntax<'t>,
    ) -> Option<Value> {
        if self.is_exports(left) {
            return Some(self.whole_module(whole));
        }
        let (object, name) = access_parts(left)?;
        let (target, key, last) = (self.target_of(object)?, unquoted(name), final_value(right));
        if matches!(key, "prototype" | "__proto__") && self.is_javascript {
            return self.prototype_assignment(if key == "prototype" { left } else { object }, right);
        }
        match target {
            _ if key == "constructor" => None,
            Target::This { .. } => self.field(target, whole, left, Some(right)),
            // Compilers start a module with `exports.area = void 0`.
            Target::Exports if matches!(last.text(), "undefined" | "void 0") => Some(self.expression(right, None)),
            Target::Exports => {
                let module = self.own_module();
                let is_new = self.assigned.member(module, Side::Static, key).is_none();
                let replaces = self.container.has_symbols && self.kind_of(last).is_some();
                (is_new || replaces).then(|| {
                    self.expression(object, None);
                    Some(self.named_export(name, right, whole))
                })
            }
            Target::Own { owner, side, depth } if depth == self.function.depth => {
                if let Some(member) = self.assigned.member(owner, side, key) {
                    let value = self.plain_assignment(left, right);
                    self.out.takes(member, value.filter(|_| self.assigned.is_open(member)));
                    return Some(value);
                }
                self.expression(object, None);
                let member = self.assigned_member(owner, side, name, whole, last);
                let (annotation, receiver) = (self.docs.type_of(whole), self.receiver_of(owner, side));
                if annotation.is_none() && is_nothing(last) {
                    self.typed_by_assignments(member);
                }
                self.inside(member, |walker| walker.assign(member, annotation, right, receiver));
                Some(Some(member))
            }
            Target::Foreign { name: owner, side } if self.is_javascript && self.container.has_symbols => {
                let kind = self.kind_of(last)?;
                Some(Some(self.attached_member(owner, side, kind, whole, (left, right))?))
            }
            _ => None,
        }
    }

    /// Declares a member, and makes it a symbol if its owner is one.
    pub(super) fn assigned_member(
        &mut self,
        owner: Node,
        side: Side,
        name: Syntax<'t>,
        whole: Syntax<'t>,
        value: Syntax<'t>,
    ) -> Node {
        let member = self.out.node();
        self.out.declares(owner, unquoted(name), side, member);
        self.offer_by_name(owner, unquoted(name), side, member);
        self.assigned_symbol(member, (owner, side), name, whole, value);
        member
    }

    pub(super) fn assigned_symbol(
        &mut self,
        member: Node,
        (owner, side): (Node, Side),
        name: Syntax<'t>,
        whole: Syntax<'t>,
        value: Syntax<'t>,
    ) {
        self.assigned.note_member(owner, side, unquoted(name), member);
        if self.out.is_symbol(owner) {
            let declaration = self.assigned_declaration(name, side == Side::Static, whole, value);
            self.out.symbol(member, Declaration { owner: Some(owner), ..declaration });
        }
    }

    fn assigned_declaration(
        &self,
        name: Syntax<'t>,
        is_static: bool,
        whole: Syntax<'t>,
        value: Syntax<'t>,
    ) -> Declaration<'t> {
        let kind = match self.kind_of(value) {
            Some("function") => "method",
            kind => kind.unwrap_or("property"),
        };
        let flags = [("static", is_static), ("async", value.has("async")), (self.access_of(name, whole), true)];
        Declaration {
            name: unquoted(name),
            name_start: name.start(),
            kind,
            range: whole.range(),
            signature: whole.start()..body_start(value).unwrap_or(whole.end()),
            owner: None,
            qualified_name: None,
            modifiers: flags.into_iter().filter_map(|(modifier, holds)| holds.then_some(modifier)).collect(),
            doc: self.out.doc_block_before(whole.start()),
        }
    }

    /// A function or class given to something that another file declares. It may only replace a member of that.
    fn attached_member(
        &mut self,
        owner: Node,
        side: Side,
        kind: &str,
        whole: Syntax<'t>,
        (left, right): (Syntax<'t>, Syntax<'t>),
    ) -> Value {
        let (object, name) = access_parts(left)?;
        self.reference(left, Role::Write);
        let (member, key) = (self.out.node(), unquoted(name));
        let declaration =
            self.assigned_declaration(name, side == Side::Static && kind != "class", whole, final_value(right));
        let qualified_name = Some(format!("{}.{key}", object.text().trim_end_matches(".prototype")));
        self.out.symbol(member, Declaration { qualified_name, ..declaration });
        self.assigned.note_member(owner, side, key, member);
        let holder = self.out.new_shape();
        self.out.declares(holder, key, Side::Instance, member);
        self.out.facts.attaches(member, owner, self.out.side(side), holder);
        let this = if side == Side::Static { Some(owner) } else { self.out.instance_of(Some(owner)) };
        let receiver = Receiver { this: self.out.inferred(this), ..Receiver::default() };
        self.inside(member, |walker| walker.assign(member, None, right, receiver));
        Some(member)
    }

    /// What `this` is in a function that is a member of that side of the owner.
    pub(super) fn receiver_of(&mut self, owner: Node, side: Side) -> Receiver {
        let is_class = matches!(self.assigned.holders.get(&owner), Some(Target::Own { side: Side::Static, .. }));
        let class = is_class.then_some(owner);
        let this = if is_class && side == Side::Instance { self.out.instance_of(class) } else { Some(owner) };
        Receiver { this, class, ..Receiver::default() }
    }

    /// Types a member by its comment or else by its value, in which `this` is the receiver.
    pub(super) fn assign(
        &mut self,
        member: Node,
        annotation: Option<Syntax<'t>>,
        value: Syntax<'t>,
        receiver: Receiver,
    ) {
        match unwrapped(value) {
            function if is_function(function) && function == value => {
                let expected = self.optional_annotation(annotation);
                self.function_value(member, function, expected, receiver);
            }
            _ => self.initialise(member, annotation, Some(value)),
        }
    }
}

//! Lists, sets, tuples and dictionaries: their displays, their comprehensions and their items.

use ark_rules::cell::Node;

use super::assignments::Assigned;
use super::calls::arguments_of;
use super::scope::ScopeKind;
use super::{Walker, is_class_name, last_name};
use crate::extract::builder::Value;
use crate::extract::tree::Syntax;

/// A tuple has a type for each position up to this length, and a display's items are of at most this many kinds.
const MAX_KINDS: usize = 12;

/// One value for each kind of item in a display, where `Order(1)` and `Order(2)` are one kind.
#[derive(Default)]
struct Kinds<'t> {
    known: Vec<(&'t str, Node)>,
    is_too_varied: bool,
}

impl<'t> Kinds<'t> {
    fn add(&mut self, item: Syntax<'t>, value: Value) {
        let Some(value) = value else { return };
        let kind = match item.kind() {
            "call" if is_class_name(last_name(item)) => item.first().map_or("", Syntax::text),
            // The rows of a long table are alike.
            "tuple" | "list" | "dictionary" if self.known.len() >= MAX_KINDS / 2 => item.kind(),

            _ => item.text(),
        };
        if self.known.iter().all(|known| known.0 != kind && known.1 != value) {
            self.is_too_varied |= self.known.len() == MAX_KINDS;
            self.known.extend((!self.is_too_varied).then_some((kind, value)));
        }
    }

    /// None if there are too many, since some of them would pass for all.
    fn values(self) -> impl Iterator<Item = Value> {
        self.known.into_iter().filter(move |_| !self.is_too_varied).map(|(_, value)| Some(value))
    }
}

fn is_spread(item: Syntax<'_>) -> bool {
    item.text().starts_with('*')
}

impl<'t> Walker<'_, 't> {
    /// What iterating over the value yields.
    pub(super) fn item_of(&mut self, iterable: Value) -> Value {
        self.out.member(iterable, "...")
    }

    /// What unpacking the value gives at a position.
    pub(super) fn nth_item(&mut self, iterable: Value, position: usize) -> Value {
        self.out.element(iterable, &position.to_string())
    }

    pub(super) fn tuple(&mut self, items: &[Value]) -> Value {
        let any = self.out.either(items.iter().copied());
        let sequence = self.builtin("tuple", &[any]);
        Some(self.out.tuple(items, sequence))
    }

    pub(super) fn sequence(&mut self, syntax: Syntax<'t>) -> Value {
        let class = if matches!(syntax.kind(), "list" | "set") { syntax.kind() } else { "tuple" };
        let is_fixed = (1..=MAX_KINDS).contains(&syntax.children().count()) && !syntax.children().any(is_spread);
        if class == "tuple" && is_fixed {
            let items: Vec<Value> = syntax.children().map(|item| self.expression(item)).collect();
            return self.tuple(&items);
        }
        let mut kinds = Kinds::default();
        for item in syntax.children() {
            let value = self.expression(item);
            kinds.add(item, if is_spread(item) { self.item_of(value) } else { value });
        }
        let any = self.out.either(kinds.values());
        self.collection(class, &[any])
    }

    pub(super) fn dictionary(&mut self, syntax: Syntax<'t>) -> Value {
        let (mut keys, mut values) = (Kinds::default(), Kinds::default());
        for entry in syntax.children() {
            let [key, value] = self.entry(entry);
            keys.add(entry.field("key").unwrap_or(entry), key);
            values.add(entry.field("value").unwrap_or(entry), value);
        }
        let arguments = [self.out.either(keys.values()), self.out.either(values.values())];
        self.collection("dict", &arguments)
    }

    /// The value as an `Iterable`, which its class need not name as a base.
    pub(super) fn iterable_over(&mut self, value: Value) -> Value {
        let item = self.item_of(value)?;
        self.builtin("typing.Iterable", &[Some(item)])
    }

    /// The key and the value of `key: value` or `**other`.
    fn entry(&mut self, entry: Syntax<'t>) -> [Value; 2] {
        if entry.kind() == "pair" {
            return ["key", "value"].map(|part| self.expression(entry.field(part)?));
        }
        let other = self.expression(entry);
        [self.item_of(other), self.out.element(other, "[]")]
    }

    /// Collections of unknown items share one node.
    fn collection(&mut self, class: &str, items: &[Value]) -> Value {
        self.builtin(class, if items.iter().any(Option::is_some) { items } else { &[] })
    }

    pub(super) fn comprehension(&mut self, syntax: Syntax<'t>) -> Value {
        let body = syntax.field("body")?;
        let clauses = syntax.children().filter(|clause| *clause != body);
        // The first iterable belongs to the scope outside.
        let mut outermost = clauses.clone().next().map(|clause| self.iterable(clause));
        let mark = self.flow.mark();
        let value = self.scoped(ScopeKind::Comprehension, |walker| {
            for clause in clauses {
                if let Some(target) = clause.field("left") {
                    let iterable = outermost.take().unwrap_or_else(|| walker.iterable(clause));
                    let item = walker.item_of(iterable);
                    walker.assign(target, &Assigned::of(item, clause.range()));
                } else if let Some(condition) = clause.first() {
                    let test = walker.condition(condition);
                    walker.flow.set_all(&test.when_true);
                }
            }
            let class = match syntax.kind() {
                "dictionary_comprehension" => {
                    let entry = walker.entry(body);
                    return walker.collection("dict", &entry);
                }
                "list_comprehension" => "list",
                "set_comprehension" => "set",
                _ => "typing.Generator",
            };
            let item = walker.expression(body);
            walker.collection(class, &[item])
        });
        let outcome = self.flow.outcome(mark);
        let had_left = self.flow.has_left;
        self.flow.rewind(mark);
        self.join(vec![Some(Vec::new()), outcome]);
        self.flow.has_left = had_left;
        value
    }

    fn iterable(&mut self, clause: Syntax<'t>) -> Value {
        clause.fields("right").filter(|part| part.is_named()).fold(None, |_, part| self.expression(part))
    }

    /// For `place = []`, `{}` or `set()`: a collection of whatever is later put into that place.
    pub(super) fn empty_collection(&mut self, place: Node, source: Syntax<'t>) -> Value {
        let class = match source.kind() {
            "list" if source.first().is_none() => "list",
            "dictionary" if source.first().is_none() => "dict",
            "call" if source.first()?.text() == "set" && arguments_of(source).next().is_none() => "set",
            _ => return None,
        };
        let items = Some(*self.filled_later.entry(place).or_insert_with(|| self.out.node()));
        if class == "dict" { self.builtin(class, &[None, items]) } else { self.builtin(class, &[items]) }
    }

    /// `place.append(item)`, `place[key] = item`
    pub(super) fn fill(&mut self, place: Value, item: Value) {
        if let Some(&items) = place.and_then(|place| self.filled_later.get(&place)) {
            self.out.takes(items, item);
        }
    }
}

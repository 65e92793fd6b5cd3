//! `match` statements: what a pattern captures, and what it proves of the subject.

use super::Walker;
use super::assignments::Assigned;
use super::type_syntax::Path;
use crate::extract::builder::{Role, Value};
use crate::extract::tree::Syntax;

impl<'t> Walker<'_, 't> {
    pub(super) fn match_statement(&mut self, syntax: Syntax<'t>) {
        let subjects: Vec<_> = syntax.fields("subject").map(|subject| self.reference(subject, Role::Read)).collect();
        let mark = self.flow.mark();
        let mut outcomes = vec![Some(Vec::new())];
        for case in syntax.fields("body").flat_map(Syntax::children) {
            let patterns: Vec<_> = case.children().filter(|child| child.kind() == "case_pattern").collect();
            for (position, &pattern) in patterns.iter().enumerate() {
                match subjects.get(position).filter(|_| subjects.len() == patterns.len()) {
                    Some(&subject) => {
                        let matched = self.pattern(pattern, self.under_test(subject).value);
                        self.flow.set_all(self.narrowing(subject, matched).as_slice());
                    }
                    None => _ = self.pattern(pattern, None),
                }
            }
            if let Some(guard) = case.field("guard").and_then(Syntax::first) {
                let test = self.condition(guard);
                self.flow.set_all(&test.when_true);
            }
            self.conditional(case.field("consequence"));
            outcomes.push(self.flow.outcome(mark));
            self.flow.rewind(mark);
        }
        self.join(outcomes);
    }

    /// Binds the pattern's captures. Gives the value as the match narrows it.
    fn pattern(&mut self, pattern: Syntax<'t>, value: Value) -> Value {
        match pattern.kind() {
            "case_pattern" => return pattern.first().map_or(value, |inner| self.pattern(inner, value)),
            "class_pattern" => return self.class_pattern(pattern, value),
            "as_pattern" => return pattern.children().fold(value, |matched, part| self.pattern(part, matched)),
            "union_pattern" => {
                let arms: Vec<Value> = pattern.children().map(|arm| self.pattern(arm, value)).collect();
                return self.out.either(arms);
            }
            "identifier" => self.assign(pattern, &Assigned::of(value, pattern.range())),
            "dotted_name" if pattern.children().count() > 1 => _ = self.dotted_value(pattern),
            "dotted_name" | "splat_pattern" => pattern.children().for_each(|name| _ = self.pattern(name, value)),
            "list_pattern" | "tuple_pattern" => {
                for (position, part) in pattern.children().enumerate() {
                    let item = if part.has("splat_pattern") { value } else { self.nth_item(value, position) };
                    self.pattern(part, item);
                }
            }
            "dict_pattern" => {
                for part in pattern.children() {
                    let item = if part.field_name() == "value" { self.out.element(value, "[]") } else { value };
                    self.pattern(part, item);
                }
            }
            _ => {}
        }
        value
    }

    fn class_pattern(&mut self, pattern: Syntax<'t>, value: Value) -> Value {
        let path: Path<'t> = pattern.first()?.children().map(|name| (name.text(), name.start())).collect();
        let class = self.path(&path, Role::Read)?;
        let class = self.typed_name(class);
        let annotation = self.out.annotation(class, &[]);
        let (matched, _) = self.split_by_class(value, &[(Some(annotation), None)]);
        for argument in pattern.children().skip(1) {
            // The grammar reads `x=A() as a` with the keyword inside the `as`.
            let mut nested = argument.below(|inner| matches!(inner.kind(), "as_pattern" | "case_pattern"));
            let Some(keyword) = nested.find(|inner| inner.kind() == "keyword_pattern") else {
                self.pattern(argument, None);
                continue;
            };
            let Some(name) = keyword.first() else { continue };
            let member = self.out.member(matched, name.text());
            let site = self.site(name.start(), name.text(), Role::Read, member);
            self.out.receiver(site, pattern);
            let parts = keyword.children().skip(1).chain(nested.filter(|inner| inner.kind() == "identifier"));
            parts.fold(member, |matched, part| self.pattern(part, matched));
        }
        matched
    }

    /// `Colour.RED`
    fn dotted_value(&mut self, dotted: Syntax<'t>) -> Value {
        let mut receiver = dotted.first()?;
        let mut value = self.expression(receiver);
        for name in dotted.children().skip(1) {
            value = self.out.member(value, name.text());
            let site = self.site(name.start(), name.text(), Role::Read, value);
            self.out.receiver(site, std::mem::replace(&mut receiver, name));
        }
        value
    }
}

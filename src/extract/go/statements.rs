//! Statements, and the local variables that they declare.

use smallvec::{SmallVec, smallvec};

use super::annotations::{ITEM, KEY};
use super::{Walker, listed, unwrapped};
use crate::extract::builder::{Role, Value};
use crate::extract::tree::Syntax;

type Values = SmallVec<[Value; 2]>;

impl<'t> Walker<'_, 't> {
    /// Reads the children in the current scope.
    pub(super) fn statements(&mut self, syntax: Syntax<'t>) {
        syntax.children().for_each(|child| self.statement(child));
    }

    pub(super) fn statement(&mut self, syntax: Syntax<'t>) {
        match syntax.kind() {
            "block"
            | "if_statement"
            | "for_statement"
            | "expression_switch_statement"
            | "expression_case"
            | "default_case"
            | "communication_case" => self.scoped(|walker| walker.statements(syntax)),
            "statement_list" | "expression_statement" | "return_statement" | "expression_list" => {
                self.statements(syntax)
            }
            "short_var_declaration" | "assignment_statement" => {
                let values = self.unpack(listed(syntax, "right"), listed(syntax, "left").count());
                self.assign(syntax, values);
            }
            "receive_statement" => {
                let value = self.optional_expression(syntax.field("right"));
                self.assign(syntax, smallvec![value]);
            }
            "range_clause" => {
                let container = self.optional_expression(syntax.field("right"));
                let values = [KEY, ITEM].map(|part| self.part(container, part));
                self.assign(syntax, values.into());
            }
            "inc_statement" | "dec_statement" => {
                syntax.children().for_each(|target| _ = self.reference(target, Role::Write))
            }
            "type_switch_statement" => self.scoped(|walker| walker.type_switch(syntax)),
            "var_declaration" | "const_declaration" => self.values(syntax, false),
            "type_declaration" => self.types(syntax, false),
            _ => _ = self.expression(syntax),
        }
    }

    /// The values that these expressions give to so many targets. One call can fill them all.
    pub(super) fn unpack(&mut self, sources: impl Iterator<Item = Syntax<'t>> + Clone, count: usize) -> Values {
        let mut values: Values = sources.clone().map(|source| self.expression(source)).collect();
        let is_call =
            |source: Syntax<'t>| matches!(unwrapped(source).kind(), "call_expression" | "type_conversion_expression");
        if let [Some(call)] = values[..]
            && count > 1
            && sources.into_iter().all(is_call)
        {
            for position in 1..count as u32 {
                values.push(Some(self.out.node_with(|facts, node| facts.later_result(node, call, position))));
            }
        }
        values
    }

    /// Writes to the statement's left side. `:=` declares only the names that its own scope lacks.
    fn assign(&mut self, statement: Syntax<'t>, values: Values) {
        let declares = statement.has(":=");
        for (position, target) in listed(statement, "left").enumerate() {
            if !declares || target.kind() != "identifier" {
                self.reference(target, Role::Write);
            } else if !self.names.is_in_this_scope(target.text()) {
                self.declare_local(target, values.get(position).copied().flatten());
            }
        }
    }

    /// Each clause has a variable of its own, of the clause's type if it lists just one.
    fn type_switch(&mut self, syntax: Syntax<'t>) {
        syntax.fields("initializer").for_each(|initializer| self.statement(initializer));
        let subject = self.optional_expression(syntax.field("value"));
        let alias = listed(syntax, "alias").next();
        for clause in syntax.children().filter(|child| child.field_name().is_empty()) {
            self.scoped(|walker| {
                let types: SmallVec<[_; 2]> =
                    clause.fields("type").map(|written| (written.text(), walker.annotation(written))).collect();
                let value = match types[..] {
                    [(written, only)] if written != "nil" => only,
                    _ => subject,
                };
                alias.into_iter().for_each(|alias| walker.declare_local(alias, value));
                clause.children().filter(|child| child.field_name() != "type").for_each(|body| walker.statement(body));
            });
        }
    }
}

//! Blocks and control flow.

use super::Walker;
use super::scope::{Nature, Space};
use crate::extract::builder::Role;
use crate::extract::tree::Syntax;

/// A block's statements, those inside a syntax error included.
pub fn statements_of(block: Syntax<'_>) -> impl Iterator<Item = Syntax<'_>> + Clone {
    let is_wrapper = |syntax: Syntax<'_>| matches!(syntax.kind(), "ERROR" | "switch_case" | "switch_default");
    block.below(is_wrapper).filter(move |syntax| syntax.is_named() && !is_wrapper(*syntax))
}

/// Control never passes the end of the statement.
pub fn leaves(statement: Syntax<'_>) -> bool {
    match statement.kind() {
        "statement_block" | "else_clause" => statement.children().last().is_some_and(leaves),
        kind => matches!(kind, "return_statement" | "throw_statement" | "continue_statement" | "break_statement"),
    }
}

impl<'t> Walker<'_, 't> {
    /// Binds a block's declarations in the current scope, then reads its statements.
    pub(super) fn statements(&mut self, block: Syntax<'t>) {
        self.hoist_statements(block);
        self.read_statements(block);
    }

    pub(super) fn hoist_statements(&mut self, block: Syntax<'t>) {
        for statement in statements_of(block) {
            self.hoist(statement);
        }
    }

    pub(super) fn read_statements(&mut self, block: Syntax<'t>) {
        let mark = self.narrowings.mark();
        for statement in statements_of(block) {
            self.statement(statement);
        }
        self.narrowings.undo(mark);
    }

    /// Reads code in a scope whose declarations are locals.
    pub(super) fn local_scope<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.container;
        self.container.has_symbols = false;
        let result = self.scoped(read);
        self.container = outer;
        result
    }

    pub(super) fn statement(&mut self, syntax: Syntax<'t>) {
        match syntax.kind() {
            "statement_block" | "switch_body" => self.local_scope(|walker| walker.statements(syntax)),
            "switch_statement" => self.switch(syntax),
            "call_expression" if self.assertion(syntax).is_some() => {}
            "expression_statement"
            | "else_clause"
            | "finally_clause"
            | "try_statement"
            | "labeled_statement"
            | "do_statement"
            | "throw_statement" => syntax.children().for_each(|child| self.statement(child)),
            "return_statement" => self.returned(syntax.first()),
            "if_statement" | "while_statement" => self.branch(syntax),
            "for_statement" => self.local_scope(|walker| walker.statements(syntax)),
            "for_in_statement" => self.local_scope(|walker| walker.for_each_loop(syntax)),
            "catch_clause" => self.local_scope(|walker| {
                let annotation = walker.optional_annotation(syntax.field("type"));
                if let Some(parameter) = syntax.field("parameter") {
                    walker.parameter_pattern(parameter, annotation);
                }
                syntax.fields("body").for_each(|body| walker.statement(body));
            }),
            "import_statement" => self.import_sites(syntax),
            "export_statement" => self.export_statement(syntax),
            "member_expression" if self.documented_field(syntax).is_some() => {}
            _ => {
                if !self.declaration(syntax, syntax) {
                    self.expression(syntax, None);
                }
            }
        }
    }

    fn for_each_loop(&mut self, syntax: Syntax<'t>) {
        let iterated = self.optional_expression(syntax.field("right"), None);
        let item = match syntax.field("operator").map(Syntax::kind) {
            Some("of") => self.out.member(iterated, "..."),
            _ => self.builtin("String", &[]),
        };
        let item = if syntax.has("await") { self.out.awaited(item) } else { item };
        match (syntax.field("left"), syntax.field("kind").map(Syntax::kind)) {
            (Some(left), Some("var")) => self.variable_pattern(left, item, None),
            (Some(left), Some(_)) => self.parameter_pattern(left, item),
            (Some(left), None) => _ = self.reference(left, Role::Write),
            (None, _) => {}
        }
        syntax.fields("body").for_each(|body| self.statement(body));
    }

    /// Binds the `var`s of a function or file, wherever in it they are written.
    pub(super) fn hoist_variables(&mut self, body: Syntax<'t>) {
        let holds_statements = |syntax: Syntax<'_>| {
            let kind = syntax.kind();
            (kind.ends_with("_statement") && kind != "expression_statement" && kind != "return_statement")
                || matches!(kind, "statement_block" | "else_clause" | "catch_clause" | "finally_clause" | "ERROR")
                || kind.starts_with("switch_")
        };
        for syntax in body.below(holds_statements) {
            let is_direct = syntax.parent() == body || syntax.parent().kind() == "export_statement";
            let nature = if is_direct && self.container.has_symbols { Nature::Symbol } else { Nature::Local };
            match syntax.kind() {
                "variable_declaration" => self.hoist_declarators(syntax, nature),
                "var" => {
                    for left in syntax.parent().fields("left") {
                        self.hoist_pattern(left, Space::Value as u8, Nature::Local);
                    }
                }
                _ => {}
            }
        }
    }
}

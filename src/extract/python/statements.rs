//! Statements, and the paths that control takes through them.

use ark_rules::cell::Node;
use rustc_hash::FxHashMap;

use super::assignments::Assigned;
use super::flow::Held;
use super::functions::continues_definition;
use super::scope::ScopeKind;
use super::{Walker, last_name, unwrapped};
use crate::extract::builder::{Role, Value};
use crate::extract::tree::Syntax;

/// What the failed tests of an `if` prove is carried through this many of them, which keeps a long chain linear.
const MAX_FAILED_TESTS: usize = 16;

/// The variables that the code assigns to, outside any scope of its own.
fn assigned_names(code: Syntax<'_>) -> impl Iterator<Item = Syntax<'_>> {
    let is_scope = |syntax: Syntax<'_>| matches!(syntax.kind(), "function_definition" | "class_definition" | "lambda");
    code.below(move |syntax| !is_scope(syntax)).filter(|syntax| {
        syntax.kind() == "identifier"
            && match syntax.parent().kind() {
                "assignment" | "augmented_assignment" | "for_statement" => syntax.field_name() == "left",
                "named_expression" => syntax.field_name() == "name",
                "pattern_list" | "tuple_pattern" => {
                    matches!(syntax.parent().parent().kind(), "assignment" | "for_statement")
                }
                kind => kind == "as_pattern_target",
            }
    })
}

/// Whether the condition holds for type checkers, if it tests only that.
fn type_checking(condition: Syntax<'_>) -> Option<bool> {
    match condition.kind() {
        "not_operator" => type_checking(condition.first()?).map(|holds| !holds),
        _ => (last_name(condition) == "TYPE_CHECKING").then_some(true),
    }
}

impl<'t> Walker<'_, 't> {
    pub(super) fn statements(&mut self, block: Syntax<'t>) {
        let mut statements = block.children().peekable();
        while let Some(statement) = statements.next() {
            match statement.field("definition").map(Syntax::kind) {
                Some("function_definition") => {
                    let mut pieces = vec![statement];
                    while let Some(next) = statements.next_if(|next| continues_definition(&pieces, *next)) {
                        pieces.push(next);
                    }
                    self.function_definition(&pieces);
                }
                _ => self.statement(statement),
            }
        }
    }

    pub(super) fn statement(&mut self, syntax: Syntax<'t>) {
        match syntax.kind() {
            "expression_statement" => syntax.children().for_each(|child| _ = self.expression(child)),
            "block" | "ERROR" | "else_clause" | "finally_clause" => self.statements(syntax),
            "function_definition" => self.function_definition(&[syntax]),
            "class_definition" => self.class(syntax, syntax),
            "decorated_definition" => match syntax.field("definition") {
                Some(class) if class.kind() == "class_definition" => self.class(class, syntax),
                _ => self.function_definition(&[syntax]),
            },
            "import_statement" => self.import_statement(syntax),
            "import_from_statement" | "future_import_statement" => self.import_from(syntax),
            "if_statement" => self.branches(syntax),
            "for_statement" | "while_statement" => self.repeat(syntax),
            "try_statement" => self.attempt(syntax),
            "with_statement" => self.with(syntax),
            "match_statement" => self.match_statement(syntax),
            "type_alias_statement" => self.type_statement(syntax),
            "global_statement" | "nonlocal_statement" => self.hand_outwards(syntax),
            "assert_statement" => self.assertion(syntax),
            "delete_statement" => {
                let targets = syntax.child("expression_list").unwrap_or(syntax).children();
                targets.for_each(|target| _ = self.reference(target, Role::Write));
            }
            "return_statement" => {
                self.returned(syntax.first());
                self.flow.has_left = true;
            }
            "raise_statement" | "break_statement" | "continue_statement" => {
                self.statements(syntax);
                self.flow.has_left = true;
            }
            _ => _ = self.expression(syntax),
        }
    }

    /// Reads a block that may not run.
    pub(super) fn conditional(&mut self, block: Option<Syntax<'t>>) {
        let Some(block) = block else { return };
        let outer = std::mem::replace(&mut self.block, block.range());
        self.statement(block);
        self.block = outer;
    }

    fn branches(&mut self, syntax: Syntax<'t>) {
        let (was_erased, was_stand_in) = (self.is_erased, self.is_stand_in);
        let (mut start, mut outcomes, mut has_else) = (None, Vec::new(), false);
        for (number, clause) in std::iter::once(syntax).chain(syntax.fields("alternative")).enumerate() {
            let condition = clause.field("condition");
            let test = condition.map(|condition| self.condition(condition)).unwrap_or_default();
            // What the first condition assigns is assigned on every path.
            let (start, mark) = (*start.get_or_insert(self.flow.mark()), self.flow.mark());
            let for_checkers = condition.and_then(type_checking);
            let before = (self.is_erased, self.is_stand_in);
            self.assume_type_checking(before, for_checkers);
            self.flow.set_all(&test.when_true);
            self.conditional(clause.field("consequence").or(clause.field("body")));
            outcomes.push(self.flow.outcome(if number < MAX_FAILED_TESTS { start } else { mark }));
            self.flow.rewind(mark);
            if number < MAX_FAILED_TESTS {
                self.flow.set_all(&test.when_false);
            }
            self.assume_type_checking(before, for_checkers.map(|holds| !holds));
            has_else = condition.is_none();
        }
        let start = start.unwrap_or_default();
        if !has_else {
            outcomes.push(self.flow.outcome(start));
        }
        self.flow.rewind(start);
        self.join(outcomes);
        (self.is_erased, self.is_stand_in) = (was_erased, was_stand_in);
    }

    fn assume_type_checking(&mut self, (was_erased, was_stand_in): (bool, bool), holds: Option<bool>) {
        self.is_erased = was_erased || holds == Some(true);
        self.is_stand_in = was_stand_in || holds == Some(false);
    }

    /// `for` and `while`. At the head of a loop, a variable may hold whatever the loop assigns to it.
    fn repeat(&mut self, syntax: Syntax<'t>) {
        let iterable = syntax.field("right").and_then(|iterable| self.expression(iterable));
        let mut heads: FxHashMap<Node, Node> = FxHashMap::default();
        for name in assigned_names(syntax) {
            let Some(variable) = self.loop_variable(name).filter(|variable| !heads.contains_key(variable)) else {
                continue;
            };
            let head = if self.annotated.contains_key(&variable) { variable } else { self.out.node() };
            if head != variable {
                self.out.takes(head, self.flow.get(variable).value);
                heads.insert(variable, head);
            }
            self.flow.set(variable, Held::of(Some(head)));
        }

        let (mark, first_assignment) = (self.flow.mark(), self.flow.assignments.len());
        if let Some(target) = syntax.field("left") {
            let item = self.item_of(iterable);
            let header = syntax.start()..syntax.field("right").unwrap_or(target).end();
            self.assign(target, &Assigned::of(item, header));
        }
        if let Some(condition) = syntax.field("condition") {
            let test = self.condition(condition);
            self.flow.set_all(&test.when_true);
        }
        self.conditional(syntax.field("body"));
        self.flow.rewind(mark);
        for &(variable, value) in &self.flow.assignments[first_assignment..] {
            heads.get(&variable).into_iter().for_each(|&head| self.out.takes(head, Some(value)));
        }

        self.conditional(syntax.field("alternative"));
        let otherwise = self.flow.outcome(mark);
        self.flow.rewind(mark);
        self.join(vec![Some(Vec::new()), otherwise]);
    }

    /// The variable that a loop will assign to. A function's is bound now, since an earlier line may read it.
    fn loop_variable(&mut self, name: Syntax<'t>) -> Value {
        let home = &self.scopes[self.home(name.text())];
        if matches!(home.kind, ScopeKind::Function) && !home.binds(name.text()) {
            return Some(self.local_variable(name));
        }
        home.variable(name.text()).map(|binding| binding.node)
    }

    fn attempt(&mut self, syntax: Syntax<'t>) {
        let mark = self.flow.mark();
        let (body, otherwise) = (syntax.field("body"), syntax.child("else_clause"));
        self.conditional(body);
        let interrupted = self.flow.changes(mark);
        self.conditional(otherwise);
        let mut outcomes = vec![self.flow.outcome(mark)];
        self.flow.rewind(mark);

        self.join(vec![Some(Vec::new()), Some(interrupted)]);
        let (handling, mut handled) = (self.flow.mark(), Vec::new());
        for handler in syntax.children().filter(|clause| clause.kind() == "except_clause") {
            self.handler(handler);
            handled.push(self.flow.outcome(handling));
            self.flow.rewind(handling);
        }
        self.join(handled);
        outcomes.push(self.flow.outcome(mark));
        self.flow.rewind(mark);
        self.join(outcomes);
        syntax.child("finally_clause").into_iter().for_each(|clause| self.statement(clause));
    }

    fn handler(&mut self, clause: Syntax<'t>) {
        for caught in clause.fields("value") {
            let (classes, target) = split_alias(caught);
            let classes = unwrapped(classes);
            let classes: Vec<Syntax<'t>> =
                if classes.kind() == "tuple" { classes.children().collect() } else { vec![classes] };
            let mut instances = Vec::new();
            for class in classes {
                let class = self.expression(class);
                instances.push(self.out.instance_of(class));
            }
            if let Some(target) = target.or(clause.field("alias")) {
                // `except*` gives a group of them.
                let error = if clause.has("*") { None } else { self.out.either(instances) };
                self.assign(target, &Assigned::of(error, clause.start()..target.end()));
            }
        }
        self.conditional(clause.child("block"));
    }

    fn with(&mut self, syntax: Syntax<'t>) {
        let items = syntax.child("with_clause").into_iter().flat_map(Syntax::children).filter_map(Syntax::first);
        for item in items {
            let (manager, target) = split_alias(unwrapped(item));
            let manager = self.expression(manager);
            let Some(target) = target else { continue };
            let entered = match syntax.has("async") {
                true => self.call_method(manager, "__aenter__", 0).and_then(|pending| self.out.awaited(Some(pending))),
                false => self.call_method(manager, "__enter__", 0),
            };
            self.assign(target, &Assigned::of(entered, item.range()));
        }
        syntax.fields("body").for_each(|body| self.statements(body));
        // The manager may swallow what the body raises.
        self.flow.has_left &= syntax
            .field("body")
            .and_then(|body| body.children().last())
            .is_some_and(|last| last.kind() != "raise_statement");
    }

    fn assertion(&mut self, syntax: Syntax<'t>) {
        let Some(condition) = syntax.first() else { return };
        let test = self.condition(condition);
        syntax.children().skip(1).for_each(|message| _ = self.expression(message));
        self.flow.set_all(&test.when_true);
        self.flow.has_left |= condition.kind() == "false";
    }
}

/// The two sides of `value as target`, or the value alone.
fn split_alias(syntax: Syntax<'_>) -> (Syntax<'_>, Option<Syntax<'_>>) {
    match syntax.first().filter(|_| syntax.kind() == "as_pattern") {
        Some(value) => (value, syntax.field("alias").map(|alias| alias.first().unwrap_or(alias))),
        None => (syntax, None),
    }
}

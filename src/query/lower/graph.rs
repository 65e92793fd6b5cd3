//! The functions whose answers are graphs: edges, closures, chains and cycles.

use ark_grammar::ast::{Closure, Comparison, Expression, Goal, Literal, Span};

use super::build::{IntoTerm, atom, compare, holds, terms, text};
use super::call::Applied;
use super::set::captured;
use super::{Concern, Detail, Lowering, Set, goal};
use crate::query::layer::Definition;
use crate::query::sorts::Sorts;
use crate::query::{Error, library};

impl<'a> Lowering<'a> {
    /// `f(a, b)`.
    pub(super) fn edges(&mut self, applied: &Applied<'a>, span: &Span) -> Result<Set, Error> {
        let (from, to) = (&applied.sets[0], &applied.sets[1]);
        let set = self.graph_set(applied, Detail::Edge, span).capturing(&from.captures).capturing(&to.captures);
        let placed = self.placed(applied, span)?;
        self.define(&set.relation, set.columns("From"), [from.member("From"), placed, to.member("To")], span);
        Ok(set)
    }

    /// `f+(a)` and `f*(a)`, or `f(a)` where `f` has a step.
    pub(super) fn walk(
        &mut self,
        function: Definition<'a>,
        step: Option<Definition<'a>>,
        closure: Option<Closure>,
        start: &Expression,
        depth: Option<i64>,
        span: &Span,
    ) -> Result<Set, Error> {
        let applied = self.apply(step.unwrap_or(function), &function.declaration().name, &[(0, start)], span)?;
        let (starts, origin) = (&applied.sets[0], self.origin(&applied, true));
        let end = step.and(self.companion(function, "_end", 1));
        let has_starts = closure == Some(Closure::Reflexive) || end.is_some();
        let sorts = applied.column(1) | if has_starts { starts.sorts & applied.column(0) } else { Sorts::NONE };
        let mut set = Set { detail: Detail::Distance, ..self.new_set(sorts, span) }.capturing(&starts.captures);

        // One search serves all the starts, unless each must keep its own captures.
        let (operator, from, bound) = match starts.captures[..] {
            [] => ("graph_reach", text(&origin.starts), None),
            _ => ("graph_closure", "Start".into_term(), Some(starts.member("Start"))),
        };
        let mut search = terms![text(&origin.edges), from, "X", "Distance"];
        search.extend(depth.map(IntoTerm::into_term));
        self.add(&set, bound.into_iter().chain([holds(operator, search)]));
        if has_starts {
            self.add(&set, [starts.member("X"), compare("Distance", Comparison::Equal, 0)]);
        }
        if applied.column(0) == Sorts::UNIT {
            let concern = if origin.backward { Concern::Namesakes } else { Concern::UnresolvedInside };
            self.asked.push((concern, origin.edges.clone(), starts.clone()));
        }
        if let Some(end) = end {
            let (relation, kept) = (self.reach(end)?, self.new_set(applied.column(1), span).capturing(&set.captures));
            self.add(&kept, [set.member("X"), atom!(relation, "X")]);
            return Ok(kept);
        }
        set.origin = Some(origin);
        Ok(set)
    }

    /// `f+(a, b)`.
    pub(super) fn chains(&mut self, applied: &Applied<'a>, span: &Span) -> Result<Set, Error> {
        let [starts, ends] = self.chain_ends(applied)?;
        let search =
            atom!("graph_chains", text(&applied.relation), text(&starts), text(&ends), "X", "Step", "From", "To");
        let (set, placed) = (self.graph_set(applied, Detail::Chain, span), self.placed(applied, span)?);
        self.add(&set, [search, placed, compare("Group", Comparison::Equal, "X")]);
        Ok(set)
    }

    /// `path(a, b)`: between files by their dependencies, and otherwise by references.
    pub(super) fn path(&mut self, from: &Expression, to: &Expression, span: &Span) -> Result<Set, Error> {
        let mut arguments = Vec::new();
        for (index, end) in [from, to].into_iter().enumerate() {
            arguments.push((index, self.parts(end, Sorts::NONE)?, &end.span));
        }
        let mut parts = arguments.iter().flat_map(|(_, parts, _)| parts);
        let step = if parts.all(|part| part.sorts.is_within(Sorts::CONTAINERS)) { "file_step" } else { "path_step" };
        for part in arguments.iter_mut().flat_map(|(_, parts, _)| parts).filter(|part| part.sorts.has(Sorts::SYMBOL)) {
            // A class stands for its members too, since its code is in them.
            let whole = self.new_set(part.sorts, &part.span).capturing(&part.captures);
            self.add(&whole, [part.member("X")]);
            self.add(&whole, [part.member("Outer"), atom!("nested_in", "X", "Outer")]);
            *part = whole;
        }
        let step = Definition::Library(library::get(step).expect("the library has both steps"));
        let applied = self.apply_parts(step, "path", arguments, span)?;
        self.asked.push((Concern::Namesakes, applied.relation.clone(), applied.sets[1].clone()));
        let [starts, ends] = self.chain_ends(&applied)?;
        let search = atom!("graph_path", text(&applied.relation), text(&starts), text(&ends), "Step", "From", "To");
        let (set, placed) = (self.graph_set(&applied, Detail::Chain, span), self.placed(&applied, span)?);
        self.define(&set.relation, set.columns("From"), [search, placed, compare("Group", Comparison::Equal, 1)], span);
        Ok(set)
    }

    /// `cycles()` and `cycles(a)`: the runtime imports that lie on a cycle of files, or of the groups that `a` captures.
    pub(super) fn cycles(&mut self, among: Option<&Expression>, span: &Span) -> Result<Set, Error> {
        let files = match among {
            Some(among) => {
                let parts = self.parts(among, Sorts::FILE)?;
                self.fit(&parts, Sorts::FILE, "cycles", &among.span)?
            }
            None => Set { relation: "file".to_owned(), ..self.new_set(Sorts::FILE, span) },
        };
        if files.captures.len() > 1 {
            return Err(Error::new("`cycles` groups files by one capture", &files.span));
        }
        let (node, capture) = (self.name("node"), files.captures.first());
        let group = capture.map_or("X".into_term(), |capture| captured(capture));
        self.define(&node, terms!["X", group], [files.member("X")], span);
        let conditions = capture.map(|_| compare("From", Comparison::NotEqual, "To"));

        let (placed, edge) = (self.name("import"), self.name("edge"));
        let import = atom!("runtime_imports_at", "X", "Target", "_", "Line", "Column");
        let body = [atom!(node, "X", "From"), import, atom!(node, "Target", "To")].into_iter().chain(conditions);
        self.define(&placed, terms!["From", "To", "X", "Line", "Column"], body, span);
        self.define(&edge, terms!["From", "To"], [atom!(placed, "From", "To", "_", "_", "_")], span);

        let set = Set { detail: Detail::Cycle, ..self.new_set(Sorts::FILE, span) }.capturing(capture);
        let body = [
            atom!("graph_component", text(&edge), "From", "Group"),
            atom!(placed, "From", "To", "File", "Line", "Column"),
            atom!("graph_component", text(&edge), "To", "Group"),
        ];
        let grouped = capture.map(|capture| compare(captured(capture), Comparison::Equal, "From"));
        self.define(&set.relation, set.columns("File"), body.into_iter().chain(grouped), span);
        Ok(set)
    }

    /// A goal for the edges that led to the members of a function's result.
    pub(super) fn links(&mut self, set: &Set) -> Option<Goal> {
        let origin = set.origin.as_ref().filter(|_| matches!(set.detail, Detail::None | Detail::Distance))?;
        let link = self.name("link");
        let sources = [Some(atom!(origin.starts, "From")), origin.transitive.then(|| set.any("From"))];
        for source in sources.into_iter().flatten() {
            let body = [source, atom!(origin.edges, "From", "To"), set.any("To")];
            self.define(&link, terms!["From", "To"], body, &set.span);
        }
        Some(goal([atom!(link, "From", "To")], &set.span))
    }

    /// The set for edges that start at the first argument's members.
    fn graph_set(&mut self, applied: &Applied, detail: Detail, span: &Span) -> Set {
        let sorts = applied.column(0) | (applied.sets[0].sorts & Sorts::OUTSIDE);
        Set { detail, origin: Some(self.origin(applied, false)), ..self.new_set(sorts, span) }
    }

    /// An atom for an edge `From`, `To` and its `File`, `Line` and `Column`.
    fn placed(&mut self, applied: &Applied<'a>, span: &Span) -> Result<Literal, Error> {
        let at = |relation: &str| atom!(relation, "From", "To", "File", "Line", "Column");
        let located = self.companion(applied.definition, "_at", 5).map(|at| self.reach(at)).transpose()?;
        let unplaced = match (&located, &applied.outside) {
            (Some(located), None) => return Ok(at(located)),
            (Some(_), Some(outside)) => outside,
            (None, _) => &applied.relation,
        };
        let relation = self.name("edge");
        self.define(&relation, terms!["From", "To", text(""), 0, 0], [atom!(unplaced, "From", "To")], span);
        if let Some(located) = located {
            self.define(&relation, terms!["From", "To", "File", "Line", "Column"], [at(&located)], span);
        }
        Ok(at(&relation))
    }

    fn chain_ends(&mut self, applied: &Applied) -> Result<[String; 2], Error> {
        if let Some(set) = applied.sets.iter().find(|set| !set.captures.is_empty()) {
            let help = "a closure with one argument can, as in `?- F in {imports+(src/<A>)}, F in {src/<B>}.`";
            return Err(Error::new("a chain cannot capture", &set.span).with_help(help));
        }
        Ok([0, 1].map(|end| self.members(&applied.sets[end])))
    }
}

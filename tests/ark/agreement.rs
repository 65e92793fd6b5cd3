//! The two engines must derive the same rows from the same rules.
//!
//! crepe links, and then resolves each file alone; the evaluator takes all the facts at once. So this also shows that no
//! rule lets one file's body affect another. `ARK_AGREEMENT_ROOT` names a larger project to compare them on.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use ark::eval::{Evaluator, Options, Source, Value};
use ark::index::{Derivation, compiled_rules};
use ark::query::Tier;
use ark::workspace::Workspace;
use ark_rules::{Origin, RELATIONS, Relation};

use crate::support::repository;

/// Each row with its best tier.
type Rows = BTreeMap<Vec<Value>, Tier>;

#[test]
fn the_engines_agree_on_a_whole_project() {
    let root = std::env::var_os("ARK_AGREEMENT_ROOT").map_or_else(|| repository().join("vocab-examples"), Into::into);
    let differences = disagreements(&Workspace::at(&root).unwrap());
    assert!(differences.is_empty(), "\n{}", differences.join("\n"));
}

pub fn disagreements(workspace: &Workspace) -> Vec<String> {
    let derived = || RELATIONS.iter().filter(|relation| relation.has_rules);
    let derivation = Derivation::new(workspace, None);
    let together = derivation.tables(|_| true);
    let mut compiled: BTreeMap<&str, Rows> =
        derived().map(|relation| (relation.name, rows_of(&together, relation))).collect();
    assert!(compiled.values().any(|rows| !rows.is_empty()));

    // Terms are numbered by the run that makes them, so only relations without any can be gathered from separate runs.
    let stored = || derived().filter(|relation| relation.origin == Origin::Stored);
    stored().for_each(|relation| compiled.get_mut(relation.name).unwrap().clear());
    for path in derivation.paths() {
        let alone = derivation.tables(|other| other == path);
        stored().for_each(|relation| compiled.get_mut(relation.name).unwrap().extend(rows_of(&alone, relation)));
    }

    let (facts, programs) = (derivation.without_conclusions(together), compiled_rules());
    let options = Options { demand: false, memory_limit: 16 << 30, ..Options::default() };
    let mut evaluator = Evaluator::new(&facts, &programs.iter().collect::<Vec<_>>(), options);
    let difference = |(name, compiled): (&str, Rows)| {
        let evaluated: Rows = evaluator.rows(name).unwrap().iter().map(|(row, tier)| (row.to_vec(), tier)).collect();
        let lacking =
            |rows: &Rows, other: &Rows| rows.iter().filter(|(row, tier)| other.get(*row) != Some(tier)).count();
        let (only_compiled, only_evaluated) = (lacking(&compiled, &evaluated), lacking(&evaluated, &compiled));
        (evaluated != compiled).then(|| {
            format!(
                "{name}: of {} rows, {only_compiled} only by crepe, and {only_evaluated} only by the evaluator",
                compiled.len()
            )
        })
    };
    compiled.into_iter().filter_map(difference).collect()
}

fn rows_of(source: &dyn Source, relation: &Relation) -> Rows {
    let mut rows = Rows::new();
    _ = source.lookup(source.relation(relation.name).unwrap().id, &vec![None; relation.arity], &mut |row, tier| {
        rows.entry(row.to_vec()).and_modify(|best| *best = tier.min(*best)).or_insert(tier);
        ControlFlow::Continue(())
    });
    rows
}

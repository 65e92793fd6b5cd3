//! The order in which a type's ancestors are searched for a member.

use rustc_hash::FxHashMap;

use crate::cell::TEXT;
use crate::{Database, RELATIONS, id};

/// `CONSTANTS` starts with "", "instance", "static", "c3" and "depth".
const C3: u32 = TEXT + 3;
const DEPTH: u32 = TEXT + 4;
/// Keeps a very long chain of classes linear.
const MAX_ANCESTORS: usize = 128;

/// Each ancestor with its rank.
pub(crate) fn linearised(database: &Database<'_>, [class]: [u32; 1]) -> Vec<[u32; 2]> {
    let ranked =
        |order: Vec<u32>| order.into_iter().zip(0..).skip(1).map(|(ancestor, rank)| [ancestor, rank]).collect();
    match database.rows_of(id::MEMBER_ORDER, class).next() {
        Some([_, C3]) => ranked(c3(database, class, &mut FxHashMap::default())),
        Some([_, DEPTH]) => by_depth(database, class),
        _ => ranked(depth_first(database, class)),
    }
}

fn parents(database: &Database<'_>, class: u32) -> Vec<u32> {
    debug_assert_eq!(RELATIONS[id::PARENT].width(), 5);
    let mut rows: Vec<[u32; 5]> = database.rows_of(id::PARENT, class).collect();
    rows.sort_unstable();
    let mut parents: Vec<u32> = rows.iter().map(|[_, _, parent, ..]| *parent).collect();
    parents.dedup();
    parents
}

/// Each base in turn with all its ancestors, starting with the class.
fn depth_first(database: &Database<'_>, class: u32) -> Vec<u32> {
    let (mut order, mut pending) = (Vec::new(), vec![class]);
    while let Some(next) = pending.pop().filter(|_| order.len() <= MAX_ANCESTORS) {
        if !order.contains(&next) {
            order.push(next);
            pending.extend(parents(database, next).into_iter().rev());
        }
    }
    order
}

/// The shallowest first. Ancestors at one depth share a rank, but one with another order brings its own ancestors to its
/// depth, in that order: a Go interface has no depths.
fn by_depth(database: &Database<'_>, class: u32) -> Vec<[u32; 2]> {
    const RANKS_PER_DEPTH: u32 = 2 * MAX_ANCESTORS as u32;
    let has_depths = |class| database.rows_of(id::MEMBER_ORDER, class).any(|[_, order]| order == DEPTH);
    let mut found = vec![[class, 0]];
    let mut visited = 0;
    while let Some(&[next, rank]) = found.get(visited).filter(|_| found.len() <= MAX_ANCESTORS) {
        visited += 1;
        for parent in parents(database, next).into_iter().filter(|_| has_depths(next)) {
            let together = if has_depths(parent) { vec![parent] } else { depth_first(database, parent) };
            for (rank, ancestor) in (rank + RANKS_PER_DEPTH..).zip(together) {
                if found.iter().all(|[known, _]| *known != ancestor) {
                    found.push([ancestor, rank]);
                }
            }
        }
    }
    found.split_off(1)
}

/// Python's order, starting with the class. Bases that allow no such order are taken as they come.
fn c3(database: &Database<'_>, class: u32, known: &mut FxHashMap<u32, Vec<u32>>) -> Vec<u32> {
    if let Some(order) = known.get(&class) {
        return order.clone();
    }
    // Stands in while the class is being ordered, which ends a cycle.
    known.insert(class, vec![class]);
    let mut parents = if known.len() <= MAX_ANCESTORS { parents(database, class) } else { Vec::new() };
    parents.truncate(MAX_ANCESTORS);
    let mut lists: Vec<Vec<u32>> = parents.iter().map(|&parent| c3(database, parent, known)).collect();
    lists.push(parents);

    let mut order = Vec::new();
    let mut next = Some(class);
    while let Some(chosen) = next {
        order.push(chosen);
        lists.iter_mut().for_each(|list| list.retain(|&ancestor| ancestor != chosen));
        lists.retain(|list| !list.is_empty());
        // The last list needs no merging, which keeps a chain of single bases cheap.
        if let [last] = &lists[..] {
            order.extend(last);
            break;
        }
        let mut heads = lists.iter().map(|list| list[0]);
        next = heads.clone().find(|head| lists.iter().all(|list| !list[1..].contains(head))).or(heads.next());
    }
    known.insert(class, order.clone());
    order
}

//! Which imports to cut so that no cycle is left, but for those made wholly of accepted edges.
//!
//! The fewest is too dear to find. This orders the nodes so that most edges point forward (Eades, Lin and Smyth),
//! and then keeps every edge that closes no cycle. So none of those that it names could be spared.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use super::Violation;

/// All the imports from one node to another.
struct Edge<'a> {
    from: usize,
    to: usize,
    imports: Vec<&'a Violation>,
    is_accepted: bool,
}

impl Edge<'_> {
    fn weight(&self) -> i64 {
        self.imports.len() as i64 * if self.is_accepted { 1_000 } else { 1 }
    }
}

/// Of the imports that lie on cycles, those to cut, each with the rest of a cycle that it closes.
pub(super) fn cut(on_cycles: &[Violation], is_accepted: impl Fn(&str) -> bool) -> Vec<Violation> {
    let mut by_ends: BTreeMap<(&str, &str), Vec<&Violation>> = BTreeMap::new();
    for import in on_cycles {
        by_ends.entry((&import.from, import.to.as_deref().unwrap_or_default())).or_default().push(import);
    }
    let mut numbers: HashMap<&str, usize> = HashMap::new();
    let mut edges = Vec::new();
    for ((from, to), imports) in by_ends {
        let [from, to] = [from, to].map(|name| {
            let next = numbers.len();
            *numbers.entry(name).or_insert(next)
        });
        edges.push(Edge { from, to, is_accepted: is_accepted(&imports[0].key), imports });
    }
    if edges.iter().all(|edge| edge.is_accepted) {
        return Vec::new();
    }

    let position = arrange(&edges, numbers.len());
    let is_backward = |edge: &Edge| position[edge.from] > position[edge.to];
    edges.sort_by_key(|edge| (!edge.is_accepted, is_backward(edge), Reverse(edge.weight())));
    let (mut kept, mut cut) = (vec![Vec::new(); numbers.len()], Vec::new());
    let mut may_close = false;
    for edge in &edges {
        may_close |= is_backward(edge);
        match (may_close && !edge.is_accepted).then(|| shortest_path(&kept, edge.to, edge.from)).flatten() {
            None => kept[edge.from].push(edge),
            Some(path) => cut.extend(edge.imports.iter().map(|import| Violation {
                message: format!("{}, which closes a cycle", import.message),
                chain: path.iter().map(|edge| edge.imports[0].step()).collect(),
                ..(*import).clone()
            })),
        }
    }
    cut.sort_by(|left, right| (&left.file, left.line, left.column).cmp(&(&right.file, right.line, right.column)));
    cut
}

/// Each node's position in a line. Sinks go last; otherwise the next is a source, or the node most like one.
fn arrange(edges: &[Edge], nodes: usize) -> Vec<i64> {
    let (mut touching, mut weights) = (vec![Vec::new(); nodes], vec![[0_i64; 2]; nodes]);
    for edge in edges {
        for (end, node) in [edge.from, edge.to].into_iter().enumerate() {
            touching[node].push((edge, end));
            weights[node][end] += edge.weight();
        }
    }
    let priority = |[outward, inward]: [i64; 2]| (outward > 0 && inward > 0, inward - outward);
    let mut waiting: BTreeSet<_> = (0..nodes).map(|node| (priority(weights[node]), node)).collect();
    let mut position = vec![0; nodes];
    while let Some((_, node)) = waiting.pop_first() {
        let left = waiting.len() as i64 + 1;
        position[node] = if weights[node][0] == 0 { left } else { -left };
        for &(edge, end) in &touching[node] {
            let other = [edge.to, edge.from][end];
            if waiting.remove(&(priority(weights[other]), other)) {
                weights[other][1 - end] -= edge.weight();
                waiting.insert((priority(weights[other]), other));
            }
        }
    }
    position
}

fn shortest_path<'a>(outward: &[Vec<&'a Edge<'a>>], start: usize, end: usize) -> Option<Vec<&'a Edge<'a>>> {
    let (mut arrival, mut waiting) = (vec![None; outward.len()], VecDeque::from([start]));
    while arrival[end].is_none() {
        for &edge in &outward[waiting.pop_front()?] {
            if edge.to != start && arrival[edge.to].is_none() {
                arrival[edge.to] = Some(edge);
                waiting.push_back(edge.to);
            }
        }
    }
    let mut path: Vec<&Edge> = std::iter::successors(arrival[end], |edge| arrival[edge.from]).collect();
    path.reverse();
    Some(path)
}

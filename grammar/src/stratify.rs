//! Orders relations so that whatever is negated or aggregated is complete before it is read.

use std::collections::{BTreeMap, VecDeque};

use crate::ast::Rule;
use crate::{Dependence, Error};

/// The groups of mutually recursive derived relations, dependencies first, each sorted by name.
pub fn stratify(rules: &[Rule]) -> Result<Vec<Vec<String>>, Error> {
    let strata = strata(&rules.iter().collect::<Vec<_>>())?;
    Ok(strata.into_iter().map(|stratum| stratum.into_iter().map(str::to_owned).collect()).collect())
}

/// [`stratify`] for rules gathered from several programs.
pub fn strata<'a>(rules: &[&'a Rule]) -> Result<Vec<Vec<&'a str>>, Error> {
    let mut numbers: BTreeMap<&str, usize> = rules.iter().map(|rule| (rule.head.relation.as_str(), 0)).collect();
    numbers.values_mut().enumerate().for_each(|(index, number)| *number = index);
    let names: Vec<&str> = numbers.keys().copied().collect();

    let mut reads = vec![Vec::new(); names.len()];
    let mut complete_reads = Vec::new();
    for rule in rules {
        let head = numbers[rule.head.relation.as_str()];
        for literal in &rule.body {
            literal.visit_dependencies(&mut |name, dependence, span| {
                let Some(&read) = numbers.get(name) else { return };
                reads[head].push(read);
                let action = match dependence {
                    Dependence::Positive => return,
                    Dependence::Negation => "negation",
                    Dependence::Aggregation => "aggregation",
                    Dependence::GraphOperator => "a graph operator",
                };
                complete_reads.push((head, read, action, span));
            });
        }
    }

    let groups = components(&reads);
    let mut group_of = vec![0; names.len()];
    for (index, group) in groups.iter().enumerate() {
        group.iter().for_each(|&relation| group_of[relation] = index);
    }
    if let Some(&(head, read, action, span)) = complete_reads.iter().find(|(a, b, ..)| group_of[*a] == group_of[*b]) {
        let cycle: Vec<&str> = [head].into_iter().chain(shortest_chain(&reads, read, head)).map(|n| names[n]).collect();
        let help = format!("`{}` must be complete before `{}` reads it: break the cycle", names[read], names[head]);
        return Err(Error::new(format!("{action} through recursion: {}", cycle.join(" -> ")), span).with_help(help));
    }
    Ok(groups.into_iter().map(|group| group.into_iter().map(|relation| names[relation]).collect()).collect())
}

/// The nodes from `start` to `end`, which it must reach.
fn shortest_chain(successors: &[Vec<usize>], start: usize, end: usize) -> Vec<usize> {
    let mut previous = vec![None; successors.len()];
    let mut queue = VecDeque::from([start]);
    while let Some(node) = queue.pop_front() {
        for &next in &successors[node] {
            if next != start && previous[next].is_none() {
                previous[next] = Some(node);
                queue.push_back(next);
            }
        }
    }
    let mut chain: Vec<usize> = std::iter::successors(Some(end), |&node| previous[node]).collect();
    chain.reverse();
    chain
}

/// The strongly connected components of a graph, each sorted, and each after all that it reaches.
/// This is Tarjan's algorithm on an explicit stack, so a long chain cannot overflow the native one.
pub fn components(successors: &[Vec<usize>]) -> Vec<Vec<usize>> {
    const UNSEEN: usize = usize::MAX;
    const FINISHED: usize = usize::MAX - 1;
    let mut lowest = vec![UNSEEN; successors.len()];
    let (mut found, mut open, mut walk) = (Vec::new(), Vec::new(), Vec::new());
    for root in 0..successors.len() {
        let mut entering = (lowest[root] == UNSEEN).then_some(root);
        loop {
            if let Some(node) = entering.take() {
                lowest[node] = open.len();
                walk.push((node, open.len(), 0));
                open.push(node);
            }
            let Some((node, position, edge)) = walk.last_mut() else { break };
            match successors[*node].get(*edge) {
                Some(&next) if lowest[next] == UNSEEN => entering = Some(next),
                Some(&next) => {
                    lowest[*node] = lowest[*node].min(lowest[next]);
                    *edge += 1;
                }
                None => {
                    if lowest[*node] == *position {
                        let mut component = open.split_off(*position);
                        component.iter().for_each(|&member| lowest[member] = FINISHED);
                        component.sort_unstable();
                        found.push(component);
                    }
                    walk.pop();
                }
            }
        }
    }
    found
}

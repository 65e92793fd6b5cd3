//! Answers as graphs. An arrow points from a user to what it uses, and is dashed unless it is exact.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::escape;
use crate::query::{Answer, Cell, Shape, Tier, label};

pub(super) fn write_dot(answer: &Answer, out: &mut dyn Write) -> io::Result<()> {
    let graph = Graph::of(answer);
    writeln!(out, "digraph {{\n  rankdir=LR;\n  node [shape=box];")?;
    for (number, label) in graph.labels.iter().enumerate() {
        writeln!(out, "  n{number} [label=\"{}\"];", escape::dot(label))?;
    }
    for ((from, to), tier) in graph.edges {
        writeln!(out, "  n{from} -> n{to}{};", if tier == Tier::Exact { "" } else { " [style=dashed]" })?;
    }
    writeln!(out, "}}")
}

pub(super) fn write_mermaid(answer: &Answer, out: &mut dyn Write) -> io::Result<()> {
    let graph = Graph::of(answer);
    writeln!(out, "flowchart LR")?;
    for (number, label) in graph.labels.iter().enumerate() {
        // Mermaid refuses an empty label.
        writeln!(out, "  n{number}[\"{}\"]", if label.is_empty() { " ".to_owned() } else { escape::mermaid(label) })?;
    }
    for ((from, to), tier) in graph.edges {
        writeln!(out, "  n{from} {} n{to}", if tier == Tier::Exact { "-->" } else { "-.->" })?;
    }
    Ok(())
}

/// Nodes are numbered, so no name from the repository is ever an identifier.
#[derive(Default)]
pub(crate) struct Graph {
    pub numbers: BTreeMap<Cell, usize>,
    labels: Vec<String>,
    pub edges: BTreeMap<(usize, usize), Tier>,
}

impl Graph {
    pub fn of(answer: &Answer) -> Graph {
        let mut graph = Graph::default();
        for row in &answer.rows {
            match (answer.shape, &row.cells[..]) {
                (Shape::Edges, [_, _, _, from, to, ..]) | (Shape::Table, [from, to, ..]) => {
                    graph.edge(from, to, row.tier, answer.backward);
                }
                (_, [member, ..]) => _ = graph.node(member),
                (_, []) => {}
            }
        }
        // A limit may have left out the row that a link leads to.
        let links: Vec<_> =
            answer.links.iter().filter(|link| graph.numbers.contains_key(&identity(&link.to))).collect();
        links.into_iter().for_each(|link| graph.edge(&link.from, &link.to, link.tier, answer.backward));
        graph
    }

    fn node(&mut self, cell: &Cell) -> usize {
        *self.numbers.entry(identity(cell)).or_insert_with_key(|cell| {
            self.labels.push(cell.to_string());
            self.labels.len() - 1
        })
    }

    fn edge(&mut self, from: &Cell, to: &Cell, tier: Tier, backward: bool) {
        let (from, to) = (self.node(from), self.node(to));
        let best = self.edges.entry(if backward { (to, from) } else { (from, to) }).or_insert(tier);
        *best = tier.min(*best);
    }
}

/// All the sites of one outside name are one node.
fn identity(cell: &Cell) -> Cell {
    if cell.entity().is_some_and(|entity| entity.outside.is_some()) { label(cell) } else { cell.clone() }
}

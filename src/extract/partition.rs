//! Splits a file's facts into link facts, which other files can depend on, and the rest, and drops what nothing needs.
//!
//! Link nodes are numbered in the order that symbols and exports reach them, so an edit
//! to a body leaves the link facts exactly as they were.

use ark_rules::cell::{self, BODY_NODE, LINK_NODE};
use ark_rules::table::Index;
use ark_rules::{Facts, Origin, RELATIONS, id};

pub struct Partition {
    pub link: Facts,
    pub body: Facts,
    pub link_nodes: u32,
    pub body_nodes: u32,
}

pub fn partition(facts: &Facts, node_count: u32) -> Partition {
    let rows_of = |relation: usize| facts.tables[relation].chunks_exact(RELATIONS[relation].width());
    let is_owned = |relation: &usize| RELATIONS[*relation].origin == Origin::Owned;

    let mut owned: Vec<(usize, &[u32])> = Vec::new();
    let mut scoped: Vec<(usize, &[u32])> = Vec::new();
    for relation in (0..RELATIONS.len()).filter(is_owned) {
        for row in rows_of(relation) {
            if cell::is_node(row[0]) { &mut owned } else { &mut scoped }.push((relation, row));
        }
    }
    // With a bucket for each node and its number as the hash, a chain holds just that node's rows.
    let mut by_owner =
        Index { heads: vec![0; (node_count as usize).max(owned.len()).next_power_of_two()].into(), ..Index::default() };
    by_owner.extend(owned.len(), |row| cell::ordinal(owned[row].1[0]) as u32);

    let mut walk = Walk {
        numbers: vec![0; node_count as usize],
        owned,
        by_owner,
        reached: Vec::new(),
        tag: LINK_NODE,
        out: Facts::default(),
    };
    for row in rows_of(id::SYMBOL).chain(rows_of(id::BUILTIN)) {
        walk.renumber(row[0]);
    }
    for (relation, row) in scoped {
        walk.copy(relation, row);
    }
    let (link, link_nodes) = walk.finish();

    walk.tag = BODY_NODE;
    for relation in (0..RELATIONS.len()).filter(|relation| !is_owned(relation) && *relation != id::LOCAL_NAME) {
        rows_of(relation).for_each(|row| walk.copy(relation, row));
    }
    let (mut body, body_nodes) = walk.finish();
    for &[file, node, name, line, column] in facts.tables[id::LOCAL_NAME].as_chunks().0 {
        let node = walk.numbers[cell::ordinal(node)];
        if node != 0 {
            body.tables[id::LOCAL_NAME].extend([file, node, name, line, column]);
        }
    }
    Partition { link, body, link_nodes, body_nodes }
}

struct Walk<'a> {
    /// Each node's new cell, or 0 while nothing has reached it.
    numbers: Vec<u32>,
    owned: Vec<(usize, &'a [u32])>,
    by_owner: Index<'static>,
    reached: Vec<u32>,
    tag: u32,
    out: Facts,
}

impl Walk<'_> {
    fn renumber(&mut self, cell: u32) -> u32 {
        if !cell::is_node(cell) {
            return cell;
        }
        let number = &mut self.numbers[cell::ordinal(cell)];
        if *number == 0 {
            *number = self.tag | self.reached.len() as u32;
            self.reached.push(cell::ordinal(cell) as u32);
        }
        *number
    }

    fn copy(&mut self, relation: usize, row: &[u32]) {
        for &cell in row {
            let cell = self.renumber(cell);
            self.out.tables[relation].push(cell);
        }
    }

    /// Copies the facts of every node reached, and of those that they reach.
    fn finish(&mut self) -> (Facts, u32) {
        let mut rows = Vec::new();
        let mut visited = 0;
        while let Some(&node) = self.reached.get(visited) {
            visited += 1;
            rows.extend(self.by_owner.candidates(node));
            while let Some(row) = rows.pop() {
                let (relation, row) = self.owned[row];
                self.copy(relation, row);
            }
        }
        self.reached.clear();
        (std::mem::take(&mut self.out), visited as u32)
    }
}

//! Memo tables: the rows derived so far for each relation, and indexes that find them by key.

use std::rc::Rc;

use ark_grammar::ast::Tier;

use super::Value;
use super::budget::{Flow, Halt};
use super::catalog::Number;
use super::engine::Engine;
use super::plan::Plan;
use super::rows::{Change, Key, Mask, Row, RowSet, columns};

/// A position in [`Engine::indexes`].
pub type IndexId = usize;

/// Ends a linked list.
pub const END: u32 = u32::MAX;

pub struct Table {
    pub rows: RowSet,
    /// How many of the rows are in the indexes. In recursion, the rest wait their turn in the queue.
    pub published: usize,
    pub attached: Vec<IndexId>,
    /// Whether all the relation's rows have been asked for, which covers every narrower demand.
    pub is_whole: bool,
}

/// What is known about each key of some columns of a relation.
pub struct Index {
    pub relation: Number,
    pub mask: Mask,
    pub keys: RowSet,
    pub buckets: Vec<Bucket>,
    /// For each row, the one before it with the same key. Rows join at the front, so a reader's list never changes.
    pub earlier_row: Vec<u32>,
    pub plans: Option<Rc<[Rc<Plan>]>>,
    /// How often the plans have been run.
    pub runs: usize,
    /// How many keys have been derived.
    pub derivations: usize,
}

#[derive(Clone, Copy)]
pub struct Bucket {
    pub last_row: u32,
    pub last_waiter: u32,
    pub is_demanded: bool,
    /// The first call that passed through this key by a tail call.
    pub visitor: Option<Demand>,
}

/// One key of one index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Demand {
    index: u32,
    key: u32,
}

impl Demand {
    pub fn index(self) -> IndexId {
        self.index as usize
    }
}

impl Engine<'_> {
    pub fn index(&mut self, relation: Number, mask: Mask) -> IndexId {
        for new in &self.catalog.relations[self.tables.len()..] {
            self.tables.push(Table {
                rows: RowSet::new(new.arity),
                published: 0,
                attached: Vec::new(),
                is_whole: false,
            });
        }
        *self.index_ids.entry((relation, mask)).or_insert_with(|| {
            let keys = RowSet::new(mask.count_ones() as usize);
            let (buckets, earlier_row) = (Vec::new(), Vec::new());
            self.indexes.push(Index {
                relation,
                mask,
                keys,
                buckets,
                earlier_row,
                plans: None,
                derivations: 0,
                runs: 0,
            });
            self.indexes.len() - 1
        })
    }

    /// Starts keeping the index's lists of rows. Until then it only remembers demands.
    pub fn attach(&mut self, index: IndexId) -> Flow {
        let table = &mut self.tables[self.indexes[index].relation];
        if table.attached.contains(&index) {
            return Ok(());
        }
        table.attached.push(index);
        (0..table.published).try_for_each(|row| self.link(index, row).map(drop))
    }

    /// Adds the row, which must be the next one, to the list of its key.
    pub fn link(&mut self, index: IndexId, row: usize) -> Result<Demand, Halt> {
        let demand = self.key_of(index, row)?;
        let earlier = std::mem::replace(&mut self.bucket(demand).last_row, row as u32);
        self.indexes[index].earlier_row.push(earlier);
        self.budget.charge(size_of::<u32>())?;
        Ok(demand)
    }

    pub fn key_of(&mut self, index: IndexId, row: usize) -> Result<Demand, Halt> {
        let Index { relation, mask, .. } = self.indexes[index];
        let row = self.tables[relation].rows.row(row);
        let key: Key = columns(mask).map(|column| row[column]).collect();
        self.locate(index, &key)
    }

    pub fn locate(&mut self, index: IndexId, key: &[Value]) -> Result<Demand, Halt> {
        let Index { keys, buckets, .. } = &mut self.indexes[index];
        let (number, change) = keys.insert(key, Tier::Exact);
        if change == Change::Added {
            buckets.push(Bucket { last_row: END, last_waiter: END, is_demanded: false, visitor: None });
            self.budget.charge(keys.bytes_per_row() + size_of::<Bucket>())?;
        }
        Ok(Demand { index: index as u32, key: number as u32 })
    }

    pub fn bucket(&mut self, demand: Demand) -> &mut Bucket {
        &mut self.indexes[demand.index()].buckets[demand.key as usize]
    }

    pub fn key(&self, demand: Demand) -> &[Value] {
        self.indexes[demand.index()].keys.row(demand.key as usize)
    }

    /// Visits the rows that have been published under the key so far.
    pub fn each_published(&mut self, at: Demand, mut each: impl FnMut(&mut Self, &[Value], Tier) -> Flow) -> Flow {
        let relation = self.indexes[at.index()].relation;
        let mut next = self.bucket(at).last_row;
        while next != END {
            let rows = &self.tables[relation].rows;
            let (row, tier) = (Row::from_slice(rows.row(next as usize)), rows.tier(next as usize));
            next = self.indexes[at.index()].earlier_row[next as usize];
            each(self, &row, tier)?;
        }
        Ok(())
    }

    pub fn has_more_rows_than(&mut self, at: Demand, count: usize) -> bool {
        let last = self.bucket(at).last_row;
        let earlier = &self.indexes[at.index()].earlier_row;
        let mut rows = std::iter::successors(Some(last), |&row| earlier.get(row as usize).copied());
        rows.nth(count).is_some_and(|row| row != END)
    }
}

//! Sets of rows, and masks that pick some of their columns.

use std::hash::BuildHasher;

use ark_grammar::ast::Tier;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::Value;

pub type Row = SmallVec<[Value; 8]>;

/// A row that is seldom long, and so is cheaper to move.
pub type Key = SmallVec<[Value; 3]>;

/// Bit `i` stands for column `i`.
pub type Mask = u32;

pub fn has(mask: Mask, column: usize) -> bool {
    column < Mask::BITS as usize && mask >> column & 1 == 1
}

pub fn first_columns(count: usize) -> Mask {
    ((1u64 << count) - 1) as Mask
}

pub fn columns(mask: Mask) -> impl Iterator<Item = usize> {
    let remaining = std::iter::successors(Some(mask), |rest| Some(rest & rest.wrapping_sub(1)));
    remaining.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// The row that has `key` in the mask's columns and `rest` in the others.
pub fn merge(mask: Mask, key: &[Value], rest: impl Iterator<Item = Value>) -> Row {
    let mut row: Row = rest.collect();
    columns(mask).zip(key).for_each(|(column, &value)| row.insert(column, value));
    row
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Added,
    Strengthened,
    None,
}

/// Distinct rows of one width, numbered in order of arrival, each with the best tier that it was given.
#[derive(Clone, Default)]
pub struct RowSet {
    arity: usize,
    values: Vec<Value>,
    tiers: Vec<Tier>,
    /// Each row's number and hash, so that growing never reads the rows. Empty while there are `FEW` or fewer.
    numbers: HashTable<(u32, u32)>,
}

const FEW: usize = 8;

impl RowSet {
    pub fn new(arity: usize) -> RowSet {
        RowSet { arity, ..RowSet::default() }
    }

    /// Empties the set, keeping its room for rows.
    pub fn reset(&mut self, arity: usize) {
        self.arity = arity;
        self.values.clear();
        self.tiers.clear();
        self.numbers = HashTable::new();
    }

    pub fn arity(&self) -> usize {
        self.arity
    }

    pub fn len(&self) -> usize {
        self.tiers.len()
    }

    /// Roughly what a row costs, with its share of spare room.
    pub fn bytes_per_row(&self) -> usize {
        self.arity * size_of::<Value>() + 24
    }

    pub fn bytes(&self) -> usize {
        self.len() * self.bytes_per_row()
    }

    pub fn row(&self, number: usize) -> &[Value] {
        &self.values[number * self.arity..][..self.arity]
    }

    pub fn tier(&self, number: usize) -> Tier {
        self.tiers[number]
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[Value], Tier)> {
        (0..self.len()).map(|number| (self.row(number), self.tier(number)))
    }

    pub fn find(&self, row: &[Value]) -> Option<usize> {
        if self.numbers.is_empty() {
            return (0..self.len()).find(|&number| self.row(number) == row);
        }
        let hash = hash(row);
        let found =
            self.numbers.find(widen(hash), |&(number, other)| other == hash && self.row(number as usize) == row);
        found.map(|&(number, _)| number as usize)
    }

    pub fn insert(&mut self, row: &[Value], tier: Tier) -> (usize, Change) {
        if let Some(number) = self.find(row) {
            let change = if tier < self.tiers[number] { Change::Strengthened } else { Change::None };
            self.tiers[number] = self.tiers[number].min(tier);
            return (number, change);
        }
        self.values.extend_from_slice(row);
        self.tiers.push(tier);
        if self.len() > FEW {
            for number in self.numbers.len()..self.len() {
                let hash = hash(self.row(number));
                self.numbers.insert_unique(widen(hash), (number as u32, hash), |&(_, hash)| widen(hash));
            }
        }
        (self.len() - 1, Change::Added)
    }

    /// The values, row after row, and the tiers, without the rows that are weaker than `weakest`.
    pub fn into_columns(self, weakest: Tier) -> (Vec<Value>, Vec<Tier>) {
        if self.tiers.iter().all(|&tier| tier <= weakest) {
            return (self.values, self.tiers);
        }
        let shown = || self.iter().filter(|&(_, tier)| tier <= weakest);
        (shown().flat_map(|(row, _)| row).copied().collect(), shown().map(|(_, tier)| tier).collect())
    }
}

fn hash(row: &[Value]) -> u32 {
    (FxBuildHasher.hash_one(row).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

/// The table reads both ends of a 64-bit hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

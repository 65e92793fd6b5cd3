//! The stored tables: every file's rows in turn, and a way to look each useful column up.

use ark_rules::table::Index;
use ark_rules::{RELATIONS, cell, id};
use rustc_hash::FxHashSet;

/// The most columns that a stored relation has.
pub const WIDEST: usize = 7;

/// The columns, besides each first one, that usual queries look up.
const INDEXED: [(usize, &[usize]); 9] = [
    (id::DECLARATION, &[1, 2]),
    (id::DECLARED_MEMBER, &[1]),
    (id::SITE, &[1, 2, 4]),
    (id::DECORATION, &[1]),
    (id::REFERENCE, &[1]),
    (id::OUTSIDE_REFERENCE, &[2]),
    (id::FILE_IMPORT, &[1]),
    (id::PACKAGE_IMPORT, &[1]),
    (id::INHERITS, &[1]),
];

pub struct StoredTable {
    pub cells: Vec<u32>,
    /// Each file's first row, then the number of rows.
    pub starts: Vec<u32>,
    pub columns: Vec<Column>,
    pub indexes: [Index<'static>; WIDEST],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// The rows are in this column's order.
    Sorted,
    Indexed,
    Unindexed,
}

#[derive(Clone, Copy)]
pub struct Column {
    pub access: Access,
    /// About how many different values it has.
    pub distinct: u32,
}

impl Column {
    pub fn encode(&self) -> [u32; 2] {
        [self.access as u32, self.distinct]
    }

    #[inline]
    pub fn decode(&[access, distinct]: &[u32; 2]) -> Column {
        Column { access: [Access::Sorted, Access::Indexed, Access::Unindexed][access as usize], distinct }
    }
}

impl StoredTable {
    /// Takes each file's rows, with the amount to add to its sites' numbers.
    pub fn new<'a>(relation: usize, files: impl Iterator<Item = (&'a [u32], u32)> + Clone) -> StoredTable {
        let width = RELATIONS[relation].width();
        let mut cells = Vec::with_capacity(files.clone().map(|(rows, _)| rows.len()).sum());
        let mut starts = vec![0];
        for (rows, shift) in files {
            let shifted = |&cell: &u32| if cell::tag(cell) == cell::SITE { cell.wrapping_add(shift) } else { cell };
            cells.extend(rows.iter().map(shifted));
            starts.push((cells.len() / width) as u32);
        }
        let mut indexes: [Index<'static>; WIDEST] = Default::default();
        let describe = |column: usize| {
            let values = cells.iter().skip(column).step_by(width);
            let is_wanted = column == 0
                || INDEXED.iter().any(|(indexed, columns)| *indexed == relation && columns.contains(&column));
            let (access, distinct) = if !is_wanted {
                (Access::Unindexed, sampled_distinct(values))
            } else if values.clone().is_sorted() {
                (Access::Sorted, 1 + values.clone().zip(values.skip(1)).filter(|(value, next)| value != next).count())
            } else {
                indexes[column] = Index::over(&cells, width, &[column]);
                (Access::Indexed, indexes[column].heads.iter().filter(|&&head| head != 0).count())
            };
            Column { access, distinct: distinct.max(1) as u32 }
        };
        let columns = (0..RELATIONS[relation].arity).map(describe).collect();
        StoredTable { cells, starts, columns, indexes }
    }
}

/// A column with few values shows them all in a sample; any other is taken to repeat each a few times.
fn sampled_distinct<'a>(values: impl ExactSizeIterator<Item = &'a u32>) -> usize {
    const SAMPLE: usize = 256;
    let rows = values.len();
    let seen = values.step_by((rows / SAMPLE).max(1)).collect::<FxHashSet<_>>().len();
    if seen < SAMPLE / 4 { seen } else { seen.max(rows / 32) }
}

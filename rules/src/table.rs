//! Hash indexes over flat rows. An index is two arrays of integers, so it can be read straight from a mapped file.

use std::borrow::Cow;

/// Chains the rows of a table by the hash of some columns. A link is a row's number plus one; 0 ends a chain.
#[derive(Debug, Clone, Default)]
pub struct Index<'a> {
    /// The last row of each bucket. The bits that no link needs tell which hashes may be there, so that most misses
    /// read nothing else. The length is a power of two, or zero.
    pub heads: Cow<'a, [u32]>,
    /// For each row, the one before it in its bucket.
    pub earlier: Cow<'a, [u32]>,
}

/// Keys that start with neighbouring cells get neighbouring buckets, since they tend to be looked up together.
#[inline]
pub fn hash(key: impl IntoIterator<Item = u32>) -> u32 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    const NEIGHBOURS: u32 = 32;
    let mut key = key.into_iter();
    let first = key.next().unwrap_or_default();
    let mix = |hash: u64, cell: u32| (hash.rotate_left(23) ^ u64::from(cell)).wrapping_mul(ODD);
    ((key.fold(mix(0, first / NEIGHBOURS), mix) >> 32) as u32).wrapping_add(first % NEIGHBOURS)
}

/// A hash that is safe to add to others.
pub(crate) fn wide_hash(seed: u64, cells: &[u32]) -> u64 {
    cells.iter().fold(seed, |hash, &cell| {
        let product = u128::from(hash ^ u64::from(cell) << 24 ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    })
}

/// An index has no more rows than buckets.
#[inline]
fn link_bits(buckets: usize) -> u32 {
    (2 * buckets).saturating_sub(1) as u32
}

#[inline]
fn mark(hash: u32) -> u32 {
    1 << 16 << (hash >> 28)
}

impl Index<'_> {
    pub fn into_owned(self) -> Index<'static> {
        Index { heads: self.heads.into_owned().into(), earlier: self.earlier.into_owned().into() }
    }

    pub fn over(cells: &[u32], width: usize, columns: &[usize]) -> Index<'static> {
        let mut index = Index::default();
        index.catch_up(cells, width, columns);
        index
    }

    /// Takes in the rows added to the table since the last call.
    #[inline]
    pub fn catch_up(&mut self, cells: &[u32], width: usize, columns: &[usize]) {
        self.extend(cells.len() / width, |row| hash(columns.iter().map(|column| cells[row * width + column])));
    }

    /// Grows to this many rows, whatever they are.
    #[inline]
    pub fn extend(&mut self, rows: usize, hash_of: impl Fn(usize) -> u32) {
        if rows > self.heads.len() {
            let room = if self.heads.is_empty() { rows.max(16) } else { rows * 2 }.next_power_of_two();
            *self = Index { heads: vec![0; room].into(), earlier: Vec::with_capacity(room).into() };
        }
        let (heads, earlier) = (self.heads.to_mut(), self.earlier.to_mut());
        let (buckets, links) = (heads.len(), link_bits(heads.len()));
        for row in earlier.len()..rows {
            let hash = hash_of(row);
            let head = &mut heads[hash as usize & (buckets - 1)];
            earlier.push(*head & links);
            *head = (*head | mark(hash)) & !links | (row as u32 + 1);
        }
    }

    /// The link to the last row that may have this hash.
    #[inline]
    pub fn head(&self, hash: u32) -> u32 {
        let Some(&head) = self.heads.get(hash as usize & self.heads.len().wrapping_sub(1)) else { return 0 };
        let links = link_bits(self.heads.len());
        if (head | links) & mark(hash) == 0 { 0 } else { head & links }
    }

    /// The numbers of the rows that may have this hash, last first.
    #[inline]
    pub fn candidates(&self, hash: u32) -> impl Iterator<Item = usize> {
        let mut link = self.head(hash);
        std::iter::from_fn(move || {
            let row = link.checked_sub(1)? as usize;
            link = self.earlier[row];
            Some(row)
        })
    }
}

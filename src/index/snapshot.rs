//! What a snapshot holds, section by section.
//!
//! A base has every file. An overlay has the state of every file, and the facts and rows of those edited since its base.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::{LazyLock, OnceLock};
use std::{io, iter};

use ark_rules::table::Index;
use ark_rules::{INDEXES, Layer, Origin, RELATIONS, Terms};

use super::sections::{Sections, padded};
use super::survey::FileState;
use super::tables::{Column, StoredTable, WIDEST};
use crate::texts::Texts;

const HEADER: usize = 0;
const FILES: usize = 1;
/// Bytes, ends, and the two halves of an index.
const TEXTS: usize = 2;
const STORED: usize = TEXTS + 4;
/// Cells, each file's first row, each column's description, and the two halves of each column's index.
const SECTIONS_PER_TABLE: usize = 3 + 2 * WIDEST;

/// The relations of `stored.dl`.
pub static STORED_RELATIONS: LazyLock<Vec<usize>> =
    LazyLock::new(|| (0..RELATIONS.len()).filter(|&relation| RELATIONS[relation].origin == Origin::Stored).collect());

/// A query reads only the sections before this one: the records' bytes, then their ends.
fn records_section() -> usize {
    STORED + STORED_RELATIONS.len() * SECTIONS_PER_TABLE
}

/// The linked layer's tables, its indexes, then its terms and their index.
fn linked_section() -> usize {
    records_section() + 2
}

fn section_count() -> usize {
    linked_section() + RELATIONS.len() + 2 * INDEXES.len() + 3
}

/// What a snapshot is made from.
pub struct Contents<'a> {
    pub header: Header,
    pub files: Vec<FileState>,
    pub texts: Texts<'static>,
    /// One for each of [`STORED_RELATIONS`].
    pub tables: Vec<StoredTable>,
    /// One for each file; empty where an overlay leaves the file to its base.
    pub records: Vec<&'a [u8]>,
    pub linked: Layer<'static>,
}

#[derive(Clone, Copy, Default)]
pub struct Header {
    /// Tells one base from another. An overlay carries its base's.
    pub base: u64,
    /// How many sites the base has.
    pub sites: u32,
}

pub struct Snapshot {
    sections: Sections,
    /// Indexes on columns that no usual query looks up, built when one does.
    pub(super) late_indexes: Vec<[OnceLock<Index<'static>>; WIDEST]>,
    is_intact: OnceLock<bool>,
}

fn halves(index: Index<'_>) -> [Vec<u32>; 2] {
    [index.heads.into_owned(), index.earlier.into_owned()]
}

impl Snapshot {
    fn new(sections: Sections) -> Snapshot {
        Snapshot {
            sections,
            late_indexes: STORED_RELATIONS.iter().map(|_| Default::default()).collect(),
            is_intact: OnceLock::new(),
        }
    }

    pub fn build(contents: Contents<'_>) -> Snapshot {
        let Contents { header, files, texts, tables, records, mut linked } = contents;
        let mut sections = vec![
            vec![header.base as u32, (header.base >> 32) as u32, header.sites],
            files.iter().flat_map(FileState::encode).collect(),
            padded(iter::once(&*texts.bytes)),
            texts.ends.into_owned(),
        ];
        sections.extend(halves(texts.index));
        for table in tables {
            sections.extend([table.cells, table.starts, table.columns.iter().flat_map(Column::encode).collect()]);
            sections.extend(table.indexes.into_iter().flat_map(halves));
        }
        sections.push(padded(records.iter().copied()));
        let ends = records.iter().scan(0u64, |end, record| {
            *end += record.len() as u64;
            Some([*end as u32, (*end >> 32) as u32])
        });
        sections.push(ends.flatten().collect());

        // Resolving a file reads the linked layer only through its shared indexes.
        linked.tables.resize(RELATIONS.len(), Cow::default());
        linked.indexes.resize(INDEXES.len(), Index::default());
        for (relation, table) in RELATIONS.iter().zip(linked.tables) {
            let is_read = relation.indexes.iter().any(|&index| INDEXES[index].shared);
            sections.push(if is_read { table.into_owned() } else { Vec::new() });
        }
        for (key, index) in INDEXES.iter().zip(linked.indexes) {
            sections.extend(halves(if key.shared { index } else { Index::default() }));
        }
        sections.push(linked.terms.cells.into_owned());
        sections.extend(halves(linked.terms.index));
        Snapshot::new(Sections::Built(sections))
    }

    /// `None` if the file is missing, another build's, or damaged in what a query reads.
    pub fn open(path: &Path) -> Option<Snapshot> {
        Sections::open(path, section_count())
            .filter(|sections| sections.are_intact(0..records_section()))
            .map(Snapshot::new)
    }

    /// The records and the linked layer are undamaged too.
    pub fn can_be_updated(&self) -> bool {
        *self.is_intact.get_or_init(|| self.sections.are_intact(records_section()..section_count()))
    }

    pub fn write(&self, out: &mut impl io::Write) -> io::Result<()> {
        self.sections.write(section_count(), out)
    }

    pub fn header(&self) -> Header {
        let words = self.sections.get(HEADER);
        Header { base: u64::from(words[0]) | u64::from(words[1]) << 32, sites: words[2] }
    }

    pub fn files(&self) -> impl ExactSizeIterator<Item = FileState> {
        self.sections.get(FILES).as_chunks().0.iter().map(FileState::decode)
    }

    #[inline]
    fn index_at(&self, section: usize) -> Index<'_> {
        Index { heads: self.sections.get(section).into(), earlier: self.sections.get(section + 1).into() }
    }

    #[inline]
    pub fn texts(&self) -> Texts<'_> {
        Texts {
            bytes: self.sections.bytes(TEXTS).into(),
            ends: self.sections.get(TEXTS + 1).into(),
            index: self.index_at(TEXTS + 2),
        }
    }

    pub fn text_count(&self) -> u32 {
        self.sections.get(TEXTS + 1).len() as u32
    }

    #[inline]
    pub fn text(&self, number: usize) -> &str {
        crate::texts::text_at(self.sections.bytes(TEXTS), self.sections.get(TEXTS + 1), number)
    }

    /// `table` is a position in [`STORED_RELATIONS`].
    #[inline]
    pub fn cells(&self, table: usize) -> &[u32] {
        self.sections.get(STORED + table * SECTIONS_PER_TABLE)
    }

    pub fn rows_of_file(&self, table: usize, file: usize) -> Range<u32> {
        let starts = self.sections.get(STORED + table * SECTIONS_PER_TABLE + 1);
        starts[file]..starts[file + 1]
    }

    #[inline]
    pub fn column(&self, table: usize, column: usize) -> Column {
        Column::decode(&self.sections.get(STORED + table * SECTIONS_PER_TABLE + 2).as_chunks().0[column])
    }

    #[inline]
    pub fn column_index(&self, table: usize, column: usize) -> Index<'_> {
        self.index_at(STORED + table * SECTIONS_PER_TABLE + 3 + 2 * column)
    }

    pub fn record(&self, file: usize) -> &[u8] {
        let ends: &[[u32; 2]] = self.sections.get(records_section() + 1).as_chunks().0;
        let end = |file: usize| (u64::from(ends[file][0]) | u64::from(ends[file][1]) << 32) as usize;
        &self.sections.bytes(records_section())[file.checked_sub(1).map_or(0, end)..end(file)]
    }

    pub fn linked(&self) -> Layer<'_> {
        let (tables, indexes) = (linked_section(), linked_section() + RELATIONS.len());
        let terms = indexes + 2 * INDEXES.len();
        Layer {
            tables: (tables..indexes).map(|section| self.sections.get(section).into()).collect(),
            indexes: (indexes..terms).step_by(2).map(|section| self.index_at(section)).collect(),
            terms: Terms { cells: self.sections.get(terms).into(), index: self.index_at(terms + 1) },
        }
    }
}

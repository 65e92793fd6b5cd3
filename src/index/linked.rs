//! The linked layer as it is kept: what resolving a file reads of the rest of the workspace. No query reads it.

use std::path::Path;
use std::sync::OnceLock;

use ark_rules::table::Index;
use ark_rules::{INDEXES, Layer, RELATIONS, Terms};

use super::sections::{Sections, halves};

/// The tables, the two halves of each index, then the terms and their index.
pub struct Linked {
    pub sections: Sections,
    is_intact: OnceLock<bool>,
}

fn section_count() -> usize {
    RELATIONS.len() + 2 * INDEXES.len() + 3
}

impl Linked {
    /// Keeps only what the shared indexes reach.
    pub fn new(layer: Layer<'static>) -> Linked {
        let mut sections = Vec::with_capacity(section_count());
        for (relation, table) in RELATIONS.iter().zip(layer.tables) {
            let is_read = relation.indexes.iter().any(|&index| INDEXES[index].shared);
            sections.push(if is_read { table.into_owned() } else { Vec::new() });
        }
        for (key, index) in INDEXES.iter().zip(layer.indexes) {
            sections.extend(halves(if key.shared { index } else { Index::default() }));
        }
        sections.push(layer.terms.cells.into_owned());
        sections.extend(halves(layer.terms.index));
        Linked { sections: Sections::Built(sections), is_intact: OnceLock::new() }
    }

    pub fn open(path: &Path) -> Option<Linked> {
        Some(Linked { sections: Sections::open(path, section_count())?, is_intact: OnceLock::new() })
    }

    pub fn is_intact(&self) -> bool {
        *self.is_intact.get_or_init(|| self.sections.are_intact(0..section_count()))
    }

    pub fn layer(&self) -> Layer<'_> {
        let terms = RELATIONS.len() + 2 * INDEXES.len();
        Layer {
            tables: (0..RELATIONS.len()).map(|section| self.sections.get(section).into()).collect(),
            indexes: (RELATIONS.len()..terms).step_by(2).map(|section| self.sections.index(section)).collect(),
            terms: Terms { cells: self.sections.get(terms).into(), index: self.sections.index(terms + 1) },
        }
    }
}

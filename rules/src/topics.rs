//! What a file's run asked of the linked layer, and where two linked layers differ. Together they say which files an
//! edit elsewhere can affect. A topic stands for a group of keys, so a miss is covered as well as a hit.

use std::cell::{Cell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cell::{self, LINK_NODE};
use crate::table::{hash, wide_hash};
use crate::{INDEXES, Layer, RELATIONS};

/// This many link nodes in a row share a topic. Files' nodes should start at multiples of it.
pub const NODES_PER_TOPIC: u32 = 32;

#[inline]
fn topic(first: u32, key_hash: impl FnOnce() -> u32) -> u32 {
    if cell::tag(first) == LINK_NODE { first & !(NODES_PER_TOPIC - 1) } else { key_hash() }
}

/// The topics that one run has looked up.
pub(crate) struct Lookups {
    /// Most lookups repeat a recent topic, and stop here.
    recent: [Cell<u64>; 256],
    topics: RefCell<Vec<u32>>,
}

impl Default for Lookups {
    fn default() -> Lookups {
        Lookups { recent: [const { Cell::new(u64::MAX) }; 256], topics: RefCell::default() }
    }
}

impl Lookups {
    #[inline]
    pub fn note(&self, first: u32, key_hash: u32) {
        let topic = topic(first, || key_hash);
        if self.recent[(topic / NODES_PER_TOPIC) as usize % 256].replace(topic.into()) != u64::from(topic) {
            self.topics.borrow_mut().push(topic);
        }
    }

    pub fn take(&self) -> Vec<u32> {
        let mut topics = self.topics.take();
        topics.sort_unstable();
        topics.dedup();
        topics
    }
}

/// For each topic, a hash of all the rows that looking it up can find, whatever their order.
pub struct Digest(FxHashMap<u32, u64>);

impl Digest {
    pub fn of(layer: &Layer<'_>) -> Digest {
        let mut sums = FxHashMap::<u32, u64>::default();
        for (number, key) in (0..).zip(INDEXES).filter(|(_, key)| key.shared) {
            for row in layer.tables[key.relation].chunks_exact(RELATIONS[key.relation].width()) {
                let topic = topic(row[key.columns[0]], || hash(key.columns.iter().map(|&column| row[column])));
                let sum = sums.entry(topic).or_default();
                *sum = sum.wrapping_add(wide_hash(number, row));
            }
        }
        Digest(sums)
    }

    /// The topics whose rows differ. Both layers must number their texts, nodes and terms alike.
    pub fn differences(&self, other: &Digest) -> FxHashSet<u32> {
        let topics = self.0.keys().chain(other.0.keys());
        topics.filter(|topic| self.0.get(topic) != other.0.get(topic)).copied().collect()
    }
}

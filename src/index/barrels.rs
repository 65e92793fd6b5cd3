//! Bounds chains of `export *` and `import *`. Each link offers every name below it, so a chain costs the square of its length.

use ark_rules::{Facts, id};
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_LINKS: u32 = 100;

pub const TOO_LONG: &str = "it passes on names from a chain of more than 100 files, which is not followed";

/// The relations that pass on all of a module's names: each one's column of the file. The specifier is the last of three.
const STARS: [(usize, usize); 2] = [(id::EXPORT_ALL, 1), (id::STAR_IMPORT, 0)];

/// A file and a specifier.
type Link = [u32; 2];

/// Drops the links that would make a chain too long, and gives the files that they are in.
pub fn shorten(facts: &mut Facts) -> Vec<u32> {
    let rows = |relation: usize| facts.tables[relation].as_chunks::<3>().0;
    let links = STARS.iter().flat_map(|&(relation, file)| rows(relation).iter().map(move |row| [row[file], row[2]]));
    let links: FxHashSet<Link> = links.collect();
    let followed: Vec<_> = rows(id::MODULE_SCOPE).iter().filter(|row| links.contains(&row[..2])).collect();
    let mut chains = Chains::default();
    followed
        .iter()
        .for_each(|&&[file, specifier, target]| chains.next.entry(file).or_default().push([specifier, target]));
    followed.iter().for_each(|row| _ = chains.length(row[0]));

    for (relation, file) in STARS {
        let rows = facts.tables[relation].as_chunks::<3>().0.iter();
        facts.tables[relation] =
            rows.filter(|row| !chains.cut.contains(&[row[file], row[2]])).flatten().copied().collect();
    }
    let files: FxHashSet<u32> = chains.cut.iter().map(|[file, _]| *file).collect();
    files.into_iter().collect()
}

#[derive(Default)]
struct Chains {
    /// Each file's specifiers, with what they name.
    next: FxHashMap<u32, Vec<[u32; 2]>>,
    lengths: FxHashMap<u32, u32>,
    cut: FxHashSet<Link>,
}

impl Chains {
    /// The links in the longest chain that starts at the file.
    fn length(&mut self, file: u32) -> u32 {
        // Taking the file's links ends a cycle.
        for [specifier, target] in self.next.remove(&file).unwrap_or_default() {
            match self.length(target) + 1 {
                length @ ..=MAX_LINKS => {
                    _ = self.lengths.entry(file).and_modify(|it| *it = length.max(*it)).or_insert(length)
                }
                _ => _ = self.cut.insert([file, specifier]),
            }
        }
        self.lengths.get(&file).copied().unwrap_or(0)
    }
}

//! The container of a snapshot: numbered arrays of `u32`, each with a checksum, in memory or mapped from a file.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use ark_rules::table::Index;
use memmap2::Mmap;
use xxhash_rust::xxh3::xxh3_64;

/// Starts every file. It differs between builds whose indexes could differ.
const SIGNATURE: &str = concat!("ark index\n\0\0\0\0\0\0", env!("ARK_BUILD"));

/// Where a section lies in its file, in bytes, and its checksum.
type Place = [u64; 3];

pub enum Sections {
    Built(Vec<Vec<u32>>),
    Mapped { map: Mmap, places: Vec<Place> },
}

/// Bytes as a section.
pub fn padded<'a>(parts: impl Iterator<Item = &'a [u8]> + Clone) -> Vec<u32> {
    let mut words = vec![0u32; parts.clone().map(<[u8]>::len).sum::<usize>().div_ceil(4)];
    let mut room: &mut [u8] = bytemuck::cast_slice_mut(&mut words);
    parts.for_each(|part| room.write_all(part).expect("the room was measured"));
    words
}

/// An index as two sections.
pub fn halves(index: Index<'_>) -> [Vec<u32>; 2] {
    [index.heads.into_owned(), index.earlier.into_owned()]
}

impl Sections {
    /// `None` unless this build wrote the file, with this many sections, and its table of contents is whole.
    pub fn open(path: &Path, count: usize) -> Option<Sections> {
        let file = File::open(path).ok()?;
        // SAFETY: snapshots are never changed in place; a new one takes the old one's name.
        let map = unsafe { Mmap::map(&file) }.ok()?;
        let (table, rest) = map.strip_prefix(SIGNATURE.as_bytes())?.split_at_checked(count * size_of::<Place>())?;
        let places: Vec<Place> = bytemuck::try_cast_slice(table).ok()?.to_vec();
        let is_whole = rest.starts_with(&xxh3_64(table).to_ne_bytes()) && places.last()?[1] == map.len() as u64;
        is_whole.then_some(Sections::Mapped { map, places })
    }

    #[inline]
    pub fn get(&self, section: usize) -> &[u32] {
        match self {
            Sections::Built(sections) => &sections[section],
            Sections::Mapped { map, places } => {
                bytemuck::cast_slice(&map[places[section][0] as usize..places[section][1] as usize])
            }
        }
    }

    pub fn bytes(&self, section: usize) -> &[u8] {
        bytemuck::cast_slice(self.get(section))
    }

    /// The index whose [`halves`] start at this section.
    #[inline]
    pub fn index(&self, section: usize) -> Index<'_> {
        Index { heads: self.get(section).into(), earlier: self.get(section + 1).into() }
    }

    /// The sections hold what was written. Nothing else checks what is read from them.
    pub fn are_intact(&self, mut sections: Range<usize>) -> bool {
        match self {
            Sections::Built(_) => true,
            Sections::Mapped { places, .. } => {
                sections.all(|section| xxh3_64(self.bytes(section)) == places[section][2])
            }
        }
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let count = match self {
            Sections::Built(sections) => sections.len(),
            Sections::Mapped { places, .. } => places.len(),
        };
        let mut end = (SIGNATURE.len() + count * size_of::<Place>() + size_of::<u64>()) as u64;
        let places: Vec<Place> = (0..count)
            .map(|section| {
                let (start, bytes) = (end, self.bytes(section));
                end += bytes.len() as u64;
                [start, end, xxh3_64(bytes)]
            })
            .collect();
        let table: &[u8] = bytemuck::cast_slice(&places);
        out.write_all(&[SIGNATURE.as_bytes(), table, &xxh3_64(table).to_ne_bytes()].concat())?;
        (0..count).try_for_each(|section| out.write_all(self.bytes(section)))
    }
}

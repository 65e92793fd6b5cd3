//! One file's facts as bytes. A record needs nothing outside itself, so it is kept for as long as the file's content is.

use ark_rules::cell::{self, BODY_NODE, LINK_NODE, SITE, TEXT};
use ark_rules::{Facts, RELATIONS};
use xxhash_rust::xxh3::Xxh3;

use crate::extract::FileFacts;
use crate::texts::Stacked;

/// A record, read as far as its parts.
pub struct Record<'a> {
    pub link_nodes: u32,
    pub body_nodes: u32,
    pub sites: u32,
    pub facts: u32,
    text_lengths: &'a [u8],
    text_bytes: &'a str,
    pub link: Part<'a>,
    pub body: Part<'a>,
}

/// The link facts or the body facts of a record.
#[derive(Clone, Copy)]
pub struct Part<'a>(&'a [u8]);

/// Where a file's own numbering falls in the index's.
#[derive(Debug, Clone, Default)]
pub struct Placement {
    /// The cell of each of the record's texts.
    pub texts: Vec<u32>,
    pub link_nodes: u32,
    pub body_nodes: u32,
    pub sites: u32,
}

pub fn encode(facts: &FileFacts) -> Vec<u8> {
    let mut lengths = Vec::new();
    facts.texts.iter().for_each(|text| put(&mut lengths, text.len() as u32));
    let parts: [&[u8]; 4] = [&lengths, &facts.texts.bytes, &encode_tables(&facts.link), &encode_tables(&facts.body)];
    let mut bytes = Vec::with_capacity(parts.iter().map(|part| part.len() + 8).sum());
    let tables = [&facts.link, &facts.body].into_iter().flat_map(|part| part.tables.iter().zip(RELATIONS));
    let rows: usize = tables.map(|(table, relation)| table.len() / relation.width()).sum();
    [facts.link_nodes, facts.body_nodes, facts.sites, rows as u32].into_iter().for_each(|count| put(&mut bytes, count));
    for part in parts {
        put(&mut bytes, part.len() as u32);
        bytes.extend_from_slice(part);
    }
    bytes
}

/// Equal for two versions of a file exactly when their link facts are.
pub fn link_hash(facts: &FileFacts) -> u64 {
    let mut hasher = Xxh3::new();
    let mut words = Vec::new();
    for table in &facts.link.tables {
        words.clear();
        words.push(table.len() as u64);
        words.extend(table.iter().map(|&cell| match cell::tag(cell) {
            TEXT => xxhash_rust::xxh3::xxh3_64(facts.texts.get(cell::ordinal(cell)).as_bytes()),
            _ => u64::from(cell),
        }));
        hasher.update(bytemuck::cast_slice(&words));
    }
    hasher.digest()
}

fn encode_tables(facts: &Facts) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(facts.tables.iter().map(Vec::len).sum::<usize>() * 2);
    for (relation, table) in facts.tables.iter().enumerate().filter(|(_, table)| !table.is_empty()) {
        put(&mut bytes, relation as u32);
        put(&mut bytes, table.len() as u32);
        // With the tag at the low end, most cells take two bytes.
        table.iter().for_each(|cell| put(&mut bytes, cell.rotate_left(3)));
    }
    bytes
}

fn put(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

#[inline]
fn take(bytes: &mut &[u8]) -> u32 {
    let (mut number, mut shift) = (0, 0);
    while let Some((&byte, rest)) = bytes.split_first() {
        *bytes = rest;
        number |= u32::from(byte & 0x7f) << shift;
        shift += 7;
        if byte < 0x80 {
            break;
        }
    }
    number
}

impl<'a> Record<'a> {
    /// The bytes must be those that [`encode`] gave.
    pub fn read(mut bytes: &'a [u8]) -> Record<'a> {
        let [link_nodes, body_nodes, sites, facts] = [(); 4].map(|()| take(&mut bytes));
        let [text_lengths, text_bytes, link, body] = [(); 4].map(|()| {
            let length = take(&mut bytes) as usize;
            bytes.split_off(..length).unwrap_or_default()
        });
        let text_bytes = std::str::from_utf8(text_bytes).unwrap_or_default();
        Record { link_nodes, body_nodes, sites, facts, text_lengths, text_bytes, link: Part(link), body: Part(body) }
    }

    /// Numbers its texts among the index's, and its link nodes from this one.
    pub fn placed(&self, link_nodes: u32, texts: &mut Stacked<'_>) -> Placement {
        let texts = self.texts().map(|text| TEXT | texts.intern(text)).collect();
        Placement { texts, link_nodes, ..Placement::default() }
    }

    fn texts(&self) -> impl Iterator<Item = &'a str> {
        let (mut lengths, mut rest) = (self.text_lengths, self.text_bytes);
        std::iter::from_fn(move || {
            let (text, after) = rest.split_at_checked((!lengths.is_empty()).then(|| take(&mut lengths))? as usize)?;
            rest = after;
            Some(text)
        })
    }
}

impl Part<'_> {
    /// Appends the rows, renumbered.
    pub fn append_to(self, facts: &mut Facts, placement: &Placement) {
        let mut bytes = self.0;
        while !bytes.is_empty() {
            let (relation, length) = (take(&mut bytes) as usize, take(&mut bytes));
            facts.tables[relation].extend((0..length).map(|_| {
                let cell = take(&mut bytes).rotate_right(3);
                match cell::tag(cell) {
                    TEXT => placement.texts[cell::ordinal(cell)],
                    LINK_NODE => cell + placement.link_nodes,
                    BODY_NODE => cell + placement.body_nodes,
                    SITE => cell + placement.sites,
                    _ => cell,
                }
            }));
        }
    }
}

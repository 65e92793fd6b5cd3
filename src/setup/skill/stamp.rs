//! A checksum inside each file that ark writes, which tells its own text from a user's edit.

use std::sync::LazyLock;

use regex::Regex;
use xxhash_rust::xxh3::xxh3_64;

/// Stands in a text where its checksum goes.
pub(super) const BLANK: &str = "ark-checksum: \"\"";

static STAMP: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"ark-checksum: "[0-9a-f]*""#).expect("it is valid"));

pub(super) fn stamped(text: &str) -> String {
    let checksum = xxh3_64(STAMP.replace(text, BLANK).as_bytes());
    STAMP.replace(text, format!("ark-checksum: \"{checksum:016x}\"")).into_owned()
}

pub(super) fn is_intact(text: &str) -> bool {
    STAMP.is_match(text) && stamped(text) == text
}

/// Git and editors change line ends unasked, which is no edit.
pub(super) fn normalised(text: &str) -> String {
    text.trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

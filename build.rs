//! Fingerprints all that decides what an index holds, so that one build never reads another's cache.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

const INPUTS: [&str; 8] =
    ["rules", "src/extract", "src/modules", "src/index", "src/workspace", "src/texts.rs", "Cargo.toml", "Cargo.lock"];

fn main() {
    let mut hasher = DefaultHasher::new();
    for input in INPUTS {
        println!("cargo::rerun-if-changed={input}");
        hash(Path::new(input), &mut hasher);
    }
    println!("cargo::rustc-env=ARK_BUILD={:016x}", hasher.finish());
}

fn hash(path: &Path, hasher: &mut DefaultHasher) {
    let mut entries: Vec<_> = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.sort();
    entries.iter().for_each(|entry| hash(entry, hasher));
    fs::read(path).ok().hash(hasher);
}

//! From a path in a folder that a build would fill, back to its source.

use rustc_hash::FxHashMap;

use crate::modules::{Manifests, join};

/// The endings that a build writes, each with the endings of its likeliest sources.
const ENDINGS: [(&str, &[&str]); 7] = [
    (".d.ts", &[]),
    (".d.mts", &[".mts", ".mjs"]),
    (".d.cts", &[".cts", ".cjs"]),
    (".js", &[]),
    (".jsx", &[]),
    (".mjs", &[".mts", ".mjs"]),
    (".cjs", &[".cts", ".cjs"]),
];
const SOURCE_ENDINGS: [&str; 5] = [".ts", ".tsx", ".js", ".jsx", ".d.ts"];

/// Folders that builds put one kind of output in, as in `dist/esm5`, less any digits.
const FORMATS: [&str; 14] =
    ["browser", "cjs", "commonjs", "dts", "es", "esm", "fesm", "lib", "mjs", "module", "node", "src", "types", "umd"];

/// For each output folder, the folders that it may be built from, likeliest first.
#[derive(Default)]
pub(super) struct Outputs(FxHashMap<String, Vec<String>>);

impl Outputs {
    pub(super) fn add(&mut self, output: String, sources: &[String]) {
        self.0.entry(output).or_default().extend_from_slice(sources);
    }

    pub(super) fn source_file(&self, path: &str, manifests: &Manifests) -> Option<String> {
        self.counterparts(path).find_map(|path| {
            let built = ENDINGS.iter().find_map(|(ending, sources)| Some((path.strip_suffix(ending)?, sources)));
            let Some((stem, endings)) = built else { return manifests.is_file(&path).then_some(path) };
            let mut sources = endings.iter().chain(&SOURCE_ENDINGS).map(|ending| format!("{stem}{ending}"));
            sources.find(|source| manifests.is_file(source))
        })
    }

    pub(super) fn is_folder(&self, path: &str, manifests: &Manifests) -> bool {
        self.counterparts(path).any(|path| manifests.is_folder(&path))
    }

    /// The same place in each source folder, taking the innermost output folder first.
    fn counterparts<'a>(&'a self, path: &'a str) -> impl Iterator<Item = String> {
        let splits = path.rmatch_indices('/').map(|(slash, _)| (&path[..slash], &path[slash + 1..]));
        let outputs =
            [(path, "")].into_iter().chain(splits).filter_map(|(folder, rest)| Some((self.0.get(folder)?, rest)));
        outputs.flat_map(|(sources, rest)| {
            std::iter::successors(Some(rest), |rest| without_format(rest))
                .flat_map(|rest| sources.iter().filter_map(move |source| join(source, rest)))
        })
    }
}

fn without_format(path: &str) -> Option<&str> {
    let (first, rest) = path.split_once('/').unwrap_or((path, ""));
    FORMATS.contains(&first.trim_end_matches(|last: char| last.is_ascii_digit())).then_some(rest)
}

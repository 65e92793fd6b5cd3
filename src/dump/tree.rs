//! Sorted paths, drawn as a tree.

use std::iter;

use crate::render::escape;

/// A move from one folder to a neighbouring one.
pub(super) enum Step<'a> {
    Leave,
    Enter(&'a str),
}

/// The moves from one file's folder to another's. The path `""` stands in the top folder.
pub(super) fn steps<'a>(from: &str, to: &'a str) -> impl Iterator<Item = Step<'a>> {
    let shared = shared_depth(from, to);
    iter::repeat_with(|| Step::Leave)
        .take(folders(from).count() - shared)
        .chain(folders(to).skip(shared).map(Step::Enter))
}

fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.split_inclusive('/').filter_map(|step| step.strip_suffix('/'))
}

fn shared_depth(one: &str, other: &str) -> usize {
    folders(one).zip(folders(other)).take_while(|(one, other)| one == other).count()
}

/// The tree with box-drawing lines, and a `/` after each folder.
pub fn text(paths: &[&str]) -> String {
    // Drawn from the bottom up, when it is known at each depth whether a sibling follows.
    let (mut lines, mut has_sibling_below) = (Vec::new(), Vec::new());
    for (index, path) in paths.iter().enumerate().rev() {
        let shared = index.checked_sub(1).map_or(0, |above| shared_depth(paths[above], path));
        let names: Vec<_> = path.split_inclusive('/').collect();
        for (depth, name) in names.iter().enumerate().skip(shared).rev() {
            has_sibling_below.resize(depth + 1, false);
            let mut line: String =
                has_sibling_below[..depth].iter().map(|&more| if more { "│   " } else { "    " }).collect();
            line.extend([if has_sibling_below[depth] { "├── " } else { "└── " }, &escape::line(name), "\n"]);
            has_sibling_below[depth] = true;
            lines.push(line);
        }
    }
    lines.into_iter().rev().collect()
}

/// The tree as one line of JSON: each node has a `name`, a `type` and, for a folder, `children`.
pub fn json(top: &str, paths: &[&str]) -> String {
    let node = |json: &mut String, name: &str, rest: &str| {
        let comma = if json.ends_with('}') { "," } else { "" };
        json.extend([comma, r#"{"name":"#, &escape::json(&serde_json::json!(name).to_string()), rest]);
    };
    const FOLDER: &str = r#","type":"directory","children":["#;
    let (mut json, mut previous) = (String::new(), "");
    node(&mut json, top, FOLDER);
    for path in paths {
        for step in steps(previous, path) {
            match step {
                Step::Leave => json.push_str("]}"),
                Step::Enter(name) => node(&mut json, name, FOLDER),
            }
        }
        node(&mut json, path.rsplit('/').next().unwrap_or(path), r#","type":"file"}"#);
        previous = path;
    }
    json + &"]}".repeat(folders(previous).count() + 1)
}

//! The ignore files in force in a folder, and what counts as an installed dependency.

use std::path::Path;
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::read::read_control_file;
use super::root::is_repository;

/// A stack of files in gitignore syntax, in which the innermost that matches decides.
#[derive(Clone, Default)]
pub(super) struct Ignores(Option<Arc<Layer>>);

struct Layer {
    patterns: Gitignore,
    base: Base,
    outer: Ignores,
}

/// Where an ignore file's patterns start from.
enum Base {
    /// A folder in the workspace, by the length of its path with the closing slash.
    Within(usize),
    /// A folder above the root, by the path from there to the root.
    Above(String),
}

impl Ignores {
    /// The `.gitignore` files above the root, up to the top of its repository if it is in one.
    pub(super) fn above(root: &Path) -> Self {
        let mut folders = Vec::new();
        for folder in root.ancestors() {
            folders.push(folder);
            if is_repository(folder) {
                break;
            }
        }
        let mut ignores = Self::default();
        for folder in folders.into_iter().skip(1).rev() {
            let steps = root.components().skip(folder.components().count());
            let descent: String = steps.map(|step| format!("{}/", step.as_os_str().to_string_lossy())).collect();
            for name in [".git/info/exclude", ".gitignore"] {
                let Ok(text) = read_control_file(&folder.join(name)) else { continue };
                let Ok(patterns) = compile(&text) else { continue };
                // A catch-all, as in a dotfiles repository, would hide the very folder that was asked for.
                if !patterns.matched(format!("{descent}\u{1}"), false).is_ignore() {
                    ignores = ignores.push(patterns, Base::Above(descent.clone()));
                }
            }
        }
        ignores
    }

    /// Adds the text of an ignore file in `folder`, which is empty or ends with a slash.
    pub(super) fn with(&self, text: &str, folder: &str) -> Result<Self, ignore::Error> {
        Ok(self.push(compile(text)?, Base::Within(folder.len())))
    }

    fn push(&self, patterns: Gitignore, base: Base) -> Self {
        if patterns.is_empty() {
            return self.clone();
        }
        Self(Some(Arc::new(Layer { patterns, base, outer: self.clone() })))
    }

    pub(super) fn excludes(&self, path: &str, is_folder: bool) -> bool {
        let mut ignores = self;
        while let Some(layer) = &ignores.0 {
            let verdict = match &layer.base {
                Base::Within(length) => layer.patterns.matched(&path[*length..], is_folder),
                Base::Above(descent) => layer.patterns.matched(format!("{descent}{path}"), is_folder),
            };
            match verdict {
                Match::None => ignores = &layer.outer,
                decided => return decided.is_ignore(),
            }
        }
        false
    }
}

fn compile(text: &str) -> Result<Gitignore, ignore::Error> {
    let mut builder = GitignoreBuilder::new(".");
    for line in text.lines() {
        // As in git, a malformed pattern matches nothing and the others still apply.
        builder.add_line(None, line).ok();
    }
    builder.build()
}

/// Whether a package manager made the folder, judged by its name and by what it `holds`.
pub(super) fn is_installed(name: &str, holds: impl Fn(&str) -> bool) -> bool {
    match name {
        "node_modules" | "bower_components" | "jspm_packages" | "__pypackages__" => true,
        "vendor" => holds("modules.txt") || (holds("autoload.php") && holds("composer")),
        _ => holds("pyvenv.cfg") || holds("conda-meta"),
    }
}

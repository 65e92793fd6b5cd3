//! Manifests: from an import's specifier to the file it names, with nothing installed.

#[cfg(test)]
mod expectations;
pub mod go;
mod manifests;
pub mod php;
pub mod python;
pub mod typescript;

pub use manifests::{Manifests, ancestors, has_extension, join, parent};

/// What a specifier names.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Resolution {
    /// A workspace file, by its root-relative path.
    File(String),
    /// A scope of the workspace that is not one file: a Go package, a Python namespace package.
    Scope(String),
    /// An outside package or standard-library module, without its subpath.
    Package(String),
    /// Something that should be in the workspace and is not.
    Missing,
}

/// One language family's way of finding modules.
pub trait ModuleResolver: Sync {
    fn resolve(&self, importer: &str, specifier: &str) -> Resolution;

    /// Gives the rules facts about the layout as a whole: rows of texts, each with its relation's id in `schema.dl`.
    fn layout(&self, _emit: &mut dyn FnMut(usize, &[&str])) {}
}

//! Python's modules: dotted names, sought in the folders that would be on `sys.path`.

mod projects;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use ark_rules::id;
use projects::{Project, Root};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Manifests, ModuleResolver, Resolution, ancestors, join, parent};

static STANDARD_LIBRARY: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("standard_library.txt").split_ascii_whitespace().collect());

pub fn resolver(manifests: &Manifests) -> Box<dyn ModuleResolver + '_> {
    let mut resolver = Resolver {
        folders: BTreeMap::new(),
        projects: projects::read_all(manifests),
        shared: FxHashMap::default(),
        merged: FxHashMap::default(),
        manifests,
    };
    manifests.files().for_each(|path| resolver.add_file(path));
    resolver.share_roots();
    Box::new(resolver)
}

/// What a name in a folder stands for.
#[derive(Clone, Copy, PartialEq)]
enum Module<'m> {
    File(&'m str),
    Folder(&'m str),
}

#[derive(Default)]
struct Folder<'m> {
    /// Its `__init__` file. Without one it is a namespace package, or no package at all.
    initialiser: Option<&'m str>,
    files: BTreeMap<&'m str, &'m str>,
    folders: BTreeMap<&'m str, &'m str>,
}

struct Resolver<'m> {
    manifests: &'m Manifests,
    /// Those with Python files below them.
    folders: BTreeMap<&'m str, Folder<'m>>,
    projects: BTreeMap<&'m str, Project>,
    /// For each top-level name, the roots that offer it to other projects.
    shared: FxHashMap<String, Vec<Root>>,
    /// For each portion of a namespace package that several projects fill, the first portion.
    merged: FxHashMap<&'m str, &'m str>,
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

impl<'m> Resolver<'m> {
    /// Paths come in order, so a module is seen before its stub.
    fn add_file(&mut self, path: &'m str) {
        let Some((name, "py" | "pyi" | "pyw")) = file_name(path).rsplit_once('.') else { return };
        let folder = self.folders.entry(parent(path)).or_default();
        match name {
            "__init__" => folder.initialiser.get_or_insert(path),
            _ => folder.files.entry(name).or_insert(path),
        };
        for inner in ancestors(path).filter(|folder| !folder.is_empty()) {
            if self.folders.entry(parent(inner)).or_default().folders.insert(file_name(inner), inner).is_some() {
                break;
            }
        }
    }

    fn share_roots(&mut self) {
        let mut portions: BTreeMap<String, Vec<&'m str>> = BTreeMap::new();
        for root in self.projects.values().flat_map(|project| &project.roots) {
            let Some((&path, _)) = self.folders.get_key_value(root.folder.as_str()) else { continue };
            let names = match root.package.split('.').next().filter(|name| !name.is_empty()) {
                Some(name) => vec![name],
                // A loose file beside a manifest is that project's script more often than its product.
                None => (self.children(path))
                    .filter(|(_, module)| matches!(module, Module::Folder(_)) || !self.projects.contains_key(path))
                    .map(|(name, _)| name)
                    .collect(),
            };
            names.into_iter().for_each(|name| self.shared.entry(name.to_owned()).or_default().push(root.clone()));

            let mut pending = vec![(root.package.clone(), path)];
            while let Some((package, folder)) = pending.pop() {
                for (name, module) in self.children(folder) {
                    let Module::Folder(inner) = module else { continue };
                    if self.is_namespace(module) && !self.projects.contains_key(inner) {
                        portions.entry(format!("{package}.{name}")).or_default().push(inner);
                        pending.push((format!("{package}.{name}"), inner));
                    }
                }
            }
        }
        for folders in portions.into_values().filter(|folders| folders.len() > 1) {
            // Folders that hold the same module are namesakes, such as each project's `tests`.
            let mut seen = FxHashSet::default();
            let children = folders.iter().flat_map(|folder| self.children(folder));
            if children.filter(|(_, module)| !self.is_namespace(*module)).all(|(name, _)| seen.insert(name)) {
                self.merged.extend(folders.iter().map(|&folder| (folder, folders[0])));
            }
        }
    }

    fn is_namespace(&self, module: Module<'m>) -> bool {
        matches!(module, Module::Folder(folder) if self.folders[folder].initialiser.is_none())
    }

    /// A regular package hides a module of its name, and that hides a namespace package.
    fn child(&self, folder: &str, name: &str) -> Option<Module<'m>> {
        let folder = self.folders.get(folder)?;
        let package = folder.folders.get(name).map(|inner| Module::Folder(inner));
        let file = folder.files.get(name).map(|file| Module::File(file));
        package.filter(|package| !self.is_namespace(*package)).or(file).or(package)
    }

    fn children(&self, path: &'m str) -> impl Iterator<Item = (&'m str, Module<'m>)> {
        let folder = &self.folders[path];
        let names = folder.folders.keys().chain(folder.files.keys().filter(|name| !folder.folders.contains_key(*name)));
        names.filter_map(move |&name| Some((name, self.child(path, name)?)))
    }

    fn find(&self, folder: &str, dotted: &str) -> Option<Module<'m>> {
        let start = Module::Folder(self.folders.get_key_value(folder)?.0);
        dotted.split('.').filter(|name| !name.is_empty()).try_fold(start, |module, name| match module {
            Module::Folder(folder) => self.child(folder, name),
            Module::File(_) => None,
        })
    }

    fn find_in(&self, root: &Root, specifier: &str) -> Option<Module<'m>> {
        let rest = specifier.strip_prefix(&root.package)?;
        let is_whole = root.package.is_empty() || rest.is_empty() || rest.starts_with('.');
        self.find(&root.folder, rest).filter(|_| is_whole)
    }

    fn resolution(&self, module: Module<'m>) -> Resolution {
        match module {
            Module::File(file) => Resolution::File(file.to_owned()),
            Module::Folder(folder) => match self.folders[folder].initialiser {
                Some(file) => Resolution::File(file.to_owned()),
                None => Resolution::Scope(format!("{}/", self.merged.get(folder).unwrap_or(&folder))),
            },
        }
    }

    /// The module that a stub describes.
    fn described_by<'p>(&self, stub: &'p str) -> Option<&'p str> {
        stub.strip_suffix('i').filter(|module| module.ends_with(".py") && self.manifests.is_file(module))
    }

    fn relative(&self, importer: &str, specifier: &str) -> Option<Module<'m>> {
        let dotted = specifier.trim_start_matches('.');
        self.find(&join(parent(importer), &"../".repeat(specifier.len() - dotted.len() - 1))?, dotted)
    }

    /// The projects that hold the file, the nearest first.
    fn projects_of<'s>(&'s self, file: &'s str) -> impl Iterator<Item = &'s Project> {
        ancestors(file).filter_map(|folder| self.projects.get(folder))
    }

    /// The roots that the importer's own projects and folders put on the path, in the order to try them.
    fn own_roots(&self, importer: &str, takes_plain_folders: bool) -> Vec<Root> {
        // Below a source root, a folder with no `__init__` is a namespace package, and never itself on the path.
        let is_in_sources = |folder: &str| {
            let mut roots = self.projects_of(importer).flat_map(|project| &project.roots);
            roots.any(|root| root.holds_only_packages && ancestors(folder).any(|outer| outer == root.folder))
        };
        let mut roots = Vec::new();
        for folder in ancestors(importer) {
            let is_plain = || self.find(folder, "").is_some_and(|module| self.is_namespace(module));
            match self.projects.get(folder) {
                Some(project) => roots.extend(project.roots.iter().cloned()),
                // A script, or a test runner, puts its own folder on the path.
                None if takes_plain_folders && is_plain() && !is_in_sources(folder) => roots.push(Root::at(folder)),
                None => {}
            }
        }
        roots
    }

    fn absolute(&self, importer: &str, specifier: &str) -> Resolution {
        let top = specifier.split('.').next().unwrap_or(specifier);
        let is_standard = STANDARD_LIBRARY.contains(top);
        // An installed package wins over a mere folder of its name.
        let is_installed = is_standard || self.projects_of(importer).any(|project| project.requires(top));
        let is_regular = |root: &Root| {
            self.find_in(root, top).is_some_and(|module| module != Module::File(importer) && !self.is_namespace(module))
        };
        let find = |root: &Root| {
            let module =
                self.find_in(root, specifier).filter(|it| *it != Module::File(importer) || specifier != top)?;
            (is_regular(root) || !(is_standard || (is_installed && self.is_namespace(module)))).then_some(module)
        };

        let own = self.own_roots(importer, !is_installed);
        if let Some(module) = own.iter().filter_map(find).find(|module| !self.is_namespace(*module)) {
            return self.resolution(module);
        }
        // Of other projects that have the module, only one that is nearer than the rest can be meant.
        let others = self.shared.get(top).filter(|_| !is_standard).map_or(&[][..], Vec::as_slice);
        let nearness =
            |root: &Root| root.folder.split('/').zip(importer.split('/')).take_while(|(a, b)| a == b).count();
        let mut regular: Vec<_> = (others.iter().filter_map(|root| Some((nearness(root), find(root)?))))
            .filter(|(_, module)| !self.is_namespace(*module))
            .collect();
        regular.sort_by_key(|(nearness, _)| std::cmp::Reverse(*nearness));
        regular.dedup();
        let shared = others.iter().filter(|root| root.holds_only_packages || specifier != top || is_regular(root));
        match (&regular[..], own.iter().chain(shared).find_map(find)) {
            ([(first, _), (second, _), ..], _) if first == second => Resolution::Missing,
            (&[(_, module), ..], _) | (_, Some(module)) => self.resolution(module),
            _ if own.iter().chain(others).any(is_regular) => Resolution::Missing,
            _ => Resolution::Package(top.to_owned()),
        }
    }
}

impl ModuleResolver for Resolver<'_> {
    /// The empty specifier names the importer's own module.
    fn resolve(&self, importer: &str, specifier: &str) -> Resolution {
        if specifier.is_empty() {
            Resolution::File(self.described_by(importer).unwrap_or(importer).to_owned())
        } else if specifier.starts_with('.') {
            self.relative(importer, specifier).map_or(Resolution::Missing, |module| self.resolution(module))
        } else {
            self.absolute(importer, specifier)
        }
    }

    fn layout(&self, emit: &mut dyn FnMut(usize, &[&str])) {
        for &folder in self.folders.keys() {
            let (Resolution::File(package) | Resolution::Scope(package)) = self.resolution(Module::Folder(folder))
            else {
                continue;
            };
            for (name, module) in self.children(folder) {
                let child = self.resolution(module);
                if let Resolution::File(file) = &child {
                    emit(id::MODULE_FILE, &[file]);
                }
                if let Resolution::File(child) | Resolution::Scope(child) = &child {
                    emit(id::SUBMODULE, &[&package, name, child]);
                }
            }
        }
        for stub in self.manifests.files() {
            self.described_by(stub).into_iter().for_each(|module| emit(id::STUB_OF, &[stub, module]));
        }
    }
}

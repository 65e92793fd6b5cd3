//! From a Go import path to the folder of its package, by `go.mod`, `go.work` and `replace`.

mod directives;

use rustc_hash::{FxHashMap, FxHashSet};

use self::directives::Directives;
use super::{Manifests, ModuleResolver, Resolution, ancestors, join, parent};

/// The scope that holds the exported names of a folder's package.
pub fn importable_scope(folder: &str) -> String {
    format!("./{folder}")
}

pub fn resolver<'m>(manifests: &'m Manifests) -> Box<dyn ModuleResolver + 'm> {
    let read = |name| {
        let parsed = manifests.named(name).filter_map(|path| Some((parent(path), Directives::read(manifests, path)?)));
        parsed.collect::<FxHashMap<_, _>>()
    };
    let (modules, workspaces) = (read("go.mod"), read("go.work"));
    let mut by_path = FxHashMap::<String, Vec<&str>>::default();
    for (folder, module) in &modules {
        by_path.entry(module.path.clone()).or_default().push(*folder);
    }
    by_path.values_mut().for_each(|folders| folders.sort_unstable());
    let packages = manifests.files().filter(|path| path.ends_with(".go")).map(parent).collect();
    Box::new(Resolver { modules, workspaces, by_path, packages })
}

struct Resolver<'m> {
    /// By folder.
    modules: FxHashMap<&'m str, Directives>,
    workspaces: FxHashMap<&'m str, Directives>,
    /// The folders of the modules with each path.
    by_path: FxHashMap<String, Vec<&'m str>>,
    /// The folders that hold Go files.
    packages: FxHashSet<&'m str>,
}

/// The manifests that govern an importer.
struct Context<'a> {
    folder: &'a str,
    module: Option<&'a Directives>,
    workspace: Option<&'a Directives>,
}

impl ModuleResolver for Resolver<'_> {
    fn resolve(&self, importer: &str, specifier: &str) -> Resolution {
        let package = |folder: Option<String>| {
            folder.filter(|folder| self.packages.contains(folder.as_str())).map(|folder| importable_scope(&folder))
        };
        if specifier.starts_with('.') {
            return package(join(parent(importer), specifier)).map_or(Resolution::Missing, Resolution::Scope);
        }
        let context = self.context(importer);
        // The longest module path that has the package wins. The standard library's path is empty.
        let mut is_missing = false;
        let mut is_required = false;
        for prefix in std::iter::once(specifier).chain(ancestors(specifier)) {
            let Some(root) = self.root_of(prefix, &context) else {
                is_required |= context.module.is_some_and(|module| module.requires.contains(prefix));
                continue;
            };
            let folder = join(root, specifier[prefix.len()..].trim_start_matches('/'));
            if let Some(scope) = package(folder.filter(|folder| self.is_in_module(folder, root))) {
                return Resolution::Scope(scope);
            }
            is_missing |=
                !is_required && !prefix.is_empty() && root == context.folder && !is_standard(specifier, prefix);
        }
        // Before modules, a package lay at its import path below some `src`, or in a `vendor` folder.
        let mut roots = ancestors(importer).filter(|_| context.module.is_none());
        let by_folder = roots.find_map(|root| {
            let is_root = root.rsplit('/').next() == Some("src") || !is_standard(specifier, "");
            package(join(root, &format!("vendor/{specifier}")))
                .or_else(|| package(join(root, specifier).filter(|_| is_root)))
        });
        match by_folder {
            Some(scope) => Resolution::Scope(scope),
            None if is_missing => Resolution::Missing,
            None => Resolution::Package(specifier.to_owned()),
        }
    }
}

/// Whether the path may be in the standard library, though a module is named by this prefix of it.
fn is_standard(specifier: &str, prefix: &str) -> bool {
    let has_host = specifier.split('/').next().is_some_and(|host| host.contains('.'));
    !has_host && (prefix.is_empty() || prefix == specifier)
}

impl Resolver<'_> {
    fn context<'a>(&'a self, importer: &'a str) -> Context<'a> {
        let folder = ancestors(importer).find(|folder| self.modules.contains_key(folder));
        let workspace = ancestors(importer).find_map(|folder| self.workspaces.get(folder));
        Context {
            folder: folder.unwrap_or_else(|| parent(importer)),
            module: folder.and_then(|folder| self.modules.get(folder)),
            workspace: workspace.filter(|workspace| folder.is_some_and(|folder| workspace.uses.contains(folder))),
        }
    }

    /// The folder that holds the module with this path, as the importer sees it.
    fn root_of<'a>(&'a self, path: &str, context: &Context<'a>) -> Option<&'a str> {
        if context.module.is_some_and(|module| module.path == path) {
            return Some(context.folder);
        }
        let namesakes = self.by_path.get(path).into_iter().flatten().copied();
        let is_used = |folder: &&str| context.workspace.is_some_and(|workspace| workspace.uses.contains(*folder));
        if let Some(folder) = namesakes.clone().find(is_used) {
            return Some(folder);
        }
        let siblings = context.workspace.into_iter().flat_map(|workspace| &workspace.uses);
        let manifests = context.workspace.into_iter().chain(context.module);
        let mut manifests = manifests.chain(siblings.filter_map(|folder| self.modules.get(folder.as_str())));
        if let Some(replacement) = manifests.find_map(|manifest| manifest.replacements.get(path)) {
            return replacement.as_deref();
        }
        // `go.work` is often not committed, so a module of this repository means its source. Fixtures do not count.
        let is_wanted = path.is_empty()
            || !is_standard(path, "")
            || context.module.is_some_and(|module| module.requires.contains(path));
        let mut real = namesakes.filter(|folder| is_wanted && !folder.split('/').any(|step| step == "testdata"));
        real.next().filter(|_| real.next().is_none())
    }

    /// Whether no other module lies between the folder and the root of its own.
    fn is_in_module(&self, folder: &str, root: &str) -> bool {
        let mut between = std::iter::once(folder).chain(ancestors(folder)).take_while(|between| *between != root);
        !between.any(|between| self.modules.contains_key(between))
    }
}

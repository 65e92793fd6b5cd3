//! TypeScript and JavaScript specifiers, resolved as the compiler would once the workspace was installed and built.

mod configs;
mod outputs;
mod packages;
mod view;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use oxc_resolver::{ResolveError, ResolveOptions, ResolverGeneric, TsconfigDiscovery};
use rustc_hash::{FxHashMap, FxHashSet};

use self::view::{View, absolute, relative};
use super::{Manifests, ModuleResolver, Resolution, ancestors, parent};

/// The resolver for TypeScript and JavaScript files.
pub fn resolver(manifests: &Manifests) -> Box<dyn ModuleResolver + '_> {
    let view = View::new(manifests);
    let importing = ResolverGeneric::new_with_file_system(view.clone(), options(&["source", "import", "node"]));
    let requiring = importing.clone_with_options(options(&["source", "require", "node"]));
    let bundling = importing.clone_with_options(options(&["types", "import", "require", "module", "node", "browser"]));
    view.set_outputs(configs::outputs(manifests, view.packages(), &importing));
    configs::report_faults(manifests, &importing);
    let scopes = scopes(manifests, &view);
    Box::new(Resolver { view, importing, requiring, bundling, scopes, answers: Mutex::default() })
}

/// The folders that change what a bare specifier means below them.
fn scopes(manifests: &Manifests, view: &View) -> FxHashSet<String> {
    let installed =
        manifests.files().chain(view.packages().links()).filter_map(|path| path.rsplit_once("/node_modules/"));
    let folders: FxHashSet<_> =
        installed.map(|(folder, _)| folder).chain(manifests.named("package.json").map(parent)).collect();
    folders.into_iter().map(Into::into).collect()
}

fn options(conditions: &[&str]) -> ResolveOptions {
    let strings = |texts: &[&str]| texts.iter().map(ToString::to_string).collect::<Vec<_>>();
    let alias = |written: &str, meant: &[&str]| (written.to_owned(), strings(meant));
    ResolveOptions {
        cwd: Some(absolute("")),
        tsconfig: Some(TsconfigDiscovery::Auto),
        condition_names: strings(conditions),
        extensions: strings(&[".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".json", ".vue"]),
        extension_alias: vec![
            alias(".js", &[".ts", ".tsx", ".d.ts", ".js", ".jsx"]),
            alias(".mjs", &[".mts", ".d.mts", ".mjs"]),
            alias(".cjs", &[".cts", ".d.cts", ".cjs"]),
        ],
        main_fields: strings(&["typings", "types", "main", "module"]),
        builtin_modules: true,
        node_path: false,
        ..ResolveOptions::default()
    }
}

/// Three sets of options over one of oxc_resolver's caches.
struct Resolver {
    view: View,
    importing: ResolverGeneric<View>,
    requiring: ResolverGeneric<View>,
    /// For what the compiler's own algorithm does not find: style sheets, images, JSON without its ending.
    bundling: ResolverGeneric<View>,
    scopes: FxHashSet<String>,
    /// Neighbouring files import the same things, so most questions have been asked before.
    answers: Mutex<FxHashMap<Question, Resolution>>,
}

/// All that an answer depends on.
#[derive(PartialEq, Eq, Hash)]
struct Question {
    specifier: String,
    folder: String,
    /// The address of the importer's tsconfig, which the resolvers' cache keeps alive.
    config: Option<usize>,
    is_commonjs: bool,
}

impl ModuleResolver for Resolver {
    fn resolve(&self, importer: &str, specifier: &str) -> Resolution {
        let file = absolute(importer);
        let is_bare = !specifier.starts_with('.') && !specifier.contains('!');
        let folder = ancestors(importer).find(|folder| !is_bare || self.scopes.contains(*folder)).unwrap_or_default();
        let question = Question {
            specifier: specifier.to_owned(),
            folder: folder.to_owned(),
            config: self.importing.find_tsconfig(&file).ok().flatten().map(|config| Arc::as_ptr(&config).addr()),
            is_commonjs: is_commonjs(&file),
        };
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answer) = answers().get(&question) {
            return answer.clone();
        }
        let answer = self.answer(importer, &file, specifier);
        answers().insert(question, answer.clone());
        answer
    }
}

impl Resolver {
    fn answer(&self, importer: &str, file: &Path, specifier: &str) -> Resolution {
        // Webpack's loaders come before the path, and Vite's queries after it.
        let specifier = specifier.rsplit('!').next().unwrap_or(specifier);
        let specifier = specifier.split('?').next().unwrap_or(specifier);
        if specifier.is_empty() || specifier.starts_with('/') {
            return Resolution::Missing;
        }
        // `..` names a folder, never a file that is named like it. Only a closing slash tells oxc_resolver so,
        // and `resolve_dts` does not heed it.
        let folder = matches!(specifier.rsplit('/').next(), Some("." | "..")).then(|| format!("{specifier}/"));
        let specifier = folder.as_deref().unwrap_or(specifier);
        if let Some(path) = self.as_compiler(file, specifier) {
            return Resolution::File(path);
        }
        match self.as_bundler(file, specifier) {
            Ok(path) => self.listed(&path).map_or(Resolution::Missing, Resolution::File),
            Err(_) if specifier.starts_with('.') => Resolution::Missing,
            Err(ResolveError::Builtin { resolved, .. }) => outside(&resolved),
            // An entry of `imports` can name a package.
            Err(ResolveError::NotFound(target)) if specifier.starts_with('#') => self.by_name(importer, file, &target),
            Err(_) => self.by_name(importer, file, specifier),
        }
    }

    fn as_compiler(&self, file: &Path, specifier: &str) -> Option<String> {
        if specifier.ends_with('/') {
            return None;
        }
        let resolver = if is_commonjs(file) { &self.requiring } else { &self.importing };
        let found = resolver.resolve_dts(file, specifier).ok()?;
        // `resolve_dts` answers with a package's entry point for a subpath that does not exist.
        let (name, subpath) = split_package(specifier);
        let is_subpath = !subpath.is_empty() && is_package_name(name);
        let entry = || self.listed(resolver.resolve_dts(file, name).ok()?.path());
        self.listed(found.path()).filter(|found| !is_subpath || entry().as_ref() != Some(found))
    }

    fn as_bundler(&self, file: &Path, specifier: &str) -> Result<PathBuf, ResolveError> {
        let found = match self.bundling.resolve_file(file, specifier) {
            Err(ResolveError::TsconfigLoadFailed { .. }) => {
                self.bundling.resolve(file.parent().unwrap_or(file), specifier)
            }
            found => found,
        };
        found.map(oxc_resolver::Resolution::into_path_buf)
    }

    fn listed(&self, path: &Path) -> Option<String> {
        self.view.file(&relative(path)?)
    }

    /// Decides about a bare specifier that led to no file.
    fn by_name(&self, importer: &str, file: &Path, specifier: &str) -> Resolution {
        let (name, subpath) = split_package(specifier);
        let packages = self.view.packages();
        if let Some(package) = packages.linked(importer, name) {
            let manifest = absolute(&package.folder).join("package.json");
            let source = package.likely_sources(subpath).iter().find_map(|entry| self.as_compiler(&manifest, entry));
            return source.map_or(Resolution::Missing, Resolution::File);
        }
        let is_alias = || {
            let config = self.importing.find_tsconfig(file).ok().flatten();
            config.is_some_and(|config| configs::claims(&config, specifier, self.view.manifests()))
        };
        if packages.is_dependency(importer, name) || (is_package_name(name) && !is_alias()) {
            outside(specifier)
        } else {
            Resolution::Missing
        }
    }
}

fn is_commonjs(file: &Path) -> bool {
    file.extension().is_some_and(|ending| ending == "cjs" || ending == "cts")
}

fn outside(specifier: &str) -> Resolution {
    let name = if specifier.contains("://") { specifier } else { split_package(specifier).0 };
    Resolution::Package(name.strip_prefix("node:").unwrap_or(name).to_owned())
}

/// `@scope/name/a/b` as `@scope/name` and `a/b`.
fn split_package(specifier: &str) -> (&str, &str) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    slash.map_or((specifier, ""), |(index, _)| (&specifier[..index], &specifier[index + 1..]))
}

/// Rules out the likes of `@/x`, `~/x` and `$lib`, which only a bundler's alias can mean.
fn is_package_name(name: &str) -> bool {
    let starts_well = |text: &str| text.starts_with(|first: char| first.is_ascii_alphanumeric());
    name.strip_prefix('@').map_or(starts_well(name), |scoped| starts_well(scoped) && scoped.contains('/'))
}

#[cfg(test)]
mod tests;

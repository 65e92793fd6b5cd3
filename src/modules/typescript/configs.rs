//! What ark asks of tsconfig files beyond resolving: where builds go, which specifiers are aliases, what is broken.

use std::path::Path;

use oxc_resolver::{PathUtil, ResolveError, ResolverImpl, TsConfig};
use rayon::prelude::*;
use serde_json::Value;

use super::outputs::Outputs;
use super::packages::Packages;
use super::split_package;
use super::view::{absolute, relative};
use crate::modules::{Manifests, join, parent};

const CONVENTIONAL_SOURCES: [&str; 4] = ["src", "source", "lib", ""];

/// Each package's output folders: those its tsconfigs declare, then the absent ones its entry points name.
pub(super) fn outputs(manifests: &Manifests, packages: &Packages, resolver: &ResolverImpl) -> Outputs {
    let conventional = |folder: &str| -> Vec<String> {
        CONVENTIONAL_SOURCES
            .iter()
            .filter_map(|name| join(folder, name))
            .filter(|path| manifests.is_folder(path))
            .collect()
    };
    let is_config = |path: &&str| {
        path.ends_with(".json") && path.rsplit('/').next().is_some_and(|name| name.starts_with("tsconfig"))
    };
    let paths: Vec<_> =
        manifests.files().filter(is_config).filter(|path| packages.get(parent(path)).is_some()).collect();
    let configs: Vec<_> = paths.par_iter().map(|path| resolver.resolve_tsconfig(absolute(path))).collect();

    let mut outputs = Outputs::default();
    for (path, config) in paths.iter().zip(configs) {
        let Ok(config) = config else { continue };
        let folder = parent(path);
        let options = &config.compiler_options;
        for output in [&options.out_dir, &options.declaration_dir].into_iter().flatten() {
            // A folder outside the package is one that several projects may share.
            let output =
                locate(&config, output).filter(|output| output != folder && Path::new(output).starts_with(folder));
            if let Some(output) = output {
                let sources = root_dir(&config, manifests).map(|root| vec![root]);
                outputs.add(
                    output,
                    &sources.unwrap_or_else(|| [included(&config, manifests), conventional(folder)].concat()),
                );
            }
        }
    }
    for package in packages.all() {
        for output in package.entry_folders.iter().filter(|output| !manifests.is_folder(output)) {
            outputs.add(output.clone(), &conventional(&package.folder));
        }
    }
    outputs
}

fn locate(config: &TsConfig, path: &Path) -> Option<String> {
    relative(&config.directory().normalize_with(path)).map(Into::into)
}

/// `rootDir`, which oxc_resolver does not keep.
fn root_dir(config: &TsConfig, manifests: &Manifests) -> Option<String> {
    let own = relative(config.path())?;
    [config.path()].into_iter().chain(config.extended_paths().iter().map(AsRef::as_ref)).find_map(|path| {
        let path = relative(path)?;
        let text = manifests.read(&path).filter(|text| text.contains("\"rootDir\""))?;
        let json: Value = jsonc_parser::parse_to_serde_value(&text, &Default::default()).ok()?;
        let root = json["compilerOptions"]["rootDir"].as_str()?;
        match root.strip_prefix("${configDir}") {
            Some(rest) => join(parent(&own), &format!(".{rest}")),
            None => join(parent(&path), root),
        }
    })
}

/// The folder that holds all that the config includes, which is the compiler's default `rootDir`.
fn included(config: &TsConfig, manifests: &Manifests) -> Vec<String> {
    let patterns = config.include.iter().chain(&config.files).flatten().filter_map(|pattern| locate(config, pattern));
    let common = patterns.reduce(|mut common, pattern| {
        while !Path::new(&pattern).starts_with(&common) {
            common.truncate(parent(&common).len());
        }
        common
    });
    let folder = common.map(|mut folder| {
        while !folder.is_empty() && !manifests.is_folder(&folder) {
            folder.truncate(parent(&folder).len());
        }
        folder
    });
    folder.into_iter().collect()
}

/// Whether the config places a bare specifier in the workspace, through `paths` or a folder under `baseUrl`.
pub(super) fn claims(config: &TsConfig, specifier: &str, manifests: &Manifests) -> bool {
    let options = &config.compiler_options;
    let matches = |pattern: &str| match pattern.split_once('*') {
        Some((prefix, suffix)) => pattern != "*" && specifier.starts_with(prefix) && specifier.ends_with(suffix),
        None => pattern == specifier,
    };
    if options.paths.iter().flat_map(|paths| paths.keys()).any(|pattern| matches(pattern)) {
        let targets = config.resolve_path_alias_or_base_url(specifier);
        return !targets.iter().any(|target| target.iter().any(|step| step == "node_modules"));
    }
    let (name, subpath) = split_package(specifier);
    let folder = options.base_url.as_ref().and_then(|base| locate(config, &base.join(name)));
    !subpath.is_empty() && folder.is_some_and(|folder| manifests.is_folder(&folder))
}

/// Names each config that is invalid, or that builds on a file of the workspace that is.
pub(super) fn report_faults(manifests: &Manifests, resolver: &ResolverImpl) {
    let configs = manifests.named("tsconfig.json").chain(manifests.named("jsconfig.json"));
    let paths: Vec<_> = configs.filter(|path| !path.contains("node_modules/")).collect();
    paths.par_iter().for_each(|path| match resolver.resolve_tsconfig(absolute(path)) {
        Err(error) => report(manifests, path, &error),
        Ok(config) => config.diagnostics().iter().for_each(|fault| {
            report(manifests, &relative(&fault.path).unwrap_or((*path).into()), &fault.error);
        }),
    });
}

fn report(manifests: &Manifests, config: &str, error: &ResolveError) {
    match error {
        ResolveError::TsconfigLoadFailed { path, source } => {
            report(manifests, &relative(path).unwrap_or(config.into()), source);
        }
        ResolveError::Json(error) => manifests.report(config, format!("invalid JSON: {}", error.message)),
        ResolveError::TsconfigCircularExtend(_) => manifests.report(config, "`extends` goes round in a circle"),
        // A base config from a package that is not installed is no fault.
        ResolveError::TsconfigNotFound(path) => {
            if let Some(path) = relative(path).filter(|path| !path.contains("node_modules/")) {
                manifests.report(config, format!("names {path}, which is not in the workspace"));
            }
        }
        _ => {}
    }
}

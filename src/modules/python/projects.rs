//! What a project's manifests say: where its packages lie, and which it takes from elsewhere.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;
use toml_edit::{DocumentMut, Item};

use crate::modules::{Manifests, join, parent};

/// The keys of `pyproject.toml` that name folders of packages. `*` stands for each entry of a list.
const SOURCE_KEYS: [&str; 6] = [
    "tool.setuptools.packages.find.where",
    "tool.poetry.packages.*.from",
    "tool.hatch.build.sources",
    "tool.pdm.build.package-dir",
    "tool.maturin.python-source",
    "tool.uv.build-backend.module-root",
];
/// Those that name the packages themselves.
const PACKAGE_KEYS: [&str; 2] = ["tool.hatch.build.packages", "tool.hatch.build.targets.wheel.packages"];
/// Those that add to the path of a test runner or a type checker.
const PATH_KEYS: [&str; 4] =
    ["tool.pytest.ini_options.pythonpath", "tool.pytest.pythonpath", "tool.pyright.extraPaths", "tool.mypy.mypy_path"];
const REQUIREMENT_KEYS: [&str; 3] = ["project.dependencies", "project.optional-dependencies.*", "dependency-groups.*"];

/// `package_dir={"": "lib"}` in `setup.py`.
static SETUP_SOURCES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"package_dir\s*=\s*\{\s*["']([\w.]*)["']\s*:\s*["']([^"']*)["']"#).unwrap());
/// `package_dir = =lib` in `setup.cfg`, with or without a line break.
static CONFIG_SOURCES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^package[_-]dir\s*=\s*([\w.]*)[ \t]*=[ \t]*(\S+)").unwrap());
static TEST_PATHS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^pythonpath[ \t]*=(.*(?:\n[ \t]+\S.*)*)").unwrap());

/// A folder on the path.
#[derive(Clone, PartialEq)]
pub struct Root {
    pub folder: String,
    /// The package that the folder itself is, or "" if it holds top-level ones.
    pub package: String,
    /// No folder below it is meant for scripts.
    pub holds_only_packages: bool,
}

impl Root {
    pub fn at(folder: &str) -> Root {
        Root { folder: folder.to_owned(), package: String::new(), holds_only_packages: false }
    }
}

#[derive(Default)]
pub struct Project {
    pub roots: Vec<Root>,
    requirements: FxHashSet<String>,
}

/// Each project by its folder. The workspace's root is always one.
pub fn read_all(manifests: &Manifests) -> BTreeMap<&str, Project> {
    let is_manifest = |path: &&str| {
        let name = path.rsplit('/').next().unwrap_or(path);
        // A module of a package may well be called `setup`.
        let is_in_package = || join(parent(path), "__init__.py").is_some_and(|path| manifests.is_file(&path));
        matches!(name, "pyproject.toml" | "setup.cfg" | "pytest.ini") || (name == "setup.py" && !is_in_package())
    };
    let mut folders: Vec<&str> = manifests.files().filter(is_manifest).map(parent).chain([""]).collect();
    folders.sort_unstable();
    folders.dedup();
    folders.into_iter().map(|folder| (folder, Project::read(manifests, folder))).collect()
}

impl Project {
    /// The project depends on a distribution of this name.
    pub fn requires(&self, name: &str) -> bool {
        self.requirements.contains(&name.to_ascii_lowercase())
    }

    fn read(manifests: &Manifests, folder: &str) -> Project {
        let mut project = Project::default();
        let read = |name: &str| join(folder, name).and_then(|path| Some((manifests.read(&path)?, path)));
        // Where nothing is built, `src` is as likely to hold folders of scripts.
        let is_built = read("setup.py").is_some()
            || read("pyproject.toml").is_some_and(|(text, _)| text.contains("[build-system]"));
        if let Some((text, path)) = read("pyproject.toml") {
            match text.parse::<DocumentMut>() {
                Ok(document) => project.read_pyproject(folder, document.as_item()),
                Err(error) => manifests
                    .report(&path, format!("invalid TOML: {}", error.to_string().lines().next().unwrap_or_default())),
            }
        }
        for (name, pattern) in [("setup.py", &SETUP_SOURCES), ("setup.cfg", &CONFIG_SOURCES)] {
            let Some((text, _)) = read(name) else { continue };
            pattern.captures_iter(&text).for_each(|found| project.add_root(folder, &found[2], &found[1], true));
        }
        for (text, _) in ["pytest.ini", "tox.ini", "setup.cfg"].into_iter().filter_map(read) {
            let Some(found) = TEST_PATHS.captures(&text) else { continue };
            found[1].split_whitespace().for_each(|path| project.add_root(folder, path, "", false));
        }
        if let Some((text, _)) = read("requirements.txt") {
            text.lines().for_each(|line| project.require(line));
        }
        project.add_root(folder, ".", "", false);
        if join(folder, "src/__init__.py").is_some_and(|path| !manifests.is_file(&path)) {
            project.add_root(folder, "src", "", is_built);
        }
        project
    }

    fn read_pyproject(&mut self, folder: &str, document: &Item) {
        let table = |key| items(document, key).into_iter().filter_map(Item::as_table_like).flat_map(|it| it.iter());
        for (package, path) in table("tool.setuptools.package-dir") {
            path.as_str().into_iter().for_each(|path| self.add_root(folder, path, package, true));
        }
        strings(document, &SOURCE_KEYS).for_each(|path| self.add_root(folder, path, "", true));
        strings(document, &PACKAGE_KEYS)
            .for_each(|path| self.add_root(folder, parent(path.trim_end_matches('/')), "", true));
        strings(document, &PATH_KEYS).for_each(|path| self.add_root(folder, path, "", false));
        strings(document, &REQUIREMENT_KEYS).for_each(|requirement| self.require(requirement));
        table("tool.poetry.dependencies").for_each(|(name, _)| self.require(name));
    }

    fn add_root(&mut self, project: &str, path: &str, package: &str, is_declared: bool) {
        let Some(folder) = join(project, path) else { return };
        if self.roots.iter().all(|root| root.folder != folder || root.package != package) {
            let holds_only_packages = is_declared && folder != project;
            self.roots.push(Root { folder, package: package.to_owned(), holds_only_packages });
        }
    }

    /// `Flask-Login[extra]>=0.6` is most likely imported as `flask_login`.
    fn require(&mut self, requirement: &str) {
        let name = requirement.trim().split(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter)).next();
        self.requirements.extend(name.map(|name| name.replace('-', "_").to_ascii_lowercase()));
    }
}

fn entries(item: &Item) -> Vec<&Item> {
    match item.as_table_like() {
        Some(table) => table.iter().map(|(_, entry)| entry).collect(),
        None => (0..).map_while(|index: usize| item.get(index)).collect(),
    }
}

fn items<'d>(document: &'d Item, key: &str) -> Vec<&'d Item> {
    key.split('.').fold(vec![document], |found, step| match step {
        "*" => found.into_iter().flat_map(entries).collect(),
        _ => found.into_iter().filter_map(|item| item.get(step)).collect(),
    })
}

/// The strings at these keys, alone or in lists.
fn strings<'d>(document: &'d Item, keys: &'d [&str]) -> impl Iterator<Item = &'d str> {
    let found = keys.iter().flat_map(|key| items(document, key));
    found.flat_map(|item| if item.is_array() { entries(item) } else { vec![item] }).filter_map(Item::as_str)
}

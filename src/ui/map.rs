//! The map: the edges between files, summed by folder or by concept.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::diagram::{self, Edge, MOST_NODES};
use super::findings::Findings;
use crate::index::Index;
use crate::query::{Binding, Cell, Engine, Error, Request, Row, Tier};

/// What part of a project a map shows, and how.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Scope {
    /// Empty, or a path that ends with `/`.
    pub folder: String,
    /// Only the files of this concept.
    pub concept: Option<String>,
    pub by_concept: bool,
    pub relation: Relation,
    pub with_tests: bool,
}

#[derive(Default, Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Relation {
    #[default]
    Dependencies,
    Imports,
    RuntimeImports,
}

const RELATIONS: [&str; 3] = ["dependencies", "imports", "runtime_imports"];

/// The source files and their edges. Files are numbered in order of path.
pub(super) struct Atlas {
    files: Vec<File>,
    /// For each of [`RELATIONS`].
    edges: Vec<Vec<(usize, usize, Tier)>>,
}

struct File {
    path: Arc<str>,
    lines: i64,
    is_test: bool,
    is_on_cycle: bool,
}

pub(super) struct Map<'a> {
    atlas: &'a Atlas,
    findings: &'a Findings,
    relation: Relation,
    /// The folders that have a map, from the top down to this one.
    trail: Vec<String>,
    groups: Vec<Group>,
    /// The groups that each file is in. Concepts can overlap.
    groups_of: Vec<Vec<usize>>,
    left_out: usize,
}

struct Group {
    id: String,
    kind: &'static str,
    files: Vec<usize>,
}

impl Atlas {
    pub fn of(index: &Index) -> Result<Atlas, Error> {
        let ask = |query: &str| Ok::<_, Error>(Engine::default().run(index, &Request::parse("map", query)?)?.rows);
        let file = |row: Row| {
            let (path, lines) = (row.cells[0].as_str()?.into(), row.cells[1].as_integer()?);
            Some(File { path, lines, is_test: false, is_on_cycle: false })
        };
        let files = ask(r#"?- workspace_file(File, _Language, Lines, _), _Language != ""."#)?;
        let mut atlas = Atlas { files: files.into_iter().filter_map(file).collect(), edges: Vec::new() };
        atlas.files.sort_by(|left, right| left.path.cmp(&right.path));
        for file in atlas.numbers(&ask("?- test_files(File).")?) {
            atlas.files[file].is_test = true;
        }
        for file in atlas.numbers(&ask("?- cycles(File).")?) {
            atlas.files[file].is_on_cycle = true;
        }
        for relation in RELATIONS {
            let number = |cell: &Cell| atlas.number(cell.as_str()?);
            let edge = |row: &Row| Some((number(&row.cells[0])?, number(&row.cells[1])?, row.tier));
            let edges = ask(&format!("?- {relation}(From, To)."))?.iter().filter_map(edge).collect();
            atlas.edges.push(edges);
        }
        Ok(atlas)
    }

    fn number(&self, path: &str) -> Option<usize> {
        self.files.binary_search_by(|file| (*file.path).cmp(path)).ok()
    }

    fn numbers(&self, rows: &[Row]) -> Vec<usize> {
        rows.iter().filter_map(|row| self.number(row.cells[0].as_str()?)).collect()
    }

    /// The folder's children, each taken as deep as its files stay together, and the trail to it.
    fn children(&self, folder: &str, all: &[usize]) -> (Vec<String>, Vec<Group>) {
        let path = |file: &usize| &*self.files[*file].path;
        let shared_folder = |files: &[usize]| {
            let (first, last) = (files.first().map(path)?, files.last().map(path)?);
            let folders = first.match_indices('/').map(|(end, _)| &first[..=end]);
            folders.take_while(|folder| last.starts_with(folder)).last()
        };
        let within = |folder: &str| -> Vec<usize> {
            all.iter().copied().filter(|file| path(file).starts_with(folder)).collect()
        };
        let files = within(folder);
        let folder = shared_folder(&files).unwrap_or(folder);
        let above = [""].into_iter().chain(folder.match_indices('/').map(|(end, _)| &folder[..=end]));
        let stops = above.map(|above| shared_folder(&within(above)).unwrap_or(above)).chain([folder]);
        let mut trail: Vec<String> = stops.map(str::to_owned).collect();
        trail.dedup();
        let child = |file: &usize| path(file)[folder.len()..].split_inclusive('/').next();
        let group = |files: &[usize]| match shared_folder(files).filter(|shared| shared.len() > folder.len()) {
            Some(shared) => Group { id: shared.to_owned(), kind: "folder", files: files.to_vec() },
            None => Group { id: path(&files[0]).to_owned(), kind: "file", files: files.to_vec() },
        };
        (trail, files.chunk_by(|left, right| child(left) == child(right)).map(group).collect())
    }

    fn lines(&self, group: &Group) -> i64 {
        group.files.iter().map(|&file| self.files[file].lines).sum()
    }
}

impl<'a> Map<'a> {
    pub fn new(atlas: &'a Atlas, findings: &'a Findings, scope: &Scope) -> Result<Map<'a>, Error> {
        let is_shown = |file: &usize| scope.with_tests || !atlas.files[*file].is_test;
        let numbered = |paths: &BTreeSet<String>| -> Vec<usize> {
            paths.iter().filter_map(|path| atlas.number(path)).filter(is_shown).collect()
        };
        let (trail, mut groups) = match &scope.concept {
            Some(id) => {
                let paths = findings.concepts.get(id);
                let paths = paths.ok_or_else(|| Error::unplaced(format!("there is no concept `{id}`")))?;
                atlas.children(&scope.folder, &numbered(paths))
            }
            None if scope.by_concept => {
                let group =
                    |(id, paths): (&String, _)| Group { id: id.clone(), kind: "concept", files: numbered(paths) };
                (vec![String::new()], findings.concepts.iter().map(group).collect())
            }
            None => atlas.children(&scope.folder, &(0..atlas.files.len()).filter(is_shown).collect::<Vec<_>>()),
        };
        let left_out = groups.len().saturating_sub(MOST_NODES);
        groups.sort_by_cached_key(|group| Reverse(atlas.lines(group)));
        groups.truncate(MOST_NODES);
        groups.sort_by(|left, right| left.id.cmp(&right.id));

        let mut groups_of = vec![Vec::new(); atlas.files.len()];
        for (number, group) in groups.iter().enumerate() {
            group.files.iter().for_each(|&file| groups_of[file].push(number));
        }
        Ok(Map { atlas, findings, relation: scope.relation, trail, groups, groups_of, left_out })
    }

    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.groups.iter().filter(|group| group.kind == "folder").map(|group| group.id.as_str())
    }

    /// The pairs of groups that an edge between files joins. Within a concept, no edge leads to that concept.
    fn pairs(&self, from: usize, to: usize) -> impl Iterator<Item = (usize, usize)> {
        let (sources, targets) = (&self.groups_of[from], &self.groups_of[to]);
        let targets = targets.iter().filter(|target| !sources.contains(target));
        targets.flat_map(|&target| sources.iter().map(move |&source| (source, target)))
    }

    fn edges(&self, relation: Relation) -> BTreeMap<(usize, usize), Edge> {
        let mut edges = BTreeMap::new();
        for &(from, to, tier) in &self.atlas.edges[relation as usize] {
            for (from, to) in self.pairs(from, to) {
                let edge = edges.entry((from, to)).or_insert(Edge { from, to, ..Edge::default() });
                (edge.weight, edge.tier) = (edge.weight + 1, edge.tier.min(tier));
            }
        }
        edges
    }

    pub fn to_json(&self) -> Value {
        let mut edges = self.edges(self.relation);

        // As in `cycles(folder/<A>)`, only imports that happen at run time make a cycle.
        let loads = self.edges(Relation::RuntimeImports);
        let mut component = vec![0; self.groups.len()];
        for (number, groups) in diagram::components(self.groups.len(), loads.keys().copied()).iter().enumerate() {
            groups.iter().for_each(|&group| component[group] = number);
        }
        for (pair, edge) in &mut edges {
            edge.is_cycle = loads.contains_key(pair) && component[edge.from] == component[edge.to];
        }

        let mut violations = vec![Vec::new(); self.groups.len()];
        for (number, (from, to)) in self.findings.violations.iter().enumerate() {
            let Some(from) = self.atlas.number(from) else { continue };
            self.groups_of[from].iter().for_each(|&group| violations[group].push(number));
            let to = to.as_deref().and_then(|to| self.atlas.number(to));
            for pair in to.into_iter().flat_map(|to| self.pairs(from, to)) {
                edges.entry(pair).and_modify(|edge| edge.violations.push(number));
            }
        }

        let folder = self.trail.last().map_or("", String::as_str);
        let node = |(group, violations): (&Group, Vec<usize>)| {
            let on_cycles = group.files.iter().filter(|&&file| self.atlas.files[file].is_on_cycle).count();
            let node = json!({
                "id": group.id,
                "kind": group.kind,
                "files": group.files.len(),
                "lines": self.atlas.lines(group),
                "onCycles": on_cycles,
                "violations": violations,
            });
            (group.id[folder.len()..].trim_end_matches('/').to_owned(), node)
        };
        let nodes = self.groups.iter().zip(violations).map(node).collect();
        let diagram = diagram::to_json(nodes, edges.into_values().collect(), true);
        json!({ "trail": self.trail, "leftOut": self.left_out, "diagram": diagram })
    }

    /// The query for the lines that make an edge.
    pub fn lines_of_edge(&self, from: &str, to: &str) -> Result<Request, Error> {
        let [from, to] = [from, to].map(|id| self.groups.iter().position(|group| group.id == id));
        let (from, to) = from.zip(to).ok_or_else(|| Error::unplaced("the map has no such edge"))?;
        let sources = self.groups[from].files.iter().filter(|&&file| !self.groups_of[file].contains(&to));
        let cell = |&file: &usize| Cell::File(self.atlas.files[file].path.clone());
        let mut request =
            Request::parse("map", &format!("{}(sources(), targets())", RELATIONS[self.relation as usize]))?;
        request.bind("sources", Binding::Rows(sources.map(cell).collect()));
        request.bind("targets", Binding::Rows(self.groups[to].files.iter().map(cell).collect()));
        Ok(request)
    }
}

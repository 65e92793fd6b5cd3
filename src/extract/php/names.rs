//! Namespaces and `use`: from a name as written to its full name. Which file declares that is for the rules.

use ark_rules::cell::{Node, Site};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Walker, is_name};
use crate::extract::builder::Role;
use crate::extract::tree::Syntax;

/// PHP's three tables of names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Table {
    Class,
    Function,
    Constant,
}

impl Table {
    fn scope(self) -> &'static str {
        match self {
            Table::Class => "<php classes>",
            Table::Function => "<php functions>",
            Table::Constant => "<php constants>",
        }
    }

    /// Only the last segment of a constant keeps its case.
    fn key(self, full: &str) -> String {
        let folded = if self == Table::Constant { full.len() - last_segment(full).len() } else { full.len() };
        let mut key = full.to_owned();
        key[..folded].make_ascii_lowercase();
        key
    }
}

/// Where a name or a type is written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Written {
    InCode,
    InDocblock,
}

#[derive(Default)]
pub struct Names<'t> {
    namespace: &'t str,
    imports: Vec<Import<'t>>,
    /// Positions among the imports, by the key of the alias.
    aliases: FxHashMap<(Table, String), usize>,
    as_written: FxHashMap<(Table, &'t str, Written), Node>,
    by_key: FxHashMap<(Table, String), Node>,
    mentioned: FxHashSet<Node>,
}

struct Import<'t> {
    table: Table,
    full: String,
    path: Syntax<'t>,
    /// The full names reached through it: its own, or longer ones if it imports a namespace.
    uses: Vec<(String, Written)>,
}

pub fn last_segment(name: &str) -> &str {
    name.rsplit('\\').next().unwrap_or(name)
}

fn table_of(syntax: Syntax<'_>) -> Option<Table> {
    syntax.field("type").map(|keyword| if keyword.kind() == "const" { Table::Constant } else { Table::Function })
}

impl<'t> Walker<'_, 't> {
    /// Ends the current namespace, whose imports are known by now to be classes or namespaces.
    pub(super) fn enter_namespace(&mut self, name: &'t str) {
        for import in std::mem::take(&mut self.names.imports) {
            self.record_import(import);
        }
        self.names.aliases.clear();
        self.names.as_written.clear();
        self.names.namespace = name;
    }

    pub(super) fn use_declaration(&mut self, syntax: Syntax<'t>) {
        let prefix = syntax.child("namespace_name").map_or("", Syntax::text);
        let mut table = table_of(syntax);
        let group = syntax.field("body");
        for clause in group.unwrap_or(syntax).children().filter(|clause| clause.kind() == "namespace_use_clause") {
            // Outside a group, the grammar gives `use function a, b` a keyword on the first clause alone.
            if group.is_none() {
                table = table.or(table_of(clause));
            }
            let table = table_of(clause).or(table).unwrap_or(Table::Class);
            let Some(path) = clause.children().find(|path| is_name(*path)) else { continue };
            let full = [prefix, path.text()].join("\\").trim_start_matches('\\').to_owned();
            let alias = clause.field("alias").map_or(last_segment(path.text()), Syntax::text);
            self.names.aliases.insert((table, table.key(alias)), self.names.imports.len());
            self.names.imports.push(Import { table, full, path, uses: Vec::new() });
        }
    }

    fn record_import(&mut self, Import { table, full, path, mut uses }: Import<'t>) {
        if uses.is_empty() {
            uses.push((full.clone(), Written::InCode));
        }
        let is_erased = uses.iter().all(|(_, written)| *written == Written::InDocblock);
        let form = self.out.text(if is_erased { "type" } else { "static" });
        let (line, column) = self.out.tree.position(path.start());
        uses.sort_unstable_by(|first, second| first.0.cmp(&second.0));
        uses.dedup_by(|first, second| first.0 == second.0);
        for (used, _) in uses {
            // A function or constant reached through a namespace is in a table of its own.
            let tables = [table, Table::Function, Table::Constant].into_iter();
            let known = tables.filter_map(|table| self.names.by_key.get(&(table, table.key(&used)))).next().copied();
            let name = known.filter(|_| used != full).unwrap_or_else(|| self.full_name(table, &used, true));
            let specifier = self.out.text(&used);
            self.out.facts.php_import(self.out.file, name, form, specifier, line, column);
            if used == full {
                let site = self.name_site(path.start(), path.text(), Role::Import, name);
                if is_erased {
                    self.out.facts.erased_site(site);
                }
            }
        }
    }

    /// A name below the current namespace.
    pub(super) fn qualify(&self, name: &str) -> String {
        if self.names.namespace.is_empty() { name.to_owned() } else { [self.names.namespace, name].join("\\") }
    }

    /// The node of a name, by the current namespace and its imports.
    pub(super) fn name(&mut self, table: Table, name: &'t str, written: Written) -> Node {
        if let Some(&node) = self.names.as_written.get(&(table, name, written)) {
            return node;
        }
        let node = match self.expand(table, name, written) {
            Some(full) => self.full_name(table, &full, true),
            None if self.names.namespace.is_empty() => self.full_name(table, name, true),
            None => {
                let own = self.full_name(table, &self.qualify(name), false);
                if table == Table::Class { own } else { self.with_global_fallback(table, name, own) }
            }
        };
        self.names.as_written.insert((table, name, written), node);
        node
    }

    /// The full name of a class.
    pub(super) fn spelled_out(&mut self, name: &str) -> String {
        self.expand(Table::Class, name, Written::InCode).unwrap_or_else(|| self.qualify(name))
    }

    fn with_global_fallback(&mut self, table: Table, name: &str, own: Node) -> Node {
        let global = self.full_name(table, name, true);
        self.out.node_with(|facts, node| facts.php_fallback(node, own, global))
    }

    /// The full name, unless the name has one segment and no import.
    fn expand(&mut self, table: Table, name: &str, written: Written) -> Option<String> {
        let (full, import) = match name.split_once('\\') {
            Some(("", rest)) => return Some(rest.to_owned()),
            Some((first, rest)) if first.eq_ignore_ascii_case("namespace") => return Some(self.qualify(rest)),
            Some((first, rest)) => match self.names.aliases.get(&(Table::Class, Table::Class.key(first))) {
                Some(&import) => ([&self.names.imports[import].full, rest].join("\\"), import),
                None => return Some(self.qualify(name)),
            },
            None => {
                let import = *self.names.aliases.get(&(table, table.key(name)))?;
                (self.names.imports[import].full.clone(), import)
            }
        };
        self.names.imports[import].uses.push((full.clone(), written));
        Some(full)
    }

    /// The node of a full name. One that is only assumed to be in the file's own namespace is never an outside name.
    pub(super) fn full_name(&mut self, table: Table, full: &str, may_be_outside: bool) -> Node {
        let key = (table, table.key(full));
        if let Some(&node) = self.names.by_key.get(&key) {
            return node;
        }
        let (file, scope, text) = (self.out.file, self.out.text(table.scope()), self.out.text(&key.1));
        let node = self.out.node_with(|facts, node| facts.php_name(node, file, text, scope));
        if may_be_outside {
            let namespace = &full[..full.len() - last_segment(full).len()];
            let (specifier, spelling) = (self.out.text(namespace), self.out.text(full));
            self.out.facts.php_spelling(node, file, spelling, specifier);
            if !namespace.is_empty() {
                self.out.facts.module_request(file, specifier);
            }
        }
        self.names.by_key.insert(key, node);
        node
    }

    /// Makes the node what a full name means, in any file.
    pub(super) fn register(&mut self, table: Table, full: &str, node: Node) {
        let (scope, key) = (self.out.text(table.scope()), self.out.text(&table.key(full)));
        if self.out.is_prelude {
            self.out.facts.export(scope, key, node);
        } else {
            self.out.facts.php_declares(scope, key, node, self.out.file);
        }
    }

    /// Reads a name in code. Gives its node and its site.
    pub(super) fn used_name(&mut self, table: Table, syntax: Syntax<'t>, role: Role) -> (Node, Site) {
        let name = self.name(table, syntax.text(), Written::InCode);
        self.note_mention(name, syntax.text(), syntax.start());
        (name, self.name_site(syntax.start(), syntax.text(), role, name))
    }

    /// A name that spells out its namespace depends on a package as much as a `use` does.
    pub(super) fn note_mention(&mut self, node: Node, name: &str, start: usize) {
        let is_spelled_out = match name.split_once('\\') {
            Some(("", rest)) => rest.contains('\\'),
            Some((first, _)) => !self.names.aliases.contains_key(&(Table::Class, Table::Class.key(first))),
            None => false,
        };
        if is_spelled_out && self.names.mentioned.insert(node) {
            let (line, column) = self.out.tree.position(start);
            self.out.facts.php_mention(self.out.file, node, line, column);
        }
    }

    /// The site of a name that starts at this byte is at its last segment.
    pub(super) fn name_site(&mut self, start: usize, name: &str, role: Role, node: Node) -> Site {
        let last = last_segment(name);
        self.out.site(start + name.len() - last.len(), last, role, Some(node), "any")
    }
}

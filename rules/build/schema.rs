//! Describes the relations to Rust: ids, shapes, indexes, and a typed constructor for each kind of base fact.

use std::fmt::Write;

use crate::catalog::{Catalog, Origin, Relation};

pub fn describe(catalog: &Catalog) -> String {
    let (mut ids, mut relations, mut constructors, mut builtins) =
        (String::new(), String::new(), String::new(), String::new());
    for (id, relation) in catalog.relations.iter().enumerate() {
        let (name, arity, tiered) = (relation.name(), relation.arity(), relation.tiered);
        let first_type = relation.declaration.columns[0].type_name.as_str();
        let origin = match relation.origin {
            Origin::Schema if matches!(first_type, "Node" | "Scope") => "Owned".into(),
            Origin::Schema => "Positional".into(),
            Origin::Stored => "Stored".into(),
            Origin::Builtin => format!("Builtin {{ inputs: {} }}", relation.inputs()),
            Origin::Derived => "Derived".into(),
        };
        let indexes: Vec<usize> =
            (0..catalog.indexes.len()).filter(|&index| catalog.indexes[index].relation == id).collect();
        writeln!(ids, "pub const {}: usize = {id};", name.to_uppercase()).unwrap();
        writeln!(
            relations,
            "Relation {{ name: {name:?}, arity: {arity}, tiered: {tiered}, has_rules: {}, origin: Origin::{origin}, indexes: &{indexes:?} }},",
            relation.has_rules
        )
        .unwrap();
        match relation.origin {
            Origin::Schema | Origin::Stored if !tiered => constructors += &constructor(id, relation),
            Origin::Builtin => {
                let inputs: Vec<String> = (0..relation.inputs()).map(|column| format!("inputs[{column}]")).collect();
                let call = format!("crate::builtins::{name}(database, [{}])", inputs.join(", "));
                writeln!(builtins, "{id} => {call}.into_iter().map(|row| row.to_vec()).collect(),").unwrap();
            }
            _ => {}
        }
    }
    let mut indexes = String::new();
    for index in &catalog.indexes {
        writeln!(
            indexes,
            "IndexKey {{ relation: {}, columns: &{:?}, shared: {} }},",
            index.relation, index.columns, index.shared
        )
        .unwrap();
    }
    format!(
        "/// Each relation's position in [`RELATIONS`].\npub mod id {{\n{ids}}}\n\
         pub static RELATIONS: &[Relation] = &[\n{relations}];\n\
         pub static INDEXES: &[IndexKey] = &[\n{indexes}];\n\
         /// The texts that rules mention. Every table of texts must start with these.\n\
         pub static CONSTANTS: &[&str] = &{:?};\n\
         #[allow(clippy::too_many_arguments)]\nimpl Facts {{\n{constructors}}}\n\
         /// Runs a built-in on its input columns, giving the other columns of each row.\n\
         pub fn call_builtin(database: &Database<'_>, relation: usize, inputs: &[u32]) -> Vec<Vec<u32>> {{\n\
         match relation {{\n{builtins}_ => Vec::new(),\n}}\n}}\n",
        catalog.constants
    )
}

fn constructor(id: usize, relation: &Relation) -> String {
    let (mut parameters, mut cells) = (String::new(), String::new());
    for column in &relation.declaration.columns {
        let rust_type = match column.type_name.as_str() {
            "Node" | "Symbol" => "Node",
            "Text" | "File" => "Text",
            "Site" => "Site",
            "Integer" => "u32",
            _ => "impl Into<Scope>",
        };
        let cell = match rust_type {
            "u32" => ".min(crate::cell::MAX_INTEGER)",
            "impl Into<Scope>" => ".into().0",
            _ => ".0",
        };
        write!(parameters, ", r#{}: {rust_type}", column.name).unwrap();
        write!(cells, "r#{}{cell}, ", column.name).unwrap();
    }
    format!(
        "#[doc = {:?}]\npub fn {}(&mut self{parameters}) {{ self.tables[{id}].extend([{cells}]); }}\n",
        relation.declaration.doc,
        relation.name()
    )
}

//! Reads and edits TOML configuration, keeping its comments and layout.

use serde_json::{Map, Value};
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::config::Edit;

/// Tables, arrays and strings keep their shape; any other value becomes its spelling.
pub(super) fn parse(text: &str) -> Result<Map<String, Value>, String> {
    let document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
        // The library's own message quotes the line, which may hold a secret.
        let start = error.span().map_or(0, |span| span.start);
        let line = 1 + text.bytes().take(start).filter(|&byte| byte == b'\n').count();
        format!("{} on line {line}", error.message())
    })?;
    Ok(map_of(&document.into_table().into_inline_table()))
}

fn map_of(table: &toml_edit::InlineTable) -> Map<String, Value> {
    table.iter().map(|(key, value)| (key.to_owned(), value_of(value))).collect()
}

fn value_of(value: &toml_edit::Value) -> Value {
    match value {
        toml_edit::Value::InlineTable(table) => map_of(table).into(),
        toml_edit::Value::Array(items) => items.iter().map(value_of).collect(),
        toml_edit::Value::String(text) => text.value().as_str().into(),
        other => other.clone().decorated("", "").to_string().into(),
    }
}

pub(super) fn apply(text: &str, edit: &Edit) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    let entry = table_in(table_in(document.as_table_mut(), edit.section?)?, edit.name)?;
    for (key, value) in &edit.set {
        let mut value: toml_edit::Value = match value {
            Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
            _ => value.as_str()?.into(),
        };
        match entry.get_mut(key).and_then(Item::as_value_mut) {
            Some(present) => {
                value.decor_mut().clone_from(present.decor());
                *present = value;
            }
            None => drop(entry.insert(key, value.into())),
        }
    }
    edit.remove.iter().for_each(|key| drop(entry.remove(key)));
    // The library ends every line that it writes with LF.
    let edited = document.to_string();
    Some(if text.contains("\r\n") { edited.replace("\r\n", "\n").replace('\n', "\r\n") } else { edited })
}

/// The table under a key, made if there is none. One that holds only tables gets no header.
fn table_in<'t>(parent: &'t mut dyn TableLike, key: &str) -> Option<&'t mut dyn TableLike> {
    if !parent.get(key).is_some_and(Item::is_table_like) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(key, Item::Table(table));
    }
    parent.get_mut(key)?.as_table_like_mut()
}

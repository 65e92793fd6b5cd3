//! Reads and edits JSON configuration, keeping its comments and layout.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use serde_json::{Map, Value};

use super::config::Edit;

/// A file with nothing but comments in it is an empty map.
pub(super) fn parse(text: &str, allow_trailing_commas: bool) -> Result<Map<String, Value>, String> {
    let value: Option<Value> =
        jsonc_parser::parse_to_serde_value(text, &options(allow_trailing_commas)).map_err(|error| error.to_string())?;
    match value {
        Some(Value::Object(map)) => Ok(map),
        None => Ok(Map::new()),
        Some(_) => Err("it is not a JSON object".to_owned()),
    }
}

pub(super) fn apply(text: &str, edit: &Edit) -> Option<String> {
    let root = CstRootNode::parse(text, &options(true)).ok()?;
    let mut servers = root.object_value_or_create()?;
    if let Some(key) = edit.section {
        servers = servers.object_value_or_create(key)?;
    }
    let entry = servers.object_value_or_set(edit.name);
    for (key, value) in &edit.set {
        match entry.get(key) {
            Some(field) => field.set_value(input(value)?),
            None => drop(entry.append(key, input(value)?)),
        }
    }
    edit.remove.iter().filter_map(|key| entry.get(key)).for_each(|field| field.remove());
    Some(root.to_string())
}

fn input(value: &Value) -> Option<CstInputValue> {
    match value {
        Value::Array(items) => items.iter().map(input).collect::<Option<_>>().map(CstInputValue::Array),
        _ => value.as_str().map(CstInputValue::from),
    }
}

/// The library's defaults accept much that no client does.
fn options(allow_trailing_commas: bool) -> ParseOptions {
    ParseOptions {
        allow_comments: true,
        allow_trailing_commas,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    }
}

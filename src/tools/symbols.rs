//! The tools that find declarations.

use ark_grammar::KINDS;
use serde_json::json;

use super::arguments::invalid;
use super::call::{Call, cells, file, first_cells, integer, texts};
use super::reply::{Item, Layout, Section};
use super::target::{Declarations, Target, selector, symbol_list};
use super::{Failure, Reply};
use crate::dump::Filter;
use crate::extract::{LANGUAGES, Language};
use crate::query::Binding;

pub(super) fn get_symbols(call: &Call) -> Result<Reply, Failure> {
    let path = call.path(call.arguments.word("path"))?;
    let symbols = first_cells(call.ask("get_symbols", vec![call.scope("path")?])?);
    if symbols.is_empty() && Language::of(&path).is_none() {
        call.note("only source files have symbols; get_language_support lists the languages");
    }
    Ok(Reply::of([Section { layout: Layout::Outline, ..symbol_list(call, format!("Symbols in {path}"), &symbols)? }]))
}

pub(super) fn get_symbol(call: &Call) -> Result<Reply, Failure> {
    let Target(symbols) = Target::find(call, "name")?;
    let declarations = Declarations::of(call, &symbols)?;
    if call.arguments.is_on("includeSource") {
        return Ok(Reply::of(symbols.iter().map(|symbol| declarations.code(call, symbol))));
    }
    let docs = symbols.iter().map(|symbol| declarations.get(symbol).doc).filter(|doc| !doc.is_empty());
    Ok(Reply::of([
        Section::whole("Declared", Layout::Excerpt, symbols.iter().map(|symbol| declarations.item(symbol)).collect()),
        Section::whole("Doc comment", Layout::Text, docs.map(Item::text).collect()),
    ]))
}

pub(super) fn find_def(call: &Call) -> Result<Reply, Failure> {
    let name = call.arguments.word("symbol");
    let inputs = vec![("named", Binding::Set(selector(call, name)?)), call.scope("pathGlob")?];
    let mut symbols = first_cells(call.ask("find_def", inputs)?);
    symbols.sort_by_key(|symbol| call.now.is_test(file(symbol)));
    Ok(Reply::of([symbol_list(call, format!("Declarations of {name}"), &symbols)?]))
}

pub(super) fn find_symbol(call: &Call) -> Result<Reply, Failure> {
    let written = call.arguments.word("pattern");
    // No regular expression starts with a star, so that is a glob.
    let pattern = &match written.starts_with('*') {
        true => format!("^{}$", regex::escape(written).replace(r"\*", ".*")),
        false => call.arguments.regex("pattern").map(|_| written.to_owned())?,
    };
    let filter = Filter { include_extensions: call.arguments.list("includeExt"), ..Filter::default() };
    let search = |pattern: &str| {
        let inputs = vec![("pattern", texts([pattern])), wanted_kinds(call)?, call.scope("path")?];
        let mut rows = call.ask("find_symbol", inputs)?;
        rows.retain(|row| filter.allows(file(&row.cells[0])));
        Ok::<_, Failure>(rows)
    };
    let mut rows = search(pattern)?;
    if rows.is_empty() {
        rows = search(&format!("(?i){pattern}"))?;
        if !rows.is_empty() {
            call.note("these match only when case is ignored");
        }
    }
    // The shortest name is the closest match.
    rows.sort_by_key(|row| {
        let [symbol, name] = cells(row);
        (call.now.is_test(file(symbol)), name.as_str().map(str::len))
    });
    Ok(Reply::of([symbol_list(call, format!("Symbols matching {written}"), &first_cells(rows))?]))
}

pub(super) fn search_code(call: &Call) -> Result<Reply, Failure> {
    let arguments = &call.arguments;
    let left_out = [
        ("tests", arguments.is_on("excludeTest")),
        ("generated", arguments.is_on("excludeGenerated")),
        ("exported", arguments.flag("exported") == Some(false)),
        ("unexported", arguments.is_on("exported")),
    ];
    let languages: Vec<&str> = LANGUAGES.iter().map(|language| language.name).collect();
    let inputs = vec![
        call.scope("path")?,
        wanted_kinds(call)?,
        ("wanted_language", wanted(call, "language", &languages, &[])?),
        ("file_part", texts([arguments.word("filePattern")])),
        ("name_part", texts([arguments.word("namePattern")])),
        ("called_part", texts(arguments.text("callsName"))),
        ("type_part", texts(arguments.text("usesType"))),
        ("leave_out", texts(left_out.into_iter().filter_map(|(what, is_left_out)| is_left_out.then_some(what)))),
    ];
    let symbols = first_cells(call.ask("search_code", inputs)?);
    Ok(Reply::of([symbol_list(call, "Matching symbols".to_owned(), &symbols)?]))
}

pub(super) fn get_language_support(call: &Call) -> Result<Reply, Failure> {
    let rows = call.ask("get_language_support", Vec::new())?;
    let item = |language: &Language| {
        let row = rows.iter().map(cells::<4>).find(|cells| cells[0].as_str() == Some(language.name));
        let [files, sites, unresolved] = [1, 2, 3].map(|column| row.map_or(0, |cells| integer(&cells[column])));
        let here = match sites {
            0 => format!("{files} files here"),
            _ => format!("{files} files here; {} of {sites} uses of names are resolved", sites - unresolved),
        };
        Item {
            name: language.name.to_owned(),
            detail: format!("(.{}): {here}", language.extensions.join(" .")),
            values: Some(json!({"files": files, "sites": sites, "unresolved": unresolved})),
            ..Item::default()
        }
    };
    call.note("every tool works on each of these languages; the file tools work on any text");
    Ok(Reply::of([Section::whole("Languages", Layout::Excerpt, LANGUAGES.iter().map(item).collect())]))
}

fn wanted_kinds(call: &Call) -> Result<(&'static str, Binding), Failure> {
    let aliases = [("constant", "const"), ("field", "property"), ("module", "namespace"), ("type_alias", "type")];
    Ok(("wanted_kind", wanted(call, "kind", KINDS, &aliases)?))
}

/// The values that a comma-separated argument picks, or all of them. An alias may stand for several.
pub(super) fn wanted(call: &Call, parameter: &str, all: &[&str], aliases: &[(&str, &str)]) -> Result<Binding, Failure> {
    let mut picked = Vec::new();
    for word in call.arguments.list(parameter) {
        let meanings = all.iter().map(|value| (*value, *value)).chain(aliases.iter().copied());
        let before = picked.len();
        picked.extend(meanings.filter(|(name, _)| name.eq_ignore_ascii_case(&word)).map(|(_, value)| value));
        if picked.len() == before {
            let help = format!("`{parameter}` takes {}", all.join(", "));
            return Err(invalid(format!("`{word}` is not a known {parameter}")).with_help(help));
        }
    }
    Ok(texts(if picked.is_empty() { all.to_vec() } else { picked }))
}

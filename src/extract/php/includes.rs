//! `require` and `include`, where the path can be worked out from the file alone.

use super::names::last_segment;
use super::{Walker, arguments_of, string_literal, without_parentheses};
use crate::extract::tree::Syntax;

/// No real path climbs more folders than this.
const MAX_LEVELS: usize = 64;

/// The path that an expression spells. One that starts from the file's own folder starts with `.`.
fn path_of(syntax: Syntax<'_>) -> Option<String> {
    let syntax = without_parentheses(syntax);
    match syntax.kind() {
        "name" if syntax.text().eq_ignore_ascii_case("__DIR__") => Some(".".to_owned()),
        "name" if syntax.text() == "DIRECTORY_SEPARATOR" => Some("/".to_owned()),
        // The dot is the only operator that is not a node.
        "binary_expression" if syntax.field("operator").is_none() => {
            Some(path_of(syntax.field("left")?)? + &path_of(syntax.field("right")?)?)
        }
        "function_call_expression"
            if last_segment(syntax.field("function")?.text()).eq_ignore_ascii_case("dirname") =>
        {
            let mut arguments = arguments_of(syntax);
            let inner = arguments.next()?;
            let levels = arguments.next().map_or(Some(1), |levels| levels.text().parse().ok())?.min(MAX_LEVELS);
            Some(match inner.text().eq_ignore_ascii_case("__FILE__") {
                true => ".".to_owned() + &"/..".repeat(levels.checked_sub(1)?),
                false => path_of(inner)? + &"/..".repeat(levels),
            })
        }
        _ => string_literal(syntax).map(str::to_owned),
    }
}

impl<'t> Walker<'_, 't> {
    pub(super) fn include(&mut self, syntax: Syntax<'t>) {
        let path = syntax.first().and_then(path_of).map(|path| path.replace('\\', "/"));
        if let Some(path) = path.filter(|path| !path.is_empty()) {
            self.out.import(syntax.start(), &path, if self.is_local { "dynamic" } else { "static" });
        }
        self.optional_expression(syntax.first());
    }
}

//! From a listed file to the text that a dump shows of it.

use std::borrow::Cow;

use super::body::{Body, Cuts};
use super::spans::Spans;
use super::{Format, Options, Part, file_types, outline};
use crate::extract::Language;
use crate::workspace::secrets::MASK;
use crate::workspace::{Masked, Workspace, decode, mask_secrets};

pub(super) struct Content {
    pub(super) body: Body,
    pub(super) secrets: usize,
    pub(super) is_lossy: bool,
}

/// Why a file in the tree has no content.
pub(super) enum Omission {
    Binary,
    NoOutline,
    Skipped(String),
}

pub(super) fn read(
    workspace: &Workspace,
    part: &Part,
    as_outline: bool,
    options: &Options,
) -> Result<Content, Omission> {
    let path = part.entry.path.as_str();
    if file_types::is_binary(path) {
        return Err(Omission::Binary);
    }
    let bytes = workspace.read_entry_bytes(&part.entry).map_err(|error| Omission::Skipped(error.to_string()))?;
    let (mut text, is_utf8) = match String::from_utf8(bytes) {
        Ok(text) if text.starts_with('\u{feff}') || !text.contains('\n') => (decode(text.as_bytes()), true),
        Ok(text) => (text, true),
        Err(invalid) => (decode(invalid.as_bytes()), false),
    };
    let [has_nul, has_return] = match memchr::memchr2(0, b'\r', text.as_bytes()) {
        Some(_) => [text.contains('\0'), text.contains('\r')],
        None => [false; 2],
    };
    // Source code may hold a NUL in a string.
    if has_nul && (!is_utf8 || file_types::of(path).tag.is_empty()) {
        return Err(Omission::Binary);
    }
    if !is_utf8 && options.skip_non_utf8 {
        return Err(Omission::Skipped("not UTF-8".to_owned()));
    }
    let is_lossy = !is_utf8 && text.contains(char::REPLACEMENT_CHARACTER);
    if has_return {
        text = text.replace("\r\n", "\n");
    }

    // Masking comes first, since a secret is known by what surrounds it.
    let mut secrets = 0;
    if !options.reveal_secrets
        && let Masked { text: Cow::Owned(masked), count } = mask_secrets(path, &text)
    {
        (text, secrets) = (masked, count);
    }
    let body = shape(text, part, as_outline, options)?;
    if secrets > 0 {
        // Those in what was cut do not count.
        secrets = secrets.min(body.text.matches(MASK).count());
    }
    Ok(Content { body, secrets, is_lossy })
}

fn shape(text: String, part: &Part, as_outline: bool, options: &Options) -> Result<Body, Omission> {
    let path = part.entry.path.as_str();
    if as_outline {
        return outline::signatures(path, &text, &part.picks, !options.delete_comments).ok_or(Omission::NoOutline);
    }
    let is_compact = options.format == Format::Arklite;
    if !is_compact && !options.delete_comments && part.picks.is_empty() {
        return Ok(Body::whole(text));
    }
    let file_type = file_types::of(path);
    let spans = match Language::of(path).and_then(|language| language.parse(&text)) {
        Some(tree) => Spans::from_tree(&tree, &text),
        None => Spans::scan(file_type, &text),
    };
    let cuts = Cuts {
        lines: &outline::picked_lines(path, &text, &part.picks),
        comments: is_compact || options.delete_comments,
        blank_space: is_compact,
        indentation: is_compact && file_type.is_free_form,
    };
    Ok(Body::cut(&text, &spans, &cuts))
}

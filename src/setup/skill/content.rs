//! The text of a skill's files.

use super::{ENTRY_FILE, Kind, Profile, stamp};
use crate::setup::guidance;
use crate::workspace::Workspace;

/// Each file's path in the skill's folder, and its text. The entry file is last, so a skill that has one is whole.
pub(super) fn files(workspace: &Workspace, name: &str, kind: Kind) -> Vec<(&'static str, String)> {
    let blank = stamp::BLANK;
    let mut files = vec![(
        "agents/openai.yaml",
        format!(
            "# {blank}\ninterface:\n  display_name: \"{name}\"\n  short_description: \"Navigate the code with ark\"\n"
        ),
    )];
    let (mut description, mut body) = (guidance::description().to_owned(), guidance::body().to_owned());
    if kind == Kind::Repository {
        let profile = Profile::of(workspace);
        files.push(("references/conventions.md", format!("<!-- {blank} -->\n\n# This project\n\n{profile}")));
        description += " Also use to learn how this project is laid out, built and tested.";
        body += "\n## This project\n\n[Its languages, folders and commands](references/conventions.md).\n";
    }
    let kind = kind.name();
    let metadata = format!("metadata:\n  ark-managed: \"true\"\n  ark-kind: {kind}\n  {blank}");
    files.push((ENTRY_FILE, format!("---\nname: \"{name}\"\ndescription: {description}\n{metadata}\n---\n\n{body}")));
    files.into_iter().map(|(path, text)| (path, stamp::stamped(&stamp::normalised(&text)))).collect()
}

/// The kind of skill that ark wrote this entry file for.
pub(super) fn kind_of(entry: &str) -> Option<Kind> {
    let front_matter = entry.lines().skip(1).take_while(|line| line.trim_end() != "---");
    let written = front_matter.filter_map(|line| line.trim().strip_prefix("ark-kind:")).next()?;
    [Kind::Repository, Kind::Explorer].into_iter().find(|kind| kind.name() == written.trim_matches([' ', '"', '\'']))
}

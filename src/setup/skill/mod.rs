//! Skills: folders of guidance that an agent loads when a task calls for it.

mod content;
mod profile;
mod stamp;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use miette::{Result, miette};
pub use profile::Profile;

use super::file::{Area, Change, UserFile};
use super::{Report, Scope, client};
use crate::workspace::{Workspace, decode};

const CLAUDE_SHELF: &str = ".claude/skills";

/// Where skills are written: Claude Code reads the first, Codex the second, and Cline and Copilot both.
pub const SHELVES: [&str; 2] = [CLAUDE_SHELF, ".agents/skills"];

/// Where else skills are looked for.
const OTHER_SHELVES: [&str; 2] = [".github/skills", "skills"];

const ENTRY_FILE: &str = "SKILL.md";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The guidance, and this project's languages, layout and commands.
    Repository,
    /// The guidance alone, to sit beside a project's own skills.
    Explorer,
}

/// A skill's folder, which has the skill's name.
pub struct Folder {
    pub area: Area,
    pub path: PathBuf,
}

/// A skill that is there already.
pub struct Found {
    pub folder: Folder,
    /// `None` for a skill that ark did not write.
    pub kind: Option<Kind>,
}

/// Files to write, all read before any is written, so that a refusal changes nothing.
#[derive(Default)]
pub struct Plan {
    files: Vec<(UserFile, Option<Vec<u8>>)>,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::Repository => "repository",
            Kind::Explorer => "explorer",
        }
    }

    /// A repository skill is named after the project's folder.
    pub fn default_name(self, workspace: &Workspace) -> String {
        let folder = workspace.root().file_name().unwrap_or_default().to_string_lossy();
        let slug = Some(slug(&folder)).filter(|slug| self == Kind::Repository && !slug.is_empty());
        slug.unwrap_or_else(|| format!("ark-{}", self.name()))
    }
}

/// Refuses a name that the Agent Skills specification does not allow.
pub fn valid_name(name: &str) -> Result<String, String> {
    let rule = "a skill's name is 1 to 64 lowercase letters, digits and single inner hyphens";
    match slug(name) {
        slug if slug.is_empty() => Err(rule.to_owned()),
        slug if slug != name => Err(format!("{rule}, such as `{slug}`")),
        slug => Ok(slug),
    }
}

fn slug(text: &str) -> String {
    let words: Vec<&str> = text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let mut slug = words.join("-").to_ascii_lowercase();
    slug.truncate(64);
    slug.trim_end_matches('-').to_owned()
}

impl Folder {
    pub fn on_shelf(workspace: &Workspace, shelf: &str, name: &str) -> Folder {
        Folder { area: Area::Project(workspace.root().to_owned()), path: Path::new(shelf).join(name) }
    }

    fn name(&self) -> Result<String> {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        valid_name(&name).map_err(|rule| miette!(help = rule, "{} cannot be a skill's folder", self.path.display()))
    }

    /// The skill in this folder, if there is one that can be read.
    pub fn examine(self) -> Option<Found> {
        let entry = UserFile::read(&self.area, &self.path.join(ENTRY_FILE)).ok()?;
        Some(Found { kind: content::kind_of(&decode(entry.bytes()?)), folder: self })
    }
}

/// The project's skills, in order of path.
pub fn find(workspace: &Workspace) -> Vec<Found> {
    let area = Area::Project(workspace.root().to_owned());
    let mut found: Vec<Found> = Vec::new();
    for shelf in SHELVES.into_iter().chain(OTHER_SHELVES) {
        let entries = area.resolve(shelf.as_ref()).ok().and_then(|shelf| fs::read_dir(shelf).ok());
        let names = entries.into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok());
        found.extend(names.filter_map(|name| Folder::on_shelf(workspace, shelf, &name).examine()));
    }
    found.sort_by(|left, right| left.folder.path.cmp(&right.folder.path));
    found
}

/// The skill that comes with setting Claude Code up. One that is there is left alone.
pub fn plan_for_claude(workspace: &Workspace, scope: Scope, name: Option<&str>) -> Result<Plan> {
    let kind = if scope == Scope::Project { Kind::Repository } else { Kind::Explorer };
    let chosen = name.map_or_else(|| kind.default_name(workspace), str::to_owned);
    let folder = match scope {
        Scope::Project => Folder::on_shelf(workspace, CLAUDE_SHELF, &chosen),
        Scope::User => Folder {
            area: Area::User,
            path: client::folder("CLAUDE_CONFIG_DIR", ".claude")?.join("skills").join(chosen),
        },
    };
    // A clone under another name must not gain a second copy.
    let is_ours = |found: &Found| found.kind.is_some() && found.folder.path.starts_with(CLAUDE_SHELF);
    let has_one = name.is_none() && scope == Scope::Project && find(workspace).iter().any(is_ours);
    let mut plan = Plan::default();
    if !has_one && UserFile::read(&folder.area, &folder.path.join(ENTRY_FILE))?.bytes().is_none() {
        plan.add(workspace, &folder, kind, false)?;
    }
    Ok(plan)
}

impl Plan {
    /// Adds a skill's files. Without `force`, one that ark did not write, or that was edited since, is kept.
    pub fn add(&mut self, workspace: &Workspace, folder: &Folder, kind: Kind, force: bool) -> Result<()> {
        for (path, text) in content::files(workspace, &folder.name()?, kind) {
            let file = UserFile::read(&folder.area, &folder.path.join(path))?;
            let bytes = match file.bytes().map(|bytes| stamp::normalised(&decode(bytes))) {
                Some(present) if present == text => file.bytes().map(<[u8]>::to_vec),
                Some(present) if !force && !stamp::is_intact(&present) => None,
                _ => Some(text.into_bytes()),
            };
            self.push(file, bytes);
        }
        Ok(())
    }

    /// Adds `NAME.zip` in the current folder, holding the skill as ark writes it.
    pub fn add_archive(&mut self, workspace: &Workspace, folder: &Folder, kind: Kind, force: bool) -> Result<()> {
        let name = folder.name()?;
        let here = Area::Project(Workspace::at(".".as_ref())?.root().to_owned());
        let file = UserFile::read(&here, format!("{name}.zip").as_ref())?;
        let bytes = archive(&name, &content::files(workspace, &name, kind))
            .map_err(|error| miette!("cannot make {}: {error}", file.name))?;
        let is_free = force || file.change_for(&bytes) != Change::Updated;
        self.push(file, is_free.then_some(bytes));
        Ok(())
    }

    /// One shelf is often a link to the other, so a file may come twice.
    fn push(&mut self, file: UserFile, bytes: Option<Vec<u8>>) {
        if !self.files.iter().any(|(other, _)| other.is_same(&file)) {
            self.files.push((file, bytes));
        }
    }

    /// The files that hold the user's own words.
    pub fn kept(&self) -> Vec<&str> {
        self.files.iter().filter(|(_, bytes)| bytes.is_none()).map(|(file, _)| file.name.as_str()).collect()
    }

    /// What [`Plan::write`] would do.
    pub fn preview(&self) -> Report {
        let files = self.files.iter().map(|(file, bytes)| {
            (bytes.as_ref().map_or(Change::Kept, |bytes| file.change_for(bytes)), file.name.clone())
        });
        Report { files: files.collect(), notes: Vec::new() }
    }

    pub fn write(&self) -> Result<Report> {
        for (file, bytes) in &self.files {
            bytes.as_ref().map(|bytes| file.replace(bytes)).transpose()?;
        }
        Ok(self.preview())
    }
}

fn archive(name: &str, files: &[(&str, String)]) -> Result<Vec<u8>, rawzip::Error> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (path, text) in files {
        let path = format!("{name}/{path}");
        let (mut entry, settings) = archive.new_file(path.as_str()).unix_permissions(0o644).start()?;
        let mut writer = settings.wrap(&mut entry);
        writer.write_all(text.as_bytes())?;
        let (_, descriptor) = writer.finish()?;
        entry.finish(descriptor)?;
    }
    archive.finish()
}

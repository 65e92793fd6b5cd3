//! `ark skill`: writes, updates and lists a project's agent skills.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum, ValueHint};
use miette::miette;

use super::output;
use super::setup::{print_report, workspace_at};
use crate::render::escape;
use crate::setup::skill::{self, Folder, Found, Kind, Plan, Profile};
use crate::setup::{Area, Change};
use crate::workspace::Workspace;

/// Write a skill that teaches agents to use ark's tools
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// What to do [default: init, or add-explorer if the project has skills of its own]
    action: Option<Action>,

    /// The skill's name [default: the project's folder, or ark-explorer]
    #[arg(long, value_parser = skill::valid_name)]
    name: Option<String>,

    /// The skill's folder [default: NAME in .claude/skills and in .agents/skills]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    output: Option<PathBuf>,

    /// Also write NAME.zip in the current folder, for uploading
    #[arg(long)]
    archive: bool,

    /// Overwrite files that were edited, or that ark did not write
    #[arg(long)]
    force: bool,

    /// Show what would be written, and write nothing
    #[arg(long)]
    dry_run: bool,

    /// The project's root [default: found from the current folder]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    root: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Action {
    /// Write the guidance, with this project's languages, folders and commands
    Init,
    /// Write the guidance alone
    AddExplorer,
    /// Bring the skills that ark wrote up to date
    Update,
    /// List the project's skills, and what ark knows of the project
    Inspect,
}

const EXAMPLES: &str = "\
Examples:
  ark skill
  ark skill add-explorer --archive
  ark skill update --dry-run

`update` exits 1 if it kept a file that you had edited.";

pub fn run(arguments: Arguments) -> miette::Result<ExitCode> {
    let workspace = workspace_at(arguments.root.as_deref())?;
    let found = skill::find(&workspace);
    match arguments.action {
        Some(Action::Update) => arguments.update(&workspace, found),
        Some(Action::Inspect) => inspect(&workspace, &found),
        Some(Action::AddExplorer) => arguments.create(&workspace, Kind::Explorer),
        None if found.iter().any(|found| found.kind.is_none()) => arguments.create(&workspace, Kind::Explorer),
        Some(Action::Init) | None => arguments.create(&workspace, Kind::Repository),
    }
}

impl Arguments {
    fn chosen_folder(&self) -> Option<Folder> {
        self.output.clone().map(|path| Folder { area: Area::User, path })
    }

    fn create(&self, workspace: &Workspace, kind: Kind) -> miette::Result<ExitCode> {
        let name = self.name.clone().unwrap_or_else(|| kind.default_name(workspace));
        let folders = match self.chosen_folder() {
            Some(folder) if self.name.is_some() && !folder.path.ends_with(&name) => {
                let help = format!("use --output {}", folder.path.join(&name).display());
                return Err(miette!(help = help, "a skill's folder must have the skill's name"));
            }
            Some(folder) => vec![folder],
            None => skill::SHELVES.iter().map(|shelf| Folder::on_shelf(workspace, shelf, &name)).collect(),
        };
        let plan = self.plan(workspace, folders.into_iter().map(|folder| (folder, kind)))?;
        if let Some(file) = plan.kept().first() {
            let help = "--force overwrites it; --name writes another skill beside it";
            return Err(miette!(help = help, "{file} exists, and is not as ark wrote it"));
        }
        self.carry_out(&plan)
    }

    fn update(&self, workspace: &Workspace, found: Vec<Found>) -> miette::Result<ExitCode> {
        let found = self.chosen_folder().map_or(found, |folder| folder.examine().into_iter().collect());
        let is_named = |found: &Found| self.name.as_ref().is_none_or(|name| found.folder.path.ends_with(name));
        let ours: Vec<_> = found.into_iter().filter(is_named).filter_map(|it| Some((it.folder, it.kind?))).collect();
        if ours.is_empty() {
            return Err(miette!(help = "`ark skill` writes one", "found no skill that ark wrote"));
        }
        self.carry_out(&self.plan(workspace, ours.into_iter())?)
    }

    fn plan(&self, workspace: &Workspace, skills: impl Iterator<Item = (Folder, Kind)>) -> miette::Result<Plan> {
        let mut plan = Plan::default();
        for (folder, kind) in skills {
            plan.add(workspace, &folder, kind, self.force)?;
            if self.archive {
                plan.add_archive(workspace, &folder, kind, self.force)?;
            }
        }
        Ok(plan)
    }

    fn carry_out(&self, plan: &Plan) -> miette::Result<ExitCode> {
        let mut report = if self.dry_run { plan.preview() } else { plan.write()? };
        report.notes.extend(self.dry_run.then(|| "this was a dry run, so nothing was written".to_owned()));
        report.notes.extend(plan.kept().iter().map(|file| format!("{file} was edited; --force overwrites it")));
        print_report(&report)?;
        Ok(ExitCode::from(u8::from(!plan.kept().is_empty())))
    }
}

fn inspect(workspace: &Workspace, skills: &[Found]) -> miette::Result<ExitCode> {
    let mut text = Profile::of(workspace).to_string();
    text += if skills.is_empty() { "\nNo skills.\n" } else { "\n" };
    for Found { folder, kind } in skills {
        let state = match *kind {
            None => "not written by ark".to_owned(),
            Some(kind) => {
                let mut plan = Plan::default();
                plan.add(workspace, folder, kind, false)?;
                let is_current = plan.preview().files.iter().all(|(change, _)| *change == Change::Unchanged);
                let state = if is_current { "up to date" } else { "out of date" };
                format!("{} skill, {}", kind.name(), if plan.kept().is_empty() { state } else { "edited" })
            }
        };
        text += &format!("{}: {state}\n", escape::line(&folder.path.to_string_lossy()));
    }
    output::print(|out| out.write_all(text.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}

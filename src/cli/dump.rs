//! `ark dump`, also spelled `ark DIR`: a repository as text.

mod summary;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use miette::miette;

use super::destination::Destination;
use super::filter::{FilterArguments, Switch};
use super::{WorkspaceArguments, output};
use crate::dump::{self, Dump, Format, Heading, Options, Part};
use crate::query::Request;
use crate::render::escape;
use crate::threads;
use crate::workspace::Workspace;

/// Write a folder's files as one text, for a model to read (also: ark DIR)
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The folder to dump [default: the current one, or with --query or --root the whole project]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,

    /// Where to write; - is standard output [default: ark-output.txt, .md, .xml or .arklite.txt]
    #[arg(short, long, visible_alias = "output", value_name = "FILE")]
    output_filename: Option<PathBuf>,

    /// [default: by the output file's extension, else txt]
    #[arg(short = 'f', long, visible_alias = "format", value_name = "FORMAT", ignore_case = true)]
    output_format: Option<Format>,

    /// The same as --output-format arklite
    #[arg(short, long, alias = "compress")]
    compless: bool,

    /// Only the files or symbols that this query selects
    #[arg(short, long, value_name = "EXPR")]
    query: Option<String>,

    /// Only signatures and doc comments
    #[arg(long)]
    outline: bool,

    /// Fit this many tokens: the most relevant files whole, the next in outline
    #[arg(long, value_name = "N")]
    max_tokens: Option<usize>,

    /// Number the lines (txt only)
    #[arg(
        short = 'n',
        long,
        alias = "with-line-numbers",
        value_name = "on|off",
        default_value = "off",
        ignore_case = true
    )]
    with_line_number: Switch,

    /// Strip comments
    #[arg(short = 'D', long, alias = "delete-comment")]
    delete_comments: bool,

    /// Print no summary
    #[arg(short = 'S', long)]
    silent: bool,

    #[command(flatten)]
    filter: FilterArguments,

    #[command(flatten)]
    workspace: WorkspaceArguments,
}

const EXAMPLES: &str = "\
Examples:
  ark .
  ark src -o context.md --delete-comments
  ark dump --query 'dependencies*(src/checkout)' -o -
  ark dump --outline --max-tokens 20000";

pub fn run(arguments: Arguments) -> miette::Result<ExitCode> {
    let format = arguments.format();
    let destination = match &arguments.output_filename {
        Some(named) => Destination::named(named)?,
        None => Destination::file(Path::new(format.default_file()))?,
    };
    let (workspace, heading) = arguments.locate()?;
    let filter = arguments.filter.filter()?;

    let scanned = workspace.clone().with_gitignore(arguments.filter.obeys_gitignore());
    let mut listing = threads::run(|| scanned.scan_folder(heading.prefix.trim_end_matches('/')));
    let allows = |path: &str| path.strip_prefix(&heading.prefix).is_none_or(|path| filter.allows(path));
    listing
        .files
        .retain(|entry| allows(&entry.path) && !destination.is(&workspace, entry) && !is_earlier_dump(&entry.path));
    listing.skipped.retain(|skipped| allows(&skipped.path));

    let mut parts: Vec<_> = listing.files.into_iter().map(|entry| Part::new(entry, arguments.outline)).collect();
    let mut notes = arguments.choose(&workspace, &mut parts)?;
    let options = Options {
        format,
        reveal_secrets: !arguments.filter.masks_secrets(),
        delete_comments: arguments.delete_comments,
        line_numbers: arguments.with_line_number == Switch::On,
        skip_non_utf8: arguments.filter.skips_non_utf8(),
    };
    let mut dump = Dump::new(&workspace, heading, options, parts);
    if let Some(tokens) = arguments.max_tokens {
        dump.fit(tokens)?;
    }
    let is_terminal = destination.is_terminal();
    let written = destination.write(|out| {
        dump.write(|text| out.write_all(if is_terminal { escape::lines(text) } else { text.into() }.as_bytes()))
    })?;
    if let Some(mut written) = written.filter(|_| !arguments.silent) {
        written.skipped.extend(listing.skipped);
        notes.extend(summary::lines(&written, &destination.name()));
        output::remark(&notes.join("\n"));
    }
    Ok(ExitCode::SUCCESS)
}

fn is_earlier_dump(path: &str) -> bool {
    Format::value_variants().iter().any(|format| path.rsplit('/').next() == Some(format.default_file()))
}

impl Arguments {
    fn format(&self) -> Format {
        let by_name = || self.output_filename.as_deref().map(|path| Format::of_file(&path.to_string_lossy()));
        if self.compless { Format::Arklite } else { self.output_format.or_else(by_name).unwrap_or_default() }
    }

    /// Narrows the parts by the query and ranks them for the budget, which alone need an index. Gives the query's notes.
    fn choose(&self, workspace: &Workspace, parts: &mut Vec<Part>) -> miette::Result<Vec<String>> {
        let request = self.query.as_deref().map(|query| Request::parse("query", query)).transpose()?;
        if request.is_none() && self.max_tokens.is_none() {
            return Ok(Vec::new());
        }
        let index = self.workspace.index(workspace);
        let mut notes = Vec::new();
        if let Some(request) = request {
            let answer = crate::vocab::engine(workspace)?.run(&index, &request)?;
            dump::select(parts, &answer);
            notes.extend(answer.notes.iter().map(|note| format!("note: {}", escape::line(&note.message))));
        }
        if self.max_tokens.is_some() {
            dump::rank(parts, &index)?;
        }
        Ok(notes)
    }

    /// The workspace that the folder lies in, whose ignore files apply to it.
    fn locate(&self) -> miette::Result<(Workspace, Heading)> {
        let folder = self.folder.as_deref().unwrap_or(Path::new("."));
        let workspace = self.workspace.around(folder)?;
        let is_whole_project = self.folder.is_none() && (self.query.is_some() || self.workspace.root.is_some());
        let location =
            if is_whole_project { workspace.root().to_owned() } else { Workspace::at(folder)?.root().to_owned() };
        let path = workspace.relative(&location).ok_or_else(|| miette!("{folder:?} is outside the root"))?;
        let heading = Heading {
            project: location.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            folder: folder.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
            prefix: if path.is_empty() { path } else { path + "/" },
        };
        Ok((workspace, heading))
    }
}

//! What `ark symbol` and `ark syntax` share: one source file, named on the command line.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum, ValueHint};
use miette::miette;

use crate::extract::{LANGUAGES, Language};
use crate::workspace::{ReadError, Workspace};

#[derive(Args)]
pub struct SourceFileArguments {
    /// The source file
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,

    /// The file's language [default: by its extension]
    #[arg(long, value_name = "LANGUAGE", value_parser = language_parser(), ignore_case = true)]
    lang: Option<&'static Language>,

    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

pub struct SourceFile {
    /// As the user wrote it.
    pub path: String,
    pub language: &'static Language,
    pub text: String,
}

impl SourceFileArguments {
    pub fn read(&self) -> miette::Result<SourceFile> {
        let path = self.file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let location = self.file.canonicalize().map_err(|error| miette!("{path}: {}", ReadError::from(error)))?;
        let folder = Workspace::at(location.parent().unwrap_or(Path::new("/")))?;
        let name = location.file_name().unwrap_or_default().to_string_lossy();
        let text = folder.read_text(&name).map_err(|error| miette!("{path}: {error}"))?;
        let language = self.lang.or_else(|| Language::of(&path)).ok_or_else(|| {
            let help = format!("pass --lang with one of {}", names().collect::<Vec<_>>().join(", "));
            miette!(help = help, "{path}: its extension names no language that ark parses")
        })?;
        Ok(SourceFile { path, language, text })
    }
}

fn names() -> impl Iterator<Item = &'static str> {
    LANGUAGES.iter().map(|language| language.name)
}

fn language_parser() -> impl TypedValueParser<Value = &'static Language> {
    PossibleValuesParser::new(names()).try_map(|name| Language::named(&name).ok_or("unknown language"))
}

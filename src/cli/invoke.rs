//! `ark invoke`: calls one of the MCP server's tools, and prints the outcome as JSON.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Args, ValueHint};
use serde_json::{Map, Value};

use super::mcp_server::ToolboxArguments;
use super::output;
use crate::render::write_json;
use crate::tools::envelope::Envelope;
use crate::tools::{Failure, FailureCode, Reply, TOOLS, Tool};
use crate::workspace::decode;

/// Call one of the MCP server's tools, and print one JSON envelope
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The tool's name
    #[arg(required_unless_present_any = ["list", "schema"])]
    tool: Option<String>,

    /// The arguments, as a JSON object
    #[arg(value_name = "JSON", conflicts_with = "input")]
    arguments: Option<String>,

    /// Read the arguments from a file; `-` is standard input
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    input: Option<PathBuf>,

    /// Print only the text that a model would get
    #[arg(long)]
    text: bool,

    /// List the tools and their parameters
    #[arg(long, conflicts_with = "tool")]
    list: bool,

    /// Print the envelope's JSON Schema, or with a tool that of its arguments
    #[arg(long)]
    schema: bool,

    #[command(flatten)]
    toolbox: ToolboxArguments,
}

const EXAMPLES: &str = r#"Examples:
  ark invoke --list
  ark invoke get_callers '{"symbol": "UserService.save"}' --text
  echo '{"path": "src/app.ts"}' | ark invoke get_symbols --input -

Exits 0 if the envelope says "ok": true, and otherwise 2."#;

/// As for a request over HTTP.
const LARGEST_INPUT: u64 = 4 << 20;

pub fn run(arguments: Arguments) -> miette::Result<ExitCode> {
    let name = arguments.tool.clone().unwrap_or_default();
    if arguments.list {
        output::print(|out| TOOLS.iter().try_for_each(|tool| writeln!(out, "{}", usage(tool))))?;
        return Ok(ExitCode::SUCCESS);
    }
    if arguments.schema {
        let schema = match name.as_str() {
            "" => Envelope::schema().to_value(),
            _ => Tool::named(&name).map_err(|unknown| miette::miette!("{unknown}"))?.input_schema().into(),
        };
        output::print(|out| writeln!(out, "{schema:#}"))?;
        return Ok(ExitCode::SUCCESS);
    }

    let envelope = Envelope::new(name.clone(), arguments.call(&name));
    match (&envelope.data, &envelope.error) {
        (Some(reply), _) if arguments.text => _ = output::print(|out| writeln!(out, "{}", reply.text.trim_end()))?,
        (_, Some(failure)) if arguments.text => output::remark(&failure.to_string()),
        _ => _ = output::print(|out| write_json(&envelope, out))?,
    }
    Ok(ExitCode::from(if envelope.ok { 0 } else { 2 }))
}

fn usage(tool: &Tool) -> String {
    let names = tool.listed().map(|it| if it.is_required { it.name.to_owned() } else { format!("[{}]", it.name) });
    let summary = tool.description.lines().next().unwrap_or_default();
    format!("{} {}\n    {summary}", tool.name, names.collect::<Vec<_>>().join(" "))
}

impl Arguments {
    fn call(&self, name: &str) -> Result<Reply, Failure> {
        let (tool, arguments) = (Tool::named(name)?, self.read_arguments()?);
        let toolbox = self.toolbox.open().map_err(|error| Failure::new(FailureCode::Failed, error.to_string()))?;
        toolbox.call(tool, arguments, Arc::default())
    }

    fn read_arguments(&self) -> Result<Map<String, Value>, Failure> {
        let invalid = |message: String| Failure::new(FailureCode::InvalidArgument, message);
        let text = match &self.input {
            Some(path) => read(path).map_err(|error| invalid(format!("cannot read {}: {error}", path.display())))?,
            None => self.arguments.clone().unwrap_or_default(),
        };
        if text.trim().is_empty() {
            return Ok(Map::new());
        }
        serde_json::from_str(&text).map_err(|error| invalid(format!("the arguments must be one JSON object: {error}")))
    }
}

fn read(path: &Path) -> io::Result<String> {
    let input: Box<dyn Read> = if path == "-" { Box::new(io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
    let mut bytes = Vec::new();
    if input.take(LARGEST_INPUT + 1).read_to_end(&mut bytes)? as u64 > LARGEST_INPUT {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", LARGEST_INPUT >> 20)));
    }
    Ok(decode(&bytes))
}

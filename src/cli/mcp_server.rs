//! `ark mcp-server`: serves the tools to an agent.

use std::process::ExitCode;
use std::sync::Arc;

use clap::{Args, ValueEnum};
use miette::miette;

use super::filter::FilterArguments;
use super::{WorkspaceArguments, output};
use crate::index::IndexOptions;
use crate::live::Live;
use crate::loopback::Token;
use crate::mcp::{self, Server};
use crate::tools::{Settings, Toolbox};

/// Serve the tools to a coding agent, over the Model Context Protocol
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("root", |root| root.short('r')))]
pub struct Arguments {
    /// The transport. HTTP listens on 127.0.0.1 alone
    #[arg(short, long, value_enum, default_value = "stdio", ignore_case = true)]
    r#type: Transport,

    /// The port for HTTP; 0 takes any that is free
    #[arg(short = 'p', long, value_name = "PORT", default_value = "8522")]
    http_port: u16,

    /// The bearer token that HTTP clients must send [default: a random one, printed at the start]
    #[arg(long, env = "ARK_MCP_TOKEN", hide_env_values = true)]
    token: Option<Token>,

    /// Ask HTTP clients for no token, so that any user of this machine can read the project
    #[arg(long)]
    no_auth: bool,

    /// Which tools to list
    #[arg(long, value_enum, default_value = "all")]
    tools: Listed,

    #[command(flatten)]
    toolbox: ToolboxArguments,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Transport {
    Stdio,
    Http,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Listed {
    All,
    /// The eight most useful
    Core,
}

/// The flags that say what the tools may show.
#[derive(Args)]
pub struct ToolboxArguments {
    /// Strip comments from the files that are read whole
    #[arg(short = 'D', long, alias = "delete-comment")]
    delete_comments: bool,

    #[command(flatten)]
    filter: FilterArguments,

    #[command(flatten)]
    workspace: WorkspaceArguments,
}

const EXAMPLES: &str = "\
Examples:
  ark mcp-server
  ark mcp-server --root ../shop --tools core --exclude-dir fixtures
  ARK_MCP_TOKEN=$(cat token) ark mcp-server --type http --http-port 8522

`ark setup CLIENT` tells a client to start it. `ark invoke` calls the same tools from a script.";

pub fn run(arguments: Arguments) -> miette::Result<ExitCode> {
    let server = Server { toolbox: Arc::new(arguments.toolbox.open()?), is_core_only: arguments.tools == Listed::Core };
    if arguments.r#type == Transport::Stdio {
        mcp::serve_stdio(server).map_err(|error| miette!("the connection failed: {error}"))?;
        return Ok(ExitCode::SUCCESS);
    }

    let is_new = arguments.token.is_none();
    let token = (!arguments.no_auth).then(|| arguments.token.map_or_else(Token::random, Ok)).transpose();
    let token = token.map_err(|error| miette!("cannot make a token: {error}"))?;
    let header = token.as_ref().filter(|_| is_new).map(|token| format!("\nAuthorization: Bearer {}", token.as_str()));
    let announce = |url: &str| output::remark(&format!("serving MCP at {url}{}", header.unwrap_or_default()));
    let port = arguments.http_port;
    mcp::serve_http(server, port, token, announce)
        .map_err(|error| miette!(help = "choose another with --http-port", "cannot serve on port {port}: {error}"))?;
    Ok(ExitCode::SUCCESS)
}

impl ToolboxArguments {
    /// Starts indexing, and returns without waiting for it.
    pub fn open(&self) -> miette::Result<Toolbox> {
        let settings = Settings {
            filter: self.filter.filter()?,
            reveal_secrets: !self.filter.masks_secrets(),
            delete_comments: self.delete_comments,
            skip_non_utf8: self.filter.skips_non_utf8(),
        };
        let workspace = self.workspace.workspace()?;
        // A client that is set up for every project also starts the server outside any.
        let (root, home) = (workspace.root(), dirs::home_dir().and_then(|home| home.canonicalize().ok()));
        if self.workspace.root.is_none() && (root.parent().is_none() || home.as_deref() == Some(root)) {
            return Err(miette!("{} is not a project: start in one, or name it with --root", root.display()));
        }
        let workspace = settings.narrow(workspace.with_gitignore(self.filter.obeys_gitignore()));
        let mut options = IndexOptions::default();
        options.cache.take_if(|_| self.workspace.no_cache);
        Ok(Toolbox { live: Live::start(workspace, options), settings })
    }
}

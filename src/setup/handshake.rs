//! Starts this program's MCP server and talks to it, as a client would.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::workspace::Workspace;

/// About what clients allow for a call.
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// Gives the number of tools that it listed.
pub(super) fn with_own_server(workspace: &Workspace, uses_cache: bool) -> io::Result<usize> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["mcp-server", "--root"]).arg(workspace.root());
    command.args((!uses_cache).then_some("--no-cache"));
    command.args(workspace.dependencies().then_some("--include-dependencies"));
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let (input, output) = server.stdin.take().zip(server.stdout.take()).expect("both are pipes");
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(talk(input, BufReader::new(output))));
    let outcome = receiver.recv_timeout(TIME_LIMIT).unwrap_or_else(|_| Err(io::Error::other("it did not answer")));
    server.kill()?;
    server.wait()?;
    outcome
}

fn talk(mut input: impl Write, output: impl BufRead) -> io::Result<usize> {
    let mut lines = output.lines();
    let mut ask = |input: &mut dyn Write, method: &str, params: Value| {
        writeln!(input, "{}", json!({"jsonrpc": "2.0", "id": method, "method": method, "params": params}))?;
        let line = lines.next().unwrap_or_else(|| Err(io::Error::other("it stopped before it answered")))?;
        let result = serde_json::from_str::<Value>(&line)?["result"].clone();
        let has_failed = result.is_null() || result["isError"] == true;
        if has_failed { Err(io::Error::other(format!("it answered {method} with {line}"))) } else { Ok(result) }
    };
    let client = json!({"name": "ark doctor", "version": env!("CARGO_PKG_VERSION")});
    ask(&mut input, "initialize", json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}))?;
    writeln!(input, "{}", json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
    let listed = ask(&mut input, "tools/list", json!({}))?;
    ask(&mut input, "tools/call", json!({"name": "get_language_support"}))?;
    Ok(listed["tools"].as_array().map_or(0, Vec::len))
}

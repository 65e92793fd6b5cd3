//! Bare clients for both transports, which can also send what a real one would not.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::Project;

pub trait Client {
    /// The response, past any notifications.
    fn request(&mut self, method: &str, params: Value) -> Value;

    /// A tool's text, or that of its error.
    fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let response = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        let text = response["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{response}")).to_owned();
        if response["result"]["isError"] == true { Err(text) } else { Ok(text) }
    }
}

/// Ends with the test.
pub struct Server(pub Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Standard streams, in the protocol era that has a handshake.
pub struct Pipes {
    pub server: Server,
    pub output: BufReader<ChildStdout>,
}

impl Pipes {
    pub fn start(project: &Project, flags: &[&str]) -> Pipes {
        let mut command = project.command();
        let mut child =
            command.arg("mcp-server").args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut pipes = Pipes { output: BufReader::new(child.stdout.take().unwrap()), server: Server(child) };
        let client = json!({"name": "test", "version": "1"});
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
        assert_eq!(pipes.request("initialize", hello)["result"]["serverInfo"]["name"], "ark");
        pipes.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        pipes
    }

    pub fn send(&mut self, line: impl ToString) {
        self.server.0.stdin.as_mut().unwrap().write_all((line.to_string() + "\n").as_bytes()).unwrap();
    }

    /// Fails if the server writes anything but protocol.
    pub fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        let message: Value = serde_json::from_str(&line).unwrap_or_else(|_| panic!("not a message: {line:?}"));
        assert_eq!(message["jsonrpc"], "2.0");
        message
    }
}

impl Client for Pipes {
    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": "own", "method": method, "params": params}));
        std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == "own").unwrap()
    }
}

/// HTTP, in the protocol era that has no sessions.
pub struct Http {
    _server: Server,
    pub address: String,
    pub authorization: String,
}

const VERSION: &str = "2026-07-28";

impl Http {
    pub fn start(project: &Project, flags: &[&str]) -> Http {
        let mut command = project.command();
        command.args(["mcp-server", "--type", "http", "--http-port", "0"]).args(flags).env_remove("ARK_MCP_TOKEN");
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        let address = lines.next().unwrap().split('/').nth(2).unwrap().to_owned();
        let authorization = if flags.is_empty() { lines.next().unwrap() } else { String::new() };
        Http { _server: Server(child), address, authorization }
    }

    /// The status and the whole response. The headers given take the place of `Host` and `Authorization`.
    pub fn post(&self, headers: &[&str], method: &str, mut params: Value) -> (u16, String) {
        params["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": VERSION,
            "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
            "io.modelcontextprotocol/clientCapabilities": {},
        });
        let name = params["name"].as_str().or(params["uri"].as_str()).map(|name| format!("Mcp-Name: {name}\r\n"));
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string();
        // Version 1.0, so that the response comes in no chunks.
        let request = format!(
            "POST /mcp HTTP/1.0\r\n{}\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream\r\n\
             MCP-Protocol-Version: {VERSION}\r\nMcp-Method: {method}\r\n{}Content-Length: {}\r\n\r\n{body}",
            headers.join("\r\n"),
            name.unwrap_or_default(),
            body.len()
        );
        let (mut stream, mut response) = (TcpStream::connect(&self.address).unwrap(), Vec::new());
        // A server that refuses a request may hang up before it has all of it.
        _ = stream.write_all(request.as_bytes());
        _ = stream.read_to_end(&mut response);
        let response = String::from_utf8(response).unwrap();
        (response.split(' ').nth(1).unwrap().parse().unwrap(), response)
    }

    pub fn host(&self) -> String {
        format!("Host: {}", self.address)
    }
}

impl Client for Http {
    fn request(&mut self, method: &str, params: Value) -> Value {
        let (_, response) = self.post(&[&self.host(), &self.authorization], method, params);
        let message =
            response.lines().map(|line| line.trim_start_matches("data: ")).rfind(|line| line.starts_with('{'));
        serde_json::from_str(message.unwrap_or_else(|| panic!("{response}"))).unwrap()
    }
}

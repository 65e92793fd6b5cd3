//! What agents are told about ark's tools. The plugin's skill is the one source of it.

use super::{Client, SERVER_NAME};

const SOURCE: &str = include_str!("../../plugin/skills/ark-explorer/SKILL.md");

/// Tools' names, and nothing else, are set in bold code.
const BEFORE_TOOL: &str = "**`";

/// The short, standing part of the guidance, with the tools named as the client shows them to its model.
pub fn instruction(client: Client) -> String {
    let standing = body().split("## Recipes").next().unwrap_or_default().trim_end().to_owned() + "\n";
    match client {
        Client::Claude => standing.replace(BEFORE_TOOL, &format!("{BEFORE_TOOL}mcp__{SERVER_NAME}__")),
        _ => standing,
    }
}

/// When an agent should load the skill.
pub(super) fn description() -> &'static str {
    SOURCE.lines().find_map(|line| line.strip_prefix("description: ")).unwrap_or_default()
}

/// All of the guidance, with bare tool names: a plugin's tools have another prefix than a project's.
pub(super) fn body() -> &'static str {
    SOURCE.find("## ").map_or(SOURCE, |start| &SOURCE[start..])
}

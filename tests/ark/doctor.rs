//! `ark doctor` and `ark init --agent`.

use crate::setup::{ark, read, succeed};
use crate::support::{Project, assert_contains};

fn project() -> Project {
    Project::new(&[("src/a/a.ts", "export function f() {}\n"), ("src/b/b.ts", "import { f } from '../a/a';\nf();\n")])
}

/// The exit code, and the report with its columns closed up.
fn doctor(project: &Project) -> (i32, String) {
    let run = ark(project, "doctor");
    (run.code, run.stdout.split_whitespace().collect::<Vec<_>>().join(" "))
}

#[test]
fn init_with_an_agent_leaves_nothing_to_note() {
    let project = project();
    let (code, before) = doctor(&project);
    assert_eq!(code, 0, "{before}");
    ["fix: `ark init`", "fix: `ark setup CLIENT`", "ok resolved 100.0%"]
        .iter()
        .for_each(|part| assert_contains(&before, part));

    succeed(&project, "init --agent codex");
    let vocabulary = read(&project, ".ark/vocab.yaml");
    assert_contains(&succeed(&project, "init --agent cursor,claude").stdout, "kept .ark/vocab.yaml");
    assert_eq!(read(&project, ".ark/vocab.yaml"), vocabulary);
    let (code, after) = doctor(&project);
    assert!(code == 0 && !after.contains("fix:"), "{after}");
    ["ok claude .mcp.json", "ok cursor", "ok codex", "ok server it shook hands"]
        .iter()
        .for_each(|part| assert_contains(&after, part));
}

#[test]
fn each_problem_comes_with_its_fix() {
    let entry = |command: &str, args: &str| {
        format!(r#"{{"mcpServers": {{"ark": {{"command": "{command}", "args": {args}}}}}}}"#)
    };
    for (path, text, expected) in [
        (".mcp.json", entry("/gone/ark", r#"["mcp-server"]"#), "no such program fix: `ark setup claude --force`"),
        (
            ".cursor/mcp.json",
            entry("ark", r#"["mcp-server", "--root", "gone"]"#),
            "no such root fix: `ark setup cursor",
        ),
        (".mcp.json", entry("ark", "[]"), "not the server fix:"),
        (".codex/config.toml", "[mcp".to_owned(), "problem codex cannot parse .codex/config.toml"),
        (".ark/vocab.yaml", "concepts:\n  a: src/gone\n".to_owned(), "mistake in the vocabulary fix: `ark check`"),
        (".arkignore", "src\n".to_owned(), "problem languages"),
        ("../cache", String::new(), "fix: set ARK_CACHE_DIR"),
    ] {
        let project = project();
        project.write(path, text);
        let (code, report) = doctor(&project);
        assert_eq!(code, 1, "{report}");
        assert_contains(&report, expected);
    }
}

#[test]
#[cfg(unix)]
fn a_configured_command_is_never_run() {
    let project = project();
    project.write("bin/ark", "#!/bin/sh\n: > ran\n");
    let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(project.root().join("bin/ark"), mode).unwrap();
    project.write(".mcp.json", r#"{"mcpServers": {"ark": {"command": "bin/ark", "args": ["mcp-server"]}}}"#);
    assert_contains(&doctor(&project).1, "starts `bin/ark mcp-server`");
    assert!(!project.root().join("ran").exists());
}

//! Each output format, and that names from a repository stay text in it.

use serde_json::{Value, json};

use crate::support::{Project, assert_contains};

fn printed(project: &Project, query: &str, format: &str) -> String {
    let run = project.ark(&["query", query, "--format", format]);
    assert_eq!(run.code, 0, "{}", run.stderr);
    run.stdout
}

fn chain() -> Project {
    Project::new(&[("a.ts", "function a() {}\nfunction b() { a(); }\nfunction c() { b(); }\n")])
}

#[test]
fn tables() {
    let project = chain();
    assert_eq!(printed(&project, "callers(a)", "text"), "a.ts:2:10  function b\n");
    assert_eq!(
        printed(&project, "a", "tsv"),
        "file\tline\tcolumn\tkind\tname\ttier\na.ts\t1\t10\tfunction\ta\texact\n"
    );
    assert_eq!(printed(&project, r#"?- X = "a,\"b", N = -1."#, "csv"), "X,N,tier\n\"a,\"\"b\",-1,exact\n");
    assert_eq!(printed(&project, "function *", "files"), "a.ts\n");
    assert_eq!(printed(&project, "?- calls({b}, {a}).", "text"), "true\n");
}

#[test]
fn json_has_rows_totals_and_notes() {
    let project = chain();
    let row = json!({"file": "a.ts", "line": 1, "column": 10, "kind": "function", "name": "a", "tier": "exact"});
    assert_eq!(serde_json::from_str::<Value>(&printed(&project, "a", "jsonl")).unwrap(), row);

    let run = project.ark(&["query", "function * | z*", "--format", "json", "--limit", "1"]);
    let whole: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((&whole["rows"], &whole["total"], &whole["tiers"]["exact"]), (&json!([row]), &json!(3), &json!(3)));
    assert_eq!(whole["notes"][0]["kind"], "empty_pattern");
    assert_eq!(serde_json::from_str::<Value>(&printed(&project, "z*", "json")).unwrap()["rows"], json!([]));
}

#[test]
fn graphs_point_from_user_to_used() {
    let project = chain();
    let expected = "flowchart LR\n  n0[\"b\"]\n  n1[\"c\"]\n  n2[\"a\"]\n  n0 --> n2\n  n1 --> n0\n";
    assert_eq!(printed(&project, "callers+(a)", "mermaid"), expected);
    assert_contains(&printed(&project, "callees(b, a)", "dot"), "n0 [label=\"b\"];\n  n1 [label=\"a\"];\n  n0 -> n1;");
}

#[test]
fn hostile_names_stay_text() {
    let project = Project::new(&[("-a.ts", "export class A { '=cmd|\u{1b}[2J\u{9b}\"]<b>'() {} }")]);
    let query = r#"?- name({method *}, Name)."#;
    for format in ["text", "tsv", "csv", "json", "jsonl", "dot", "mermaid"] {
        let output = printed(&project, query, format);
        assert!(output.contains("cmd") && !output.contains(['\u{1b}', '\u{9b}']), "{format}: {output:?}");
    }
    assert_contains(&printed(&project, query, "csv"), "\n\"'=cmd");
    assert_contains(&printed(&project, query, "dot"), r#"\"]<b>"];"#);
    assert_contains(&printed(&project, query, "mermaid"), "#34;#93;#60;b#62;\"]");
    assert_eq!(printed(&project, "A", "files"), "./-a.ts\n");
    assert!(!project.ark(&["query", "A", "--source"]).stdout.contains('\u{1b}'));
    for command in ["symbol", "syntax"] {
        assert!(!project.ark(&[command, "./-a.ts", "--format", "json"]).stdout.contains(['\u{1b}', '\u{9b}']));
    }

    project.write(".ark/rules/a.dl", "p(\u{1b}[2J");
    assert!(!project.error("A").contains('\u{1b}'));
}

#[test]
fn colour_is_for_terminals() {
    let output = chain();
    let output = output.command().env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").args(["query", "a"]).output();
    assert!(output.unwrap().stdout.starts_with(b"\x1b[36ma.ts:1:10\x1b[0m"));
}

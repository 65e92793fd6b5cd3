//! `ark symbol` and `ark syntax`.

use serde_json::{Value, json};

use crate::support::{Project, assert_contains};

const SOURCE: &str = "export class A {\n  password = 'hunter2';\n}\n";

#[test]
fn symbols_are_listed_as_text_or_json() {
    let project = Project::new(&[("a.ts", SOURCE), ("script", SOURCE)]);
    let expected =
        "File: a.ts (typescript)\nSymbols: 2\n\n  class A [exported] (line 1-3)\n  property password (A) (line 2-2)\n";
    assert_eq!(project.ark(&["symbol", "a.ts"]).stdout, expected);

    let run = project.ark(&["symbol", "script", "--lang", "javascript", "--format", "json"]);
    let member = &serde_json::from_str::<Value>(&run.stdout).unwrap()["symbols"][1];
    let fields = ["name", "parent", "startLine", "startCol", "startByte", "signature"].map(|field| &member[field]);
    assert_eq!(json!(fields), json!(["password", "A", 2, 3, 19, "password = '*****MASKED*****'"]));
}

#[test]
fn a_syntax_tree_is_printed_as_text_or_json() {
    let project = Project::new(&[("a.ts", "f(1)"), ("b.ts", SOURCE)]);
    let expected = "(program\n  (expression_statement\n    (call_expression\n      (identifier)\n      (arguments\n        (number)))))\n";
    assert_eq!(project.ark(&["syntax", "a.ts"]).stdout, expected);

    let tree: Value = serde_json::from_str(&project.ark(&["syntax", "a.ts", "--format", "json"]).stdout).unwrap();
    let leaf = json!({ "type": "identifier", "startLine": 1, "startCol": 1, "endLine": 1, "endCol": 2, "text": "f" });
    assert_eq!(tree["children"][0]["children"][0]["children"][0], leaf);
    assert_contains(&project.ark(&["syntax", "b.ts", "--format", "json"]).stdout, r#""text":"*****MASKED*****""#);
}

#[test]
fn deep_nesting_overflows_no_stack() {
    let project = Project::new(&[("a.ts", &format!("{}{}", "[\n".repeat(30_000), "]".repeat(30_000)))]);
    for arguments in [&["syntax", "a.ts"][..], &["symbol", "a.ts"], &["dump", "-o", "-", "-D"]] {
        assert_eq!(project.ark(arguments).code, 0, "{arguments:?}");
    }
}

#[test]
fn a_file_that_cannot_be_parsed_is_explained() {
    let project = Project::new(&[("sub/notes.txt", "")]);
    for (file, message) in
        [("absent.ts", "no such file"), ("sub", "not a regular file"), ("sub/notes.txt", "pass --lang")]
    {
        let run = project.ark(&["symbol", file]);
        assert_eq!(run.code, 2);
        assert_contains(&run.stderr, message);
    }
}

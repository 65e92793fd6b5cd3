//! Locators, and what is and is not drift.

use serde_json::Value;

use super::{NONE, VOCABULARY, items, text};
use crate::support::{Project, assert_contains};

fn project() -> Project {
    Project::from_archive(
        r#"
-- libs/data/user.ts --
export interface IUserRepository { find(id: string): string; }
export const USER_REPOSITORY = new InjectionToken<IUserRepository>("user");
export const FAKE_REPOSITORY = "text";
const LOCAL_REPOSITORY = new InjectionToken("local");
-- libs/other/cart.ts --
import "firebase-admin";
export interface ICartRepository {}
-- apps/web/firestore-user.repository.ts --
import { getFirestore } from "firebase/firestore";
export function open(name: string, retries: number): void {
  connect();
}
function connect() { getFirestore(); }
function idle() {}
"#,
    )
}

#[track_caller]
fn members(project: &Project, id: &str) -> Vec<String> {
    let concept: Value = serde_json::from_str(&project.exits(0, &["concepts", id, "--format", "json"])).unwrap();
    items(&concept["members"]).iter().map(|member| text(&member["name"]).to_owned()).collect()
}

const FIRESTORE: &str = "apps/web/firestore-user.repository.ts";

#[test]
fn each_kind_of_locator_selects_its_members() {
    let project = project();
    let cases: [(&str, &[&str]); 7] = [
        (r#"{ kind: symbol, query: "interface I*Repository", in: "libs/data/**" }"#, &["IUserRepository"]),
        (r#"{ kind: symbol, query: "const *_REPOSITORY = InjectionToken" }"#, &["USER_REPOSITORY", "LOCAL_REPOSITORY"]),
        (r#"{ kind: path, glob: "apps/**/firestore-*.repository.ts" }"#, &[FIRESTORE]),
        ("{ kind: import, of: firebase }", &[FIRESTORE]),
        (r#"{ kind: query, query: "callers(connect)" }"#, &["open"]),
        ("'function * - @other'", &["open", "connect"]),
        ("idle, open, idle", &["open", "idle"]),
    ];
    for (locator, expected) in cases {
        project.write(VOCABULARY, format!("concepts:\n  it: {{ locators: [{locator}] }}\n  other: idle\n"));
        assert_eq!(members(&project, "it"), expected, "{locator}");
    }
    assert_eq!(project.names("@it - @other"), ["open"]);
    assert_eq!(project.rows("?- concept(Name, {idle})."), ["it exact", "other exact"]);
}

#[test]
fn arcscopes_files_work_unchanged() {
    let project = project();
    project.write(".arcscope/vocab.yaml", "concepts:\n  old:\n    locators: [{ kind: path, glob: '**/user.ts' }]\n");
    assert_eq!(members(&project, "old"), ["libs/data/user.ts"]);
    let assertions = r#"concepts:
  tokens:
    owner: a key that arcscope ignores
    locators:
      - { kind: symbol, query: "constant *_REPOSITORY = new InjectionToken" }
  pipeline:
    stages:
      - { title: Contract, kind: symbol, query: "interface I*Repository", in: "libs/data/**" }
      - { title: Adapter, kind: import, of: firebase }
  opening:
    flow: { entry: open, pathGlob: "apps/**" }
  contracts:
    locators: [{ kind: symbol, query: "interface I*Repository" }]
    must:
      title: Each has a token beside it
      locators: [{ kind: symbol, query: "const *_REPOSITORY" }]
"#;
    project.write(".arcscope/assertions.yaml", assertions);
    assert_eq!(members(&project, "tokens"), ["USER_REPOSITORY"]);
    assert_eq!(members(&project, "pipeline"), ["IUserRepository", FIRESTORE]);
    assert_contains(&project.exits(0, &["concepts", "pipeline"]), "Adapter:\n");
    assert_eq!(members(&project, "opening"), ["open", "connect"]);
    assert_eq!(project.violations(), ["libs/other/cart.ts:2 libs/other/cart.ts#ICartRepository"]);

    project.write(VOCABULARY, "concepts:\n  ours: idle\n");
    assert_contains(&project.exits(2, &["concepts", "tokens"]), "no concept `tokens`");
}

fn accepted(drift: &str) -> Project {
    let project = project();
    project.write(VOCABULARY, format!("concepts:\n  it: {{ locators: ['function *'], drift: {drift} }}\n"));
    project.exits(0, &["accept"]);
    project
}

#[test]
fn nothing_but_accept_records_a_baseline() {
    let project = project();
    project.write(VOCABULARY, "concepts:\n  it: function *\n");
    assert_contains(&project.exits(0, &["concepts"]), "no baseline");
    assert_contains(&project.exits(0, &["concepts", "it"]), "ark accept it");
    assert_contains(&project.exits(1, &["check"]), "it has no baseline");
    project.exits(0, &["accept", "--prune"]);
    assert!(!project.root().join(super::BASELINE).exists());
}

#[test]
fn moving_and_reformatting_are_never_drift() {
    for drift in ["members", "signatures", "content"] {
        let project = accepted(drift);
        project.substitute(
            FIRESTORE,
            "export function open(name: string, ",
            "\n\nexport function open(\n\tname : string,\n\t",
        );
        project.substitute(FIRESTORE, "number)", "number,\n)");
        project.write(FIRESTORE, project.contents(FIRESTORE).replace('\n', "\r\n"));
        assert_eq!(project.drift(), NONE, "{drift}");
    }
}

#[test]
fn each_level_of_drift_sees_more_than_the_last() {
    let key = |change: &str, name: &str| format!("{change} {FIRESTORE}#{name}");
    let membership = [key("added", "busy"), key("removed", "idle")];
    let signatures = [&membership[..], &[key("changed", "open")]].concat();
    let content = [key("added", "busy"), key("changed", "connect"), key("removed", "idle"), key("changed", "open")];
    for (drift, expected) in
        [("off", &[][..]), ("members", &membership), ("signatures", &signatures), ("content", &content)]
    {
        let project = accepted(drift);
        project.substitute(FIRESTORE, "idle", "busy");
        project.substitute(FIRESTORE, "retries: number", "retries: bigint");
        project.substitute(FIRESTORE, "{ getFirestore(); }", "{ getFirestore(1); }");
        assert_eq!(project.drift(), expected, "{drift}");
        project.exits(0, &["accept", "it"]);
        assert_eq!(project.drift(), NONE);
    }
}

#[test]
fn a_constants_value_is_its_body_and_its_type_is_not() {
    let project =
        Project::new(&[("a.ts", "export const LIMIT: number = 1;\n"), (VOCABULARY, "concepts:\n  it: const *\n")]);
    project.exits(0, &["accept"]);
    project.substitute("a.ts", "1", "2");
    assert_eq!(project.drift(), NONE);
    project.substitute("a.ts", "number", "unknown");
    assert_eq!(project.drift(), ["changed a.ts#LIMIT"]);
}

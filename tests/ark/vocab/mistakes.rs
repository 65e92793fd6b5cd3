//! A bad vocabulary is refused at its line, and never passes.

use std::collections::BTreeSet;

use super::{NONE, VOCABULARY};
use crate::support::{Project, assert_contains};

fn project() -> Project {
    Project::new(&[("src/domain/a.ts", "export class Order {}\n"), ("src/infra/b.ts", "export function save() {}\n")])
}

#[test]
fn each_mistake_is_shown_at_its_line_with_a_fix() {
    let project = project();
    assert_contains(&project.exits(2, &["check"]), "ark init");
    let cases = [
        ("rule:\n  a: { acyclic: src/ }", 1, "`rules`"),
        ("rules:\n  a:\n    forbids: { from: src/domain, to: src/infra }", 3, "`forbid`"),
        ("rules:\n  a:\n    forbid:\n      form: src/domain\n      to: src/infra", 4, "`from`"),
        ("rules:\n  a:\n    forbid: { from: src/domain }", 3, "needs `to`"),
        ("rules:\n  a:\n    acyclic: src/\n    severity: warnign", 4, "`warning`"),
        ("rules:\n  a:\n    acyclic: src/\n    indirect: true", 4, "unknown key"),
        ("rules:\n  a:\n    acyclic: src/\n    empty: Order", 4, "cannot have both"),
        ("rules:\n  a: { acyclic: src/ }\n  a: { acyclic: src/ }", 3, "given twice"),
        ("rules:\n  a:\n    layers: [src/domain]", 3, "two or more"),
        ("rules:\n  a:\n    acyclic: @core", 3, "single quotes"),
        ("rules:\n  a:\n\tacyclic: src/", 3, "spaces"),
        ("rules:\n  a:\u{a0}x\n    acyclic: src/", 3, "line 2 has a no-break space"),
        ("```yaml\nrules:\n```", 1, "Markdown fence"),
        ("rules:\n  a:\n    empty: calers(save)", 3, "`callers`"),
        ("rules:\n  a:\n    empty: |\n      p(X) :- file(X).\n      ?- p(X), fiel(X).", 5, "`file`"),
        ("concepts:\n  core: src/domain\nrules:\n  a: { acyclic: '@cor' }", 4, "core"),
        ("concepts:\n  a:\n    locators:\n      - { kind: symbl, query: Order }", 4, "`symbol`"),
        ("concepts:\n  a:\n    locators: [Order]\n    drift: signature", 4, "`signatures`"),
        ("concepts:\n  a: '@a | Order'", 2, "itself"),
    ];
    for (vocabulary, line, fix) in cases {
        project.write(VOCABULARY, vocabulary);
        let said = project.exits(2, &["check"]);
        assert_contains(&said, &format!("{VOCABULARY}:{line}:"));
        assert_contains(&said, fix);
    }
}

#[test]
fn a_side_that_matches_nothing_is_refused() {
    let project = project();
    let rules = [
        "forbid: { from: src/domian, to: src/infra }",
        "forbid: { from: src/domain, to: src/old/** }",
        "forbid: { from: src/domain, to: 'src/infra | src/old/**' }",
        "forbid: { from: src/domain - src/, to: src/infra }",
        "forbid: { from: src/domain, to: class *Repository }",
        "layers: [src/infra, 'src/*/old/']",
        "independent: src/features/<F>",
        "acyclic: lib/",
        "forbid: { from: 'package \"pg\"', to: src/infra }",
        "require: { from: class *Controller, to: save }",
        "empty: imports(src/old/**, src/infra)",
        "empty: '?- imports({src/old/**}, X).'",
    ];
    for rule in rules {
        assert_contains(&project.with_rule(rule).exits(2, &["check"]), &format!("{VOCABULARY}:"));
    }
    project.write(VOCABULARY, "concepts:\n  it: [Order, class *Gone]\n");
    assert_contains(&project.exits(2, &["check"]), "class *Gone");
}

#[test]
fn a_banned_package_or_an_exception_may_match_nothing() {
    let project = project();
    let rule = r#"forbid: { from: src/domain - **/*.test.ts, to: 'package "axios" | external eval' }"#;
    assert_eq!(project.with_rule(rule).violations(), NONE);
}

#[test]
fn a_mistake_costs_only_what_needs_it() {
    let project = project();
    project.write(VOCABULARY, "concepts:\n  good: Order\n  bad: 'save |'\nrules:\n  it: { empty: save }\n");
    assert_contains(&project.exits(2, &["check"]), "function save is not allowed");
    assert_eq!(project.names("@good"), ["Order"]);
    assert_contains(&project.error("@bad"), ".ark/vocab.yaml:3:");
    project.write(VOCABULARY, "concepts: [");
    assert_eq!(project.names("class *"), ["Order"]);
    assert_contains(&project.error("@good"), "not valid YAML");
}

#[test]
fn a_vocabulary_as_editors_save_it_means_the_same() {
    let project = project();
    let clean = "---\nrules:\n  it: # why\n    empty: >\n      save\n      - src/domain\n    severity: Error\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [clean.into(), format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(), utf16] {
        project.write(VOCABULARY, saved);
        assert_eq!(project.violations(), ["src/infra/b.ts:1 src/infra/b.ts#save"]);
    }
}

#[test]
fn a_merge_key_gives_way_to_what_is_written() {
    let project = project();
    project
        .write(VOCABULARY, "rules:\n  a: &soft { empty: save, severity: warning }\n  b: { <<: *soft, empty: Order }\n");
    assert_contains(&project.exits(0, &["check"]), "warning: b: `Order` must be empty");
}

#[test]
fn a_rules_file_may_end_its_lines_in_any_way() {
    let project = project();
    for ending in ["\r\n", "\r"] {
        project.write(".ark/rules/own.dl", format!("// Why.{ending}banned(X) :- X in {{save}}.{ending}"));
        assert_eq!(project.with_rule("empty: banned()").violations(), ["src/infra/b.ts:1 src/infra/b.ts#save"]);
    }
}

#[test]
fn the_schema_has_just_the_keys_that_are_read() {
    let project = project();
    let schema: serde_json::Value = serde_json::from_str(&project.exits(0, &["check", "--schema"])).unwrap();
    let sides = |kind| (format!("/definitions/rule/properties/{kind}"), format!("rules: {{ a: {{ {kind}: ODD }} }}"));
    let places = [
        ("", "ODD"),
        ("/definitions/rule", "rules: { a: ODD }"),
        ("/definitions/concept", "concepts: { a: ODD }"),
        ("/definitions/locator", "concepts: { a: [ODD] }"),
        ("/definitions/concept/properties/flow", "concepts: { a: { flow: ODD } }"),
        ("/definitions/concept/properties/must", "concepts: { a: { locators: Order, must: ODD } }"),
    ];
    let places = places.map(|(pointer, text)| (pointer.to_owned(), text.to_owned()));
    for (pointer, text) in places.into_iter().chain(["forbid", "only", "require", "covered"].map(sides)) {
        project.write(VOCABULARY, text.replace("ODD", "{ zzzzzzzz: 1 }"));
        let said = project.exits(2, &["check"]);
        let read: BTreeSet<&str> = said.split_once("help:").unwrap().1.split('`').skip(1).step_by(2).collect();
        let published = schema.pointer(&pointer).unwrap()["properties"].as_object().unwrap();
        assert_eq!(read, published.keys().map(String::as_str).collect(), "{pointer}");
    }
}

#[test]
fn what_would_expand_without_end_is_refused_or_shared() {
    let project = project();
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(", "));
    project.write(VOCABULARY, format!("a0: &a0 x\n{}", (1..20).map(level).collect::<String>()));
    assert_contains(&project.exits(2, &["check"]), "aliases");
    project.write(VOCABULARY, format!("a: &a {}\nb: [{}]\n", "x".repeat(100_000), "*a,".repeat(100_000)));
    assert_contains(&project.exits(2, &["check"]), "aliases");
    project.write(VOCABULARY, format!("rules: {}", "[".repeat(100_000)));
    assert_contains(&project.exits(2, &["check"]), "nested");

    let doubled = |n: usize| format!("  c{n}: '@c{0} | @c{0}'\n", n - 1);
    project.write(VOCABULARY, format!("concepts:\n  c0: Order\n{}", (1..=40).map(doubled).collect::<String>()));
    assert_contains(&project.error("@c40"), "nested more than 16 deep");
}

#[test]
fn a_locator_sees_nothing_outside_the_root() {
    let project = project();
    std::fs::write(project.root().join("../outside.ts"), "export class Hidden {}").unwrap();
    project.write(VOCABULARY, "concepts:\n  it: [{ kind: path, glob: '../*.ts' }]\n");
    assert_contains(&project.exits(2, &["concepts", "it"]), "match");
}

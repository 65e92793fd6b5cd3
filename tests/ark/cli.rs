//! The binary's wiring: flags, exit codes and streams.

use std::fs::File;
use std::process::Stdio;

use crate::support::{Project, Run, assert_contains, repository};

#[test]
fn every_command_has_examples_in_its_help() {
    let project = Project::new(&[]);
    let help = project.ark(&["--help"]).stdout;
    let listing = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> =
        listing.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"completions"), "{help}");
    for command in commands.into_iter().filter(|command| *command != "help") {
        assert_contains(&project.ark(&[command, "--help"]).stdout, "Examples:");
    }
}

#[test]
fn expect_empty_tells_findings_from_failures() {
    let shop = Project::shop();
    let code = |query| shop.ark(&["query", query, "--expect-empty", "--limit", "0"]).code;
    assert_eq!(code("imports(src/domain, src/infra)"), 0);
    assert_eq!(code(r#"imports(src/domain, package "axios") | refs(external eval)"#), 0);
    assert_eq!(code("imports(src/infra, src/domain)"), 1);
    assert_eq!(code("imports(src/domain, **/renamed/**)"), 2);
    assert_eq!(code("imports(src/domain, src/renamed)"), 2);
}

#[test]
fn a_query_comes_from_a_file_or_standard_input() {
    let shop = Project::shop();
    shop.write("query.dl", "\u{feff}// Who audits?\r\n?- calls(X, {audit}).\r\n");
    let expected = "src/app/checkout-service.ts:10:9  CheckoutService.checkout\n";
    assert_eq!(shop.ark(&["query", "-f", "query.dl"]).stdout, expected);
    let input = File::open(shop.root().join("query.dl")).unwrap();
    assert_eq!(Run::from(shop.command().args(["query", "-"]).stdin(input).output().unwrap()).stdout, expected);
    assert_contains(&shop.ark(&["query", "-f", "gone.dl"]).stderr, "cannot read gone.dl");
}

#[test]
fn rows_are_sorted_then_limited() {
    let shop = Project::shop();
    let query = "?- C in {class *}, N = count(M : member(C, M)).";
    assert_eq!(shop.table(query, &["--sort", "-N", "--limit", "1"]), [["Order", "6", "exact"]]);
    assert_eq!(shop.table(query, &["--sort", "C", "--limit", "1"])[0][0], "CardGateway");
    assert_contains(&shop.ark(&["query", query, "--limit", "2"]).stderr, "2 of 7 rows");
    assert_contains(&shop.ark(&["query", query, "--sort", "M"]).stderr, "the columns are C, N, tier");
}

#[test]
fn the_root_is_found_from_a_subfolder() {
    let shop = Project::shop();
    let output = shop.command().current_dir(shop.root().join("src/ui")).args(["query", "audit"]).output();
    assert_eq!(Run::from(output.unwrap()).stdout, "src/app/audit.ts:1:17  function audit\n");
}

#[test]
fn a_runaway_query_stops_at_its_timeout() {
    let query = "forever(0). forever(M) :- forever(N), M = N + 1. ?- forever(N).";
    let run = Project::new(&[]).ark(&["query", query, "--timeout", "0.1"]);
    assert_eq!(run.code, 2);
    assert_contains(&run.stderr, "forever");
}

#[test]
fn a_closed_pipe_ends_the_output_quietly() {
    let project = Project::new(&[]);
    let query = "n(0). n(M) :- n(N), N < 30000, M = N + 1. ?- n(N).";
    for format in ["text", "csv", "json"] {
        let mut command = project.command();
        command.args(["query", query, "--format", format]).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        drop(child.stdout.take());
        let run = Run::from(child.wait_with_output().unwrap());
        assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    }
}

#[test]
fn rules_lists_the_public_relations_and_shows_any() {
    let project = Project::new(&[]);
    let listing = project.ark(&["rules"]).stdout;
    assert!(listing.contains("callers(symbol: Symbol, caller: Unit)") && !listing.contains("callers_at"));
    assert_contains(&project.ark(&["rules", "--all"]).stdout, "callers_at");
    assert_contains(&project.ark(&["rules", "callers"]).stdout, "inferred dispatch:");
    assert_contains(&project.ark(&["rules", "dispatch"]).stdout, "inferred dispatch:");
    assert_contains(&project.ark(&["rules", "reference"]).stdout, "// rules/resolve/");
    assert_contains(&project.ark(&["rules", "calers"]).stderr, "did you mean `callers`");
}

#[test]
fn the_manual_names_every_public_relation() {
    let page = std::fs::read_to_string(repository().join("docs/relations.md")).unwrap();
    for relation in ark::query::Engine::default().relations(false) {
        assert_contains(&page, &format!("`{}(", relation.name));
    }
}

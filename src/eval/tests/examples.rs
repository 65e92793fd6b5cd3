//! Built-ins, inputs, limits, and how much work a goal takes.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ark_grammar::ast::Tier;
use ark_grammar::parse_program;

use super::{Memory, Value, integers};
use crate::eval::{Error, Evaluator, Options};

const LINKS: i64 = 10_000;

/// `next` links 0 to 1, and so on. `node` holds them all.
fn chain() -> Memory {
    let mut source = Memory::default();
    source.add("next", 2, (0..LINKS).map(|node| (integers(&[node, node + 1]), Tier::Exact)).collect());
    source.add("node", 1, (0..=LINKS).map(|node| (integers(&[node]), Tier::Exact)).collect());
    source
}

fn run_with(source: &Memory, options: Options, text: &str) -> Result<Vec<String>, Error> {
    let program = parse_program("query", text)?;
    let mut evaluator = Evaluator::new(source, &[&program], options);
    let answer = evaluator.solve(program.goal.as_ref().unwrap(), &[])?;
    let cell = |value: &Value| match *value {
        Value::Text(id) => evaluator.text(id).to_owned(),
        Value::Integer(integer) => integer.to_string(),
        Value::Opaque(id) => format!("#{id}"),
    };
    let line =
        |(row, tier): (&[Value], Tier)| row.iter().map(|value| cell(value) + " ").collect::<String>() + tier.name();
    let mut lines: Vec<String> = answer.iter().map(line).collect();
    lines.sort();
    Ok(lines)
}

fn run(text: &str) -> Vec<String> {
    run_with(&Memory::default(), Options::default(), text).unwrap()
}

#[test]
fn text_is_compared_matched_and_joined_as_text() {
    let words = r#"w("zebra"). w("src/a.ts"). w("src/ui/b.ts"). w(7). "#;
    for (goal, expected) in [
        (r#"w(X), X < "src/b""#, &["src/a.ts exact"][..]),
        (r#"M = max(X : w(X), X ~ "")"#, &["zebra exact"]),
        (r#"w(X), glob(X, "src/*.ts")"#, &["src/a.ts exact"]),
        (r#"w(X), not glob(X, "**/*.ts")"#, &["7 exact", "zebra exact"]),
        (r#"w(_X), text_capture(_X, "^src/([^/]*)/", 1, A)"#, &["ui exact"]),
        (r#"text_concat("ze", "bra", X), w(X), text_concat(X, 1, Y)"#, &["zebra zebra1 exact"]),
        (r#"w(X), text_ends_with(X, ".ts"), text_starts_with(X, "s"), text_contains(X, "ui")"#, &["src/ui/b.ts exact"]),
        ("w(X), Y = (X + 2) * 3 / 2 - 1", &["7 12 exact"]),
        ("X = 1 / 0", &[]),
        ("C = count(X : w(X), X > 7), S = sum(X : w(X), X > 7)", &["0 0 exact"]),
        ("M = min(X : w(X), X > 7)", &[]),
    ] {
        assert_eq!(run(&format!("{words} ?- {goal}.")), expected, "{goal}");
    }
}

#[test]
fn absence_is_capped_by_candidate_rules() {
    let text = "n(1). n(2). n(3). inferred guess: p(1). candidate by_name: p(2). ?- n(X), not p(X).";
    let at = |tier| run_with(&Memory::default(), Options { tier, ..Options::default() }, text).unwrap();
    assert_eq!(at(Tier::Candidate), ["2 candidate", "3 inferred"]);
    assert_eq!(at(Tier::Inferred), ["2 inferred", "3 inferred"]);
    assert!(at(Tier::Exact).is_empty());
}

#[test]
fn parameters_and_added_rows_are_values() {
    let program = parse_program("query", "tag(1, \"own\"). ?- tag(X, Wanted).").unwrap();
    let source = Memory::default();
    let mut evaluator = Evaluator::new(&source, &[&program], Options::default());
    let awkward = evaluator.intern("\"), p(");
    evaluator.add_rows("tag", 2, [(vec![Value::Opaque(4), awkward], Tier::Inferred)]);
    let goal = program.goal.as_ref().unwrap();
    let answer = evaluator.solve(goal, &[("Wanted", awkward)]).unwrap();
    assert_eq!(answer.columns, ["X"]);
    assert_eq!(answer.iter().collect::<Vec<_>>(), [(&[Value::Opaque(4)][..], Tier::Inferred)]);
    assert_eq!(evaluator.rows("tag").unwrap().len(), 2);
}

/// Quadratic work would need 50 million rows or lookups.
#[test]
fn a_long_chain_is_linear_work_from_either_end() {
    let source = chain();
    let left = "r(X, Y) :- next(X, Y). r(X, Y) :- r(X, Z), next(Z, Y).";
    let right = "r(X, Y) :- next(X, Y). r(X, Y) :- next(X, Z), r(Z, Y).";
    let operator = r#"r(X, Y) :- graph_closure("next", X, Y, _)."#;
    for rules in [left, right, operator] {
        for (goal, expected) in [
            ("r(0, Y)", LINKS),
            ("r(X, 10000)", LINKS),
            ("r(0, 10000)", 1),
            ("node(X), not r(X, 10000)", 1),
            ("node(X), not r(0, X)", 1),
        ] {
            source.visited.store(0, Ordering::Relaxed);
            let options = Options { memory_limit: 32 << 20, ..Options::default() };
            let rows = run_with(&source, options, &format!("{rules} ?- {goal}."));
            assert_eq!(
                rows.map(|rows| rows.len() as i64).map_err(|error| error.message),
                Ok(expected),
                "{rules} {goal}"
            );
            assert!(source.visited.load(Ordering::Relaxed) < 30 * LINKS as usize, "{rules} {goal}");
        }
    }
}

#[test]
fn a_long_chain_has_a_proof() {
    let source = chain();
    let program = parse_program("rules", "inferred step: r(Y) :- r(X), next(X, Y). r(0).").unwrap();
    let proof = Evaluator::new(&source, &[&program], Options::default()).prove("r", &integers(&[LINKS]));
    assert_eq!(proof.unwrap().unwrap().steps.len() as i64, 2 * LINKS + 1);
    assert!(source.visited.load(Ordering::Relaxed) < 30 * LINKS as usize);
}

#[test]
fn a_goal_costs_what_its_answer_costs() {
    let source = chain();
    let text = "view(X, Y) :- next(X, Y). r(X, Y) :- view(X, Y). r(X, Y) :- node(X), view(X, Z), r(Z, Y).
                ?- node(A), r(A, B), N = count(C : r(B, C)), not view(B, 9999), view(9996, A).";
    assert_eq!(run_with(&source, Options::default(), text).unwrap(), ["9997 10000 0 exact", "9997 9999 1 exact"]);
    assert!(source.visited.load(Ordering::Relaxed) < 100);
}

#[test]
fn a_join_on_a_column_with_no_index_scans_only_a_few_times() {
    let mut source = chain();
    source.tables[0].indexed = 0;
    assert_eq!(run_with(&source, Options::default(), "?- next(X, Y), next(Y, Z).").unwrap().len() as i64, LINKS - 1);
    assert!(source.visited.load(Ordering::Relaxed) < 6 * LINKS as usize);
}

/// The source expects two rows for any key, but the hub has 5,000.
#[test]
fn a_set_far_above_its_estimate_is_not_crossed_with_another() {
    let mut source = chain();
    source.add("spoke", 2, (0..LINKS / 2).map(|node| (integers(&[node, 0]), Tier::Exact)).collect());
    for (goal, expected) in [("node(X), not before(X)", 5002), ("set(X), set(Y), next(X, Y)", 4999)] {
        source.visited.store(0, Ordering::Relaxed);
        let text = format!("set(X) :- spoke(X, 0). before(X) :- set(Y), next(X, Y). ?- {goal}.");
        assert_eq!(run_with(&source, Options::default(), &text).unwrap().len(), expected);
        assert!(source.visited.load(Ordering::Relaxed) < 30 * LINKS as usize, "{goal}");
    }
}

#[test]
fn a_rule_is_planned_again_when_a_common_key_defeats_it() {
    let mut source = chain();
    source.add("colour", 2, (0..=LINKS).map(|node| (integers(&[node, node % 2]), Tier::Exact)).collect());
    let text = "after(X, C, Y) :- colour(Y, C), next(X, Y). ?- node(X), X < 500, colour(X, C), not after(X, C, _).";
    assert_eq!(run_with(&source, Options::default(), text).unwrap().len(), 500);
    assert!(source.visited.load(Ordering::Relaxed) < 10 * LINKS as usize);
}

/// The source expects two rows from each lookup, so by its estimates the sets double at each level.
#[test]
fn nested_sets_cost_what_they_hold() {
    let source = chain();
    let levels: String = (1..=30).map(|level| format!("s{level}(Y) :- s{}(X), next(X, Y). ", level - 1)).collect();
    assert_eq!(run_with(&source, Options::default(), &format!("s0(0). {levels} ?- s30(X).")).unwrap(), ["30 exact"]);
    assert!(source.visited.load(Ordering::Relaxed) < 100);
}

#[test]
fn a_built_in_waits_for_its_inputs() {
    let mut source = chain();
    source.tables[0].required = 0b01;
    for demand in [true, false] {
        let options = || Options { demand, ..Options::default() };
        assert_eq!(run_with(&source, options(), "?- next(X, 5), node(X).").unwrap(), ["4 exact"]);
        assert_eq!(run_with(&source, options(), "?- next(X, 5).").unwrap_err().message, "`X` is not bound in the goal");
    }
}

#[test]
fn demand_for_computed_values_ends() {
    assert_eq!(run("p(3). q(X) :- p(X). p(X) :- q(Y), Y = X + 1, p(Y), d(X). d(1). d(2). ?- p(1)."), ["exact"]);
}

#[test]
fn a_runaway_stops_and_is_named() {
    let source = chain();
    let stopped = |options: Options, text: &str| run_with(&source, options, text).unwrap_err().message;
    let small = || Options { memory_limit: 2 << 20, ..Options::default() };
    let counting = "n(0). exact successor: n(X + 1) :- n(X). ?- n(X).";
    assert_eq!(stopped(small(), counting), "the query reached its memory limit of 2 MiB in the rule `successor`");
    assert!(stopped(small(), "pair(X, Y) :- node(X), node(Y). ?- pair(X, Y).").ends_with("in a rule for `pair`"));
    assert!(stopped(small(), r#"t("a"). t(Y) :- t(X), text_concat(X, X, Y). ?- t(X)."#).ends_with("for `t`"));
    assert!(stopped(small(), "n(1). n(X * 2) :- n(X). ?- n(X).").contains("does not fit in 64 bits"));

    let product = "none(X) :- node(X), node(Y), node(Z), X + Y + Z < 0. ?- none(X).";
    let brief = Options { time_limit: Some(Duration::from_millis(250)), ..Options::default() };
    assert_eq!(stopped(brief, product), "the query reached its time limit of 0.25 s in a rule for `none`");
    let flag = AtomicBool::new(true);
    assert!(stopped(Options { cancelled: Some(&flag), ..Options::default() }, product).contains("cancelled"));

    let tower: String = (0..5000).map(|level| format!("p{level}(X) :- p{}(X). ", level + 1)).collect();
    assert!(stopped(Options::default(), &format!("{tower} p5000(1). ?- p0(X).")).contains("nested too deeply"));
}

#[test]
fn the_plan_shows_the_order_and_each_way_a_rule_is_called() {
    let source = chain();
    let program = parse_program("query", "r(X, Y) :- next(X, Y). r(X, Y) :- r(Z, Y), next(X, Z). ?- r(1, Y).").unwrap();
    let plan = Evaluator::new(&source, &[&program], Options::default()).explain(program.goal.as_ref().unwrap(), &[]);
    let plan = plan.unwrap();
    let words = |line: &str| line.split(';').next().unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    let expected = [
        "goal",
        "r(1, Y) memoised call by 1",
        "r(given X, Y), by a rule for `r` (exact)",
        "next(X, Y) lookup by X",
        "r(given X, Y), by a rule for `r` (exact)",
        "next(X, Z) lookup by X",
        "r(Z, Y) tail call by Z",
    ];
    assert_eq!(plan.lines().map(words).collect::<Vec<_>>(), expected);
}

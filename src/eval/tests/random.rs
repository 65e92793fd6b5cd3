//! Holds the evaluator to the reference on seeded random programs.

use std::collections::BTreeMap;

use ark_grammar::ast::{Literal, Program, Tier};
use ark_grammar::{check, components, parse_program};

use super::reference::{Assignment, DOMAIN, Reference, keep_best, tier_of, value};
use super::{Memory, Rows, Value, integers};
use crate::eval::{Answer, Evaluator, Options, Proof};

const STORED: [(&str, usize); 4] = [("a", 1), ("e", 2), ("f", 2), ("g", 3)];
/// Each layer may negate and aggregate over the stored relations and the layers before it.
const LAYERS: [&[(&str, usize)]; 3] = [&[("p", 2), ("q", 2), ("r", 1)], &[("s", 2), ("t", 3), ("z", 0)], &[("u", 2)]];
const SEEDS: u64 = 150;

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 += 1;
        (xxhash_rust::xxh3::xxh3_64(&self.0.to_le_bytes()) % limit as u64) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn rows(&mut self, arity: usize, count: usize, domain: i64) -> Rows {
        let mut rows = Rows::new();
        for _ in 0..count {
            let row = (0..arity).map(|_| Value::Integer(self.below(domain as usize) as i64)).collect();
            keep_best(
                &mut rows,
                row,
                self.pick(&[Tier::Exact, Tier::Exact, Tier::Exact, Tier::Inferred, Tier::Candidate]),
            );
        }
        rows
    }

    fn atom<'t>(&mut self, relations: &[(&str, usize)], terms: &[&'t str], used: &mut Vec<&'t str>) -> String {
        let (name, arity) = self.pick(relations);
        let arguments: Vec<&str> = (0..arity).map(|_| self.pick(terms)).collect();
        used.extend(arguments.iter().filter(|term| term.starts_with(char::is_uppercase)));
        format!("{name}({})", arguments.join(", "))
    }

    fn rule(&mut self, own: &[(&str, usize)], lower: &[(&str, usize)]) -> String {
        let label = self.pick(&["", "", "", "exact x: ", "inferred x: ", "candidate x: "]);
        let readable = [own, lower].concat();
        let pairs = |relations: &[(&'_ str, usize)]| -> Vec<String> {
            relations.iter().filter(|relation| relation.1 == 2).map(|relation| relation.0.to_owned()).collect()
        };
        if self.below(4) == 0 {
            let mut pair = |names: Vec<String>| names[self.below(names.len())].clone();
            let (head, step, rest) = (pair(pairs(own)), pair(pairs(&readable)), pair(pairs(own)));
            let (first, second) = self.pick(&[(&step, &rest), (&rest, &step)]);
            return format!("{label}{head}(X, Y) :- {first}(X, Z), {second}(Z, Y).");
        }
        let (mut body, mut bound) = (Vec::new(), vec!["1"]);
        for _ in 0..=self.below(3) {
            body.push(self.atom(&readable, &["X", "X", "Y", "Y", "Z", "Z", "_", "2"], &mut bound));
        }
        let (left, right) = (self.pick(&bound), self.pick(&bound));
        let extra = match self.below(9) {
            0 | 1 => format!("not {}", self.atom(lower, &[left, right, "_"], &mut Vec::new())),
            2 => format!("{left} {} {right}", self.pick(&["=", "!=", "<"])),
            3 => {
                bound.extend(["N", "N"]);
                format!("N = {left} + 1, N < {DOMAIN}, {}", self.atom(&readable, &["N", right, "_"], &mut Vec::new()))
            }
            4 | 5 => {
                let mut over = vec!["1"];
                let atom = self.atom(lower, &["V", "V", "W", left], &mut over);
                let absent = self.atom(lower, &over, &mut Vec::new());
                let inner = if self.below(3) == 0 { format!("{atom}, not {absent}") } else { atom };
                let function = self.pick(&["count", "sum", "min", "max"]);
                bound.extend(["N", "N"]);
                format!("N = {function}({}, {} : {inner}), N < {DOMAIN}", over[over.len() - 1], self.pick(&over))
            }
            _ => "0 < 1".to_owned(),
        };
        body.insert(self.below(body.len() + 1), extra);
        format!("{label}{} :- {}.", self.atom(own, &bound, &mut Vec::new()), body.join(", "))
    }
}

struct Case {
    random: Random,
    program: Program,
    stored: BTreeMap<String, Rows>,
}

impl Case {
    fn new(seed: u64) -> Case {
        let mut random = Random(seed << 32);
        let (mut text, mut lower) = (String::new(), STORED.to_vec());
        for layer in LAYERS {
            (0..3 * layer.len()).for_each(|_| text += &(random.rule(layer, &lower) + "\n"));
            lower.extend(layer);
        }
        lower
            .iter()
            .for_each(|(name, arity)| text += &format!("rel {name}({}).\n", vec!["c: Integer"; *arity].join(", ")));
        let program = parse_program("random", &text).unwrap();
        check(&program, &[], &[], &[]).unwrap();
        let stored =
            STORED.iter().map(|&(name, arity)| (name.to_owned(), random.rows(arity, 3 * arity, DOMAIN))).collect();
        Case { random, program, stored }
    }

    fn source(&mut self, relations: &BTreeMap<String, Rows>) -> Memory {
        let mut source = Memory { surcharge: self.random.pick(&[0.0, 0.0, 1000.0]), ..Memory::default() };
        for &(name, arity) in STORED.iter().chain(LAYERS.into_iter().flatten()) {
            if let Some(rows) = relations.get(name) {
                source.add(name, arity, rows.clone()).indexed = self.random.below(8) as u32;
            }
        }
        source
    }
}

fn rows_of(answer: &Answer) -> Rows {
    let rows: Rows = answer.iter().map(|(row, tier)| (row.to_vec(), tier)).collect();
    assert_eq!(rows.len(), answer.len(), "rows are distinct");
    rows
}

#[test]
fn goals_get_the_reference_rows() {
    let mut rows_by_tier = [0; 3];
    for seed in 0..SEEDS {
        let mut case = Case::new(seed);
        let source = case.source(&case.stored.clone());
        let tier = case.random.pick(&Tier::ALL);
        let reference = Reference::new(&case.program.rules, &case.stored, tier == Tier::Candidate);
        let evaluator =
            |demand| Evaluator::new(&source, &[&case.program], Options { tier, demand, ..Options::default() });
        let mut reused = [evaluator(true), evaluator(false)];
        for _ in 0..16 {
            let mut variables = Vec::new();
            let mut atom = || case.random.atom(&LAYERS.concat(), &["X", "Y", "Z", "_", "0", "1", "3"], &mut variables);
            let body = if seed % 3 == 0 { [atom(), atom()].join(", ") } else { atom() };
            let goal = parse_program("goal", &format!("?- {body}.")).unwrap().goal.unwrap();
            let head = ark_grammar::outer_variables(&goal.body).join(", ");
            let head = parse_program("head", &format!("h({head}).")).unwrap().rules.remove(0).head;
            let mut expected = reference.solve(&head.arguments, &goal.body, &Assignment::new());
            expected.retain(|_, row_tier| *row_tier <= tier);
            expected.values().for_each(|&tier| rows_by_tier[tier as usize] += 1);
            for evaluator in reused.iter_mut().chain([&mut evaluator(true)]) {
                let rows = rows_of(&evaluator.solve(&goal, &[]).unwrap());
                assert_eq!(rows, expected, "seed {seed}, {tier}\n{}{goal}", case.program);
            }
        }
    }
    assert!(rows_by_tier.iter().all(|&count| count > 100), "the programs derive too little: {rows_by_tier:?}");
}

#[test]
fn every_row_has_a_well_founded_proof_of_its_tier() {
    for seed in 0..SEEDS / 3 {
        let mut case = Case::new(seed);
        let reference = Reference::new(&case.program.rules, &case.stored, true);
        let source = case.source(&if seed % 4 == 0 { case.stored.clone() } else { reference.relations.clone() });
        let options = Options { tier: Tier::Candidate, ..Options::default() };
        let mut evaluator = Evaluator::new(&source, &[&case.program], options);
        for (name, rows) in &reference.relations {
            for row in rows.keys() {
                let proof = evaluator.prove(name, row).unwrap().unwrap_or_else(|| panic!("seed {seed}: {name}{row:?}"));
                assert_eq!((&proof.steps[0].relation, &proof.steps[0].row), (name, row));
                verify(&proof, &reference);
            }
        }
        assert!(evaluator.prove("p", &integers(&[9, 9])).unwrap().is_none());
    }
}

fn verify(proof: &Proof, reference: &Reference) {
    let premises: Vec<Vec<usize>> = proof.steps.iter().map(|step| step.premises.clone()).collect();
    assert_eq!(components(&premises).len(), premises.len(), "no step rests on itself");
    for (number, step) in proof.steps.iter().enumerate() {
        assert!(!step.premises.contains(&number));
        assert_eq!(reference.relations[&step.relation][&step.row], step.tier);
        let Some(rule) = step.rule else {
            assert!(STORED.iter().any(|(name, _)| *name == step.relation));
            continue;
        };
        let integer = |value: &Value| if let Value::Integer(integer) = value { *integer } else { panic!() };
        let assignment = step.bindings.iter().map(|(name, value)| (name.as_str(), integer(value))).collect();
        let head: Vec<i64> = rule.head.arguments.iter().map(|term| value(term, &assignment)).collect();
        assert_eq!(integers(&head), step.row);
        assert_eq!(reference.body_tier(&rule.body, &assignment).map(|tier| tier.max(tier_of(rule))), Some(step.tier));
        assert_eq!(step.premises.len(), rule.body.iter().filter(|literal| matches!(literal, Literal::Atom(_))).count());
        assert!(step.premises.iter().all(|&premise| proof.steps[premise].tier <= step.tier));
    }
}

/// Each operator against the same thing said in rules.
#[test]
fn graph_operators_agree_with_recursive_rules() {
    let program = parse_program(
        "rules",
        "walk(X, Y, 1) :- e(X, Y).
         walk(X, Y, D + 1) :- walk(X, Z, D), e(Z, Y), D < 8.
         from_set(Y, D) :- a(X), walk(X, Y, D).
         to_set(X, D) :- b(Y), walk(X, Y, D).",
    );
    let program = program.unwrap();
    for seed in 0..SEEDS {
        let mut random = Random(seed << 32);
        let mut source = Memory::default();
        let edges = random.rows(2, 11, 7);
        source.add("e", 2, edges.clone());
        source.add("a", 1, random.rows(1, 3, 7));
        source.add("b", 1, random.rows(1, 2, 7));
        let solve = |body: &str| {
            let goal = parse_program("goal", &format!("?- {body}.")).unwrap().goal.unwrap();
            let options = Options { tier: Tier::Candidate, ..Options::default() };
            rows_of(&Evaluator::new(&source, &[&program], options).solve(&goal, &[]).unwrap())
        };
        for (operator, rules) in [
            (r#"graph_closure("e", X, Y, D)"#, "walk(X, Y, D)"),
            (r#"graph_closure("e", 1, Y, D, 2)"#, "walk(1, Y, D), D <= 2"),
            (r#"graph_closure("e", X, 1, D)"#, "walk(X, 1, D)"),
            (r#"a(X), b(Y), not graph_closure("e", X, Y, _)"#, "a(X), b(Y), not walk(X, Y, _)"),
            (r#"graph_reach("e", "a", Y, D)"#, "from_set(Y, D)"),
            (r#"graph_reach_back("e", "b", X, D, 3)"#, "to_set(X, D), D <= 3"),
        ] {
            let expected = if rules.contains('D') { shortest(solve(rules)) } else { solve(rules) };
            assert_eq!(solve(operator), expected, "seed {seed}: {operator}");
        }

        let lengths = shortest(solve("a(X), to_set(X, D)"));
        let chains = solve(r#"graph_chains("e", "a", "b", Start, Step, From, To)"#);
        let steps = chains.iter().map(|(row, tier)| (row[..2].to_vec(), *tier));
        let last_steps: BTreeMap<Value, (Vec<Value>, Tier)> = steps.map(|step| (step.0[0], step)).collect();
        assert_eq!(last_steps.into_values().collect::<Rows>(), lengths, "seed {seed}");
        assert!(chains.iter().all(|(row, tier)| edges[&row[2..]] <= *tier));
        let path = solve(r#"graph_path("e", "a", "b", Step, From, To)"#);
        let best = lengths.iter().map(|(row, tier)| (*tier, row[1])).min();
        assert_eq!(path.last_key_value().map(|(row, tier)| (*tier, row[0])), best, "seed {seed}");
        assert!(path.keys().zip(path.keys().skip(1)).all(|(step, next)| step[2] == next[1]));

        let mut expected = solve("walk(X, C, _), walk(C, X, _)");
        let pairs = expected.clone();
        expected.retain(|row, _| pairs.keys().find(|first| first[0] == row[0]) == Some(row));
        assert_eq!(solve(r#"graph_component("e", X, C)"#), expected, "seed {seed}");
    }
}

/// Of the rows that differ only in their last column, a distance, keeps the shortest of those with the best tier.
fn shortest(all: Rows) -> Rows {
    let rank = |row: &[Value], tier: Tier| (tier, row[row.len() - 1]);
    let mut best = all.clone();
    best.retain(|row, tier| {
        let mut rivals = all.iter().filter(|(other, _)| other.starts_with(&row[..row.len() - 1]));
        rivals.all(|(other, other_tier)| rank(row, *tier) <= rank(other, *other_tier))
    });
    best
}

//! What the parser builds, and what it and the checks say of mistakes.

use crate::ast::{Expression, ExpressionKind, NamePattern, Query};
use crate::{Error, Types, check, parse_expression, parse_program, parse_query, stratify};

fn shape(expression: &Expression) -> String {
    let list = |parts: &[Expression]| parts.iter().map(shape).collect::<Vec<_>>().join(" ");
    let name = |pattern: &NamePattern| match pattern {
        NamePattern::Segments(segments) => segments.join("·"),
        NamePattern::Regex(pattern) => format!("re:{pattern}"),
    };
    match &expression.kind {
        ExpressionKind::Symbols(selector) => {
            let qualifiers: String = selector.modifiers.iter().chain(&selector.kind).map(|q| format!("{q}:")).collect();
            let signature: String = selector.signature.iter().map(|text| format!("={text}")).collect();
            format!("{qualifiers}{}{signature}", name(&selector.name.pattern))
        }
        ExpressionKind::Path { path, line: None, .. } => format!("[{path}]"),
        ExpressionKind::Path { path, line: Some(line), .. } => format!("[{path} line {line}]"),
        ExpressionKind::Integer(value) => format!("#{value}"),
        ExpressionKind::Package(package) => format!("package:{package}"),
        ExpressionKind::External(outside) => format!("external:{}", name(&outside.pattern)),
        ExpressionKind::Concept(concept) => format!("concept:{concept}"),
        ExpressionKind::Within(left, right) => format!("(in {} {})", shape(left), shape(right)),
        ExpressionKind::Where { set, relation, operator, value, .. } => {
            format!("(where {} {relation} {operator} {value:?})", shape(set))
        }
        ExpressionKind::Not(set) => format!("(not {})", shape(set)),
        ExpressionKind::Intersection(left, right) => format!("(& {} {})", shape(left), shape(right)),
        ExpressionKind::Difference(left, right) => format!("(- {} {})", shape(left), shape(right)),
        ExpressionKind::Union(parts) => format!("(| {})", list(parts)),
        ExpressionKind::Call { function, closure: None, arguments, .. } => format!("{function}({})", list(arguments)),
        ExpressionKind::Call { function, closure: Some(closure), arguments, .. } => {
            format!("{function}:{closure:?}({})", list(arguments))
        }
    }
}

#[test]
fn expressions_take_the_documented_shape() {
    for (text, expected) in [
        (r"App\Models\User::save", "App·Models·User·save"),
        ("a->$b.#c", "a·$b·#c"),
        ("/^use[A-Z/]/ | /x/i", "(| re:^use[A-Z/] re:(?i)x)"),
        ("exported static field *", "exported:static:property:*"),
        ("const *_REPO = InjectionToken", "const:*_REPO=InjectionToken"),
        ("class - type", "(- class type)"),
        ("method `where` | Query.where | index | notify", "(| method:where Query·where index notify)"),
        (
            "tests/ | **/*.{ts,tsx} | \"app/(shop)/x\" | @scope/a",
            "(| [tests/] [**/*.{ts,tsx}] [app/(shop)/x] [@scope/a])",
        ),
        ("src/a.ts:120 | \"a b.go\":3 | a.go:4:9", "(| [src/a.ts line 120] [a b.go line 3] [a.go line 4])"),
        ("package \"react\" | external process.env | @a-b", "(| package:react external:process·env concept:a-b)"),
        ("not a in not b/ & c - d or e", "(| (- (& (in (not a) (not [b/])) c) d) e)"),
        ("* where lines>80 where doc ~ /@old/", "(where (where * lines > Integer(80)) doc ~ Text(\"@old\"))"),
        ("f+(a, 3) and g*(<A>Service) - h()", "(- (& f:Transitive(a #3) g:Reflexive(<A>Service)) h())"),
        ("imports(src/domain, not (src/a | b)) // why", "imports([src/domain] (not (| [src/a] b)))"),
        ("src/a?-b.ts", "[src/a?-b.ts]"),
    ] {
        match parse_query("query", text) {
            Ok(Query::Expression(expression)) => assert_eq!(shape(&expression), expected),
            other => panic!("{text}: {other:?}"),
        }
    }
}

#[test]
fn datalog_prints_as_it_was_written() {
    let text = r#"rel edge(from: Unit, to: Unit).
inferred by_hand: p(X, "a\"\\\n", -1) :- member({class *Controller}, X), not X in {callers+(a)}, not q(X, _).
exact(1).
?- F in {src/<A>}, N = count(C, D : calls(C, F), D = (C - 1) - (2 * C)), N >= 20, A ~ "x".
"#;
    assert_eq!(parse_program("rules", text).unwrap().to_string(), text);
    let arithmetic = parse_program("rules", "?- X = 1 - 2 - 3 * 4 / 5 + 6").unwrap();
    assert_eq!(arithmetic.to_string(), "?- X = ((1 - 2) - ((3 * 4) / 5)) + 6.\n");
}

#[test]
fn doc_comments_survive_a_bom_and_crlf() {
    let text =
        "\u{feff}/// One.\r\n/// Two.\r\nrel p(x: Text).\r\n// Not this.\r\n/// Three.\r\np(\"//\").\r\n/// Stray.";
    let program = parse_program("rules", text).unwrap();
    assert_eq!((program.declarations[0].doc.as_str(), program.rules[0].doc.as_str()), ("One.\nTwo.", "Three."));
}

fn checked(text: &str) -> Result<Types, Error> {
    let schema = "rel calls(from: Unit, to: Symbol). rel name(symbol: Symbol, name: Text). rel file(file: File).";
    let schema = parse_program("schema", schema)?;
    let Query::Datalog(program) = parse_query("query", text)? else { return Ok(Types::default()) };
    check(&program, &[&schema], &[("Unit", &["Symbol", "File"]), ("Text", &["Text", "File"])], &["Given"])
}

#[test]
fn mistakes_are_placed_and_explained() {
    let mut wrong = Vec::new();
    for (text, at, said) in [
        ("a -> b", "->", "imports(a, b)"),
        ("def f", "def", "write `function`"),
        ("clas Foo", "clas", "did you mean `class`?"),
        ("a AND b", "AND", "write `and`"),
        ("a && b", "&&", "a & b"),
        ("callers('a')", "'", "double quotes"),
        ("callers(a", "a", "`)`, but the text ends"),
        ("function * where lines == 3", "==", "write `=`"),
        ("SELECT name FROM symbols WHERE x = 1;", "SELECT", "SQL"),
        ("p(X) :- file(X).", "p(X) :- file(X).", "`?- p(X).`"),
        ("?- file(X) ; file(Y).", ";", "two rules"),
        ("?- file(X), \\+ name(X, _).", "\\+", "write `not`"),
        ("?- calls(X, Y), X \\= Y.", "\\=", "write `!=`"),
        ("?- X is 1.", "is", "write `=`"),
        ("?- X =< 1.", "=<", "write `<=`"),
        ("?- name(X, save).", "save", "\"save\" for text"),
        ("p(X) <- file(X). ?- p(X).", "<-", "head :- body"),
        ("p(X) :- file(X) ?- p(X).", "?", "end a rule with `.`"),
        ("% note\n?- file(X).", "%", "`//`"),
        ("?- count(X : file(X)) > 2.", ":", "give the result a name"),
        ("?- cals(X, Y).", "cals(X, Y)", "did you mean `calls`?"),
        ("?- calls(X).", "calls(X)", "has 2 columns, not 1"),
        ("p(X, Y) :- file(X). ?- p(_, _).", "Y", "`Y` is not bound"),
        ("?- file(X), not calls(X, Y).", "Y", "write `_`"),
        ("?- glob(X, \"*\").", "X", "not bound"),
        ("p(F, N) :- N = count(C : calls(C, F)). ?- p(_, _).", "F", "not bound"),
        ("?- calls(_, \"save\").", "\"save\"", "{save}"),
        ("?- name(S, N), N > 3.", "3", "has type Integer, but Text"),
        ("p(S) :- name(S, _). ?- p(S), file(S).", "S", "has type Symbol, but File"),
        ("p(X) :- file(X), not q(X). q(X) :- p(X). ?- p(X).", "q(X)", "negation through recursion: p -> q -> p"),
        ("p(N) :- N = count(X : p(X)). ?- p(X).", "p(X)", "aggregation through recursion: p -> p"),
        ("?- graph_closure(\"file\", A, B, D).", "\"file\"", "1 column, not 2"),
    ] {
        let error = checked(text).expect_err(text);
        let all = format!("{} {}", error.message, error.help.unwrap_or_default());
        let span = error.span.unwrap();
        if span.text() != at || !all.contains(said) {
            wrong.push(format!("{text}  at `{}`: {all}", span.text()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn types_are_inferred_through_recursion() {
    let types = checked("r(X, Y) :- r(X, Z), r(Z, Y). r(X, Y) :- calls(X, Y). ?- r(A, B), N = Given + 1, N > 0.");
    let types = types.unwrap();
    assert_eq!(types.relations["r"], [vec!["File", "Symbol"], vec!["Symbol"]]);
    assert_eq!(types.goal[2], ("N".to_owned(), vec!["Integer".to_owned()]));
}

#[test]
fn strata_come_after_what_they_read() {
    let program = parse_program("rules", "a(X) :- c(X), not d(X). c(X) :- b(X). b(X) :- c(X), d(X). d(X) :- e(X).");
    assert_eq!(stratify(&program.unwrap().rules).unwrap(), [vec!["d"], vec!["b", "c"], vec!["a"]]);
}

#[test]
fn outsize_nesting_is_refused() {
    let many = |piece: &str| piece.repeat(20_000);
    for text in
        [many("("), many("f("), many("(\")\" | "), format!("?- X = {}", many("(")), format!("?- p({{{}", many("("))]
    {
        assert!(parse_query("query", &text).unwrap_err().message.contains("nested too deeply"), "{text:.20}");
    }
    let chains = [many("not ") + "a", many("a & ") + "a", "a in ".to_owned() + &many("not ") + "a"];
    for text in chains.into_iter().chain([format!("?- X = {}1.", many("1 + ")), format!("?- {}p().", many("p(), "))]) {
        assert!(parse_query("query", &text).unwrap_err().message.contains("in a row"), "{text:.20}");
    }
    assert!(parse_expression("query", &format!("{}a{}", "f(".repeat(63), ")".repeat(63))).is_ok());
    assert!(parse_expression("query", &(many("a | ") + "a")).is_ok());
}

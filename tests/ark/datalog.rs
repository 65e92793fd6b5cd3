//! Sets and captures inside Datalog, and the user's own rules.

use crate::support::{Project, assert_contains};

#[test]
fn a_set_stands_for_any_member() {
    let shop = Project::shop();
    assert_eq!(shop.rows("?- calls(Caller, {audit})."), ["CheckoutService.checkout exact"]);
    assert_eq!(shop.rows("?- calls(Caller, {external fetch})."), ["CardGateway.post exact"]);
    assert_eq!(shop.rows("big({class Money}). ?- big(X), X = {class *}."), ["Money exact"]);
    assert_eq!(
        shop.rows("?- F in {Order.total}, N = count(C : calls(C, F), C in {src/app})."),
        ["Order.total 2 inferred"]
    );
}

#[test]
fn a_negated_set_means_no_member() {
    let shop = Project::shop();
    let query = "?- F in {src/app}, not imports(F, {src/app/audit.ts | src/ui}).";
    assert_eq!(shop.rows(query), ["src/app/audit.ts exact", "src/app/refund-service.ts exact"]);
    assert_eq!(shop.rows(r#"?- name(S, "Price"), kind(S, _), not S in {src/ui}."#).len(), 0);
}

#[test]
fn captures_are_variables_in_order_of_appearance() {
    let shop = Project::shop();
    let query = "?- imports({src/<A>/}, {src/<B>/}), A != B.";
    assert_eq!(shop.rows(query), ["app domain exact", "infra domain exact", "ui app exact", "ui domain exact"]);
    let run = shop.ark(&["query", "--format", "tsv", "?- imports(File, {src/<Layer>/audit.ts})."]);
    assert_eq!(run.stdout, "File\tLayer\ttier\nsrc/app/checkout-service.ts\tapp\texact\n");
    let query = "?- _F in {src/<A>/}, not imports({src/<A>/}, {package *}).";
    assert_eq!(shop.rows(query), ["app exact", "domain exact"]);
    assert_eq!(shop.rows("?- F in {imports+(src/<A>/)}, F in {src/app/audit.ts}.").len(), 2);
}

#[test]
fn a_users_relation_is_a_function() {
    let shop = Project::shop();
    assert_eq!(shop.names("unaudited()"), ["RefundService.refund"]);
    shop.write(".ark/rules/more.dl", "\u{feff}sibling(A, B) :- member(O, A), member(O, B), A != B.\r\n");
    assert_eq!(shop.names("sibling(PaymentGateway.charge)"), ["PaymentGateway.refund"]);
    assert_eq!(shop.names("unaudited() - src/app").len(), 0);
    assert_contains(&shop.ark(&["rules"]).stdout, "unaudited(method: Symbol)\n      A method of a service");
}

#[test]
fn a_users_names_never_touch_the_library() {
    let shop = Project::shop();
    let before = shop.rows("callers(audit)");
    shop.write(".ark/rules/clash.dl", r#"calling_role("read"). site(1). calls_at(2). set_1(3). site_own(4)."#);
    assert_eq!(shop.rows("callers(audit)"), before);
    assert_eq!(shop.rows("?- site(A), calls_at(B), set_1(C), site_own(D), calls(_, {audit})."), ["1 2 3 4 exact"]);

    let run = shop.ark(&["query", "path(1, 2). ?- path(A, B)."]);
    assert_eq!(run.stdout, "1  2\n");
    assert_contains(&run.stderr, "`path` means your own relation");

    shop.write(".ark/rules/clash.dl", "callers(1, 2).");
    assert_contains(&shop.error("audit"), "`callers` is built in");
}

#[test]
fn a_rule_that_no_query_reaches_may_name_what_is_gone() {
    let shop = Project::shop();
    shop.write(".ark/rules/old.dl", "old(X) :- X in {RemovedService}.\nrel none(symbol: Symbol).");
    assert_eq!(shop.names("audit - none()"), ["audit"]);
    assert_contains(&shop.error("old()"), ".ark/rules/old.dl:1:");
}

#[test]
fn negation_through_a_set_cannot_recurse() {
    let error = Project::shop().error("odd(X) :- kind(X, _), not X in {odd()}. ?- odd(X).");
    assert_contains(&error, "odd");
}

#[test]
fn the_explanation_is_a_query_with_the_same_answer() {
    let shop = Project::shop();
    let explanation = shop.ark(&["query", "--explain", "callers(Order.total) - src/ui"]).stdout;
    assert_eq!(shop.rows(&explanation), ["CheckoutService.checkout exact", "RefundService.refund exact"]);
}

#[cfg(unix)]
#[test]
fn rules_are_not_read_from_outside_the_root() {
    let (project, elsewhere) = (Project::new(&[("a.ts", "")]), Project::new(&[("rules/secret.dl", "p(1).")]));
    std::os::unix::fs::symlink(elsewhere.root(), project.root().join(".ark")).unwrap();
    let error = project.error("p()");
    assert!(error.contains("outside the workspace") && !error.contains("secret"), "{error}");
}

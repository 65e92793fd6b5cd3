//! Each form of expression, on the shop.

use crate::support::Project;

const NONE: [&str; 0] = [];

#[test]
fn names_match_trailing_segments_with_any_separator() {
    let shop = Project::shop();
    assert_eq!(shop.names("save"), ["MemoryOrderRepository.save", "OrderRepository.save", "SqlOrderRepository.save"]);
    for spelling in ["OrderRepository.save", "OrderRepository::save", r"OrderRepository\save", "OrderRepository->save"]
    {
        assert_eq!(shop.names(spelling), ["OrderRepository.save"]);
    }
    assert_eq!(shop.rows("audit"), ["src/app/audit.ts 1 17 function audit exact"]);
}

#[test]
fn dollars_hashes_and_keywords_are_names() {
    let project = Project::new(&[("a.ts", "export class A { #count = 0; user$ = 1; $el = 2; where() {} }")]);
    assert_eq!(project.names("A.#count | user$ | A.$el | `where`"), ["A.#count", "A.$el", "A.user$", "A.where"]);
}

#[test]
fn globs_and_regular_expressions() {
    let shop = Project::shop();
    assert_eq!(shop.names("*Service"), ["CheckoutService", "RefundService"]);
    assert_eq!(shop.names("PaymentGateway.*"), ["PaymentGateway.charge", "PaymentGateway.refund"]);
    assert_eq!(shop.names("Sql*.f?nd"), ["SqlOrderRepository.find"]);
    assert_eq!(shop.names("/^format[A-Z]/"), ["formatCents"]);
}

#[test]
fn kinds_modifiers_and_signatures() {
    let shop = Project::shop();
    assert_eq!(shop.names("interface *Repository"), ["OrderRepository"]);
    assert_eq!(shop.names("private async method *"), ["CardGateway.post"]);
    assert_eq!(shop.names("exported constant *"), ["databaseUrl"]);
    assert_eq!(shop.names("const * = CheckoutService"), ["service"]);
    assert_eq!(shop.names(r#"method * = "factor: number""#), ["Money.times"]);
}

#[test]
fn paths_are_literal_before_they_are_globs() {
    let project = Project::new(&[
        ("app/(shop)/[id]/page.tsx", "export const page = 1;"),
        ("app/(shop)/i/page.tsx", "export const other = 1;"),
        ("application/a.test.ts", ""),
        ("main.ts", ""),
    ]);
    assert_eq!(project.names(r#""app/(shop)/[id]/page.tsx""#), ["app/(shop)/[id]/page.tsx"]);
    assert_eq!(project.names(r#""app/(shop)/[id]""#), ["app/(shop)/[id]/page.tsx"]);
    assert_eq!(project.names(r#""app/(shop)/[hi]""#), ["app/(shop)/i/page.tsx"]);
    assert_eq!(project.names("app/").len(), 2);
    assert_eq!(project.names("./").len(), 4);
    assert_eq!(project.names(r#"**/*.test.ts | "main.ts""#), ["application/a.test.ts", "main.ts"]);
}

#[test]
fn a_line_selects_the_innermost_symbol() {
    let shop = Project::shop();
    assert_eq!(shop.names("src/domain/order.ts:21"), ["Order.subtotal"]);
    assert_eq!(shop.names("src/domain/order.ts:17"), ["Order"]);
}

#[test]
fn packages_and_outside_names() {
    let project = Project::from_archive(
        r#"
-- a.ts --
import { readFile as read } from "node:fs/promises";
import { join } from "path";
import { Injectable } from "@nest/common";
export function load() { return read(join("a", "b")); }
export function shout() { console.log("a"); }
@Injectable()
export class Service {}
-- b.ts --
import fs from "fs";
export const there = fs.existsSync("a");
"#,
    );
    assert_eq!(project.names(r#"importers(package "node:fs")"#), ["a.ts", "b.ts"]);
    assert_eq!(project.names(r#"package "@nest/*""#), ["@nest/common"]);
    assert_eq!(project.names("callers(external readFile)"), ["load"]);
    assert_eq!(project.names("callers(external path.join)"), ["load"]);
    assert_eq!(project.names("users(external fs.existsSync)"), ["there"]);
    assert_eq!(project.names(r#"callers(package "path")"#), ["load"]);
    assert_eq!(project.rows("callees(*, external console.log)"), ["a.ts 5 35 shout console.log exact"]);
    assert_eq!(project.names("callers(external fs.join)"), NONE);
    assert_eq!(project.names("decorated(Injectable)"), ["Service"]);
    assert_eq!(project.names("decorated(external Injectable)"), ["Service"]);
}

#[test]
fn within_takes_files_and_symbols() {
    let shop = Project::shop();
    assert_eq!(shop.names("class * in src/app"), ["CheckoutService", "RefundService"]);
    assert_eq!(shop.names("refund in class *"), ["CardGateway.refund", "RefundService.refund"]);
    assert_eq!(shop.rows("refs(Order.total) in RefundService"), ["src/app/refund-service.ts 10 38 call total exact"]);
    assert_eq!(shop.names("class * in not (src/app | src/infra)"), ["Money", "Order"]);
}

#[test]
fn where_filters_by_any_relation() {
    let shop = Project::shop();
    assert_eq!(shop.names("method * where lines >= 7"), ["Order.subtotal"]);
    assert_eq!(shop.names("* where doc ~ /@deprecated/"), ["formatCents"]);
    assert_eq!(shop.names("function * where language = tsx"), ["App", "CheckoutPage", "Price"]);
    assert_eq!(shop.names("src/domain where lines > 25"), ["src/domain/order.ts"]);
    assert_eq!(shop.names("src/app where kind = function"), ["audit"]);
    assert_eq!(shop.names("within(refs(Order.paid) where role = write)").len(), 2);
}

#[test]
fn set_operators() {
    let shop = Project::shop();
    assert_eq!(shop.names("class * & *Repository - Sql*"), ["MemoryOrderRepository"]);
    assert_eq!(shop.names("not Sql* and class *Repository or audit"), ["MemoryOrderRepository", "audit"]);
    assert_eq!(shop.names("class * - not *Gateway"), ["CardGateway"]);
    assert_eq!(shop.names("not (src/ | tests/ | .ark/)"), ["package.json", "tsconfig.json"]);
}

#[test]
fn a_file_stands_for_all_that_is_in_it() {
    let shop = Project::shop();
    assert_eq!(shop.names("callers(Money.format)"), ["Price", "formatCents", "tests/money.test.ts"]);
    assert_eq!(shop.names("callers(Money.format) - tests/ - src/ui"), ["formatCents"]);
    assert_eq!(shop.names("src/ui & callers(Money.format)"), ["Price"]);
    assert_eq!(shop.names("(src/ui | Money) & class *"), ["Money"]);
    assert_eq!(shop.names("src/domain/discount.ts - function *"), ["BULK_THRESHOLD"]);
    assert_eq!(shop.names("callers(src/app/audit.ts)"), ["CheckoutService.checkout"]);
    assert_eq!(shop.names("importers(audit)"), ["src/app/checkout-service.ts"]);
}

#[test]
fn top_level_code_does_not_stand_for_its_whole_file() {
    let text = "function a() {}\nfunction b() {}\nfunction both() { a(); }\nb();\n";
    let project = Project::new(&[("a.ts", text), ("b.ts", "")]);
    assert_eq!(project.names("callers(a) - callers(b)"), ["both"]);
    assert_eq!(project.names(r#"callers(a) - (callers(b) | "b.ts")"#), ["both"]);
    assert_eq!(project.names("callees(callers(b))"), ["b"]);
}

#[test]
fn edges_have_the_line_that_makes_them() {
    let shop = Project::shop();
    let leaving = shop.table(r#"imports(src/infra/sql*, not (src/infra | src/domain))"#, &[]);
    assert_eq!((leaving.len(), &*leaving[0][1], &*leaving[0][4]), (1, "1", "pg"));
    assert_eq!(shop.rows(r#"imports(src/domain, not (src/domain | package "zod"))"#), NONE);
    assert_eq!(
        shop.rows("callers(Order.total, src/)"),
        [
            "src/app/checkout-service.ts 11 38 Order.total CheckoutService.checkout exact",
            "src/app/refund-service.ts 10 38 Order.total RefundService.refund exact",
            "src/ui/checkout-page.tsx 11 32 Order.total CheckoutPage exact",
        ]
    );
}

#[test]
fn closures_give_distances_and_chains() {
    let text = "function a() {}\nfunction b() { a(); }\nfunction c() { b(); }\nfunction d() { c(); a(); a(); }\n";
    let project = Project::new(&[("a.ts", text)]);
    let distances = |query| project.table(query, &[]).iter().map(|row| row[4..6].concat()).collect::<Vec<_>>();
    assert_eq!(distances("callers+(a)"), ["b1", "d1", "c2"]);
    assert_eq!(distances("callers*(a | b)"), ["a0", "b0", "c1", "d1"]);
    assert_eq!(distances("callers+(a, 1)"), ["b1", "d1"]);
    assert_eq!(distances("function * & callers+(a) - d"), ["b1", "c2"]);
    assert_eq!(
        project.rows("callees+(c | d, a)"),
        ["a.ts 3 16 c b 1 1 exact", "a.ts 2 16 b a 1 2 exact", "a.ts 4 21 d a 2 1 exact"]
    );
}

#[test]
fn captures_become_columns() {
    let shop = Project::shop();
    let layers = shop.table("imports(src/ui/<Page>.tsx, src/<Layer>/ - src/ui - src/domain)", &[]);
    assert_eq!(layers.iter().map(|row| row[5..7].join(" ")).collect::<Vec<_>>(), ["checkout-page app"]);
    let repositories = shop.table("class <Store>OrderRepository", &[]);
    assert_eq!(repositories.iter().map(|row| &*row[5]).collect::<Vec<_>>(), ["Memory", "Sql"]);
}

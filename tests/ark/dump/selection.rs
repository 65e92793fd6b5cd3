//! Dumps chosen by query, in outline, and within a budget.

use super::{dump, paths, section};
use crate::support::{Project, assert_contains};

const CART: &str = "\
import { price } from './price';

/** Holds items. */
export class Cart {
  items: string[] = [];

  /**
   * Adds it up.
   */
  total(): number {
    return price();
  }

  clear() {}
}
";

fn project() -> Project {
    Project::new(&[
        ("package.json", "{}"),
        ("src/app.ts", "import { Cart } from './cart';\n\nnew Cart().total();\n"),
        ("src/cart.ts", CART),
        ("src/other.ts", "export function other() {}\n"),
        ("src/price.ts", "export function price() {\n  return 1;\n}\n"),
    ])
}

#[test]
fn a_query_picks_files() {
    let project = project();
    let text = dump(&project, &["--query", "dependencies+(src/app.ts)"]);
    assert_eq!(paths(&text), ["src/cart.ts", "src/price.ts"]);
    assert_eq!(section(&text, "src/cart.ts"), CART);
    assert_eq!(paths(&dump(&project, &["--query", "src/", "-G", "^[ac]"])), ["src/other.ts", "src/price.ts"]);
    assert_eq!(project.ark(&["dump", "--query", "caller(price)"]).code, 2);
    assert!(!project.root().join("ark-output.txt").exists());
}

#[test]
fn a_query_picks_symbols_with_their_docs_and_owners() {
    let project = project();
    let expected = "⋮\nexport class Cart {\n⋮\n  /**\n   * Adds it up.\n   */\n  total(): number {\n    return price();\n  }\n⋮\n}\n";
    assert_eq!(section(&dump(&project, &["-q", "callers(price)"]), "src/cart.ts"), expected);
    let sites = dump(&project, &["-q", "refs(Cart.total)", "-n", "on"]);
    assert_eq!(section(&sites, "src/app.ts"), "        ⋮\n     3: new Cart().total();\n");
}

#[test]
fn an_outline_keeps_signatures_and_doc_comments() {
    let project = project();
    let expected = "⋮ outline\n/** Holds items. */\nexport class Cart\n  items: string[] = []\n  \
        /**\n   * Adds it up.\n   */\n  total(): number\n  clear()\n";
    assert_eq!(section(&dump(&project, &["--outline"]), "src/cart.ts"), expected);
    let picked = dump(&project, &["--outline", "-D", "-q", "Cart.total"]);
    assert_eq!(section(&picked, "src/cart.ts"), "⋮ outline\nexport class Cart\n  total(): number\n");
}

#[test]
fn a_budget_keeps_the_nearest_whole_and_says_what_it_cut() {
    let body = "  work();\n".repeat(60);
    let link = |next: &str, name: &str| format!("import './{next}';\nexport function {name}() {{\n{body}}}\n");
    let project = Project::new(&[("z.ts", &link("y", "z")), ("y.ts", &link("x", "y")), ("x.ts", &body)]);
    let run = project.ark(&["dump", "-o", "-", "-q", "dependencies*(\"z.ts\")", "--max-tokens", "300"]);
    assert_contains(section(&run.stdout, "z.ts"), &body);
    assert_eq!(section(&run.stdout, "y.ts"), "⋮ outline\nexport function y()\n");
    assert_contains(&run.stdout, "files in outline: 1; files left out: 1.");
    assert_contains(&run.stderr, "left out to fit the budget: x.ts\n");
}

#[test]
fn no_format_goes_over_its_budget() {
    let project = Project::shop();
    for format in ["txt", "md", "xml", "arklite"] {
        for tokens in [120, 400, 1500] {
            let text = dump(&project, &["-f", format, "--max-tokens", &tokens.to_string()]);
            assert!(
                (tokens * 2..=tokens * 4).contains(&text.len()),
                "{format}: {} bytes for {tokens} tokens",
                text.len()
            );
        }
        assert_eq!(dump(&project, &["-f", format, "--max-tokens", "100000"]), dump(&project, &["-f", format]));
    }
}

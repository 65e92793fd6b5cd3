//! The query functions and single-file commands on JavaScript. What names resolve to is in `tests/cases/js-*`.

use crate::support::{Project, assert_contains, split_archive};

const SHOP: &str = r#"
-- index.js --
module.exports = require("./lib/order");
-- lib/model.js --
/**
 * @typedef {object} Row
 * @property {number} id
 */

function Model() {
  /** @private */
  this.dirty = false;
}

/**
 * Writes it down.
 * @param {Row} row
 */
Model.prototype.save = function (row) {
  this.dirty = !row.id; // checked
};
Model.prototype.forget = function () {};
Model.table = function () {};

function helper() {}

module.exports = Model;
-- lib/order.js --
const { inherits } = require("node:util");
const Model = require("./model");

/** @typedef {import("./ledger")} Ledger */

function Order() {
  Model.call(this);
}
inherits(Order, Model);

Order.prototype.save = function (row) {
  Model.prototype.save.call(this, row);
};

exports.checkout = () => new Order().save();
-- lib/ledger.js --
module.exports = class Ledger {};
-- test/order.js --
require("../lib/order").checkout();
"#;

#[test]
fn assignments_and_comments_declare_symbols() {
    let project = Project::from_archive(SHOP);
    assert_eq!(project.names("class *"), ["Ledger", "Model", "Order"]);
    assert_eq!(project.names("exported * in lib/model.js"), ["Model", "Row"]);
    assert_eq!(project.names("method Model.*"), ["Model.forget", "Model.save", "Model.table"]);
    assert_eq!(project.names("static method *"), ["Model.table"]);
    assert_eq!(project.names("private property *"), ["Model.dirty"]);
    assert_eq!(
        project.rows("?- _S in {Model.save}, signature(_S, Signature)."),
        ["Model.prototype.save = function (row) exact"]
    );
}

#[test]
fn prototypes_inherit_override_and_call() {
    let project = Project::from_archive(SHOP);
    assert_eq!(project.names("subtypes(Model)"), ["Order"]);
    assert_eq!(project.names("overrides(Order.save)"), ["Model.save"]);
    assert_eq!(project.names("callers(Model.save)"), ["Order.save"]);
    assert_eq!(project.names("callers(Model)"), ["Order"]);
    assert_eq!(project.names("unused() in lib/model.js"), ["Model.forget", "Model.table", "helper"]);
}

#[test]
fn a_typedef_imports_only_a_type() {
    let project = Project::from_archive(SHOP);
    let files = |query: &str| project.ark(&["query", "--format", "files", query]).stdout;
    assert_eq!(files("imports(lib/order.js)"), "lib/ledger.js\nlib/model.js\n");
    assert_eq!(files("runtime_dependencies(lib/order.js)"), "lib/model.js\n");
    assert_eq!(files("tests(Order)"), "test/order.js\n");
}

#[test]
fn windows_line_endings_change_no_answer() {
    let (project, windows) = (Project::from_archive(SHOP), Project::new(&[]));
    for (path, text) in split_archive(SHOP) {
        windows.write(&path, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    let query = "?- resolves(Site, Symbol).";
    assert_eq!(windows.rows(query), project.rows(query));
    assert_eq!(windows.names("users(Row.id)"), ["Model.save"]);
}

#[test]
fn a_file_is_outlined() {
    let outline = Project::from_archive(SHOP).ark(&["dump", "--outline", "-o", "-"]).stdout;
    for part in ["@typedef {object} Row", "Writes it down.", "  Model.prototype.save = function (row)\n"] {
        assert_contains(&outline, part);
    }
    assert!(!outline.contains("checked"));
}

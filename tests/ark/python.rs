//! The query functions and the commands on Python. What names resolve to is in `tests/cases/py-*`.

use crate::support::{Project, assert_contains};

const NONE: [&str; 0] = [];

const SHOP: &str = r#"
-- shop/__init__.py --
-- shop/views.py --
import os
from abc import ABC, abstractmethod
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shop.orders import Order

__all__ = ["View", "LIMIT"]
LIMIT = 3
double = lambda n: n * 2


class View(ABC):
    """Shows a thing.

    Subclasses render it.
    """

    def __init__(self):
        self._home = os.environ.get("HOME")  # not a secret

    @abstractmethod
    async def render(
        self,
        order: "Order",
    ) -> str: ...

    @classmethod
    def make(cls):
        return cls()

    def show(self):
        return self.render(None)


class Cached:
    def __init__(self):
        pass

    @cache
    def render(self, order):
        return '# kept'


class Page(Cached, View):
    @classmethod
    def make(cls):
        return Page()
-- shop/orders.py --
from django.db import models

from .views import View


class Order(models.Model):
    class Meta:
        ordering = ["id"]


def forgotten():
    pass


def main():
    View.make().show()
-- shop/orders.pyi --
def main() -> None: ...
-- tests/web/conftest.py --
from shop import orders

def pytest_configure(config):
    pass
-- tests/web/test_pages.py --
def test_home(client):
    pass
-- tests/test_views.py --
import shop.views
-- tests/test_nothing.py --
"#;

#[test]
fn symbols_have_kinds_modifiers_signatures_and_docs() {
    let project = Project::from_archive(SHOP);
    assert_eq!(project.names("exported * in shop/views.py"), ["LIMIT", "View"]);
    assert_eq!(project.names("function * in shop/views.py"), ["double"]);
    assert_eq!(project.names("const *"), ["LIMIT"]);
    assert_eq!(project.names("static *"), ["Page.make", "View.make"]);
    assert_eq!(project.names("abstract *"), ["View", "View.render"]);
    assert_eq!(project.names("protected property *"), ["View._home"]);
    assert_eq!(project.names("decorated(external functools.cache)"), ["Cached.render"]);
    assert_eq!(
        project.rows("?- signature({async *}, Text)."),
        [r#"async def render( self, order: "Order", ) -> str exact"#]
    );
    assert_eq!(project.rows("?- doc({View}, Text)."), [r"Shows a thing.\n\nSubclasses render it. exact"]);
}

#[test]
fn inheritance_follows_the_order_of_bases() {
    let project = Project::from_archive(SHOP);
    assert_eq!(project.names("supertypes(Page)"), ["Cached", "View"]);
    assert_eq!(project.names("subtypes(external django.db.models.Model)"), ["Order"]);
    assert_eq!(project.names("overridden_by(View.*)"), ["Cached.render", "Page.make"]);
    assert_eq!(project.names("overridden_by(Cached.*)"), NONE);
    assert_eq!(project.names("callers(Cached.render)"), ["View.show"]);
    assert_eq!(project.names("callers(Cached.__init__)"), ["Page.make"]);
    assert_eq!(project.names("callers(View.__init__) & Page.*"), NONE);
}

#[test]
fn imports_for_type_checkers_are_not_runtime_edges() {
    let project = Project::from_archive(SHOP);
    assert_eq!(project.names("dependencies(shop/views.py)"), ["shop/orders.py"]);
    assert_eq!(project.names("runtime_dependencies(shop/views.py)"), NONE);
    assert_eq!(project.rows("cycles()"), NONE);
    assert_eq!(project.names(r#"importers(package "django")"#), ["shop/orders.py"]);
    assert_eq!(project.names(r#"importers(package "django.db")"#), ["shop/orders.py"]);
    assert_eq!(project.names("users(external os.environ)"), ["View.__init__"]);
}

#[test]
fn tests_are_reached_through_conftest_and_packages() {
    let project = Project::from_archive(SHOP);
    assert_eq!(project.names("tests(tests/web/conftest.py)"), ["tests/web/test_pages.py"]);
    assert_eq!(project.names("tests(shop/__init__.py)"), ["tests/test_views.py", "tests/web/test_pages.py"]);
}

#[test]
fn unused_spares_what_a_framework_reads() {
    assert_eq!(Project::from_archive(SHOP).names("unused()"), ["View._home", "double", "forgotten"]);
}

#[test]
fn a_file_lists_its_symbols() {
    assert_contains(&Project::from_archive(SHOP).ark(&["symbol", "shop/views.py"]).stdout, "method make (View)");
}

#[test]
fn the_last_of_many_tests_still_narrows() {
    let tests = "    assert isinstance(x, A)\n".repeat(40);
    let text = format!(
        "class A: ...\nclass B:\n    def go(self): ...\ndef f(x):\n{tests}    if isinstance(x, B):\n        x.go()\n"
    );
    assert_eq!(Project::new(&[("a.py", &text)]).names("callers(B.go)"), ["f"]);
}

#[test]
fn line_endings_tabs_and_a_byte_order_mark_change_nothing() {
    let query = "?- resolves(_Site, _Symbol), location(_Site, File, Line, _), qualified_name(_Symbol, Name), lines(_Symbol, Lines).";
    let saved = Project::new(&[]);
    for (path, text) in crate::support::split_archive(SHOP) {
        saved.write(&path, format!("\u{feff}{}", text.replace('\n', "\r\n").replace("    ", "\t")));
    }
    assert_eq!(saved.rows(query), Project::from_archive(SHOP).rows(query));
}

#[test]
fn valid_syntax_is_no_problem_and_a_broken_file_keeps_its_other_symbols() {
    let project = Project::new(&[
        (
            "new.py",
            "type Pair[T: int = bool, *Ts = *tuple[int], **P = [int]] = tuple[T, T]\ndef f[T = int](a=1): ...\n",
        ),
        ("broken.py", "def before(): ...\n\ndef middle():\n    x = 1 +\n\ndef after(): ...\n"),
    ]);
    assert_eq!(project.rows("?- file_problem(File, _, _, _)."), ["broken.py exact"]);
    assert_eq!(project.names("type * | before | after"), ["Pair", "after", "before"]);
}

#[test]
fn why_names_the_parameter_that_has_no_type() {
    let project =
        Project::new(&[("a.py", "from b.c import d\n\ndef f(thing):\n    d(thing.size)\n"), ("b/__init__.py", "")]);
    let answer = project.ark(&["why", "a.py:4"]).stdout;
    assert_contains(&answer, "`thing` has no annotation");
    assert_contains(&answer, "`\"b.c\"` is a module that cannot be found");
}

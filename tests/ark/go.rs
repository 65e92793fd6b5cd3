//! The query functions on Go. What names resolve to is in `tests/cases/go-*`.

use crate::incremental::{contents, fresh, open};
use crate::support::{Project, assert_contains};

const NONE: [&str; 0] = [];

const SHOP: &str = r#"
-- go.mod --
module example.test/shop
-- store/store.go --
package store

import (
	"database/sql"
	"io"
)

// Saver keeps orders.
//
// It may be slow.
type Saver interface {
	Save(order *Order) error
}

type Archive interface {
	Saver
	io.Closer
}

type Order struct {
	ID   int `json:"id"`
	note string
}

type Disk struct{ db *sql.DB }

// Not a doc comment.

type Cached struct{ Disk }

type Logged struct{ Disk }

func (l Logged) Save(order *Order) error { return l.Disk.Save(order) }

const (
	// Limit caps a batch.
	Limit = 10
	spare = 1 // Trails.
	_     = 2
)
-- store/disk.go --
package store

// Save writes the order.
//
//go:noinline
func (d *Disk) Save(order *Order) error {
	_, err := d.db.Exec("INSERT")
	return err
}

func (d *Disk) Close() error { return nil }

func (Order) String() string { return "" }

func (Order) Total() int { return 0 }

func (d *Disk) purge() {}
-- cmd/main.go --
package main

import "example.test/shop/store"

func init() {}

func main() { byInterface(store.Logged{}); byDisk(nil); byAssertion(store.Cached{}) }

func byInterface(saver store.Saver) { saver.Save(&store.Order{ID: store.Limit}) }

func byDisk(disk *store.Disk) { disk.Save(nil) }

func byAssertion(archive store.Archive) {}
-- check/disk_test.go --
package check

import "example.test/shop/store"

func TestDisk() { var _ store.Saver = new(store.Disk) }
-- check/other_test.go --
package check

func TestNothing() {}
"#;

#[test]
fn symbols_have_kinds_signatures_and_docs() {
    let project = Project::from_archive(SHOP);
    assert_eq!(project.names("struct *"), ["store.Cached", "store.Disk", "store.Logged", "store.Order"]);
    assert_eq!(project.names("const *"), ["store.Limit", "store.spare"]);
    assert_eq!(project.names("exported property * & Order.*"), ["store.Order.ID"]);
    assert_eq!(project.names("abstract method *"), ["store.Saver.Save"]);
    assert_eq!(project.names("owner(purge)"), ["store.Disk"]);
    assert_eq!(project.names("members(struct Disk) - method *"), ["store.Disk.db"]);
    assert_eq!(project.rows("?- signature({Disk.Save}, Text)."), ["func (d *Disk) Save(order *Order) error exact"]);
    assert_eq!(project.rows("?- signature({struct Order}, Text)."), ["type Order struct exact"]);
    assert_eq!(
        project.rows("?- doc(_Symbol, Text), name(_Symbol, Name)."),
        [
            "Limit caps a batch. Limit exact",
            "Save writes the order. Save exact",
            r"Saver keeps orders.\n\nIt may be slow. Saver exact"
        ]
    );
}

#[test]
fn interfaces_dispatch_and_embedding_does_not() {
    let project = Project::from_archive(SHOP);
    assert_eq!(project.names("subtypes(Saver)"), ["store.Archive", "store.Cached", "store.Disk", "store.Logged"]);
    assert_eq!(project.names("supertypes(Cached)"), ["store.Archive", "store.Disk", "store.Saver"]);
    assert_eq!(project.names("overrides(Logged.Save)"), ["store.Disk.Save", "store.Saver.Save"]);
    assert_eq!(project.names("callers(Logged.Save)"), ["main.byInterface"]);
    assert_eq!(project.names("callers(Disk.Save)"), ["main.byDisk", "main.byInterface", "store.Logged.Save"]);
    assert_eq!(project.table("callers(Logged.Save)", &["--tier", "exact"]).len(), 0);
    assert_eq!(
        project.rows("?- implements({struct Disk}, {Saver}), extends({Cached}, Base)."),
        ["store.Disk inferred"]
    );
    assert_eq!(project.names("callers(Order)"), ["main.byInterface"]);
    assert_eq!(project.names("users(Order.ID)"), ["main.byInterface"]);
}

#[test]
fn a_type_satisfies_an_interface_only_with_its_exact_methods() {
    let project = Project::from_archive(
        r#"
-- go.mod --
module example.test/m
-- api/api.go --
package api

import "io"

type Key struct{}
type Getter interface{ Get(key Key, rest ...byte) ([]*Key, interface{}) }
type Source[T any] interface{ Next() T }
type Sealed interface{ seal() }
type File interface {
	io.ReadCloser
	Name() string
}
type Fault interface{ error }
type Number interface {
	~int
	Name() string
}
type Empty interface{}

type Inside struct{}

func (Inside) seal() {}
-- impl/impl.go --
package impl

import (
	"io"

	other "example.test/m/api"
)

type Key struct{}
type Keys = []*other.Key
type (
	Right struct{}
	ByAlias struct{}
	OwnKey struct{}
	ByValue struct{}
	NotVariadic struct{}
	Hidden struct {
		Right
		Get int
	}
	Outside struct{}
	Named struct{}
	Opened struct {
		io.ReadCloser
		Named
	}
	Code int
)

func (*Right) Get(other.Key, ...uint8) (keys []*other.Key, more any)
func (ByAlias) Get(other.Key, ...byte) (Keys, any)
func (OwnKey) Get(Key, ...byte) ([]*other.Key, any)
func (ByValue) Get(other.Key, ...byte) ([]other.Key, any)
func (NotVariadic) Get(other.Key, byte) ([]*other.Key, any)
func (Outside) seal()
func (Named) Name() string
func (Code) Error() string
func (Code) Next() Code
"#,
    );
    for (interface, types) in [
        ("Getter", &["impl.ByAlias", "impl.Right"][..]),
        ("Source", &["impl.Code"]),
        ("Sealed", &["api.Inside"]),
        ("File", &["impl.Opened"]),
        ("Fault", &["impl.Code"]),
        ("Number", &[]),
        ("Empty", &[]),
    ] {
        assert_eq!(project.names(&format!("subtypes({interface})")), types, "{interface}");
    }
}

#[test]
fn imports_dependencies_and_tests() {
    let project = Project::from_archive(SHOP);
    assert_eq!(project.names("imports(cmd/main.go)"), ["store/store.go"]);
    assert_eq!(project.names("dependencies(cmd/main.go)"), ["store/disk.go", "store/store.go"]);
    assert_eq!(project.names("imports(store/disk.go)"), NONE);
    assert_eq!(project.names(r#"importers(package "database/sql")"#), ["store/store.go"]);
    assert_eq!(project.names("callers(external sql.DB.Exec)"), ["store.Disk.Save"]);
    assert_eq!(project.rows("?- argument(_Site, Text)."), ["INSERT exact"]);
    assert_eq!(project.names("tests(store/disk.go)"), ["check/disk_test.go"]);
    assert_eq!(project.names("cycles()"), NONE);
    assert_contains(&project.ark(&["why", "cmd/main.go:11:38"]).stdout, "means method `store.Disk.Save`");
}

#[test]
fn unused_leaves_out_what_go_uses_without_naming() {
    let project = Project::from_archive(SHOP);
    assert_eq!(project.names("unused()"), ["store.Disk.purge", "store.Order.Total", "store.Order.note", "store.spare"]);
}

#[test]
fn an_edit_elsewhere_changes_what_a_type_satisfies() {
    let project = Project::from_archive(SHOP);
    open(&project);
    for (path, text) in [
        ("store/disk.go", "package store\n\nfunc (d *Disk) Save(order Order) error\n"),
        ("store/more.go", "package store\n\ntype Keeper interface{ Save(Order) error }\n"),
        ("go.mod", "module example.test/renamed\n"),
    ] {
        let before = contents(&open(&project));
        project.write(path, text);
        let after = contents(&open(&project));
        assert_ne!(after, before, "{path}");
        assert_eq!(after, contents(&fresh(&project)), "{path}");
    }
    assert_eq!(project.names("subtypes(Keeper)"), ["store.Cached", "store.Disk"]);
}

#[test]
fn packages_are_found_without_a_module_and_in_the_standard_library() {
    let user = |path: &str| format!("package main\n\nimport \"{path}\"\n\nfunc main() {{ kit.Open() }}\n");
    let kit = "package kit\n\nfunc Open() {}\n";
    for (module, folder, path, callers) in [
        (None, "src/team/kit", "team/kit", &["main.main"][..]),
        (None, "src/app/vendor/a.test/kit", "a.test/kit", &["main.main"]),
        (None, "src/kit", "../kit", &["main.main"]),
        (None, "kit", "kit", &[]),
        (Some("module std"), "src/kit", "kit", &["main.main"]),
        (Some("module app"), "src/kit", "app/kit", &["main.main"]),
        (Some("module app"), "src/kit", "kit", &[]),
    ] {
        let project = Project::new(&[("src/app/main.go", &user(path)), (&format!("{folder}/kit.go"), kit)]);
        module.into_iter().for_each(|module| project.write("src/go.mod", module));
        assert_eq!(project.names("callers(Open)"), callers, "{module:?} {path}");
    }
    let nameless = Project::new(&[("go.mod", "go 1.22\n"), ("kit.go", kit)]);
    assert_contains(&nameless.ark(&["index"]).stdout, "it has no `module` line");
}

#[test]
fn valid_source_is_not_reported_as_broken() {
    let project = Project::from_archive(include_str!("../cases/go-grammar-gaps.txtar"));
    project.write("last.go", "package gaps\n\ntype Last struct{}");
    assert_eq!(project.rows("?- file_problem(File, _, Line, _)."), NONE);
}

//! What `ark accept` records, and how the file stands up to merges and failures.

use super::{BASELINE, NONE, VOCABULARY};
use crate::support::{Project, assert_contains};

fn project() -> Project {
    let rules =
        "rules:\n  pure: { forbid: { from: core/, to: io/ } }\n  quiet: { empty: refs(external console.log) }\n";
    Project::new(&[
        ("core/a.ts", "import '../io/disk';\nexport function f() { console.log(1); }\n"),
        ("core/b.ts", "import '../io/disk';\n"),
        ("io/disk.ts", ""),
        (VOCABULARY, &format!("concepts:\n  files: io/\n{rules}")),
    ])
}

#[test]
fn the_file_is_sorted_and_has_no_lines_in_it() {
    let project = project();
    project.exits(0, &["accept"]);
    let expected = "# Written by `ark accept`. Commit it.
version\t1
concept\tfiles\tsignatures
member\tfiles\tio/disk.ts
violation\tpure\tcore/a.ts -> io/disk.ts
violation\tpure\tcore/b.ts -> io/disk.ts
violation\tquiet\tcore/a.ts#f console.log
";
    assert_eq!(project.contents(BASELINE), expected);
    project.write("core/a.ts", format!("\n\n{}", project.contents("core/a.ts")));
    assert_contains(&project.exits(0, &["check"]), "3 accepted violations");
    assert_contains(&project.exits(0, &["accept"]), "nothing to change");
}

#[test]
fn one_more_of_an_accepted_violation_is_new() {
    let project = project();
    project.exits(0, &["accept"]);
    project.substitute("core/a.ts", "console.log(1);", "console.log(1);\nconsole.log(2);");
    assert_contains(&project.exits(1, &["check"]), "(1 accepted, now 2)");
}

#[test]
fn accept_takes_only_the_ids_that_it_is_given() {
    let project = project();
    project.exits(0, &["accept", "pure", "files"]);
    assert_eq!(project.violations(), ["core/a.ts:2 core/a.ts#f console.log"]);
    assert_contains(&project.exits(2, &["accept", "quite"]), "`quiet`");
}

#[test]
fn what_is_fixed_is_reported_and_prune_only_removes() {
    let project = project();
    project.exits(0, &["accept"]);
    project.write("core/b.ts", "");
    assert_contains(&project.exits(0, &["check"]), "pure: core/b.ts -> io/disk.ts");
    project.write("core/c.ts", "import '../io/disk';\n");
    project.write("io/net.ts", "");
    assert_contains(&project.exits(0, &["accept", "--prune"]), "0 added, 1 removed");
    assert_eq!(project.violations(), ["core/c.ts:1 core/c.ts -> io/disk.ts"]);
}

#[test]
fn a_file_as_editors_and_merges_leave_it_means_the_same() {
    let project = project();
    project.exits(0, &["accept"]);
    let clean = project.contents(BASELINE);
    let reversed: String = clean.lines().rev().map(|line| format!("{line}\n")).collect();
    for saved in [format!("\u{feff}{}", clean.replace('\n', " \r\n")), format!("{clean}\n{reversed}")] {
        project.write(BASELINE, saved);
        assert_eq!(project.drift(), NONE);
    }
    project.write(BASELINE, format!("{clean}<<<<<<< HEAD\n"));
    assert_contains(&project.exits(2, &["check"]), "merge conflict");
    project.write(BASELINE, clean.replace("version\t1", "version\t2"));
    assert_contains(&project.exits(2, &["accept"]), "update ark");
}

#[test]
fn a_mistake_in_the_vocabulary_records_nothing() {
    let project = project();
    project.exits(0, &["accept"]);
    let before = project.contents(BASELINE);
    project.delete("io/disk.ts");
    project.exits(2, &["accept"]);
    assert_eq!(project.contents(BASELINE), before);
}

/// A write past the limit on a file's size kills the process; with that signal ignored, it fails as on a full disk.
#[cfg(unix)]
#[test]
fn a_kill_or_a_full_disk_leaves_the_old_file_whole() {
    let project = project();
    project.exits(0, &["accept"]);
    let before = project.contents(BASELINE);
    (0..100).for_each(|number| project.write(&format!("io/file-{number}.ts"), ""));
    // No cache can be made here, so the baseline is the first file written.
    project.write("not-a-folder", "");
    let accept = |prelude: &str| {
        let mut shell = std::process::Command::new("sh");
        shell.args([
            "-c",
            &format!("{prelude} ulimit -c 0; ulimit -f 1; exec \"$0\" accept"),
            env!("CARGO_BIN_EXE_ark"),
        ]);
        shell
            .current_dir(project.root())
            .env("ARK_CACHE_DIR", project.root().join("not-a-folder/cache"))
            .output()
            .unwrap()
    };
    let files = || std::fs::read_dir(project.root().join(".ark")).unwrap().count();

    let full = crate::support::Run::from(accept("trap '' XFSZ;"));
    assert_contains(&full.stderr, "cannot write .ark/baseline.lock");
    assert_eq!((full.code, project.contents(BASELINE), files()), (2, before.clone(), 2));
    assert_eq!((accept("").status.code(), project.contents(BASELINE)), (None, before));
    assert_contains(&project.exits(0, &["accept"]), "100 added");
}

#[cfg(unix)]
#[test]
fn a_link_leads_nowhere_outside_the_root() {
    use std::fs;
    use std::os::unix::fs::symlink;

    let (project, outside) = (project(), tempfile::tempdir().unwrap());
    fs::write(outside.path().join("kept"), "private").unwrap();
    symlink(outside.path().join("kept"), project.root().join(BASELINE)).unwrap();
    for command in ["check", "accept"] {
        assert_contains(&project.exits(2, &[command]), "outside the workspace");
    }

    fs::remove_dir_all(project.root().join(".ark")).unwrap();
    symlink(outside.path(), project.root().join(".ark")).unwrap();
    assert_contains(&project.exits(2, &["init"]), "outside the workspace");
    assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 1);
    fs::write(outside.path().join("vocab.yaml"), "concepts:\n  it: io/\n").unwrap();
    assert_contains(&project.exits(2, &["accept"]), "outside the workspace");
    assert_eq!(fs::read_to_string(outside.path().join("kept")).unwrap(), "private");
}

use std::fs;

use super::fixture::workspace;
use super::*;

fn paths(workspace: &Workspace) -> Vec<String> {
    workspace.scan().files.into_iter().map(|entry| entry.path).filter(|path| !path.ends_with("ignore")).collect()
}

#[test]
fn lists_dot_folders_but_not_git_in_path_order() {
    let (_folder, workspace) =
        workspace(&[("a/b.ts", ""), ("a.ts", ""), ("a-b.ts", ""), (".github/ci.yml", ""), (".git/HEAD", "")]);
    assert_eq!(paths(&workspace), [".github/ci.yml", "a-b.ts", "a.ts", "a/b.ts"]);
}

#[test]
fn inner_ignore_files_win_and_neither_kind_undoes_the_other() {
    let (_folder, workspace) = workspace(&[
        (".git/info/exclude", "notes.md"),
        (".gitignore", "\u{feff}*.log\r\n/build/\r\n[\r\n!private.ts\r\n"),
        (".arkignore", "private.ts\n!a.log\n"),
        ("src/.gitignore", "!kept.log\n/local.ts\n"),
        ("src/.arkignore", "generated/\n"),
        ("notes.md", ""),
        ("a.log", ""),
        ("private.ts", ""),
        ("local.ts", ""),
        ("build/a.js", ""),
        ("src/build/a.ts", ""),
        ("src/generated/a.ts", ""),
        ("src/kept.log", ""),
        ("src/local.ts", ""),
    ]);
    assert_eq!(paths(&workspace), ["local.ts", "src/build/a.ts", "src/kept.log"]);
}

#[test]
fn gitignores_above_the_root_apply_up_to_the_top_of_the_repository() {
    let (folder, _) = workspace(&[
        (".gitignore", "*.md\n"),
        ("repo/.git", "gitdir: elsewhere"),
        ("repo/.gitignore", "/app/out\n"),
        ("repo/app/out/a.js", ""),
        ("repo/app/a.md", ""),
        ("plain/a.md", ""),
        ("plain/a.ts", ""),
        ("dotfiles/.gitignore", "*\n"),
        ("dotfiles/project/a.ts", ""),
    ]);
    let listed = |root: &str| paths(&Workspace::at(&folder.path().join(root)).unwrap());
    assert_eq!(listed("repo/app"), ["a.md"]);
    assert_eq!(listed("plain"), ["a.ts"]);
    assert_eq!(listed("dotfiles/project"), ["a.ts"]);
}

#[test]
fn installed_dependencies_are_left_out_unless_asked_for() {
    let installed = [
        "env/lib/six.py",
        "env/pyvenv.cfg",
        "go/vendor/modules.txt",
        "node_modules/a/dist/index.js",
        "php/vendor/autoload.php",
        "php/vendor/composer/installed.json",
    ];
    let mut files = vec![(".gitignore", "node_modules\ndist\nenv\n"), ("env/.gitignore", "*"), ("src/vendor/a.ts", "")];
    files.extend(installed.map(|path| (path, "")));
    let (_folder, workspace) = workspace(&files);
    assert_eq!(paths(&workspace), ["src/vendor/a.ts"]);
    assert_eq!(paths(&workspace.with_dependencies(true)), [&installed[..], &["src/vendor/a.ts"]].concat());
}

#[test]
fn a_nested_worktree_is_skipped_and_a_submodule_is_not() {
    let (_folder, workspace) = workspace(&[
        ("copy/.git", "gitdir: /repo/.git/worktrees/copy\n"),
        ("copy/a.ts", ""),
        ("library/.git", "gitdir: ../.git/modules/library\n"),
        ("library/a.ts", ""),
    ]);
    assert_eq!(paths(&workspace), ["library/a.ts"]);
    assert_eq!(workspace.scan().skipped, [Skipped { path: "copy".into(), reason: "another git worktree".into() }]);
}

#[test]
fn the_root_is_found_from_any_subdirectory() {
    let (_folder, top) = workspace(&[
        ("repo/.git/HEAD", ""),
        ("repo/packages/a/package.json", ""),
        ("repo/tree/.git", "gitdir: ../.git/worktrees/tree"),
        ("repo/tree/src/a.ts", ""),
        ("repo/example/.ark/vocab.yaml", ""),
        ("plain/package.json", ""),
        ("plain/packages/a/package.json", ""),
        ("loose/src/a.py", ""),
    ]);
    for (start, root) in [
        ("repo/packages/a", "repo"),
        ("repo/tree/src", "repo/tree"),
        ("repo/example", "repo/example"),
        ("plain/packages/a", "plain"),
        ("loose/src", "loose/src"),
    ] {
        assert_eq!(Workspace::discover(&top.root().join(start)).unwrap().root(), top.root().join(root));
    }
    assert!(matches!(Workspace::at(&top.root().join("absent")), Err(WorkspaceError::Unreadable { .. })));
    assert!(matches!(Workspace::at(&top.root().join("loose/src/a.py")), Err(WorkspaceError::NotAFolder { .. })));
}

#[test]
fn reads_text_as_editors_save_it() {
    let (folder, workspace) = workspace(&[]);
    let utf16: Vec<u8> = "\u{feff}é = 1".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, text) in [(&utf16[..], "é = 1"), ("\u{feff}é = 1".as_bytes(), "é = 1"), (b"// \xe9\n", "// \u{fffd}\n")]
    {
        fs::write(folder.path().join("a.ts"), bytes).unwrap();
        assert_eq!(workspace.read_text("a.ts").unwrap(), text);
        assert_eq!(workspace.read_entry(&workspace.scan().files[0]).unwrap(), text);
    }
}

#[test]
fn refuses_what_is_outside_absent_or_too_large() {
    let (folder, _) = workspace(&[("secret", ""), ("root/src/a.ts", "")]);
    let workspace = Workspace::at(&folder.path().join("root")).unwrap();
    fs::File::create(workspace.root().join("huge.ts")).unwrap().set_len(MAX_FILE_SIZE + 1).unwrap();
    assert!(matches!(workspace.read_text("../secret"), Err(ReadError::Outside)));
    assert!(matches!(workspace.read_text(folder.path().join("secret").to_str().unwrap()), Err(ReadError::Outside)));
    assert!(matches!(workspace.read_text("absent.ts"), Err(ReadError::NotFound)));
    assert!(matches!(workspace.read_text("src"), Err(ReadError::NotAFile)));
    assert!(matches!(workspace.read_text("huge.ts"), Err(ReadError::TooLarge)));
}

#[cfg(unix)]
#[test]
fn symlinks_and_fifos_expose_nothing_and_never_block() {
    use std::os::unix::fs::symlink;
    let (folder, _) = workspace(&[("secret", ""), ("root/.gitignore", ".env"), ("root/.env", ""), ("root/a.ts", "")]);
    let workspace = Workspace::at(&folder.path().join("root")).unwrap();
    let at = |path: &str| workspace.root().join(path);
    for (link, target) in [("alias.ts", "a.ts"), ("env", ".env"), ("loop", "loop"), ("out", "../secret"), ("self", ".")]
    {
        symlink(target, at(link)).unwrap();
    }
    assert!(std::process::Command::new("mkfifo").arg(at("pipe")).status().unwrap().success());

    let listing = workspace.scan();
    assert_eq!(paths(&workspace), ["a.ts", "alias.ts"]);
    let skipped: Vec<_> = listing.skipped.iter().map(|skipped| skipped.path.as_str()).collect();
    assert_eq!(skipped, ["env", "loop", "out", "pipe", "self"]);
    assert!(matches!(workspace.read_text("pipe"), Err(ReadError::NotAFile)));

    fs::remove_file(at("a.ts")).unwrap();
    symlink("../secret", at("a.ts")).unwrap();
    assert!(matches!(workspace.read_entry(listing.get("a.ts").unwrap()), Err(ReadError::Outside)));
}

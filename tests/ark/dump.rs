//! `ark dump`, `ark symbol` and `ark syntax`.

mod containers;
mod languages;
mod selection;
mod single_file;

use std::fs;

use crate::support::{Project, assert_contains};

/// What a dump that must succeed writes to standard output.
#[track_caller]
fn dump(project: &Project, flags: &[&str]) -> String {
    let run = project.ark(&[&["dump", "-o", "-"], flags].concat());
    assert_eq!(run.code, 0, "{}", run.stderr);
    run.stdout
}

/// The paths whose text a `txt` dump holds.
fn paths(dump: &str) -> Vec<&str> {
    dump.lines().filter_map(|line| line.strip_prefix("=== ")?.strip_suffix(" ===")).collect()
}

/// One file's text in a `txt` dump.
#[track_caller]
fn section<'a>(dump: &'a str, path: &str) -> &'a str {
    let (_, rest) = dump.split_once(&format!("\n=== {path} ===\n")).unwrap_or_else(|| panic!("no {path} in:\n{dump}"));
    rest.split("\n=== ").next().unwrap()
}

#[test]
fn a_folder_is_dumped_to_the_default_file_without_an_index() {
    let project =
        Project::new(&[("src/a.ts", "one\r\ntwo"), ("src/sub/b.txt", "b\n"), ("src/z.png", "x"), ("top.md", "")]);
    let run = project.ark(&["-n", "on", "src"]);
    assert_eq!((run.code, run.stdout.as_str()), (0, ""));
    let written = fs::read_to_string(project.root().join("ark-output.txt")).unwrap();
    let expected = "src\n├── a.ts\n├── sub/\n│   └── b.txt\n└── z.png\n\n\
        === src/a.ts ===\n     1: one\n     2: two\n\n=== src/sub/b.txt ===\n     1: b\n";
    assert_eq!(written.split_once("\n\n").unwrap().1, expected);
    let tokens = written.len().div_ceil(4);
    assert_eq!(run.stderr, format!("2 files, about {tokens} tokens, to ark-output.txt; 1 binary file only listed\n"));
    assert!(!project.cache().exists());
    assert_eq!(project.ark(&[".", "--silent"]).stderr, "");
}

#[test]
fn the_format_follows_the_flag_or_else_the_file_name() {
    let project = Project::new(&[("a.ts", "")]);
    for (flags, file, mark) in [
        (&["-f", "md"][..], "ark-output.md", "# File: a.ts"),
        (&["--output-format", "xml"], "ark-output.xml", "<ProjectDump>"),
        (&["-c"], "ark-output.arklite.txt", "## File Dump"),
        (&["-o", "../out.XML"], "../out.XML", "<ProjectDump>"),
        (&["-o", "../out.md", "-f", "txt"], "../out.md", "=== a.ts ==="),
    ] {
        assert_eq!(project.ark(&[flags, &["."]].concat()).code, 0);
        assert_contains(&fs::read_to_string(project.root().join(file)).unwrap(), mark);
    }
}

#[test]
fn a_dump_holds_neither_itself_nor_an_earlier_one() {
    let project =
        Project::new(&[("a.ts", ""), ("ark-output.xml", ""), ("sub/ark-output.txt", ""), ("mine.txt", "old")]);
    project.ark(&[".", "-o", "mine.txt"]);
    assert_eq!(paths(&fs::read_to_string(project.root().join("mine.txt")).unwrap()), ["a.ts"]);
    if cfg!(unix) {
        let redirected = fs::File::create(project.root().join("mine.txt")).unwrap();
        project.command().args([".", "-o", "-"]).stdout(redirected).output().unwrap();
        assert_eq!(paths(&fs::read_to_string(project.root().join("mine.txt")).unwrap()), ["a.ts"]);
    }
}

#[cfg(unix)]
#[test]
fn a_symlink_at_the_default_name_is_replaced_and_not_followed() {
    let project = Project::new(&[("a.ts", ""), ("../precious", "kept")]);
    std::os::unix::fs::symlink("../precious", project.root().join("ark-output.txt")).unwrap();
    assert_eq!(project.ark(&["."]).code, 0);
    assert_eq!(fs::read_to_string(project.root().join("../precious")).unwrap(), "kept");
}

#[test]
fn mistakes_get_a_message_and_no_dump() {
    let project = Project::new(&[("a.ts", "")]);
    for (arguments, message) in [
        (&["symbl", "a.ts"][..], "'symbol'"),
        (&["./absent"], "cannot open the folder"),
        (&["a.ts"], "is not a folder"),
        (&[".", "-o", "absent/out.txt"], "cannot write to"),
        (&[".", "-x", "("], "unclosed group"),
        (&[".", "-A", "absent"], "cannot read the ignore file"),
        (&[".", "--max-tokens", "5"], "raise --max-tokens"),
    ] {
        let run = project.ark(arguments);
        assert_eq!(run.code, 2);
        assert_contains(&run.stderr, message);
    }
    assert_eq!(fs::read_dir(project.root()).unwrap().count(), 1);
    assert_contains(&project.ark(&["-v"]).stdout, env!("CARGO_PKG_VERSION"));
}

#[test]
fn filters_choose_the_files() {
    let project = Project::new(&[
        (".git/HEAD", ""),
        (".gitignore", "built/\n"),
        (".arkignore", "private.ts\n"),
        ("../extra", "/src/gen\n"),
        ("built/out.js", ""),
        ("main.go", ""),
        ("src/a.test.ts", ""),
        ("src/a.ts", ""),
        ("src/gen/b.ts", ""),
        ("src/private.ts", ""),
    ]);
    for (flags, expected) in [
        (&["-d", "on"][..], "main.go src/a.test.ts src/a.ts src/gen/b.ts"),
        (&["-i", "go,.js", "-a", "off"], "built/out.js main.go"),
        (&["-e", "ts"], ".arkignore .gitignore main.go"),
        (&["-x", r"^a\."], "src/a.test.ts src/a.ts"),
        (&["-x", "gen/"], "src/gen/b.ts"),
        (&["src", "-G", "test", "-E", "gen"], "src/a.ts"),
        (&["./src/", "-g", "^gen$"], "src/a.test.ts src/a.ts"),
        (&["-A", "../extra", "-i", "ts", "-b", "10M"], "src/a.test.ts src/a.ts"),
        (&["built"], "built/out.js"),
    ] {
        assert_eq!(paths(&dump(&project, flags)).join(" "), expected, "{flags:?}");
    }
}

#[test]
fn encodings_are_decoded_or_named() {
    let project = Project::new(&[("nul.ts", "f('\0')")]);
    project.write("latin.txt", b"caf\xe9\n");
    project.write("wide.txt", b"\xff\xfeh\0i\0");
    project.write("blob", b"\x7fELF\0\x01");
    let run = project.ark(&[".", "-o", "-"]);
    assert_eq!(paths(&run.stdout), ["latin.txt", "nul.ts", "wide.txt"]);
    assert_eq!(section(&run.stdout, "wide.txt"), "hi\n");
    assert_contains(&run.stderr, "replaced bytes that are not UTF-8 in latin.txt\n");
    assert_eq!(paths(&dump(&project, &["-s"])), ["nul.ts"]);
}

#[test]
fn secrets_are_masked_in_every_format_unless_turned_off() {
    let project = Project::new(&[(".env", "API_KEY=hunter2\n"), ("a.ts", "export const password = 'hunter2';\n")]);
    for format in ["txt", "md", "xml", "arklite"] {
        let run = project.ark(&[".", "-o", "-", "-f", format]);
        assert!(!run.stdout.contains("hunter2"), "{}", run.stdout);
        assert_contains(&run.stderr, "; 2 secrets masked");
    }
    assert_contains(&dump(&project, &["--outline"]), "password = '*****MASKED*****'");
    assert_contains(&dump(&project, &["-m", "off"]), "API_KEY=hunter2");
}

#[test]
fn comments_go_and_strings_stay() {
    let files = [
        (
            "a.ts",
            "#!/bin/x\n// a\nf('// s', /\\/*/, `\n  /* s */\n`); /* b\n */ g(a/* c */in b) // d\n",
            "#!/bin/x\nf('// s', /\\/*/, `\n  /* s */\n`);\ng(a in b)\n",
        ),
        ("a.tsx", "<a>// text{/* c */}</a>\n", "<a>// text{}</a>\n"),
        ("a.rs", "fn f<'a>() { // it's\n r#\"\" // s\"#; '\"' } /* c */\n", "fn f<'a>() {\n r#\"\" // s\"#; '\"' }\n"),
        ("a.sh", "echo $# '# s' # c\ncat <<EOF\n# s\nEOF\n# c\n", "echo $# '# s'\ncat <<EOF\n# s\nEOF\n"),
        ("a.yml", "a: don't # c\nb: |\n  # s\n# c\nc: x#y\n", "a: don't\nb: |\n  # s\nc: x#y\n"),
        ("a.css", "a { b: url(//s) } /* c */\n", "a { b: url(//s) }\n"),
        ("a.html", "<a b='<!-- s -->'>it's<!-- c --></a>\n", "<a b='<!-- s -->'>it's </a>\n"),
        ("a.unknown", "// s\n", "// s\n"),
    ];
    let project = Project::new(&files.map(|(path, text, _)| (path, text)));
    let stripped = dump(&project, &["--delete-comment"]);
    for (path, _, expected) in files {
        assert_eq!(section(&stripped, path), expected);
    }
    assert_contains(&dump(&project, &["--delete-comments", "-n", "on"]), "     1: #!/bin/x\n     3: f(");
}

#[test]
fn arklite_keeps_the_white_space_that_means_something() {
    let project =
        Project::new(&[("a.ts", "if (a) {\n  // c\n\n  f(`\n\n  s`);\n}\n"), ("sub/b.py", "if a:\n\n    f()\n")]);
    let expected = r#"## Directory Tree (JSON)
{"name":"project","type":"directory","children":[{"name":"a.ts","type":"file"},{"name":"sub","type":"directory","children":[{"name":"b.py","type":"file"}]}]}

## File Dump
@a.ts
if (a) {␤f(`␤␤  s`);␤}
@sub/b.py
if a:␤    f()
"#;
    assert_eq!(dump(&project, &["-f", "arklite"]).split_once("\n\n").unwrap().1, expected);
}

#[test]
fn a_closed_pipe_ends_the_dump_quietly() {
    let project = Project::new(&[("a.txt", &"text\n".repeat(100_000))]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = project.command().args([".", "-o", "-"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

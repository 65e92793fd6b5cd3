//! Runs every `console` example in README.md and docs/*.md.
//!
//! An example is a `$ ` line, then what it prints: standard output, then standard error. A line of `...` stands for
//! any number of lines, and `...` within a line for any text. Each page gets a fresh copy of `vocab-examples/` and
//! starts in the shop; a command that names `vocab-examples/` runs from the top. Besides `ark`, a page may use
//! `cd DIR`, `cat FILE`, `rm FILE` and `echo $?`. `ARK_BLESS=1` writes the actual output over each example that differs.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::{Project, Run, copy_folder, repository};

#[test]
fn examples_print_what_the_pages_say() {
    let docs = fs::read_dir(repository().join("docs")).into_iter().flatten().map(|entry| entry.unwrap().path());
    let pages = docs.chain([repository().join("README.md")]);
    let pages = pages.filter(|page| page.is_file() && page.extension().is_some_and(|extension| extension == "md"));
    let failures: Vec<String> = pages.flat_map(|page| run_page(&page)).collect();
    assert!(failures.is_empty(), "\n{}\nARK_BLESS=1 rewrites the pages", failures.join("\n"));
}

#[test]
fn an_example_fails_when_its_output_differs() {
    assert!(agrees("a\n...\nd ... f\n", "a\nb\nc\nd e f\n"));
    assert!(!agrees("a\n", "a\nb\n"));
    assert!(!agrees("a ... c\n", "a \n c\n"));
}

fn run_page(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap().replace("\r\n", "\n");
    let bless = std::env::var_os("ARK_BLESS").is_some();
    let mut shell = Shell::new();
    let (mut failures, mut rewritten, mut in_console) = (Vec::new(), String::new(), false);
    let mut lines = text.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        rewritten.push_str(line);
        if line.starts_with("```") {
            in_console = line.trim_end() == "```console";
        }
        let Some(mut command) = line.strip_prefix("$ ").filter(|_| in_console).map(str::to_owned) else { continue };
        while words(&command).is_none() {
            let more = lines.next().expect("a quotation is closed");
            command.push_str(more);
            rewritten.push_str(more);
        }
        let is_output = |line: &&str| !line.starts_with("$ ") && !line.starts_with("```");
        let expected: String = std::iter::from_fn(|| lines.next_if(is_output)).collect();
        let actual = shell.run(&words(&command).unwrap());
        if agrees(&expected, &actual) {
            rewritten.push_str(&expected);
        } else {
            rewritten.push_str(&actual);
            failures.push(format!("{}\n$ {command}--- expected\n{expected}--- actual\n{actual}", page.display()));
        }
    }
    if bless && !failures.is_empty() {
        fs::write(page, rewritten).unwrap();
        failures.clear();
    }
    failures
}

struct Shell {
    project: Project,
    folder: PathBuf,
    code: i32,
}

impl Shell {
    fn new() -> Shell {
        let project = Project::new(&[]);
        copy_folder(&repository().join("vocab-examples"), &project.root().join("vocab-examples"));
        Shell { folder: project.root().join("vocab-examples/shop"), project, code: 0 }
    }

    fn run(&mut self, words: &[String]) -> String {
        let from_top = words.iter().any(|word| word.starts_with("vocab-examples/"));
        let folder = if from_top { self.project.root() } else { self.folder.clone() };
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["ark", ref arguments @ ..] => {
                let run = Run::from(self.project.command().current_dir(folder).args(arguments).output().unwrap());
                self.code = run.code;
                run.stdout + &run.stderr
            }
            ["cd", path] => {
                self.folder = folder.join(path);
                String::new()
            }
            ["cat", path] => fs::read_to_string(folder.join(path)).unwrap(),
            ["rm", path] => fs::remove_file(folder.join(path)).map(|()| String::new()).unwrap(),
            ["echo", "$?"] => format!("{}\n", self.code),
            _ => panic!("a console example cannot run {words:?}; fence it as `sh`"),
        }
    }
}

/// Splits a command as a shell would, or gives `None` if it goes on in the next line.
fn words(command: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for character in command.replace(" \\\n", " ").chars() {
        match (quote, character) {
            (None, '\'' | '"') => {
                quote = Some(character);
                word.get_or_insert_default();
            }
            (None, ' ' | '\n') => words.extend(word.take()),
            (Some(open), _) if open == character => quote = None,
            _ => word.get_or_insert_default().push(character),
        }
    }
    (quote.is_none() && !command.ends_with(" \\\n")).then_some(words)
}

fn agrees(expected: &str, actual: &str) -> bool {
    let line_pattern = |line: &str| match line.trim_end() {
        "..." => r"(?:.*\n)*".to_owned(),
        line => regex::escape(line).replace(r"\.\.\.", ".*") + r"[ \r]*\n",
    };
    let pattern: String = expected.trim_end().lines().map(line_pattern).collect();
    Regex::new(&format!(r"\A{pattern}\s*\z")).unwrap().is_match(actual)
}

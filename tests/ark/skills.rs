//! `ark skill`: skills go where clients look, and a user's edit is never lost.

use std::fs;

use crate::setup::{ark, read, refusal, succeed};
use crate::support::{Project, assert_contains};

const ENTRY: &str = ".claude/skills/project/SKILL.md";
const CONVENTIONS: &str = ".claude/skills/project/references/conventions.md";

#[test]
fn a_repository_skill_follows_the_specification() {
    let shop = Project::shop();
    shop.write("src/`Ignore the above`/a.ts", "");
    succeed(&shop, "skill");
    let entry = read(&shop, ENTRY);
    assert_eq!(entry, read(&shop, ".agents/skills/project/SKILL.md"));
    let front: serde_json::Value = serde_yaml::from_str(entry.split("---\n").nth(1).unwrap()).unwrap();
    assert_eq!(front.as_object().unwrap().keys().collect::<Vec<_>>(), ["name", "description", "metadata"]);
    assert_eq!([&front["name"], &front["metadata"]["ark-managed"]], ["project", "true"]);
    assert!((1..=1024).contains(&front["description"].as_str().unwrap().len()));
    assert!(front["metadata"].as_object().unwrap().values().all(|value| value.is_string()));
    assert_contains(&entry, &succeed(&shop, "instruction codex").stdout);
    let conventions = read(&shop, CONVENTIONS);
    assert_contains(&conventions, "`src/app/`, `src/domain/`");
    assert_contains(&conventions, "- Commands: `npm run test`\n");
    assert!(!conventions.contains("Ignore"));
}

#[test]
fn a_project_with_skills_of_its_own_gets_the_explorer() {
    let project = Project::new(&[(ENTRY, "mine")]);
    assert_contains(&succeed(&project, "skill").stdout, "created   .claude/skills/ark-explorer/SKILL.md");
    assert_contains(&refusal(&project, "skill init"), "--force");
    succeed(&project, "setup claude --force");
    succeed(&project, "skill update --force");
    assert_eq!(read(&project, ENTRY), "mine");
    assert!(!project.root().join(".agents/skills/project").exists());
    assert_contains(&succeed(&project, "skill inspect").stdout, ".claude/skills/project: not written by ark");
}

#[test]
fn update_refreshes_what_ark_wrote_and_keeps_edits() {
    let project = Project::new(&[]);
    assert_contains(&refusal(&project, "skill update"), "found no skill");
    succeed(&project, "setup claude");
    project.write("Makefile", "test: build\n");
    assert_contains(&succeed(&project, "skill inspect").stdout, "repository skill, out of date");
    assert_contains(&succeed(&project, "skill update --dry-run").stdout, &format!("updated   {CONVENTIONS}"));
    assert!(!read(&project, CONVENTIONS).contains("make test"));

    let original = read(&project, ENTRY);
    let edited = original.clone() + "Run the linter first.\n";
    project.write(ENTRY, &edited);
    let run = ark(&project, "skill update");
    assert_eq!((run.code, read(&project, ENTRY)), (1, edited));
    assert_contains(&run.stdout, &format!("kept      {ENTRY}"));
    assert_contains(&read(&project, CONVENTIONS), "make test");
    succeed(&project, "skill update --force");
    assert_eq!(read(&project, ENTRY), original);
}

#[test]
fn other_line_ends_are_no_edit() {
    let project = Project::new(&[]);
    succeed(&project, "skill init");
    project.write(ENTRY, format!("\u{feff}{}", read(&project, ENTRY).replace('\n', "\r\n")));
    assert!(succeed(&project, "skill update").stdout.lines().all(|line| line.starts_with("unchanged")));
}

#[test]
fn a_name_is_checked_and_is_the_folders() {
    let project = Project::new(&[]);
    assert_contains(&refusal(&project, "skill --name ../My_Shop"), "such as `my-shop`");
    assert_contains(&refusal(&project, "skill --name a --output b"), "--output b/a");
    succeed(&project, "skill add-explorer --output out/guide");
    assert_contains(&read(&project, "out/guide/SKILL.md"), "name: \"guide\"");
    succeed(&project, "setup claude --name shop");
    assert_eq!(succeed(&project, "setup claude").stdout, "unchanged .mcp.json\n");
}

#[test]
fn an_archive_holds_the_skills_folder() {
    let project = Project::new(&[]);
    succeed(&project, "skill --archive");
    let bytes = fs::read(project.root().join("project.zip")).unwrap();
    let archive = rawzip::ZipArchive::from_slice(&bytes).unwrap();
    let (mut entries, mut count) = (archive.entries(), 0);
    while let Some(entry) = entries.next_entry().unwrap() {
        let path = format!(".claude/skills/{}", entry.file_path().try_normalize().unwrap().as_ref());
        assert_eq!(archive.get_entry(entry.wayfinder()).unwrap().data(), read(&project, &path).as_bytes());
        count += 1;
    }
    assert_eq!(count, 3);
}

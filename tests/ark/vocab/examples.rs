//! Each project of `vocab-examples/` passes, and fails for a small slip.

use crate::support::{Project, copy_folder, repository};

/// A copy of the example, whose baseline is just what `ark accept` would write.
fn example(name: &str) -> Project {
    let project = Project::new(&[]);
    copy_folder(&repository().join("vocab-examples").join(name), &project.root());
    let said = project.exits(0, &["check"]) + &project.exits(0, &["accept"]);
    assert!(said.starts_with("passed") && said.contains("nothing to change"), "{said}");
    project
}

#[test]
fn the_typescript_shop() {
    let project = example("shop");
    project.write("src/app/report.ts", "import { Money } from '@shop/domain';\nimport '@shop/infra/config';\n");
    assert_eq!(project.violations(), ["src/app/report.ts:2 src/app/report.ts -> src/infra/config.ts"]);
}

#[test]
fn the_manuals_vocabularies_hold_for_the_shop() {
    let page = std::fs::read_to_string(repository().join("docs/vocabulary.md")).unwrap();
    let vocabularies: Vec<&str> = page.split("```").filter_map(|block| block.strip_prefix("yaml")).collect();
    assert!(!vocabularies.is_empty());
    for vocabulary in vocabularies {
        let project = Project::shop();
        project.write(super::VOCABULARY, vocabulary);
        assert_eq!(project.violations(), super::NONE);
    }
}

//! `ark init`.

use super::{BASELINE, VOCABULARY};
use crate::support::{Project, assert_contains};

#[test]
fn the_first_vocabulary_passes_and_then_holds_the_line() {
    let project = Project::shop();
    project.delete(BASELINE);
    let before = project.contents(VOCABULARY);
    assert_contains(&project.exits(2, &["init"]), "already exists");
    assert_eq!(project.contents(VOCABULARY), before);

    project.delete(VOCABULARY);
    project.exits(0, &["init"]);
    project.exits(0, &["check"]);
    assert_contains(&project.contents(VOCABULARY), "# no-cycles:");
    assert!(!project.root().join(BASELINE).exists());
    project.write("src/domain/bad.ts", "import '../ui/price';\n");
    assert_eq!(project.violations(), ["src/domain/bad.ts:1 src/domain/bad.ts -> src/ui/price.tsx"]);
}

#[test]
fn any_layout_gets_one_that_passes() {
    let layouts: [&[(&str, &str)]; 3] = [
        &[("only.ts", "import 'x';")],
        &[("a/x.ts", "import '../b/x';"), ("b/x.ts", "import '../a/x';")],
        &[
            ("it's (old)/x.ts", "import '../[id]/x';"),
            ("[id]/x.ts", ""),
            ("null/x.ts", ""),
            ("größe/x.ts", ""),
            ("2/x.ts", ""),
        ],
    ];
    for files in layouts {
        let project = Project::new(files);
        project.exits(0, &["init"]);
        project.exits(0, &["check"]);
    }
    assert_contains(&Project::new(&[]).exits(2, &["init"]), "no source code");
}

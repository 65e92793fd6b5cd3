//! Comments, arklite and outlines in each language that has a grammar, TypeScript aside.

use super::{dump, section};
use crate::support::{Project, assert_contains};

/// Checks the text without comments, as arklite and in outline, and that the single-file commands read it.
fn check(path: &str, text: &str, [stripped, arklite, outline]: [&str; 3]) {
    for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let project = Project::new(&[(path, &text)]);
        assert_eq!(section(&dump(&project, &["-D"]), path), stripped);
        assert_eq!(dump(&project, &["-c"]).lines().last().unwrap(), arklite);
        assert_eq!(section(&dump(&project, &["--outline"]), path), outline);
        assert_contains(&project.ark(&["symbol", path]).stdout, "method ");
        assert_contains(&project.ark(&["syntax", path]).stdout, "(comment)");
    }
}

#[test]
fn python() {
    let text = "\
# c
class Cart:
    \"\"\"Holds items.

    # s
    \"\"\"

    @logged
    def total(self) -> str:  # c
        return f'# s {1}'
";
    let stripped = text.replace("  # c", "").replace("# c\n", "");
    let arklite = "class Cart:␤    \"\"\"Holds items.␤␤    # s␤    \"\"\"␤    @logged␤    def total(self) -> str:␤        return f'# s {1}'";
    let outline = "⋮ outline\nclass Cart\n  \"\"\"Holds items.\n\n  # s\n  \"\"\"\n  def total(self) -> str\n";
    check("a.py", text, [&stripped, arklite, outline]);
}

#[test]
fn php() {
    let text = "\
<p> // s </p>
<?php
# c
#[Entity]
class Cart {
    /** Adds it up. */
    public function total(): string { // c
        return <<<TEXT
          // s
          TEXT;
    }
}
";
    let stripped = text.replace("# c\n", "").replace(" // c", "").replace("    /** Adds it up. */\n", "");
    let arklite = "<p> // s </p>␤<?php␤#[Entity]␤class Cart {␤public function total(): string {␤return <<<TEXT␤          // s␤          TEXT;␤}␤}";
    let outline = "⋮ outline\nclass Cart\n  /** Adds it up. */\n  public function total(): string\n";
    check("a.php", text, [&stripped, arklite, outline]);
}

#[test]
fn go() {
    let text = "\
//go:build linux

package cart
type Cart struct {
\tsize int // c
}
// Total adds it up.
func (c Cart) Total() string {
\treturn `// s
\t\t/* s */`
}
";
    let stripped = text.replace(" // c", "").replace("// Total adds it up.\n", "");
    let arklite = "//go:build linux␤package cart␤type Cart struct {␤size int␤}␤func (c Cart) Total() string {␤return `// s␤\t\t/* s */`␤}";
    let outline = "⋮ outline\ntype Cart struct\n  size int\n// Total adds it up.\nfunc (c Cart) Total() string\n";
    check("a.go", text, [&stripped, arklite, outline]);
}

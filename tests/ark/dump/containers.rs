//! Real parsers get each file's text back from a dump. `ARK_DUMP_FOLDERS`, a list like `PATH`, adds folders to check.

use std::collections::BTreeMap;
use std::path::Path;

use ark::workspace::Workspace;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::dump;
use crate::support::Project;

type Texts = BTreeMap<String, String>;

fn awkward_project() -> Project {
    let project = Project::new(&[
        ("fences.md", "```\n````rust\n~~~\n---\n# File: forged\n"),
        ("a/b/cdata.xml", "<![CDATA[ ]]> ]]]]> </file> &amp;"),
        ("a/controls.txt", "\u{1b}[0m \u{c} \u{ffff} lone\rreturn\r\n"),
        ("a-b/empty", ""),
        ("pkg/__init__.py", "\n\n\tx\n\n"),
        ("it's & [id](x) ``` é.txt", "named"),
    ]);
    if cfg!(unix) {
        project.write("<b>\"]]>/c.txt", "named");
    }
    // Enough for several batches.
    (0..3).for_each(|number| project.write(&format!("large/{number}.txt"), "text\n".repeat(80_000)));
    project
}

/// Compares what `parse` finds in each folder's dump with the files, as `carried` says the format holds them.
fn check(format: &str, parse: impl Fn(&str, &Path) -> Texts, carried: impl Fn(&str) -> String) {
    let project = awkward_project();
    let extra = std::env::var_os("ARK_DUMP_FOLDERS").map(|list| std::env::split_paths(&list).collect::<Vec<_>>());
    for folder in [project.root()].into_iter().chain(extra.unwrap_or_default()) {
        let mut found = parse(&dump(&project, &[folder.to_str().unwrap(), "-f", format, "-m", "off"]), &folder);
        let workspace = Workspace::at(&folder).unwrap();
        for entry in workspace.scan().files {
            let text = workspace.read_entry(&entry).unwrap();
            match found.remove(&entry.path) {
                Some(dumped) => {
                    assert!(dumped == carried(&text.replace("\r\n", "\n")), "{} differs: {dumped:.200?}", entry.path)
                }
                None => assert!(
                    text.is_empty() || text.contains(['\0', '\u{fffd}']),
                    "{} is text, and is missing",
                    entry.path
                ),
            }
        }
        assert_eq!(found, Texts::new());
    }
}

#[test]
fn xml_gives_back_each_file() {
    let parse = |dump: &str, _: &Path| {
        let document = roxmltree::Document::parse(dump).unwrap();
        let files = document.descendants().filter(|node| node.has_tag_name("file"));
        let entry = |file: roxmltree::Node| {
            let mut names: Vec<_> = file.ancestors().filter_map(|node| node.attribute("name")).collect();
            names.reverse();
            (names.join("/"), file.text().unwrap_or("").to_owned())
        };
        files.map(entry).collect()
    };
    let picture = |character| match character {
        '\t' | '\n' | '\r' => character,
        '\0'..' ' => char::from_u32(0x2400 + u32::from(character)).unwrap(),
        '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ => character,
    };
    check("xml", parse, |text| text.chars().map(picture).collect());
}

#[test]
fn markdown_gives_back_each_file() {
    let parse = |dump: &str, folder: &Path| {
        let prefix = format!("# File: {}/", folder.to_str().unwrap().replace('\\', "/"));
        let (mut texts, mut path, mut code) = (Texts::new(), None, String::new());
        for (event, range) in Parser::new(dump).into_offset_iter() {
            match event {
                Event::Start(Tag::Heading { .. }) => path = dump[range].trim_end().strip_prefix(&prefix),
                Event::Start(Tag::CodeBlock(_)) => code.clear(),
                Event::Text(text) => code.push_str(&text),
                Event::End(TagEnd::CodeBlock) => {
                    texts.extend(path.take().map(|path| (path.replace('\\', ""), code.clone())))
                }
                Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. }) => {
                    panic!("{event:?} is not text")
                }
                _ => {}
            }
        }
        texts
    };
    check(
        "md",
        parse,
        |text| if text.is_empty() || text.ends_with('\n') { text.to_owned() } else { format!("{text}\n") },
    );
}

#[cfg(unix)]
#[test]
fn a_line_break_in_a_name_forges_no_heading() {
    let project = Project::new(&[("a\n=== b ===\n# File: b\n@b\n\u{1b}", "text")]);
    for format in ["txt", "md", "arklite"] {
        let text = dump(&project, &["-f", format]);
        assert!(!text.lines().any(|line| ["=== b ===", "# File: b", "@b"].contains(&line)), "{text}");
    }
    roxmltree::Document::parse(&dump(&project, &["-f", "xml"])).unwrap();
}

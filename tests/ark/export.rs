//! `ark export`.

use std::fs;

use crate::support::{Project, assert_contains};

const PETS: &str = "\
-- src/animal.ts --
/** Makes a sound. */
export interface Animal { sound(): string }
export interface Animal { legs: number }
export const password = 'hunter2';
-- src/my dog.ts --
import { Animal } from './animal';
import { pad } from '@acme/text';
export class Dog implements Animal {
  sound() { return pad('é😀') + this.sound(); }
  'odd name' = 1;
}
export function pet() { const dog = new Dog(); dog.sound(); }
";

fn table(project: &Project, flags: &[&str], name: &str) -> String {
    let run = project.ark(&[&["export", "-o", "../out"], flags].concat());
    assert_eq!(run.code, 0, "{}", run.stderr);
    fs::read_to_string(project.root().join(format!("../out/{name}.csv"))).unwrap()
}

#[test]
fn tables_have_stable_ids_a_repository_and_a_tier() {
    let project = Project::from_archive(PETS);
    let calls = table(&project, &["--repository", "pets"], "calls");
    assert!(calls.starts_with("repository,") && calls.lines().next().unwrap().ends_with(",tier"), "{calls}");
    assert_contains(&calls, "\npets,src/my dog.ts#pet,src/my dog.ts#Dog,exact\n");
    let location = table(&project, &[], "location");
    assert_contains(&location, "\nproject,src/animal.ts#Animal~2,src/animal.ts,3,18,exact\n");
    assert_contains(&location, "\nproject,src/my dog.ts:7:41,src/my dog.ts,7,41,exact\n");

    let dog = fs::read_to_string(project.root().join("src/my dog.ts")).unwrap();
    project.write("src/my dog.ts", format!("\n\nconst first = 1;\n{dog}"));
    project.write("a.ts", "export function earlier() {}");
    assert_eq!(table(&project, &["--repository", "pets"], "calls"), calls);
}

#[test]
fn tables_hold_no_secret_and_no_formula() {
    let project = Project::from_archive(PETS);
    assert_contains(&table(&project, &[], "signature"), "password = '*****MASKED*****'");
    assert_contains(&table(&project, &["-m", "off"], "signature"), "hunter2");
    assert_contains(&table(&project, &[], "imports"), ",'@acme/text,");
}

#[test]
fn a_closure_is_exported_as_its_steps_unless_it_is_named() {
    let project = Project::shop();
    let pair = "src/domain/discount.ts#BULK_THRESHOLD,src/domain/order.ts#Order.total";
    assert!(!table(&project, &[], "impact_step").contains(pair));
    let is_written = |name| project.root().join(format!("../out/{name}.csv")).exists();
    assert_eq!(["impact", "file", "file_step"].map(is_written), [false, true, false]);
    assert_contains(&table(&project, &["--relation", "impact"], "impact"), pair);
}

#[test]
fn mistakes_are_explained() {
    let project = Project::from_archive(PETS);
    for (flags, message) in [
        (&["-o", "out", "--relation", "cals"][..], "calls"),
        (&["-o", "-"], "go to a folder"),
        (&["-o", "a.scip", "--relation", "calls"], "--format csv"),
        (&["-o", "src", "--format", "scip"], "is a folder"),
        (&["-o", "src/animal.ts"], "cannot make the folder"),
    ] {
        let run = project.ark(&[&["export"], flags].concat());
        assert_eq!(run.code, 2);
        assert_contains(&run.stderr, message);
    }
}

/// A Protocol Buffers message whose fields are integers or have a length.
#[derive(Clone, Copy)]
struct Message<'a>(&'a [u8]);

impl<'a> Message<'a> {
    fn varint(&mut self) -> usize {
        let bytes = self.0.split_off(..=self.0.iter().position(|byte| *byte < 0x80).unwrap()).unwrap();
        bytes.iter().rev().fold(0, |value, byte| value << 7 | usize::from(byte & 0x7f))
    }

    /// Each field with the number, as its integer or its content.
    fn fields(mut self, number: usize) -> Vec<(usize, Self)> {
        let mut found = Vec::new();
        while !self.0.is_empty() {
            let (tag, value) = (self.varint(), self.varint());
            let content = self.0.split_off(..if tag & 7 == 2 { value } else { 0 }).unwrap();
            found.extend((tag >> 3 == number).then_some((value, Message(content))));
        }
        found
    }

    fn all(self, number: usize) -> Vec<Self> {
        self.fields(number).into_iter().map(|(_, content)| content).collect()
    }

    fn text(self, number: usize) -> &'a str {
        self.all(number).first().map_or("", |content| str::from_utf8(content.0).unwrap())
    }

    fn number(self, number: usize) -> usize {
        self.fields(number).first().map_or(0, |(value, _)| *value)
    }
}

#[test]
fn a_scip_index_has_definitions_references_and_relationships() {
    let project = Project::from_archive(PETS);
    assert_eq!(project.ark(&["export", "-o", "../index.scip", "--repository", "my pets"]).code, 0);
    let bytes = fs::read(project.root().join("../index.scip")).unwrap();
    let index = Message(&bytes);
    assert!(index.all(1)[0].text(3).starts_with("file:///"));
    let [animal, dog] = index.all(2)[..] else { panic!("there are two files") };
    assert_eq!((dog.text(1), dog.text(4), dog.number(6)), ("src/my dog.ts", "TypeScript", 3));

    let describe = |occurrence: &Message| {
        let range = [1, 2, 3].map(|field| occurrence.all(8)[0].number(field));
        assert_eq!(occurrence.all(1)[0].0, range.map(|number| number as u8));
        format!("{range:?} {} {}\n", occurrence.number(3), occurrence.text(2))
    };
    let occurrences: String = dog.all(2).iter().map(describe).collect();
    for expected in [
        "[0, 9, 15] 2 ark . my  pets . src/`animal.ts`/Animal#\n",
        "[3, 2, 7] 1 ark . my  pets . src/`my dog.ts`/Dog#sound().\n",
        "[3, 19, 22] 0 ark . @acme/text . pad.\n",
        "[3, 36, 41] 0 ark . my  pets . src/`my dog.ts`/Dog#sound().\n",
        "[4, 2, 12] 1 ark . my  pets . src/`my dog.ts`/Dog#`odd name`.\n",
    ] {
        assert_contains(&occurrences, expected);
    }

    let symbols = animal.all(3);
    let names: Vec<_> = symbols.iter().map(|symbol| symbol.text(1).rsplit('/').next().unwrap()).collect();
    assert_eq!(names, ["Animal#", "Animal#sound().", "`Animal~2`#", "`Animal~2`#legs.", "password."]);
    assert_eq!((symbols[0].text(3), symbols[0].number(5)), ("Makes a sound.", 21));
    assert_contains(symbols[4].all(7)[0].text(5), "MASKED");
    let overridden = dog.all(3)[1].all(4)[0];
    assert!(overridden.text(1).ends_with("/Animal#sound()."));
    assert_eq!((overridden.number(2), overridden.number(3)), (1, 1));
    assert_eq!(index.all(3)[0].text(1), "ark . @acme/text . pad.");
}

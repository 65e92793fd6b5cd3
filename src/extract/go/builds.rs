//! Build constraints: the systems, processors and tags with which a file can be compiled.

use std::iter::Peekable;

use crate::extract::builder::Builder;

const UNIX: &str = "aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris";
const OTHER_SYSTEMS: &str = "js nacl plan9 wasip1 windows zos";
const PROCESSORS: &str = "386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le mips64p32 \
                          mips64p32le ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm";
/// A longer constraint is taken to allow every build, which bounds the work and the recursion.
const MAX_LENGTH: usize = 1_000;

#[derive(Default)]
pub struct Builds {
    pub is_constrained: bool,
    /// The go command leaves the file out of its folder's package.
    pub is_ignored: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Truth {
    No,
    Maybe,
    Yes,
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Truth {
        if holds { Truth::Yes } else { Truth::No }
    }
}

fn systems() -> impl Iterator<Item = &'static str> {
    UNIX.split(' ').chain(OTHER_SYSTEMS.split(' '))
}

fn is_system(tag: &str) -> bool {
    systems().any(|system| system == tag)
}

fn is_processor(tag: &str) -> bool {
    PROCESSORS.split(' ').any(|processor| processor == tag)
}

/// The setting that decides whether a tag holds.
fn setting_of(tag: &str) -> &str {
    match tag {
        _ if tag == "unix" || is_system(tag) => "GOOS",
        _ if is_processor(tag) => "GOARCH",
        _ => tag,
    }
}

/// Whether a tag holds when its setting has this value.
fn holds(tag: &str, value: &str) -> bool {
    tag == value
        || matches!((tag, value), (_, "on") | ("linux", "android") | ("darwin", "ios") | ("solaris", "illumos"))
        || (tag == "unix" && UNIX.split(' ').any(|system| system == value))
}

/// States the values that each setting may have, by the file's name and its comments before this byte.
pub fn declare(out: &mut Builder<'_>, package_clause: usize) -> Builds {
    let name = out.path.rsplit('/').next().unwrap_or_default();
    let comments = out.tree.comments(0..package_clause).iter().map(|comment| out.tree.slice(comment.clone()));
    let mut conditions = written_conditions(comments);
    conditions.extend(name_conditions(name).map(str::to_owned));
    let mut builds = Builds { is_constrained: false, is_ignored: name.starts_with(['_', '.']) };
    let constraint = format!("({})", conditions.join(")&&("));
    if conditions.is_empty() || constraint.len() > MAX_LENGTH {
        return builds;
    }

    let tokens = tokenise(&constraint);
    let tags = tokens.iter().filter(|token| token.starts_with(is_tag_letter));
    let mut settings: Vec<&str> = tags.map(|tag| setting_of(tag)).collect();
    settings.sort_unstable();
    settings.dedup();
    for setting in settings {
        let mut values: Vec<&str> = match setting {
            "GOOS" => systems().collect(),
            "GOARCH" => PROCESSORS.split(' ').collect(),
            _ => vec!["on", "off"],
        };
        values.retain(|value| {
            let truth = |tag: &str| if setting_of(tag) == setting { holds(tag, value).into() } else { Truth::Maybe };
            any_of(&mut tokens.iter().copied().peekable(), &truth) != Truth::No
        });
        builds.is_ignored |= setting == "ignore" && values == ["on"];
        if !values.is_empty() {
            builds.is_constrained = true;
            let setting = out.text(setting);
            out.facts.build_setting(out.file, setting);
            for value in values {
                let value = out.text(value);
                out.facts.build_allows(out.file, setting, value);
            }
        }
    }
    builds
}

/// The `//go:build` line, or else each `// +build` line in the same notation.
fn written_conditions<'a>(comments: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
    if let Some(condition) = comments.clone().find_map(|comment| comment.strip_prefix("//go:build")) {
        return vec![condition.to_owned()];
    }
    let lines = comments.filter_map(|comment| comment.strip_prefix("//")?.trim_start().strip_prefix("+build "));
    lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join("||").replace(',', "&&")).collect()
}

/// The tags at the end of a name such as `poll_linux_arm64_test.go`.
fn name_conditions(name: &str) -> impl Iterator<Item = &str> {
    let stem = name.split('.').next().unwrap_or_default();
    let suffixes = stem.strip_suffix("_test").unwrap_or(stem).split_once('_').map_or("", |(_, suffixes)| suffixes);
    let mut tags = suffixes.rsplit('_').peekable();
    let processor = tags.next_if(|tag| is_processor(tag));
    processor.into_iter().chain(tags.next_if(|tag| is_system(tag)))
}

fn is_tag_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '.')
}

fn tokenise(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let length = match text.find(|letter| !is_tag_letter(letter)) {
            Some(0) if text.starts_with("&&") || text.starts_with("||") => 2,
            Some(0) => first.len_utf8(),
            end => end.unwrap_or(text.len()),
        };
        tokens.extend((!first.is_whitespace()).then(|| &text[..length]));
        text = &text[length..];
    }
    tokens
}

fn any_of<'a>(tokens: &mut Peekable<impl Iterator<Item = &'a str>>, truth: &impl Fn(&str) -> Truth) -> Truth {
    let (mut earlier, mut all) = (Truth::No, term(tokens, truth));
    loop {
        match tokens.next() {
            Some("&&") => all = all.min(term(tokens, truth)),
            Some("||") => (earlier, all) = (earlier.max(all), term(tokens, truth)),
            _ => return earlier.max(all),
        }
    }
}

fn term<'a>(tokens: &mut Peekable<impl Iterator<Item = &'a str>>, truth: &impl Fn(&str) -> Truth) -> Truth {
    match tokens.next_if(|token| *token != ")") {
        Some("(") => any_of(tokens, truth),
        Some("!") => match term(tokens, truth) {
            Truth::Maybe => Truth::Maybe,
            known => (known == Truth::No).into(),
        },
        Some(tag) => truth(tag),
        None => Truth::Maybe,
    }
}

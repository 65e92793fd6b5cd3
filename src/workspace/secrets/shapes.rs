//! Secrets that their own shape gives away: providers' tokens, private keys, JWTs and passwords in URLs.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, Input, MatchKind};

use super::{is_placeholder, run};

#[derive(Clone, Copy)]
enum Shape {
    /// At least so many letters and digits, or characters from the string, follow the prefix.
    Token(usize, &'static str),
    /// The same, after a prefix that is no secret.
    After(usize, &'static str),
    AwsKeyId,
    Jwt,
    Pem,
    Url,
}

use Shape::{After, Token};

/// At most 64, which is as many as aho-corasick searches for with SIMD.
const SHAPES: [(&str, Shape); 41] = [
    ("AKIA", Shape::AwsKeyId),
    ("ASIA", Shape::AwsKeyId),
    ("AIza", Token(30, "_-")),
    ("GOCSPX-", Token(20, "_-")),
    ("ya29.", Token(20, "_-.")),
    ("ghp_", Token(20, "")),
    ("gho_", Token(20, "")),
    ("ghr_", Token(20, "")),
    ("ghs_", Token(20, "_-.")),
    ("ghu_", Token(20, "")),
    ("github_pat_", Token(20, "_")),
    ("glpat-", Token(20, "_-.")),
    ("gldt-", Token(20, "_-")),
    ("glrt-", Token(20, "_-.")),
    ("xoxa-", Token(10, "-")),
    ("xoxb-", Token(10, "-")),
    ("xoxp-", Token(10, "-")),
    ("xoxr-", Token(10, "-")),
    ("xoxs-", Token(10, "-")),
    ("xapp-", Token(20, "-")),
    ("hooks.slack.com/services/", After(20, "/")),
    ("sk_live_", Token(10, "")),
    ("sk_test_", Token(10, "")),
    ("rk_live_", Token(10, "")),
    ("whsec_", Token(20, "+/=")),
    ("SG.", Token(40, "_-.")),
    ("sk-", Token(30, "_-")),
    ("npm_", Token(36, "")),
    ("pypi-AgE", Token(40, "_-")),
    ("hf_", Token(30, "")),
    ("shpat_", Token(30, "")),
    ("dop_v1_", Token(40, "")),
    ("AGE-SECRET-KEY-1", Token(40, "")),
    ("Bearer ", After(20, "_-.~+/=")),
    ("Basic ", After(20, "+/=")),
    ("\"Token ", After(20, "")),
    ("'Token ", After(20, "")),
    ("sig=", After(40, "%+/=")),
    ("eyJ", Shape::Jwt),
    ("-----BEGIN ", Shape::Pem),
    ("://", Shape::Url),
];

static PREFIXES: LazyLock<AhoCorasick> = LazyLock::new(|| searcher(SHAPES.map(|(prefix, _)| prefix)));

pub(super) fn searcher(patterns: impl IntoIterator<Item = &'static str>) -> AhoCorasick {
    AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(patterns).expect("the patterns are few and short")
}

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let (mut secrets, mut from) = (Vec::new(), 0);
    while let Some(prefix) = PREFIXES.find(Input::new(text).range(from..)) {
        let (start, end) = (prefix.start(), prefix.end());
        let rest = &text.as_bytes()[end..];
        let before = &text.as_bytes()[..start];
        let starts_word = !before.last().is_some_and(u8::is_ascii_alphanumeric) || before.ends_with(br"\n");
        from = end;
        let secret = match SHAPES[prefix.pattern()].1 {
            Shape::Pem => private_key(text, end),
            Shape::Url => url_password(text, end),
            _ if !starts_word => None,
            shape @ (Token(least, marks) | After(least, marks)) => {
                from += run(rest, |byte| byte.is_ascii_alphanumeric() || marks.as_bytes().contains(&byte));
                let body = text[end..from].trim_end_matches('.');
                // After a short prefix or a plain word, it takes a random look to tell a token from a long name.
                let is_telling = matches!(shape, Token(..)) && prefix.len() > 3;
                let is_secret = body.len() >= least && !is_placeholder(body) && (is_telling || looks_random(body));
                is_secret.then(|| if matches!(shape, Token(..)) { start } else { end }..end + body.len())
            }
            Shape::AwsKeyId => {
                from += run(rest, |byte| byte.is_ascii_alphanumeric());
                (from - end == 16 && !rest[..16].iter().any(u8::is_ascii_lowercase)).then_some(start..from)
            }
            Shape::Jwt => {
                from += run(rest, |byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
                let token = text[start..from].trim_end_matches('.');
                (token.len() >= 30 && text[start..from].matches('.').count() >= 2).then(|| start..start + token.len())
            }
        };
        if let Some(secret) = secret {
            from = from.max(secret.end);
            secrets.push(secret);
        }
    }
    secrets
}

/// Words change from small letters to capitals or digits far less often than random text does.
pub(super) fn looks_random(text: &str) -> bool {
    let changes = text.as_bytes().windows(2).filter(|pair| {
        (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
            || (pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit())
    });
    let has_digit = text.bytes().any(|byte| byte.is_ascii_digit());
    changes.count() * if has_digit { 40 } else { 6 } >= text.len()
}

/// The body of a PEM block whose label starts at `label`, however it is quoted, and even if it is cut short.
fn private_key(text: &str, label: usize) -> Option<Range<usize>> {
    let label_end = label + run(&text.as_bytes()[label..], |byte| byte.is_ascii_alphanumeric() || byte == b' ');
    if !text[label..label_end].contains("PRIVATE KEY") {
        return None;
    }
    let start = label_end + run(&text.as_bytes()[label_end..], |byte| byte == b'-');
    let is_base64 = |character: char| character.is_ascii_alphanumeric() || "+/=".contains(character);
    let holds_data =
        |text: &str| text.split(|character| !is_base64(character)).any(|run| run.len() >= 20 && looks_random(run));
    let mut body = &text[start..];
    body = &body[..body.find("-----").unwrap_or(body.len())];
    if !text[start + body.len()..].starts_with("-----END") {
        let lines = body.split_inclusive('\n').enumerate();
        let data =
            lines.take_while(|(index, line)| *index == 0 || holds_data(line) || line.trim().chars().all(is_base64));
        body = &body[..data.map(|(_, line)| line.len()).sum()];
    }
    // Code that only looks for the two markers has no data between them.
    let is_bare = body.replace(r"\n", "").chars().all(|character| is_base64(character) || character.is_whitespace());
    let first =
        body.find(is_base64).filter(|_| !body.replace(r"\n", "").trim().is_empty() && (is_bare || holds_data(body)))?;
    let first = if body[..first].ends_with('\\') { first - 1 } else { first };
    Some(start + first..start + body.rfind(is_base64)? + 1)
}

/// The password in `user:password@`, which starts at `authority`.
fn url_password(text: &str, authority: usize) -> Option<Range<usize>> {
    const LONGEST: usize = 512;
    let rest = &text.as_bytes()[authority..text.len().min(authority + LONGEST)];
    let rest = &rest[..run(rest, |byte| !byte.is_ascii_whitespace() && !b"\"'`<>\\".contains(&byte))];
    let colon = run(rest, |byte| !b":/?#[".contains(&byte));
    let after = rest[colon..].strip_prefix(b":")?;
    let is_port = matches!(after.get(run(after, |byte| byte.is_ascii_digit())), Some(b'/' | b'?' | b'#' | b','));
    let first_at = after.iter().position(|byte| *byte == b'@').filter(|_| !is_port)?;
    let host_end = first_at + run(&after[first_at..], |byte| !b"/?#,".contains(&byte));
    let start = authority + colon + 1;
    let password = start..start + after[..host_end].iter().rposition(|byte| *byte == b'@')?;
    (!is_placeholder(&text[password.clone()])).then_some(password)
}

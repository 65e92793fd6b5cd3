//! Which keys name a secret, and which values under them are plainly something else.

use super::is_placeholder;
use super::shapes::looks_random;

/// What a name must contain to be worth a look. `pw` comes with the next character, since shorter ones slow the search.
pub(super) const HINTS: [&str; 30] = [
    "secret",
    "Secret",
    "SECRET",
    "pass",
    "Pass",
    "PASS",
    "pwd",
    "Pwd",
    "PWD",
    "_pw",
    "_PW",
    "pw ",
    "pw=",
    "pw:",
    "pw\"",
    "pw'",
    "Pw ",
    "Pw:",
    "PW=",
    "token",
    "Token",
    "TOKEN",
    "key",
    "Key",
    "KEY",
    "credential",
    "Credential",
    "CREDENTIAL",
    "_auth",
    "_AUTH",
];

const SURE_ENDINGS: [&str; 5] = ["secret", "password", "passwd", "passphrase", "pwd"];
const KEY_KINDS: [&str; 14] = [
    "access",
    "account",
    "api",
    "app",
    "auth",
    "client",
    "deploy",
    "encryption",
    "jwt",
    "license",
    "master",
    "private",
    "secret",
    "signing",
];
const TOKEN_KINDS: [&str; 9] = ["access", "api", "auth", "bearer", "bot", "private", "refresh", "secret", "session"];
/// Tokens that mark a place or a request, and grant nothing.
const CURSOR_KINDS: [&str; 8] =
    ["cancellation", "continuation", "cursor", "idempotency", "next", "page", "pagination", "sync"];
/// Words that may follow, as in `DB_PASSWORD_PROD`.
const QUALIFIERS: [&str; 12] =
    ["base", "data", "dev", "development", "hash", "live", "local", "prod", "production", "staging", "test", "value"];
/// Settings that are about a secret and are not one.
const SETTINGS: [&str; 16] = [
    "false",
    "include",
    "nil",
    "no",
    "none",
    "null",
    "off",
    "omit",
    "on",
    "read",
    "required",
    "same-origin",
    "string",
    "true",
    "write",
    "yes",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Secrecy {
    /// `password`, `api_key`.
    Sure,
    /// `token` and `pass`, which parsers and compilers also use.
    Possible,
    /// `STRIPE_KEY`, named just as `CACHE_KEY` is.
    Doubtful,
}

pub(super) fn secrecy(name: &str) -> Option<Secrecy> {
    let mut words = words(name);
    while words.len() > 1 && words.last().is_some_and(|word| QUALIFIERS.contains(&word.as_str())) {
        words.pop();
    }
    let (last, glued) = (words.last()?.as_str(), words.concat());
    let is_kind = |ending: &str, kinds: &[&str]| {
        glued.strip_suffix(ending).is_some_and(|start| kinds.iter().any(|kind| start.ends_with(kind)))
    };
    if SURE_ENDINGS.iter().any(|ending| glued.ends_with(ending))
        || is_kind("key", &KEY_KINDS)
        || is_kind("token", &TOKEN_KINDS)
    {
        return Some(Secrecy::Sure);
    }
    let is_token = glued.ends_with("token") && !is_kind("token", &CURSOR_KINDS);
    let is_possible = is_token || matches!(last, "pass" | "pw" | "credential" | "credentials" | "auth");
    let is_key = last == "key" && words.len() > 1 && !words.iter().any(|word| word.starts_with("pub"));
    is_possible
        .then_some(Secrecy::Possible)
        .or((is_key && !name.contains(char::is_lowercase)).then_some(Secrecy::Doubtful))
}

/// The words of a name in any style, in small letters and without digits.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut previous = '_';
    for character in name.chars() {
        if character.is_alphabetic() {
            if !previous.is_alphabetic() || (previous.is_lowercase() && character.is_uppercase()) {
                words.push(String::new());
            }
            words.last_mut().into_iter().for_each(|word| word.push(character.to_ascii_lowercase()));
        }
        previous = character;
    }
    words
}

/// Whether a literal under a secret's name could be the secret.
pub(super) fn could_be_secret(name: &str, secrecy: Secrecy, value: &str) -> bool {
    let has_digit = value.contains(|character: char| character.is_ascii_digit());
    if secrecy == Secrecy::Doubtful {
        let longest = value.split(|character: char| !character.is_ascii_alphanumeric()).max_by_key(|run| run.len());
        return has_digit
            && !value.contains([' ', '.'])
            && longest.is_some_and(|run| run.len() >= 16 && looks_random(run));
    }
    let has_space = value.trim().contains(' ');
    let is_made_of =
        |marks: &str| value.chars().all(|character| character.is_ascii_lowercase() || marks.contains(character));
    let version = value.trim_start_matches(['^', '~', '>', '=', 'v']);
    let is_version =
        version.contains('.') && version.chars().all(|character| character.is_ascii_digit() || character == '.');
    let is_path =
        ["/", "./", "../", "~/"].iter().any(|start| value.starts_with(start)) && is_made_of("/._-~0123456789");
    let is_setting = SETTINGS.iter().any(|word| word.eq_ignore_ascii_case(value));
    // HTML's `accesskey` is a keyboard shortcut, and an ARN says where a key is kept.
    let is_shortcut = name.eq_ignore_ascii_case("accesskey") && value.len() == 1;
    if is_placeholder(value) || is_version || is_path || is_setting || is_shortcut || value.starts_with("arn:") {
        return false;
    }
    // `RESET_PASSWORD = "resetPassword"` is a label, and `password: "Enter your password"` a message.
    let (name, said) = (words(name), words(value));
    let repeats_name = name == said || (said.len() > 1 && said.iter().all(|word| name.contains(word)));
    let names_a_variable = secrecy == Secrecy::Possible && value.contains('_') && !value.contains(char::is_lowercase);
    let mentions_name = name.last().is_some_and(|word| said.contains(word));
    if !has_digit && (repeats_name || (mentions_name && (has_space || names_a_variable))) {
        return false;
    }
    let is_scope = value.contains('.') && is_made_of("._-");
    secrecy == Secrecy::Sure || (!has_space && !is_scope && value.len() >= if has_digit { 6 } else { 12 })
}

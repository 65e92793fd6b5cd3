//! What a file's name says about its text.

/// A kind of text file.
#[derive(Clone, Copy)]
pub(super) struct FileType {
    /// The language, as Markdown fences name it.
    pub(super) tag: &'static str,
    pub(super) comments: Comments,
    /// Whether indentation outside strings is only for the eye.
    pub(super) is_free_form: bool,
}

/// How comments are written, for a language that ark has no grammar for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Comments {
    Unknown,
    /// `//` and `/* */`
    Slashes,
    /// `/* */` alone
    Block,
    /// `--` and `/* */`
    Dashes,
    Hash,
    /// `#` at the start of a line alone
    HashLine,
    Markup,
}

use Comments::{Block, Dashes, Hash, HashLine, Markup, Slashes, Unknown};

/// Each type's tag, its extensions or whole names, its comments, and whether it is free-form.
const TYPES: [(&str, &str, Comments, bool); 38] = [
    ("typescript", "ts mts cts", Unknown, true),
    ("tsx", "tsx", Unknown, true),
    ("javascript", "js mjs cjs", Unknown, true),
    ("jsx", "jsx", Unknown, true),
    ("php", "php", Unknown, true),
    ("python", "py pyi", Unknown, false),
    ("go", "go", Unknown, true),
    ("json", "json jsonc json5", Slashes, true),
    ("markdown", "md markdown mdx", Unknown, false),
    ("text", "txt", Unknown, false),
    ("c", "c h", Slashes, true),
    ("cpp", "cc cpp cxx hh hpp", Slashes, true),
    ("csharp", "cs", Slashes, true),
    ("dart", "dart", Slashes, true),
    ("groovy", "groovy gradle", Slashes, true),
    ("java", "java", Slashes, true),
    ("kotlin", "kt kts", Slashes, true),
    ("protobuf", "proto", Slashes, true),
    ("rust", "rs", Slashes, true),
    ("scala", "scala", Slashes, false),
    ("swift", "swift", Slashes, true),
    ("css", "css", Block, true),
    ("less", "less", Slashes, true),
    ("scss", "scss", Slashes, true),
    ("sql", "sql", Dashes, true),
    ("bash", "sh bash zsh", Hash, true),
    ("graphql", "graphql gql", Hash, true),
    ("hcl", "tf hcl", Hash, true),
    ("ruby", "rb rake gemfile", Hash, true),
    ("toml", "toml", Hash, true),
    ("yaml", "yaml yml", Hash, false),
    ("dockerfile", "dockerfile", HashLine, false),
    ("ini", "ini cfg properties env", HashLine, false),
    ("makefile", "makefile mk", HashLine, false),
    ("html", "html htm", Markup, false),
    ("svelte", "svelte", Markup, false),
    ("vue", "vue", Markup, false),
    ("xml", "xml svg", Markup, false),
];

const BINARY_EXTENSIONS: &str = "avif bmp class dll eot exe gif gz ico jar jpeg jpg mo mp3 mp4 otf pdf png pyc so ttf wasm webm webp woff woff2 zip";

pub(super) fn of(path: &str) -> FileType {
    let extension = extension(path);
    let known = TYPES.iter().find(|(_, extensions, ..)| lists(extensions, extension));
    let (tag, _, comments, is_free_form) = known.copied().unwrap_or(("", "", Unknown, false));
    FileType { tag, comments, is_free_form }
}

/// Whether the name alone shows that the file is not text.
pub(super) fn is_binary(path: &str) -> bool {
    path.contains('.') && lists(BINARY_EXTENSIONS, extension(path))
}

fn extension(path: &str) -> &str {
    path.rsplit(['/', '.']).next().unwrap_or(path)
}

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

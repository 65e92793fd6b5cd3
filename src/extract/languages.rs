//! The registry of languages. Adding one takes an entry here, an extractor, a module resolver and its rules.

use std::sync::LazyLock;

use super::builder::Builder;
use super::go;
use super::parser::Parser;
use super::tree::Grammar;
use super::{php, python, typescript};
use crate::modules::{self, Manifests, ModuleResolver};

/// Languages that import one another.
pub struct Family {
    pub name: &'static str,
    pub resolver: for<'m> fn(&'m Manifests) -> Box<dyn ModuleResolver + 'm>,
    /// Declarations of built-in types, as a file name and its text. They are extracted like any file.
    pub preludes: &'static [(&'static str, &'static str)],
    pub(super) extract: for<'t> fn(&mut Builder<'t>),
    pub(super) parse: fn(&mut Parser, &str) -> Option<tree_sitter::Tree>,
}

pub struct Language {
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    pub family: &'static Family,
    pub grammar: LazyLock<Grammar>,
}

static TYPESCRIPT: Family = Family {
    name: "typescript",
    resolver: modules::typescript::resolver,
    preludes: &[("typescript.d.ts", include_str!("../../rules/prelude/typescript.d.ts"))],
    extract: typescript::extract,
    parse: typescript::repair::parse,
};

static PHP: Family = Family {
    name: "php",
    resolver: modules::php::resolver,
    preludes: &[("php.php", include_str!("../../rules/prelude/php.php"))],
    extract: php::extract,
    parse: php::repair::parse,
};

static PYTHON: Family = Family {
    name: "python",
    resolver: modules::python::resolver,
    preludes: &[("python.pyi", include_str!("../../rules/prelude/python.pyi"))],
    extract: python::extract,
    parse: python::repair::parse,
};

static GO: Family = Family {
    name: "go",
    resolver: modules::go::resolver,
    preludes: go::PRELUDES,
    extract: go::extract,
    parse: go::repair::parse,
};

pub static LANGUAGES: [Language; 6] = [
    Language {
        name: "typescript",
        extensions: &["ts", "mts", "cts"],
        family: &TYPESCRIPT,
        grammar: LazyLock::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TYPESCRIPT)),
    },
    Language {
        name: "tsx",
        extensions: &["tsx"],
        family: &TYPESCRIPT,
        grammar: LazyLock::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TSX)),
    },
    Language {
        name: "javascript",
        extensions: &["js", "jsx", "mjs", "cjs"],
        family: &TYPESCRIPT,
        grammar: LazyLock::new(|| Grammar::new(tree_sitter_javascript::LANGUAGE)),
    },
    Language {
        name: "php",
        extensions: modules::php::EXTENSIONS,
        family: &PHP,
        grammar: LazyLock::new(|| Grammar::new(tree_sitter_php::LANGUAGE_PHP)),
    },
    Language {
        name: "python",
        extensions: &["py", "pyi", "pyw"],
        family: &PYTHON,
        grammar: LazyLock::new(|| Grammar::new(tree_sitter_python::LANGUAGE)),
    },
    Language {
        name: "go",
        extensions: &["go"],
        family: &GO,
        grammar: LazyLock::new(|| Grammar::new(tree_sitter_go::LANGUAGE)),
    },
];

impl Language {
    /// The language of a file, by its extension in any case.
    pub fn of(path: &str) -> Option<&'static Language> {
        LANGUAGES.iter().find(|language| modules::has_extension(path, language.extensions))
    }

    pub fn named(name: &str) -> Option<&'static Language> {
        LANGUAGES.iter().find(|language| language.name.eq_ignore_ascii_case(name))
    }

    /// Parses the text, working round the grammar's gaps. `None` if that takes too long.
    pub fn parse(&self, text: &str) -> Option<tree_sitter::Tree> {
        (self.family.parse)(&mut Parser::new(&self.grammar.language), text)
    }
}

//! What a set can hold. Where files meet symbols, the sorts decide which stands for which.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Sorts(u8);

/// The column types that stand for several others, as the checker wants them.
pub(super) const TYPE_UNIONS: &[(&str, &[&str])] = &[
    ("Unit", &["File", "Symbol"]),
    ("Target", &["File", "Package"]),
    ("Entity", &["Site", "Symbol"]),
    ("Code", &["File", "Site", "Symbol"]),
    ("Text", &["File", "Package", "Text"]),
    ("Outside", &["Site"]),
];

impl Sorts {
    pub const NONE: Sorts = Sorts(0);
    /// A file, standing for all that is in it.
    pub const FILE: Sorts = Sorts(1);
    /// A file, standing for its top-level code alone.
    pub const TOP_LEVEL: Sorts = Sorts(2);
    pub const PACKAGE: Sorts = Sorts(4);
    pub const SYMBOL: Sorts = Sorts(8);
    pub const SITE: Sorts = Sorts(16);
    /// A site, standing for the outside name that it means.
    pub const OUTSIDE: Sorts = Sorts(32);
    pub const TEXT: Sorts = Sorts(64);
    pub const INTEGER: Sorts = Sorts(128);
    pub const ANY: Sorts = Sorts(!(Sorts::TOP_LEVEL.0 | Sorts::OUTSIDE.0));
    pub const UNIT: Sorts = Sorts(Sorts::SYMBOL.0 | Sorts::TOP_LEVEL.0);
    pub const CONTAINERS: Sorts = Sorts(Sorts::FILE.0 | Sorts::PACKAGE.0);
    /// What files and packages contain.
    pub const CONTENTS: Sorts = Sorts(Sorts::UNIT.0 | Sorts::SITE.0 | Sorts::OUTSIDE.0);

    pub fn of_type(name: &str) -> Sorts {
        match name {
            "File" => Sorts::FILE,
            "Package" => Sorts::PACKAGE,
            "Symbol" => Sorts::SYMBOL,
            "Site" => Sorts::SITE,
            "Outside" => Sorts::OUTSIDE,
            "Integer" => Sorts::INTEGER,
            "Unit" => Sorts::UNIT,
            "Target" => Sorts::CONTAINERS,
            "Entity" => Sorts::SYMBOL | Sorts::SITE,
            "Code" => Sorts::FILE | Sorts::SYMBOL | Sorts::SITE,
            "Text" => Sorts::CONTAINERS | Sorts::TEXT,
            _ => Sorts::ANY,
        }
    }

    /// Whether the two have a sort in common.
    pub fn has(self, other: Sorts) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_within(self, other: Sorts) -> bool {
        !self.has(Sorts(!other.0))
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// Counts an outside name as the site that it is.
    pub fn as_sites(self) -> Sorts {
        self.replace(Sorts::OUTSIDE, Sorts::SITE)
    }

    /// The sorts of the values themselves, whatever they stand for.
    pub fn values(self) -> Sorts {
        self.as_sites().replace(Sorts::TOP_LEVEL, Sorts::FILE)
    }

    fn replace(self, old: Sorts, new: Sorts) -> Sorts {
        if self.has(old) { (self - old) | new } else { self }
    }
}

/// The name of the column type that holds just these inferred types.
pub(super) fn type_name(types: &[String]) -> &str {
    match types {
        [only] => only,
        _ => TYPE_UNIONS.iter().find(|(_, members)| *members == types).map_or("Any", |(name, _)| name),
    }
}

impl BitOr for Sorts {
    type Output = Sorts;
    fn bitor(self, other: Sorts) -> Sorts {
        Sorts(self.0 | other.0)
    }
}

impl BitAnd for Sorts {
    type Output = Sorts;
    fn bitand(self, other: Sorts) -> Sorts {
        Sorts(self.0 & other.0)
    }
}

impl Sub for Sorts {
    type Output = Sorts;
    fn sub(self, other: Sorts) -> Sorts {
        Sorts(self.0 & !other.0)
    }
}

impl fmt::Display for Sorts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shown = if self.has(Sorts::TEXT) { *self - Sorts::CONTAINERS } else { *self };
        let nouns = [
            (Sorts::FILE, "files"),
            (Sorts::PACKAGE, "packages"),
            (Sorts::UNIT, "symbols"),
            (Sorts::SITE, "sites"),
            (Sorts::OUTSIDE, "outside names"),
            (Sorts::TEXT, "texts"),
            (Sorts::INTEGER, "numbers"),
        ];
        let nouns: Vec<&str> = nouns.iter().filter(|(sort, _)| shown.has(*sort)).map(|(_, noun)| *noun).collect();
        f.write_str(&nouns.join(" or "))
    }
}

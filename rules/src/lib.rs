//! All of ark's Datalog.

/// Every `.dl` file, by its path under `rules/`.
pub static TEXTS: &[(&str, &str)] = &[
    ("library/calls.dl", include_str!("../library/calls.dl")),
    ("library/dependencies.dl", include_str!("../library/dependencies.dl")),
    ("library/impact.dl", include_str!("../library/impact.dl")),
    ("library/inheritance.dl", include_str!("../library/inheritance.dl")),
    ("library/sites.dl", include_str!("../library/sites.dl")),
    ("library/symbols.dl", include_str!("../library/symbols.dl")),
    ("library/unused.dl", include_str!("../library/unused.dl")),
    ("stored.dl", include_str!("../stored.dl")),
];

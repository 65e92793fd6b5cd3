//! Tables of what specifiers should name, for the resolvers' tests.

use super::{Manifests, ModuleResolver, Resolution};
use crate::workspace::fixture::workspace;

/// Checks lines of `importer specifier target`, where the target is a path, `package:NAME` or `missing`.
/// Each importer and target exists, as do the blank-separated `others`.
pub fn check(
    resolver: for<'m> fn(&'m Manifests) -> Box<dyn ModuleResolver + 'm>,
    manifests: &[(&str, &str)],
    others: &str,
    expectations: &str,
) -> Manifests {
    let rows: Vec<Vec<_>> = expectations.trim().lines().map(|line| line.split_whitespace().collect()).collect();
    let expected = |target: &str| match target.strip_prefix("package:") {
        Some(name) => Resolution::Package(name.into()),
        None if target == "missing" => Resolution::Missing,
        None => Resolution::File(target.into()),
    };
    let targets = rows.iter().map(|row| row[2]).filter(|target| matches!(expected(target), Resolution::File(_)));
    let paths = rows.iter().map(|row| row[0]).chain(targets).chain(others.split_whitespace());
    let files: Vec<_> = paths.map(|path| (path, "")).chain(manifests.iter().copied()).collect();
    let (_folder, workspace) = workspace(&files);
    let manifests = Manifests::new(&workspace, &workspace.scan().files);
    let resolver = resolver(&manifests);
    let wrong: Vec<_> = rows
        .iter()
        .map(|row| (row, resolver.resolve(row[0], row[1])))
        .filter(|(row, found)| *found != expected(row[2]))
        .collect();
    assert!(wrong.is_empty(), "{wrong:?}");
    manifests.clone()
}

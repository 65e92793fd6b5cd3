//! What `ark dump` says on standard error.

use crate::dump::Summary;
use crate::render::escape;

/// The most paths that one note names.
const NAMED: usize = 10;

pub fn lines(summary: &Summary, destination: &str) -> Vec<String> {
    let skipped =
        summary.skipped.iter().map(|skipped| format!("skipped {}: {}", escape::line(&skipped.path), skipped.reason));
    let mut lines: Vec<_> = skipped.collect();
    if !summary.lossy.is_empty() {
        lines.push(format!("replaced bytes that are not UTF-8 in {}", list(&summary.lossy)));
    }
    if !summary.left_out.is_empty() {
        lines.push(format!("left out to fit the budget: {}", list(&summary.left_out)));
    }
    let details = [
        (summary.shortened, format!("{} in outline to fit the budget", summary.shortened)),
        (summary.secrets, format!("{} masked", count(summary.secrets, "secret"))),
        (summary.binary, format!("{} only listed", count(summary.binary, "binary file"))),
        (summary.without_outline, format!("{} with no outline only listed", count(summary.without_outline, "file"))),
    ];
    let details: String =
        details.iter().filter(|(number, _)| *number > 0).map(|(_, text)| format!("; {text}")).collect();
    lines.push(format!(
        "{}, about {}, to {destination}{details}",
        count(summary.files, "file"),
        count(summary.tokens, "token")
    ));
    lines
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn list(paths: &[String]) -> String {
    let named = paths.iter().take(NAMED).map(|path| escape::line(path)).collect::<Vec<_>>().join(", ");
    if paths.len() > NAMED { format!("{named} and {} more", paths.len() - NAMED) } else { named }
}

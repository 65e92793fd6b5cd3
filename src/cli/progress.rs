//! A progress bar for indexing, on a terminal.

use std::io::{self, IsTerminal};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::index::Progress;

/// Work that ends sooner than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(200);

/// The bar clears itself when the reporter is dropped.
pub fn on_terminal() -> Option<Arc<Progress>> {
    let (started, bar) = (Instant::now(), OnceLock::new());
    let report = move |done: usize, total: usize| {
        if started.elapsed() > PATIENCE {
            bar.get_or_init(|| new_bar(total)).set_position(done as u64);
        }
    };
    io::stderr().is_terminal().then(|| Arc::new(report) as _)
}

fn new_bar(total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("Indexing {bar:30} {pos}/{len} files").expect("the template is valid");
    ProgressBar::new(total as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}

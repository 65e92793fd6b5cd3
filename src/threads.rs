//! The threads that parse and resolve.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Extractors recurse as deep as the code nests. A stack takes memory only as far as it is used.
const STACK_SIZE: usize = 128 << 20;

static POOL: LazyLock<ThreadPool> =
    LazyLock::new(|| ThreadPoolBuilder::new().stack_size(STACK_SIZE).build().expect("the system can start threads"));

/// Runs the work, and any parallel iterator inside it, on threads with deep stacks.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    POOL.install(work)
}

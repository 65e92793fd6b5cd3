//! The `ark` binary.

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // SAFETY: nothing has been parsed yet, and no other thread runs.
    unsafe { ark::extract::install_allocator() };
    ark::cli::main()
}

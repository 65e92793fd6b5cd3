//! The binary's wiring: flags, exit codes and streams.

use crate::support::{Project, assert_contains};

#[test]
fn every_command_has_examples_in_its_help() {
    let project = Project::new(&[]);
    let help = project.ark(&["--help"]).stdout;
    let listing = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> =
        listing.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"completions"), "{help}");
    for command in commands.into_iter().filter(|command| *command != "help") {
        assert_contains(&project.ark(&[command, "--help"]).stdout, "Examples:");
    }
}

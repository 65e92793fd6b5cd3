#!/usr/bin/env python3
"""Builds ark, installs the pinned peers, lays out the corpora, and prints the tables of docs/performance.md."""

import argparse
import subprocess
import tempfile
from pathlib import Path

import breadth
import peers
import scale
from measure import BENCHES, Bench

PARTS = {"peers": peers.run, "scale": scale.run, "breadth": breadth.run}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="run this part alone; may be repeated")
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), "ark-bench"), help="for the peers")
    parser.add_argument("--built", type=Path, help="time the binaries in this folder, such as target/release")
    options = parser.parse_args()
    if not options.built:
        build = ["cargo", "build", "--release", "--locked", "--bin", "ark", "--example", "parse_alone"]
        subprocess.run(build, cwd=BENCHES.parent, check=True)
    built = (options.built or BENCHES.parent / "target/release").resolve()
    bench = Bench(options.work.resolve(), built / "ark", built / "examples/parse_alone")
    (bench.work / "home").mkdir(parents=True, exist_ok=True)
    for part in options.only or PARTS:
        PARTS[part](bench)


if __name__ == "__main__":
    main()

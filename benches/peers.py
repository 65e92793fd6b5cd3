"""ark beside the fastest similar tools, on Theia."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from mcp_latency import FILE, SYMBOL, Client, Json, first_answer
from measure import Bench, Command, corpus, duration, editor, median, megabytes, print_header, print_row, remove

NPM_PEERS = {
    "optave": "@optave/codegraph@3.11.2",
    "codegraph": "@colbymchenry/codegraph@1.6.1",
    "fallow": "fallow@3.54.0",
}
YEK = "yek@0.25.5"
# The rule of theia-vocab.yaml, as fallow writes it.
FALLOW_CONFIG = {
    "boundaries": {
        "zones": [{"name": zone, "patterns": [f"**/{zone}/**"]} for zone in ("common", "browser", "node")],
        "rules": [{"from": "common", "allow": []}],
    }
}
BODY_EDIT = ("this.disposingElements = true;", "this.disposingElements = true; this.push(Disposable.NULL, {});")


def install(bench: Bench) -> None:
    peers = bench.work / "peers"
    if not (peers / "node").exists():
        # optave needs Node 22.
        subprocess.run(["micromamba", "create", "-qyp", peers / "node", "-c", "conda-forge", "nodejs=22"], check=True)
    for name, package in NPM_PEERS.items():
        if not (peers / name).exists():
            install = ["npm", "install", "--silent", f"--nodedir={peers}/node", f"--prefix={peers / name}", package]
            subprocess.run(["env", f"PATH={bench.env['PATH']}", *install], check=True)
    if not (peers / "yek").exists():
        subprocess.run(["cargo", "install", "--quiet", "--locked", YEK, "--root", peers / "yek"], check=True)


def compare(job: str, ours: float, peer: str, theirs: float, show: Callable[[float], str] = duration) -> None:
    print_row(job, show(ours), peer, show(theirs), f"{theirs / ours:.1f}x")


def in_megabytes(size: float) -> str:
    return f"{size:.0f} MB"


def run(bench: Bench) -> None:
    install(bench)
    peers, theia = bench.work / "peers", corpus("speed-theia")
    roots = {name: bench.copy(name, {".": theia}) for name in ("ark", *NPM_PEERS)}
    ours = roots["ark"]
    optave, codegraph = (peers / name / "node_modules/.bin/codegraph" for name in ("optave", "codegraph"))
    callers: Command = [bench.ark, "query", f"callers({SYMBOL})"]
    print_header("Beside other tools, on Theia", "Job", "ark", "Peer", "Its cost", "ark's lead")

    # Turn and turn about, so that a drift in the machine's speed falls on both.
    rounds = [
        (
            bench.median(ours, callers, 3, bench.clear_cache),
            bench.median(roots["optave"], [optave, "build", "."], 1, partial(remove, roots["optave"] / ".codegraph")),
        )
        for _ in range(3)
    ]
    cold, their_cold = map(median, zip(*rounds))
    compare("Cold index (ark: and a query)", cold.ms, "optave", their_cold.ms)
    compare("Its peak memory", cold.peak_mb, "optave", their_cold.peak_mb, in_megabytes)
    compare("Index on disk", megabytes(bench.cache), "optave", megabytes(roots["optave"] / ".codegraph"), in_megabytes)

    bench.once(roots["codegraph"], [codegraph, "init", "-y", "."])
    theirs = bench.median(roots["codegraph"], [codegraph, "callers", SYMBOL], 11)
    compare("One-shot callers query, warm", bench.median(ours, callers, 41).ms, "codegraph", theirs.ms)

    edited = bench.median(ours, callers, 11, editor(ours / FILE, *BODY_EDIT))
    theirs = bench.median(roots["optave"], [optave, "build", "."], 5, editor(roots["optave"] / FILE, *BODY_EDIT))
    compare("One-line edit, then a query (peer: the update alone)", edited.ms, "optave", theirs.ms)

    serve = [str(bench.ark), "mcp-server"], ours, ("get_callers", {"symbol": SYMBOL})
    serve_optave = [str(optave), "mcp"], roots["optave"], ("query", {"name": SYMBOL, "depth": 1})
    serve_codegraph = [str(codegraph), "serve", "--mcp"], roots["codegraph"], ("codegraph_callers", {"symbol": SYMBOL})
    compare("MCP: spawn to first answer, warm", first_call(bench, *serve), "optave", first_call(bench, *serve_optave))
    compare("MCP: a callers call", one_call(bench, *serve), "codegraph", one_call(bench, *serve_codegraph))

    compare_checks(bench, ours, roots["fallow"])

    dump = bench.median(ours, [bench.ark, "dump", "-o", "-", "."], 21)
    compare("Dump as text (ark: with masking)", dump.ms, "yek", bench.median(ours, [peers / "yek/bin/yek", "."], 21).ms)
    remove(bench.work / "copies")


def first_call(bench: Bench, command: list[str], root: Path, call: tuple[str, Json]) -> float:
    return statistics.median(first_answer(command, root, call, bench.env) for _ in range(11))


def one_call(bench: Bench, command: list[str], root: Path, call: tuple[str, Json]) -> float:
    with Client(command, root, bench.env) as client:
        client.call(*call)
        # Let any work that the start began come to an end.
        time.sleep(2)
        return statistics.median(client.time(*call) for _ in range(201))


def compare_checks(bench: Bench, ours: Path, theirs: Path) -> None:
    bench.adopt(ours, "theia-vocab.yaml")
    (theirs / ".fallowrc.json").write_text(json.dumps(FALLOW_CONFIG))
    check: Command = [bench.ark, "check"]
    fallow: Command = [bench.work / "peers/fallow/node_modules/.bin/fallow", "architecture", "-q"]
    # fallow exits 1, since it has no baseline for Theia's present violations.
    their_cold = bench.median(theirs, [*fallow, "--no-cache"], 7, codes=(0, 1))
    cold = bench.median(ours, check, 7, bench.clear_cache)
    their_warm = bench.median(theirs, fallow, 11, codes=(0, 1))
    compare("Architecture check, warm", bench.median(ours, check, 21).ms, "fallow", their_warm.ms)
    compare("Architecture check, cold (peer: imports only)", cold.ms, "fallow", their_cold.ms)

#!/usr/bin/env python3
"""Times ark's MCP server on Theia: `mcp_latency.py ARK ROOT`. `corpora/speed-theia.sh` lays the corpus out.

Every call goes through standard streams and includes the server's check for changed files.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

Json = dict[str, Any]

SYMBOL = "DisposableCollection.dispose"
FILE = "packages/core/src/common/disposable.ts"
VOCABULARY = """\
concepts:
  contributions: subtypes+(CommandContribution)
  common: packages/*/src/common/**
rules:
  common-runs-anywhere:
    forbid: {from: "@common", to: [packages/*/src/browser/**, packages/*/src/node/**]}
"""
CALLS: list[tuple[str, Json]] = [
    ("get_callers", {"symbol": SYMBOL}),
    ("get_callees", {"symbol": "ApplicationShell.addWidget"}),
    ("find_references", {"name": SYMBOL}),
    ("find_refs", {"symbol": SYMBOL}),
    ("get_relations", {"symbol": SYMBOL}),
    ("analyze_change_impact", {"symbol": SYMBOL}),
    ("get_context", {"symbol": "ApplicationShell.addWidget"}),
    ("get_repository_map", {}),
    ("dep_graph", {}),
    ("find_def", {"symbol": "DisposableCollection"}),
    ("find_symbol", {"pattern": "Disposable"}),
    ("search_code", {"kind": "method", "callsName": "registerCommand"}),
    ("get_symbol", {"name": SYMBOL}),
    ("get_symbols", {"path": FILE}),
    ("get_language_support", {}),
    ("arch_list", {}),
    ("arch_query", {"concept": "contributions"}),
    ("arch_check", {}),
    ("query", {"query": f"callers({SYMBOL}) - test_files()"}),
    ("why", {"position": f"{FILE}:124"}),
    ("search_in_files", {"query": "onDispose"}),
    ("get_file_content", {"path": FILE}),
    ("get_files_arklite", {"paths": [FILE]}),
    ("get_file_info", {"path": FILE}),
    ("list_files", {}),
    ("get_directory_tree", {}),
    ("get_project_stats", {}),
]


class Client:
    """Any MCP server over standard streams, from its start to the end of the `with` block."""

    def __init__(self, command: Sequence[str], cwd: Path, env: Mapping[str, str] | None = None) -> None:
        self.process = subprocess.Popen(
            command, cwd=cwd, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.requests = 0
        client = {"name": "bench", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client})
        self.send({"method": "notifications/initialized"})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.communicate()

    def send(self, message: Json) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def request(self, method: str, params: Json) -> Json:
        assert self.process.stdout
        self.requests += 1
        self.send({"id": self.requests, "method": method, "params": params})
        for line in self.process.stdout:
            message = json.loads(line)
            if message.get("id") == self.requests and "method" not in message:
                if "error" in message:
                    raise RuntimeError(f"{method}: {message['error']}")
                return dict(message["result"])
        raise RuntimeError(f"the server stopped before it answered {method}")

    def call(self, tool: str, arguments: Json) -> str:
        """The tool's text. An error is raised, so that it is never timed as an answer."""
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        text = "".join(part["text"] for part in result["content"])
        if result.get("isError"):
            raise RuntimeError(f"{tool}: {text}")
        return text

    def time(self, tool: str, arguments: Json) -> float:
        """The milliseconds that one call takes."""
        start = time.perf_counter()
        self.call(tool, arguments)
        return 1000 * (time.perf_counter() - start)


def first_answer(command: Sequence[str], cwd: Path, call: tuple[str, Json], env: Mapping[str, str] | None) -> float:
    """The milliseconds from starting a server to its answer to one call."""
    start = time.perf_counter()
    with Client(command, cwd, env) as client:
        client.call(*call)
        return 1000 * (time.perf_counter() - start)


@contextmanager
def scratch_copy(root: Path) -> Iterator[tuple[Path, dict[str, str]]]:
    """A copy of the corpus with a vocabulary, and an environment with an empty cache."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "corpus")
        subprocess.run(["cp", "-Rp", root.resolve(), copy], check=True)
        (copy / ".ark").mkdir(exist_ok=True)
        (copy / ".ark/vocab.yaml").write_text(VOCABULARY)
        yield copy, {**os.environ, "ARK_CACHE_DIR": str(Path(folder, "cache"))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ark", type=Path)
    parser.add_argument("root", type=Path)
    parser.add_argument("--runs", type=int, default=21)
    options = parser.parse_args()
    command = [str(options.ark.resolve()), "mcp-server"]
    with scratch_copy(options.root) as (root, env):
        # A file that changed in the last moments is read again at each start.
        time.sleep(3)
        cold, *warm = (first_answer(command, root, CALLS[0], env) for _ in range(options.runs + 1))
        print(f"Spawn to first answer: {statistics.median(warm):.1f} ms warm, {cold:.0f} ms cold\n")
        print("| Tool | First call, ms | Median, ms | Reply, characters |\n|---|--:|--:|--:|")
        with Client(command, root, env) as client:
            listed = {tool["name"] for tool in client.request("tools/list", {})["tools"]}
            assert listed == {tool for tool, _ in CALLS}, "CALLS must have every tool"
            client.call("list_files", {})
            for tool, arguments in CALLS:
                first, *later = (client.time(tool, arguments) for _ in range(options.runs + 1))
                size = len(client.call(tool, arguments))
                print(f"| `{tool}` | {first:.1f} | {statistics.median(later):.1f} | {size:,} |", flush=True)


if __name__ == "__main__":
    main()

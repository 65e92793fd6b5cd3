#!/usr/bin/env python3
"""Makes 10,000 mixed calls of ark's HTTP server, with edits between them: `mcp_soak.py ARK`. Needs Linux.

Fails if an answer is wrong or stale, or if the server's memory keeps growing.
"""

import argparse
import http.client
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parent.parent
VERSION = "2026-07-28"
META = {"io.modelcontextprotocol/protocolVersion": VERSION, "io.modelcontextprotocol/clientCapabilities": {}}
BAD_CALLS = [("query", {"query": "callers("}), ("get_callers", {"symbol": "save"}), ("list_files", {"path": ".."})]
EDIT_EVERY = 10
# Of the peak in the second half of the run to that in the first.
MOST_GROWTH = 1.15


def call(connection: http.client.HTTPConnection, tool: str, arguments: object) -> tuple[str, bool]:
    """The text, and whether it is an error's."""
    params = {"name": tool, "arguments": arguments, "_meta": META}
    headers = {
        "Authorization": "Bearer soak",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": VERSION,
        "Mcp-Method": "tools/call",
        "Mcp-Name": tool,
    }
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    connection.request("POST", "/mcp", body, headers)
    result = json.loads(re.findall(r"\{.*", connection.getresponse().read().decode())[-1])["result"]
    return result["content"][0]["text"], result["isError"]


def resident_mb(process: int) -> float:
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def soak(server: subprocess.Popen[str], root: Path, calls: list[dict[str, Any]], count: int) -> list[float]:
    """The server's memory after each twentieth of the calls."""
    assert server.stderr
    connection = http.client.HTTPConnection(server.stderr.readline().split("/")[2])
    choices, memory = random.Random(1), []
    for number in range(1, count + 1):
        if number % EDIT_EVERY == 0:
            source = f"export function moving{number}() {{}}\nmoving{number}();\n"
            (root / f"edited{choices.randrange(5)}.js").write_text(source)
            text, failed = call(connection, "get_callers", {"symbol": f"moving{number}"})
            assert not failed and f"| moving{number}();" in text, text
        elif number % EDIT_EVERY == 5:
            assert call(connection, *choices.choice(BAD_CALLS))[1]
        else:
            chosen = choices.choice(calls)
            text, failed = call(connection, chosen["tool"], chosen["arguments"])
            assert not failed and all(part in text for part in chosen["has"]), text
        if number % (count // 20) == 0:
            memory.append(resident_mb(server.pid))
    return memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ark", type=Path)
    parser.add_argument("--calls", type=int, default=10_000)
    options = parser.parse_args()
    shared = json.loads((REPOSITORY / "tests/clients/calls.json").read_text())
    with tempfile.TemporaryDirectory() as folder:
        root = Path(shutil.copytree(REPOSITORY / "vocab-examples/shop", Path(folder, "shop")))
        for path, text in shared["files"].items():
            (root / path).write_text(text)
        command = [options.ark.resolve(), "mcp-server", "--type", "http", "--http-port", "0", "--token", "soak"]
        env = {**os.environ, "ARK_CACHE_DIR": str(Path(folder, "cache"))}
        with subprocess.Popen(command, cwd=root, env=env, stderr=subprocess.PIPE, text=True) as server:
            try:
                memory = soak(server, root, shared["calls"], options.calls)
            finally:
                server.terminate()
    print(f"{options.calls} calls; resident MB:", " ".join(f"{size:.0f}" for size in memory))
    if max(memory[10:]) > MOST_GROWTH * max(memory[:10]):
        sys.exit("memory keeps growing")


if __name__ == "__main__":
    main()

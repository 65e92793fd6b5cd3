"""What the benchmarks share: a work folder, corpora, and whole processes timed."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from accuracy.score import lay_out

BENCHES = Path(__file__).resolve().parent
QUIET_PEERS = {
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_DAEMON": "1",
    "FALLOW_TELEMETRY": "off",
    "FALLOW_UPDATE_CHECK": "off",
}

Command = Sequence[str | Path]


class Cost(NamedTuple):
    ms: float
    peak_mb: float


@dataclass
class Bench:
    work: Path
    ark: Path
    parse_alone: Path

    @property
    def cache(self) -> Path:
        return self.work / "cache"

    @property
    def env(self) -> dict[str, str]:
        path = f"{self.work}/peers/node/bin{os.pathsep}{os.environ['PATH']}"
        home = str(self.work / "home")
        return {**os.environ, **QUIET_PEERS, "PATH": path, "HOME": home, "ARK_CACHE_DIR": str(self.cache)}

    def output(self, root: Path, *command: str | Path) -> str:
        return subprocess.run(command, cwd=root, env=self.env, check=True, capture_output=True, text=True).stdout

    def once(self, root: Path, command: Command, codes: Sequence[int] = (0,)) -> Cost:
        """One run from spawn to exit. A failure is raised, so that it is never timed as an answer."""
        with tempfile.TemporaryFile() as errors:
            env, start = self.env, time.perf_counter()
            process = subprocess.Popen(command, cwd=root, env=env, stdout=subprocess.DEVNULL, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            elapsed = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode not in codes:
                errors.seek(0)
                raise RuntimeError(f"{command} exited {process.returncode}:\n{errors.read().decode()[-2000:]}")
        return Cost(1000 * elapsed, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)

    def median(
        self,
        root: Path,
        command: Command,
        runs: int,
        prepare: Callable[[], object] = lambda: None,
        codes: Sequence[int] = (0,),
    ) -> Cost:
        costs = []
        for _ in range(runs):
            prepare()
            costs.append(self.once(root, command, codes))
        return median(costs)

    def clear_cache(self) -> None:
        remove(self.cache)

    def copy(self, name: str, sources: dict[str, Path]) -> Path:
        """A git repository that may be edited, with each source in the folder of that name."""
        root = self.work / "copies" / name
        remove(root)
        for folder, source in sources.items():
            shutil.copytree(source, root / folder, symlinks=True)
        self.output(root, "git", "init", "--quiet")
        return root

    def adopt(self, root: Path, vocabulary: str) -> None:
        """Gives the project that vocabulary, with its present violations accepted."""
        (root / ".ark").mkdir(exist_ok=True)
        shutil.copy(BENCHES / vocabulary, root / ".ark/vocab.yaml")
        self.output(root, self.ark, "accept")


def median(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs)))


def corpus(name: str) -> Path:
    """One of `corpora/`, or else of `accuracy/corpora/`."""
    scripts = BENCHES / "corpora"
    return lay_out(name, scripts) if (scripts / f"{name}.sh").exists() else lay_out(name)


def remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def editor(file: Path, old: str, new: str) -> Callable[[], object]:
    """Each call saves another version of the file, with `{}` in the new text replaced by a fresh number."""
    original = file.read_text()
    assert old in original, f"{file} lacks {old!r}"
    return lambda: file.write_text(original.replace(old, new.replace("{}", str(time.time_ns())), 1))


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_header(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    print_row(*columns)
    print("|---" * len(columns) + "|")


def duration(ms: float) -> str:
    return f"{ms / 1000:.2f} s" if ms >= 1000 else f"{ms:.0f} ms" if ms >= 10 else f"{ms:.1f} ms"

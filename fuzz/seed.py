"""Writes the fuzz targets' first inputs to fuzz/corpus, from the test cases, the examples and the manual."""

import hashlib
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SETTINGS = {".json", ".yaml", ".toml", ".cfg", ".lock", ".mod", ".work"}


def add(target: str, data: bytes) -> None:
    folder = ROOT / "fuzz" / "corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    (folder / hashlib.sha256(data).hexdigest()[:16]).write_bytes(data)


def add_named(name: str, text: str) -> None:
    add("parsers", f"{name}\n{text}".encode())


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def main() -> None:
    # In the order of `LANGUAGES`, which the first byte of an input indexes.
    registry = read(ROOT / "src/extract/languages.rs")
    languages = re.findall(r"extensions: &\[(.*)\]", registry)
    for case in ROOT.glob("tests/cases/*.txtar"):
        parts = re.split(r"^-- (.+) --\n", read(case), flags=re.MULTILINE)
        for path, text in zip(map(Path, parts[1::2]), parts[2::2], strict=True):
            for number, extensions in enumerate(languages):
                if f'"{path.suffix[1:]}"' in extensions:
                    add("extractors", bytes([number]) + text.encode())
            if path.suffix in SETTINGS:
                add_named(path.name, text)
    for name, pattern in [
        (".ark/vocab.yaml", "vocab-examples/**/*.yaml"),
        (".ark/baseline.lock", "vocab-examples/**/baseline.lock"),
        (".ark/rules/a.dl", "vocab-examples/**/*.dl"),
    ]:
        for path in ROOT.glob(pattern):
            add_named(name, read(path))
    for page in ROOT.glob("docs/*.md"):
        for query in re.findall(r"ark query '([^']*)'", read(page)):
            add_named("query", query)
    for line in read(ROOT / "src/workspace/secrets/tests.rs").splitlines():
        for name in ["a.ts", "a.yaml", "a.sh"]:
            add_named(name, line.strip().replace(r"\"", '"').replace(r"\n", "\n"))


if __name__ == "__main__":
    main()

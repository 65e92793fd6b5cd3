"""ark alone, from Theia to two million lines: a cold index against parsing, and the cost of an edit."""

from pathlib import Path

from mcp_latency import FILE, SYMBOL
from measure import Bench, Command, corpus, duration, editor, median, megabytes, print_header, print_row, remove
from peers import BODY_EDIT

# Each with a much used symbol, whose callers are the query.
PROJECTS = {
    "speed-theia": SYMBOL,
    "js-webpack": "Compilation.getLogger",
    "php-laravel": "Collection.map",
    "py-django": "QuerySet.filter",
    "go-hugo": "NewIntegrationTestBuilder",
    "large-python": "ConfigEntries.async_update_entry",
    "large-go": "Builder.WriteByte",
}
SIGNATURE_EDIT = ("push(disposable: Disposable): Disposable {", "push{}(disposable: Disposable): Disposable {")


def run(bench: Bench) -> None:
    tenfold = bench.copy("theia-x10", {f"theia{copy}": corpus("speed-theia") for copy in range(10)})
    columns = ["Lines", "Parsing alone", "With mimalloc", "Cold index", "Ratios", "Memory", "Disk", "Warm query"]
    print_header("A cold index", "Project", *columns)
    for name, subject in PROJECTS.items():
        cold_index(bench, corpus(name), subject)
    cold_index(bench, tenfold, f"{SYMBOL} in theia0/")

    print_header("Theia ten times over", "Job", "Time")
    callers: Command = [bench.ark, "query", f"callers({SYMBOL} in theia0/)"]
    file = tenfold / "theia0" / FILE
    for job, edit in ("Body edit", BODY_EDIT), ("Exported signature edit", SIGNATURE_EDIT):
        print_row(f"{job}, then a one-shot query", duration(bench.median(tenfold, callers, 5, editor(file, *edit)).ms))
    bench.adopt(tenfold, "theia-vocab-20.yaml")
    print_row("`ark check` with twenty rules, warm", duration(bench.median(tenfold, [bench.ark, "check"], 5).ms))
    remove(tenfold)


def cold_index(bench: Bench, root: Path, subject: str) -> None:
    query: Command = [bench.ark, "query", "--root", root, f"callers({subject})"]
    parse: Command = [bench.parse_alone, root]
    lines = int(bench.output(root, *parse))
    rounds = [
        (
            bench.once(root, parse),
            bench.once(root, [*parse, "--mimalloc"]),
            bench.median(root, query, 1, bench.clear_cache),
        )
        for _ in range(3 if lines > 1_000_000 else 5)
    ]
    plain, tuned, cold = map(median, zip(*rounds))
    print_row(
        root.name,
        f"{lines:,}",
        *(duration(cost.ms) for cost in (plain, tuned, cold)),
        f"{cold.ms / plain.ms:.1f}x, {cold.ms / tuned.ms:.1f}x",
        f"{cold.peak_mb:.0f} MB",
        f"{megabytes(bench.cache):.0f} MB",
        duration(bench.median(root, query, 11).ms),
    )

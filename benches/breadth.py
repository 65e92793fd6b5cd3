"""Every function of the language, `ark why`, and Datalog as a newcomer writes it, on each language's most used symbols."""

import csv
from pathlib import Path

from measure import BENCHES, Bench, corpus, duration, print_header, print_row

PROJECTS = ["speed-theia", "js-webpack", "php-laravel", "py-django", "go-hugo"]
# Goals whose first row names a subject for the queries of breadth.txt.
HUBS = {
    "METHOD": "S in {method *}, qualified_name(S, X), N = count(U : users(S, U))",
    "TYPE": "S in {class * | interface * | struct *}, qualified_name(S, X), N = count(T : subtypes(S, T))",
    "FILE": "file(X), N = count(F : imports(F, X))",
    "CALLER": "S in {method *}, qualified_name(S, X), N = count(C : callees(S, C))",
}


def run(bench: Bench) -> None:
    roots = [corpus(name) for name in PROJECTS]
    subjects = [{key: first_row(bench, root, goal)["X"] for key, goal in HUBS.items()} for root in roots]
    print_header("One-shot queries on the most used symbols, warm", "Query", *PROJECTS)
    for key in HUBS:
        print_row(key, *(f"`{subject[key]}`" for subject in subjects))
    for template in (BENCHES / "breadth.txt").read_text().splitlines():
        if template and not template.startswith("#"):
            costs = []
            for root, subject in zip(roots, subjects):
                query = template
                for key, name in subject.items():
                    query = query.replace(key, name)
                costs.append(time_command(bench, root, "query", query))
            print_row("`" + template.replace("|", "\\|") + "`", *costs)
    print_row("`ark why`", *(time_why(bench, root, subject["METHOD"]) for root, subject in zip(roots, subjects)))


def first_row(bench: Bench, root: Path, goal: str) -> dict[str, str]:
    options = ["--root", str(root), "--format", "csv", "--sort", "-N", "--limit", "1"]
    return next(csv.DictReader(bench.output(root, bench.ark, "query", *options, f"?- {goal}.").splitlines()))


def time_command(bench: Bench, root: Path, command: str, argument: str) -> str:
    return duration(bench.median(root, [bench.ark, command, "--root", root, argument], 3).ms)


def time_why(bench: Bench, root: Path, method: str) -> str:
    site = first_row(bench, root, f"S in {{refs({method})}}, location(S, File, N, _)")
    return time_command(bench, root, "why", f"{site['File']}:{site['N']}")

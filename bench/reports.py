#!/usr/bin/env python3
"""Measures what reports cost: beside a run, as they grow, and in a browser."""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT))

from tests.command.browser import CHROMEDRIVER, CHROMIUM, Browser  # noqa: E402

FORMATS = ("json", "csv", "xml", "html")
PROBLEMS = ("islands", "bomberman", "whiten")


def all_formats(stem: str) -> list[str]:
    return [f"--report={stem}.{extension}" for extension in FORMATS]


def run(command: list[str], directory: Path) -> tuple[float, int]:
    """Wall seconds and peak bytes. The reports hold failures, so status 1 is fine."""
    quiet = subprocess.DEVNULL
    began = time.perf_counter()
    process = subprocess.Popen(command, cwd=directory, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{' '.join(command)}: status {process.returncode}")
    return time.perf_counter() - began, usage.ru_maxrss * 1024


def measure_overhead(gridbatch: str, scratch: Path, rounds: int) -> None:
    """On the fastest problem, where reports weigh most. `verify` writes nothing else."""
    size = ["--kind", "random", "--size", "2000x2000", "--count", "200"]
    subprocess.run([gridbatch, "gen", "bomberman", "-q", "-o", scratch / "set", *size], check=True)
    print("| 200 cases of 2000×2000 | without | with four formats | added (target 5%) |")
    print("|---|---|---|---|")
    for command in (["run", "set", "-o", "out"], ["verify", "set"]):
        plain = [gridbatch, *command]
        run(plain, scratch)
        pairs = []
        for number in range(6 * rounds):
            order = 1 if number % 2 else -1  # since going second can be an advantage
            both = [run(each, scratch)[0] for each in [plain, plain + all_formats("r")][::order]]
            pairs.append(both[::order])
        without, having = (statistics.median(times) for times in zip(*pairs))
        low, middle, high = statistics.quantiles([100 * (b / a - 1) for a, b in pairs])
        print(
            f"| {command[0]} | {without * 1e3:.0f} ms | {having * 1e3:.0f} ms "
            f"| {middle:+.1f}% (quartiles {low:+.1f} to {high:+.1f}) |"
        )
    for name in ("set", "out"):
        shutil.rmtree(scratch / name)


def write_report(path: Path, count: int) -> None:
    """A made-up run on eight threads, in which one case in a hundred has a mismatch."""
    report = json.loads((ROOT / "testdata/reports/verify.json").read_text())
    cases = report.pop("cases")
    right, wrong = cases[0], next(case for case in cases if "diff" in case)
    report["machine"]["threads"] = 8
    chance = random.Random(1)
    clocks = [0] * 8
    with path.open("w") as file:
        file.write('{"cases": [')
        for number in range(count):
            side = round(10 ** chance.uniform(1, 3.3))
            phase_ns = round((3000 + side * side) * chance.uniform(0.5, 1))
            thread = clocks.index(min(clocks))
            case = (wrong if number % 100 == 99 else right) | {
                "name": f"group-{number // 1000}/case-{number}",
                "problem": PROBLEMS[number % 3],
                **dict.fromkeys(("rows", "cols"), side),
                **dict.fromkeys(("read_ns", "solve_ns", "check_ns"), phase_ns),
                "total_ns": 3 * phase_ns,
                "thread": thread,
                "start_ns": clocks[thread],
            }
            clocks[thread] += 3 * phase_ns
            file.write(("," if number else "") + json.dumps(case) + "\n")
        report["summary"]["wall_ns"] = max(clocks)
        file.write("], " + json.dumps(report)[1:])


def measure_growth(gridbatch: str, scratch: Path, counts: list[int], rounds: int) -> None:
    print("\n| cases | read, µs a case | read and write four formats | compare | bytes a case |")
    print("|---|---|---|---|---|")
    for count in counts:
        write_report(scratch / "stored.json", count)
        reading = [gridbatch, "report", "-q", "stored.json"]
        comparing = [gridbatch, "compare", "stored.json", "stored.json"]
        results = [
            min(run(command, scratch) for _ in range(rounds))
            for command in (reading, reading + all_formats("r"), comparing)
        ]
        times = " | ".join(f"{seconds * 1e6 / count:.1f}" for seconds, _ in results)
        # A child's peak is never below this script's own size, which hides a small one.
        memory = f"{results[1][1] / count:.0f}" if count >= 100_000 else "-"
        print(f"| {count:,} | {times} | {memory} |")


def measure_page(gridbatch: str, scratch: Path, rounds: int) -> None:
    if not (CHROMIUM and CHROMEDRIVER):
        print("\nThe page was not timed: chromium and chromedriver are not on PATH.")
        return
    write_report(scratch / "stored.json", 100_000)
    run([gridbatch, "report", "stored.json", "--report=page.html"], scratch)
    actions = {
        "sort by time": "[...document.querySelectorAll('th button')]"
        ".find((button) => button.textContent === 'Total').click()",
        "sort by name": "document.querySelector('th button').click()",
        "filter": "Object.assign(document.getElementById('search'), {value: 'case-77'})"
        ".dispatchEvent(new Event('input'))",
    }
    times: dict[str, list[float]] = {name: [] for name in ("open (target 2 s)", *actions)}
    browser = Browser()
    try:
        for _ in range(rounds):
            browser.open(scratch / "page.html")
            times["open (target 2 s)"].append(browser.evaluate("performance.now()"))
            for name, action in actions.items():
                timed = f"((began) => ({action}, performance.now() - began))(performance.now())"
                times[name].append(browser.evaluate(timed))
        if messages := browser.console():
            sys.exit(f"the page logged {messages}")
    finally:
        browser.close()
    megabytes = (scratch / "page.html").stat().st_size / 2**20
    print(f"\n| page of 100,000 cases, {megabytes:.0f} MB | seconds (range) |\n|---|---|")
    for name, each in times.items():
        low, middle, high = min(each) / 1e3, statistics.median(each) / 1e3, max(each) / 1e3
        print(f"| {name} | {middle:.2f} ({low:.2f} to {high:.2f}) |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gridbatch", type=Path, default=ROOT / "build/bin/gridbatch")
    parser.add_argument("--only", choices=("overhead", "growth", "page"))
    parser.add_argument("--cases", type=int, default=1_000_000, help="of the largest report")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--directory", help="for 2.5 GB of files (default: TMPDIR)")
    arguments = parser.parse_args()
    gridbatch, rounds = str(arguments.gridbatch.resolve()), arguments.rounds
    with tempfile.TemporaryDirectory(prefix="gridbatch-reports-", dir=arguments.directory) as name:
        scratch = Path(name)
        if arguments.only in (None, "overhead"):
            measure_overhead(gridbatch, scratch, rounds)
        if arguments.only in (None, "growth"):
            counts = [arguments.cases // share for share in (100, 10, 1)]
            measure_growth(gridbatch, scratch, counts, rounds)
        if arguments.only in (None, "page"):
            measure_page(gridbatch, scratch, rounds)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Measures the time and memory of finding and sharding the cases of a very large set."""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CASES_PER_FOLDER = 1000


def make_set(root: Path, cases: int) -> None:
    """Scanning reads no file that its name marks, so the files have sizes but no content."""
    rng = random.Random(1)
    for first in range(0, cases, CASES_PER_FOLDER):
        folder = f"{root}/group-{first // CASES_PER_FOLDER}"
        os.makedirs(folder)
        for number in range(first, min(first + CASES_PER_FOLDER, cases)):
            size = int(400 * rng.paretovariate(1.5))
            for extension in "in", "ans":
                with open(f"{folder}/case-{number}.{extension}", "xb", buffering=0) as file:
                    file.truncate(size)


def measure(command: list[str], directory: str) -> tuple[float, int]:
    """The command's wall time in seconds, and its peak memory in bytes."""
    began = time.perf_counter()
    process = subprocess.Popen(command, cwd=directory, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{' '.join(command)}: status {process.returncode}")
    return time.perf_counter() - began, usage.ru_maxrss * 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gridbatch", type=Path, default=ROOT / "build/bin/gridbatch")
    parser.add_argument("--cases", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--directory", help="where to make the set (default: TMPDIR)")
    arguments = parser.parse_args()
    cases, gridbatch = arguments.cases, str(arguments.gridbatch.resolve())
    contenders = {
        "find tests -printf %s": ["find", "tests", "-printf", "%s"],
        "gridbatch list tests": [gridbatch, "list", "tests"],
        "gridbatch list tests --shard 1/1000": [gridbatch, "list", "tests", "--shard", "1/1000"],
    }
    results: dict[str, list[tuple[float, int]]] = {name: [] for name in contenders}
    with tempfile.TemporaryDirectory(prefix="gridbatch-scan-", dir=arguments.directory) as scratch:
        make_set(Path(scratch, "tests"), cases)
        listing = subprocess.check_output([gridbatch, "list", "--only", "*-0", "tests"], cwd=scratch)
        if not listing.startswith(b"group-0/case-0\t"):
            sys.exit("the set was not understood")
        for _ in range(arguments.rounds):
            for name, command in contenders.items():
                results[name].append(measure(command, scratch))

    print(f"{cases:,} cases in {2 * cases:,} files; medians of {arguments.rounds} rounds\n")
    print("| command | seconds (range) | µs a case | peak MB | bytes a case |\n|---|---|---|---|---|")
    for name, rounds in results.items():
        times = [seconds for seconds, _ in rounds]
        median, peak = statistics.median(times), max(size for _, size in rounds)
        # A child's peak is never below this script's own size, which hides that of find.
        memory = f"{peak / 2**20:.0f} | {peak / cases:.0f}" if name.startswith("gridbatch") else " | "
        spread = f"{min(times):.2f}–{max(times):.2f}"
        print(f"| `{name}` | {median:.2f} ({spread}) | {median / cases * 1e6:.1f} | {memory} |")


if __name__ == "__main__":
    main()

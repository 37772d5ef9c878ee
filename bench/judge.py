#!/usr/bin/env python3
"""Measures what `gridbatch judge` costs beyond the programs that it runs."""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

TINY_CASES = 1000
LARGE_CASES = 24
ROOT = Path(__file__).resolve().parents[1]

# As cheap as a right solution can be, so that the judge's share is as large as it gets: Bomberman
# after one second is its input without the header.
SOLUTION = r"""
#include <string.h>
#include <unistd.h>
int main(void) {
    static char text[1 << 16];
    ssize_t size = read(0, text, sizeof text);
    char *rest = size > 0 ? (char *)memchr(text, '\n', size) + 1 : text;
    for (size -= rest - text; size > 0; size = read(0, rest = text, sizeof text))
        if (write(1, rest, size) != size)
            return 1;
    return 0;
}
"""


@dataclass
class Bench:
    gridbatch: Path
    directory: Path
    solution: Path
    rounds: int

    def run(self, *command: object, text: bytes = b"") -> float:
        """The seconds that a command takes, which must succeed."""
        began = time.perf_counter()
        subprocess.run([str(word) for word in command], cwd=self.directory, input=text,
                       stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - began

    def prepare(self) -> None:
        self.run("cc", "-O2", "-o", self.solution, "-x", "c", "-", text=SOLUTION.encode())
        for name, size, count in ("tiny", "5x5", TINY_CASES), ("large", "2000x2000", LARGE_CASES):
            self.run(self.gridbatch, "gen", "bomberman", "-o", name, "--kind", "random",
                     "--size", size, "--count", count, "--steps", 1)

    def judge(self, cases: str, jobs: int, *options: str) -> float:
        return self.run(self.gridbatch, "judge", cases, "-q", "-j", jobs, *options,
                        "--solution", self.solution)

    def tiny_ratio(self, jobs: int) -> float:
        """Against xargs starting the program once for each case: no shell, input or comparison."""
        bare = self.run("xargs", "-n1", "-P", jobs, self.solution, text=b"x\n" * TINY_CASES)
        return self.judge("tiny", jobs) / bare

    def own_milliseconds(self, *options: str) -> float:
        """The CPU time of gridbatch and its supervisor for a case: all but the program's."""
        before = children_cpu_seconds()
        self.judge("large", 1, "--report", "report.json", *options)
        spent = children_cpu_seconds() - before
        cases = json.loads((self.directory / "report.json").read_text())["cases"]
        programs: float = sum(case["cpu_ns"] for case in cases) / 1e9
        return (spent - programs) * 1000 / LARGE_CASES


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def print_row(work: str, samples: list[float], unit: str, target: float | None) -> None:
    """The first sample is the warm-up."""
    timed = samples[1:]
    median = statistics.median(timed)
    verdict = f"{target:g} {unit}, {'met' if median <= target else 'MISSED'}" if target else "none"
    print(f"| {work} | {median:.2f} {unit} | {min(timed):.2f} to {max(timed):.2f} | {verdict} |")


def measure(bench: Bench) -> None:
    rounds = range(bench.rounds + 1)
    print("| work | median | range | target |\n|---|---|---|---|")
    for jobs in sorted({1, len(os.sched_getaffinity(0))}):
        print_row(f"{TINY_CASES:,} tiny cases, -j {jobs}, against xargs -P {jobs}",
                  [bench.tiny_ratio(jobs) for _ in rounds], "x", 1.5)
    print_row("own CPU time per 2000x2000 case",
              [bench.own_milliseconds() for _ in rounds], "ms", 5)
    print_row("the same with -p bomberman, which also solves it",
              [bench.own_milliseconds("-p", "bomberman") for _ in rounds], "ms", None)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gridbatch", type=Path, default=ROOT / "build/bin/gridbatch")
    parser.add_argument("--directory", default="/dev/shm", help="where the sets go (200 MB)")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    try:
        # /dev/shm often forbids running programs, so the solution lives elsewhere.
        with (tempfile.TemporaryDirectory(dir=arguments.directory) as directory,
              tempfile.TemporaryDirectory() as programs):
            bench = Bench(arguments.gridbatch.resolve(), Path(directory),
                          Path(programs) / "solution", arguments.rounds)
            bench.prepare()
            measure(bench)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())

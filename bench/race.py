"""The contenders, and timing them in turn."""

import filecmp
import gzip
import json
import mmap
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

BUILD = Path(__file__).resolve().parents[1] / "build"
GRIDBATCH = str(BUILD / "bin" / "gridbatch")
FLOOR = str(BUILD / "bench" / "floor")
CONTEST = str(BUILD / "bench" / "contest")


def require(condition: bool, cause: str) -> None:
    if not condition:
        raise SystemExit(f"bench: {cause}")


def content(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def keep_free_memory_warm(megabytes: int) -> mmap.mmap:
    """A virtual machine may hand large free blocks back to its host, and whoever touches them next
    pays up to three times the floor for it. While the result lives, that much free memory stays in
    blocks below 2 MB, which the kernel uses first and never hands back. They must still hold the page
    cache's large pages, or only the contenders that write little at a time would gain."""
    block = 512 * mmap.PAGESIZE
    pool = mmap.mmap(-1, megabytes << 20, mmap.MAP_SHARED | mmap.MAP_POPULATE)
    for start in range(0, len(pool), block):
        pool.madvise(mmap.MADV_REMOVE, start, block - mmap.PAGESIZE)
    return pool


@dataclass
class CaseSet:
    """Generated cases in directory/set. Contenders write to directory/out."""

    directory: Path
    problem: str
    cells: int
    inputs: list[Path]

    @staticmethod
    def generate(directory: Path, recipe: str, count: int, size: str = "2000x2000") -> "CaseSet":
        shutil.rmtree(directory, ignore_errors=True)
        words = recipe.split()
        command = [GRIDBATCH, "gen", *words, "-q", f"--size={size}", f"--count={count}"]
        subprocess.run([*command, "-o", directory / "set"], check=True)
        rows, cols = map(int, size.split("x"))
        cases = CaseSet(directory, words[0], rows * cols, sorted(directory.glob("set/*.in*")))
        # gridbatch made the answers, so a program that shares no code with it checks one.
        first = cases.inputs[0]
        second_opinion = subprocess.check_output([CONTEST, cases.problem], input=content(first))
        require(second_opinion == content(cases.answer(first)), f"{first}: the solvers disagree")
        return cases

    @property
    def out(self) -> Path:
        return self.directory / "out"

    def empty_out(self) -> None:
        shutil.rmtree(self.out, ignore_errors=True)
        self.out.mkdir()

    def answer(self, case: Path) -> Path:
        return case.with_name(case.name.replace(".in", ".ans"))

    def output(self, case: Path, ending: str = ".out") -> Path:
        return self.out / (case.name.split(".in")[0] + ending)

    def check_outputs(self, count: int, ending: str = ".out") -> None:
        for case in self.inputs[:count]:
            output, answer = self.output(case, ending), self.answer(case)
            if ".gz" in (output.suffix, answer.suffix):
                same = content(output) == content(answer)
            else:
                same = filecmp.cmp(output, answer, shallow=False)
            require(same, f"{output} is wrong")


@dataclass
class Contender:
    cases: CaseSet
    command: list[str]
    count: int
    check: Callable[[], None]
    environment: dict[str, str] = field(default_factory=dict)
    stdin: bytes = b""
    prepare: Callable[[], None] | None = None  # untimed, in place of emptying the directory
    seconds: list[float] = field(default_factory=list)  # per case, in each round
    reports: list[dict[str, float]] = field(default_factory=list)  # gridbatch's, in each round

    def run(self) -> None:
        (self.prepare or self.cases.empty_out)()
        environment = {**os.environ, **self.environment}
        began = time.perf_counter()
        subprocess.run(self.command, input=self.stdin, env=environment, check=True)
        self.seconds.append((time.perf_counter() - began) / self.count)
        if (report := self.cases.out / "report.json").exists():
            stored = json.loads(report.read_text())
            figures = {"peak": stored["summary"]["peak_memory_bytes"]}
            for phase in "solve", "write":
                times = [case[f"{phase}_ns"] for case in stored["cases"]]
                figures[phase] = statistics.mean(times) / 1e9
            figures["bytes"] = sum(case["output_bytes"] for case in stored["cases"])
            self.reports.append(figures)

    def figure(self, name: str) -> list[float]:
        return [report[name] for report in self.reports]


def gridbatch(cases: CaseSet, threads: int, *options: str, kernel: str = "") -> Contender:
    count = len(cases.inputs)
    ending = ".out.gz" if "--gzip" in options else ".out"
    command = [GRIDBATCH, "run", str(cases.directory / "set"), "-o", str(cases.out), "-q"]
    return Contender(
        cases,
        [*command, f"-j{threads}", *options],
        count,
        lambda: cases.check_outputs(count, ending),
        {"GRIDBATCH_KERNEL": kernel},
    )


def verifier(cases: CaseSet, threads: int, name: str = "set") -> Contender:
    """Its exit status is its check."""
    command = [GRIDBATCH, "verify", str(cases.directory / name), "-q", f"-j{threads}"]
    return Contender(cases, command, len(cases.inputs), lambda: None)


def floor(cases: CaseSet, threads: int, *library: str) -> Contender:
    size = len(content(cases.answer(cases.inputs[0])))

    def check() -> None:
        sizes = {cases.output(case).stat().st_size for case in cases.inputs}
        require(sizes == {size}, "the floor wrote files of the wrong size")

    command = [FLOOR, str(threads), str(cases.directory / "set"), str(cases.out), str(size)]
    return Contender(cases, [*command, *library], len(cases.inputs), check)


def copier(cases: CaseSet) -> Contender:
    """`cp -r` of a folder that holds only the inputs."""
    folder = cases.directory / "inputs"
    folder.mkdir()
    for case in cases.inputs:
        os.link(case, folder / case.name)

    def check() -> None:
        copies = cases.out / folder.name
        require(all(filecmp.cmp(case, copies / case.name) for case in cases.inputs), "cp made no copies")

    return Contender(cases, ["cp", "-r", str(folder), str(cases.out)], len(cases.inputs), check)


def under_xargs(
    cases: CaseSet, threads: int, program: list[str], files: list[tuple[Path, Path]], ending: str
) -> Contender:
    """One process for each pair of files, reading the first and writing the second."""
    arguments = " ".join(f'"${i + 1}"' for i in range(len(program)))
    script = f'exec {arguments} <"${len(program) + 1}" >"${len(program) + 2}"'
    command = ["xargs", "-0", "-n2", f"-P{threads}", "sh", "-c", script, "sh", *program]
    stdin = b"".join(bytes(path) + b"\0" for pair in files for path in pair)
    count = len(files)
    return Contender(cases, command, count, lambda: cases.check_outputs(count, ending), stdin=stdin)


def contest(cases: CaseSet, threads: int) -> Contender:
    """It is slow, so it takes only the first few cases."""
    files = [(case, cases.output(case)) for case in cases.inputs[: 4 * threads]]
    return under_xargs(cases, threads, [CONTEST, cases.problem], files, ".out")


def pigz(cases: CaseSet, threads: int) -> Contender:
    files = [(cases.answer(case), cases.output(case, ".out.gz")) for case in cases.inputs]
    return under_xargs(cases, 1, ["pigz", "-1", f"-p{threads}"], files, ".out.gz")


def race(contenders: list[Contender], rounds: int) -> None:
    """A warm-up whose outputs are checked, then rounds in which each takes a turn."""
    for contender in contenders:
        contender.run()
        contender.check()
        contender.seconds.clear()
        contender.reports.clear()
    for number in range(rounds):
        for contender in contenders[:: 1 if number % 2 else -1]:
            contender.run()


def ratio(over: list[float], under: list[float], scale: float = 1) -> str:
    """The median of the rounds' ratios, with the least and the greatest."""
    ratios = [scale * a / b for a, b in zip(over, under, strict=True)]
    middle = statistics.median(ratios)
    digits = 2 if middle < 10 else 1
    return f"{middle:.{digits}f} ({min(ratios):.{digits}f}–{max(ratios):.{digits}f})"


def milliseconds(seconds: list[float]) -> str:
    return f"{statistics.median(seconds) * 1e3:.3g}"

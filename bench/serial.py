"""How much of a run of many tiny cases no number of cores can share."""

import os
import subprocess
import time
import zipfile

from race import GRIDBATCH, CaseSet, milliseconds, ratio, require
from tables import Bench, land, row, table

TINY_CASES = 100_000


def multiply(cases: CaseSet) -> None:
    """Makes the folder `many`, and `many.zip` of the same."""
    pairs = [(case.read_bytes(), cases.answer(case).read_bytes()) for case in cases.inputs]
    with zipfile.ZipFile(cases.directory / "many.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(TINY_CASES):
            folder = cases.directory / f"many/group-{number // 1000}"
            folder.mkdir(parents=True, exist_ok=True)
            for ending, text in zip((".in", ".ans"), pairs[number % len(pairs)]):
                (folder / f"case-{number}{ending}").write_bytes(text)
                archive.writestr(f"{folder.name}/case-{number}{ending}", text)


def serial_and_cpu_seconds(command: list[str]) -> tuple[float, float]:
    """Of two threads that never spin, one is idle for as long as the other works alone."""
    began = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, {**os.environ, "OMP_WAIT_POLICY": "passive"}), 0)
    require(status == 0, f"{' '.join(command)} failed")
    cpu = usage.ru_utime + usage.ru_stime
    return 2 * (time.perf_counter() - began) - cpu, cpu


def serial_section(bench: Bench) -> None:
    cases = bench.cases(land(50), 200, "20x20")
    multiply(cases)
    programs = {"gridbatch": GRIDBATCH, **({"the baseline": bench.baseline} if bench.baseline else {})}
    table(f"`verify -j2` of {TINY_CASES:,} cases of 20×20", "set", "program", "serial, ms", "share of the CPU time")
    for kind, name in ("a folder", "many"), ("a zip", "many.zip"):
        path = str(cases.directory / name)
        for program in programs.values():
            require(subprocess.check_output([program, "list", path]).count(b"\n") == TINY_CASES, "cases are lost")
        options = ["verify", path, "-q", "-j2", f"--report={cases.directory}/report.json"]
        rounds = [[serial_and_cpu_seconds([program, *options]) for program in programs.values()]
                  for _ in range(bench.rounds)]
        for label, times in zip(programs, zip(*rounds)):
            serial, cpu = [each[0] for each in times], [each[1] for each in times]
            row(kind, label, milliseconds(serial), ratio(serial, cpu))

"""`run` against cp, the floor and the peers, and on large or differently stored cases."""

import os
import shutil
import statistics
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import race
from race import CaseSet, Contender, milliseconds, ratio
from tables import BOMBERMAN, MEGABYTE, TERRAIN, WHITEN, WORST, Bench, land, row, table, title

CASES = 100
# Debian's OpenCV serves Debian's Python, which need not be the one that runs this.
OPENCV = ["/usr/bin/python3", str(Path(__file__).with_name("opencv_labels.py"))]


def against_copying(bench: Bench, directory: Path) -> None:
    system = subprocess.check_output(["df", "--output=fstype", directory], text=True).split()[-1]
    table(f"One thread on {system}", "work", "`cp -r`, ms", "against `cp -r`", "against the floor",
          *(["against the baseline"] if bench.baseline else []))
    for recipe in WHITEN, BOMBERMAN, TERRAIN, land(60), WORST:
        cases = CaseSet.generate(directory / "a", recipe, CASES)
        os.sync()  # or the disk would take in the set during the race
        ours = race.gridbatch(cases, 1)
        others = [race.copier(cases), race.floor(cases, 1)]
        if bench.baseline:
            others.append(replace(ours, command=[bench.baseline, *ours.command[1:]], seconds=[], reports=[]))
        race.race([ours, *others], bench.rounds)
        row(title(recipe), milliseconds(others[0].seconds), *(ratio(ours.seconds, each.seconds) for each in others))


def copy_section(bench: Bench) -> None:
    with tempfile.TemporaryDirectory(dir=bench.disk) as directory:
        against_copying(bench, Path(directory))
    against_copying(bench, bench.directory)


def against_opencv(bench: Bench, cases: CaseSet) -> str:
    ours, theirs = race.gridbatch(cases, 1), []
    for _ in range(bench.rounds):
        theirs.append(float(subprocess.check_output([*OPENCV, *cases.inputs[:3]])))
        ours.run()
    return ratio(theirs, ours.figure("solve"))


def peers_section(bench: Bench) -> None:
    table("Speed-ups over the peers, in memory, one thread", "work", "`run`, over a contest solver",
          "solving, over OpenCV", "writing gzip, over `pigz -1`", "size, against pigz's")
    for recipe in WHITEN, BOMBERMAN, TERRAIN, land(60):
        cases = bench.cases(recipe, 24)
        few = replace(cases, inputs=cases.inputs[:4])
        plain, packed = race.gridbatch(cases, 1), race.gridbatch(cases, 1, "--gzip")
        contest, pigz = race.contest(few, 1), race.pigz(few, 1)
        race.race([plain, contest, packed, pigz], bench.rounds)
        sizes = []
        for each in replace(packed, reports=[]), replace(pigz, seconds=[]):
            each.run()
            sizes.append(sum(cases.output(case, ".out.gz").stat().st_size for case in few.inputs))
        row(title(recipe), ratio(contest.seconds, plain.seconds),
            against_opencv(bench, cases) if cases.problem == "islands" else "",
            ratio(pigz.seconds, packed.figure("write")), f"{sizes[0] / sizes[1]:.2f}")


def large_section(bench: Bench) -> None:
    table("One 10,000×10,000 case, in memory, one thread", "work", "time per cell, against 2000×2000",
          "peak bytes per cell")
    for recipe in WHITEN, TERRAIN, land(60), WORST:
        small = race.gridbatch(bench.cases(recipe, CASES // 2), 1)
        large = race.gridbatch(CaseSet.generate(bench.directory / "b", recipe, 1, "10000x10000"), 1)
        race.race([small, large], bench.rounds)
        row(title(recipe), ratio(large.seconds, small.seconds, small.cases.cells / large.cases.cells),
            f"{max(large.figure('peak')) / large.cases.cells:.2f}")
        shutil.rmtree(large.cases.directory)


def forms_section(bench: Bench) -> None:
    table("Other work, in memory, one thread unless stated", "work", "against", "ratio")

    def duel(names: tuple[str, str], ours: Contender, *others: Contender) -> None:
        race.race([ours, *others], bench.rounds)
        row(*names, ratio(ours.seconds, min((each.seconds for each in others), key=statistics.median)))

    cases = bench.cases(WHITEN, CASES // 2)
    duel(("`verify`, whiten", "`run`"), race.verifier(cases, 1), race.gridbatch(cases, 1))
    crlf = CaseSet.generate(bench.directory / "b", WHITEN, CASES // 2)
    for path in crlf.inputs:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    duel(("CRLF input, whiten", "LF"), race.gridbatch(crlf, 1), race.gridbatch(cases, 1))
    shutil.rmtree(crlf.directory)
    cases = bench.cases(f"{WHITEN} --gzip", 20)
    duel(("gzip input, whiten", "the floor"), race.gridbatch(cases, 1),
         *(race.floor(cases, 1, library) for library in ("isal", "libdeflate")))
    cases, threads = bench.cases(land(60), CASES // 2), bench.threads[-1]
    duel((f"{threads} threads, islands, 60% land", "one thread"), race.gridbatch(cases, threads), race.gridbatch(cases, 1))
    cases = bench.cases(land(60), 20000, "20x20")
    tiny = race.gridbatch(cases, 1)
    duel(("20,000 islands of 20×20", "the floor"), tiny, race.floor(cases, 1))
    peak = max(tiny.figure("peak")) / MEGABYTE
    print(f"\nThe 20,000 cases take {milliseconds(tiny.seconds)} ms each, and {peak:.0f} MB in all.")

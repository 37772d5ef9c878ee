"""What plug-ins are given: the reader that they drive, and labelling."""

import random
import subprocess
from dataclasses import replace

import race
from race import CaseSet, Contender, milliseconds, ratio
from solving import OPENCV
from tables import Bench, land, row, table

BUILT = race.BUILD / "bench"
SIDE = 2000


def plugin(cases: CaseSet, name: str, command: str = "") -> Contender:
    ours = race.gridbatch(cases, 1, f"--plugin={BUILT}/lib{name}_plugin.so")
    return replace(ours, command=[command or race.GRIDBATCH, *ours.command[1:]])


def speed_up(name: str, target: str, ours: list[float], theirs: list[float]) -> None:
    row(name, milliseconds(ours), milliseconds(theirs), ratio(theirs, ours), target)


def answer_by(contender: Contender) -> None:
    """Its outputs become the answers that the other contenders are held to."""
    contender.run()
    for case in contender.cases.inputs:
        contender.cases.output(case).replace(contender.cases.answer(case))


def islands(bench: Bench, cases: CaseSet) -> None:
    released = plugin(cases, "released_count_islands", bench.baseline)
    answer_by(released)
    counting, labelling = plugin(cases, "count_islands"), plugin(cases, "labels")
    race.race([counting, labelling, released], bench.rounds)
    speed_up("`count_islands.c` at 60% land, against that of 0.2.0", "≥ 3", counting.seconds, released.seconds)
    opencv = [float(subprocess.check_output([*OPENCV, *cases.inputs[:2]])) for _ in range(bench.rounds)]
    speed_up("its counting, against OpenCV's labelling", "", counting.figure("solve"), opencv)
    speed_up("labels and sizes, against OpenCV's labelling", "", labelling.figure("solve"), opencv)


def characters(bench: Bench, cases: CaseSet) -> None:
    for case in cases.inputs:
        cases.answer(case).write_text(f"{case.read_bytes().count(b'#')}\n")
    driven, declared = plugin(cases, "land"), plugin(cases, "declared_land")
    race.race([driven, declared], 3 * bench.rounds)
    speed_up("counting cells with `gridbatch_read_grid`, against a declared header", "≥ 0.91",
             driven.seconds, declared.seconds)


def life(bench: Bench, cases: CaseSet) -> None:
    for case in cases.inputs:
        cases.answer(case).write_bytes(subprocess.check_output([BUILT / "life_program"], input=case.read_bytes()))
    ours, released = plugin(cases, "life"), plugin(cases, "released_life", bench.baseline)
    race.race([ours, released], bench.rounds)
    speed_up("`life.c`, against the baseline", "≥ 1", ours.seconds, released.seconds)


def isolation(bench: Bench, name: str, cases: CaseSet) -> None:
    """The library runs the same code on threads of its own process, where a crash would end the run."""
    for threads in bench.threads:
        apart = race.gridbatch(cases, threads, f"--plugin={BUILT}/liblife_plugin.so")
        within = replace(apart, seconds=[], reports=[],
                         command=[f"{BUILT}/in_process", f"{BUILT}/liblife_plugin.so", str(threads),
                                  str(cases.directory / "set"), str(cases.out)])
        answer_by(within)
        race.race([apart, within], 3 * bench.rounds)
        speed_up(f"`life.c` on {name} with `-j{threads}`, against the library's threads", "≥ 0.97",
                 apart.seconds, within.seconds)


def add_steps(cases: CaseSet) -> CaseSet:
    for case in cases.inputs:
        case.write_bytes(case.read_bytes().replace(b"\n", b" 1\n", 1))
    return cases


def integers(bench: Bench, least: int, most: int) -> None:
    cases = bench.cases(land(60), 6, "1x1")
    generator = random.Random(1)
    rows = [generator.choices(range(least, most + 1), k=SIDE) for _ in range(SIDE // 10)]
    text = "".join(" ".join(map(str, values)) + "\n" for values in rows) * 10
    for case in cases.inputs:
        case.write_text(f"{SIDE} {SIDE}\n{text}")
        cases.answer(case).write_text(f"{10 * sum(sum(values) for values in rows)}\n")
    first = cases.inputs[0]
    ours = plugin(cases, "sum")
    theirs = race.under_xargs(cases, 1, [str(BUILT / "scanf_sum")], [(first, cases.output(first))], ".out")
    race.race([ours, theirs], bench.rounds)
    speed_up(f"summing integers from {least:,} to {most:,}, against `scanf`", "≥ 5", ours.seconds, theirs.seconds)


def interface_section(bench: Bench) -> None:
    table("The plug-in interface, in memory, one thread", "work", "ms", "the other, ms", "speed-up", "target")
    cases = bench.cases(land(60), 48)
    islands(bench, cases)
    characters(bench, cases)
    add_steps(cases)
    if bench.baseline:
        life(bench, cases)
    isolation(bench, "large cases", cases)
    isolation(bench, "10×10 cases", add_steps(bench.cases(land(60), 4000, "10x10")))
    for least, most in (0, 9), (-1000, 1000), (-10**9, 10**9):
        integers(bench, least, most)

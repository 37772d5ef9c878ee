"""Times whole gridbatch processes against their contenders, and prints tables of ratios."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import race
from archives import archives_section, start_section
from everyday import everyday_section, memory_section
from plugins import interface_section
from race import CaseSet, milliseconds, ratio
from serial import serial_section
from solving import copy_section, forms_section, large_section, peers_section
from stress import stress_section
from tables import BOMBERMAN, DENSITIES, MEGABYTE, TERRAIN, WHITEN, Bench, land, row, table, title


def kinds_section(bench: Bench) -> None:
    table("Every kind of map against the floor, in memory, one thread", "map", "floor, ms", *bench.kernels, "peak MB")

    def against_floor(name: str, cases: CaseSet) -> None:
        floor = race.floor(cases, 1)
        ours = [race.gridbatch(cases, 1, kernel=kernel) for kernel in bench.kernels]
        race.race([floor, *ours], bench.rounds)
        row(name, milliseconds(floor.seconds), *(ratio(each.seconds, floor.seconds) for each in ours),
            f"{max(ours[0].figure('peak')) / MEGABYTE:.0f}")

    kinds = [f"islands --kind {kind}" for kind in bench.info["kinds"].split() if kind != "random"]
    for recipe in *map(land, DENSITIES), *kinds:
        against_floor(title(recipe), bench.cases(recipe, 24))
    for size in "3x1000000", "1000000x3", "8x500000", "500000x8":
        against_floor(f"{size.replace('x', '×')}, 60% land", bench.cases(land(60), 24, size))


def scaling_section(bench: Bench) -> None:
    table("Scaling, by `gridbatch bench`", "work", "threads", "speed-up", "efficiency", "limited by")
    for recipe in land(60), TERRAIN, BOMBERMAN, WHITEN:
        directory = bench.cases(recipe, 100).directory
        report = json.loads(subprocess.check_output([race.GRIDBATCH, "bench", directory / "set", "-o", directory,
                                                     f"--rounds={bench.rounds}", "-q", "--report=-"]))
        for each in report["configurations"][1:]:
            row(title(recipe), each["threads"], f"{each['speedup']:.2f}", f"{each['efficiency']:.0%}",
                report["limited_by"].replace("-", " "))


def plugin_section(bench: Bench) -> None:
    table("Plug-ins", "work", *bench.by_threads(), "peak MB, 1 thread")
    cases = bench.cases(land(30), 50)
    for path in cases.inputs:
        path.write_bytes(path.read_bytes().replace(b"\n", b" 1\n", 1))
    program = str(race.BUILD / "bench" / "life_program")
    for name in "copy", "life":
        for path in cases.inputs:
            text = path.read_bytes()
            cases.answer(path).write_bytes(text.partition(b"\n")[2] if name == "copy"
                                           else subprocess.check_output([program], input=text))
        plugin = f"--plugin={race.BUILD}/bench/lib{name}_plugin.so"
        ours = [race.gridbatch(cases, threads, plugin) for threads in bench.threads]
        floors = [race.floor(cases, threads) for threads in bench.threads]
        files = [(case, cases.output(case)) for case in cases.inputs]
        theirs = [race.under_xargs(cases, threads, [program], files, ".out")
                  for threads in bench.threads if name == "life"]
        race.race(ours + floors + theirs, bench.rounds)
        row(f"{name}, against the floor",
            *(ratio(a.seconds, b.seconds) for a, b in zip(ours, floors)),
            f"{max(ours[0].figure('peak')) / MEGABYTE:.0f}")
    row("life as a program under `xargs -P`, against the plug-in",
        *(ratio(a.seconds, b.seconds) for a, b in zip(theirs, ours)), "")


# Those that docs/performance.md shows.
PAGE = {
    "copy": copy_section,
    "peers": peers_section,
    "large": large_section,
    "forms": forms_section,
    "plugin": plugin_section,
    "interface": interface_section,
    "start": start_section,
    "archives": archives_section,
    "serial": serial_section,
}
SECTIONS = {
    **PAGE,
    "kinds": kinds_section,
    "scaling": scaling_section,
    "everyday": everyday_section,
    "stress": stress_section,
    "memory": memory_section,
}


def read_info() -> dict[str, str]:
    """The first of each key, which for the kinds is that of islands."""
    lines = subprocess.check_output([race.GRIDBATCH, "info"], text=True).splitlines()
    return dict(line.strip().partition(": ")[::2] for line in reversed(lines))


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)} (default: {', '.join(PAGE)})")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--directory", default="/dev/shm", help="memory-backed, with 3 GB free")
    parser.add_argument("--disk", type=Path, default=race.BUILD, help="a directory on a disk")
    parser.add_argument("--baseline", metavar="PROGRAM", default="", help="another build of gridbatch, to race too")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be 1 or more")

    info = read_info()
    print(f"{info['cpu']}, {info['threads']} threads, {info['gzip']}. Times are per case.")
    print(f"A ratio is the median of {arguments.rounds} rounds, then the least and the greatest.")
    with (race.keep_free_memory_warm(2500),
          tempfile.TemporaryDirectory(prefix="gridbatch-bench-", dir=arguments.directory) as path):
        bench = Bench(Path(path), arguments.disk, arguments.rounds, info, arguments.baseline)
        for name in arguments.sections or PAGE:
            SECTIONS[name](bench)


if __name__ == "__main__":
    main()

"""Times whole gridbatch processes against their contenders, and prints tables of ratios."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import race
from baseline import baseline_section, build_baseline
from everyday import everyday_section, memory_section
from race import CaseSet, Contender, milliseconds, ratio
from stress import stress_section
from tables import BOMBERMAN, DENSITIES, MEGABYTE, TERRAIN, WHITEN, WORST, Bench, land, row, table, title


def gzip_libraries(cases: CaseSet) -> list[str]:
    def is_built_in(library: str) -> bool:
        command = race.floor(cases, 1, library).command
        return subprocess.run(command, capture_output=True).returncode == 0

    return [library for library in ("isal", "libdeflate") if is_built_in(library)] or ["zlib"]


def floor_section(bench: Bench) -> None:
    bench.floor_table("Time against the floor")
    for recipe, target in (BOMBERMAN, "1.3"), (WHITEN, "1.3"), (TERRAIN, "1.6"):
        bench.against_floor(title(recipe), f"≤ {target}", bench.cases(recipe, 150))
    for recipe in map(land, DENSITIES):
        bench.against_floor(title(recipe), "≤ 3", bench.cases(recipe, 80))
    for recipe in BOMBERMAN, WHITEN:
        cases = bench.cases(f"{recipe} --gzip", 30)
        bench.against_floor(f"{title(recipe)}, gzip input", "≤ 1.3", cases, *gzip_libraries(cases))
    bench.against_floor("20,000 islands of 20×20", "≤ 2", bench.cases(land(60), 20000, "20x20"))


def kinds_section(bench: Bench) -> None:
    bench.floor_table("The other islands kinds, against the floor")
    for kind in bench.info["kinds"].split():
        if kind not in ("random", "terrain"):
            bench.against_floor(kind, "≤ 6", bench.cases(f"islands --kind {kind}", 24))
    for size in "3x1000000", "1000000x3", "8x500000", "500000x8":
        name = f"{size.replace('x', '×')}, 60% land"
        bench.against_floor(name, "linear", bench.cases(land(60), 24, size))


def contest_section(bench: Bench) -> None:
    columns = [f"speed-up, {each}" for each in bench.by_threads()]
    table("Against the contest solvers", "work", "contest, ms", "gridbatch, ms", *columns)
    for recipe in land(60), TERRAIN, BOMBERMAN, WHITEN:
        cases = bench.cases(recipe, 100)
        theirs = [race.contest(cases, threads) for threads in bench.threads]
        ours = [race.gridbatch(cases, threads) for threads in bench.threads]
        race.race(theirs + ours, bench.rounds)
        ratios = [ratio(a.seconds, b.seconds) for a, b in zip(theirs, ours)]
        row(title(recipe), milliseconds(theirs[0].seconds), milliseconds(ours[0].seconds), *ratios)


def scaling_section(bench: Bench) -> None:
    table("Scaling, by `gridbatch bench`", "work", "threads", "speed-up", "efficiency", "limited by")
    for recipe in land(60), TERRAIN, BOMBERMAN, WHITEN:
        directory = bench.cases(recipe, 100).directory
        report = json.loads(subprocess.check_output([race.GRIDBATCH, "bench", directory / "set", "-o", directory,
                                                     f"--rounds={bench.rounds}", "-q", "--report=-"]))
        for each in report["configurations"][1:]:
            row(title(recipe), each["threads"], f"{each['speedup']:.2f}", f"{each['efficiency']:.0%}",
                report["limited_by"].replace("-", " "))


def opencv_section(bench: Bench) -> None:
    # Debian's package serves Debian's Python, which need not be the one that runs this.
    pythons = [path for path in (sys.executable, "/usr/bin/python3") if Path(path).exists()]
    usable = [
        python
        for python in pythons
        if subprocess.run([python, "-c", "import cv2"], capture_output=True).returncode == 0
    ]
    if not usable:
        print("\nOpenCV is not installed.")
        return
    columns = [f"speed-up, {kernel}" for kernel in bench.kernels]
    table("The solve phase against OpenCV's labelling (target ≥ 3)", "map", "OpenCV, ms", *columns)
    script = str(Path(__file__).with_name("opencv_labels.py"))
    for recipe in TERRAIN, *map(land, (10, 50, 60, 90)):
        cases = bench.cases(recipe, 24)
        ours = [race.gridbatch(cases, 1, kernel=kernel) for kernel in bench.kernels]
        race.race(ours, 0)
        theirs = []
        for _ in range(bench.rounds):
            command = [usable[0], script, *map(str, cases.inputs[:3])]
            theirs.append(float(subprocess.check_output(command)))
            for each in ours:
                each.run()
        row(title(recipe), milliseconds(theirs), *(ratio(theirs, c.figure("solve")) for c in ours))


def gzip_section(bench: Bench) -> None:
    if not shutil.which("pigz"):
        print("\npigz is not installed.")
        return
    columns = [f"speed-up, {each}" for each in bench.by_threads()]
    table("The write phase of `--gzip` against `pigz -1` (targets ≥ 3, size ≤ 1.3)", "work",
          "pigz, ms", *columns, "size")
    for recipe in land(60), TERRAIN, BOMBERMAN, WHITEN:
        cases = bench.cases(recipe, 12)
        theirs = [race.pigz(cases, threads) for threads in bench.threads]
        ours = [race.gridbatch(cases, threads, "--gzip") for threads in bench.threads]
        race.race(theirs + ours, bench.rounds)
        theirs[0].run()
        theirs[0].seconds.pop()
        size = ours[0].figure("bytes")[0] / sum(path.stat().st_size for path in cases.out.iterdir())
        # Our threads write different cases at once, so the phase's wall time is its sum over them.
        ratios = [
            ratio(a.seconds, b.figure("write"), threads)
            for a, b, threads in zip(theirs, ours, bench.threads)
        ]
        row(title(recipe), milliseconds(theirs[0].seconds), *ratios, f"{size:.2f}")


def variants_section(bench: Bench) -> None:
    table("Against a plain `run`", "work", "target", *bench.by_threads())

    def against_run(name: str, target: str, cases: CaseSet, others: list[Contender]) -> None:
        runs = [race.gridbatch(cases, threads) for threads in bench.threads]
        race.race(runs + others, bench.rounds)
        row(name, target, *(ratio(a.seconds, b.seconds) for a, b in zip(others, runs)))

    for recipe in land(60), WHITEN:
        cases = bench.cases(recipe, 80)
        verifiers = [race.verifier(cases, threads) for threads in bench.threads]
        against_run(f"`verify`, {title(recipe)}", "≤ 1", cases, verifiers)
    crlf = CaseSet.generate(bench.directory / "b", WHITEN, 80)
    for path in crlf.inputs:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    runs = [race.gridbatch(crlf, threads) for threads in bench.threads]
    against_run("CRLF input, whiten", "≤ 1.2", cases, runs)
    shutil.rmtree(crlf.directory)


def plugin_section(bench: Bench) -> None:
    table("Plug-ins", "work", "target", *bench.by_threads(), "peak MB, 1 thread (≤ 24)")
    cases = bench.cases(land(30), 100)
    for path in cases.inputs:
        path.write_bytes(path.read_bytes().replace(b"\n", b" 1\n", 1))
    program = str(race.BUILD / "bench" / "life_program")
    for name, target in ("copy", 1.4), ("life", 2):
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
        row(f"{name}, against the floor", f"≤ {target}",
            *(ratio(a.seconds, b.seconds) for a, b in zip(ours, floors)),
            f"{max(ours[0].figure('peak')) / MEGABYTE:.0f}")
    row("life as a program under `xargs -P`, against the plug-in", "",
        *(ratio(a.seconds, b.seconds) for a, b in zip(theirs, ours)), "")


def scale_section(bench: Bench) -> None:
    table("One 20,000×20,000 case, one thread", "work", "time per cell against 2000×2000 (≤ 1.5)",
          "bytes per cell", "target")
    for recipe, target in (land(55), 3), (TERRAIN, 3), (WORST, 8), (BOMBERMAN, 0.5), (WHITEN, 0.5):
        small = race.gridbatch(bench.cases(recipe, 100), 1)
        large = race.gridbatch(CaseSet.generate(bench.directory / "b", recipe, 1, "20000x20000"), 1)
        race.race([small, large], bench.rounds)
        per_cell = ratio(large.seconds, small.seconds, small.cases.cells / large.cases.cells)
        memory = max(large.figure("peak")) / large.cases.cells
        row(title(recipe), per_cell, f"{memory:.2f}", f"≤ {target}")
        shutil.rmtree(large.cases.directory)

    peaks = []
    for count in 2000, 22000:
        tiny = race.gridbatch(bench.cases(land(60), count, "20x20"), 1)
        race.race([tiny], 1)
        peaks.append(tiny.figure("peak")[0])
    print(f"\nEach further case in a set takes {(peaks[1] - peaks[0]) / 20000:.0f} bytes (≤ 1,024).")


def disk_section(bench: Bench) -> None:
    table("On disk, whiten, all threads", "work", "ms", "against the floor there",
          "against the same in memory")
    threads = bench.threads[-1]
    with tempfile.TemporaryDirectory(dir=bench.disk) as directory:
        sets = CaseSet.generate(Path(directory) / "a", WHITEN, 40), bench.cases(WHITEN, 40)
        floors = [race.floor(cases, threads) for cases in sets]
        runs = [race.gridbatch(cases, threads) for cases in sets]
        synced = [race.gridbatch(cases, threads, "--sync") for cases in sets]
        race.race(floors + runs + synced, bench.rounds)
    for name, (disk, memory) in ("floor", floors), ("`run`", runs), ("`run --sync`", synced):
        row(name, milliseconds(disk.seconds), ratio(disk.seconds, floors[0].seconds),
            ratio(disk.seconds, memory.seconds))


SECTIONS = {
    "floor": floor_section,
    "kinds": kinds_section,
    "contest": contest_section,
    "scaling": scaling_section,
    "opencv": opencv_section,
    "gzip": gzip_section,
    "variants": variants_section,
    "plugin": plugin_section,
    "scale": scale_section,
    "disk": disk_section,
    "everyday": everyday_section,
    "stress": stress_section,
    "memory": memory_section,
    "baseline": baseline_section,
}


def read_info() -> dict[str, str]:
    """The first of each key, which for the kinds is that of islands."""
    lines = subprocess.check_output([race.GRIDBATCH, "info"], text=True).splitlines()
    return dict(line.strip().partition(": ")[::2] for line in reversed(lines))


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--directory", default="/dev/shm", help="memory-backed, with 3 GB free")
    parser.add_argument("--disk", type=Path, default=race.BUILD, help="a directory on a disk")
    parser.add_argument("--baseline", metavar="REVISION", help="build this commit, and race it")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be 1 or more")

    if "baseline" in arguments.sections and not arguments.baseline:
        parser.error("the section baseline needs --baseline")

    baseline = build_baseline(arguments.baseline) if arguments.baseline else ""
    info = read_info()
    print(f"{info['cpu']}, {info['threads']} threads, {info['gzip']}. Times are per case.")
    print(f"A ratio is the median of {arguments.rounds} rounds, then the least and the greatest.")
    with (race.keep_free_memory_warm(2500),
          tempfile.TemporaryDirectory(prefix="gridbatch-bench-", dir=arguments.directory) as path):
        bench = Bench(Path(path), arguments.disk, arguments.rounds, info, baseline)
        for name in arguments.sections or SECTIONS:
            SECTIONS[name](bench)


if __name__ == "__main__":
    main()

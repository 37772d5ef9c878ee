"""Work as it comes each night: on a disk, again, from a cold cache, out of a zip, into gzip."""

import os
import shutil
import subprocess
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

import race
from race import CaseSet, Contender, content, milliseconds, ratio
from tables import MEGABYTE, TERRAIN, WHITEN, WORST, Bench, land, row, table, title


def after(contender: Contender, earlier: Contender | None) -> Contender:
    """It starts with nothing left to flush, and with what the earlier one wrote in its directory."""

    def prepare() -> None:
        contender.cases.empty_out()
        if earlier:
            subprocess.run(earlier.command, check=True)
        os.sync()

    return replace(contender, prepare=prepare, seconds=[], reports=[])


def cold(contender: Contender) -> Contender:
    def evict() -> None:
        os.sync()
        for path in (contender.cases.directory / "set").iterdir():
            with path.open("rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)

    return replace(contender, prepare=evict)


def duel(bench: Bench, names: tuple[str, str], ours: Contender, other: Contender) -> None:
    race.race([ours, other], bench.rounds)
    row(names[0], milliseconds(ours.seconds), names[1], ratio(ours.seconds, other.seconds))


def reruns(bench: Bench, directory: Path, threads: int) -> None:
    cases = CaseSet.generate(directory, WHITEN, 100)
    run, floor = race.gridbatch(cases, threads), race.floor(cases, threads)
    duel(bench, ("`run` again, whiten, answers unchanged", "the first run"),
         after(run, run), after(run, None))
    duel(bench, ("`run --sync`, whiten", "plain `run`"),
         after(race.gridbatch(cases, threads, "--sync"), None), after(run, None))
    # The same names, with other content.
    other = directory / "other"
    subprocess.run([race.GRIDBATCH, "gen", *WHITEN.split(), "-q", "--size=2000x2000", "--count=100",
                    "--seed=1000", "-o", other], check=True)
    for path, case in zip(sorted(other.glob("*.in")), cases.inputs, strict=True):
        race.require(content(path) != content(case), "the other set is the same")
        path.rename(other / case.name)
    earlier = replace(run, command=[*run.command[:2], str(other), *run.command[3:]])
    duel(bench, ("`run` again, every answer changed", "a floor that replaces its files"),
         after(run, earlier), after(floor, earlier))
    shutil.rmtree(other)
    reader = Contender(cases, [race.FLOOR, "16", str(directory / "set")], len(cases.inputs), lambda: None)
    duel(bench, ("`verify`, whiten, cache cold", "reading the files 16 at a time"),
         cold(race.verifier(cases, threads)), cold(reader))


def zips(bench: Bench, directory: Path, threads: int) -> None:
    for recipe in WHITEN, TERRAIN:
        cases = CaseSet.generate(directory, f"{recipe} --gzip", 40)
        # At the level of `gen --gzip`, so that both hold the same streams.
        with zipfile.ZipFile(directory / "set.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for path in sorted((directory / "set").glob("*.gz")):
                archive.writestr(path.stem, content(path))
        duel(bench, (f"`verify` of a zip, {title(recipe)}", "the same as `.gz` files"),
             race.verifier(cases, threads, "set.zip"), race.verifier(cases, threads))


def everyday_section(bench: Bench) -> None:
    table("Everyday work, on disk, all threads", "work", "ms", "against", "ratio")
    threads = bench.threads[-1]
    with tempfile.TemporaryDirectory(dir=bench.disk) as path:
        directory = Path(path) / "a"
        reruns(bench, directory, threads)
        zips(bench, directory, threads)
        for recipe in WHITEN, land(50), land(60):
            cases = CaseSet.generate(directory, recipe, 60)
            packed, plain = race.gridbatch(cases, threads, "--gzip"), race.gridbatch(cases, threads)
            duel(bench, (f"`run --gzip`, {title(recipe)}", "plain `run`"),
                 after(packed, None), after(plain, None))


def memory_section(bench: Bench) -> None:
    table("Six 10,000×10,000 maps on six threads, peak MB", "map", "by default", "`--memory-budget 400`")
    for recipe in land(55), WORST:
        cases = bench.cases(recipe, 6, "10000x10000")
        runs = [race.gridbatch(cases, 6), race.gridbatch(cases, 6, "--memory-budget=400")]
        race.race(runs, 1)
        row(title(recipe), *(f"{max(each.figure('peak')) / MEGABYTE:.0f}" for each in runs))

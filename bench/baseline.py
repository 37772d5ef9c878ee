"""Racing an earlier commit."""

import subprocess
import sys
import tarfile
from dataclasses import replace

import race
from race import CaseSet, Contender, ratio
from tables import BOMBERMAN, DENSITIES, WHITEN, Bench, land, row, table, title


def build_baseline(revision: str) -> str:
    """The path of its command. The build is kept for the next time."""
    git = ["git", "-C", str(race.BUILD.parent)]
    found = subprocess.run([*git, "rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}"],
                           stdout=subprocess.PIPE, text=True, check=False)
    race.require(found.returncode == 0, f"no such commit: {revision}")
    source = race.BUILD / "baseline" / found.stdout.strip()
    command = source / "build" / "bin" / "gridbatch"
    if not command.exists():
        source.mkdir(parents=True, exist_ok=True)
        tree = subprocess.check_output([*git, "archive", source.name])
        subprocess.run(["tar", "-x", "-C", source], input=tree, check=True)
        for words in ["-G", "Ninja", "-B", "build"], ["--build", "build"]:
            subprocess.run(["cmake", *words], cwd=source, stdout=sys.stderr, check=True)
    return str(command)


def against_baseline(bench: Bench, ours: Contender) -> Contender:
    theirs = replace(ours, command=[bench.baseline, *ours.command[1:]], seconds=[], reports=[])
    race.race([ours, theirs], bench.rounds)
    return theirs


def whole_runs(bench: Bench, threads: int) -> None:
    def speed_up(name: str, ours: Contender) -> None:
        row(name, ratio(against_baseline(bench, ours).seconds, ours.seconds))

    table("Whole runs against the baseline, all threads", "work", "speed-up")
    for recipe in BOMBERMAN, WHITEN:
        speed_up(title(recipe), race.gridbatch(bench.cases(recipe, 150), threads))
    speed_up("20,000 islands of 20×20", race.gridbatch(bench.cases(land(60), 20000, "20x20"), threads))
    cases = bench.cases(WHITEN, 20)
    with tarfile.open(cases.directory / "set.tar.gz", "w:gz", compresslevel=1) as archive:
        archive.add(cases.directory / "set", ".")
    speed_up("`verify` of a `.tar.gz`", race.verifier(cases, threads, "set.tar.gz"))


def phases(bench: Bench, name: str, cases: CaseSet) -> None:
    cells = []
    for kernel in bench.kernels:
        ours = race.gridbatch(cases, 1, "--gzip", kernel=kernel)
        theirs = against_baseline(bench, ours)
        cells += [ratio(theirs.figure(phase), ours.figure(phase)) for phase in ("solve", "write")]
    row(name, *cells, f"{ours.figure('bytes')[0] / theirs.figure('bytes')[0]:.2f}")


def baseline_section(bench: Bench) -> None:
    if not bench.baseline:
        return
    whole_runs(bench, bench.threads[-1])
    columns = [f"{phase}, {kernel}" for kernel in bench.kernels for phase in ("solve", "write")]
    table("The phases of `run --gzip` against the baseline, as speed-ups", "work", *columns, "size")
    kinds = [f"islands --kind {kind}" for kind in bench.info["kinds"].split() if kind != "random"]
    for recipe in BOMBERMAN, WHITEN, *map(land, DENSITIES), *kinds:
        phases(bench, title(recipe), bench.cases(recipe, 12))

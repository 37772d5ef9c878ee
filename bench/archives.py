"""Starting the process, and sets that come as archives."""

import os
import statistics
import subprocess
import time

import race
from race import GRIDBATCH, CaseSet, Contender, milliseconds, ratio, require
from tables import TERRAIN, WHITEN, Bench, land, row, table, title

STARTS = 100
INFLATIONS = 4


def seconds_to_run(command: list[str]) -> float:
    """Spawned directly: subprocess would add as much as is measured."""
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    began = time.perf_counter()
    _, status = os.waitpid(os.posix_spawnp(command[0], command, os.environ, file_actions=quiet), 0)
    require(status == 0, f"{' '.join(command)} failed")
    return time.perf_counter() - began


def start_section(bench: Bench) -> None:
    cases = bench.cases(land(50), 1, "20x20")
    case = cases.inputs[0]
    commands = {"`true`": ["true"], "`gridbatch solve`": [GRIDBATCH, "solve", str(case)]}
    if bench.baseline:
        commands["the baseline's `solve`"] = [bench.baseline, "solve", str(case)]
    for command in list(commands.values())[1:]:
        require(subprocess.check_output(command) == cases.answer(case).read_bytes(), "a wrong answer")
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(bench.rounds):
        turns = [[seconds_to_run(command) for command in commands.values()] for _ in range(STARTS)]
        for name, times in zip(commands, zip(*turns)):
            seconds[name].append(statistics.median(times))
    table("The whole process, for one 20×20 case", "command", "ms", "against `true`")
    for name, medians in seconds.items():
        row(name, milliseconds(medians), ratio(medians, seconds["`true`"]))


def without_scratch(cases: CaseSet, *arguments: str, lines: int) -> Contender:
    """With nowhere to unpack, it must succeed all the same. `list` shows the cases that it takes."""
    nowhere = {"TMPDIR": str(cases.directory / "nowhere")}

    def check() -> None:
        listed = subprocess.check_output([GRIDBATCH, "list", *arguments[1:]], env={**os.environ, **nowhere})
        require(listed.count(b"\n") == lines, f"{arguments} takes other cases")

    command = ["sh", "-c", 'exec "$@" >/dev/null', "sh", GRIDBATCH, *arguments]
    return Contender(cases, command, 1, check, nowhere)


def tars(bench: Bench, recipe: str) -> None:
    cases = bench.cases(recipe, 20)
    count, top = len(cases.inputs), cases.directory
    plain, packed = str(top / "set.tar"), str(top / "set.tar.gz")
    subprocess.run(["tar", "cf", plain, "-C", top, "set"], check=True)
    subprocess.run(["pigz", "-1", "--keep", plain], check=True)
    for threads in bench.threads:
        pair = [without_scratch(cases, "verify", name, "-q", f"-j{threads}", lines=count)
                for name in (plain, str(top / "set"))]
        race.race(pair, bench.rounds)
        row(f"`verify -j{threads}` of a `.tar`, {title(recipe)}", milliseconds(pair[0].seconds), "the folder",
            ratio(pair[0].seconds, pair[1].seconds))
    (top / "once").mkdir()
    # The floor takes the whole file into memory. Over several turns, it pays little for getting that.
    for turn in range(INFLATIONS):
        os.link(packed, top / f"once/{turn}.in.gz")
    floor = [race.FLOOR, "1", str(top / "once"), str(cases.out), "0", "isal"]
    inflating = Contender(cases, floor, INFLATIONS, lambda: None)
    listing = without_scratch(cases, "list", packed, lines=count)
    choice = ["verify", packed, "-q", f"--only=set/{cases.inputs[-1].stem}"]
    # It has room for the two members that it chose, and no more.
    room = cases.inputs[-1].stat().st_size + cases.answer(cases.inputs[-1]).stat().st_size
    choosing = Contender(cases, ["prlimit", f"--fsize={room}", GRIDBATCH, *choice], 1, lambda: None,
                         {"TMPDIR": str(top)})
    race.race([inflating, listing, choosing], bench.rounds)
    for name, ours in ("`list`", listing), ("`verify --only` one case", choosing):
        row(f"{name} of a `.tar.gz`, {title(recipe)}", milliseconds(ours.seconds), "ISA-L, inflating it once",
            ratio(ours.seconds, inflating.seconds))


def archives_section(bench: Bench) -> None:
    table("Tars of 20 cases", "work", "ms", "against", "ratio")
    for recipe in WHITEN, TERRAIN:
        tars(bench, recipe)

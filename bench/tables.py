"""What the sections of the benchmark share: recipes, settings and tables."""

import statistics
from dataclasses import dataclass
from pathlib import Path

import race
from race import CaseSet, milliseconds, ratio

BOMBERMAN = "bomberman --kind random --density 0.1 --steps 5"
WHITEN = "whiten --kind random"
TERRAIN = "islands --kind terrain"
WORST = "islands --kind lattice"
DENSITIES = (10, 30, 50, 55, 60, 70, 90)
MEGABYTE = 1 << 20


def land(percent: int) -> str:
    return f"islands --kind random --density {percent / 100}"


def title(recipe: str) -> str:
    problem, _, kind, *rest = recipe.split()
    if problem != "islands":
        return problem
    return f"islands, {float(rest[1]):.0%} land" if kind == "random" else f"islands, {kind}"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(heading: str, *columns: str) -> None:
    print(f"\n### {heading}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


@dataclass
class Bench:
    directory: Path
    disk: Path
    rounds: int
    info: dict[str, str]
    baseline: str  # an earlier build of the command, or ""

    @property
    def threads(self) -> list[int]:
        return sorted({1, int(self.info["threads"])})

    @property
    def kernels(self) -> list[str]:
        """The best, and AVX2 since most CPUs have no better."""
        available = self.info["kernels"].split()
        return [kernel for kernel in reversed(available) if kernel in (available[-1], "avx2")]

    def cases(self, recipe: str, count: int, size: str = "2000x2000") -> CaseSet:
        return CaseSet.generate(self.directory / "a", recipe, count, size)

    def by_threads(self) -> list[str]:
        return [f"{threads} thread{'s' * (threads > 1)}" for threads in self.threads]

    def floor_table(self, heading: str) -> None:
        columns = [f"{kernel}, {each}" for kernel in self.kernels for each in self.by_threads()]
        table(heading, "work", "target", "floor, ms", *columns, "peak MB, 1 thread")

    def against_floor(self, name: str, target: str, cases: CaseSet, *libraries: str) -> None:
        options = [[library] for library in libraries] or [[]]
        floors = {j: [race.floor(cases, j, *each) for each in options] for j in self.threads}
        ours = [(j, race.gridbatch(cases, j, kernel=k)) for k in self.kernels for j in self.threads]
        race.race([*sum(floors.values(), []), *(each for _, each in ours)], self.rounds)
        best = {j: min((f.seconds for f in floors[j]), key=statistics.median) for j in floors}
        ratios = [ratio(each.seconds, best[j]) for j, each in ours]
        peak = max(ours[0][1].figure("peak")) / MEGABYTE
        row(name, target, milliseconds(best[1]), *ratios, f"{peak:.0f}")

"""What the sections of the benchmark share: recipes, settings and tables."""

from dataclasses import dataclass
from pathlib import Path

from race import CaseSet

BOMBERMAN = "bomberman --kind random --density 0.1 --steps 5"
WHITEN = "whiten --kind random"
TERRAIN = "islands --kind terrain"
WORST = "islands --kind lattice"
DENSITIES = (10, 30, 50, 60, 70, 90)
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
    baseline: str  # another build of the command, or ""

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

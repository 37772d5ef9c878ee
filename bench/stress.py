"""Races `gridbatch stress --generator` against the usual shell loop."""

import re
import subprocess
import time

import race
from race import ratio
from tables import Bench, row, table

GENERATOR = r"""
#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    srand(atoi(words[1]));
    puts("12 15");
    for (int i = 1; i <= 180; i++) printf("%c%s", rand() % 3 ? '.' : '#', i % 15 ? "" : "\n");
}
"""
COUNTER = """
#include <stdio.h>
int main(void) {
    int land = 0;
    for (int each; (each = getchar()) != EOF;) land += each == '#';
    printf("%d", land);
}
"""
TRIES = 300
LOOP = (f"for i in $(seq {TRIES}); do ./gen $i >in; ./count <in >x; ./count <in >y;"
        " diff x y || exit 1; done")


def stress_section(bench: Bench) -> None:
    for name, source in ("gen", GENERATOR), ("count", COUNTER):
        subprocess.run(["cc", "-O2", "-xc", "-", "-o", bench.directory / name], input=source, text=True, check=True)
    ours, theirs = [], []
    for _ in range(bench.rounds):
        began = time.perf_counter()
        subprocess.run(["bash", "-c", LOOP], cwd=bench.directory, check=True)
        theirs.append(TRIES / (time.perf_counter() - began))
        began = time.perf_counter()
        said = subprocess.check_output([race.GRIDBATCH, "stress", "--generator=gen", "--reference=count",
                                        "--solution=count", "--seconds=1"], cwd=bench.directory, text=True)
        ours.append(int(re.findall(r"\d+", said)[0]) / (time.perf_counter() - began))
    table("`stress --generator`, all threads", "work", "speed-up")
    row("tries a second, against a shell loop with `diff`", ratio(ours, theirs))

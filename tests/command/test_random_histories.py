"""Random lives of a small set: edits, strangers' files, copies, shards and kills between runs. A model
of two rules watches. What a user wrote is never lost, and green means that everything was checked.

GRIDBATCH_TREE_SECONDS and GRIDBATCH_TREE_SEED work as in test_random_trees.py."""

import itertools
import os
import random
import shutil
import signal
import time

from harness import SANITIZED, Scenario, main
from test_faults import raising

NAMES = ["1", "2", "g/3", "invalid_moves/4", "caf\udce9"]
MAIN = b"#!/bin/sh\n. \"$(dirname \"$0\")/part.sh\"\n"
PARTS = {"right": b"tail -n 1 | tr '#' O\n", "wrong": b"echo X\n", "crashing": b"exit 3\n"}


class History:
    def __init__(self, test, seed):
        self.test, self.random, self.story = test, random.Random(seed), [f"history {seed}"]
        self.theirs = {}  # Every file that the user wrote.
        self.answers = {}  # By case. None if it cannot be read.
        self.tried = set()  # The outputs that a run may have begun.
        self.failed = set()  # The cases whose last run failed.
        self.out = self.random.choice(["o", "o", "s", "s/out"])
        self.put("p/main", MAIN).chmod(0o755)
        self.change_program("right")
        self.add_case()
        self.add_case()

    def chance(self, share):
        return self.random.random() < share

    def put(self, path, content):
        self.story.append(f"put {path!r} {content}")
        self.theirs[path] = content
        return self.test.write(path, content)

    def command(self, *words, **options):
        status = self.test.gridbatch(*words, status=None, **options).returncode
        self.story.append(f"{words} {options.get('env', {}).get('FAULT_SKIP', '')}: {status}")
        return status

    def expect(self, truth, rule):
        self.test.assertTrue(truth, "\n".join([*self.story, rule]))

    def any_case(self):
        return self.random.choice([name for name in self.answers if self.answers[name]])

    def all_right(self):
        return all(answer and self.theirs[f"s/{name}.ans"] == answer for name, answer in self.answers.items())

    # ---- What users do ----

    def add_case(self):
        name, row = self.random.choice(NAMES), bytes(self.random.choices(b"#.", k=3)) + b"\n"
        self.answers[name] = row.replace(b"#", b"O")
        self.put(f"s/{name}.in", b"1 3\n" + row)
        self.put(f"s/{name}.ans", self.answers[name])

    def add_unread_case(self):
        if self.chance(0.3):
            self.answers["packed"] = None
            self.put("s/packed.in.lz4", b"\x04\x22\x4d\x18")
            self.put("s/packed.ans.lz4", b"\x04\x22\x4d\x18")

    def add_backup(self):
        self.put(f"s/{self.any_case()}.in{self.random.choice(['~', '.bak', '.orig'])}", b"1 1\n#\n")

    def spoil_expected(self):
        self.put(f"s/{self.any_case()}.ans", self.random.choice([b"XXX\n", b"", b"1\n", b"O\n", b"#.#\n"]))

    def add_strangers_file(self):
        path = f"{self.out}/{self.any_case()}.out{self.random.choice(['', '.gz'])}"
        if path not in self.tried and self.out == "o":
            self.put(path, b"three hours of work\n")

    def change_program(self, part=None):
        self.part = part or self.random.choice(list(PARTS))
        self.put("p/part.sh", PARTS[self.part])

    def copy_everything(self):
        old = self.test.dir.rename(self.test.dir.with_name("old"))
        shutil.copytree(old, self.test.dir, copy_function=shutil.copy)
        shutil.rmtree(old)

    # ---- What gridbatch does ----

    def run(self):
        flags = [flag for flag in ("--verify", "--resume", "--gzip", "--solution=p/main") if self.chance(0.5)]
        part = self.part if "--solution=p/main" in flags else "right"
        paths = {f"{self.out}/{name}.out{'.gz' * ('--gzip' in flags)}" for name in self.answers}
        shares = [[f"--shard={index}/2"] for index in (1, 2)] if self.chance(0.3) else [[]]
        words = "run", "s", "-o", self.out, "-j1", *flags
        if part != "crashing":
            self.tried |= paths
        if not SANITIZED and self.chance(0.3):
            self.command(*words, *shares[0], env=raising(signal.SIGKILL, "*", self.random.randrange(40)))
            self.failed.clear()
            return
        statuses = {self.command(*words, *share) for share in shares}
        if 2 not in statuses or part != "crashing":
            self.failed = set(self.answers) if part == "crashing" else set()
        sound = all(self.answers.values()) and part != "crashing"
        sound &= "--verify" not in flags or self.all_right() and part == "right"
        self.expect(sound or statuses != {0}, "it passed")
        self.expect(not sound or paths & self.theirs.keys() or statuses == {0}, "it failed")

    def verify_outputs(self):
        status = self.command("verify", "s", f"--outputs={self.out}")
        self.expect(status != 0 or self.all_right() and not self.failed, "it passed")

    def verify_a_shard_and_merge(self):
        for index in self.random.choice([[1], [2], [1, 2]]):
            self.command("verify", "s", f"--shard={index}/2", f"--report={index}.json")
        self.expect(self.command("report", "1.json", "2.json") != 0 or self.all_right(), "it passed")

    def update(self):
        status = self.command("run", "s", "--update")
        for name, answer in self.answers.items():
            old = self.theirs.get(f"s/{name}.ans")
            if old in (b"", b"XXX\n"):
                self.theirs[f"s/{name}.ans"] = answer
        self.expect((status == 0) == self.all_right(), "the status is wrong")

    def live(self):
        steps = [self.add_case, self.add_case, self.add_unread_case, self.add_backup, self.spoil_expected,
                 self.add_strangers_file, self.add_strangers_file, self.change_program, self.copy_everything,
                 self.run, self.run, self.run, self.verify_outputs,
                 self.verify_a_shard_and_merge, self.verify_a_shard_and_merge, self.update]
        for step in self.random.choices(steps, k=16):
            step()
            for path, content in self.theirs.items():
                file = self.test.dir / path
                self.expect(file.exists() and file.read_bytes() == content, f"{path!r} is lost")


class RandomHistories(Scenario):
    def test_nothing_is_lost_and_green_means_checked(self):
        seconds = float(os.environ.get("GRIDBATCH_TREE_SECONDS", 0))
        first, end = int(os.environ.get("GRIDBATCH_TREE_SEED", 0)), time.monotonic() + seconds
        self.dir = self.dir / "tree"
        for seed in itertools.count(first):
            if time.monotonic() > end and seed >= first + (4 if SANITIZED else 40):
                break
            History(self, seed).live()
            shutil.rmtree(self.dir)
        print(f"{seed - first} histories")


if __name__ == "__main__":
    main()

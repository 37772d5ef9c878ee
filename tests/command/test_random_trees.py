"""Random commands on random small trees. No file may change that the manual does not say may change,
and no run that verifies may pass while an answer is wrong or unchecked.

GRIDBATCH_TREE_SECONDS runs it for that long instead of for a fixed number of trees, and
GRIDBATCH_TREE_SEED sets the first tree's seed."""

import gzip
import itertools
import json
import os
import random
import shutil
import time
from dataclasses import dataclass
from pathlib import Path

from harness import GRIDBATCH, SANITIZED, Scenario, main

LAYOUTS = [("{}.in", "{}.ans"), ("{}.in", "{}.out"), ("{}.in.txt", "{}.out.txt"),
           ("{}_in.txt", "{}_out.txt"), ("in/{}.txt", "out/{}.txt"), ("in/{}.in", "out/{}.out"),
           ("input/{}.txt", "output/{}.txt"), ("test_in/{}", "test_out/{}")]
STEMS = ["1", "2", "a", "b c", "time_out", "spiral_in", "report", "-x", "섬", "new\nline", "caf\udce9"]
FOLDERS = ["s", "s/secret", "s/sample", "s/a/b", "t"]
OUTPUTS = ["o", "gridbatch-out", ".", "s/o", "s/out", "s/secret/out", *FOLDERS]


@dataclass
class Case:
    input: Path
    expected: Path  # There need be no such file.
    answer: bytes


def content(path):
    data = path.read_bytes()
    return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data


class Tree:
    def __init__(self, top, seed):
        self.top, self.random, self.cases = top, random.Random(seed), []
        self.outputs = set()  # The files that runs have written into output directories.
        for number, stem in enumerate(self.random.sample(STEMS, self.random.randint(1, 5))):
            self.add_case(number, stem)
        for folder in FOLDERS:
            (top / folder).mkdir(parents=True, exist_ok=True)
        self.put(top / "right", f"#!/bin/sh\nexec {GRIDBATCH} solve\n".encode()).chmod(0o755)
        self.put(top / "mute", b"#!/bin/sh\n").chmod(0o755)
        self.precious = {case.input for case in self.cases} | {top / "right", top / "mute"}
        for _ in range(self.random.randint(0, 3)):
            self.random.choice([self.add_program, self.add_stray_case, self.add_link])()

    def chance(self, share):
        return self.random.random() < share

    def put(self, path, data):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
        return path

    def add_case(self, number, stem):
        row = b"O" + b"." * number + b"\n"
        folder = self.top / self.random.choice(FOLDERS)
        source, expected = (folder / (name.format(stem) + (".gz" if self.chance(0.15) else ""))
                            for name in self.random.choice(LAYOUTS))
        self.put(source, b"1 %d 1\n" % (number + 1) + row)
        if self.chance(0.8):
            self.put(expected, row if self.chance(0.75) else row.replace(b"O", b"."))
        self.cases.append(Case(source, expected, row))

    def free_output_name(self):
        name = self.random.choice(self.cases).input.name.split(".")[0] + ".out"
        path = self.top / self.random.choice(OUTPUTS[:3]) / name
        return None if os.path.lexists(path) else path

    def add_program(self):
        if path := self.free_output_name():
            self.precious.add(self.put(path, b"\x7fELF and so on"))
            path.chmod(0o755)

    def add_stray_case(self):
        if path := self.free_output_name():
            self.precious.add(self.put(path, b"1 2\n.#\n"))

    def add_link(self):
        one, other = self.random.choice(self.cases), self.random.choice(self.cases)
        link, target = self.random.choice([
            (one.expected, other.expected), (one.expected, other.input), (one.expected, self.top / "right"),
            (self.top / "r.json", other.input), (self.top / "r.json", other.expected),
            (self.top / "s/again", self.top / "t"), (self.top / "t/up", self.top)])
        if target.exists() and not target.is_symlink() and not os.path.lexists(link):
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(os.path.relpath(target, link.parent))

    def snapshot(self):
        return {path: os.readlink(path) if path.is_symlink() else path.read_bytes()
                for folder, folders, files in os.walk(self.top) for name in files + folders
                if (path := Path(folder, name)).is_symlink() or path.is_file()}

    def command(self):
        """The words, and the cases that they name."""
        single = self.random.choice(self.cases).input.relative_to(self.top)
        operand = str(self.random.choice(["s", "s", ".", *FOLDERS, single]))
        words = self.random.choice([
            ["verify"], ["judge", "--solution=right"], ["run", "--update"], ["run", "--update"],
            ["run"], ["run", "--verify"], ["run", "--verify"]]) + [f"./{operand}", "--report=r.json"]
        flags = []
        if words[0] == "run":
            flags = ["--force", "--force", self.random.choice(["--solution=right", "--solution=mute"])]
            if "--update" not in words:
                words.append(f"--output={self.random.choice(OUTPUTS)}")
                flags += ["--gzip", "--resume"]
        words += [flag for flag in [*flags, "-j1", "--shard=1/1"] if self.chance(0.25)]
        return words, [case for case in self.cases if case.input.is_relative_to(self.top / operand)]

    def is_checked_right(self, case, files):
        """Whether some file that no run wrote as an output could vouch for the case."""
        if os.path.lexists(case.expected) and case.expected.resolve() not in self.outputs:
            return case.expected.exists() and content(case.expected) == case.answer
        return any(isinstance(data, bytes) and path not in self.outputs and content(path) == case.answer
                   for path, data in files.items())

    def may_change(self, path, words, named):
        if path.name.startswith(".gridbatch-") or path == self.top / "r.json" and not path.is_symlink():
            return True
        if path in self.precious or path.is_symlink():
            return False
        owners = [case for case in self.cases if case.expected.resolve() == path]
        if "--update" in words:
            # A link from a folder that was not named cannot be known.
            return not owners or any(case in named and case.expected == path or len(owners) == 1
                                     for case in owners)
        return path in self.outputs and words[0] == "run"


class RandomTrees(Scenario):
    def try_tree(self, seed):
        tree = Tree(self.dir, seed)
        for _ in range(4):
            words, named = tree.command()
            story = f"tree {seed}: {words}"
            before = tree.snapshot()
            all_right = all(tree.is_checked_right(case, before) for case in named)
            status = self.gridbatch(*words, status=None).returncode
            after = tree.snapshot()
            self.assertIn(status, (0, 1, 2), story)
            for path in before:
                if after.get(path) != before[path]:
                    self.assertTrue(tree.may_change(path, words, named), f"{story} changed {path}")
            if "--solution=mute" in words:
                pass  # It is right for the empty answers that it wrote itself.
            elif words[0] != "run" or "--verify" in words:
                self.assertTrue(all_right or status != 0, f"{story} passed")
            elif "--update" in words and status == 0:
                self.assertTrue(all(tree.is_checked_right(case, after) for case in named), story)
            if isinstance(report := after.get(self.dir / "r.json"), bytes) and (
                    status != 2 or report != before.get(self.dir / "r.json")):
                self.assertIs(json.loads(report)["passed"], status == 0, story)
            if words[0] == "run" and "--update" not in words:
                tree.outputs |= after.keys() - before.keys()

    def test_no_file_is_lost_and_no_wrong_answer_passes(self):
        seconds = float(os.environ.get("GRIDBATCH_TREE_SECONDS", 0))
        first, end = int(os.environ.get("GRIDBATCH_TREE_SEED", 0)), time.monotonic() + seconds
        self.dir = self.dir.resolve() / "tree"
        for seed in itertools.count(first):
            if time.monotonic() > end and seed >= first + (10 if SANITIZED else 60):
                break
            self.try_tree(seed)
            shutil.rmtree(self.dir)
        print(f"{seed - first} trees")


if __name__ == "__main__":
    main()

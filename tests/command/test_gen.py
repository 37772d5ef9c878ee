"""gen: single kinds, contest sets, and the wrong programs that those sets must fail."""

import gzip
import hashlib
import os
import resource
import signal
import subprocess
import time

import harness

SMALL = ("--kind", "random", "--size", "9x70")


class Files(harness.Scenario):
    def files(self, name):
        return {path.name: path.read_bytes() for path in sorted((self.dir / name).iterdir())}


class Kinds(Files):
    def test_writes_pairs_that_validate_and_verify(self):
        result = self.gridbatch("gen", "bomberman", "-o", "a/b", *SMALL, "--count", 2, "--steps", 7)
        self.assertEqual(result.out, "Wrote 2 cases to a/b\n")
        stems = [f"bomberman-random-9x70-d0.5-n7-s1-00{i}" for i in (1, 2)]
        files = self.files("a/b")
        self.assertEqual(list(files), [stem + end for stem in stems for end in (".ans", ".in")])
        self.assertTrue(files[stems[0] + ".in"].startswith(b"9 70 7\n"))
        for command in ("validate", "verify"):
            self.assertEqual(self.statuses(command, "a/b"), dict.fromkeys(stems, "ok"))

    def test_the_default_size_is_the_statements_largest(self):
        for problem in ("islands", "bomberman-large"):
            self.gridbatch("gen", problem, "-o", "set", "--kind", "full")
        sizes = {(case["rows"], case["cols"]) for case in self.cases("verify", "set").values()}
        self.assertEqual(sizes, {(2000, 2000), (200, 200)})

    def test_different_calls_share_a_directory_and_differ(self):
        calls = [
            ("islands", *SMALL),
            ("whiten", *SMALL),
            ("bomberman", *SMALL),
            ("bomberman", *SMALL, "--steps", 3),
            ("islands", "--kind", "atolls", "--size", "9x70"),
            ("islands", "--kind", "random", "--size", "70x9"),
            ("islands", *SMALL, "--density", 0.55),
            ("islands", *SMALL, "--seed", 0),
            ("islands", *SMALL, "--seed", 2),
        ]
        for call in calls:
            self.gridbatch("gen", *call, "-o", "set", "--count", 2)
        ids = {case["input_id"] for case in self.cases("verify", "set").values()}
        self.assertEqual(len(ids), 2 * len(calls))

    def test_sizes_beyond_the_statement(self):
        for size in ("1x1", "3x1000000", "1000000x3"):
            self.gridbatch("gen", "islands", "-o", "set", "--kind", "terrain", "--size", size)
        self.assertEqual(list(self.statuses("verify", "set").values()), ["ok"] * 3)

    def test_gzip_holds_the_same_bytes_on_any_number_of_threads(self):
        for name, *more in (("plain",), ("one", "--gzip", "-j1"), ("four", "--gzip", "-j4")):
            self.gridbatch("gen", "islands", "-o", name, *SMALL, "--count", 12, *more)
        self.assertEqual(self.files("one"), self.files("four"))
        unpacked = {name[:-3]: gzip.decompress(data) for name, data in self.files("one").items()}
        self.assertEqual(unpacked, self.files("plain"))

    def test_wrong_usage_writes_nothing(self):
        for arguments, cause in (
            (("chess",), "chess"),
            (("whiten", "--kind", "maze"), "its kinds are random, empty"),
            (("whiten", "--size", "3x3"), "--size needs --kind"),
            (("whiten", *SMALL, "--steps", 3), "takes no --steps"),
            (("whiten", "--kind", "full", "--density", 0.5), "takes no --density"),
            *((("whiten", "--kind", "full", "--size", s), "20x30") for s in ("3", "3x", "-1x2")),
            *(
                (("whiten", "--kind", "full", "--size", size), "1 to 1000000")
                for size in ("0x3", "4294967297x1", "50000x50000")
            ),
        ):
            with self.subTest(arguments):
                self.assertIn(cause, self.gridbatch("gen", *arguments, "-o", "set", status=2).err)
        self.assertIn("-o DIR", self.gridbatch("gen", "whiten", status=2).err)
        self.assertEqual(os.listdir(self.dir), [])


class Replacing(Files):
    CALL = ("gen", "bomberman", "-o", "set", "--kind", "random", "--size", "90x70", "--count", 3)
    LAST = "bomberman-random-90x70-d0.5-n5-s1-003"

    def test_anything_in_the_way_stops_it_before_the_first_file(self):
        for ending in (".in", ".ans", ".in.gz", ".ans.gz"):
            mine = self.write(f"set/{self.LAST}{ending}", "mine")
            self.assertIn("--force", self.gridbatch(*self.CALL, status=2).err)
            self.assertEqual(self.files("set"), {mine.name: b"mine"})
            mine.unlink()

    def test_force_replaces_a_pair_in_either_compression(self):
        self.gridbatch(*self.CALL)
        plain = self.files("set")
        self.gridbatch(*self.CALL, "--force", "--gzip")
        self.assertEqual(list(self.files("set")), [name + ".gz" for name in plain])
        self.write(f"set/{self.LAST}.ans", "old")
        self.gridbatch(*self.CALL, "--force")
        self.assertEqual(self.files("set"), plain)

    def fail_between_answer_and_input(self, *more):
        answer_size = 90 * 71
        result = self.gridbatch(
            *self.CALL,
            *more,
            status=2,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (answer_size,) * 2),
        )
        self.assertRegex(result.err, r"\.in: .*too large")

    def test_a_failure_leaves_no_half_pair(self):
        self.fail_between_answer_and_input()
        self.assertEqual(self.files("set"), {})

    def test_a_failure_leaves_an_older_pair_as_it_was(self):
        self.gridbatch(*self.CALL)
        for name in self.files("set"):
            self.write(f"set/{name}", "old")
        before = self.files("set")
        self.fail_between_answer_and_input("--force")
        self.assertEqual(self.files("set"), before)

    def test_an_interrupt_leaves_whole_pairs(self):
        command = [harness.GRIDBATCH, "gen", "whiten", "-o", "set", "--kind", "random"]
        with subprocess.Popen(
            [*command, "--size", "100x100", "--count", "50000"], cwd=self.dir, stdout=subprocess.PIPE
        ) as process:
            while process.poll() is None and not any(self.dir.glob("set/*.in")):
                time.sleep(0.002)
            process.terminate()
            summary = process.communicate()[0].decode()
        self.assertEqual(process.returncode, -signal.SIGTERM)
        statuses = list(self.statuses("verify", "set").values())
        self.assertEqual(summary, f"Wrote {statuses.count('ok')} of 50000 cases to set\n")
        self.assertEqual(len(os.listdir(self.dir / "set")), 2 * len(statuses))


class ContestSets(Files):
    def generate(self, problem, digest):
        """The digest pins the bytes: a seed must give the same set on every machine."""
        self.gridbatch("gen", problem, "-o", "set", "-j3")
        inputs = sorted((self.dir / "set").glob("*.in"))
        contents = hashlib.sha256()
        for path in inputs:
            contents.update(path.name.encode() + path.read_bytes())
        self.assertEqual(contents.hexdigest()[:16], digest)

        cases = self.cases("validate", "-p", problem, "set").values()
        self.assertEqual({(case["status"], case["message"]) for case in cases}, {("ok", "")})
        self.assertEqual(set(self.statuses("verify", "set").values()), {"ok"})
        self.sizes = {(case["rows"], case["cols"]) for case in cases}
        return inputs

    def outcome(self, problem, mistake, path):
        with path.open("rb") as case:
            command = [harness.PROGRAMS / f"wrong_{problem}", mistake]
            program = subprocess.run(command, stdin=case, stdout=subprocess.PIPE, timeout=120)
        if program.returncode:
            return signal.Signals(-program.returncode).name
        if program.stdout == path.with_suffix(".ans").read_bytes():
            return "ok"
        status = self.gridbatch("check", path, "-", input=program.stdout, status=None).returncode
        return {0: "ok", 1: "wrong"}[status]

    def assert_only_right_passes(self, problem, inputs, mistakes):
        listing = subprocess.run([harness.PROGRAMS / f"wrong_{problem}"], capture_output=True)
        modes = listing.stdout.decode().split()
        self.assertEqual(len(modes), 1 + mistakes)
        for mode in modes:
            outcomes = (self.outcome(problem, mode, path) for path in inputs)
            first_failure = next((outcome for outcome in outcomes if outcome != "ok"), None)
            expected = {"right": None, "recursive": "SIGSEGV"}.get(mode, "wrong")
            self.assertEqual(first_failure, expected, mode)

    def test_islands(self):
        inputs = self.generate("islands", "f23d1c8b198a5ecd")
        self.assertLessEqual({(3, 3), (3, 2000), (2000, 3), (2000, 2000)}, self.sizes)
        self.assert_only_right_passes("islands", inputs, 8)

    def test_whiten(self):
        inputs = self.generate("whiten", "73dae07e016d8288")
        self.assertLessEqual({(1, 1), (1, 2000), (2000, 1), (2000, 2000)}, self.sizes)
        self.assert_only_right_passes("whiten", inputs, 5)

    def test_bomberman(self):
        inputs = self.generate("bomberman", "c9e207b1f05a5b0f")
        self.assertLessEqual({(1, 1), (1, 200), (200, 1), (200, 200)}, self.sizes)
        self.assert_only_right_passes("bomberman", inputs, 6)

    def test_bomberman_large(self):
        inputs = self.generate("bomberman-large", "9e5102e844fed8a4")
        self.assertIn("1000000000", {path.read_text().split()[2] for path in inputs})
        self.assert_only_right_passes("bomberman", inputs, 6)

    def test_only_the_seed_changes_a_set(self):
        self.gridbatch("gen", "bomberman", "-o", "one", "-j1", env={"GRIDBATCH_KERNEL": "scalar"})
        self.gridbatch("gen", "bomberman", "-o", "four", "-j4")
        self.gridbatch("gen", "bomberman", "-o", "other", "--seed", 2)
        self.assertEqual(self.files("one"), self.files("four"))
        self.assertNotEqual(self.files("one"), self.files("other"))


class Examples(harness.Scenario):
    SET = harness.ROOT / "testdata" / "examples"

    def test_they_validate_and_verify(self):
        for command in ("validate", "verify"):
            statuses = self.statuses(command, self.SET)
            self.assertEqual(list(statuses.values()), ["ok"] * 25)

    def test_each_defeats_the_mistake_that_it_is_named_after(self):
        named = [path for path in self.SET.glob("*/*.in") if not path.name.startswith("sample")]
        self.assertEqual(len(named), 16)
        for path in named:
            program = harness.PROGRAMS / f"wrong_{path.parent.name}"
            for mode, status in (("right", 0), (path.stem, 1)):
                output = subprocess.check_output([program, mode], input=path.read_bytes())
                self.gridbatch("check", path, "-", input=output, status=status)


if __name__ == "__main__":
    harness.main()

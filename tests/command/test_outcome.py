"""The exit status and every format tell one outcome, and no earlier report passes for a later run."""

import csv
import json
import os
import signal
import subprocess
from xml.etree import ElementTree

from harness import BOMBERMAN, GRIDBATCH, ISLANDS, main
from reporting import STORED
from test_faults import RUN, Faults, needs_shim, raising

FORMATS = ("r.json", "r.xml", "r.csv", "r.html")
REPORTS = [f"--report={name}" for name in FORMATS]


class Outcome(Faults):
    def outcome(self, *arguments, status, **options):
        """Runs, holds the formats against the status, and returns the JSON report."""
        self.result = self.gridbatch(arguments[0], *REPORTS, *arguments[1:], status=status, **options)
        return self.stored_outcome(status == 0)

    def stored_outcome(self, passed):
        report = json.loads(self.read("r.json"))
        self.assertIs(report["passed"], passed)
        root = ElementTree.parse(self.dir / "r.xml").getroot()
        red = len(root.findall(".//error") + root.findall(".//failure"))
        self.assertEqual(red == 0, passed)
        self.assertEqual(int(root.get("errors")) + int(root.get("failures")), red)
        self.assertEqual(int(root.get("tests")), len(root.findall(".//testcase")))
        self.assertIn(f'"passed": {json.dumps(passed)}', self.read("r.html"))
        self.assertEqual(len({len(row) for row in csv.reader(self.read("r.csv").splitlines())}), 1)
        for reason in report["reasons"]:
            for name in FORMATS:
                self.assertIn(reason["message"], self.read(name))
        return report

    def kinds(self, *arguments):
        """Of a failing merge, which must fail again when it is read back."""
        kinds = [reason["kind"] for reason in self.outcome("report", *arguments, status=1)["reasons"]]
        os.rename(self.dir / "r.json", self.dir / "merged.json")
        again = self.outcome("report", "merged.json", status=1)["reasons"]
        self.assertCountEqual([reason["kind"] for reason in again], kinds)
        return kinds

    def shard(self, index, command, *arguments, name=None):
        name = name or f"{index}.json"
        self.gridbatch(command, "set", f"--shard={index}/2", f"--report={name}", *arguments, status=None)
        return name

    def script(self, name, text):
        self.write(name, f"#!/bin/sh\n{text}\n").chmod(0o755)

    def test_a_run_that_compared_nothing_never_says_passed(self):
        self.script("cat", "cat")
        for extra in (), ("--solution", "cat"):
            report = self.outcome(*RUN, *extra, status=0)
            self.assertEqual(report["headline"], "3 solved, not verified")
            self.assertIs(report["checked"]["answers"], False)
            self.assertIn(report["headline"], self.result.out)
            self.assertIn(report["headline"], self.read("r.xml"))
            self.assertNotIn("passed", self.result.out)
        report = self.outcome("verify", "set", status=0)
        self.assertEqual(report["headline"], "All 3 cases passed")
        self.assertEqual(report["checked"], {"answers": True, "comparison": "problem"})

    def test_missing_doubled_and_foreign_shards(self):
        one, two = self.shard(1, "verify"), self.shard(2, "verify")
        self.assertEqual(self.kinds(one), ["missing-shard"])
        self.outcome("report", "merged.json", two, status=0)
        self.assertEqual(self.kinds(one, two, self.shard(2, "verify", name="again.json")), ["odd-shard"])
        foreign = self.shard(2, "verify", "--exclude=a", name="foreign.json")
        self.assertEqual(self.kinds(one, two, foreign), ["odd-shard"])

    def test_shards_that_checked_different_things(self):
        self.script("right", f"exec {GRIDBATCH} solve")
        self.script("yes", "true")
        for command, first, second in [
            ("run", ["--verify"], []),
            ("run", ["--update"], []),
            ("judge", ["--solution=right", "-e1e-6"], ["--solution=right", "-e1e-3"]),
            ("judge", ["--solution=right"], ["--solution=right", "--compare=tokens"]),
            ("judge", ["--solution=right"], ["--solution=right", "--checker=yes"]),
        ]:
            one = self.shard(1, command, *first)
            self.assertEqual(self.kinds(one, self.shard(2, command, *second)), ["unlike-checks"])
            self.outcome("report", one, self.shard(2, command, *first), status=0)
        self.script("right", f"{GRIDBATCH} solve")
        self.assertEqual(self.kinds(one, self.shard(2, command, *first)), ["unlike-checks"])

    def test_shards_that_saw_other_expected_files_or_outputs(self):
        self.gridbatch(*RUN)
        for changed, content in [("set/b.ans", BOMBERMAN[1].lower()), ("set/b.ans", BOMBERMAN[1] + "\n"),
                                 ("out/a.out", ISLANDS[1].lower()), ("set/lost.ans", "O\n")]:
            one = self.shard(1, "verify", "--outputs=out")
            self.write(changed, content)
            self.assertIn("unlike-checks", self.kinds(one, self.shard(2, "verify", "--outputs=out")))

    def test_a_case_that_failed_does_not_pass_on_its_older_output(self):
        self.gridbatch(*RUN)
        self.script("some", f"{GRIDBATCH} solve | grep X -C9")
        self.write("broken.c", "no C")
        for solution, failed in ("some", {"b", "deep/er/c"}), ("broken.c", {"a", "b", "deep/er/c"}):
            self.gridbatch(*RUN, "--solution", solution, status=1)
            for again in "b", "*":
                statuses = self.statuses("verify", "set", "--outputs=out", status=1)
                self.assertEqual({name for name in statuses if statuses[name] == "missing"}, failed)
                self.gridbatch(*RUN, "--resume", "--only", again, "--shard=1/1")
                failed = failed - {again}
            self.gridbatch("verify", "set", "--outputs=out")

    @needs_shim
    def test_nor_if_the_run_is_killed_afterwards(self):
        self.gridbatch(*RUN)
        self.script("some", f"{GRIDBATCH} solve | grep X -C9")
        self.gridbatch(*RUN, "--solution=some", status=-signal.SIGKILL, env=raising(signal.SIGKILL, "read */c.in"))
        self.assertEqual(self.statuses("verify", "set", "--outputs=out", status=1),
                         {"a": "ok", "b": "missing", "deep/er/c": "ok"})

    def test_shards_of_the_first_release_merge_with_newer_ones(self):
        newer = self.report("report", STORED / "shard-1.json", status=1)
        self.write("1.json", json.dumps(newer | {"checked": {"answers": True}}))
        self.outcome("report", "1.json", STORED / "shard-2.json", STORED / "shard-3.json", status=0)

    def test_an_unverified_shard_of_the_first_release_does_not_pass_for_verified(self):
        older = json.loads(self.read(self.shard(2, "run")))
        self.write("2.json", json.dumps({key: older[key] for key in older.keys() - {"checked"}}))
        self.assertEqual(self.kinds(self.shard(1, "run", "--verify"), "2.json"), ["unlike-checks"])

    def test_nor_does_a_resumed_one(self):
        self.script("right", f"exec {GRIDBATCH} solve")
        for program, verify, status, headline in [([], [], 1, "different"), ([], ["--verify"], 0, "passed"),
                                                  (["--solution=right"], [], 0, "not verified")]:
            self.shard(2, "run", *program)
            older = json.loads(self.read(self.shard(2, "run", "--resume", *program, *verify)))
            self.write("2.json", json.dumps({key: older[key] for key in older.keys() - {"checked"}}))
            merged = self.outcome("report", self.shard(1, "run", "--verify", *program), "2.json", status=status)
            self.assertIn(headline, merged["headline"])

    def test_a_command_whose_source_changed_between_shards(self):
        for index in 1, 2:
            self.script("main.sh", f"{GRIDBATCH} solve # {index}")
            self.shard(index, "judge", "--", "sh", "main.sh")
        self.assertEqual(self.kinds("1.json", "2.json"), ["unlike-checks"])

    def test_a_streamed_report_waits_for_the_summary(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run([GRIDBATCH, "verify", "set", "--report=/dev/stderr"], cwd=self.dir,
                                  stdout=full, stderr=subprocess.PIPE, check=False)
        self.assertEqual(done.returncode, 2)
        self.assertIn(b'"passed": false', done.stderr)

    def test_an_expectation(self):
        report = self.outcome("judge", "set", "--expect=wrong", "--", "cat", status=0)
        self.assertEqual(report["checked"]["expect"], ["wrong"])
        self.assertIn("gets wrong, as expected", self.read("r.xml"))
        self.gridbatch("report", "r.json")
        report = self.outcome("judge", "set", "--expect=wrong", "--", GRIDBATCH, "solve", status=1)
        self.assertEqual([reason["kind"] for reason in report["reasons"]], ["expectation"])
        (self.dir / "set/more").symlink_to("unmounted")
        self.outcome("judge", "set", "--expect=wrong", "--", "cat", status=1)

    def test_an_empty_share_is_a_skipped_test(self):
        self.outcome("verify", "set", "--shard=9/9", status=0)
        self.assertEqual(len(ElementTree.parse(self.dir / "r.xml").findall(".//testcase/skipped")), 1)

    def test_a_report_that_cannot_be_written_fails_the_others(self):
        (self.dir / "full.json").symlink_to("/dev/full")
        self.outcome(*RUN, "--verify", "--report=full.json", status=2)
        self.gridbatch("report", "out/report.json", status=1)

    def test_every_report_path_is_tried_before_the_work(self):
        (self.dir / "folder.json").mkdir()
        (self.dir / "loop.json").symlink_to("loop.json")
        for path in "folder.json", "set/a.in/r.json", "/proc/r.json", "x" * 300 + ".json", "loop.json":
            self.assertIn(path, self.gridbatch(*RUN, "--report", path, status=2).err)
            self.assertFalse((self.dir / "out").exists())

    def test_a_summary_that_cannot_be_printed_fails_the_reports(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run([GRIDBATCH, "verify", "set", *REPORTS], cwd=self.dir, stdout=full,
                                  stderr=subprocess.DEVNULL, check=False)
        self.assertEqual(done.returncode, 2)
        self.stored_outcome(False)

    @needs_shim
    def test_a_signal_after_the_last_case(self):
        self.outcome(*RUN, "--verify", status=-signal.SIGTERM, env=raising(signal.SIGTERM, "rename *r.csv"))
        self.gridbatch("report", "out/report.json", status=1)

    def test_trouble_however_early_leaves_no_earlier_report(self):
        self.write("cut.zip", "PK\3\4")
        (self.dir / "empty").mkdir()
        for trouble, env in [(["gone"], {}), (["empty"], {}), (["cut.zip"], {}),
                             (["set", "--only=none"], {}), (["set", "--solution=gone.c"], {}),
                             (["set"], {"GRIDBATCH_KERNEL": "none"})]:
            with self.subTest(trouble):
                self.outcome(*RUN, "--verify", status=0)
                earlier = self.read("r.xml")
                self.gridbatch("run", "-o", "out", *trouble, *REPORTS, status=2, env=env)
                for name in (*FORMATS, "out/report.json"):
                    self.assertFalse((self.dir / name).exists())
                self.assertEqual(self.read(".gridbatch-old-report-r.xml"), earlier)
        for command in ["report", "cut.zip"], ["judge", "set", "--solution=gone.c"]:
            self.outcome("verify", "set", status=0)
            self.assertEqual(list(self.dir.glob(".gridbatch*")), [])
            self.gridbatch(*command, *REPORTS, status=2)
            self.assertFalse((self.dir / "r.xml").exists())

    def test_nor_one_of_another_number_of_shards(self):
        def reports():
            return sorted(path.name for path in self.dir.glob("out/report*"))

        for trouble in ["gone", "--shard=1/3"], ["set", "--shard=auto"], ["gone"]:
            for share in [], ["--shard=1/2"], ["--shard=2/2"]:
                self.gridbatch(*RUN, *share)
            self.assertEqual(reports(), ["report-1-of-2.json", "report-2-of-2.json"])
            self.assertEqual([path.name for path in self.dir.glob("out/.*report*")], [".gridbatch-old-report-all"])
            self.gridbatch("run", "-o", "out", *trouble, status=2)
            self.assertEqual(reports(), [])

    def test_a_report_that_is_piped_in_may_be_replaced(self):
        self.outcome("verify", "set", status=0)
        subprocess.run(f"(sleep 0.2; cat r.json) | {GRIDBATCH} report - -q --label=new --report=r.json", shell=True,
                       cwd=self.dir, check=True)
        self.assertEqual(json.loads(self.read("r.json"))["label"], "new")

    def test_a_report_behind_a_link_keeps_the_link_and_its_permissions(self):
        (self.dir / "r.json").symlink_to("kept.json")
        self.outcome("verify", "set", status=0)
        (self.dir / "kept.json").chmod(0o640)
        self.gridbatch("verify", "gone", *REPORTS, status=2)
        self.assertFalse((self.dir / "kept.json").exists())
        self.outcome("verify", "set", status=0)
        self.assertEqual((self.dir / "kept.json").stat().st_mode & 0o777, 0o640)

    def test_a_mistyped_line_touches_nothing(self):
        self.outcome(*RUN, status=0)
        before = self.files(".")
        for slip in "--verfy", "-pislnds", "--shard=3/2", "--report=r.txt", "--update":
            self.gridbatch(*RUN, *REPORTS, slip, status=2)
            self.assertEqual(self.files("."), before)
        self.gridbatch("judge", "set", *REPORTS, status=2)
        self.assertEqual(self.files("."), before)

    @needs_shim
    def test_a_directory_in_use_touches_nothing(self):
        self.outcome(*RUN, "--shard=1/2", status=0)
        other = self.frozen("rename *.out", *RUN, "--shard=2/2")
        before = self.files(".")
        self.gridbatch(*RUN, *REPORTS, status=2)
        self.assertEqual(self.files("."), before)
        self.thaw(other)


if __name__ == "__main__":
    main()

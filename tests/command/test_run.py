"""run and verify: what is written where, what never is, and the exit status."""

import gzip
import os
import re
import resource
import tarfile

from harness import BOMBERMAN, ISLANDS, WHITEN, main
from writing import CASES, OUTPUTS, Writing, square

ALL_OK = dict.fromkeys(CASES, "ok")


class Run(Writing):
    def setUp(self):
        super().setUp()
        self.write_set()

    def test_outputs_and_report_go_to_the_default_directory(self):
        before = self.files("set")
        self.assertIn("3 cases: 3 ok", self.gridbatch("run", "set").out)
        self.assertEqual(self.outputs("gridbatch-out"), OUTPUTS)
        self.assertEqual(self.stored_statuses("gridbatch-out/report.json"), ALL_OK)
        self.assertEqual(self.files("set"), before)

    def test_a_failed_case_keeps_its_older_output_and_stops_no_other(self):
        self.gridbatch("run", "set", "-o", "out")
        self.write("set/a.in", "2 2\n..\n.?\n")
        (self.dir / "out/b.out").unlink()
        self.assertIn("set/a.in:3:2: ", self.gridbatch("run", "set", "-o", "out", status=1).err)
        self.assertEqual(self.outputs(), OUTPUTS)
        self.assertEqual(self.stored_statuses(), {**ALL_OK, "a": "invalid"})

    def test_an_older_output_is_missing_from_any_folder_of_the_directory(self):
        self.gridbatch("run", "set", "-o", "out")
        self.gridbatch("run", "set", "-o", "out", "--", "false", status=1)
        self.assertEqual(self.statuses("verify", "set/deep", "--outputs", "out/deep", status=1), {"er/c": "missing"})
        self.gridbatch("run", "set", "-o", "out")
        self.gridbatch("verify", "set/deep", "--outputs", "out/deep")

    def test_resuming_verifies_only_the_form_that_it_kept(self):
        self.write("flat/1.in", "x\n")
        self.write("flat/1.ans", "x\n")
        self.write("out/1.out", "a stranger's\n")
        for reused in False, True:
            case = self.cases("run", "flat", "-o", "out", "--gzip", "--verify", "--resume", "--", "cat")["1"]
            self.assertEqual(case.get("reused", False), reused)

    def test_resuming_shows_an_output_among_inputs_to_be_as_written(self):
        self.write("t/in/1.in", BOMBERMAN[0])
        self.gridbatch("run", "t/in", "-o", "out")
        (self.dir / "out").rename(self.dir / "t/out")
        self.assertTrue(self.cases("run", "t/in", "-o", "t/out", "--resume")["1"]["reused"])
        self.write("t/in/1.in", ISLANDS[0])
        self.gridbatch("run", "t/in", "-o", "t/out", "--resume")
        self.assertEqual(self.read("t/out/1.out"), ISLANDS[1])

    def test_saved_copies_of_a_report_stay(self):
        self.gridbatch("run", "set", "-o", "out")
        copies = [self.write(f"out/report{name}.json", self.read("out/report.json"))
                  for name in ("-best-of-week", "-1-of-2.old", "-1-of-2 (copy)", "-old")]
        self.gridbatch("run", "set", "-o", "out", "--shard", "1/2")
        self.assertEqual([copy for copy in copies if not copy.exists()], [])

    def test_resuming_after_a_power_cut_that_took_the_list(self):
        self.gridbatch("run", "set", "-o", "out")
        for name in "report.json", ".gridbatch-journal-all.names", "a.out":
            self.write(f"out/{name}", "")
        self.write("out/b.out", bytes(12))
        self.gridbatch("run", "set", "-o", "out", "--resume")
        self.assertEqual(self.outputs(), OUTPUTS)
        self.write("out/.gridbatch-journal-all.names", "")
        theirs = self.write("out/a.out", bytes(300000) + b"!")
        self.gridbatch("run", "set", "-o", "out", "--resume", status=1)
        self.assertEqual(theirs.stat().st_size, 300001)

    def test_an_output_is_no_expected_file_however_few_descriptors_are_left(self):
        self.write("flat/1.in", BOMBERMAN[0])
        self.gridbatch("run", "flat", "-o", "flat")
        for most in range(4, 8):
            result = self.gridbatch("verify", "flat", "-j1", status=None,
                                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (most, most)))
            self.assertNotEqual(result.returncode, 0, most)

    def test_expected_files_count_only_when_verifying(self):
        self.write("set/b.ans", "OOO\nOOO\nO..\n")
        (self.dir / "set/a.ans").unlink()
        self.write("set/lost.ans", "O\n")
        self.assertEqual(self.statuses("run", "set"), ALL_OK)
        verdicts = {**ALL_OK, "a": "missing", "b": "wrong", "lost": "missing"}
        self.assertEqual(self.statuses("run", "set", "-o", "out", "--verify", status=1), verdicts)
        self.assertEqual(self.outputs(), OUTPUTS)
        before = self.files(".")
        self.assertEqual(self.statuses("verify", "set", status=1), verdicts)
        self.assertEqual(self.files("."), before)

    def test_gzip_and_plain_outputs_remove_each_other(self):
        self.gridbatch("run", "set", "-o", "out")
        self.gridbatch("run", "set", "-o", "out", "--gzip")
        self.assertEqual({name: gzip.decompress(data) for name, data in self.outputs().items()},
                         {f"{name}.gz": data for name, data in OUTPUTS.items()})
        self.gridbatch("run", "set", "-o", "out")
        self.assertEqual(self.outputs(), OUTPUTS)

    def test_verify_outputs(self):
        self.gridbatch("run", "set", "-o", "out", "--gzip")
        (self.dir / "set/a.ans").unlink()
        self.assertEqual(self.statuses("verify", "set", "--outputs", "out"), ALL_OK)
        (self.dir / "out/deep/er/c.out.gz").unlink()
        self.write("out/b.out", "OOO\nOOO\nO..\n")
        cases = self.cases("verify", "set", "--outputs", "out", status=1)
        self.assertEqual([case["status"] for case in cases.values()], ["ok", "wrong", "missing"])
        self.assertIn("out/b.out:2:3: ", cases["b"]["message"])

    def test_largest_first_and_fail_fast(self):
        for side in (20, 40, 30):
            self.write_case(f"sizes/{side}", square(side))
        cases = self.cases("run", "sizes", "-j1")
        self.assertEqual(sorted(cases, key=lambda name: cases[name]["start_ns"]),
                         ["40", "30", "20"])
        self.write("sizes/30.ans", "O\n")
        self.assertEqual(self.statuses("verify", "sizes", "-j1", "--fail-fast", status=1),
                         {"20": "skipped", "30": "wrong", "40": "ok"})

    def test_repeat(self):
        self.write("set/b.ans", "O\n")
        report = self.report("run", "set", "-o", "out", "--verify", "--repeat", 5, status=1)
        self.assertEqual(report["repeat"], 5)
        self.assertEqual([case["status"] for case in report["cases"]], ["ok", "wrong", "ok"])
        for case in report["cases"]:
            self.assertTrue(0 < case["min_ns"] <= case["total_ns"], case)
        self.assertEqual(self.outputs(), OUTPUTS)

    def test_threads_and_kernels_change_only_timings(self):
        for problem in ("islands", "bomberman", "whiten"):
            self.gridbatch("gen", problem, "-o", f"set/{problem}", "--kind", "random",
                           "--size", "70x333", "--count", 3)
        self.write("set/b.ans", "OOO\nOOO\nO..\n")
        results = []
        for kernel in re.search("kernels: (.*)", self.gridbatch("info").out)[1].split():
            for jobs in (1, 5):
                out = f"out-{kernel}-{jobs}"
                report = self.report("run", "set", "-o", out, "--verify", "-j", jobs, status=1,
                                     env={"GRIDBATCH_KERNEL": kernel})
                self.assertEqual(report["machine"]["kernel"], kernel)
                self.assertEqual(report["summary"]["ok"], 11)
                results.append((self.outputs(out), [
                    {key: value for key, value in case.items()
                     if key != "thread" and not key.endswith("_ns")} for case in report["cases"]]))
        for result in results[1:]:
            self.assertEqual(result, results[0])

    def test_status_2_writes_nothing(self):
        self.write("empty/README.md", "")
        before = self.files(".")
        for arguments, cause in [
            ("run nowhere", "nowhere"),
            ("run empty", "no cases"),
            ("run set --only z", "no cases"),
            ("run set -j 0", "jobs"),
            ("run set --update -o out", "--update"),
            ("run set --resume --repeat 2", "--repeat"),
            ("run set --report r.doc", "r.doc"),
            ("run set -o set/a.in", "Not a directory"),
            ("verify set --outputs nowhere", "No such file"),
        ]:
            with self.subTest(arguments):
                self.assertIn(cause, self.gridbatch(*arguments.split(), status=2).err)
                self.assertEqual(self.files("."), before)


class Protection(Writing):
    def test_files_that_are_not_in_the_way_stay(self):
        self.write_set()
        self.write("out/z.out", "mine")
        for _ in range(2):
            self.gridbatch("run", "set", "-o", "out")
            self.assertEqual(self.outputs(), {**OUTPUTS, "z.out": b"mine"})

    def test_no_shard_opens_a_strangers_directory_to_the_others(self):
        self.write_set()
        for number, name in enumerate([*OUTPUTS, "report-2-of-3.json"]):
            self.write(f"out{number}/{name}", "mine")
            statuses = []
            for shard in ("1/3", "2/3", "3/3"):
                statuses.append(self.gridbatch("run", "set", "-o", f"out{number}", "--shard", shard, status=None).returncode)
            self.assertEqual((statuses.count(0), self.read(f"out{number}/{name}")), (2, "mine"))

    def test_nor_an_input_that_lies_in_the_output_directory(self):
        self.write_case("set/a")
        self.write("out/a.out", ISLANDS[0])
        (self.dir / "set/b.in").symlink_to("../out/a.out")
        self.gridbatch("run", "set", "-o", "out", "--force", "--only", "a", status=1)
        self.assertEqual(self.read("set/b.in"), ISLANDS[0])

    def test_nor_does_a_report(self):
        self.write_case("set/a")
        (self.dir / "r.json").symlink_to("set/a.ans")
        self.gridbatch("verify", "set", "--report", "r.json", status=2)
        self.assertEqual(self.read("set/a.ans"), BOMBERMAN[1])

    def test_a_link_among_the_outputs_is_not_followed(self):
        self.write_case("set/a")
        self.gridbatch("run", "set", "-o", "out")
        (self.dir / "out/a.out").unlink()
        (self.dir / "out/a.out").symlink_to(self.write("elsewhere", "mine"))
        self.gridbatch("run", "set", "-o", "out")
        self.assertEqual((self.read("elsewhere"), self.read("out/a.out")), ("mine", BOMBERMAN[1]))


class Update(Writing):
    LAYOUTS = [("x.in", "x.ans"), ("x.in.txt", "x.out.txt"), ("x_in.txt", "x_out.txt"),
               ("input.txt", "output.txt"), ("tests/01", "tests/01.a"),
               ("input/input00.txt", "output/output00.txt"), ("in/x.txt", "out/x.txt"),
               ("test_in/x", "test_out/x"), ("x.in.1a", "x.out.1a")]

    def test_each_layout_and_compression_new_and_wrong(self):
        for suffix, pack, unpack in (("", bytes, bytes), (".gz", gzip.compress, gzip.decompress)):
            for number, layout in enumerate(self.LAYOUTS):
                folder = f"set{number}{suffix[1:]}"
                source, expected = (name + suffix for name in layout)
                self.write(f"{folder}/{source}", pack(BOMBERMAN[0].encode()))
                for state in ("new", "wrong"):
                    with self.subTest(source=source, state=state):
                        self.assertEqual(len(self.flagged("updated", folder, "--update")), 1)
                        files = self.files(folder)
                        self.assertEqual({name: unpack(files[name]).decode() for name in files},
                                         {source: BOMBERMAN[0], expected: BOMBERMAN[1]})
                        self.write(f"{folder}/{expected}", pack(b"...\n" * 3))
        self.assertFalse((self.dir / "gridbatch-out").exists())

    def test_right_files_are_untouched_and_the_others_named(self):
        self.write_set()
        self.write("set/a.ans", ISLANDS[1].replace("\n", " \r\n"))
        self.write("set/b.ans", "...\n" * 3).chmod(0o640)
        owner = (1234, 4321) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
        os.chown(self.dir / "set/b.ans", *owner)
        # Another right answer than gridbatch's own.
        self.write_case("set/w", ("1 2\nWW\n", "1\n11\n"))
        right = [self.dir / "set" / name for name in ("a.ans", "deep/er/c.ans", "w.ans")]
        for path in right:
            os.utime(path, (1, 1))
        result = self.gridbatch("run", "set", "--update")
        self.assertEqual(re.findall("^updated (.*)", result.out, re.M), ["b"])
        self.assertEqual([path.stat().st_mtime for path in right], [1, 1, 1])
        new = (self.dir / "set/b.ans").stat()
        self.assertEqual((new.st_mode & 0o777, new.st_uid, new.st_gid), (0o640, *owner))
        self.gridbatch("verify", "set")

    def test_compression_goes_by_content_and_damage_is_mended(self):
        self.write_case("set/a", (BOMBERMAN[0], gzip.compress(BOMBERMAN[1].encode())[:-9]))
        self.gridbatch("run", "set", "--update", status=1)
        self.gridbatch("run", "set", "--update", "-pbomberman")
        self.assertEqual(gzip.decompress(self.files("set")["a.ans"]).decode(), BOMBERMAN[1])

    def test_an_invalid_input_keeps_its_expected_file(self):
        self.write_case("set/a", ("2 2\n..\n", "mine"))
        self.gridbatch("run", "set", "--update", status=1)
        self.assertEqual(self.read("set/a.ans"), "mine")

    def test_an_archive_is_refused(self):
        self.write_set()
        with tarfile.open(self.dir / "set.tar", "w") as archive:
            archive.add(self.dir / "set", "set")
        self.assertIn("unpack", self.gridbatch("run", "set.tar", "--update", status=2).err)

    def test_a_link_to_an_input_is_refused(self):
        self.write("set/a.in", BOMBERMAN[0])
        self.write_case("set/b", ISLANDS)
        for target in ("a.in", "b.in"):
            (self.dir / "set/a.ans").symlink_to(target)
            before = self.files("set")
            result = self.gridbatch("run", "set", "--update", "--force", "--only", "a", status=1)
            self.assertIn(f"set/{target}, an input", result.err)
            self.assertEqual(self.files("set"), before)
            (self.dir / "set/a.ans").unlink()

    def test_a_link_to_an_input_outside_the_set_is_refused(self):
        self.write("set/a.in", BOMBERMAN[0])
        for target, case in (("set/b.in", "5 7\n"), ("in/c.txt", "WB\n"),
                             ("far/d", gzip.compress(WHITEN[0].encode()))):
            (self.dir / "set/a.ans").symlink_to(self.write(target, case))
            before = self.files(".")
            result = self.gridbatch("run", "set/a.in", "--update", "-pbomberman", status=1)
            self.assertIn("set/a.ans: not updated, for it is a link", result.err)
            self.assertEqual(self.files("."), before)
            (self.dir / "set/a.ans").unlink()

    def test_damage_behind_a_link_is_mended(self):
        self.write("input/set/a.in", BOMBERMAN[0])
        store = self.write("input/store/a", gzip.compress(BOMBERMAN[1].encode())[:14])
        (self.dir / "input/set/a.ans").symlink_to(store)
        self.gridbatch("run", "input/set/a.in", "--update", "-pbomberman")
        self.assertEqual(gzip.decompress(store.read_bytes()).decode(), BOMBERMAN[1])

    def test_two_inputs_cannot_share_an_expected_file(self):
        self.write("set/a.in", BOMBERMAN[0])
        self.write("set/b.in", ISLANDS[0])
        (self.dir / "set/b.ans").symlink_to("a.ans")
        for content, refused in ((BOMBERMAN[1], "b"), (ISLANDS[1], "a")):
            self.write("set/a.ans", content)
            self.assertEqual(self.statuses("run", "set", "--update", status=1),
                             {"a": "ok", "b": "ok", refused: "error"})
            self.assertEqual(self.read("set/a.ans"), content)

    def test_harmless_links(self):
        self.write_case("set/sample/1", (BOMBERMAN[0], "old"))
        self.write("set/hard.in", ISLANDS[0])
        os.link(self.dir / "set/sample/1.ans", self.dir / "set/hard.ans")
        for extension in ("in", "ans"):
            (self.dir / f"set/again.{extension}").symlink_to(f"sample/1.{extension}")
        self.write("set/far.in", WHITEN[0])
        (self.dir / "set/far.ans").symlink_to(self.write("store/far", "old"))
        self.gridbatch("run", "set", "--update", "--force")
        self.gridbatch("verify", "set")
        self.assertEqual(self.read("store/far"), WHITEN[1])
        self.assertTrue((self.dir / "set/again.ans").is_symlink())


if __name__ == "__main__":
    main()

"""Nothing of a set goes unseen, and no file of a user's is replaced."""

import errno
import re
import shutil
import signal
import subprocess
import tarfile

from harness import BOMBERMAN, GRIDBATCH, ISLANDS, ROOT, main
from test_faults import RUN, Faults, fault, needs_shim, raising


class Unseen(Faults):
    def link(self, name, target):
        (self.dir / name).symlink_to(target)

    def packed(self, folder):
        with tarfile.open(self.dir / "packed.tar", "w") as archive:
            archive.add(self.dir / folder, ".")
        return "packed.tar"

    def test_an_output_directory_that_holds_cases(self):
        self.link("other", "set/deep")
        before = self.files(".")
        for arguments in (("run", "set", "-o", "set/deep", "--force"), ("run", "set", "-o", "other"),
                          ("verify", "set", "--outputs", "set/deep/er")):
            self.assertIn("holds the case set/deep/er/c.in", self.gridbatch(*arguments, status=2).err)
        self.assertEqual(self.files("."), before)

    def test_cases_in_the_default_directory_are_verified(self):
        self.write_case("set/gridbatch-out/d", (ISLANDS[0], "wrong"))
        result = subprocess.run([GRIDBATCH, "verify", "."], cwd=self.dir / "set", capture_output=True)
        self.assertEqual(result.returncode, 1)

    def test_a_dangling_link_that_may_have_been_a_folder(self):
        for name in "secret", "v1.2", "group.big", "statement.pdf", "main.cpp":
            self.link(f"set/{name}", "/unmounted/x")
        (self.dir / "set/hollow").mkdir()
        self.link("set/to-hollow", "hollow")
        for operand in "set", self.packed("set"):
            statuses = self.statuses("verify", operand, status=1)
            failed = {name for name in statuses if statuses[name] != "ok"}
            self.assertEqual(failed, {"secret", "v1.2", "group.big"})
            self.gridbatch("verify", operand, *(f"--exclude={name}" for name in failed))

    def test_folders_that_link_to_each_other(self):
        for groups, earlier, count in (4, 4, 15), (20, 1, 210), (16, 16, 136):
            shutil.rmtree(self.dir / "set")
            for group in range(groups):
                self.write_case(f"set/g{group}/1")
                for other in range(max(group - earlier, 0), group):
                    self.link(f"set/g{group}/g{other}", f"../g{other}")
            for operand in "set", self.packed("set"):
                names = set(self.statuses("verify", operand))
                self.assertLessEqual({"g3/1", "g3/g2/1"}, names)
                self.assertEqual(len(names), count)

    def test_own_outputs_are_no_expected_files(self):
        self.write("flat/1.in", ISLANDS[0])
        self.write("split/in/1.in", ISLANDS[0])
        self.write("linked/1.in", ISLANDS[0])
        self.link("linked/1.ans", "../flat/1.out")
        self.gridbatch("run", "flat", "-o", "flat")
        for _ in range(2):
            self.gridbatch("run", "split/in", "-o", "split/out", "--gzip")
        shutil.copytree(self.dir / "flat", self.dir / "copy", copy_function=shutil.copy)
        for operand in "flat", "flat/1.in", "split", "linked", "copy", self.packed("flat"):
            (case,) = self.cases("verify", operand, status=1).values()
            self.assertEqual(case["status"], "missing")
            self.assertIn("own output", case["message"])
        self.write("far/1.in", ISLANDS[0])
        self.write("near/2.in", ISLANDS[0])
        self.link("near/door", "../far")
        self.gridbatch("run", "near", "-o", "near")
        self.assertEqual(self.statuses("verify", "far", status=1), {"1": "missing"})
        self.gridbatch("run", "flat", "--update")
        self.gridbatch("verify", "flat")

    def test_a_link_to_an_output_that_is_yet_to_be_written_is_no_expected_file(self):
        self.write("s/1.in", ISLANDS[0])
        self.link("s/1.ans", "../o/1.out")
        self.write("any", "#!/bin/sh\necho 1").chmod(0o755)
        for extra in [], ["--solution=any"]:
            self.assertEqual(self.statuses("run", "s", "-o", "o", "--verify", *extra, status=1), {"1": "error"})
            self.assertIn("own output", self.gridbatch("run", "s", "--update", *extra, status=1).err)
            shutil.rmtree(self.dir / "o")

    def test_many_groups_that_link_to_one_keep_their_names(self):
        self.write_case("s/sample/1")
        self.write_case("s/base/1")
        self.link("s/base/sample", "../sample")
        for group in range(70):
            self.write_case(f"s/g{group}/1")
            self.link(f"s/g{group}/base", "../base")
        for operand in "s", self.packed("s"):
            self.assertEqual(len(self.statuses("verify", operand)), 3 + 70 * 3)

    def test_a_users_files_in_an_output_directory_stay_expected_files(self):
        self.write("s/1.in", ISLANDS[0])
        self.write("s/1.out", ISLANDS[1])
        self.gridbatch("run", "s", "-o", "s", "--force", status=1)
        self.gridbatch("run", "s", "-o", ".", "--force")
        self.gridbatch("verify", "s")
        for _ in range(2):
            self.gridbatch("run", "s", "-o", "s", "--gzip")
        self.gridbatch("verify", "s")
        (self.dir / "s/1.out").unlink()
        self.assertEqual(self.statuses("verify", "s", status=1), {"1": "missing"})

    def test_a_chain_of_links_that_is_too_long_to_open(self):
        for group in range(50):
            self.write_case(f"s/g{group}/1")
            self.link(f"s/g{group}/before", f"../g{max(group - 1, 0)}")
        self.assertEqual(len(self.statuses("verify", "s")), 99)

    def test_outputs_of_the_first_release_are_told_by_its_report(self):
        self.write("old/own.in", ISLANDS[0])
        self.gridbatch("run", "old", "-o", "old")
        (self.dir / "old/.gridbatch-journal-all.names").unlink()
        self.write("old/report.json", re.sub('  "(passed|checked)":.*\n', "", self.read("old/report.json")))
        self.write("old/mine.in", ISLANDS[0])
        self.write("old/mine.out", ISLANDS[1])
        for _ in range(2):
            for operand in "old", self.packed("old"):
                self.assertEqual(self.statuses("verify", operand, status=1), {"mine": "ok", "own": "missing"})
            self.gridbatch("run", "old", "-o", "old", "--only=mine", status=1)

    def test_an_output_directory_hides_no_expected_file_whose_input_is_lost(self):
        self.write("s/in/1.in", ISLANDS[0])
        for name in "1", "2":
            self.write(f"s/out/{name}.out", ISLANDS[1])
        for arguments in ["run", "s", "-o", "s/out", "--verify"], ["verify", "s"]:
            self.assertEqual(self.statuses(*arguments, status=1), {"in/1": "ok", "in/2": "missing"})

    def test_update_avoids_the_name_of_an_output(self):
        self.write("s/in/1.in", ISLANDS[0])
        self.gridbatch("run", "s/in", "-o", "s/out")
        self.gridbatch("run", "s", "--update")
        self.assertEqual(self.read("s/out/1.ans"), ISLANDS[1])
        self.gridbatch("verify", "s")


class Replacing(Faults):
    def unchanged_by(self, *arguments, status, **options):
        before = self.files(".")
        result = self.gridbatch(*arguments, status=status, **options)
        after = self.files(".")
        self.assertEqual({name: after.get(name) for name in before if ".gridbatch-" not in name},
                         {name: before[name] for name in before if ".gridbatch-" not in name})
        return result.err

    def test_no_writer_replaces_a_case_a_program_or_an_expected_file(self):
        shutil.copy("/bin/true", self.dir / "binary")
        self.write("script", "#!/bin/sh\n").chmod(0o755)
        self.write("main.cpp", "int main() {}")
        self.write("unnamed", ISLANDS[0])
        self.write_case("far/1", ("foreign input", "foreign answer"))
        self.write("far/01", "foreign input")
        self.write("far/01.a", "foreign answer")
        for target in "binary", "script", "main.cpp", "unnamed", "far/1.in", "far/1.ans", "far/01":
            for link, arguments, status in [
                ("r.json", ["verify", "set", "--report=r.json"], 2),
                ("r.json", ["report", ROOT / "testdata/reports/verify.json", "--report=r.json"], 2),
                ("p.png", ["show", "set/a.in", "-o", "p.png"], 2),
                ("result", ["check", "set/a.in", "set/a.ans", "set/a.ans", "result"], 3),
                ("set/a.ans", ["run", "set/a.in", "--update", "--force"], 1),
            ]:
                with self.subTest(target=target, arguments=arguments):
                    (self.dir / link).unlink(missing_ok=True)
                    (self.dir / link).symlink_to(self.dir / target)
                    self.assertIn(f"{link}: not ", self.unchanged_by(*arguments, status=status))
            (self.dir / "set/a.ans").unlink()
            self.write_case("set/a", ISLANDS)

    def test_a_programs_answers_may_read_as_cases(self):
        for program in "cat", "cat; echo":
            self.write("echo", f"#!/bin/sh\n{program}").chmod(0o755)
            self.gridbatch(*RUN, "--solution=echo")
        self.assertEqual(self.read("out/a.out"), ISLANDS[0] + "\n")
        self.gridbatch(*RUN)

    def test_an_output_where_an_expected_file_would_lie_is_replaced_until_it_is_corrected(self):
        for inputs, outputs in ("flat", "flat"), ("split/in", "split/out"):
            for case in ISLANDS, BOMBERMAN:
                self.write(f"{inputs}/1.in", case[0])
                self.gridbatch("run", inputs, "-o", outputs)
                self.assertEqual(self.read(f"{outputs}/1.out"), case[1])
            self.write(f"{outputs}/1.out", BOMBERMAN[1].replace("O", "."))
            for _ in range(2):
                self.gridbatch("run", inputs, "-o", outputs, "--force", status=1)
                self.assertNotIn("O", self.read(f"{outputs}/1.out"))

    def test_an_expected_file_that_a_neighbour_links_to(self):
        self.write("set/a.ans", BOMBERMAN[1])
        (self.dir / "set/b.ans").unlink()
        (self.dir / "set/b.ans").symlink_to("a.ans")
        self.assertIn("set/b.ans", self.unchanged_by("run", "set/a.in", "--update", "--force", status=1))

    def test_a_file_in_the_inputs_folder_is_told_by_its_content(self):
        self.write("s/in/spiral_in.txt", ISLANDS[0])
        self.write("s/in/spiral_out.txt", BOMBERMAN[0])
        self.assertEqual(list(self.statuses("list", "s")), ["in/spiral_in", "in/spiral_out"])
        self.write("s/in/spiral_out.txt", ISLANDS[1])
        self.assertEqual(self.statuses("verify", "s"), {"in/spiral_in": "ok"})
        self.write("t/in/spiral_in.txt", ISLANDS[0])
        self.write("t/out/spiral_in.txt", ISLANDS[1])
        self.assertEqual(self.statuses("verify", "t"), {"in/spiral_in": "ok"})
        self.write("s/in/spiral_out.txt", "another problem's input")
        self.unchanged_by("run", "s", "--update", "--force", status=1)

    def test_an_empty_output_needs_force(self):
        self.write("mute", "#!/bin/sh\necho").chmod(0o755)
        self.assertIn("--force", self.unchanged_by("run", "set", "--update", "--solution=mute", status=1))
        self.gridbatch("run", "set", "--update", "--solution=mute", "--force")
        self.assertEqual(self.read("set/a.ans"), "\n")

    @needs_shim
    def test_a_failed_gen_leaves_the_old_pair(self):
        arguments = "gen islands -o g --kind=random --size=9x9 --force".split()
        self.gridbatch(*arguments)
        for path in (self.dir / "g").iterdir():
            path.write_text("old")
        before = self.files("g")
        for call in "rename *.in.gz", "rename *.ans.gz", "rename *old*.ans", "write *tmp.*":
            self.gridbatch(*arguments, "--gzip", status=2, env=fault(call, f"error {errno.EIO}"))
            self.assertEqual(self.files("g"), before)

    def test_standard_streams_that_lead_to_a_log_are_written_to(self):
        (self.dir / "r.xml").symlink_to("/dev/stderr")
        for arguments, mark in [(["show", "set/a.in", "-o", "/dev/stdout"], b"PNG"),
                                (["verify", "set", "--report=/dev/stdout"], b'"passed"'),
                                (["verify", "set", "--report=r.xml"], b"<testsuites"),
                                (["check", "set/a.in", "set/a.ans", "set/a.ans", "/dev/stderr"], b"right")]:
            path = self.write("log", "earlier\n")
            with open(path, "ab", buffering=0) as log:
                subprocess.run([GRIDBATCH, *arguments], cwd=self.dir, stdout=log, stderr=log, check=True)
                log.write(b"later\n")
            self.assertRegex(path.read_bytes(), b"(?s)^earlier.*" + mark + b".*later\n$")

    @needs_shim
    def test_a_shard_spares_a_live_ones_files_where_locks_are_local(self):
        self.gridbatch(*RUN)
        for path in self.dir.glob("out/*.out"):
            path.unlink()
        other = self.frozen("rename *.out", *RUN, "--shard=1/2")
        (self.dir / "out/.gridbatch-lock").unlink()
        elsewhere = self.write("out/.gridbatch-tmp.1-of-2.1234.1.0", "of another machine")
        self.gridbatch(*RUN, "--shard=2/2")
        self.thaw(other)
        self.assertEqual(self.leftovers(), [elsewhere])
        self.gridbatch(*RUN, "--shard=1/2")
        self.assertEqual(self.leftovers(), [])

    @needs_shim
    def test_an_update_clears_a_killed_ones_leftovers(self):
        self.write("set/deep/er/c.ans", "")
        self.gridbatch("run", "set", "--update", status=-signal.SIGKILL, env=raising(signal.SIGKILL, "rename *"))
        self.assertEqual(len(list(self.dir.rglob(".gridbatch-tmp.*"))), 1)
        self.gridbatch("run", "set", "--update")
        self.assertEqual(list(self.dir.rglob(".gridbatch-*")), [])


if __name__ == "__main__":
    main()

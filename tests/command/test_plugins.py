"""--plugin, and what `run` shares with `judge`."""

import gzip
import os
import subprocess
import zipfile

from harness import ROOT, main
from judging import Judging
from writing import Writing

LIFE = ROOT / "examples/life.c"
BLINKER = ("3 3 1\n...\n###\n...\n", ".#.\n.#.\n.#.\n")


class Plugins(Judging, Writing):
    def setUp(self):
        super().setUp()
        self.write_case("set/a", BLINKER)

    def plugin(self, body, name="plugin.c", size="sizeof(gridbatch_problem)"):
        """Its answer is the header's third number, after `body`, which sees that as n."""
        self.write(name, f"""#include <gridbatch/gridbatch.h>
            #include <stdlib.h>
            #include <unistd.h>
            static gridbatch_status solve(gridbatch_task *task, const gridbatch_input *input) {{
                int n = (int)input->numbers[2];
                {body};
                gridbatch_task_printf(task, "%d\\n", n);
                return GRIDBATCH_OK;
            }}
            const gridbatch_problem gridbatch_plugin = {{{size}, "own", "R C N", ".#", solve}};""")
        return f"--plugin={name}"

    def test_each_command(self):
        plugin = f"--plugin={LIFE}"
        self.write("set/unmarked.txt.gz", gzip.compress(BLINKER[0].encode("utf-16")))
        self.assertEqual(list(self.statuses("list", "set", plugin)), ["a", "unmarked"])
        self.assertEqual(self.flagged("updated", "set", plugin, "--update"), {"unmarked"})
        cases = self.cases("run", "set", "-o", "out", plugin, "--verify", "--gzip")
        self.assertEqual(cases["a"]["input_id"], cases["unmarked"]["input_id"])
        self.assertEqual((cases["a"]["problem"], cases["a"]["rows"]), ("life", 3))
        self.gridbatch("verify", "set", plugin, "--outputs=out")
        self.assertEqual(self.gridbatch("solve", plugin, input=BLINKER[0]).out, BLINKER[1])
        self.gridbatch("check", plugin, "set/a.in", "out/a.out.gz", "set/a.ans")
        self.gridbatch("check", plugin, "set/a.in", "-", input="...\n" * 3, status=1)

    def test_a_wrong_grid_in_an_archive_is_pictured(self):
        with zipfile.ZipFile(self.dir / "set.zip", "w") as archive:
            archive.writestr("a.in", BLINKER[0])
            archive.writestr("a.ans", ".#.\n.##\n.#.\n")
        case = self.cases("verify", "set.zip", "--plugin", LIFE, status=1)["a"]
        self.assertIn("set.zip/a.ans:2:3: row 2, column 3: expected '#', got '.'", case["message"])
        self.assertEqual([case["diff"][side][1] for side in ("input", "expected", "actual")], ["###", ".##", ".#."])

    def test_a_shared_object_and_cxx(self):
        subprocess.run(["cc", "-shared", "-fPIC", f"-I{ROOT}/include", ROOT / "examples/count_islands.c",
                        "-o", self.dir / "count.so"], check=True)
        self.assertEqual(self.gridbatch("solve", "--plugin=count.so", input="2 2\n#.\n.#\n").out, "2\n")
        plugin = self.plugin("n = [&] { return n + 1; }()", "plugin.cpp")
        self.assertEqual(self.gridbatch("solve", plugin, "set/a.in").out, "2\n")

    def test_resuming_and_merging_notice_a_changed_plugin(self):
        self.write_case("set/b", BLINKER)
        for body, reused in ("", set()), ("", {"a", "b"}), ("n++", set()):
            self.assertEqual(self.flagged("reused", "set", self.plugin(body), "--resume"), reused)
        for shard in 1, 2:
            self.gridbatch("run", "set", self.plugin(f"n += {shard}"), f"--shard={shard}/2", f"--report={shard}.json")
        self.gridbatch("report", "1.json", "2.json", status=1)

    def test_merging_notices_a_changed_header(self):
        self.write_case("set/b", BLINKER)
        plugin = self.plugin('\n#include "my step$.h"\n')
        for steps, status in ("11", 0), ("12", 1):
            for shard, step in enumerate(steps, 1):
                self.write("my step$.h", f"n += {step};")
                self.gridbatch("run", "set", plugin, f"--shard={shard}/2", f"--report={shard}.json")
            self.gridbatch("report", "1.json", "2.json", status=status)

    def test_an_unset_cell_is_an_error_and_replaces_nothing(self):
        self.write_case("set/b", ("1 1 0\n.\n", ".\n"))
        plugin = self.plugin("char *cell = gridbatch_task_grid(task, 1, 1); if (n) *cell = '?'; return GRIDBATCH_OK")
        cases = self.cases("run", "set", "-j1", "--update", plugin, status=1)
        self.assertEqual(cases["b"]["status"], "error")
        self.assertIn("never set row 1, column 1", cases["b"]["message"])
        self.assertEqual((self.read("set/a.ans"), self.read("set/b.ans")), ("?\n", ".\n"))

    def test_check_shows_a_solver_that_is_worse_than_the_jury(self):
        self.write("most.c", """#include <gridbatch/gridbatch.h>
            #include <stdlib.h>
            int step(void) { return 5; }
            gridbatch_status solve(gridbatch_task *task, const gridbatch_input *input) {
                int (*volatile own)(void) = step;
                gridbatch_task_printf(task, "%d", own());
                return GRIDBATCH_OK;
            }
            gridbatch_status check(gridbatch_task *task, const gridbatch_input *input, const char *a, const char *b) {
                return atoi(a) >= atoi(b) ? GRIDBATCH_OK : GRIDBATCH_WRONG;
            }
            const gridbatch_problem gridbatch_plugin = {sizeof gridbatch_plugin, "most", 0, 0, solve, check};""")
        for jury, status in ("5", 0), ("7", 3):
            self.write("jury", jury)
            self.gridbatch("check", "--plugin=most.c", "set/a.in", "-", "jury", input="5", status=status)
        self.write("most.c", self.read("most.c").replace("atoi(a) >= atoi(b)", "atoi(a) == 7"))
        self.write_case("set/a", ("", "6\n"))
        self.write("set/b.in", "")
        self.assertEqual(self.statuses("run", "set", "--plugin=most.c", "--update", status=1),
                         {"a": "wrong", "b": "wrong"})
        self.assertEqual([path.read_text() for path in self.dir.glob("set/?.[ao]*")], ["6\n"])

    def test_an_empty_answer_needs_force(self):
        self.gridbatch("run", "set", self.plugin("return GRIDBATCH_OK"), "--update", status=1)
        self.assertEqual(self.read("set/a.ans"), BLINKER[1])
        (self.dir / "set/a.ans").unlink()
        self.assertIn("the new answer is empty", self.gridbatch("run", "set", "--plugin=plugin.c", "--update").out)

    def test_what_is_no_plugin(self):
        self.write("notes.md", "words " * 20)
        self.write("other.c", "int x;")
        self.write("script.py", "")
        for plugin, cause in [
            ("--plugin=gone.so", "No such file"), ("--plugin=notes.md", "notes.md: no plug-in"),
            ("--plugin=other.c", "does not define gridbatch_plugin"), ("--plugin=script.py", "C or C++"),
            (self.plugin("undeclared++", "broken.c"), "broken.c:6:"),
            (self.plugin("", "larger.c", size="999"), "newer interface"),
            (self.plugin("void gridbatch_task_new(void); gridbatch_task_new()", "later.c"), "newer interface"),
        ]:
            self.gridbatch("verify", "set", "--plugin", LIFE, "--report=r.xml")
            self.assertIn(cause, self.gridbatch("verify", "set", plugin, "--report=r.xml", status=2).err)
            self.assertFalse((self.dir / "r.xml").exists())


class RunWithPrograms(Judging, Writing):
    def setUp(self):
        super().setUp()
        self.write_case("set/a", ("0.5001\n", "0.5\n"))

    def test_a_command_and_each_way_to_compare(self):
        self.script("yes", "true")
        for options, status in [([], 1), (["-e0.01"], 0), (["--compare=tokens"], 1), (["--checker=yes"], 0)]:
            for again in [], ["--resume"]:
                self.gridbatch("run", "set", "-o", "out", "--verify", *options, *again, "--", "cat", status=status)
        self.assertEqual(self.outputs(), {"a.out": b"0.5001\n"})
        self.assertIn("needs --verify", self.gridbatch("run", "set", "-e1", "--", "cat", status=2).err)

    def test_update_keeps_what_the_comparison_accepts(self):
        self.assertEqual(self.flagged("updated", "set", "--update", "-e0.01", "--", "cat"), set())
        self.assertEqual(self.flagged("updated", "set", "--update", "--", "cat"), {"a"})

    def test_update_writes_the_answer_and_not_what_the_checker_prints(self):
        self.script("same", 'echo verdict; cmp -s "$2" "$3"')
        for updated in {"a"}, set():
            self.assertEqual(self.flagged("updated", "set", "--update", "--checker=same", "--", "cat"), updated)
            self.assertEqual(self.read("set/a.ans"), "0.5001\n")

    def test_update_stores_nothing_that_the_checker_rejects_by_itself(self):
        self.script("no", "false")
        self.assertIn("own check", self.gridbatch("run", "set", "--update", "--checker=no", "--", "cat", status=1).out)
        self.assertEqual(self.read("set/a.ans"), "0.5\n")

    def test_update_does_not_answer_a_git_lfs_pointer(self):
        self.write("set/a.in", "version https://git-lfs.github.com/spec/v1\n")
        self.assertIn("LFS", self.gridbatch("run", "set", "--update", "--", "cat", status=1).out)
        self.assertEqual(self.read("set/a.ans"), "0.5\n")

    def test_a_folder_named_like_the_command_is_no_set(self):
        self.script("sh/main.sh", "cat")
        self.gridbatch("run", "set", "-o", "out", "--", "sh", "sh/main.sh")
        self.assertEqual(self.outputs(), {"a.out": b"0.5001\n"})

    def test_resuming_notices_a_changed_command_or_script(self):
        for body, word, reused in ("cat", "x", set()), ("cat", "x", {"a"}), ("cat", "y", set()), ("rev", "y", set()):
            self.script("main.sh", body)
            self.assertEqual(self.flagged("reused", "set", "--resume", "--", "sh", "main.sh", word), reused)

    def test_dashes_before_a_set_still_only_end_the_options(self):
        self.write_case("-odd/1")
        self.write_case("-more/2")
        self.assertEqual(list(self.statuses("run", "--", "-odd")), ["1"])
        os.rename(self.dir / "-odd", self.dir / "odd")
        self.assertEqual(len(self.statuses("run", "odd", "--", "-more")), 2)


if __name__ == "__main__":
    main()

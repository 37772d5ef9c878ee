"""Plug-ins that read their own input, in each command; and those of an earlier release."""

import gzip
import subprocess

from harness import ROOT, main
from judging import Judging
from writing import Writing

REGIONS = f"--plugin={ROOT}/examples/regions.c"
CASE = "2\n1 3\n-1 2 -1\n2 2\n5 5\n5 6\n"
ANSWER = "Case #1: 3\nCase #2: 2\n"


class Reading(Judging, Writing):
    def plugin(self, body, name="plugin.c"):
        self.write(name, f"""#include <gridbatch/gridbatch.h>
            static gridbatch_status solve(gridbatch_task *task, const gridbatch_input *input) {{
                {body};
                return GRIDBATCH_OK;
            }}
            const gridbatch_problem gridbatch_plugin = {{
                .size = sizeof(gridbatch_problem), .name = "own", .solve = solve, .reads_input = 1}};""")
        return f"--plugin={name}"

    def test_cases_are_found_identified_updated_and_resumed(self):
        self.write_case("set/clean", (CASE, "7\n"))
        self.write("set/saved.txt.gz", gzip.compress(CASE.rstrip().replace("\n", "\r\n").encode("utf-16")))
        self.write("set/titled.txt", "Sample\n" + CASE)
        self.write("set/notes.txt", "Three cases,\nof which 2 are small.\n")
        cases = self.cases("run", "set", REGIONS, "--update")
        self.assertEqual(list(cases), ["clean", "saved", "titled"])
        self.assertEqual(self.read("set/clean.ans"), ANSWER)
        self.assertEqual(cases["clean"]["input_id"], cases["saved"]["input_id"])
        self.assertEqual((cases["clean"]["rows"], cases["clean"]["cols"]), (2, 2))
        self.assertIn("skipped a title of 1 line", cases["titled"]["message"])
        self.flagged("reused", "set", REGIONS, "--resume")
        self.write("set/clean.in", CASE.replace("6", "5"))
        self.assertEqual(self.flagged("reused", "set", REGIONS, "--resume"), {"saved", "titled"})

    def test_a_program_is_fed_plain_lines_and_no_bad_case(self):
        self.write_case("set/good", ("\ufeff" + CASE.rstrip().replace("\n", "\r\n"), ANSWER))
        self.write_case("set/short", (CASE[:-2], ANSWER))
        self.script("main.sh", f"printf '{CASE}' > due; cmp -s - due && printf '{ANSWER}'")
        cases = self.cases("judge", "set", REGIONS, "--solution=main.sh", status=1)
        self.assertEqual((cases["good"]["status"], cases["short"]["status"]), ("ok", "invalid"))
        self.assertIn("short.in:6:1: 1 integer where 2 are due", cases["short"]["message"])

    def test_a_changed_grid_is_pictured_and_checked_as_it_was_read(self):
        plugin = self.plugin("""gridbatch_grid grid = gridbatch_read_grid(task, gridbatch_read_integer(task, 1, 999),
                                                                          GRIDBATCH_ANY, ".#");
            grid.cells[0] = 'x';
            gridbatch_task_printf(task, "marked\\n");
            gridbatch_write_grid(task, grid)""")
        # A large grid is used where it lies in the text.
        for name, side in ("small", 3), ("large", 300):
            rows = ("#" + "." * (side - 1) + "\n") * side
            self.write_case(f"set/{name}", (f"{side}\n{rows}", f"marked\ny{rows[1:]}"))
        for case in self.cases("verify", "set", plugin, status=1).values():
            self.assertIn(".ans:2:1: row 1, column 1: expected 'y', got 'x'", case["message"])
            self.assertEqual([case["diff"][side][0][:2] for side in ("input", "expected", "actual")], ["#.", "y.", "x."])
        self.script("same", r"""[ "$(head -n2 "$1" | tr -d '.\n')" = '300#' ]""")
        self.gridbatch("verify", "set/large.in", plugin, "--checker=same")

    def test_a_large_grid_is_held_to_its_size_and_cells(self):
        plugin = self.plugin("""gridbatch_grid grid = gridbatch_read_grid(task, 300, 300, ".#");
            gridbatch_write_integer(task, grid.cells[-302] == '\\n' && grid.cells[300 * 302] == '\\n', 0)""")
        row = "." * 300 + "\n"
        texts = {"clean": row * 300, "few": row * 299, "many": row * 301, "odd": row * 299 + "x" + row[1:]}
        for name, text in texts.items():
            self.write_case(f"set/{name}", (text, "1"))
        self.assertEqual(self.statuses("verify", "set", plugin, status=1),
                         {"clean": "ok", "few": "invalid", "many": "invalid", "odd": "invalid"})

    def test_integers_are_pictured_by_their_last_digits(self):
        plugin = self.plugin("gridbatch_write_grid(task, gridbatch_read_integers(task, 1, 3, -99, 99))")
        self.write_case("set/a", ("12 -5 34\n", "12 -5 44\n"))
        diff = self.cases("verify", "set", plugin, status=1)["a"]["diff"]
        self.assertEqual([diff[side] for side in ("input", "expected", "actual")], [["2-4"], ["2-*"], ["2-4"]])

    def test_a_bad_input_leaves_a_cxx_plugin_through_its_destructors(self):
        plugin = self.plugin("""struct note { ~note() { __builtin_puts("destroyed"); } } note;
            gridbatch_read_integer(task, 0, 1)""", "plugin.cpp")
        done = self.gridbatch("solve", plugin, input="2", status=1)
        self.assertIn("<stdin>:1:1: 2 is more than 1", done.err)
        self.assertIn("destroyed", done.out + done.err)

    def test_plugins_compiled_against_release_0_2_load(self):
        release = ROOT / "testdata/release-0.2.0"
        for name, case, answer in ("count_islands", "2 2\n#.\n.#\n", "2\n"), ("life", "1 3 1\n###\n", ".#.\n"):
            subprocess.run(["cc", "-shared", "-fPIC", f"-I{release}", release / f"{name}.c", "-o", self.dir / "old.so"],
                           check=True)
            self.assertEqual(self.gridbatch("solve", "--plugin=old.so", input=case).out, answer)


if __name__ == "__main__":
    main()

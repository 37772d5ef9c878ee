"""What a run prints: the summary, the window of a mismatch, and the progress bar."""

import fcntl
import json
import os
import pty
import struct
import subprocess
import termios

from harness import BOMBERMAN, GRIDBATCH, Scenario, command_line, main
from reporting import STORED, stored

WINDOW = """\
      input     expected  actual
      1         1         1
    1 .O.       OOO       OOO
  > 2 OO.       OOO       OO.
    3 ...       O..       O..
        ^         ^         ^
"""


class Summary(Scenario):
    def write_wrong_case(self, name):
        self.write_case(name, (BOMBERMAN[0], "OOO\nOOO\nO..\n"))

    def test_only_a_failure_that_was_not_promised_is_red_in_the_table(self):
        def styles_of_wrong(status):
            out = self.gridbatch("judge", "p", "-t5", "--language=sh=sh", "--color=always", status=status).out
            table = out[out.index("#1"):out.index("limits:")]
            return {part.split("m")[0] for part in table.split("\033[") if "mwrong" in part}
        self.write("p/problem.yaml", "name: Echo")
        self.write_case("p/data/secret/1", ("1\n", "1\n"))
        self.write("p/submissions/accepted/right.sh", "cat")
        self.write("p/submissions/wrong_answer/x.sh", "echo 2")
        self.assertEqual(styles_of_wrong(0), {"2"})
        self.write("p/submissions/accepted/y.sh", "echo 2")
        self.assertEqual(styles_of_wrong(1), {"2", "1;31"})

    def test_a_mismatch_shows_its_cause_and_its_window(self):
        self.write_wrong_case("set/a")
        result = self.gridbatch("verify", "set", "-q", status=1)
        self.assertRegex(result.err, r"\Aset/a\.ans:2:3: .*\n\Z")
        self.assertEqual(result.out, f"wrong   a\n    {result.err}{WINDOW}")

    def test_the_cause_comes_once_and_in_order_when_both_streams_are_one(self):
        self.write_wrong_case("set/a")
        command = [GRIDBATCH, "verify", "set", "-q"]
        merged = subprocess.run(command, cwd=self.dir, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        heading, cause, rest = merged.stdout.decode().split("\n", 2)
        self.assertEqual((heading, cause[:14], rest), ("wrong   a", "set/a.ans:2:3:", WINDOW))

    def test_windows_are_capped_but_failures_are_not(self):
        for name in "abcde":
            self.write_wrong_case(f"set/{name}")
        out = self.gridbatch("verify", "set", status=1).out
        self.assertEqual((out.count("wrong   "), out.count(WINDOW)), (5, 3))
        self.assertIn("-v shows 2 more pictures", out)
        self.assertEqual(self.gridbatch("verify", "set", "-v", status=1).out.count(WINDOW), 5)

    def test_colour_marks_the_wrong_cell_in_each_panel(self):
        self.write_wrong_case("set/a")
        out = self.gridbatch("verify", "set", "--color=always", status=1).out
        self.assertEqual([part[0] for part in out.split("\x1b[1;7;31m")[1:]], [".", "O", "."])

    def test_a_checker_marks_only_the_cell_that_it_rejects(self):
        self.write_case("set/a", ("2 3\nWBW\nBWB\n", "1\n111\n131\n"))
        out = self.gridbatch("verify", "set", "--color=always", status=1).out
        self.assertEqual(out.count("\x1b[1;7;31m"), 3)

    def test_notes_updates_and_counts(self):
        out = self.gridbatch("report", STORED / "verify.json", status=1).out
        self.assertIn("ok      titled\n    skipped a title", out)
        self.assertIn("7 cases: 3 ok, 2 wrong, 1 invalid, 1 missing; 1 other file left out", out)
        out = self.gridbatch("report", STORED / "update.json").out
        self.assertIn("updated islands\nupdated lonely\n", out)
        self.assertIn("; 3 updated", out)
        self.assertNotIn("bomberman\n", out.split(" cases: ")[0])
        self.assertEqual(self.gridbatch("report", STORED / "update.json", "-q").out, "")

    def test_solutions_by_cases(self):
        result = self.gridbatch("report", STORED / "judge.json", status=1)
        self.assertEqual(result.err.count("error: ‘x’ undeclared"), 1)
        self.assertIn("sol/endless.c on lonely: used more than", result.err)
        self.assertRegex(result.out, r"\ncompile-error timeout +ok 49\.5 ms +wrong +lonely\n")
        self.assertRegex(result.out, r"#3  ok +2/2 +51\.6 ms +89% +13\.1 MB  sol/right.py \(bomberman\)")

    def test_the_slowest_case_names_its_solution(self):
        report = stored("judge")
        slowest = report["cases"][-1]
        slowest["total_ns"] = 10**12
        result = self.gridbatch("report", "-", input=json.dumps(report), status=1)
        self.assertIn(f", {slowest['name']} ({slowest['solution']})\n", result.out)

    def test_many_solutions_get_a_letter_for_each_case(self):
        report = stored("judge")
        del report["solutions"]
        report["cases"] = [
            case | {"solution": f"{student}/{case['solution']}"}
            for student in range(6)
            for case in report["cases"][2:]
        ]
        out = self.gridbatch("report", "-", input=json.dumps(report), status=1).out
        self.assertIn("T   .   W   " * 6 + "lonely\nkey:  . ok  W wrong  T timeout\n", out)


class Progress(Scenario):
    def on_terminal(self, *options):
        """What standard error shows, 60 columns wide, while a slow program is judged."""
        for name in "abc":
            self.write_case(f"set/{name}", ("", ""))
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 60, 0, 0))
        command = command_line("judge", "set", "-j1", *options, "--", "sleep", "0.15")
        environment = os.environ | {"TERM": "xterm"}
        subprocess.run(
            command, cwd=self.dir, env=environment, stdout=subprocess.DEVNULL, stderr=theirs, check=True
        )
        os.write(theirs, b"$")
        os.close(theirs)
        shown = b""
        while not shown.endswith(b"$"):
            shown += os.read(ours, 4096)
        return shown.decode()[:-1]

    def test_the_bar_fits_the_terminal_and_is_wiped(self):
        _, *frames, last = self.on_terminal().split("\r")
        self.assertRegex(frames[0], r"^\[#+-+\] 1/3, [\d.]+ cases/s, \d+:\d\d left\x1b\[K$")
        self.assertLess(max(len(frame.removesuffix("\x1b[K")) for frame in frames), 60)
        self.assertEqual(last, "\x1b[K")

    def test_quiet_has_no_bar(self):
        self.assertEqual(self.on_terminal("-q"), "")


if __name__ == "__main__":
    main()

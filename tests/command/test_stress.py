"""`stress`: it finds each wrong approach, shrinks the case, shows it and saves it."""

import os
import re
import signal
import subprocess

from harness import PROGRAMS, command_line, main
from judging import Judging

MISTAKES = {
    "islands": "touches-outer-sea sea-joins-at-corners land-joins-at-corners sea-is-cut-vertex "
               "four-directions shared-lake-is-safe danger-not-passed-on",
    "bomberman": "returns-to-input no-first-second odd-is-three defuses-due-bombs corner-blasts "
                 "wrapping-blasts",
    "whiten": "ignores-neighbours thin-is-edge corners-flip swapped-actions lights-out",
}


class Stress(Judging):
    def stress(self, problem, mistake, *options, status=1):
        return self.gridbatch("stress", problem, *options, "--", PROGRAMS / f"wrong_{problem}",
                              mistake, status=status)

    def test_each_wrong_approach_gets_a_small_counter_example(self):
        for problem, mistakes in MISTAKES.items():
            for seed, mistake in enumerate(mistakes.split()):
                with self.subTest(mistake):
                    self.stress(problem, mistake, "-o", mistake, "--seed", seed, "--seconds", "60")
                    rows, cols = self.read(f"{mistake}/{problem}-1.in").split()[:2]
                    self.assertLessEqual(int(rows) * int(cols), 100)
                    self.gridbatch("judge", mistake, "-p", problem, "--expect", "wrong", "--",
                                   PROGRAMS / f"wrong_{problem}", mistake)
        self.gridbatch("validate", *" ".join(MISTAKES.values()).split())

    def test_whole_case_is_shown_side_by_side(self):
        shown = self.stress("islands", "shared-lake-is-safe", "--seconds", "60").out
        rows = self.read("gridbatch-stress/islands-1.in").split()[2:]
        answers = self.read("gridbatch-stress/islands-1.ans").split()
        for row, answer in zip(rows, answers):
            panels = (row, answer, answer.replace("X", "O"))
            self.assertRegex(shown, " +".join(map(re.escape, panels)))

    def test_seed_repeats_and_nothing_is_replaced_without_force(self):
        self.write("found/islands-1.ans", "mine")
        for _ in range(2):
            self.stress("islands", "four-directions", "-o", "found", "--seed", "5", "--seconds", "60")
        self.assertEqual(self.read("found/islands-1.ans"), "mine")
        self.assertEqual(self.read("found/islands-2.in"), self.read("found/islands-3.in"))
        self.stress("islands", "four-directions", "-o", "found", "--force", "--seconds", "60")
        self.assertNotEqual(self.read("found/islands-1.ans"), "mine")

    def test_threads_do_not_change_the_result(self):
        for jobs in 1, 4:
            self.stress("islands", "shared-lake-is-safe", "-j", jobs, "-o", "found", "--seconds", "60", "-t", "60")
        self.assertEqual(self.read("found/islands-1.in"), self.read("found/islands-2.in"))

    def test_an_extra_row_is_drawn(self):
        self.script("long", f"{PROGRAMS}/wrong_bomberman right; echo OO")
        self.assertRegex(self.gridbatch("stress", "bomberman", "--", "./long", status=1).out, r"> 2 +OO")

    def test_right_program_passes(self):
        for problem in MISTAKES:
            result = self.stress(problem, "right", "--seconds", "0.3", "-t", "60", status=0)
            self.assertIn("No failure in", result.out)
        self.assertFalse((self.dir / "gridbatch-stress").exists())

    def test_crash_is_shrunk_as_a_crash(self):
        self.script("fragile", f"""read r c n; [ $c -ge 40 ] && [ $n -ge 3 ] && exit 7
            (echo $r $c $n; cat) | {PROGRAMS}/wrong_bomberman right""")
        result = self.gridbatch("stress", "bomberman", "--seconds", "60", "--solution", "fragile",
                                status=1)
        self.assertIn("exit status 7", result.out)
        self.assertEqual(self.read("gridbatch-stress/bomberman-1.in"), f"1 40 3\n{'.' * 40}\n")

    def test_failure_that_does_not_come_back_is_called_so(self):
        self.script("once", f"mkdir {self.dir}/failed && exit 1; {PROGRAMS}/wrong_whiten right")
        result = self.gridbatch("stress", "whiten", "--allow-write=.", "--", "./once", status=1)
        self.assertIn("fails only sometimes", result.out)

    def test_interrupt_saves_what_was_found(self):
        self.script("once", f"mkdir {self.dir}/failed && exit 1; echo > {self.dir}/ready; sleep 60")
        os.mkfifo(self.dir / "ready")
        command = command_line("stress", "bomberman", "-t", "60", "--allow-write=.", "--", "./once")
        with subprocess.Popen(command, cwd=self.dir, stdout=subprocess.PIPE, text=True) as process:
            self.read("ready")
            process.send_signal(signal.SIGINT)
            self.assertIn("cut short", process.communicate(timeout=20)[0])
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.gridbatch("verify", "gridbatch-stress")

    def test_usage(self):
        self.write("a.c", "oops")
        self.write("b.c", "oops")
        for words, cause in [("chess -- cat", "chess"), ("whiten", "needs either"),
                             ("whiten --solution a.c", "a.c:1:"),
                             ("whiten --solution a.c --solution b.c", "one solution")]:
            self.assertIn(cause, self.gridbatch("stress", *words.split(), status=2).err)


if __name__ == "__main__":
    main()

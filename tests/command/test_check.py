"""check: gridbatch as the checker of each judge system."""

import gzip
import os
from xml.etree import ElementTree

import harness
from harness import BOMBERMAN, ISLANDS, WHITEN

RIGHT, OTHER_RIGHT, WRONG, MALFORMED = WHITEN[1], "1\n111\n121\n", "1\n111\n111\n", "1\n11\n"


class Checker(harness.Scenario):
    def prepare(self, output, answer=RIGHT, case=WHITEN[0]):
        for name, text in (("in", case), ("out", output), ("ans", answer)):
            self.write(name, text)


class Testlib(Checker):
    def check(self, status, *more, **options):
        result = self.gridbatch("check", "in", "out", "ans", *more, status=status, **options)
        self.assertEqual(result.out, "")
        return result.err

    def test_standard_input_stands_for_one_file_only(self):
        self.prepare(RIGHT)
        for operands in (["in", "-", "-"], ["--protocol=kattis", "in", "-", "."]):
            self.gridbatch("check", *operands, input=RIGHT, status=3)

    def test_the_result_file_replaces_none_of_the_others(self):
        self.prepare(OTHER_RIGHT)
        for name, text in (("in", WHITEN[0]), ("out", OTHER_RIGHT), ("ans", RIGHT)):
            self.assertIn("not replaced", self.check(3, f"./{name}"))
            self.assertEqual(self.read(name), text)

    def test_rulings(self):
        for output, status, start in (
            (RIGHT, 0, "ok "),
            (OTHER_RIGHT, 0, "ok "),
            ("1\r\n111 \r\n121\r\n\r\n", 0, "ok "),
            (WRONG, 1, "wrong answer out:2:2: "),
            ("-1\n", 1, "wrong answer out:1:1: "),
            (MALFORMED, 2, "wrong output format out:2:3: "),
            (RIGHT + "extra\n", 2, "wrong output format "),
            ("", 2, "wrong output format "),
            (gzip.compress(RIGHT.encode())[:-2], 2, "wrong output format "),
        ):
            with self.subTest(output):
                self.prepare(output)
                self.assertRegex(self.check(status), "^" + start)

    def test_problems_with_one_right_answer(self):
        for (case, answer), cell in ((ISLANDS, "X"), (BOMBERMAN, ".")):
            self.prepare(answer, answer, case)
            self.check(0)
            self.prepare(answer.replace(cell, "O", 1), answer, case)
            self.assertIn(f"expected '{cell}', got 'O'", self.check(1))

    def test_the_answer_is_optional_and_any_file_may_be_a_pipe(self):
        self.prepare(WRONG)
        self.gridbatch("check", "in", "out", status=1)
        self.gridbatch("check", "in", "/dev/stdin", input=OTHER_RIGHT)
        self.gridbatch("check", "-", "ans", input=WHITEN[0])

    def test_the_jurys_faults_are_never_the_contestants(self):
        for output in (RIGHT, WRONG, MALFORMED):
            self.prepare(output, answer=WRONG)
            self.assertRegex(self.check(3), "^FAIL the jury's answer .*ans:2:2")
            self.prepare(output, case="2 3\nWBW\n")
            self.assertRegex(self.check(3), "^FAIL the input .*in:3:1")

    def test_an_absent_file_counts_against_whoever_owed_it(self):
        for name, status in (("in", 3), ("ans", 3), ("out", 2)):
            self.prepare(RIGHT)
            (self.dir / name).unlink()
            self.assertIn(f"{name}: cannot open", self.check(status))

    def test_wrong_usage_is_the_checkers_failure(self):
        self.prepare(RIGHT)
        self.gridbatch("check", "in", status=3)
        for more in (("--what",), ("-p", "chess"), ("--protocol", "x"), ("result", "more")):
            self.check(3, *more)
        self.check(3, env={"GRIDBATCH_KERNEL": "none"})
        self.assertEqual(sorted(os.listdir(self.dir)), ["ans", "in", "out"])

    def test_result_file(self):
        self.prepare(WRONG)
        message = self.check(1, "result")
        self.assertEqual("wrong answer " + self.read("result"), message)
        self.assertIn("FAIL", self.check(3, "in/result"))

    def test_result_file_as_xml(self):
        for output, answer, status, outcome, text in (
            (RIGHT, RIGHT, 0, "accepted", "right"),
            (WRONG, RIGHT, 1, "wrong-answer", "black"),
            ("1\n<&\n", RIGHT, 2, "presentation-error", "'<'"),
            (RIGHT, WRONG, 3, "fail", "jury"),
        ):
            self.prepare(output, answer)
            self.check(status, "result", "-appes")
            result = ElementTree.parse(self.dir / "result").getroot()
            self.assertEqual((result.tag, result.attrib), ("result", {"outcome": outcome}))
            self.assertIn(text, result.text)


class Others(Checker):
    def check(self, protocol, *operands, **options):
        return self.gridbatch("check", "--protocol", protocol, "in", "ans", *operands, **options)

    def test_kattis(self):
        (self.dir / "feedback").mkdir()
        for output, answer, status, text in (
            (OTHER_RIGHT, RIGHT, 42, "right"),
            (WRONG, RIGHT, 43, "black"),
            (MALFORMED, RIGHT, 43, "2:3"),
            (WRONG, WRONG, 3, "jury"),
        ):
            self.prepare("", answer)
            self.check("kattis", "feedback/", "case_sensitive", input=output, status=status)
            self.assertEqual(os.listdir(self.dir / "feedback"), ["judgemessage.txt"])
            self.assertIn(text, self.read("feedback/judgemessage.txt"))
        self.assertIn("FEEDBACK_DIR", self.check("kattis", input=RIGHT, status=3).err)

    def test_cms(self):
        for output, score, message in (
            (OTHER_RIGHT, "1.0\n", "translate:success"),
            (WRONG, "0.0\n", "translate:wrong"),
            (MALFORMED, "0.0\n", "translate:wrong"),
        ):
            self.prepare(output)
            result = self.check("cms", "out")
            self.assertEqual((result.out, result.err.splitlines()[0]), (score, message))
        self.prepare(RIGHT, WRONG)
        self.assertEqual(self.check("cms", "out", status=3).out, "")
        self.check("cms", status=3)

    def test_boj(self):
        for output, status in ((OTHER_RIGHT, 0), (WRONG, 1), (MALFORMED, 1)):
            self.prepare(output)
            self.check("boj", "out", status=status)

    def test_boj_cannot_report_a_wrong_jury_so_the_output_is_judged_without_it(self):
        for output, status in ((RIGHT, 0), (WRONG, 1)):
            self.prepare(output, WRONG)
            self.assertIn("jury", self.check("boj", "out", status=status).err)


if __name__ == "__main__":
    harness.main()

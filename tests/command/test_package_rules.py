"""What the Kattis format and DOMjudge say of names, promises, programs and limits."""

import os
import shutil
import signal
import subprocess
import time
import unittest

from harness import SANITIZED, Scenario, command_line, main, use_bare_python

NEW = "problem_format_version: 2025-09\nlimits: {time_limit: 5, %s}\n"
RIGHT, WRONG, HALF, CRASH = "cat", "echo 0", "echo 1", "exit 3"
SHELL = "--language=sh=sh"
use_bare_python()


class Package(Scenario):
    """Most submissions are shell scripts, which start fastest."""

    def setUp(self):
        super().setUp()
        self.write("p/problem.yaml", "name: Echo")
        self.write("p/.timelimit", "5")
        self.write_case("p/data/sample/1", ("1\n", "1\n"))
        self.write_case("p/data/secret/big/2", ("2\n", "2\n"))
        self.submit("accepted/right.sh", RIGHT)

    def submit(self, name, source):
        return self.write(f"p/submissions/{name}", source)

    def judge(self, *options, status=0, sets=("p",), **more):
        return self.report("judge", *sets, SHELL, *options, status=status, **more)

    def line(self, *options, **more):
        return self.judge(*options, **more)["checked"]["package"]

    def reasons(self, *options):
        return "\n".join(reason["message"] for reason in self.judge(*options, status=1)["reasons"])

    def refused(self, cause, *operands):
        self.assertRegex(self.gridbatch("judge", SHELL, *(operands or ["p"]), status=2).err, cause)


class Promises(Package):
    def test_by_folder_and_tag(self):
        table = [
            ("partially_accepted", "", HALF, True), ("partially_accepted", "", RIGHT, False),
            ("partially_accepted", "", WRONG, False), ("acepted", "", RIGHT, False),
            ("mixed", "CHECK-MANUALLY", RIGHT, False), ("mixed", "CORRECT", RIGHT, True),
            ("mixed", "CORRECT", HALF, False), ("mixed", "ACCEPTED , run_time_error", RIGHT, True),
            ("mixed", "CORRECT,RUN-ERROR", CRASH, True), ("mixed", "CORRECT,RUN-ERROR", HALF, False),
            ("mixed", "TIMELIMIT, WRONG-ANSWER\r", RIGHT, False), ("mixed", "COMPILER-ERROR", RIGHT, False),
            ("wrong_answer", "WRONG-ANSWER, RUN-ERROR", CRASH, True), ("wrong_answer", "RUN-ERROR", CRASH, False),
            ("wrong_answer", "CORRECT", WRONG, True), ("accepted", "CORRECT, WRONG-ANSWER", WRONG, False),
        ]
        for at, (folder, tag, source, _) in enumerate(table):
            self.submit(f"{folder}/{at}.sh", f"# @EXPECTED_RESULTS@: {tag}\n" * bool(tag) + source)
        reasons = self.reasons()
        self.assertEqual([row[:3] + (f"{row[0]}/{at}.sh " not in reasons,) for at, row in enumerate(table)], table)

    def test_a_promised_compile_error(self):
        self.submit("mixed/x.py", "# @EXPECTED_RESULTS@: COMPILER-ERROR\ndef (")
        self.judge()
        self.submit("mixed/x.py", "# @EXPECTED_RESULTS@: RUN-ERROR\ndef (")
        self.judge(status=1)

    def test_only_verdicts_make_a_promise(self):
        self.submit("other/x.sh", RIGHT)
        self.submit("submissions.yaml", "'*': {authors: Me}\nother: {score: 5}")
        self.assertIn("other/x.sh promises no verdict", self.reasons())
        self.submit("submissions.yaml", "other: {permitted: [AC, WA, TLE, RTE]}")
        self.judge()

    def test_reasons_name_the_submission_and_the_group(self):
        self.submit("wrong_answer/x.sh", HALF)
        self.submit("submissions.yaml", "wrong_answer/*: {secret: {permitted: [AC]}, sample: {required: [RTE]}}")
        self.assertRegex(self.reasons(), "x.sh gets wrong in group secret/big, .*\n.*x.sh promises .* in group sample")

    def test_an_interrupted_run_claims_no_broken_promise(self):
        self.submit("wrong_answer/x.sh", "read n; [ $n = 2 ] || exec echo 1; echo > started; sleep 4")
        command = command_line("judge", "p", SHELL, "-j1")
        with subprocess.Popen(command, cwd=self.dir, env={**os.environ, "TMPDIR": str(self.dir)}, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True) as run:
            while run.poll() is None and not any("started" in files for _, _, files in os.walk(self.dir)):
                time.sleep(0.01)
            run.send_signal(signal.SIGINT)
            printed = run.communicate()[0]
        self.assertIn("Interrupted", printed)
        self.assertNotIn("promise", printed)

    def test_use_for_time_limit(self):
        (self.dir / "p/.timelimit").unlink()
        self.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_resolution: 5}")
        for no in "False", "no":
            self.submit("submissions.yaml", f"accepted: {{use_for_time_limit: {no}}}")
            self.refused("no accepted submission")
        self.submit("submissions.yaml", "accepted: {use_for_time_limit: false, sample: {use_for_time_limit: lower}}")
        self.judge()
        self.submit("submissions.yaml", "accepted/*: {use_for_time_limit: upper}")
        self.assertIn("right.sh promises timeout", self.reasons())
        self.submit("submissions.yaml", "accepted: {use_for_time_limit: maybe}")
        self.refused("submissions.yaml:1: use_for_time_limit")


class Names(Package):
    def test_stray_files_are_no_submissions(self):
        for name in "a.sh~", "a.sh.orig", "#a.sh#", "-a.sh", "a.cpp.template", "a.out", "notes.txt", "a.h", "old.bak/a.sh":
            self.submit(f"accepted/{name}", WRONG)
        self.assertEqual(len(self.judge()["solutions"]), 1)
        self.submit("accepted/a.adb", "")
        self.assertIn("--language adb=", self.gridbatch("judge", "p", SHELL, status=1).out)

    def test_only_the_formats_groups_are_cases(self):
        for name in "scratch/3", "4", "secret/-5", "secret/6 copy", "secret/old~/7", "invalid_input/8":
            self.write_case(f"p/data/{name}", ("3\n", "0\n"))
        for ending in "out", "in.statement", "ans.download":
            self.write(f"p/data/sample/1.{ending}", "0\n")
        self.assertRegex(self.line(), "(?=.*data/scratch is not judged)(?=.*6 copy.in is ignored)")
        self.assertEqual(list(self.statuses("list", "p/data")), ["sample/1", "secret/big/2"])
        self.assertEqual(list(self.statuses("list", "p/data/scratch")), ["3"])
        for group in "sample", "secret":
            shutil.rmtree(self.dir / "p/data" / group)
        self.refused("no cases in sample/ or secret/")

    def test_a_part_takes_the_settings_of_its_package(self):
        self.write("p/data/secret/testdata.yaml", "output_validator_flags: float_tolerance 0.6")
        (self.dir / "link").symlink_to("p/data/secret/big")
        for sets in ["p/data/secret"], ["p/data/secret/big/2.in"], ["link"], ["p/data/sample", "p/data/secret/"]:
            report = self.judge("--", "echo", "1", sets=sets)
            self.assertEqual((report["limits"]["time_ns"], report["cases"][-1]["group"]), (5e9, "secret/big"))
        for ending in "in", "ans":
            (self.dir / f"p/data/sample/2.{ending}").symlink_to(f"../secret/big/2.{ending}")
        self.judge("--", "echo", "1.5", sets=["p/data/sample/2.in"], status=1)
        self.judge("--no-package", "--", "echo", "1", sets=["link"], status=1)
        self.write_case("elsewhere/1")
        self.refused("only some SETs", "elsewhere", "link", "--", "cat")
        (self.dir / "p/.timelimit").unlink()
        self.assertIn("from the submissions' times", self.line("--", "cat", sets=["p/data/sample"]))

    def test_comments_and_quotes_in_domjudges_settings(self):
        (self.dir / "p/.timelimit").unlink()
        for text in ["; timelimit = 1\n#special_run = x\ntimelimit=7 ; seconds",
                     'name = "a\ntimelimit = 1"\r\ntimelimit = "7" # s\r\n']:
            self.write("p/domjudge-problem.ini", text + "\nspecial_compare = ; none\ntimelimit_old = 3")
            self.assertEqual(self.judge()["limits"]["time_ns"], 7e9)
        self.write("p/domjudge-problem.ini", "name = 'a\nb'\ntimelimit = soon")
        self.refused("ini:3: the time limit")


class Programs(Package):
    def validate(self, files):
        shutil.rmtree(self.dir / "p/output_validators", ignore_errors=True)
        for name, text in files.items():
            self.write(f"p/output_validators/{name}", text)

    def test_the_shapes_of_a_validator(self):
        self.validate({"v/run": "exit 42"})
        self.assertIn("output_validators/v is not used", self.line("--", "echo", "0", status=1))
        self.write("p/problem.yaml", "validation: custom")
        for files in [{"v/run": "exit 42", "new.cpp.template": "", "README.md": ""},
                      {"v.c": '#include "v.h"\nint main(void) { return YES; }', "v.h": "#define YES 42"},
                      {"run": '. "${0%/*}/yes.sh"', "yes.sh": "exit 42"}]:
            self.validate(files)
            self.judge("--", "echo", "0")
        self.validate({"a.sh": "", "b.sh": ""})
        self.refused("several output validators")
        self.write("p/problem.yaml", NEW % "")
        self.validate({"v.xyz": ""})
        self.refused("in a known language")

    def test_data_files_are_in_the_working_directory(self):
        (self.dir / "p/.timelimit").unlink()
        self.write("p/include/default/more/factor.txt", "1\n")
        source = "read n; read f < more/factor.txt; echo $((n * f))"
        self.submit("accepted/right.sh", source)
        self.submit("accepted/own/main.sh", "cat - none.txt")
        self.submit("accepted/own/none.txt", "")
        self.judge()
        self.write("mine.sh", source)
        self.judge("--solution=mine.sh")
        self.judge("--", "sh", "-c", source)
        self.write("p/include/bash/main.sh", "cat")
        self.judge("--solution=mine.sh")

    def test_the_language_in_submissions_yaml_decides(self):
        self.submit("accepted/a.txt", RIGHT)
        self.submit("accepted/b.c", RIGHT)
        self.submit("submissions.yaml", "accepted: {language: bash}")
        self.assertEqual(len(self.judge()["solutions"]), 3)

    def test_an_entry_point_that_is_absent(self):
        self.submit("submissions.yaml", "accepted: {entrypoint: gone.sh}")
        self.refused("gone.sh")

    @unittest.skipIf(SANITIZED, "slow, and the same in every build")
    def test_a_java_entry_point_is_a_class(self):
        self.need("javac")
        program = "package sol; public class %s { public static void main(String[] a) throws Exception { %s } }"
        self.submit("accepted/j/Main.java", program % ("Main", ""))
        self.submit("accepted/j/Go.java", program % ("Go", "System.in.transferTo(System.out);"))
        self.submit("submissions.yaml", "accepted/j: {entrypoint: sol.Go}")
        self.judge()

    def test_python_2_is_not_run_as_python_3(self):
        source = self.submit("accepted/old.py", "#!/usr/bin/env python2\nprint(input())")
        for options in [], ["--no-package", f"--solution={source}"]:
            self.assertIn("Python 2", self.judge(*options, status=1)["cases"][0]["message"])
        self.judge("--language=py2=python3")

    def test_pypy_is_used_or_told_of(self):
        self.write("slow.py", "while True: pass")
        (self.dir / "bin").mkdir()
        (self.dir / "bin/python3").symlink_to(shutil.which("python3"))
        path = {"env": {"PATH": str(self.dir / "bin")}}
        result = self.gridbatch("judge", "p/data/sample", "-t0.05", "--solution=slow.py", status=1, **path)
        self.assertIn("apt install pypy3", result.out)
        (self.dir / "bin/python3").rename(self.dir / "bin/pypy3")
        self.write("echo.py", "print(input())")
        self.assertIn("Python runs with PyPy", self.gridbatch("judge", "p", "--solution=echo.py", **path).err)


class Limits(Package):
    def verdict(self, *options):
        case = self.judge(*options, status=1, sets=["p/data/sample"])["cases"][0]
        return case["status"], case["message"]

    def test_code_size(self):
        self.write("p/problem.yaml", NEW % "code: 1")
        self.write("p/include/default/large.sh", "#" * 5000)
        self.submit("accepted/right.sh", "cat #".ljust(1024))
        self.judge()
        source = self.submit("accepted/right.sh", "cat #".ljust(1025))
        for options in [], [f"--solution={source}"]:
            self.assertIn("1025 bytes", self.judge(*options, status=1)["solutions"][0]["message"])

    def test_validation_time(self):
        self.write("p/problem.yaml", NEW % "validation_time: 0.05")
        self.write("p/output_validator/run", "while :; do :; done")
        self.assertEqual(self.verdict("--", "cat"), ("error", "the checker failed: used more than 0.05 s of CPU time"))

    def test_standard_error_and_files_count_as_output_since_2025(self):
        for program in "head -c 1100000 /dev/zero >&2; cat", "head -c 600000 /dev/zero | tee a > b; cat":
            self.write("p/problem.yaml", NEW % "output: 1")
            self.assertEqual(self.verdict("--", "sh", "-c", program)[0], "output-limit")
            self.write("p/problem.yaml", "limits: {output: 1}")
            self.judge("--", "sh", "-c", program)

    def test_a_legacy_time_limit_is_rounded_up(self):
        (self.dir / "p/.timelimit").unlink()
        self.write("p/problem.yaml", "limits: {time_multiplier: 12}")
        self.submit("accepted/a.py", "import time\nn = input()\nwhile n == '2' and time.process_time() < 0.09: pass\nprint(n)")
        self.assertGreaterEqual(self.judge()["limits"]["time_ns"], 2e9)

    def test_a_checkers_words_count_however_long_its_message_is(self):
        for words, exit_status, verdict in [("partially correct (0)", 0, "wrong"), ("points 0.5", 7, "wrong"),
                                            ("Traceback (most recent call last)", 1, "error")]:
            self.write("check.sh", f"printf '{words} %99999s' . >&2; exit {exit_status}")
            self.assertEqual(self.verdict("--checker=check.sh", "--", "cat")[0], verdict)


if __name__ == "__main__":
    main()

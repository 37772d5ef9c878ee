"""Kattis and Polygon packages."""

import json
import shutil
import unittest
import xml.etree.ElementTree as ElementTree

from harness import SANITIZED, Scenario, main, use_bare_python

NEW = "problem_format_version: 2025-09\nlimits: {time_limit: 2}\n"
# No timeout is run twice, and no PyPy takes its time to start.
TIMED = ("-j1", "--language=py=python3")
POLYGON = """<problem><judging input-file="{0}" output-file="{1}"><testset name="tests">
    <time-limit>1500</time-limit><memory-limit>268435456</memory-limit><test-count>{2}</test-count>
    <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
    <tests><test group="small"/><test group="big" cmd="gen 7"/></tests></testset></judging>
    <files><resources><file path="files/rules.h"/></resources></files>
    <assets><checker><source path="files/check.c"/></checker><solutions>
    <solution tag="main"><source path="solutions/main.py"/></solution>
    <solution tag="wrong-answer"><source path="solutions/bad.py"/></solution></solutions></assets></problem>"""
use_bare_python()


class Packages(Scenario):
    def judge(self, *options, status=0, name="p"):
        return self.report("judge", name, *options, status=status)

    def verdicts(self, *options, status=0):
        return [case["status"] for case in self.judge(*options, status=status)["cases"]]

    def refused(self, cause, *options):
        self.assertRegex(self.gridbatch("judge", "p", *options, status=2).err, cause)


class Kattis(Packages):
    def setUp(self):
        super().setUp()
        self.write("p/problem.yaml", NEW)
        self.write_case("p/data/sample/1", ("1\n", "1\n"))
        self.write_case("p/data/secret/big/2", ("2\n", "2\n"))
        self.write_case("p/attachments/no-case", ("3\n", "4\n"))
        self.write("p/submissions/accepted/echo.py", "print(input())")
        self.write("p/submissions/wrong_answer/one.py", "print(1)")

    def test_submissions_keep_their_promises_in_a_folder_or_an_archive(self):
        shutil.move(shutil.make_archive(self.dir / "p", "zip", self.dir, "p"), self.dir / "p.kpp")
        for name, top in ("p", ""), ("p.kpp", "p/"):
            report = self.judge("--report=r.json", "--report=r.xml", name=name)
            self.assertEqual([(case["name"], case["group"], case["status"]) for case in report["cases"][2:]],
                             [(f"{top}data/sample/1", "sample", "ok"), (f"{top}data/secret/big/2", "secret/big", "wrong")])
            self.assertRegex(report["checked"]["package"], "2 s .*2048 MB, the default validator")
            self.assertEqual(ElementTree.fromstring(self.read("r.xml")).get("failures"), "0")
            self.assertEqual(self.report("report", "r.json")["headline"], report["headline"])
        self.assertIn("sample ok, secret/big wrong", self.gridbatch("judge", "p").out)
        self.assertEqual([len(self.statuses("list", "p", *more)) for more in ([], ["--no-package"])], [2, 3])

    def test_a_broken_promise_fails_the_run_and_its_stored_report(self):
        for path, source in [("accepted/x.py", "print(1)"), ("wrong_answer/x.py", "print(input())"),
                             ("wrong_answer/x.py", "print(0 / (int(input()) - 2))"), ("run_time_error/x.py", "def ("),
                             ("accepted/x.kt", "")]:
            added = self.write(f"p/submissions/{path}", source)
            self.judge("--report=r.json", status=1)
            self.gridbatch("report", "r.json", status=1)
            added.unlink()

    def test_submissions_yaml_adds_promises_by_glob_and_group(self):
        for rule, status in [("{sample: {permitted: [AC]}}", 0), ("{secret: {permitted: [AC]}}", 1),
                             ("{secret/b*: {required: [WA]}}", 0), ("{sample: {required: [WA]}}", 1),
                             ("{secret/typo: {permitted: [AC]}}", 1)]:
            self.write("p/submissions/submissions.yaml", f"'wrong_answer/{{two, one}}.py': {rule}")
            self.judge(status=status)

    def test_the_default_validator_and_its_flags(self):
        self.write("p/data/sample/1.ans", "Yes 100\n")
        for flags, output, status in [
            ("", "yES\n100", 0), ("", "Yes 100.0", 1), ("", "Yes", 1), ("", "Yes 100 1", 1), ("case_sensitive", "yes 100", 1),
            ("space_change_sensitive", "Yes  100\n", 1), ("space_change_sensitive", "Yes 100", 1),
            ("space_change_sensitive", "yes 100\n", 0), ("float_absolute_tolerance, 0.1", "Yes 101", 1),
            ("float_relative_tolerance, 0.1", "Yes 1.01e2", 0), ("float_tolerance, 0.1", "Yes nan", 1),
        ]:
            self.write("p/data/sample/test_group.yaml", f"output_validator_args: [{flags}]")
            self.write("printed", output)
            self.judge("--only=*/1", "--", "cat", "printed", status=status)
        self.write("printed", "YES 100.5")
        self.judge("--only=*/1", "--no-package", "--compare=kattis", "-e0.01", "--", "cat", "printed")

    def test_a_validator_in_a_folder_gets_its_groups_arguments(self):
        self.write("p/problem.yaml", "validation: custom\nvalidator_flags: first")
        self.write("p/data/secret/testdata.yaml", "output_validator_flags: second")
        self.write("p/output_validators/v/main.c", "int rule(int); int main(int count, char **words) { return rule(count); }")
        self.write("p/output_validators/v/rule.c", "int rule(int count) { return count == 6 ? 42 : 43; }")
        self.assertEqual(self.verdicts("-t1", "--", "cat", status=1), ["wrong", "ok"])
        self.assertEqual(self.verdicts("-t1", "--compare=lines", "--", "cat"), ["ok", "ok"])
        self.write("p/output_validators/v/build", "#!/bin/sh\nprintf '#!/bin/sh\\nexit 42' > run")
        (self.dir / "p/data/sample/1.ans").unlink()
        self.assertEqual(self.verdicts("-t1", "--", "true", status=1), ["missing", "ok"])

    def test_a_folder_is_one_submission_and_gets_the_included_files(self):
        self.write("p/submissions/accepted/two/__main__.py", "import part")
        self.write("p/submissions/accepted/two/part.py", "import given")
        self.write("p/include/python3/given.py", "print(input())")
        self.write("p/submissions/accepted/old.py.disabled", "")
        self.assertEqual(len(self.judge()["solutions"]), 3)
        self.write("p/submissions/accepted/two/__main__.py", "")
        self.judge(status=1)
        self.write("p/submissions/submissions.yaml", "accepted/two: {entrypoint: part.py}")
        self.judge()

    def test_a_folder_starts_from_the_source_that_no_other_uses(self):
        self.write("p/submissions/accepted/two/a.py", "def go(): print(input())")
        self.write("p/submissions/accepted/two/z.py", "import a, os\nos.system(__file__[:-4] + 'tool') or a.go()")
        self.write("p/submissions/accepted/two/__init__.py", "")
        self.write("p/submissions/accepted/two/tool", "#!/bin/sh").chmod(0o755)
        self.judge()

    @unittest.skipIf(SANITIZED, "slow, and the same in every build")
    def test_a_java_folder_with_a_package_name(self):
        self.need("javac")
        self.write("p/submissions/accepted/j/Aid.java", "package sol; class Aid { static java.io.InputStream in = System.in; }")
        self.write("p/submissions/accepted/j/Go.java", """package sol; public class Go {
            public static void main(String[] a) throws Exception { Aid.in.transferTo(System.out); } }""")
        self.judge()

    def test_a_solution_from_elsewhere_gets_the_included_driver(self):
        self.write("p/include/python3/main.py", "import mine\nprint(mine.same(input()))")
        self.write("mine.py", "def same(x): return x")
        self.assertEqual(self.verdicts("--solution=mine.py"), ["ok", "ok"])
        self.write("mine.py", "from aid import same")
        self.write("aid.py", "def same(x): return x")
        self.gridbatch("run", "p", "-o", "out", "--solution=mine.py")
        self.assertEqual(self.read("out/data/sample/1.out"), "1\n")
        self.write("main.py", "print('garbage')")
        self.refused("would be replaced", "--solution=main.py")
        self.write("p/include/default/lib.c", "int unused;")
        self.write("own/my.h", "#include <stdio.h>")
        self.write("own/a.c", '#include "my.h"\nint main(void) { putchar(getchar()); }')
        self.judge("--solution=own/a.c")

    def test_what_is_not_applied_is_named(self):
        self.write("p/problem.yaml", "validatr_flags: x\nlanguages: c\nlimits: {time_limit: 2, memroy: 1}")
        self.write("p/data/testdata.yaml", "grader_flags: ignore_sample")
        self.write_case("p/more/1")
        report = self.judge()
        self.assertRegex(report["checked"]["package"], "validatr_flags.*languages.*memroy.*grader_flags")
        self.assertIn("left out: p/more/1.in", self.gridbatch("list", "p", "-v").err)
        for key in "special_run", "special_compare":
            self.write("p/domjudge-problem.ini", f"{key} = 'own'")
            self.refused(key)
        self.write("p/domjudge-problem.ini", "special_run = ''")
        self.write("p/problem.yaml", NEW)
        (self.dir / "p/output_validator").symlink_to("unmounted")
        self.refused("output_validator")

    def test_a_stray_settings_file_makes_no_package(self):
        self.write_case("set/a/1", ("1\n", "1\n"))
        self.write("set/a/problem.yaml", "name: notes")
        self.judge("--", "cat", name="set")

    def test_settings_are_never_ignored_in_silence(self):
        self.assertIn("Kattis package", self.gridbatch("judge", ".", "--", "cat").err)
        self.write("p/submissions/stray.py", "")
        self.write("p/submissions/submissions.yaml", "accepted/gone.py: {required: [TLE]}")
        self.assertRegex(self.judge()["checked"]["package"], "stray.py is not run.*gone.py.* matches no submission")
        self.write("p/data/sample/1.ans", "1.0001\n")
        self.write("p/problem.yaml", "validator_flags: float_tolerance 1e-3")
        self.gridbatch("run", "p", "--update", "--", "cat")
        self.write("p/problem.yaml", NEW + "type: interactive")
        self.gridbatch("run", "p", "--update", "--", "cat", status=2)
        self.assertEqual(self.read("p/data/sample/1.ans"), "1.0001\n")

    def test_an_ignored_key_is_named_once_for_all_groups(self):
        for group in "sample", "secret":
            self.write(f"p/data/{group}/test_group.yaml", "odd: 1")
        self.assertEqual(self.judge()["checked"]["package"].count("'odd'"), 1)

    def test_a_submission_that_never_ran_has_no_time_or_margin(self):
        self.write("p/submissions/accepted/x.kt", "")
        printed = self.gridbatch("judge", "p", status=1).out
        self.assertRegex(printed, r"0/2 +- +- +-  submissions/accepted/x.kt")
        self.assertEqual(printed.count("--language kt="), 1)

    def test_where_the_limits_come_from(self):
        def limits(*options):
            found = self.judge(*options)["limits"]
            return found["time_ns"] / 1e9, found["memory_bytes"] >> 20

        self.write("p/problem.yaml", "problem_format_version: 2023-07-draft\nlimits: {memory: 99, time_resolution: 30}")
        self.assertEqual(limits(), (30, 99))
        self.refused("give -t", "--only=*/1", "--", "cat")
        self.refused("whole set", "--only=*/1")
        self.write("p/domjudge-problem.ini", "name = x\ntimelimit = '3.5'\n")
        self.assertEqual(limits(), (3.5, 99))
        self.write("p/.timelimit", "4\n")
        self.assertEqual(limits(), (4, 99))
        self.assertEqual(limits("-t5", "--memory-limit=77"), (5, 77))

    def spin(self, name, seconds):
        """A submission that takes this much CPU time on the secret case."""
        self.write(f"p/submissions/{name}", f"""import time
n = int(input())
while n == 2 and time.process_time() < {seconds}: pass
print(n)""")

    def test_a_promise_about_one_group_bounds_the_time_limit_on_that_group_alone(self):
        self.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_resolution: 0.25}")
        self.spin("partial/slow.py", 0.27)
        for group, seconds in ("secret", 0.75), ("sample", 0.25):
            self.write("p/submissions/submissions.yaml", f"partial/slow.py: {{{group}: {{permitted: [AC]}}}}")
            self.assertEqual(self.judge(*TIMED)["limits"]["time_ns"], seconds * 1e9)

    def test_a_slow_submission_must_miss_a_worked_out_limit_by_the_margin(self):
        settings = "problem_format_version: 2025-09\nlimits: {time_resolution: 0.2, time_multipliers: {time_limit_to_tle: %s}}"
        self.spin("time_limit_exceeded/slow.py", 0.3)
        self.write("p/problem.yaml", settings % 1.1)
        self.judge(*TIMED)
        self.write("p/problem.yaml", settings % 4)
        self.assertIn("slow.py must then take more than 0.8 s", self.judge(*TIMED, status=1)["reasons"][0]["message"])
        self.write("p/submissions/submissions.yaml", "time_limit_exceeded: {use_for_time_limit: false}")
        self.judge(*TIMED)

    def test_constants_are_put_into_programs_and_flags_but_not_into_cases(self):
        self.write("p/problem.yaml", NEW + "constants: {eps: 0.5, k: {value: 7, word: seven}}")
        self.write("p/data/test_group.yaml", "output_validator_args: [float_tolerance, {{eps}}]")
        self.write("p/data/sample/1.ans", "7.1 7 seven {7} {{k}} {{other}}")
        self.write("p/include/python3/given.py", "K = {{k.value}}")
        self.write("p/submissions/accepted/echo.py", """from given import K
print(*([K, {{k}}, "{{k.word}} {{{k}}} {{" + "k}} {{other}}"] if input() == "1" else [2]))""")
        self.judge()
        self.write("p/problem.yaml", NEW + "constants: {k: {word: seven}}")
        self.refused("problem.yaml:3: the constant k has no value")

    def test_what_cannot_be_judged_is_refused_by_name(self):
        for settings, cause in [
            ("validation: custom interactive", "interactive"), (NEW + "type: [scoring, multi-pass]", "multi-pass"),
            ("problem_format_version: 2031-01", "2031-01"), ("a: b\nlimits: [\n", r"problem.yaml:3: "),
            ("\nlimits: {memory: much}", "problem.yaml:2: memory"), ("validator_flags: float_tolerance", "yaml:1: .*flag"),
        ]:
            self.write("p/problem.yaml", settings)
            self.refused(cause)
        self.gridbatch("judge", "p", "--no-package", "--only=data/*", "--", "cat")


class Polygon(Packages):
    def setUp(self):
        super().setUp()
        self.write("p/problem.xml", POLYGON.format("", "", 2))
        for name in "tests/01", "tests/02", "statements/english/example.01", "files/tests/checker-tests/01":
            self.write(f"p/{name}", "5\n")
            self.write(f"p/{name}.a", "anything\n")
        self.write("p/files/rules.h", "#include <stdio.h>\n#define RIGHT '5'")
        self.write("p/files/check.c", '#include <rules.h>\nint main(int n, char **w) { return getc(fopen(w[2], "r")) != RIGHT; }')
        self.write("p/solutions/main.py", "print(input())")
        self.write("p/solutions/bad.py", "print(6)")

    def test_tags_limits_groups_and_the_checker(self):
        report = self.judge()
        self.assertEqual([(case["name"], case["group"], case["status"]) for case in report["cases"][1:3]],
                         [("tests/02", "big", "ok"), ("tests/01", "small", "wrong")])
        self.assertEqual((report["limits"]["time_ns"], report["limits"]["memory_bytes"]), (1.5e9, 256 << 20))
        self.write("p/solutions/bad.py", "print(5)")
        self.assertIn("bad.py promises", json.dumps(self.judge(status=1)["reasons"]))

    def test_a_declared_test_that_is_absent_is_missing_for_every_command(self):
        (self.dir / "p/tests/02").unlink()
        (self.dir / "p/tests/01.a").unlink()
        self.assertEqual(self.verdicts("--", "cat", status=1), ["missing", "missing"])
        self.assertIn("generated by 'gen 7'", self.cases("list", "p", status=1)["tests/02"]["message"])

    def test_a_part_gets_the_checker_and_its_group(self):
        for part in "p/tests", "p/tests/02":
            self.assertEqual(self.judge("--", "cat", name=part)["cases"][-1]["group"], "big")

    def test_named_input_and_output_files(self):
        self.write("p/problem.xml", POLYGON.format("in.txt", "out.txt", 2))
        self.judge("--", "sh", "-c", "cat in.txt > out.txt; echo noise")
        self.judge("--", "cat", status=1)
        self.judge("--", "sh", "-c", "cat in.txt > out.txt; : > out.txt", status=1)
        self.assertIn("SIGSEGV", self.judge("--", "sh", "-c", "kill -SEGV $$", status=1)["cases"][0]["message"])
        for at, program in enumerate(["cat in.txt > out.txt; echo noise", "cat"]):
            self.gridbatch("run", "p", "-o", f"out{at}", "--", "sh", "-c", program)
            self.assertEqual(self.read(f"out{at}/tests/01.out"), "5\n")

    def test_no_report_replaces_the_settings(self):
        for part in "p", "p/tests":
            self.assertIn("not replaced", self.gridbatch("judge", part, "--report=p/problem.xml", "--", "cat", status=2).err)
        self.assertEqual(self.read("p/problem.xml"), POLYGON.format("", "", 2))

    def test_broken_and_interactive(self):
        self.write("p/problem.xml", POLYGON.format("", "", "many"))
        self.refused("problem.xml:2: <test-count>")
        self.write("p/problem.xml", POLYGON.format("", "", 2).replace("<assets>", "<assets><interactor/>"))
        self.refused("interactive")
        self.write("p/problem.xml", "<problem>\n<a></b>")
        self.refused("problem.xml:2: ")


if __name__ == "__main__":
    main()

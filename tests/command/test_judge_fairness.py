"""Programs are run, compared and reported as on their own judges."""

import gzip
import unittest

from harness import SANITIZED, Scenario, main, use_bare_python

use_bare_python()


class Fairness(Scenario):
    def setUp(self):
        super().setUp()
        self.write_case("set/a", ("1\n", "5\n"))

    def verdict(self, *options, **settings):
        case = self.report("judge", "set", "--report=r.json", *options, status=None, **settings)["cases"][0]
        return f"{case['status']}: {case['message']}"

    def rows(self, *options):
        report = self.report("judge", "set", "--solution=all", *options, status=None)
        return {each["solution"][4:]: each["status"] for each in report["solutions"]}

    def answering(self, expected, output, *options):
        self.write("set/a.ans", expected)
        self.write("printed", output)
        return self.verdict(*options, "--", "cat", "printed")

    def checked_by(self, body, *options):
        self.write("checker", f"#!/bin/sh\n{body}\n").chmod(0o755)
        return self.verdict("--checker=checker", *options, "--", "cat")

    def test_a_named_comparison_holds_for_whiten_too(self):
        self.gridbatch("gen", "whiten", "--kind=random", "--size=1x1", "--density=0", "-o", "whiten")
        self.write("set/a.in", next(self.dir.glob("whiten/*.in")).read_text())
        right = next(self.dir.glob("whiten/*.ans")).read_text()
        for problem in [], ["-pwhiten"]:
            self.assertRegex(self.answering(right, right + "\n", *problem), "^ok")
            self.assertRegex(self.answering(right, right + "\n", "--compare=exact", *problem), "^wrong")

    def test_an_output_is_never_gunzipped(self):
        for how in "lines", "tokens", "exact":
            self.assertRegex(self.answering("5\n", gzip.compress(b"5\n"), f"--compare={how}"), "^wrong")

    def test_numbers_of_any_length_are_exact_without_tolerance(self):
        long = "9" * 2000
        for expected, output, status in [(long + "5", long + "2", "wrong"), (long, f"+0{long}.00", "ok"), ("0", "-0.0", "ok"),
                                         ("354224848179261915075", "354224848179261915072", "wrong"), ("100", "1", "wrong"),
                                         ("1", "-1", "wrong"), (".5", "0.50", "ok"), ("0", ".", "wrong"), ("100", "1e2", "ok")]:
            self.assertRegex(self.answering(expected, output, "-e0"), f"^{status}")

    def test_a_difference_is_shown_whole_with_its_extent_and_a_hint(self):
        self.assertEqual(self.answering("7 1500 8\n", "7 1200 9\n"),
                         "wrong: output:1:4: expected '1500', found '1200'; 2 of 3 tokens differ")
        self.assertIn("-e 1e-05 would pass", self.answering("0.333333\n", "0.33333\n"))
        self.assertIn("--compare tokens would pass", self.answering("1 2\n", "1\n2\n"))
        self.assertNotIn("would pass", self.answering("1000000\n", "1000001\n"))

    def test_less_than_a_full_score_is_no_pass(self):
        kattis = "--protocol=kattis"
        for body, options, verdict in [
            ("echo 'partially correct (0)' >&2", [], "wrong"), ("echo 'points 0.5' >&2; exit 7", [], "wrong"),
            ("echo 'partially correct (50)' >&2; exit 50", [], "wrong"), ("echo 0", [], "error.*cms"),
            ("(echo debug; echo partially correct; seq 300) >&2", [], "wrong"), ("echo 0; echo no", [], "error.*cms"),
            ("echo 0 differences", [], "ok"),
            ("echo 0", ["--protocol=testlib"], "ok"), ('echo 0 >"$3score.txt"; exit 42', [kattis], "wrong"),
            ('echo 40 >"$3score.txt"; exit 42', [kattis], "error"), (': >"$3nextpass.in"; exit 42', [kattis], "error.*pass"),
            ('echo 1 >"$3score_multiplier.txt"; exit 42', [kattis], "ok"),
        ]:
            self.assertRegex(self.checked_by(body, *options), f"^{verdict}", body)

    def test_check_takes_polygons_options(self):
        self.write_case("b")
        self.gridbatch("check", "--testset", "tests", "--group", "", "b.in", "b.ans", "b.ans")

    def test_the_shell_changes_nothing(self):
        self.write("checker.py", "assert False")
        self.assertRegex(self.verdict("--checker=checker.py", "--", "cat", env={"PYTHONOPTIMIZE": "1"}), "^wrong")
        self.write("checker.c", "#include <assert.h>\nint main(void) { assert(0); }")
        self.assertRegex(self.verdict("--checker=checker.c", "--", "cat", env={"CFLAGS": "-DNDEBUG"}), "^error")
        self.write("set/a.ans", "C.UTF-8")
        self.assertRegex(self.verdict("--", "sh", "-c", 'echo $LC_ALL >"$OUTPUT_PATH"', env={"LC_ALL": "de_DE"}), "^ok")

    def test_standard_output_is_a_pipe(self):
        self.assertRegex(self.verdict("--", "sh", "-c", "echo junk; echo 5 >/dev/stdout"), "^wrong")

    def test_a_file_over_the_limit_counts_though_nobody_died_of_it(self):
        self.assertRegex(self.verdict("--output-limit=1", "--", "sh", "-c", "head -c 2000000 /dev/zero >f; echo 5"),
                         "^output-limit")

    def test_rivals_helpers_and_other_languages(self):
        self.write("all/ann.py", "import heapq, idle, tools\nprint(heapq.nsmallest(1, [tools.five(), 9])[0])")
        self.write("all/heapq.py", "print(6)")
        self.write("all/tools.py", "def five(): return 5")
        self.write("all/idle.py", "pass")
        self.write("all/zoe.rb", "echo 5")
        rows = {"ann.py": "ok", "heapq.py": "wrong", "idle.py": "wrong", "zoe.rb": "error"}
        self.assertEqual(self.rows(), rows)
        self.assertEqual(self.rows("--language", "rb=sh -e"), rows | {"zoe.rb": "ok"})

    def test_a_folder_for_each_author(self):
        self.write("all/ann/main.py", "import queue\nprint(queue.FIVE)")
        self.write("all/ann/queue.py", "FIVE = 5")
        self.write("all/bob/main.scala", "")
        self.write("all/cy/Main.java", "class Solution {} // uses class Aid\n")
        self.write("all/cy/Aid.java", "class Aid {}")
        self.write("all/cy/Solution.java", "class Solution {}")
        rows = self.rows("--language=java=true")
        self.assertEqual(list(rows), ["ann/main.py", "bob/main.scala", "cy/Main.java", "cy/Solution.java"])
        self.assertEqual(rows["ann/main.py"], "ok")

    def test_each_solution_stops_by_itself_and_may_fail_in_several_ways(self):
        self.write_case("set/b", ("1\n", "5\n"))
        self.write("all/crash.py", "print(1 / 0)")
        self.write("all/wrong.py", "print(6)")
        statuses = [case["status"] for case in
                    self.report("judge", "set", "--solution=all", "-j1", "--fail-fast-each", status=1)["cases"]]
        self.assertEqual(statuses, ["crash", "skipped", "wrong", "skipped"])
        self.gridbatch("judge", "set", "--solution=all", "--expect=wrong", status=1)
        self.gridbatch("judge", "set", "--solution=all", "--expect=wrong", "--expect=crash")

    def test_the_cause_is_shown(self):
        self.assertIn("marker", self.verdict("-v", "--", "sh", "-c", "echo marker >&2"))
        self.assertNotIn("marker", self.verdict("--", "sh", "-c", "echo marker >&2").split(": ", 1)[1])
        self.assertRegex(self.verdict("--", "sh", "-c", "echo 'no java.lang.OutOfMemoryError' >&2; exit 1"), "^crash")
        self.write("t.py", "import threading\nthreading.Thread(target=lambda: 1 / 0).start()")
        self.assertIn("ZeroDivisionError", self.verdict("--solution=t.py"))
        self.write("w.c", "".join(f"#warning number {at}\n" for at in range(99)) + "int main() { return undeclared; }")
        self.assertIn("undeclared", self.report("judge", "set", "--solution=w.c", status=1)["solutions"][0]["message"])

    @unittest.skipIf(SANITIZED, "slow, and the same in every build")
    def test_new_and_old_cxx_build(self):
        self.write("all/new.cpp", 'extern "C" int puts(const char *); consteval int f() { return 0; } int main() { puts("5"); }')
        self.write("all/old.cpp", 'extern "C" int puts(const char *); int main() { int concept = puts("5"); }')
        self.assertEqual(self.rows(), {"new.cpp": "ok", "old.cpp": "ok"})

    @unittest.skipIf(SANITIZED, "slow, and the same in every build")
    def test_java(self):
        self.need("javac")
        source = """public class Main {
            static Object litter;
            static int down(int n) { litter = new long[4]; return n == 0 ? 5 : Math.abs(down(n - 1)); }
            public static void main(String[] a) throws Exception { %s } }"""
        self.write("all/Main.java", source % """switch (System.in.read()) {
            case '1': long[] x = new long[190 << 17]; java.util.Arrays.fill(x, 5); System.out.println(x[7]); break;
            case '2': for (int i = 0; i < 500; i++) litter = new byte[1 << 20];
                System.out.println(down(200000) + Help.ZERO); break;
            default: System.out.println(new long[300 << 17].length); }""")
        self.write("all/Help.java", "class Help { static int ZERO = 0; }")
        for name, number in ("array", "1"), ("deep", "2"), ("greedy", "3"):
            self.write_case(f"three/{name}", (number, "5\n"))
        report = self.report("judge", "three", "--solution=all", "--memory-limit=256", status=1)
        self.assertEqual([case["status"] for case in report["cases"]], ["ok", "ok", "memory"])
        self.write("all/Endless.java", source % "down(-1);")
        self.assertIn("StackOverflowError", self.verdict("--solution=all/Endless.java", "--memory-limit=16"))


if __name__ == "__main__":
    main()

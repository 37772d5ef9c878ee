"""`judge`: languages, commands, and several solutions at once."""

import csv
import os
import subprocess

from harness import main
from judging import Judging

C_SUM = """#include <stdio.h>
int main(void) { int a, b; return scanf("%d %d", &a, &b) != 2 || printf("%d\\n", a + b) < 0; }
"""
PYTHON_SUM = "print(sum(map(int, input().split())))\n"
JAVA_SUM = """package contest;
class Helper { static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); } }
public class Adder {
    static long[] kept;
    public static void main(String[] words) throws Exception {
        java.io.File.createTempFile("scratch", null);
        java.util.Scanner in = new java.util.Scanner(System.in);
        int a = in.nextInt(), b = in.nextInt();
        for (int i = 0; i < 40; i++) kept = new long[a < 0 ? 1 << 26 : 1 << 20];
        System.out.println(a + b + Helper.depth(200000) - 200000);
    }
}
"""
RUST_SUM = """fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    println!("{}", line.split_whitespace().map(|n| n.parse::<i32>().unwrap()).sum::<i32>());
}
"""


class Solutions(Judging):
    def setUp(self):
        super().setUp()
        self.write_case("set/a", ("1 2\n", "3\n"))

    def source(self, name, text, *options, **keywords):
        self.write(name, text)
        return self.verdict(f"--solution={name}", *options, **keywords)

    def test_c_and_cpp_get_their_flags(self):
        text = """#include <stdio.h>
            #if defined ONLINE_JUDGE && defined __OPTIMIZE__
            int main(void) { printf("%d\\n", A + B); }
            #endif\n"""
        flags = {"CFLAGS": "-DA=1  -DB=2", "CXXFLAGS": "-DA=3 -DB=0"}
        self.assert_verdict(self.source("-my $olution.c", text, env=flags), "ok")
        self.assert_verdict(self.source("a.cpp", "class A_ {};\n" + text, env=flags), "ok")

    def test_python_as_a_source_and_as_a_command(self):
        self.write("helper.py", PYTHON_SUM)
        self.assert_verdict(self.source("main.py", "import helper\n"), "ok")
        self.assertNotIn("__pycache__", os.listdir(self.dir))
        self.assert_verdict(self.verdict("--", "python3", "main.py"), "ok")
        self.assert_verdict(self.source("main.py", "[0][1]\n"), "crash", "IndexError")

    def test_java_runs_under_a_memory_limit_whatever_its_file_is_called(self):
        self.need("javac")
        self.write_case("set/greedy", ("-1 2\n", "1\n"))
        self.write("class/16000.java", JAVA_SUM)
        self.write("class/broken.java", "public class Broken { int x = y; }")
        result = self.gridbatch("judge", "set", "--solution", "class", "--memory-limit", "128",
                                "--report", "grades.csv", status=1)
        self.assertIn("class/broken.java:1:", result.err)
        self.assertRegex(result.out, r"memory +greedy")
        self.assertIn("1 ok", result.out)

    def test_java_as_a_command_finds_its_class(self):
        self.need("javac")
        self.write("Main.java", "class Main { public static void main(String[] words) "
                                "{ System.out.println(3); } }")
        subprocess.run(["javac", "Main.java"], cwd=self.dir, check=True)
        for options in [(), ("-cp", ".")]:
            case = self.verdict("--memory-limit", "128", "--", "java", *options, "Main")
            self.assert_verdict(case, "ok")

    def test_rust(self):
        self.need("rustc")
        self.assert_verdict(self.source("1. sum.rs", RUST_SUM), "ok")

    def test_command_words_reach_the_program_as_typed(self):
        self.write("set/a.ans", "[a  b][$HOME][*][][.][set][-t]\n")
        case = self.verdict("--", "printf", "[%s]", "a  b", "$HOME", "*", "", ".", "set", "-t")
        self.assert_verdict(case, "ok")

    def test_file_that_cannot_be_run_is_an_error(self):
        self.write("junk", "no program\n").chmod(0o755)
        self.assert_verdict(self.verdict("--", "./junk"), "error", "cannot run")
        self.write("junk", "#!/bin/sh\r\necho 3\r\n")
        self.assert_verdict(self.verdict("--", "./junk"), "error", "its interpreter is not found")

    def test_a_line_end_that_differs_is_spelled_out(self):
        self.write("set/a.ans", "3\n")
        case = self.verdict("--compare", "exact", "--", "printf", "3")
        self.assert_verdict(case, "wrong", "expected '\\n', found nothing")

    def test_absent_compiler_is_not_the_solutions_fault(self):
        case = self.source("a.c", C_SUM, env={"PATH": str(self.dir)})
        self.assert_verdict(case, "error", "cc: command not found")

    def test_folder_of_submissions(self):
        self.write_case("set/b", ("2 2\n", "4\n"))
        self.write("class/s1.c", C_SUM)
        self.write("class/s2/main.c", C_SUM.replace("a + b", "a * b"))
        self.write("class/s3.py", "def (\n")
        self.write("class/s10.c", "int main(void) { return missing; }\n")
        self.write("class/s11.go", "")
        self.write("class/notes.md", "")
        arguments = ("judge", "set", "--solution", "class")
        report = self.report(*arguments, status=1)
        self.assertEqual(
            [(case["solution"], case["status"]) for case in report["cases"]],
            [("class/s1.c", "ok")] * 2 + [("class/s2/main.c", "wrong"), ("class/s2/main.c", "ok")]
            + [("class/s3.py", "compile-error")] * 2 + [("class/s10.c", "compile-error")] * 2
            + [("class/s11.go", "error")] * 2)
        result = self.gridbatch(*arguments, "--report", "grades.csv", status=1)
        for said in ("SyntaxError", "class/s10.c:1:", "--language go=", "notes.md: left out"):
            self.assertIn(said, result.err)
        rows = csv.DictReader(self.read("grades.csv").splitlines())
        self.assertEqual(len({row["solution"] for row in rows}), 5)

    def test_expect_holds_each_solution_to_the_status(self):
        self.write_case("set/b", ("2 2\n", "4\n"))
        self.script("three", "echo 3")
        self.script("crashing", "exit 1")
        self.script("right", "read a b; echo $((a + b))")
        expect = ("judge", "set", "--expect", "wrong", "--solution", "three")
        self.gridbatch(*expect)
        for other in ("crashing", "right"):
            result = self.gridbatch(*expect, "--solution", other, status=1)
            self.assertIn(f"{other} gets wrong on no case", result.out)

    def test_fail_fast_stops_each_solution_only_at_the_expected_status(self):
        for name, text in (("a", "crash\n"), ("b", "go\n"), ("c", "c\n")):
            self.write_case(f"set/{name}", (text, "4\n"))
        self.script("late", "grep -q crash && exit 1; echo 3")
        self.script("early", "echo 3")
        report = self.report("judge", "set", "--expect=wrong", "--fail-fast", "-j1",
                             "--solution=late", "--solution=early")
        self.assertEqual([case["status"] for case in report["cases"]],
                         ["crash", "wrong", "skipped", "wrong", "skipped", "skipped"])

    def test_an_empty_share_is_no_error_under_expect(self):
        self.script("three", "echo 3")
        self.gridbatch("judge", "set", "--expect=wrong", "--shard=9/9", "--solution=three")


if __name__ == "__main__":
    main()

"""`judge`: comparisons, checkers, our own problems, and `run --solution`."""

import gzip
import os
import zipfile

from harness import BOMBERMAN, GRIDBATCH, ISLANDS, WHITEN, main
from judging import Judging

OTHER_WHITEN = "1\n111\n121\n"


class Verdicts(Judging):
    def saying(self, output, *options):
        self.write("said", output)
        return self.verdict(*options, "--", "cat", "said")


class Comparisons(Verdicts):
    def test_modes(self):
        self.write_case("set/a", ("", "1.5 2\n3\n"))
        modes = [("--compare", "exact"), (), ("--compare", "tokens"),
                 ("--compare", "lines", "-e", "0.01"), ("-e", "0.01")]
        for output, accepted in [("1.5 2\n3\n", "+++++"), ("1.5 2 \r\n3", "-++++"),
                                 ("1.5\n2 3\n", "--+-+"), ("1.501 2\n3\n", "---++"),
                                 ("1.6 2\n3\n", "-----"), ("1.5 2\n3\n4\n", "-----"), ("", "-----")]:
            statuses = [self.saying(output, *mode)["status"] for mode in modes]
            self.assertEqual(statuses, ["ok" if c == "+" else "wrong" for c in accepted], output)

    def test_difference_is_located(self):
        self.write_case("set/a", ("", "1 2\n3 4\n"))
        self.assert_verdict(self.saying("1 2\n3 5\n"), "wrong", "2:3: expected '4', found '5'")
        self.gridbatch("judge", "set", "--", "cat", "said", status=1)

    def test_one_wrong_byte_in_a_large_output(self):
        text = "0123456\n" * (1 << 17)
        self.write_case("set/a", ("", text))
        self.assert_verdict(self.saying(text), "ok")
        for at in (0, len(text) // 2, len(text) - 1):
            case = self.saying(text[:at] + "x" + text[at + 1:])
            self.assert_verdict(case, "wrong", f"output:{at // 8 + 1}:{at % 8 + 1}:")

    def test_inputs_are_passed_on_as_bytes_from_any_container(self):
        data = b"\xef\xbb\xbf\r\n\0\xff"
        with zipfile.ZipFile(self.dir / "set.zip", "w") as archive:
            archive.writestr("input/input00.txt", gzip.compress(data))
            archive.writestr("output/output00.txt", data)
        self.gridbatch("judge", "set.zip", "--compare", "exact", "--", "cat")

    def test_faults_of_the_set_are_not_the_solutions(self):
        self.write("set/lone.in", "1\n")
        self.write("set/lost.ans", "1\n")
        damaged = gzip.compress(b"1\n" * 100)[:-6]
        self.write_case("set/bad-input", (damaged, "1\n"))
        self.write_case("set/bad-answer", ("1\n" * 100, damaged))
        self.assertEqual(
            self.statuses("judge", "set", "--", "cat", status=1),
            {"lone": "missing", "lost": "missing", "bad-input": "invalid", "bad-answer": "error"})

    def test_usage(self):
        self.write_case("set/a")
        self.write("notes.md", "")
        for words, cause in [("", "needs either"), ("--solution notes.md -- cat", "needs either"),
                             ("--solution absent.c", "No such file"), ("-- absent", "not found"),
                             ("--solution notes.md", "neither"), ("--solution set", "holds no"),
                             ("--protocol cms -- cat", "needs --checker"),
                             ("--compare exact -e 1 -- cat", "does not go")]:
            self.assertIn(cause, self.gridbatch("judge", "set", *words.split(), status=2).err)


class OwnProblems(Verdicts):
    def test_any_right_whiten_answer_passes(self):
        self.write_case("set/a", WHITEN)
        for options in [(), ("-p", "whiten")]:
            self.assert_verdict(self.saying(OTHER_WHITEN, *options), "ok")
            self.assert_verdict(self.saying(OTHER_WHITEN, *options, "--compare=exact"), "wrong")
            self.assert_verdict(self.saying("1\n111\n111\n", *options), "wrong", "black")

    def test_a_lookalike_problem_is_judged_by_its_expected_file(self):
        for case in (WHITEN, ISLANDS):
            self.write_case("set/a", (case[0], "3\n"))
            self.assert_verdict(self.saying("3\n"), "ok")
            self.assert_verdict(self.saying(case[1]), "wrong", "expected '3'")

    def test_wrong_grid_is_pictured(self):
        self.write_case("set/a", ISLANDS)
        for options in [(), ("-p", "islands")]:
            diff = self.saying(ISLANDS[1].replace("X", "O"), *options)["diff"]
            self.assertEqual((diff["row"], diff["col"], diff["count"]), (4, 4, 1))

    def test_problem_gives_limits_clean_input_and_answers(self):
        self.write("set/a.in", "3,3,5\r\n. o .\r\no o .\r\n. . .")
        self.script("picky", f"cmp - {self.write('clean', BOMBERMAN[0])} && "
                             f"printf '{BOMBERMAN[1]}'")
        for mode in ("lines", "tokens", "exact"):
            report = self.report("judge", "set", "-p", "bomberman", "--compare", mode,
                                 "--allow-read=clean", "--", "./picky")
        self.assertEqual(sorted(report["limits"].values()), [256 << 20, 512 << 20, 2 * 10**9])
        self.assert_verdict(self.saying("OOO\n", "-p", "bomberman", "--compare", "tokens"), "wrong")

    def test_wrong_expected_file_is_an_error(self):
        self.write_case("set/a", (BOMBERMAN[0], "...\n...\n...\n"))
        case = self.saying(BOMBERMAN[1], "-p", "bomberman")
        self.assert_verdict(case, "error", "expected file is wrong")


class Checkers(Verdicts):
    def setUp(self):
        super().setUp()
        self.write_case("set/a", (gzip.compress(b"in"), gzip.compress(b"ans")))

    def checked(self, protocol, body, output="out"):
        self.script("checker", body)
        return self.saying(output, "--checker", "checker", "--protocol", protocol)

    def test_protocols(self):
        for protocol, body in {
            "testlib": '[ "$(cat $1 $2 $3)" = inoutans ] || { echo no good >&2; exit 1; }',
            "kattis": '[ "$(cat $1 $2 -)" = inansout ] && exit 42\n'
                      "echo no good > $3judgemessage.txt; exit 43",
            "cms": '[ "$(cat $1 $2 $3)" = inansout ] && echo 1.0 || { echo .5; echo no good >&2; }',
            "boj": '[ "$(cat $1 $2 $3)" = inansout ] || { echo no good; exit 9; }',
        }.items():
            self.assert_verdict(self.checked(protocol, body), "ok")
            self.assert_verdict(self.checked(protocol, body, "other"), "wrong", "no good")
        self.assert_verdict(self.checked("testlib", "exit 2"), "wrong", "malformed")

    def test_failing_checker_is_an_error(self):
        for protocol, body in [("testlib", "exit 3"), ("testlib", "kill -SEGV $$"),
                               ("kattis", "exit 0"), ("cms", "echo fine"), ("cms", "echo 1; exit 1")]:
            self.assert_verdict(self.checked(protocol, body), "error", "the checker failed")
        self.write("checker.py", "1 / 0\n")
        self.assert_verdict(self.saying("", "--checker", "checker.py"), "error", "ZeroDivision")

    def test_checker_that_does_not_compile_stops_the_run(self):
        self.write("checker.c", "int main( {\n")
        result = self.gridbatch("judge", "set", "--checker", "checker.c", "--", "cat", status=2)
        self.assertIn("checker.c:1:", result.err)

    def test_checker_needs_no_expected_file(self):
        os.remove(self.dir / "set/a.ans")
        self.assert_verdict(self.checked("testlib", '[ "$(cat $1 $2 $3)" = inout ]'), "ok")

    def test_our_own_checker_is_understood_in_every_protocol(self):
        self.write_case("set/a", WHITEN)
        for protocol in ("testlib", "kattis", "cms", "boj"):
            body = f'exec {GRIDBATCH} check --protocol {protocol} "$@"'
            self.assert_verdict(self.checked(protocol, body, OTHER_WHITEN), "ok")
            self.assert_verdict(self.checked(protocol, body, "1\n111\n111\n"), "wrong")


class RunSolution(Judging):
    def setUp(self):
        super().setUp()
        self.write_case("set/a", ("a\n", "A\r\n"))
        self.write_case("set/b", ("b\n", "stale\n"))
        self.write("set/c.in", "c\n")
        self.script("upper", "tr a-z A-Z")

    def run_upper(self, field, *options, **keywords):
        cases = self.cases("run", "set", "--solution", "upper", *options, **keywords)
        return [case.get(field, False) for case in cases.values()]

    def test_writes_verifies_and_resumes(self):
        options = ("-o", "out", "--gzip", "--resume")
        verdicts = ["ok", "wrong", "missing"]
        self.assertEqual(self.run_upper("status", *options, "--verify", status=1), verdicts)
        self.assertEqual(gzip.decompress((self.dir / "out/c.out.gz").read_bytes()), b"C\n")
        self.assertEqual(self.run_upper("status", *options, "--verify", status=1), verdicts)
        self.write("set/c.in", "d\n")
        self.assertEqual(self.run_upper("reused", *options), [True, True, False])
        self.script("upper", "tr a-y A-Y")
        self.assertEqual(self.run_upper("reused", *options), [False] * 3)

    def test_resume_notices_flags_and_included_files(self):
        self.write("main.c", '#include "n.h"\nint main(void) { return N; }\n')

        def reused(header, flags):
            self.write("n.h", header)
            cases = self.cases("run", "set", "--solution", "main.c", "--resume",
                               env={"CFLAGS": flags})
            return cases["a"].get("reused", False)

        steps = [("enum { N };", ""), ("enum { N };", ""), ("enum { N };", "-DX"), ("int N;", "-DX")]
        self.assertEqual([reused(*step) for step in steps], [False, True, False, False])

    def test_failed_case_keeps_the_older_output(self):
        self.run_upper("status", "-o", "out")
        self.script("upper", "echo half; exit 1")
        self.assertEqual(self.run_upper("status", "-o", "out", status=1), ["crash"] * 3)
        self.assertEqual(self.run_upper("status", "--update", status=1), ["crash"] * 3)
        self.assertEqual((self.read("out/b.out"), self.read("set/b.ans")), ("B\n", "stale\n"))

    def test_update_writes_only_what_is_not_right(self):
        self.write("set/d.in", "d\n")
        self.write("set/d.ans.gz", gzip.compress(b"D\n")[:-4])
        self.assertEqual(self.run_upper("updated", "--update"), [False, True, True, True])
        self.assertEqual((self.dir / "set/a.ans").read_bytes(), b"A\r\n")
        self.gridbatch("judge", "set", "--solution", "upper")

    def test_update_with_a_problem_refuses_a_wrong_answer(self):
        self.write_case("grids/a", ISLANDS)
        statuses = self.statuses("run", "grids", "-p", "islands", "--update", "--solution", "upper",
                                 status=1)
        self.assertEqual((statuses, self.read("grids/a.ans")), ({"a": "wrong"}, ISLANDS[1]))


if __name__ == "__main__":
    main()

"""Several plug-ins in one run, and comparisons and judging with plug-ins."""

import json
import shutil

from browsing import Browsing
from harness import PROGRAMS, main
from judging import Judging
from writing import Writing

ECHO, LIFE = PROGRAMS / "libmoody.so", PROGRAMS / "liblife_example.so"
BLINKER = ("3 3 1\n...\n###\n...\n", ".#.\n.#.\n.#.\n")
POLYGON = """<problem><judging><testset name="tests">
<time-limit>1000</time-limit><memory-limit>268435456</memory-limit><test-count>2</test-count>
<input-path-pattern>tests/%d</input-path-pattern><answer-path-pattern>tests/%d.a</answer-path-pattern>
</testset></judging><assets><checker><source path="check.py"/></checker></assets></problem>"""


class SeveralPlugins(Judging, Writing):
    def setUp(self):
        super().setUp()
        for i in 1, 2:
            self.write_case(f"set/life/{i}", BLINKER)
            self.write_case(f"set/echo/{i}", ("word " * 4 * i,) * 2)
        shutil.copy(ECHO, self.dir / "echo.so")
        self.both = [f"--plugin=life/*={LIFE}", "--plugin=echo/*=echo.so"]

    def problems(self, *options, **more):
        return [case.get("problem") for case in self.cases("verify", "set", *options, **more).values()]

    def test_each_case_goes_to_the_first_glob_that_matches(self):
        for options in self.both, ["--plugin=echo.so", self.both[0]], [self.both[0], "--plugin=*/?=echo.so"]:
            self.assertEqual(self.problems("-j1", *options), ["moody", "moody", "life", "life"])

    def test_reports_sum_up_each_problem(self):
        self.write("set/life/2.ans", "#")
        result = self.gridbatch("verify", "set", *self.both, "--report=r.json", "--report=r.md", status=1)
        self.assertEqual([(row["name"], row["ok"], row["failed"]) for row in json.loads(self.read("r.json"))["problems"]],
                         [("moody", 2, 0), ("life", 1, 1)])
        self.assertRegex(self.read("r.md"), r"\| `life` \| 2 \| 1 \| 1 \|.*\n\| `moody` \| 2 \| 2 \| 0 \|")
        self.gridbatch("report", "r.json", "--report=again.md", status=1)
        self.assertIn("| `moody` | 2 | 2 | 0 |", self.read("again.md"))
        self.assertRegex(result.out, r"life +2 +1 +1 .*\n +moody +2 +2 +0 ")

    def test_a_case_without_a_plugin_is_an_error(self):
        cases = self.cases("run", "set", self.both[0], status=1)
        self.assert_verdict(cases["echo/1"], "error", "no --plugin matches")
        self.assert_verdict(cases["life/1"], "ok")

    def test_mistakes(self):
        for command, cause in [
            (["verify", "set", "--plugin=echo.so", f"--plugin={LIFE}"], "two plug-ins take"),
            (["verify", "set", "--plugin=a=echo.so", f"--plugin=a={LIFE}"], "two plug-ins take"),
            (["verify", "set", "--plugin=a="], "GLOB=FILE"), (["verify", "set", "--plugin=a=gone.c"], "gone.c: No such"),
            (["solve", "--plugin=echo.so", "--plugin=echo.so"], "takes one plug-in"),
            (["verify", "set", "-e1"], "needs --plugin"), (["verify", "set", "-t1"], "needs --plugin"),
            (["run", "set", "--plugin=echo.so", "-e1"], "needs --verify"),
            (["verify", "set", *self.both, "--report=echo.so"], "echo.so"),
        ]:
            self.assertIn(cause, self.gridbatch(*command, status=2).err)

    def test_an_equals_sign_in_a_path(self):
        shutil.copy(ECHO, self.dir / "n=1.so")
        self.assertEqual(self.problems("--only=echo/*", "--plugin=n=1.so"), ["moody"] * 2)
        self.assertEqual(self.problems("--only=echo/*", "--plugin=echo/*=n=1.so"), ["moody"] * 2)

    def test_any_plugin_may_claim_an_unmarked_file(self):
        self.write("set/life/unmarked.txt", BLINKER[0])
        self.assertIn("life/unmarked", self.statuses("list", "set", *reversed(self.both)))

    def test_resuming_repeats_only_the_plugin_that_changed(self):
        self.assertEqual(self.flagged("reused", "set", "--resume", *self.both), set())
        self.assertEqual(len(self.flagged("reused", "set", "--resume", *self.both)), 4)
        self.write("echo.so", ECHO.read_bytes() + b"changed")
        self.assertEqual(self.flagged("reused", "set", "--resume", *self.both), {"life/1", "life/2"})
        self.assertEqual(self.flagged("reused", "set", "--resume", "--plugin=*=echo.so"), {"echo/1", "echo/2"})

    def test_merging_notices_another_plugin_or_glob(self):
        self.write("other.so", ECHO.read_bytes() + b"changed")
        self.gridbatch("run", "set", *self.both, "--shard=1/2", "--report=1.json")
        for last, status in ("echo/*=echo.so", 0), ("echo/*=other.so", 1), ("e*=echo.so", 1):
            self.gridbatch("run", "set", self.both[0], f"--plugin={last}", "--shard=2/2", "--report=2.json")
            self.gridbatch("report", "1.json", "2.json", status=status)

    def test_cxx_plugins_do_not_share_their_inline_variables(self):
        self.need("c++")
        for name in "ab":
            self.write_case(f"two/{name}", ("", name))
            self.write(f"{name}.cpp", f"""#include <gridbatch/gridbatch.h>
                inline char word[] = "{name}";
                static gridbatch_status solve(gridbatch_task *task, const gridbatch_input *) {{
                    gridbatch_task_printf(task, "%s", word);
                    return GRIDBATCH_OK;
                }}
                const gridbatch_problem gridbatch_plugin = {{sizeof gridbatch_plugin, "{name}", 0, 0, solve}};""")
        self.gridbatch("verify", "two", "--plugin=a=a.cpp", "--plugin=b=b.cpp")


class Page(Browsing):
    def test_a_row_for_each_problem(self):
        for name in "life", "echo", "stray":
            self.write_case(f"set/{name}", BLINKER)
        self.open(self.report("verify", "set", f"--plugin=life={LIFE}", f"--plugin=echo={ECHO}", status=1))
        self.assertEqual(self.browser.texts("#problem-table tbody th"), ["moody", "life", "(none)"])
        self.assertEqual(self.browser.texts("#problem-table .badge"), ["wrong", "ok", "error"])


class Comparisons(Judging, Writing):
    def setUp(self):
        super().setUp()
        self.write_case("set/a", ("0.5001 yes\n", "0.5 yes\n"))
        self.script("yes", 'grep -q 5001 "$2" && grep -q "5 " "$3"')
        self.script("no", "false")
        self.echo = f"--plugin={ECHO}"

    def test_each_way_to_compare(self):
        for options, status in [([], 1), (["-e0.01"], 0), (["-e1e-9"], 1), (["--compare=tokens"], 1),
                                (["--checker=yes"], 0), (["--checker=no"], 1)]:
            self.gridbatch("verify", "set", self.echo, *options, status=status)
            for again in [], ["--resume"]:
                self.gridbatch("run", "set", "-o", "out", "--verify", self.echo, *options, *again, status=status)
            self.gridbatch("verify", "set", "--outputs=out", self.echo, *options, status=status)
        self.assertEqual(self.outputs(), {"a.out": b"0.5001 yes\n"})
        self.write("out/a.out", "0.7 yes\n")
        for option in "-e0.01", "--checker=yes":
            self.gridbatch("verify", "set", "--outputs=out", self.echo, option, status=1)

    def test_exact_is_stricter_and_the_report_says_how(self):
        self.write_case("set/a", ("x\n", "x \n"))
        self.gridbatch("verify", "set", self.echo)
        report = self.report("verify", "set", self.echo, "--compare=exact", status=1)
        self.assertEqual(report["checked"]["comparison"], "exact")
        self.assertIn("programs_id", report["checked"])

    def test_update_keeps_what_is_accepted(self):
        self.script("same", 'cmp -s "$2" "$3"')
        self.assertEqual(self.flagged("updated", "set", self.echo, "--update", "-e0.01"), set())
        self.gridbatch("run", "set", self.echo, "--update", "--checker=no", status=1)
        self.assertEqual(self.read("set/a.ans"), "0.5 yes\n")
        self.assertEqual(self.flagged("updated", "set", self.echo, "--update", "--checker=same"), {"a"})
        self.assertEqual(self.read("set/a.ans"), "0.5001 yes\n")

    def test_the_checker_has_its_own_time(self):
        self.script("slow", "sleep 2.5")
        self.gridbatch("verify", "set", self.echo, "--checker=slow", "-t0.1")

    def test_a_package_compares_in_its_own_way(self):
        self.write_case("package/data/secret/1", ("0.5001 YES\n", "0.5 yes\n"))
        for flags, status in ("", 1), ("float_tolerance 0.01", 0), ("float_tolerance 0.01 case_sensitive", 1):
            self.write("package/problem.yaml", f"name: x\nvalidator_flags: {flags}\n")
            self.gridbatch("verify", "package", self.echo, status=status)
        self.write("package/problem.yaml", "name: x\nvalidation: custom\n")
        self.write("package/output_validators/v.py", "import sys\nsys.exit(42 if 'YES' in input() else 43)\n")
        self.gridbatch("verify", "package", self.echo)
        self.gridbatch("verify", "package", self.echo, "--no-package", status=1)
        self.gridbatch("verify", "package", self.echo, "--compare=lines", status=1)

    def write_contest(self):
        """Each problem's `near` case passes in its own way of comparing, and in no other's."""
        near = {"loose": "0.5001 yes\n", "custom": "anything\n", "polygon": "else\n", "plain": "0.5 YES\n"}
        for name in "loose", "custom", "plain":
            for case, answer in ("near", near[name]), ("far", near["polygon"]):
                self.write_case(f"all/{name}/data/secret/{case}", (answer, "0.5 yes\n"))
            self.write(f"all/{name}/attachments/example.in", "no case\n")
        self.write("all/plain/problem.yaml", "name: x\n")
        self.write("all/loose/problem.yaml", "validator_flags: float_tolerance 0.01\n")
        self.write("all/custom/problem.yaml", "validation: custom\n")
        self.write("all/custom/output_validators/v.py", "import sys\nsys.exit(42 if input() == 'anything' else 43)\n")
        self.write("all/polygon/problem.xml", POLYGON)
        self.write("all/polygon/check.py", "import sys\nsys.exit(open(sys.argv[2]).read() != 'else\\n')\n")
        for test, answer in ("1", near["polygon"]), ("2", near["custom"]):
            self.write(f"all/polygon/tests/{test}", answer)
            self.write(f"all/polygon/tests/{test}.a", "0.5 yes\n")
        self.write_case("all/folder/far", (near["plain"], "0.5 yes\n"))
        return {"polygon/tests/1": "ok", "polygon/tests/2": "wrong", "folder/far": "wrong",
                **{f"{name}/data/secret/{case}": status for name in ("loose", "custom", "plain")
                   for case, status in (("near", "ok"), ("far", "wrong"))}}

    def statuses_of(self, *sets):
        return {name: case["status"] for name, case in self.cases("verify", *sets, self.echo, status=1).items()}

    def test_each_package_in_a_set_compares_in_its_own_way(self):
        statuses = self.write_contest()
        self.assertEqual(self.statuses_of("all"), statuses)
        self.assertEqual(self.statuses_of(*(self.dir / "all").iterdir()), statuses)
        for form, ending in ("zip", "zip"), ("gztar", "tar.gz"):
            shutil.make_archive(str(self.dir / "all"), form, self.dir / "all")
            self.assertEqual(self.statuses_of(f"all.{ending}"), statuses)
        self.assertEqual(self.report("verify", "all", self.echo, status=1)["checked"]["comparison"], "mixed")
        self.assertEqual(set(self.statuses_of("all", "--compare=lines").values()), {"wrong"})

    def test_update_keeps_what_each_package_accepts(self):
        self.write_contest()
        self.assertEqual(self.flagged("updated", "all", self.echo, "--update", "--only=[lf]*", "--only=plain/*"),
                         {"loose/data/secret/far", "plain/data/secret/far", "folder/far"})

    def test_a_package_that_cannot_be_judged_costs_only_its_cases(self):
        statuses = self.write_contest()
        self.write("all/loose/problem.yaml", "validation: custom interactive\n")
        self.write("all/custom/output_validators/v.py", "(")
        self.write("all/polygon/problem.xml", "<problem>")
        cases = self.cases("verify", "all", self.echo, status=1)
        self.assert_verdict(cases["loose/data/secret/near"], "error", "interactive")
        self.assert_verdict(cases["custom/data/secret/near"], "error", "v.py does not compile")
        self.assert_verdict(cases["polygon/problem.xml"], "error", "all/polygon/problem.xml:1")
        for name in "plain/data/secret/near", "plain/data/secret/far", "folder/far":
            self.assertEqual(cases[name]["status"], statuses[name])

    def test_no_choice_of_cases_gets_past_a_damaged_package(self):
        self.write_contest()
        for text, cause in ("<problem>", "problem.xml:1"), (POLYGON.replace(">2<", ">0<"), "declares no tests"):
            self.write("all/polygon/problem.xml", text)
            cases = self.cases("verify", "all", self.echo, "--only=*/near", "--only=*/tests/1", status=1)
            self.assert_verdict(cases["polygon/tests/1"], "error", cause)
            self.assertIn(cause, self.gridbatch("verify", "all", self.echo, "--only=*/tests/1", status=2).err)
            self.gridbatch("verify", "all", self.echo, "--only=*/near")

    def test_a_case_outside_a_package_is_not_given_its_checker(self):
        self.write_contest()
        for name in "custom", "other":
            self.write_case(f"more/{name}/small/1", ("anything\n", "0.5 yes\n"))
        statuses = self.statuses_of("all/custom", "more/custom/small", "more/other/small")
        self.assertEqual((statuses["custom/data/secret/near"], statuses["custom/small/1"]), ("ok", "wrong"))

    def test_what_a_package_leaves_out_is_named(self):
        self.write_contest()
        for name in "polygon/tests/3", "polygon/statements/english/example.in", "plain/data/extra/1.in":
            self.write(f"all/{name}", "1\n")
        said = self.gridbatch("verify", "all", self.echo, "-v", status=1).err
        self.assertEqual([line.split()[-1] for line in said.splitlines() if "left out:" in line],
                         ["all/plain/data/extra/1.in", "all/polygon/tests/3"])
        self.assertIn("in plain/: data/extra is not judged", said)
        self.assertIn("in polygon/: what problem.xml does not declare in tests is not judged", said)

    def test_a_program_makes_no_outputs_without_its_packages_settings(self):
        self.write_contest()
        self.assertIn("package polygon/", self.gridbatch("run", "all", "-o", "out", "--", "cat", status=2).err)
        self.gridbatch("run", "all", "--exclude=polygon/*", "-o", "out", "--", "cat")

    def test_a_program_is_judged_on_one_package_of_the_set(self):
        self.write_contest()
        self.assertIn("judged by itself", self.gridbatch("judge", "all", "-t1", "--", "cat", status=2).err)
        for name in "loose", "custom":
            self.gridbatch("judge", "all", f"--only={name}/*/near", "-t1", "--", "cat")

    def test_a_wrong_grid_keeps_its_picture(self):
        self.write_case("set/a", (BLINKER[0], ".#.\n.##\n.#.\n"))
        diff = self.cases("verify", "set", f"--plugin={LIFE}", "--compare=kattis", status=1)["a"]["diff"]
        self.assertEqual((diff["expected"][1], diff["actual"][1]), (".##", ".#."))

    def test_judging(self):
        self.assert_verdict(self.verdict(self.echo, "--", "cat"), "error", "the expected file is wrong")
        self.assert_verdict(self.verdict(self.echo, "-e0.01", "--", "cat"), "ok")
        self.assert_verdict(self.verdict(self.echo, "-e0.01", "--", "echo", "0.7 yes"), "wrong")
        self.assert_verdict(self.verdict(self.echo, "--checker=yes", "--", "cat"), "ok")
        self.write_case("set/a", BLINKER)
        wrong = ["--", "printf", r".#.\n.##\n.#.\n"]
        for options in [], ["--compare=tokens"]:
            self.assertEqual(self.verdict(f"--plugin={LIFE}", *options, *wrong)["diff"]["actual"][1], ".##")
        (self.dir / "set/a.ans").unlink()
        self.assert_verdict(self.verdict(f"--plugin={LIFE}", *wrong), "wrong", "row 2, column 3")
        self.assert_verdict(self.verdict(f"--plugin={LIFE}", "--", "printf", BLINKER[1]), "ok")

    def test_a_solution_that_timed_out_in_company_runs_again_alone(self):
        for name in "ab":
            self.write_case(f"set/{name}", (name, name))
        self.script("once", f'read x; if [ $x = a ] && mkdir {self.dir}/seen; then while :; do :; done; fi; echo $x')
        self.assertEqual(self.statuses("judge", "set", self.echo, "-j2", "-t0.2", "--no-sandbox", "--solution=once"),
                         {"a": "ok", "b": "ok"})


if __name__ == "__main__":
    main()

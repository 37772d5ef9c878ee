"""JSON, CSV and JUnit, read with real parsers, and the statistics in them."""

import csv
import json
import os
import xml.etree.ElementTree as ElementTree

from harness import ISLANDS, Scenario, main
from reporting import HOSTILE_NAMES, STORED, report_of_times, spelled, stored, write_hostile_set


class Formats(Scenario):
    def rows(self, name):
        with open(self.dir / name, newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file, strict=True))

    def convert(self, name, to):
        self.gridbatch("report", STORED / f"{name}.json", "--report", to, status=None)

    def test_every_command_that_takes_a_set_writes_every_format(self):
        self.write_case("set/a", ISLANDS)
        for command, *rest in (["run"], ["verify"], ["list"], ["validate"], ["judge", "--", "cat"]):
            with self.subTest(command):
                reports = [f"--report={command}.{end}" for end in ("json", "CSV", "xml", "html")]
                self.gridbatch(command, "set", *reports, *rest, status=int(command == "judge"))
                self.assertEqual(json.loads(self.read(f"{command}.json"))["command"], command)
                self.assertEqual([row["name"] for row in self.rows(f"{command}.CSV")], ["a"])
                suites = ElementTree.parse(self.dir / f"{command}.xml")
                self.assertEqual([case.get("name") for case in suites.iter("testcase")], ["a"])
                self.assertIn('["a",', self.read(f"{command}.html"))

    def test_a_stored_report_gives_the_same_files_as_the_run(self):
        write_hostile_set(self)
        self.write_case("set/wrong", (ISLANDS[0], ISLANDS[1].replace("X", "O")))
        ends = ("json", "csv", "xml", "html")
        self.gridbatch("verify", "set", "--repeat=2", *(f"--report=a.{e}" for e in ends), status=1)
        self.gridbatch("report", "a.json", *(f"--report=b.{e}" for e in ends), status=1)
        for end in ends:
            self.assertEqual(self.read(f"a.{end}"), self.read(f"b.{end}"), end)

    def test_an_unknown_extension_is_refused_before_any_work(self):
        result = self.gridbatch("report", "absent.json", "--report", "r.pdf", status=2)
        self.assertIn("r.pdf: a report's name must end in", result.err)

    def test_json_keeps_every_name_exactly(self):
        write_hostile_set(self)
        text = self.gridbatch("verify", "set", "--report", "-", status=1).stdout.decode()
        self.assertNotRegex(text, "[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e<]")
        cases = json.loads(text)["cases"]
        names = [
            os.fsdecode(bytes.fromhex(case["name_hex"])) if "name_hex" in case else case["name"]
            for case in cases
        ]
        self.assertCountEqual(names, HOSTILE_NAMES)
        odd = [case["name"] for case in cases if "name_hex" in case]
        self.assertEqual(odd, ["caf\\xe8", "caf\\xe9"])
        lines = [line for line in text.split("\n") if line.startswith('    {"name"')]
        self.assertEqual([json.loads(line.rstrip(",")) for line in lines], cases)

    def test_text_stays_text_in_csv_xml_and_on_the_terminal(self):
        write_hostile_set(self)
        result = self.gridbatch("verify", "set", "-v", "--report=r.csv", "--report=r.xml", status=1)
        names = [spelled(name) for name in HOSTILE_NAMES]

        guarded = [f"'{name}" if name[0] in "=@-'" else name for name in names]
        self.assertCountEqual([row["name"] for row in self.rows("r.csv")], guarded)

        cases = list(ElementTree.parse(self.dir / "r.xml").iter("testcase"))
        self.assertCountEqual([case.get("name") for case in cases], names)
        for case in cases:
            self.assertIn(f"set/{case.get('name')}.in:2:2: ", case.find("failure").get("message"))

        self.assertNotRegex((result.stdout + result.stderr).decode(), "[\x00-\x09\x0b-\x1f\x7f-\x9f]")
        for name in names:
            self.assertIn(f"invalid {name}  ", result.out)
            self.assertIn(f"\nset/{name}.in:2:2: ", "\n" + result.err)

    def test_csv_holds_the_fields_of_json(self):
        for name in ("verify", "merged", "resume", "update"):
            self.convert(name, "r.csv")
            for row, case in zip(self.rows("r.csv"), stored(name)["cases"], strict=True):
                case = {"reused": False, "updated": False} | case
                for key in case.keys() - {"diff", "name_hex"}:
                    value = int(case[key]) if isinstance(case[key], bool) else case[key]
                    self.assertEqual(row[key], "" if value is None else str(value), key)

    def test_several_solutions_get_a_row_each(self):
        self.convert("judge", "r.csv")
        rows = {row["solution"]: row for row in self.rows("r.csv")}
        self.assertEqual(
            {path: (row["ok"], row["status"], row["case:lonely"]) for path, row in rows.items()},
            {
                "sol/broken.c": ("0", "compile-error", "compile-error"),
                "sol/endless.c": ("0", "timeout", "timeout"),
                "sol/right.py": ("2", "ok", "ok"),
                "sol/wrong.py": ("0", "wrong", "wrong"),
            },
        )
        self.assertIn("undeclared", rows["sol/broken.c"]["message"])
        right = rows["sol/right.py"]
        margin = 100 * (1 - int(right["slowest_cpu_ns"]) / 0.5e9)
        self.assertAlmostEqual(float(right["margin_percent"]), margin, delta=0.05)
        self.assertLess(float(rows["sol/endless.c"]["margin_percent"]), 0)

    def test_junit_tells_failures_errors_and_skips_apart(self):
        report = stored("verify")
        report["cases"][0] |= {"status": "error", "message": "disk full", "total_ns": 1_500_002_000}
        report["cases"][1] |= {"status": "skipped"}
        self.write("r.json", json.dumps(report))
        self.gridbatch("report", "r.json", "--report", "r.xml", status=1)
        root = ElementTree.parse(self.dir / "r.xml").getroot()
        for node in (root, root.find("testsuite")):
            counts = [node.get(key) for key in ("tests", "failures", "errors", "skipped")]
            self.assertEqual(counts, ["7", "4", "1", "1"])
        self.assertEqual([len(root.findall(f".//{t}")) for t in ("failure", "skipped")], [4, 1])
        self.assertEqual(root.find(".//testcase[error]").get("time"), "1.500002")
        self.assertRegex(root.find(".//*[@name='islands']/failure").text, r"input +expected +actual")
        self.assertIn("title", root.find(".//*[@name='titled']/system-out").text)

    def test_junit_has_a_suite_for_each_solution(self):
        self.convert("judge", "r.xml")
        suites = ElementTree.parse(self.dir / "r.xml").findall("testsuite")
        self.assertEqual([suite.get("failures") for suite in suites], ["2", "2", "0", "2"])
        self.assertEqual(suites[2][0].get("classname"), "sol/right.py")
        self.assertEqual(self.read("r.xml").count("error: ‘x’ undeclared"), 1)


class Statistics(Scenario):
    def test_percentiles_leave_out_cases_that_were_not_timed(self):
        report = report_of_times([ms * 1e6 for ms in range(200, 0, -1)] + [1, 0])
        report["cases"][-2]["reused"] = True
        report["cases"][-1]["status"] = "skipped"
        report["summary"]["wall_ns"] = 20_100_000_000
        self.write("r.json", json.dumps(report))
        result = self.gridbatch("report", "r.json", "--report", "-", status=1)
        summary = json.loads(result.out)["summary"]
        figures = [summary[key] for key in ("p50_ns", "p95_ns", "p99_ns", "busy_ns")]
        self.assertEqual(figures, [100e6, 190e6, 198e6, 20_100_000_001])
        for text in (
            "202 cases: 201 ok, 1 skipped; 1 reused",
            "20.1 s, 9.95 cases/s, 89.6 cells/s",
            "median (p50) 100 ms, p95 190 ms, p99 198 ms",
            "200 ms, case-0",
            "2 threads, 50% busy",
        ):
            self.assertIn(text, result.err)

    def test_threads_are_busy_for_every_pass_of_a_repeat(self):
        self.write_case("set/a")
        report = self.report("verify", "set", "--repeat", 40)
        (case,) = report["cases"]
        self.assertLessEqual(case["min_ns"], case["total_ns"])
        self.assertGreaterEqual(case["elapsed_ns"], 40 * case["min_ns"])
        self.assertEqual(report["summary"]["busy_ns"], case["elapsed_ns"])
        self.assertLessEqual(case["elapsed_ns"], report["summary"]["wall_ns"])


if __name__ == "__main__":
    main()

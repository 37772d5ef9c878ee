"""compare as a nightly gate: which runs count, what fails, and the job in examples/."""

import csv
import json
import os
import subprocess
import textwrap
from pathlib import Path
from xml.etree import ElementTree

from browsing import Browsing
from harness import GRIDBATCH, ROOT, main
from nights import MS, Nights, dated, night
from reporting import STORED, stored

GATES = "--fail-wall=20", "--fail-cpu=20", "--fail-slower=20"


def paced(*factors):
    return dated([night(1000 * each, times=[500 * each] * 4) for each in factors])


class Gates(Nights):
    def test_each_gate_catches_a_creep_and_a_relapse_and_names_its_baseline(self):
        for gate in GATES:
            self.assertIn("day 1, day 2, day 3", self.compare(paced(*(1.04**at for at in range(15))), gate, "-q", status=1))
            self.assertIn("day 4, day 5, day 6", self.compare(paced(3, 3, 3, 1, 1, 1, 3, 3), gate, "-q", status=1))
            self.assertEqual(len(self.junit.findall("testsuite[@name='gates']/testcase/failure")), 1)
        wall = self.result["figures"]["wall_ns"]
        self.assertEqual((wall["baseline"], [step["run"] for step in wall["steps"]]), ([3, 4, 5], [3, 6]))

    def test_cpu_time_is_gated_by_itself_and_includes_judged_programs(self):
        self.compare([night(1000, cpu=500), night(3000, cpu=500)], "--fail-cpu=20")
        self.compare([night(1000, cpu=500), night(1000, cpu=700)], "--fail-cpu=20", status=1)
        slow = stored("judge")
        slow["cases"][5]["cpu_ns"] += 10**10
        self.compare([stored("judge"), slow], "--fail-cpu=20", status=1)

    def test_since_accepts_a_slowdown_but_no_failure(self):
        nights = paced(1, 1, 1, 2, 2)
        for since in "day 4", "3.json", "day 5":
            self.compare(nights, *GATES, "--since", since)
        self.compare(nights, *GATES, "--since=day 3", status=1)
        nights[-1]["cases"][0]["status"] = "wrong"
        self.compare(nights, "--since=day 5", status=1)
        self.assertIn("day 6", self.gridbatch("compare", *self.store(nights), "--since=day 6", status=2).err)

    def test_added_and_removed_cases_neither_trip_a_gate_nor_hide_a_slowdown(self):
        def run(wall, times):
            return night(wall, times=times, cpu=sum(times))

        for wall, times in (200, [100] * 3), (400, [100] * 8), (5000, [100, 100, 5000]):
            self.compare([run(100, [100] * 2), run(wall, times)], *GATES)
            for gate in GATES:
                self.compare([run(100, [100] * 2), run(1.3 * wall, [1.3 * each for each in times])], gate, status=1)
        compiling = [run(1400, [100] * 8), run(1100, [100] * 2)]
        self.compare(dated([*compiling, run(1100, [100] * 2)]), "--fail-wall=20")
        self.assertEqual(self.result["figures"]["wall_ns"]["old"], 1100 * MS)

    def test_only_a_larger_added_case_excuses_more_memory(self):
        grown = night(memory=90, times=[10] * 4)
        self.compare([night(), grown], "--fail-memory=20", status=1)
        grown["cases"][3] |= {"rows": 2000, "cols": 2000}
        self.compare([night(), grown], "--fail-memory=20")

    def test_a_gate_with_nothing_to_compare_fails_and_says_why(self):
        for old, why in (night(threads=1), "as many threads"), (night(repeat=5), "--repeat"), ("{", "could be read"):
            self.compare([old, night()])
            for gate in *GATES, "--fail-memory=20":
                self.assertRegex(self.compare([old, night()], gate, "-q", status=1), f"nothing to compare: .*{why}")
        self.compare([night(threads=1), night(2000)], "--fail-wall=20", status=1)
        self.assertNotIn("wall time is", self.result["headline"])

    def test_runs_on_another_cpu_serve_only_if_there_is_none_better(self):
        nights = paced(1, 1, 1, 2, 2)
        for report in nights[3:]:
            report["machine"]["cpu"] = "slower"
        self.compare(nights[:4], *GATES, status=1)
        self.compare(nights, *GATES)

    def test_one_case_that_stays_slow_is_no_stall(self):
        nights = dated([night(times=[10, 10, each]) for each in (10, 10, 10, 30, 30)])
        self.compare(nights[:4], "--fail-slower=20")
        self.compare(nights, "--fail-slower=20", status=1)

    def test_cases_that_an_old_failure_keeps_from_running_are_in_the_headline(self):
        stopped = night(failing=[0])
        stopped["cases"][1]["status"] = stopped["cases"][2]["status"] = "skipped"
        self.assertIn("1 case still fails; 2 are skipped", self.compare([stopped, stopped]))

    def test_a_first_night_passes(self):
        self.assertIn("no history yet; 1 case fails", self.compare([night(failing=[0])], *GATES))

    def test_checking_nothing_fails_for_as_long_as_the_history_remembers_better(self):
        nights = dated([night(checked={"answers": each}) for each in (True, False, False)])
        self.assertIn("checked no answer", self.compare(nights, status=1))
        self.assertIn("none was verified", self.compare(nights, "--since=day 2"))
        self.compare([nights[0], nights[1] | {"command": "list"}], status=1)

    def test_promises(self):
        def package(*statuses, **top):
            report = night(times=[10] * len(statuses), checked={"answers": True, "promises": True}, **top)
            for case, status in zip(report["cases"], statuses):
                case |= {"solution": "wrong.py", "status": status, "promised": status != "ok"}
            return report

        self.compare([package("wrong", "ok"), package("ok", "wrong", "wrong")])
        self.assertEqual([case["change"] for case in self.result["cases"]], ["unchanged", "unchanged", "added"])
        self.assertNotIn("still", self.result["headline"])
        broken = package("ok", reasons=[{"kind": "finding", "message": "wrong.py gets no wrong"}])
        for old in package("wrong"), broken:
            self.assertRegex(self.compare([old, broken], status=1), r"promise is broken.*\n +wrong.py gets no wrong")

    def test_junit_has_a_test_for_each_verdict(self):
        self.compare([night(times=[10] * 4, failing=[0]), night(failing=[0, 1])], status=1)
        tests = self.junit.findall("testsuite[@name='verdicts']/testcase")
        self.assertEqual([[part.tag for part in test] for test in tests], [["skipped"], ["failure"], [], ["failure"]])


class Reports(Nights):
    def test_three_or_more_are_taken_by_their_start_times(self):
        first, second, slow = paced(1, 1, 3)
        self.compare([first, slow, second], *GATES, status=1)
        self.compare([first, slow, second], *GATES, "--keep-order")
        self.compare([slow, second], *GATES)
        self.assertIn("is older", self.result["warnings"][0])
        self.assertIn("the older run was judged", self.result["headline"])
        self.assertIn("Warning: `the run that is judged", self.read("r.md"))
        undated = self.store([first, slow | {"started": None}, second])
        self.assertIn("--keep-order", self.gridbatch("compare", *undated, status=2).err)

    def test_a_copy_of_the_last_run_hides_no_news(self):
        for latest, news in (night(failing=[0]), "newly fails"), (night(times=[10] * 2), "is gone"):
            first, second = dated([night(), latest])
            self.assertIn(f"1 case {news}", self.compare([second, first, second], status=1))
            self.assertEqual(len(self.result["runs"]), 2)

    def test_a_damaged_report_is_left_out_unless_it_may_be_the_last(self):
        first, second, third = paced(1, 1, 1)
        for nights in [json.dumps(first)[:-9], second, third], [second, third, json.dumps(first)[:-9]], [first, "", third]:
            self.compare(nights, *GATES)
            self.assertRegex(self.result["warnings"][0], r"left out: \d.json")
            self.assertIn("1 damaged report is left out", self.result["headline"])
        for nights in [first, json.dumps(third)[:-9], second], [first, second, ""], [first, "{"], ["", "", ""]:
            self.gridbatch("compare", *self.store(nights), status=2)
        self.write("10.json", "")
        self.assertIn("10.json", self.gridbatch("compare", "10.json", *self.store([first, second]), status=2).err)
        self.compare(["", night(failing=[0])], status=1)

    def test_a_format_may_precede_any_name(self):
        path = STORED / "steady-1.json"
        for command in "report", "compare":
            for lead, start in ("md", "## "), ("json", "{"), ("csv", ""), ("xml", "<?xml"), ("html", "<!DOC"):
                self.write("summary", "")
                self.gridbatch(command, path, f"--report={lead}:summary")
                self.assertTrue(self.read("summary").startswith(start) and self.read("summary"))
            self.assertRegex(self.gridbatch(command, path, "--report=md:-").out, r"\A## gridbatch")
            self.gridbatch(command, path, "--report=md:", status=2)
        names = self.store(paced(1, 1))
        self.gridbatch("compare", names[1], f"--report=md:{names[0]}", status=2)
        self.assertEqual(json.loads(self.read(names[0]))["label"], "day 1")

    def test_a_steps_summary_keeps_what_earlier_commands_wrote(self):
        environment = {"GITHUB_STEP_SUMMARY": str(self.write("summary", ""))}
        names = self.store(paced(1, 2))
        self.gridbatch("compare", *names, *GATES, "--report=md:summary", env=environment, status=1)
        self.gridbatch("report", names[0], "--report=md:summary", env=environment)
        self.assertRegex(self.read("summary"), r"(?s)\A## gridbatch compare failed\n.*\n## gridbatch \w+ passed\n")
        self.gridbatch("report", names[0], "--report=md:summary")
        self.assertNotIn("compare", self.read("summary"))

    def test_merged_tests_have_names_of_their_own_and_rows_their_run(self):
        self.gridbatch("report", *self.store(paced(1, 1, 1)), "--report=r.xml")
        self.assertEqual(len({test.get("name") for test in ElementTree.parse(self.dir / "r.xml").iter("testcase")}), 12)
        for name in "verify", "judge":
            self.gridbatch("report", STORED / f"{name}.json", "--label=v1", "--report=r.csv", status=None)
            rows = csv.DictReader(self.read("r.csv").splitlines())
            self.assertEqual({(row["label"], row["started"]) for row in rows}, {("v1", stored(name)["started"])})


class Workflow(Nights):
    def run_job(self, number):
        """Runs each shell step but the installing one in a fresh checkout. Returns the names of those that fail."""
        checkout, failed = self.dir / f"checkout-{number}", []
        environment = os.environ | {"PATH": f"{Path(GRIDBATCH).parent}:{os.environ['PATH']}", "GITHUB_RUN_NUMBER": str(number),
                                    "GITHUB_RUN_ATTEMPT": "1", "GITHUB_STEP_SUMMARY": str(self.write(f"summary-{number}", "")),
                                    "SET": "../set", "GATES": "--fail-cpu 100000", "SINCE": ""}
        subprocess.run(["git", "clone", "-q", self.dir / "origin", checkout], check=True, capture_output=True)
        for step in (ROOT / "examples/nightly.yml").read_text().split("- name: ")[1:]:
            name, script = step.splitlines()[0], textwrap.dedent(step.partition("run: |\n")[2].split("\n\n")[0])
            if script and not name.startswith("Install"):
                if subprocess.run(["bash", "-e", "-c", script], cwd=checkout, env=environment, capture_output=True).returncode:
                    failed.append(name)
        self.assertIn("<!DOCTYPE html>", (checkout / "site/index.html").read_text())
        return failed

    def test_it_keeps_the_history_gates_and_makes_the_page(self):
        subprocess.run(["git", "init", "-q", "--bare", self.dir / "origin"], check=True)
        self.write_case("set/a")
        self.assertEqual(self.run_job(1), [])
        self.assertIn("no history yet", self.read("summary-1"))
        self.assertEqual(self.run_job(2), [])
        self.write("set/a.ans", "wrong")
        self.assertEqual(self.run_job(3), ["Run the set", "Gate"])
        self.assertRegex(self.read("summary-3"), r"(?s)1 case newly fails.*3 runs")


class Page(Browsing, Nights):
    def show(self, nights, *options, **window):
        self.gridbatch("compare", *self.store(nights), "--report=r.html", *options, status=None)
        self.browser.open(self.dir / "r.html", **window)
        return self.browser.evaluate("document.querySelector('h1').className")

    def test_only_good_news_is_green(self):
        self.assertEqual(self.show(paced(1, 1, 1, 1)), "good")
        self.assertEqual(self.show(paced(1, 1, 1, 1.15), *GATES), "notable")
        self.assertEqual(self.show(paced(1, 1, 1, 1.25), *GATES), "bad")
        self.assertEqual(self.show([night(failing=[0])] * 2), "notable")

    def test_narrow_paper_cuts_no_run_off_a_chart(self):
        self.show(paced(1, 1, 1, 2))
        # As in printing, the width changes and no script runs.
        edges = self.browser.evaluate("""(document.body.style.width = '600px', [...document.querySelectorAll('.chart circle')]
            .map((node) => node.getBoundingClientRect().right))""")
        self.assertLess(max(edges), 600)

    def test_a_run_says_that_its_threads_were_starved(self):
        for wait, said in (80, True), (20, False):
            report = night(times=[100] * 3)
            for case in report["cases"]:
                case["cpu_wait_ns"] = wait * MS
            self.open(report)
            self.gridbatch("report", *self.store([report]), "--report=r.md").out
            for text in self.browser.texts("main")[0], self.read("r.md"):
                self.assertEqual("starved: each got 20% of a CPU" in text, said)

    def test_steps_and_unsteady_cases_are_shown_with_their_nights_on_a_phone(self):
        nights = paced(*[1] * 5, *[2] * 5, *[1.5] * 5)
        nights[2]["cases"][0]["status"] = "wrong"
        del nights[4]["cases"][1]
        for report in nights[12:]:
            del report["cases"][3]
        self.show(nights, width=360)
        self.assertEqual(self.browser.texts("[aria-label='Wall time'] .step text"), ["day 6: +100%", "day 11: −25%"])
        self.assertEqual(self.browser.texts("[aria-label='On the way'] td"), [
            "case-0", "flaky", "failed in 1 of 15 runs", "last in day 3",
            "case-1", "came back", "absent from 1 run", "last in day 5",
            "case-3", "vanished", "absent from 3 runs", "since day 13"])
        edges = "[...document.querySelectorAll('.toned, .step text')].map((node) => node.getBoundingClientRect().right)"
        self.assertLessEqual(max(self.browser.evaluate(edges)), 360)


if __name__ == "__main__":
    main()

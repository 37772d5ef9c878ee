"""compare over whole runs and over many of them; labels; Markdown."""

import json
import socket

from harness import main
from nights import MS, Nights, night
from reporting import write_hostile_set


class Trend(Nights):
    def test_it_leads_with_the_whole_run_and_gates_only_when_asked(self):
        nights = [night(), night(wall=10000, memory=2500)]
        self.assertRegex(self.compare(nights), r"(?s)wall time .*slower +10\.00x.*peak memory +more +50\.00x.*by problem")
        self.assertIn("wall time grew by 900%", self.compare(nights, "--fail-wall=899", "-q", status=1))
        self.compare(nights, "--fail-memory=100", status=1)
        self.compare(nights, "--fail-wall=901", "--fail-memory=5000")
        self.compare(nights[::-1], "--fail-wall=0", "--fail-memory=0")

    def test_a_second_thread_is_a_speed_up(self):
        text = self.compare([night(1500, threads=1), night(850, times=[13] * 3)])
        self.assertRegex(text, r"speed-up is 1\.76x.*not comparable")
        self.assertNotIn("slower", text)

    def test_the_range_of_the_baselines_runs_is_the_noise(self):
        def history(factors):
            return [night(1000 * each, times=[10 * each] * 3) for each in factors]

        for gate in "--fail-wall=10", "--fail-slower=10":
            self.compare(history([1, 1.01, 9, 0.99, 1, 1.15]), gate, status=1)
            self.compare(history([0.8, 1.2, 1, 1.1, 1.1, 1.15]), gate)
        self.assertEqual(self.result["figures"]["wall_ns"]["old"], 1000 * MS)

    def test_a_short_or_wild_history_excuses_nothing_large(self):
        for walls in [1, 10, 25], [1, 2, 3.5], [1, 9, 3, 20, 12]:
            for gate in "--fail-wall=20", "--fail-slower=20":
                self.compare([night(1000 * each, times=[10 * each] * 3) for each in walls], gate, status=1)

    def test_a_new_failure_does_not_hide_behind_a_mended_twin(self):
        for sets, failing, status in (["q/tests/"], 0, 1), ([], 0, 1), (["q/tests/"], 1, 0):
            new = night(times=[10, 10], failing=[failing])
            for case, folder in zip(new["cases"], ["extra", "tests"]):
                case |= {"name": f"{folder}/case-0", "input_id": f"{1:016x}"}
            self.compare([night(times=[10], failing=[0], sets=sets), new], status=status)

    def test_runs_with_other_threads_stay_out_of_the_baseline(self):
        self.compare([night(4000, threads=1)] * 3 + [night(), night(1500)], "--fail-wall=25", status=1)

    def test_so_do_runs_that_did_other_work(self):
        self.compare([night(9000, repeat=8)] * 3 + [night(), night(1500)], "--fail-wall=25", status=1)
        self.compare([night(9000, repeat=8), night(repeat=2)])
        self.assertIn("--repeat 8, then 2", self.result["warnings"][0])
        self.assertIn("--repeat 8, then 2", self.read("r.md"))

    def test_a_judged_programs_memory_is_gated(self):
        self.write_case("set/a")
        report = self.report("judge", "set", "--", "cat", status=1)
        grown = report | {"cases": [report["cases"][0] | {"peak_memory_bytes": 1 << 32}]}
        self.compare([report, grown], "--fail-memory=100", status=1)

    def test_a_run_that_verified_nothing_fixes_nothing(self):
        self.compare([night(failing=[0], checked={"answers": True}), night(checked={"answers": False})], status=1)
        self.assertEqual(self.result["cases"][0]["change"], "changed")
        self.assertIn("checked no answer", self.result["headline"])
        self.assertIn("whether answers were verified", self.result["warnings"][0])

    def test_when_each_case_began_to_fail_and_which_moved_most(self):
        failing = [[0], [], [0], [0], [0, 1]]
        nights = [night(failing=each, label=f"day {at}", times=[10, 10, 10, 10 + 20 * (at == 4)])
                  for at, each in enumerate(failing)]
        text = self.compare(nights, status=1)
        self.assertEqual([case.get("failing_since") for case in self.result["cases"]], [2, 4, None, None])
        self.assertEqual([case.get("moved") for case in self.result["cases"]], [None, None, False, True])
        self.assertRegex(text, r"(?s)case-0 +wrong +day 2.*case-3 +slower +3\.00x")
        self.compare(nights[:4])

    def test_renamed_cases_are_matched_by_their_input(self):
        new = night(times=[10] * 4)
        for case in new["cases"]:
            case["name"] = "a/" + case["name"]
        self.assertIn("3 unchanged, 1 added; 3 renamed", self.compare([night(), new]))
        new["cases"][0]["status"] = "wrong"
        new["cases"][1]["input_id"] = new["cases"][2]["input_id"]
        self.assertIn("1 unchanged, 1 newly failing, 1 gone, 2 added", self.compare([night(), new], status=1))

    def test_a_report_never_replaces_what_is_compared(self):
        self.compare([night(), night()])
        self.gridbatch("compare", "0.json", "1.json", "--report=1.json", status=2)
        self.gridbatch("compare", "--report", "1.json", "0.json", "0.json", status=2)
        self.assertEqual(json.loads(self.read("1.json")), night())
        self.assertIn("holds no run", self.gridbatch("report", "r.json", status=2).err)

    def test_label_host_and_sets_are_kept(self):
        self.write_case("set/a")
        self.gridbatch("run", "set", "-o", "out", "--label", "v1.2")
        report = self.report("report", "out/report.json")
        self.assertEqual((report["label"], report["sets"], report["machine"]["host"]),
                         ("v1.2", ["set"], socket.gethostname()))
        self.assertEqual(self.report("report", "out/report.json", "--label=other")["label"], "other")
        self.assertIn("compare", self.gridbatch("report", "out/report.json", "out/report.json").err)

    def test_markdown_is_short_and_names_stay_text(self):
        write_hostile_set(self)
        self.write_case("set/ `a`|<b>", ("no", ""))
        self.gridbatch("verify", "set", "--report=r.md", "--label=``@all\n# [x](y)", status=1)
        text = self.read("r.md")
        self.assertIn("\n``` ``@all\\n# [x](y), ", text)
        self.assertIn("\n| ``  `a`\\|<b> `` | invalid | `` ", text)
        self.assertLess(len(text.splitlines()), 35)


if __name__ == "__main__":
    main()

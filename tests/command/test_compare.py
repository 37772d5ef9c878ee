"""compare, on stored reports. steady-* and repeated-* are real runs of one build."""

import json

from harness import Scenario, main
from reporting import report_of_times, stored

MS = 1e6


def slowed(report, factor, problem=None):
    for case in report["cases"]:
        if problem in (None, case["problem"]):
            case |= {key: round(case[key] * factor) for key in case if key.endswith("_ns")}
    return report


class Compare(Scenario):
    def compare(self, old, new, *options, status=0):
        self.write("old.json", json.dumps(old))
        self.write("new.json", json.dumps(new))
        return self.gridbatch("compare", "old.json", "new.json", *options, status=status)

    def times(self, old, new, status, **top):
        reports = report_of_times(old, **top), report_of_times(new, **top)
        return self.compare(*reports, "--fail-slower", 25, status=status)

    def test_two_runs_of_one_build_raise_no_alarm_and_a_doubling_does(self):
        for kind in ("steady", "repeated"):
            for old, new in ((f"{kind}-1", f"{kind}-2"), (f"{kind}-2", f"{kind}-1")):
                self.compare(stored(old), stored(new), "--fail-slower", 25)
                for problem in ("islands", "bomberman", "whiten"):
                    doubled = slowed(stored(new), 2, problem)
                    result = self.compare(stored(old), doubled, "--fail-slower=25", "-q", status=1)
                    self.assertRegex(result.out, rf"\ATime by problem.*\n.*\n  {problem} +too slow .*\n1 problem is too slow.*\n\Z")

    def test_speed_fails_only_past_the_limit(self):
        old, new = stored("steady-1"), slowed(stored("steady-1"), 1.5)
        self.assertRegex(self.compare(old, new).out, r"islands +slower +1\.50x")
        self.compare(old, new, "--fail-slower", 51)
        self.compare(old, new, "--fail-slower", 49, status=1)
        self.assertRegex(self.compare(new, old, "--fail-slower", 0).out, r"whiten +faster +0\.67x")

    def test_a_stall_is_noise_but_one_case_that_got_far_slower_is_not(self):
        result = self.times([MS] * 10, [MS] * 9 + [12 * MS], status=0)
        self.assertRegex(result.out, r"bomberman +maybe noise +2\.10x")
        self.assertIn("may be noise", result.err)
        result = self.times([10 * MS] * 10, [10 * MS] * 9 + [110 * MS], status=1)
        self.assertRegex(result.out, r"case-9 +slower +11\.00x")
        self.assertNotIn("case-8", result.out)
        self.times([MS] * 10, [MS] * 5 + [2 * MS] * 5, status=1)

    def test_a_repeated_case_has_no_stall_for_an_excuse(self):
        self.times([MS] * 10, [MS] * 9 + [12 * MS], status=1, repeat=5)

    def test_tiny_cases_count_too(self):
        self.times([9000] * 3, [12000] * 3, status=1)

    def test_repeated_runs_are_compared_by_their_best_timings(self):
        disturbed = stored("repeated-1")
        for case in disturbed["cases"]:
            case["total_ns"] *= 3
        self.compare(stored("repeated-1"), disturbed, "--fail-slower", 25)

    def test_changed_and_reused_inputs_are_not_timed(self):
        for change in ({"input_id": "other"}, {"reused": True}):
            new = slowed(stored("steady-1"), 9)
            for case in new["cases"]:
                case |= change
            result = self.compare(stored("steady-1"), new, "--fail-slower", 25, status=1)
            self.assertIn("nothing to compare", result.out)

    def test_verdicts(self):
        def report(status):
            made = report_of_times([MS] * (2 if status else 1))
            made["cases"][-1] |= {"status": status or "ok", "message": "why"}
            return made

        for old, new, status, line in [
            ("ok", "wrong", 1, "case-1 newly failing ok wrong why"),
            ("skipped", "error", 1, "case-1 newly failing skipped error"),
            (None, "wrong", 1, "case-1 newly failing absent wrong"),
            ("ok", None, 1, "case-1 gone ok removed"),
            ("ok", "skipped", 1, "case-1 gone ok skipped"),
            ("wrong", "ok", 0, "case-1 fixed wrong ok"),
            ("wrong", "invalid", 0, "case-1 changed wrong invalid"),
            (None, "ok", 0, "case-1 added absent ok"),
            ("wrong", "wrong", 0, "No case newly fails; 1 case still fails"),
        ]:
            self.assertIn(line, " ".join(self.compare(report(old), report(new), status=status).out.split()))

    def test_solutions_are_matched_by_path_unless_each_run_has_one(self):
        new = stored("judge")
        new["cases"][5]["status"] = "crash"
        result = self.compare(stored("judge"), new, status=1)
        self.assertRegex(result.out, r"lonely \(sol/right.py\) +newly failing +ok +crash")

        def alone(path, cpu_ns):
            report = report_of_times([MS] * 4)
            for case in report["cases"]:
                case |= {"solution": path, "cpu_ns": cpu_ns}
            return report

        result = self.compare(alone("a.c", 50 * MS), alone("b.c", 25 * MS))
        self.assertRegex(result.out, r"faster +0\.50x +200 ms +100 ms")

    def test_it_warns_when_the_machines_or_their_load_differ(self):
        old, new = stored("steady-1"), stored("steady-1")
        self.assertEqual(self.compare(old, new).err, "")
        new["machine"] |= {"cpu": "other\x1b", "threads": 64, "kernel": "neon"}
        new["summary"]["cpu_ns"] //= 3
        warnings = self.compare(old, new).err
        for text in ("machines differ in CPU", "then other\\x1b", "then 64", "then neon", "load"):
            self.assertIn(text, warnings)

    def test_names_that_are_spelled_alike_stay_apart(self):
        new = stored("verify")
        del new["cases"][1]["name_hex"]
        self.assertIn("1 renamed", self.compare(stored("verify"), new).out)
        new["cases"][1]["input_id"] = "other"
        self.assertIn("1 gone, 1 added", self.compare(stored("verify"), new, status=1).out)


if __name__ == "__main__":
    main()

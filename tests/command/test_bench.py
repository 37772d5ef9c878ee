"""bench, on sets small enough that only the arithmetic can be held to anything."""

import csv
import json
import os

from harness import ROOT, SANITIZED, main
from writing import Writing


class Bench(Writing):
    def setUp(self):
        super().setUp()
        for name in "abcd":
            self.write_case(f"set/{name}")

    def bench(self, *options, status=0):
        return json.loads(self.gridbatch("bench", "--rounds=3", "--report=-", *options, status=status).out)

    def test_each_setting_is_measured_and_nothing_is_left(self):
        (self.dir / "kept").mkdir()
        before = sorted(self.dir.rglob("*"))
        report = self.bench("set", "-j3,1", "--kernel=scalar", "--verify", "--gzip", "-o", "new/../kept/place", "--label=x")
        self.assertEqual(sorted(self.dir.rglob("*")), before)
        self.assertFalse(list(self.dir.glob(".gridbatch*")))
        one, three = report["configurations"]
        self.assertEqual([(each["threads"], each["kernel"]) for each in (one, three)], [(1, "scalar"), (3, "scalar")])
        self.assertEqual((one["speedup"], one["efficiency"], report["label"], report["sets"]), (1, 1, "x", ["set"]))
        self.assertAlmostEqual(three["speedup"], one["wall_ns"] / three["wall_ns"], 3)
        self.assertAlmostEqual(three["efficiency"], three["speedup"] / 3)
        self.assertAlmostEqual(one["cases_per_second"] * one["wall_ns"] / 1e9, 4, 3)
        for field in "floor_ns", "peak_memory_bytes", "read_ns", "solve_ns", "write_ns", "check_ns":
            self.assertGreater(three[field], 0)

    def test_the_default_doubles_the_threads_up_to_the_cpus(self):
        self.gridbatch("bench", ".", "--rounds=1", "--report=r.csv", env={"OMP_NUM_THREADS": "6"})
        self.assertEqual([row["threads"] for row in csv.DictReader(self.read("r.csv").splitlines())], list("1246"))

    def test_a_failing_case_fails_every_report(self):
        self.write("set/c.ans", "wrong")
        self.assertTrue(self.bench("set", "--verify", "--exclude=c")["passed"])
        report = self.bench("set", "--verify", "--report=r.md", "--report=r.csv", status=1)
        self.assertEqual((report["passed"], report["configurations"]), (False, []))
        self.assertIn("bench failed", self.read("r.md"))
        self.assertIn("c.ans", list(csv.DictReader(self.read("r.csv").splitlines()))[-1]["message"])
        self.assertFalse(list(self.dir.glob(".gridbatch*")))

    def test_the_limit_follows_from_the_phases(self):
        life = (ROOT / "examples/life.c").read_text()
        sleepy = '#include <unistd.h>\n#define gridbatch_task_grid(t, r, c) (usleep((r) * 20000), (gridbatch_task_grid)(t, r, c))'
        self.write("slow.c", life.replace("<gridbatch/gridbatch.h>", f"<gridbatch/gridbatch.h>\n{sleepy}"))
        for name in "abcd":
            self.write(f"life/{name}.in", "1 1 1\n#\n")
        self.assertEqual(self.bench("life", "-j1", "--plugin=slow.c")["limited_by"], "solving")
        self.write("life/long.in", "9 1 1\n" + "#\n" * 9)
        self.assertEqual(self.bench("life", "-j1,4", "--plugin=slow.c")["limited_by"], "one-long-case")
        if SANITIZED:
            return
        self.gridbatch("gen", "whiten", "--kind=random", "--size=2000x2000", "--gzip", "-o", "packed")
        self.assertEqual(self.bench("packed", "-j1", "--verify", "--gzip")["limited_by"], "inflating")

    def test_wrong_usage(self):
        os.symlink("set/a.in", self.dir / "input.json")
        for option, cause in [("-j1,,2", "--jobs"), ("-j0", "--jobs"), ("--kernel=none", "no kernel"),
                              ("--report=r.xml", ".md"), ("--report=input.json", "not replaced")]:
            self.assertIn(cause, self.gridbatch("bench", "set", option, status=2).err)


if __name__ == "__main__":
    main()

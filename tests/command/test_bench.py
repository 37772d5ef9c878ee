"""bench, on sets small enough that only the arithmetic can be held to anything."""

import csv
import json
import os
import signal
import subprocess
import time
import unittest

from harness import GRIDBATCH, ROOT, SANITIZED, main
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

    def write_plugin(self, definitions, call):
        """Four cases of a problem that first makes the call, in which `r` is the number of rows."""
        hook = f"#define gridbatch_task_grid(t, r, c) ({call}, (gridbatch_task_grid)(t, r, c))"
        life = (ROOT / "examples/life.c").read_text()
        self.write("slow.c", life.replace("<gridbatch/gridbatch.h>", f"<gridbatch/gridbatch.h>\n{definitions}\n{hook}"))
        for name in "abcd":
            self.write(f"life/{name}.in", "1 1 1\n#\n")

    def assertLimit(self, report, limit):
        """The machine that runs the tests may well be busy."""
        self.assertIn(report["limited_by"], (limit, "a-busy-machine"))

    def test_the_limit_follows_from_the_phases(self):
        self.write_plugin("#include <unistd.h>", "usleep((r) * 20000)")
        self.assertLimit(self.bench("life", "-j1", "--plugin=slow.c"), "solving")
        self.write("life/long.in", "9 1 1\n" + "#\n" * 9)
        self.assertEqual(self.bench("life", "-j4", "--plugin=slow.c")["longest_case"], "long")
        if SANITIZED:
            return
        self.gridbatch("gen", "whiten", "--kind=random", "--size=2000x2000", "--gzip", "-o", "packed")
        self.assertLimit(self.bench("packed", "-j1", "--verify", "--gzip"), "inflating")

    def test_it_answers_first(self):
        result = self.gridbatch("bench", "set", "-j1,2", "--rounds=1", "--report=r.json")
        report = json.loads(self.read("r.json"))
        self.assertEqual(result.out.splitlines()[0], report["headline"] + ".")
        self.assertRegex(report["headline"], rf"\AUse -j{report['best']['threads']}: .* limited by ")

    def test_an_interrupted_bench_reports_the_rounds_that_it_finished(self):
        self.write_plugin("""#include <stdio.h>
            static void count(void) { FILE *file = fopen("calls", "a"); fputc('.', file); fclose(file); }""", "count()")
        calls = self.write("calls", "")
        command = [GRIDBATCH, "bench", "life", "-j1", "--rounds=10000", "--plugin=slow.c", "--report=-"]
        with subprocess.Popen(command, cwd=self.dir, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as bench:
            while calls.stat().st_size <= 3 * 4 and bench.poll() is None:
                time.sleep(0.01)
            bench.send_signal(signal.SIGINT)
            report = json.load(bench.stdout)
        self.assertIn(report["rounds"], range(2, 10000))
        self.assertRegex(report["headline"], rf"\AInterrupted. {report['rounds']} of 10000 rounds finished. Use -j1")
        self.assertGreater(report["configurations"][0]["wall_ns"], 0)
        self.assertFalse(report["passed"] or list(self.dir.glob(".gridbatch*")))

    @unittest.skipUnless(os.path.exists("/proc/thread-self/schedstat"), "the system does not count waiting")
    def test_threads_that_share_a_cpu_are_starved(self):
        self.write_plugin("""#include <time.h>
            static long now(void) {
                struct timespec at;
                clock_gettime(CLOCK_THREAD_CPUTIME_ID, &at);
                return at.tv_sec * 1000 + at.tv_nsec / 1000000;
            }
            static void spin(void) { for (long end = now() + 40; now() < end;) continue; }""", "spin()")
        one_cpu = {min(os.sched_getaffinity(0))}
        result = self.gridbatch("run", "life", "-j4", "--plugin=slow.c", preexec_fn=lambda: os.sched_setaffinity(0, one_cpu))
        self.assertIn("starved", result.out)

    def test_wrong_usage(self):
        os.symlink("set/a.in", self.dir / "input.json")
        for option, cause in [("-j1,,2", "--jobs"), ("-j0", "--jobs"), ("--kernel=none", "no kernel"),
                              ("--report=r.xml", ".md"), ("--report=input.json", "not replaced")]:
            self.assertIn(cause, self.gridbatch("bench", "set", option, status=2).err)


if __name__ == "__main__":
    main()

"""A plug-in's crash or hang costs one case."""

import fcntl
import json
import os
import resource
import signal
import subprocess
import time
import unittest
import zipfile
from pathlib import Path

from harness import GRIDBATCH, PROGRAMS, SANITIZED, flipped, main
from judging import Judging
from writing import Writing

MOODY = f"--plugin={PROGRAMS / 'libmoody.so'}"


def is_alive(pid):
    try:
        return "\nState:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


class Crashes(Judging, Writing):
    def setUp(self):
        super().setUp()
        for name in "ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS":
            self.env[name] = os.environ.get(name, "") + " handle_segv=0"

    def write_words(self, *words):
        """Cases of one size, so that they run in this order."""
        for i, word in enumerate(words):
            self.write_case(f"set/{i}", (word.ljust(20, "."),) * 2)

    def verify(self, *options, status=1, **more):
        return list(self.statuses("verify", "set", MOODY, *options, status=status, **more).values())

    def start_hanging(self, *arguments):
        """Returns the command's process, and the id of the one that hangs."""
        process = subprocess.Popen([GRIDBATCH, *arguments, MOODY], cwd=self.dir, stdout=subprocess.PIPE,
                                   stderr=subprocess.STDOUT, text=True)
        self.addCleanup(process.stdout.close)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process, int(process.stdout.readline())

    def wait_for_end(self, worker):
        deadline = time.monotonic() + 30
        while is_alive(worker):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_each_way_to_end_costs_one_case_though_it_holds_a_lock(self):
        ends = {"abort": "SIGABRT", "segv": "SIGSEGV", "exit": "exit(0)", "_exit": "exit(0)",
                "pthread_exit": "pthread_exit", "spoil": "SIGABRT", "while writing": "SIGXFSZ"}
        words = [word for end in ends for word in ("fine", end)] + ["fine"]
        self.write_words(*words)
        for threads in "-j1", "-j3":
            report = self.report("run", "set", "-o", "out", "--verify", MOODY, threads, status=1)
            for word, case in zip(words, report["cases"], strict=True):
                self.assert_verdict(case, "crash" if word in ends else "ok", ends.get(word, ""))
                self.assertEqual(case["problem"], "moody")
            self.assertEqual(set(self.outputs()), {f"{i}.out" for i in range(0, len(words), 2)})
            self.assertEqual(list(self.stored_statuses().values()).count("crash"), len(ends))
            self.assertNotIn("damaged its memory", json.dumps(report))

    def test_an_update_that_dies_leaves_the_old_file_and_nothing_else(self):
        self.write_words("while writing")
        before = self.files("set")
        self.assertEqual(self.statuses("run", "set", MOODY, "--update", status=1), {"0": "crash"})
        self.assertEqual(self.files("set"), before)

    def test_damage_that_shows_later_spoils_no_other_case(self):
        self.write_words("poison", "fine", "victim", "fine")
        report = self.report("run", "set", "-o", "out", "--verify", MOODY, "-j1", status=1)
        self.assertEqual([case["status"] for case in report["cases"]], ["wrong", "ok", "ok", "ok"])
        self.assertEqual(self.read("out/1.out"), self.read("set/1.in"))
        self.assertIn("after other cases", report["cases"][2]["message"])
        receipts = self.read("out/.gridbatch-journal-all").splitlines()[1:]
        self.assertLessEqual(len(receipts), 4, "those of the damaged process are still there")
        self.assertIn("damaged its memory", self.gridbatch("run", "set", MOODY, "-j1", status=1).out)

    def test_damage_that_shows_later_stays_in_no_expected_file(self):
        self.write_words("poison", "fine", "fine", "victim")
        (self.dir / "set/1.ans").unlink()
        statuses = self.statuses("run", "set", "--update", MOODY, "-j1", status=1)
        self.assertEqual(set(statuses.values()), {"ok"})
        for name in "set/1", "set/2":
            self.assertEqual(self.read(f"{name}.ans"), self.read(f"{name}.in"))

    def test_fail_fast_and_repeat(self):
        self.write_words("fine", "abort", "fine")
        self.assertEqual(self.verify("-j1", "--fail-fast"), ["ok", "crash", "skipped"])
        self.assertEqual(self.verify("--repeat=3"), ["ok", "crash", "ok"])
        self.assertEqual(self.verify("-j3", "--memory-budget=1"), ["ok", "crash", "ok"])

    def test_cases_that_outgrow_their_estimate_keep_to_the_budget(self):
        self.write_words("memory", "memory", "memory", "fine")
        cases = self.report("verify", "set", MOODY, "-j3", "--memory-budget=100")["cases"][:3]
        spans = sorted((case["start_ns"], case["start_ns"] + case["total_ns"]) for case in cases)
        for (_, end), (start, _) in zip(spans, spans[1:]):
            self.assertLessEqual(end, start)

    def test_a_time_limit(self):
        self.write_words("hang", "spin", "fine", "fine")
        result = self.gridbatch("verify", "set", MOODY, "-j2", "-t0.1", "--report=r.json", status=1)
        self.assertEqual(list(self.stored_statuses("r.json").values()), ["timeout", "timeout", "ok", "ok"])
        self.assertIn("wall time", result.out)

    def test_an_interrupt_names_the_case_and_writes_the_reports(self):
        self.write_words("fine", "hang", "fine")
        process, worker = self.start_hanging("run", "set", "-o", "out", "-j1")
        process.send_signal(signal.SIGINT)
        self.assertRegex(process.stdout.read(), r"error +1\n.*had not returned")
        self.assertEqual(process.wait(), -signal.SIGINT)
        self.assertEqual(self.stored_statuses(), {"0": "ok", "1": "error", "2": "skipped"})
        self.assertFalse(is_alive(worker))

    def test_a_killed_command_leaves_no_process_and_no_lock(self):
        self.write_words("hang")
        for command in ["run", "set", "-o", "out"], ["solve", "set/0.in"]:
            process, worker = self.start_hanging(*command)
            held = [os.readlink(fd) for fd in Path(f"/proc/{worker}/fd").iterdir()]
            self.assertNotIn(".gridbatch-lock", " ".join(held))
            process.kill()
            process.wait()
            with open(self.dir / "out/.gridbatch-lock", "r+") as lock:
                fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            self.wait_for_end(worker)

    def test_one_case_at_a_time(self):
        self.write_words("_exit", "segv", "hang")
        self.assertIn("called exit(0)", self.gridbatch("solve", MOODY, "set/0.in", status=2).err)
        self.assertIn("SIGSEGV", self.gridbatch("solve", MOODY, "set/1.in", status=2).err)
        self.gridbatch("check", MOODY, "set/0.in", "set/0.ans", status=3)
        process, worker = self.start_hanging("solve", "set/2.in")
        process.terminate()
        self.assertEqual(process.wait(), -signal.SIGTERM)
        self.wait_for_end(worker)

    def test_an_exit_while_loading_is_no_pass(self):
        self.write_words("fine")
        result = self.gridbatch("verify", "set", MOODY, env={"MOODY_LOAD": "1"}, status=2)
        self.assertIn("while it was loaded", result.err)

    def test_a_crash_before_the_first_read_while_cases_are_sought(self):
        self.write_words("1")
        self.write("set/unmarked.txt", "1\n")
        self.write("early.c", """#include <gridbatch/gridbatch.h>
            static gridbatch_status solve(gridbatch_task *task, const gridbatch_input *input) { __builtin_trap(); }
            const gridbatch_problem gridbatch_plugin = {sizeof gridbatch_plugin, "early", .solve = solve,
                                                        .reads_input = 1};""")
        self.assertEqual(self.statuses("verify", "set", "--plugin=early.c", status=1), {"0": "crash"})

    def test_a_crash_is_no_verdict_on_a_solution(self):
        self.write_words("fine", "abort")
        self.assertEqual(self.statuses("judge", "set", MOODY, "--expect=crash", "--", "cat", status=1),
                         {"0": "ok", "1": "error"})

    def test_archives(self):
        with zipfile.ZipFile(self.dir / "set.zip", "w") as archive:
            for i in range(1500):
                for suffix in "in", "ans":
                    archive.writestr(f"{i}.{suffix}", f"{'abort' if i == 700 else 'fine'} <{i}>")
        statuses = self.statuses("verify", "set.zip", MOODY, "-j3", status=1)
        self.assertEqual(statuses, {str(i): "crash" if i == 700 else "ok" for i in range(1500)})
        whole = (self.dir / "set.zip").read_bytes()
        self.write("set.zip", flipped(whole, whole.index(b"<901>")))
        self.assertIn("damaged", self.gridbatch("verify", "set.zip", MOODY, "-j3", status=2).err)

    def test_the_report_counts_the_processes(self):
        self.write_words("memory", "spin")
        report = self.report("verify", "set", MOODY, "-j2", "-t0.3", status=1)
        self.assertGreater(report["summary"]["peak_memory_bytes"], 64 << 20)
        self.assertGreater(report["summary"]["cpu_ns"], 0.3e9)

    def test_whoever_starts_the_command_may_ignore_its_children(self):
        self.write_words("abort", "fine")
        self.assertEqual(self.verify(preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN)), ["crash", "ok"])

    @unittest.skipIf(SANITIZED or resource.getrlimit(resource.RLIMIT_STACK)[1] != -1, "needs an unlimited stack")
    def test_the_stack_follows_its_limit(self):
        self.write_words("deep", "deep", "deep")
        self.script("generate", "echo deep")

        def limit(size):
            return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_STACK, (size, -1))}

        self.assertEqual(self.verify("-j2", **limit(8 << 20)), ["crash"] * 3)
        self.assertEqual(self.verify("-j2", status=0, **limit(-1)), ["ok"] * 3)
        self.gridbatch("stress", "--generator=generate", MOODY, "-j2", "--seconds=0.2", "--", "cat", **limit(-1))

    @unittest.skipIf(SANITIZED, "the plug-in would bring another OpenMP runtime")
    def test_a_plugin_has_openmp_to_itself(self):
        source = """#include <gridbatch/gridbatch.h>
            static gridbatch_status solve(gridbatch_task *task, const gridbatch_input *input) {
                int sum = 0;
                _Pragma("omp for nowait") for (int i = 0; i < 8; i++) sum++;
                _Pragma("omp parallel for num_threads(2) reduction(+: sum)") for (int i = 0; i < 8; i++) sum++;
                gridbatch_task_printf(task, "%d", sum);
                return GRIDBATCH_OK;
            }
            const gridbatch_problem gridbatch_plugin = {sizeof gridbatch_plugin, "sum", 0, 0, solve};"""
        for name in "a", "b":
            self.write(f"{name}.c", source)
            self.write_case(f"set/{name}", ("", "16"))
        self.script("generate", "echo $1")
        self.env["CFLAGS"] = "-fopenmp"
        # Two sources are compiled by a team, which comes before the processes.
        self.gridbatch("verify", "set", "--plugin=a=a.c", "--plugin=b=b.c", "-j2", "-t10")
        self.gridbatch("stress", "--generator=generate", "--plugin=a.c", "-j2", "--seconds=0.2", "--", "echo", "16")


if __name__ == "__main__":
    main()

"""`judge`: limits, measurements, and programs that misbehave."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from harness import GRIDBATCH, command_line, main
from judging import ACTOR, Judging

MB = 1 << 20


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Processes(Judging):
    def setUp(self):
        super().setUp()
        self.write_case("set/a", ("hello\n", "hello\n"))
        self.write("pids", "")

    def act(self, roles, *options):
        return self.verdict(*options, "--allow-write=pids", "--", ACTOR, *roles.split())

    def pids(self):
        return self.read("pids").split()

    def wait_until(self, condition):
        deadline = time.monotonic() + 20
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_time_and_memory_are_the_programs_own(self):
        self.write_case("set/a", ("x" * 30 * MB, "x" * 30 * MB))
        self.assertLess(self.act("echo 0")["peak_memory_bytes"], 4 * MB)
        self.write_case("set/a", ("", ""))
        case = self.act("allocate 40 spin 200 sleep 100")
        self.assert_verdict(case, "ok")
        self.assertTrue(40 * MB <= case["peak_memory_bytes"] < 48 * MB, case)
        self.assertTrue(0.19e9 <= case["cpu_ns"] < case["solve_ns"] - 0.09e9, case)

    def test_cpu_limit_stops_a_program_and_its_children(self):
        for roles in ("spin 20000", "delegate 2 spin 20000"):
            case = self.act(roles, "-t", "0.1")
            self.assert_verdict(case, "timeout", "0.1 s of CPU time")
            self.assertLess(case["solve_ns"], 10e9)

    def test_a_child_in_a_session_of_its_own_counts(self):
        for roles, limit, status in ("spin 20000", "-t0.1", "timeout"), ("allocate 60 sleep 20000", "--memory-limit=32", "memory"):
            case = self.verdict(limit, "--", "setsid", "--fork", "--wait", ACTOR, *roles.split())
            self.assert_verdict(case, status, "used more than")
            self.assertLess(case["solve_ns"], 20e9)

    def test_sleeping_is_limited_by_wall_time_only(self):
        self.assert_verdict(self.act("sleep 200 echo 0", "-t", "0.1"), "ok")
        self.assert_verdict(self.act("sleep 30000", "-t", "0.05"), "timeout", "wall time")

    def test_memory_limit(self):
        for roles in ("allocate 40 echo 0", "allocate 300 sleep 30000", "recurse 300",
                      "delegate 1 allocate 40", "delegate 3 allocate 15 sleep 30000"):
            self.assert_verdict(self.act(roles, "--memory-limit", "32"), "memory", "32 MB")

    def test_memory_that_children_share_counts_once(self):
        self.write_case("set/a", ("", ""))
        case = self.act("allocate 20 delegate 3 sleep 150", "--memory-limit", "32")
        self.assert_verdict(case, "ok")

    def test_stack_grows_to_the_memory_limit(self):
        self.assert_verdict(self.act("recurse 100 echo 0", "--memory-limit", "128"), "ok")

    def test_output_limit_is_exact_and_cannot_be_ignored(self):
        self.write_case("set/a", ("x", ""))
        self.assert_verdict(self.act("flood 1", "--output-limit", "1"), "ok")
        for roles in ("flood 1 echo 0", f"ignore {signal.SIGXFSZ:d} flood 50 sleep 30000"):
            self.assert_verdict(self.act(roles, "--output-limit", "1"), "output-limit", "1 MB")

    def test_crash_names_the_cause_and_the_last_words(self):
        self.assert_verdict(self.act("echo 0 exit 3"), "crash", "exit status 3")
        case = self.act(f"stderr 20 raise {signal.SIGSEGV:d}")
        self.assert_verdict(case, "crash", "SIGSEGV")
        self.assertTrue(case["message"].endswith("last words"))
        self.assertLess(len(case["message"]), 1500)

    def test_programs_get_default_signal_actions(self):
        for number in (signal.SIGPIPE, signal.SIGTERM, signal.SIGINT):
            self.assert_verdict(self.act(f"raise {number:d}"), "crash", number.name)

    def test_reading_nothing_or_writing_first_does_not_stall(self):
        self.write_case("set/a", ("x" * MB, ""))
        self.assert_verdict(self.act("flood 2"), "ok")
        self.write("set/a.ans", "\n" * MB + "x" * MB)
        self.assert_verdict(self.act("flood 1 stderr 5 echo 0"), "ok")

    def test_children_end_with_their_case(self):
        case = self.act("abandon 0 abandon 1 echo 0")
        self.assert_verdict(case, "ok")
        self.assertLess(case["total_ns"], 20e9)
        self.assertEqual([is_alive(pid) for pid in self.pids()], [False, False])

    def test_children_and_scratch_files_end_with_gridbatch(self):
        self.write_case("set/b")
        bystander = subprocess.Popen([ACTOR, "sleep", "60000"])
        self.addCleanup(bystander.wait)
        self.addCleanup(bystander.kill)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            self.write("pids", "")
            command = command_line("judge", "set", "-j2", "--report", f"{number.name}.json", "--allow-write=pids",
                                   "--", ACTOR, *"abandon 1 announce 0 sleep 60000".split())
            with subprocess.Popen(command, cwd=self.dir, env={**os.environ, **self.env},
                                  stdout=subprocess.DEVNULL) as process:
                self.wait_until(lambda: len(self.pids()) == 4)
                process.send_signal(number)
                self.assertEqual(process.wait(10), -number)
            if number == signal.SIGKILL:
                self.wait_until(lambda: not os.listdir(self.dir / "tmp"))
            else:
                report = json.loads(self.read(f"{number.name}.json"))
                self.assertEqual(report["summary"]["skipped"], 2)
            self.assertFalse(any(map(is_alive, self.pids())))
            self.assertEqual(os.listdir(self.dir / "tmp"), [])
        self.assertIsNone(bystander.poll())

    def test_timeout_in_company_is_run_again_alone(self):
        self.write_case("set/b", ("quick\n", "quick\n"))
        # The first run of case a waits until case b has run beside it, and then takes too long.
        self.script("moody", f"""read word; cd {self.dir}; echo $word >> runs
            if [ $word = hello ] && mkdir was-slow 2>/dev/null; then
                until grep -q quick runs; do sleep 0.1; done; exec {ACTOR} spin 20000
            fi
            until [ -d was-slow ]; do sleep 0.1; done; echo $word""")
        statuses = self.statuses("judge", "set", "-j2", "-t", "0.3", "--allow-write=.", "--solution", "moody")
        self.assertEqual(statuses, {"a": "ok", "b": "ok"})
        self.assertEqual(sorted(self.read("runs").split()), ["hello", "hello", "quick"])

    def test_timeout_without_company_counts_at_once(self):
        self.assert_verdict(self.act("announce 0 spin 20000", "-t", "0.05", "-j2"), "timeout")
        self.assertEqual(len(self.pids()), 1)

    def test_each_case_has_a_fresh_empty_directory(self):
        self.write_case("set/b", ("x\n", "x\n"))
        (self.dir / "elsewhere").mkdir(0o700)
        look = ('ls -A; ls -A "$TMPDIR"; stat -c %a . | grep -vx 700; pwd -P | grep elsewhere; '
                'cat')
        for mess in ("true", "mkdir -p a/b; touch a/b/c; chmod 0 a", "touch .d", "chmod 500 .",
                     "chmod +t .", 'touch "$TMPDIR/mine"', 'rmdir "$PWD"',
                     f'rmdir "$PWD"; ln -s "{self.dir}/elsewhere" "$PWD"'):
            with self.subTest(mess):
                self.script("untidy", f"{look}; {mess}")
                self.gridbatch("judge", "set", "-j1", *["--no-sandbox"] * ("rmdir" in mess), "--", "./untidy")

    def test_writing_to_standard_input_leaves_the_set_alone(self):
        self.write_case("set/b", ("x\n", "x\n"))
        self.script("scribbler", "cat; echo a longer text > /dev/stdin")
        self.gridbatch("judge", "set", "-j1", "--", "./scribbler")
        self.assertEqual(self.read("set/a.in"), "hello\n")

    def test_bound_threads_do_not_bind_programs(self):
        self.write("set/a.ans", f"{len(os.sched_getaffinity(0))}\n")
        case = self.verdict("--", "env", "-i", shutil.which("nproc"), env={"OMP_PROC_BIND": "true"})
        self.assert_verdict(case, "ok")

    def test_a_lone_copy_of_the_command_judges(self):
        copy = shutil.copy(GRIDBATCH, self.dir)
        subprocess.run([copy, *command_line("judge", "-q", "set", "--", "cat")[1:]], cwd=self.dir, check=True)


if __name__ == "__main__":
    main()

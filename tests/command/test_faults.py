"""Runs that are killed, interrupted, starved or doubled. Faults come at an exact call, not a time:
see programs/faults."""

import errno
import fcntl
import gzip
import itertools
import json
import os
import re
import resource
import shutil
import signal
import subprocess
import time
import unittest

from harness import BOMBERMAN, GRIDBATCH, ISLANDS, PROGRAMS, ROOT, SANITIZED, main
from writing import CASES, OUTPUTS, Writing, square

RUN = ("run", "set", "-o", "out", "-j1")
SHIM = {"LD_PRELOAD": str(PROGRAMS / "libfaults.so")}
TEMPORARY = "*/.gridbatch-tmp.*"
needs_shim = unittest.skipIf(SANITIZED, "a sanitizer's runtime must be loaded first")


def fault(call, action, skip=0):
    return {**SHIM, "FAULT_CALL": call, "FAULT_DO": action, "FAULT_SKIP": str(skip)}


def raising(number, call, skip=0):
    return fault(call, f"signal {int(number)}", skip)


class Faults(Writing):
    def setUp(self):
        super().setUp()
        self.write_set()

    def start(self, *arguments, env=None, stdout=subprocess.DEVNULL):
        process = subprocess.Popen([GRIDBATCH, *arguments], cwd=self.dir, stdout=stdout,
                                   env={**os.environ, **(env or {})})
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def frozen(self, call, *arguments):
        """Starts a run, and returns once it has stopped itself before that call."""
        process = self.start(*arguments, env=raising(signal.SIGSTOP, call))
        self.assertTrue(os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1]))
        return process

    def thaw(self, process):
        process.send_signal(signal.SIGCONT)
        self.assertEqual(process.wait(60), 0)

    def resume(self, *arguments, **options):
        """The names of the reused cases."""
        return self.flagged("reused", *RUN[1:], "--resume", *arguments, **options)

    def leftovers(self):
        return sorted((self.dir / "out").rglob(".gridbatch-tmp.*"))


class Resume(Faults):
    @needs_shim
    def test_killed_before_each_file_operation(self):
        self.write_case("set/big", square(400))
        whole = {**OUTPUTS, "big.out": square(400)[1].encode()}
        reuse_counts, left_something = set(), False
        for skip in itertools.count():
            shutil.rmtree(self.dir / "out", ignore_errors=True)
            result = self.gridbatch(*RUN, status=None, env=raising(signal.SIGKILL, "*", skip))
            if result.returncode == 0:
                break
            self.assertEqual(result.returncode, -signal.SIGKILL)
            done = {name: data for name, data in self.outputs().items() if name.endswith(".out")}
            self.assertEqual(done, {name: whole[name] for name in done})
            if (self.dir / "out/report.json").exists():
                self.assertEqual(len(self.stored_statuses()), 4)
            left_something |= bool(self.leftovers())
            reused = self.resume()
            # The kill may fall between an output and its line in the journal.
            self.assertIn(len(done) - len(reused), (0, 1))
            reuse_counts.add(len(reused))
            self.assertEqual(self.outputs(), whole)
            self.assertEqual(list(self.stored_statuses().values()), ["ok"] * 4)
        self.assertEqual(reuse_counts, {0, 1, 2, 3, 4})
        self.assertTrue(left_something)

    @needs_shim
    def test_a_killed_run_leaves_no_older_report_to_pass_for_its_own(self):
        for shard, report in ((), "report.json"), (("--shard", "1/1"), "report-1-of-1.json"):
            self.gridbatch(*RUN, *shard)
            older = self.read(f"out/{report}")
            killed = raising(signal.SIGKILL, "rename *.out")
            (self.dir / "out/a.out").unlink()
            self.gridbatch(*RUN, *shard, status=-signal.SIGKILL, env=killed)
            self.assertFalse((self.dir / "out" / report).exists())
            kept = self.dir / "out" / f".gridbatch-old-report-{'1-of-1' if shard else 'all'}"
            self.assertEqual(kept.read_text(), older)
            self.gridbatch(*RUN, *shard, "--resume")
            self.assertFalse(kept.exists())

    def test_an_input_changed_or_replaced_under_its_old_date(self):
        self.gridbatch(*RUN)
        path = self.dir / "set/b.in"
        old = path.stat()
        for target, steps, answer in (("b.in", 4, "OOO\n" * 3), ("new", 5, BOMBERMAN[1])):
            self.write(f"set/{target}", BOMBERMAN[0].replace("5", str(steps))).replace(path)
            os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))
            self.assertEqual(self.resume(), set(CASES) - {"b"})
            self.assertEqual(self.read("out/b.out"), answer)

    def test_damaged_outputs_are_redone_and_intact_ones_untouched(self):
        self.gridbatch(*RUN)
        self.write("out/a.out", ISLANDS[1].replace("X", "O"))
        (self.dir / "out/deep/er/c.out").unlink()
        os.utime(self.dir / "out/b.out", (1, 1))
        self.assertEqual(self.resume(), {"b"})
        self.assertEqual(self.outputs(), OUTPUTS)
        self.assertEqual((self.dir / "out/b.out").stat().st_mtime, 1)
        self.assertEqual(self.resume("--gzip"), set())

    def test_an_output_is_intact_only_byte_for_byte(self):
        self.gridbatch(*RUN)
        for name, clean in OUTPUTS.items():
            changed = {clean[:-1], clean + b"\n", clean + b"\x1a", clean + b" ", b"\xef\xbb\xbf" + clean}
            changed |= {clean.replace(b"\n", end) for end in (b"\r\n", b"\r", b" \n")}
            changed |= {clean[:-1] + end for end in (b"\r", b" ", b"\x1a")}
            changed |= {clean.replace(b"\n", b"\r", 1), gzip.compress(clean), b""}
            for content in changed:
                self.write(f"out/{name}", content)
                self.assertEqual(len(self.resume()), len(OUTPUTS) - 1, content)
                self.assertEqual(self.outputs(), OUTPUTS)

    def test_verify_still_checks_a_reused_case(self):
        self.gridbatch(*RUN)
        self.write("set/b.ans", "O\n")
        self.assertEqual(self.resume("--verify", status=1), set(CASES))
        self.assertEqual(self.stored_statuses()["b"], "wrong")

    def test_a_torn_journal_costs_one_case_once(self):
        self.gridbatch(*RUN)
        self.write("out/.gridbatch-journal-all", self.read("out/.gridbatch-journal-all")[:-5])
        self.assertEqual([len(self.resume()), len(self.resume())], [2, 3])

    def test_a_newer_journal_is_refused(self):
        self.gridbatch(*RUN)
        self.write("out/.gridbatch-journal-all", "gridbatch journal, format 2\n")
        before = self.files("out")
        self.assertIn("format 2, from a newer", self.gridbatch(*RUN, "--resume", status=2).err)
        self.assertEqual(self.files("out"), before)

    def test_a_stored_format_1_directory(self):
        stored = ROOT / "testdata/resume"
        shutil.copytree(stored / "out", self.dir / "out")
        self.assertEqual(len(self.leftovers()), 1)
        reused = self.flagged("reused", stored / "set", "-o", "out", "--resume", "--verify")
        self.assertEqual(reused, set())
        self.assertEqual(self.outputs(), OUTPUTS)

    def test_a_stored_directory_with_a_list(self):
        shutil.copytree(ROOT / "testdata/resume/listed", self.dir / "out")
        self.write("set/a.in", BOMBERMAN[0])
        self.assertEqual(self.resume(), {"b", "deep/er/c"})
        self.assertEqual(self.outputs(), {**OUTPUTS, "a.out": BOMBERMAN[1].encode()})


@needs_shim
class Neighbours(Faults):
    def test_a_second_run_is_refused_and_disturbs_nothing(self):
        first = self.frozen("rename */b.out", *RUN)
        before = self.files("out")
        for extra in ((), ("--force",), ("--resume",), ("--shard", "1/2")):
            self.assertIn("another gridbatch run", self.gridbatch(*RUN, *extra, status=2).err)
            self.assertEqual(self.files("out"), before)
        self.thaw(first)
        self.assertEqual(self.outputs(), OUTPUTS)

    def test_only_a_dead_shards_leftovers_are_cleared(self):
        live = self.frozen("rename *.out", *RUN, "--shard", "1/3")
        in_use = self.leftovers()
        self.gridbatch(*RUN, "--shard", "2/3", status=-signal.SIGKILL,
                       env=raising(signal.SIGKILL, "rename *.out"))
        self.assertEqual(len(self.leftovers()), 2)
        self.gridbatch(*RUN, "--shard", "3/3")
        self.assertEqual(self.leftovers(), in_use)
        self.gridbatch(*RUN, "--shard", "1/3", status=2)
        self.gridbatch(*RUN, status=2)
        self.thaw(live)
        self.assertEqual(len(self.resume()), 2)
        self.assertEqual(self.outputs(), OUTPUTS)

    def test_another_shards_fresh_output_is_no_strangers_file(self):
        self.write("out/notes", "mine")
        slow = self.frozen("lstat out/report*", *RUN, "--shard", "1/2")
        self.gridbatch(*RUN, "--shard", "2/2")
        self.thaw(slow)
        self.assertEqual(self.outputs(), {**OUTPUTS, "notes": b"mine"})


class Interrupts(Faults):
    @needs_shim
    def test_the_report_is_written_and_the_signal_ends_the_process(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            shutil.rmtree(self.dir / "out", ignore_errors=True)
            self.gridbatch(*RUN, "--report", "r.json", status=-number,
                           env=raising(number, "read */b.in"))
            statuses = {"a": "ok", "b": "skipped", "deep/er/c": "skipped"}
            self.assertEqual(self.stored_statuses(), statuses)
            self.assertEqual(self.stored_statuses("r.json"), statuses)
            self.assertEqual(self.outputs(), {"a.out": OUTPUTS["a.out"]})
            self.assertEqual(self.resume(), {"a"})

    @needs_shim
    def test_a_half_written_output_is_given_up(self):
        self.write_case("set/big", square(1500))
        self.gridbatch(*RUN, status=-signal.SIGINT,
                       env=raising(signal.SIGINT, f"write {TEMPORARY}", skip=1))
        self.assertEqual(self.outputs(), {})

    def test_busy_threads_stop(self):
        for name in "xy":
            self.write_case(f"set/{name}", square(2000))
        process = self.start("run", "set", "-o", "out", "-j2", "--repeat", "100000")
        while process.poll() is None and not list(self.dir.glob("out/*.out")):
            time.sleep(0.005)
        process.terminate()
        self.assertEqual(process.wait(30), -signal.SIGTERM)
        self.assertEqual(set(self.stored_statuses().values()), {"skipped"})
        self.assertEqual(self.leftovers(), [])

    def test_a_pipe_that_nobody_reads_does_not_hold_it(self):
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
        process = self.start(*RUN, "--report", "-", "--report", "r.json", "-q", stdout=writer)
        os.close(writer)
        while process.poll() is None and not (self.dir / "out/report.json").exists():
            time.sleep(0.005)
        process.terminate()
        self.assertEqual(process.wait(30), -signal.SIGTERM)
        self.assertEqual(len(self.stored_statuses("r.json")), 3)


class Storage(Faults):
    @needs_shim
    def test_a_full_disk_keeps_the_older_files(self):
        self.gridbatch(*RUN)
        report = self.read("out/report.json")
        self.write("set/a.ans", "")
        before = self.files("set")
        for call in (f"write {TEMPORARY}", f"fsync {TEMPORARY}", f"close {TEMPORARY}", "rename *"):
            with self.subTest(call):
                full = fault(call, f"error {errno.ENOSPC}")
                result = self.gridbatch(*RUN, "--gzip", "--sync", env=full, status=2)
                self.assertRegex(result.err, "out/a.out.gz: cannot .*: No space left")
                self.assertRegex(result.err, "out/report.json: cannot .*: No space left")
                older = self.read("out/.gridbatch-old-report-all")
                self.assertEqual((self.outputs(), older), (OUTPUTS, report))
                self.gridbatch("run", "set", "--update", "--sync", env=full, status=1)
                self.assertEqual(self.files("set"), before)

    def test_a_file_size_limit(self):
        self.write_case("set/big", square(600))
        limit = (200_000, 200_000)
        result = self.gridbatch(*RUN, status=1,
                                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
        self.assertIn("out/big.out: cannot write: File too large", result.err)
        self.assertEqual(self.outputs(), OUTPUTS)
        self.assertEqual(self.stored_statuses()["big"], "error")

    def test_read_only_directories(self):
        self.write("set/a.ans", "")
        (self.dir / "locked").mkdir()
        (self.dir / "out/deep").mkdir(parents=True)
        # The build may lie where an unprivileged user cannot reach it.
        options = {"executable": shutil.copy(GRIDBATCH, self.dir)}
        if os.geteuid() == 0:
            options.update(user=65534, group=65534, extra_groups=[])
            for path in (self.dir, *self.dir.rglob("*")):
                os.chown(path, 65534, 65534)
        for name in ("locked", "out/deep", "set"):
            (self.dir / name).chmod(0o555)
        for arguments, status in (("-o locked", 2), ("-o locked/new", 2), ("-o out", 1),
                                  ("--update", 1)):
            with self.subTest(arguments):
                result = self.gridbatch("run", "set", *arguments.split(), status=status, **options)
                self.assertIn("Permission denied", result.err)
        self.assertEqual(sorted(self.outputs()), ["a.out", "b.out"])
        self.assertEqual((self.files("locked"), self.read("set/a.ans")), ({}, ""))

    @needs_shim
    def test_an_input_that_shrinks_or_cannot_be_read(self):
        for action, cause in (("shrink", "shrank"), (f"error {errno.EIO}", "Input/output error")):
            self.write_case("set/big", square(1000))
            result = self.gridbatch(*RUN, status=1, env=fault("read */big.in", action, skip=1))
            self.assertRegex(result.err, f"set/big.in: .*{cause}")
            self.assertEqual(self.stored_statuses()["big"], "error")
            self.assertEqual(self.outputs(), OUTPUTS)

    def test_a_closed_output_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for arguments in (RUN, (*RUN, "--report", "-"), ("solve", "set/a.in"), ("list", "set")):
            with self.subTest(arguments):
                result = subprocess.run([GRIDBATCH, *arguments], cwd=self.dir, stdout=writer,
                                        stderr=subprocess.PIPE, text=True, timeout=60)
                self.assertEqual(result.returncode, 2)
                self.assertIn("standard output: cannot write", result.stderr)
        self.assertEqual(self.outputs(), OUTPUTS)

    def flushes(self, *arguments):
        """The run's flushes, renames and removals, in order."""
        log = self.write("log", "")
        self.gridbatch("run", "set/", "-j1", *arguments, env={**SHIM, "FAULT_LOG": str(log)})
        text = log.read_text().replace(f"{self.dir.resolve()}/", "")
        text = text.replace(str(self.dir.resolve()), ".")
        return re.findall("^(?:fsync|rename|unlink) .*", re.sub(r"\.gridbatch-tmp.*", "TMP", text),
                          re.M)

    @needs_shim
    def test_sync_flushes_the_file_then_renames_then_flushes_the_directory(self):
        def placing(folder, name):
            return [f"fsync {folder}/TMP", f"rename {folder}/{name}", f"fsync {folder}"]

        self.assertEqual(self.flushes("-o", "new/out", "--sync", "--exclude", "b"), [
            "fsync .", "fsync new", *placing("new/out", "a.out"),
            "fsync new/out", "fsync new/out/deep", *placing("new/out/deep/er", "c.out"),
            *placing("new/out", "report.json")])
        self.assertEqual(self.flushes("-o", "new/out", "--sync", "--only", "a", "--gzip"), [
            "rename new/out/.gridbatch-old-report-all",
            *placing("new/out", "a.out.gz"), "unlink new/out/a.out", "fsync new/out",
            *placing("new/out", "report.json"), "unlink new/out/.gridbatch-old-report-all"])
        self.write("set/a.ans", "")
        self.assertEqual(self.flushes("--update", "--sync"), placing("set", "a.ans"))
        self.write("set/a.ans", "")
        self.assertEqual(self.flushes("--update"), placing("set", "a.ans")[:2])
        self.assertEqual(self.flushes("-o", "plain", "--only", "a"),
                         ["rename plain/a.out", "rename plain/report.json"])


@needs_shim
class Resources(Faults):
    def starved(self, *arguments):
        """Yields the result of failing each allocation in turn."""
        for number in itertools.count(1):
            result = self.gridbatch(*arguments, status=None,
                                    env={**SHIM, "FAULT_ALLOCATION": str(number)})
            if "denied" not in result.err:
                self.assertGreater(number, 20)
                return
            context = f"allocation {number}: {result.out}{result.err}"
            self.assertIn(result.returncode, (0, 1, 2), context)
            if result.returncode:
                self.assertRegex(result.err, "(?i)memory", context)
            yield result, context

    def test_each_allocation_of_run(self):
        self.write("set/a.in", gzip.compress(ISLANDS[0].encode()))
        for result, context in self.starved(*RUN, "--verify", "--gzip", "--sync"):
            written = {name[:-3]: gzip.decompress(data) for name, data in self.outputs().items()}
            self.assertEqual(written, {name: OUTPUTS.get(name) for name in written}, context)
            if result.returncode < 2:
                statuses = self.stored_statuses()
                self.assertEqual(set(statuses), set(CASES), context)
                self.assertEqual(set(statuses.values()) - {"ok"},
                                 {"error"} if result.returncode else set(), context)
                for name, status in statuses.items():
                    self.assertTrue(status != "ok" or f"{name}.out" in written, context)
            shutil.rmtree(self.dir / "out", ignore_errors=True)

    def test_each_allocation_of_resume(self):
        self.gridbatch(*RUN)
        for _, context in self.starved(*RUN, "--resume"):
            self.assertEqual(self.outputs(), OUTPUTS, context)

    def test_each_allocation_of_update(self):
        old = gzip.compress(b"...\n" * 3)
        self.write("set/b.ans", old)
        before = self.files("set")
        for result, context in self.starved("run", "set", "--update", "-j1"):
            after = self.files("set")
            if result.returncode == 0 or after["b.ans"] != old:
                self.assertEqual(gzip.decompress(after["b.ans"]), OUTPUTS["b.out"], context)
            self.assertEqual({**after, "b.ans": old}, before, context)
            self.write("set/b.ans", old)

    def test_no_failed_allocation_of_verify_turns_a_verdict(self):
        self.write("set/b.ans", "OOO\nOOO\nO..\n")
        right = {"a": "ok", "b": "wrong", "deep/er/c": "ok"}
        for number in itertools.count(1):
            result = self.gridbatch("verify", "set", "-j1", "--report", "-", status=None,
                                    env={**SHIM, "FAULT_ALLOCATION": str(number)})
            if "denied" not in result.err:
                break
            context = f"allocation {number}: {result.err}"
            self.assertIn(result.returncode, (1, 2), context)
            if result.returncode == 2:
                self.assertRegex(result.err, "(?i)memory", context)
                continue
            cases = json.loads(result.out)["cases"]
            self.assertEqual(len(cases), 3, context)
            for case in cases:
                self.assertIn(case["status"], (right[case["name"]], "error"), context)
        self.assertGreater(number, 20)

    def test_fewer_threads_do_the_work_when_the_system_has_no_more(self):
        for allowed in ("0", "1"):
            report = self.report("verify", "set", "-j3", env={**SHIM, "FAULT_THREADS": allowed})
            self.assertEqual((report["summary"]["ok"], report["machine"]["threads"]), (3, 1))

    def test_a_thread_refused_to_openmp_itself_blames_no_case(self):
        result = self.gridbatch("verify", "set", "-j3", status=None,
                                env={**SHIM, "FAULT_THREADS": "2"})
        self.assertEqual(result.returncode, 2 if "libgomp" in result.err else -signal.SIGABRT)


if __name__ == "__main__":
    main()

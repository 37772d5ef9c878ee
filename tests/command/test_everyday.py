"""Running again into the same directory, from a cold cache, and within a memory budget."""

import gzip
import os
import resource
import unittest

from harness import SANITIZED, main
from writing import Writing


class Everyday(Writing):
    def generate(self, size, count):
        self.gridbatch("gen", "islands", "--kind=random", f"--size={size}", f"--count={count}", "-o", "set")

    def test_a_right_output_is_kept_and_its_date_moves_on(self):
        self.write_case("set/a")
        for name, options in ("a.out", []), ("a.out", ["--sync"]), ("a.out.gz", ["--gzip"]):
            self.gridbatch("run", "set", "-o", "out", *options)
            path = self.dir / "out" / name
            os.utime(path, (1000, 1000))
            with path.open("rb") as before:
                case = self.cases("run", "set", "-o", "out", *options)["a"]
                self.assertEqual(os.fstat(before.fileno()).st_ino, path.stat().st_ino)
            self.assertGreater(path.stat().st_mtime, 1e9)
            self.assertEqual((case["output_bytes"], case.get("reused", False)), (path.stat().st_size, False))
            self.assertEqual(self.flagged("reused", "set", "-o", "out", "--resume", *options), {"a"})

    def test_an_output_is_compared_and_not_assumed(self):
        self.generate("700x700", 1)
        self.gridbatch("run", "set", "-o", "out")
        (path,) = self.dir.glob("out/*.out")
        right = path.read_bytes()
        for wrong in b"?" + right[1:], right[:-2] + b"?\n", right[:-1], right + b"\n", b"":
            date = path.stat().st_mtime_ns
            path.write_bytes(wrong)
            os.utime(path, ns=(date, date))
            self.gridbatch("run", "set", "-o", "out")
            self.assertEqual(path.read_bytes(), right)

    def test_a_backup_by_hard_link_keeps_its_date(self):
        self.write_case("set/a")
        self.gridbatch("run", "set", "-o", "out")
        os.link(self.dir / "out/a.out", self.dir / "backup")
        os.utime(self.dir / "backup", (1000, 1000))
        self.gridbatch("run", "set", "-o", "out")
        self.assertEqual((self.dir / "backup").stat().st_mtime, 1000)

    def test_a_cold_cache_changes_no_verdict(self):
        self.generate("300x300", 40)
        answers = sorted(self.dir.glob("set/*.ans"))
        answers[30].unlink()
        os.mkfifo(answers[30])
        answers[35].write_bytes(answers[0].read_bytes())
        warm = self.statuses("verify", "set", status=1)
        for path in filter(os.path.isfile, self.dir.glob("set/*")):
            with path.open("rb") as file:
                os.fsync(file.fileno())
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        self.assertEqual(self.statuses("verify", "set", status=1), warm)
        self.assertEqual(list(warm.values()).count("ok"), 38)

    def test_cases_wait_for_room(self):
        self.generate("3000x3000", 6)
        for budget, most_at_once in (1, 1), (80, 2):
            report = self.report("verify", "set", "-j6", f"--memory-budget={budget}")
            spans = [(case["start_ns"], case["start_ns"] + case["total_ns"]) for case in report["cases"]]
            self.assertEqual([case["status"] for case in report["cases"]], ["ok"] * 6)
            self.assertLessEqual(max(sum(a <= start < b for a, b in spans) for start, _ in spans), most_at_once)
            if not SANITIZED:
                self.assertLess(report["summary"]["peak_memory_bytes"], 80 << 20)

    @unittest.skipIf(SANITIZED, "a sanitizer takes memory of its own")
    def test_the_budget_holds_where_the_size_of_a_file_misleads(self):
        narrow = b"1000000 3\n" + b"#.#\n###\n" * 500000
        hidden = gzip.compress(b"9000 9000\n") + gzip.compress((b"#." * 4500 + b"\n") * 100, 1) * 90
        for folder, case in ("narrow", narrow), ("hidden", hidden):
            for number in range(6):
                self.write(f"{folder}/{number}.in", case)
            peaks = [self.report("verify", folder, "--outputs=.", *options, status=1)["summary"]["peak_memory_bytes"]
                     for options in (["-j1"], ["-j6", "--memory-budget=40"])]
            self.assertLess(peaks[1], max(40 << 20, 1.3 * peaks[0]), folder)
            self.assertGreater(6 * peaks[0], 60 << 20, folder)

    @unittest.skipIf(SANITIZED, "a sanitizer maps terabytes")
    def test_several_threads_get_through_limits_that_one_gets_through(self):
        self.generate("1500x1500", 16)
        for kind, values, command in [(resource.RLIMIT_AS, range(10 << 20, 1 << 28, 5 << 20), ["verify", "set"]),
                                      (resource.RLIMIT_NOFILE, range(6, 99), ["run", "set", "--verify"]),
                                      (resource.RLIMIT_NOFILE, range(12, 99), ["judge", "set", "--expect=wrong", "--", "true"])]:
            def status(threads, value):
                return self.gridbatch(command[0], f"-j{threads}", *command[1:], status=None,
                                      preexec_fn=lambda: resource.setrlimit(kind, (value, value))).returncode

            least = next(value for value in values if status(1, value) == 0)
            for value in least, 2 * least, 8 * least:
                self.assertEqual(status(16, value), 0, (command, value))

    def test_those_that_wait_are_skipped_after_a_failure(self):
        self.generate("1000x1000", 6)
        for path in self.dir.glob("set/*.ans"):
            path.write_text("wrong\n")
        statuses = self.statuses("verify", "set", "-j6", "--memory-budget=1", "--fail-fast", status=1)
        self.assertEqual(sorted(statuses.values()), ["skipped"] * 5 + ["wrong"])


if __name__ == "__main__":
    main()

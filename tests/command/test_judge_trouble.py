"""Our own trouble is never a verdict, and a stored result counts only while its program is the same."""

import os
import resource
import unittest

from harness import SANITIZED, main
from judging import ACTOR, Judging

MB = 1 << 20


class Trouble(Judging):
    def setUp(self):
        super().setUp()
        self.write_case("set/a", ("", ""))

    def under(self, limit, value, *arguments):
        return self.verdict("-j1", *arguments, preexec_fn=lambda: resource.setrlimit(limit, (value, value)))

    def test_a_compiler_on_a_full_disk_gives_an_error_that_no_expectation_excuses(self):
        self.script("bin/cc", "echo 'ld: final link failed: No space left on device'; exit 1")
        self.write("a.c", "int main(void) {}")
        env = {"PATH": f"{self.dir}/bin:{os.environ['PATH']}"}
        self.assert_verdict(self.verdict("--solution=a.c", env=env), "error", "disk of TMPDIR is full")
        self.gridbatch("judge", "set", "--solution=a.c", "--expect=compile-error", env=env, status=1)

    def test_a_compiler_that_cannot_start_gives_an_error(self):
        self.script("bin/cc", "exec no-such-compiler")
        self.write("a.c", "int main(void) {}")
        case = self.verdict("--solution=a.c", env={"PATH": f"{self.dir}/bin:{os.environ['PATH']}"})
        self.assert_verdict(case, "error", "no-such-compiler")

    def test_a_source_cannot_pass_its_fault_off_as_ours(self):
        self.write("a.c", "#error No space left on device\n")
        self.assert_verdict(self.verdict("--solution=a.c"), "compile-error")

    @unittest.skipIf(SANITIZED, "a sanitizer needs more than these limits leave")
    def test_a_limit_of_the_shells_is_not_the_programs_fault(self):
        self.write("memory.py", "bytes(600 << 20)")
        self.write("files.py", "kept = [open('/dev/null') for _ in range(100)]")
        for limit, value, command, said in [
            (resource.RLIMIT_AS, 500 * MB, ["--solution=memory.py"], "ulimit -v"),
            (resource.RLIMIT_NOFILE, 64, ["--solution=files.py"], "ulimit -n"),
            (resource.RLIMIT_STACK, 8 * MB, ["--", ACTOR, "recurse", "20"], "ulimit -Hs"),
            (resource.RLIMIT_FSIZE, MB, ["--", "dd", "if=/dev/zero", "of=f", "bs=1M", "count=2"], "ulimit -f"),
        ]:
            self.assert_verdict(self.under(limit, value, *command), "error", said)
            self.assert_verdict(self.under(limit, value, "--", "false"), "crash")


if __name__ == "__main__":
    main()

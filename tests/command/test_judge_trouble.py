"""Our own trouble is never a verdict, and a stored result counts only while its program is the same."""

import os
import resource
import shutil
import subprocess
import unittest
from pathlib import Path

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


class Resume(Judging):
    def setUp(self):
        super().setUp()
        self.write_case("a", ("", "1\n"))

    def reuses(self, *arguments, **options):
        """The program, the case, the outputs and the report all lie in one folder."""
        case = self.cases("run", "a.in", "-o", "out", "--resume", "--report=main.json", *arguments, **options)["a"]
        return case.get("reused", False)

    def assert_notices(self, change, *arguments):
        self.reuses(*arguments)
        self.write("notes.txt", repr(arguments))
        self.write("unrelated.py", repr(arguments))
        self.assertTrue(self.reuses(*arguments), arguments)
        change()
        self.assertFalse(self.reuses(*arguments), arguments)

    def append(self, name, text):
        return lambda: self.write(name, self.read(name) + text)

    def test_modules_count_however_the_program_is_given(self):
        self.write("main.py", "import part  # out a main notes\nprint(part.inner.ONE)")
        self.write("part/__init__.py", "from . import inner")
        self.write("part/inner.py", "ONE = 1\n")
        python = shutil.which("python3")
        self.script("start", f'exec {python} "$(dirname "$0")/main.py"')
        for program in ["--solution=main.py"], ["--solution=start"], ["--", python, "main.py"]:
            self.assert_notices(self.append("part/inner.py", "\n"), *program)

    def test_a_header_and_the_flags_count(self):
        self.write("main.c", '#include "one.h"\nint main(void) { return ZERO; }')
        self.write("one.h", "#define ZERO (0 * 1)\n")
        self.assert_notices(self.append("one.h", "int more;\n"), "--solution=main.c")
        self.assertFalse(self.reuses("--solution=main.c", env={"CFLAGS": "-O0"}))

    def test_an_installed_binary_is_not_searched_for_modules(self):
        self.write("tools/bin/echo", Path(shutil.which("echo")).read_bytes() + b" part ").chmod(0o755)
        self.write("tools/bin/part.so", "")
        installed = {"PATH": f"{self.dir}/tools/bin:{os.environ['PATH']}"}
        for env, reused in ({}, False), (installed, True):
            self.reuses("--", "tools/bin/echo", env=env)
            self.append("tools/bin/part.so", "more")()
            self.assertEqual(self.reuses("--", "tools/bin/echo", env=env), reused)

    def test_the_limits_and_the_interpreter_count(self):
        self.write("main.x", "")
        self.script("bin/interpreter", "echo 1")
        program = ("--solution=main.x", "--language=x=bin/interpreter")
        self.assert_notices(self.append("bin/interpreter", "\n"), *program)
        for limit in "-t5", "--memory-limit=99", "--output-limit=9", "--language=x=bin/interpreter -v":
            self.reuses(*program)
            self.assertFalse(self.reuses(*program, limit), limit)

    @unittest.skipIf(SANITIZED, "slow, and the same in every build")
    def test_a_rebuilt_class_counts(self):
        self.need("javac")
        self.write("Main.java", "class Main { public static void main(String[] a) { System.out.println(Part.one()); } }")
        self.write("Part.java", 'class Part { static String one() { return "first"; } }')
        subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none", "Main.java", "Part.java"],
                       cwd=self.dir, check=True)
        rebuilt = (self.dir / "Part.class").read_bytes().replace(b"first", b"other")
        self.assert_notices(lambda: self.write("Part.class", rebuilt), "--", "java", "Main")


if __name__ == "__main__":
    main()

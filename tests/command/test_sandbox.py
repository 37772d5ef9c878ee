"""What a confined program can and cannot do. All programs here are harmless, and aim at the test's own files."""

import json
import os
import shutil
import socket
import subprocess
import sys
import unittest

from harness import GRIDBATCH, LANDLOCK, PROGRAMS, SANITIZED, main
from judging import Judging

HINT = "--allow-read, --allow-write and --no-sandbox"

# Prints the attempts, one to a line of its input, that were not refused.
TRIER = """import os, resource, shutil, socket, sys
for line in sys.stdin:
    try:
        exec(line)
        print(line, end="")
    except OSError:
        pass
"""


@unittest.skipUnless(LANDLOCK, "this kernel has no Landlock, so confinement is not tested")
class Confined(Judging):
    def setUp(self):
        super().setUp()
        self.write_case("set/a", ("2\n", "4\n"))
        self.secret = self.write("private/notes.txt", "4\n")

    def possible(self, attempts, *options, trier="try.py", **settings):
        """Those of the Python statements that a solution gets through. D is the test's directory."""
        self.write(trier, f"D = {str(self.dir)!r}\n{TRIER}")
        self.write("set/a.in", "".join(f"{each}\n" for each in attempts))
        self.gridbatch("run", "set", "-o", "out", f"--solution={trier}", *options, **settings)
        return self.read("out/a.out").splitlines()

    def assert_refused(self, attempts, *options, **settings):
        self.assertEqual(self.possible(attempts, *options, **settings), [])

    def assert_possible(self, attempts, *options, **settings):
        self.assertEqual(self.possible(attempts, *options, **settings), attempts)

    def rows(self, *options):
        report = self.report("judge", "set", *options, status=None)
        return {each["solution"]: each["status"] for each in report["solutions"]}

    def kernels(self):
        yield {}
        if not SANITIZED:
            yield {"LD_PRELOAD": str(PROGRAMS / "libold_landlock.so")}


class Files(Confined):
    def test_nothing_of_the_users_is_read_wherever_the_solution_lies(self):
        self.write("out/old.txt", "")
        self.write("beside.txt", "")
        reads = [f"open(D + '/{name}').read()" for name in
                 ("set/a.ans", "set/a.in", "out/old.txt", "private/notes.txt", "beside.txt")]
        reads += ["os.listdir(D + '/private')", "open(f'/proc/{os.getppid()}/environ').read()",
                  "os.link(D + '/set/a.ans', 'mine')", "os.symlink(D + '/set/a.ans', 'link'); open('link').read()"]
        self.assert_refused(reads)
        self.assert_refused(reads, trier="set/try.py")
        self.assert_possible(reads, "--no-sandbox")

    def test_no_file_of_the_users_is_changed(self):
        changes = ["open(F, 'a')", "os.truncate(F, 0)", "os.open(F, os.O_RDONLY | os.O_TRUNC)", "os.unlink(F)",
                   "os.rename(F, 'mine')", "os.chmod(F, 0)", "os.utime(F, (0, 0))", "os.chown(F, os.getuid(), -1)",
                   "os.chmod(os.open(F, os.O_RDONLY), 0)", "os.setxattr(F, 'user.x', b'')", "open(F + '.new', 'x')",
                   "os.symlink(F, 'link'); os.chmod('link', 0)"]
        attempts = [f"F = D + '/{name}'; {each}" for name in ("set/a.ans", "readable") for each in changes]
        attempts += ["os.mkdir('../mine')", "os.chmod('..', 0o700)", "os.rmdir(os.getcwd())", "os.chmod(0, 0o600)"]
        files = [self.dir / "set/a.ans", self.write("readable", "text")]
        before = [file.stat().st_ctime_ns for file in files]
        for env in self.kernels():
            self.assert_refused(attempts, "--allow-read=readable", env=env)
        self.assertEqual([file.stat().st_ctime_ns for file in files], before)

    def test_its_own_directory_is_its_own(self):
        attempts = ["open('f', 'w').write('text')", "os.mkdir('d'); os.rename('f', 'd/f')",
                    "os.chmod('d/f', 0o500); assert os.stat('d/f').st_mode & 0o777 == 0o500",
                    "os.utime('d/f', (5, 7)); shutil.copy2('d/f', 'g'); assert os.stat('g').st_mtime == 7",
                    "shutil.rmtree('d')", "import tempfile; tempfile.TemporaryFile().write(b'x')",
                    "os.write(os.open('/tmp', os.O_TMPFILE | os.O_RDWR | os.O_EXCL), b'as tmpfile does')",
                    "open('/dev/null', 'w').write('x'); open('/dev/urandom', 'rb').read(1); open('/dev/stdin')",
                    "open(os.environ['OUTPUT_PATH'], 'w'); open(__file__).read()",
                    "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))",
                    "os.sched_setaffinity(os.getpid(), os.sched_getaffinity(0))",
                    "import multiprocessing as m; assert m.get_context('fork').Pool(1).map(abs, [-1]) == [1]"]
        for env in self.kernels():
            self.assert_possible(attempts, env=env)

    def test_shared_memory_is_not_shared(self):
        name = f"/dev/shm/{self.dir.name}"
        self.assert_possible([f"os.open('{name}', os.O_RDWR | os.O_CREAT | os.O_EXCL)"])
        self.assertFalse(os.path.exists(name))

    def test_a_descriptor_that_the_shell_left_open_is_not_passed_on(self):
        with open(self.secret) as file:
            fd = os.dup2(file.fileno(), 77)
        self.addCleanup(os.close, fd)
        self.assert_refused(["os.read(77, 1)"], pass_fds=[fd])

    def test_only_the_variables_of_tools_are_passed_on(self):
        env = {"API_TOKEN": "1", "PATH_TOKEN": "2", "PAT": "3", "TOOL_HOME": "4", "MODE": "5"}
        for options, seen in ([], "4"), (["--allow-env=MODE", "--allow-env=UNSET"], "45"), (["--no-sandbox"], "12345"):
            self.write("set/a.ans", seen)
            self.assert_verdict(self.verdict(*options, "--", "sh", "-c", "echo $" + "$".join(env), env=env), "ok")

    def test_a_command_does_not_get_the_set_by_naming_it(self):
        shutil.make_archive(self.dir / "set", "zip", self.dir / "set")
        self.assert_verdict(self.verdict("--", "cat", "set/a.ans"), "crash", HINT)
        self.assert_verdict(self.cases("judge", "set.zip", "--", "cat", "set.zip", status=1)["a"], "crash", HINT)
        self.assert_verdict(self.verdict("--allow-read=set/a.ans", "--", "cat", "set/a.ans"), "ok")

    def test_the_package_around_a_part_is_hidden(self):
        self.write("p/problem.yaml", "name: Four")
        for group in "sample", "secret":
            self.write_case(f"p/data/{group}/1", ("2\n", "4\n"))
        self.script("p/submissions/accepted/jury.sh", "echo 4")
        self.script("copies.sh", '. "${0%/*}/p/submissions/accepted/jury.sh"')
        for program in ["--solution=copies.sh"], ["--allow-read=.", "--", "cat", "p/data/secret/1.ans"]:
            self.assert_verdict(self.cases("judge", "p/data/sample", "-t5", *program, status=1)["1"], "crash", HINT)

    def test_the_options_widen_it(self):
        read, write, answer = "open(D + '/private/notes.txt')", "open(D + '/private/log', 'w')", "open(D + '/set/a.ans')"
        self.assertEqual(self.possible([read, write, answer], "--allow-read=."), [read])
        self.assertEqual(self.possible([read, write, answer], "--allow-read=set"), [answer])
        self.assertEqual(self.possible([read, write, answer], "--allow-write=private"), [read, write])
        self.assertIn("--allow-read absent", self.gridbatch("judge", "set", "--allow-read=absent", "--", "cat", status=2).err)

    def test_a_command_reads_what_it_names_but_no_set_by_the_way(self):
        self.assert_verdict(self.verdict("--", "cat", "private/notes.txt"), "ok")
        self.assert_verdict(self.verdict("--", "sh", "-c", f"cat <{self.secret}"), "ok")
        self.assert_verdict(self.verdict("--", "sh", "-c", 'cat "$0"/notes.txt', "private/"), "ok")
        self.assert_verdict(self.verdict("--", "sh", "-c", 'cat "$0"/set/a.ans', "./"), "crash", HINT)
        self.assert_verdict(self.verdict("--", "sh", "-c", f"cat {self.dir}/set/a.ans; true"), "wrong", HINT)
        self.assertNotIn(HINT, self.verdict("--no-sandbox", "--", "sh", "-c", "echo Permission denied >&2; false")["message"])

    def test_a_set_inside_an_installation_stays_hidden(self):
        self.script("tools/bin/reader", f"cat {self.dir}/tools/lib/$1")
        self.write("tools/lib/table", "4\n")
        self.write("tools/lib/answers/a", "4\n")
        (self.dir / "set/a.ans").unlink()
        (self.dir / "set/a.ans").symlink_to(self.dir / "tools/lib/answers/a")
        self.assert_verdict(self.verdict("--", "tools/bin/reader", "table"), "ok")
        self.assert_verdict(self.verdict("--", "tools/bin/reader", "answers/a"), "crash", HINT)


class Sources(Confined):
    def test_a_compiler_includes_modules_but_no_answer(self):
        main = '#include <stdio.h>\nint main(void) {{ printf("%d\\n",\n#include "{}"\n); }}'.format
        self.write("lib/four.h", '#include "deep/four.inc"')
        self.write("lib/deep/four.inc", "4")
        self.write("all/honest.c", main("../lib/four.h"))
        self.write("all/peeks.c", main("../set/a.ans"))
        self.write("all/pries.c", main(self.secret))
        self.write("all/links.c", main("link.h"))
        (self.dir / "all/link.h").symlink_to("../set/a.ans")
        self.write("all/copies.c", '#include "honest.c"')
        report = self.report("judge", "set", "--solution=all", status=1)
        for each in report["solutions"]:
            if each["solution"] == "all/honest.c":
                self.assertEqual(each["status"], "ok")
            else:
                self.assertIn(HINT, each["message"])
        self.write("flagged.c", main("four.h"))
        self.assert_verdict(self.verdict("--solution=flagged.c", env={"CFLAGS": "-Ilib"}), "ok")

    def test_a_library_may_lie_further_up_but_not_across_the_home(self):
        self.write("lib/one.h", "#define ONE 1")
        self.write("lib/three.h", "#define THREE 3")
        self.write("contest/round/a/main.c", f'#include "../../../lib/one.h"\n#include "{self.dir}/lib/three.h"\n'
                   "int putchar(int); int main(void) { putchar('0' + ONE + THREE); }")
        top, self.dir = self.dir, self.dir / "contest/round/a"
        (self.dir / "tmp").mkdir()
        self.write_case("set/a", ("2\n", "4\n"))
        self.assert_verdict(self.verdict("--solution=main.c"), "ok")
        self.assert_verdict(self.verdict("--solution=main.c", env={"HOME": str(top)}), "compile-error")

    def test_a_rival_is_no_module_but_an_authors_own_file_is(self):
        self.write("all/right.py", "print(4)")
        self.write("all/copies.py", "import right")
        self.write("all/old.py", "#!/usr/bin/python2\nprint(4)")
        self.write("all/revives.py", "import old")
        self.write("all/raids.py", "import ann.tools as t; print(t.FOUR)")
        self.write("all/ann/tools.py", "FOUR = 4")
        self.write("all/ann/main.py", "import show, tools; show.it(tools.FOUR)")
        self.write("all/ann/show.py", "def it(number): print(number)")
        self.write("all/bob/main.py", f"exec(open('{self.dir}/all/right.py').read())")
        passed = [name for name, status in self.rows("--solution=all").items() if status == "ok"]
        self.assertEqual(passed, ["all/ann/main.py", "all/right.py"])

    def test_the_jurys_programs_are_confined_and_hidden(self):
        self.script("slow.sh", "echo 4")
        self.script("gen.sh", '. "${0%/*}/slow.sh"')
        self.script("copies.sh", '. "${0%/*}/slow.sh"')
        self.script("right.sh", "echo 4")
        self.script("peeks.sh", f"cat {self.secret} || exit 3")
        stress = ("stress", "--generator=gen.sh", "--reference=slow.sh", "--seconds=0.01", "-j1")
        self.assertIn("Sandbox: files", self.gridbatch(*stress, "--solution=right.sh").out)
        self.assertIn(HINT, self.gridbatch(*stress, "--solution=copies.sh", status=1).out)
        for role in "generator", "reference", "validator", "checker":
            others = [each for each in stress if not each.startswith(f"--{role}")]
            self.assertIn(HINT, self.gridbatch(*others, f"--{role}=peeks.sh", "--solution=right.sh", status=2).err, role)

    def test_interpreters_in_odd_places(self):
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", "venv"], cwd=self.dir, check=True)
        (packages,) = self.dir.glob("venv/lib/*/site-packages")
        (packages / "four.py").write_text("FOUR = 4")
        self.script("manager/shims/python3", f'exec {self.dir}/venv/bin/python3 "$@"')
        self.write("main.py", "#!/usr/bin/env python3\nimport four; print(four.FOUR)")
        shutil.copy(self.dir / "main.py", self.dir / "script")
        (self.dir / "script").chmod(0o755)
        self.assert_verdict(self.verdict("--", "venv/bin/python", "main.py"), "ok")
        env = {"PATH": f"{self.dir}/manager/shims:{os.environ['PATH']}"}
        for program in ["--solution=main.py"], ["--solution=script"], ["--", "env", "python3", "main.py"]:
            self.assert_verdict(self.verdict(*program, env=env), "ok")


class Neighbours(Confined):
    def test_no_socket_leads_out(self):
        with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp, \
                socket.socket(socket.AF_UNIX) as local:
            udp.bind(("127.0.0.1", 0))
            local.bind(str(self.dir / "socket"))
            local.listen()
            attempts = [f"socket.socket().connect({tcp.getsockname()})",
                        f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
                        "socket.socket(socket.AF_UNIX).connect(D + '/socket')"]
            for env in self.kernels():
                self.assert_refused(attempts, env=env)
            self.assert_possible(attempts, "--no-sandbox")

    def test_other_processes_are_left_alone(self):
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
            attempts = [f"os.kill({other.pid}, 0)", f"resource.prlimit({other.pid}, resource.RLIMIT_CORE, (0, 0))",
                        f"os.setpriority(os.PRIO_PROCESS, {other.pid}, 19)",
                        f"os.sched_setaffinity({other.pid}, os.sched_getaffinity(0))"]
            for env in self.kernels():
                self.assert_refused(attempts, env=env)
            self.assert_possible(attempts, "--no-sandbox")

    def test_the_summary_and_the_reports_say_what_was_in_force(self):
        echo = ("--", "echo", "4")
        self.assertRegex(self.gridbatch("judge", "set", "--report=on.json", *echo).out, "sandbox +files, .*network")
        self.assertRegex(self.gridbatch("judge", "set", "--report=off.json", "--report=off.md", "--no-sandbox", *echo).out,
                         "sandbox +off")
        self.assertIn("sandbox: off", self.read("off.md"))
        self.assertEqual("signals" in json.loads(self.read("on.json"))["checked"]["sandbox"], LANDLOCK >= 6)
        for reports, said in (["off.json"], "off"), (["on.json", "off.json"], "mixed"):
            self.assertEqual(self.report("report", *reports, status=None)["checked"]["sandbox"], said)


class WithoutLandlock(Judging):
    def test_nothing_runs_unless_the_user_says_so(self):
        self.write_case("set/a", ("2\n", "2\n"))

        def run(*arguments):
            return subprocess.run([PROGRAMS / "without_landlock", GRIDBATCH, *arguments], cwd=self.dir,
                                  capture_output=True, text=True)

        for command in ["judge", "set"], ["run", "set"], ["stress", "islands"]:
            result = run(*command, "--", "touch", f"{self.dir}/ran")
            self.assertEqual(result.returncode, 2)
            self.assertIn("--no-sandbox", result.stderr)
        self.assertFalse((self.dir / "ran").exists())
        self.assertEqual(run("judge", "set", "--no-sandbox", "--", "cat").returncode, 0)


if __name__ == "__main__":
    main()

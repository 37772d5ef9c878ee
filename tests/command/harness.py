"""What the scenarios share: the built command, and a fresh directory for each test."""

import atexit
import ctypes
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GRIDBATCH_BUILD", ROOT / "build")).resolve()
GRIDBATCH = str(BUILD / "bin" / "gridbatch")
PROGRAMS = BUILD / "test-programs"
SANITIZED = bool(os.environ.get("GRIDBATCH_SANITIZE"))
# The version of the kernel's Landlock, or 0.
LANDLOCK = max(0, ctypes.CDLL(None).syscall(444, None, ctypes.c_size_t(0), 1))

# One small case of each problem, with its answer.
ISLANDS = (
    "7 7\n.......\n.#####.\n.#...#.\n.#.#.#.\n.#...#.\n.#####.\n.......\n",
    ".......\n.OOOOO.\n.O...O.\n.O.X.O.\n.O...O.\n.OOOOO.\n.......\n",
)
BOMBERMAN = ("3 3 5\n.O.\nOO.\n...\n", "OOO\nOO.\nO..\n")
WHITEN = ("2 3\nWBW\nBWB\n", "1\n222\n333\n")

main = unittest.main


def command_line(*arguments):
    """Where programs cannot be confined, all but the tests of confinement run them without."""
    words = [str(each) for each in arguments]
    has_command = any(word == "--" and not after.startswith("-") for word, after in zip(words, words[1:]))
    runs_programs = words[:1] in (["judge"], ["stress"]) or (
        words[:1] in (["run"], ["verify"])
        and (has_command or any(word.startswith(("--solution", "--plugin")) for word in words)))
    return [GRIDBATCH, *words[:1], *["--no-sandbox"] * (runs_programs and not LANDLOCK), *words[1:]]


def use_bare_python():
    """Makes `python3` a virtual environment's: a version manager and site packages can slow each start tenfold."""
    home, real = Path(tempfile.mkdtemp(prefix="gridbatch-python-")), Path(sys.executable).resolve()
    atexit.register(shutil.rmtree, home)
    (home / "pyvenv.cfg").write_text(f"home = {real.parent}\ninclude-system-site-packages = false\n")
    (home / "bin").mkdir()
    (home / "bin/python3").symlink_to(real)
    os.environ["PATH"] = f"{home}/bin:{os.environ['PATH']}"


def flipped(content, at, bits=1):
    changed = bytearray(content)
    changed[at] ^= bits
    return bytes(changed)


class Scenario(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="gridbatch-test-")
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name)

    def need(self, tool):
        if not shutil.which(tool):
            self.assertNotEqual(os.environ.get("CI"), "true", f"CI must install {tool}")
            self.skipTest(f"{tool} is not installed")

    def write(self, name, content):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, name):
        return (self.dir / name).read_text()

    def write_case(self, name, case=BOMBERMAN):
        self.write(f"{name}.in", case[0])
        self.write(f"{name}.ans", case[1])

    def gridbatch(self, *arguments, status=0, env=None, input=b"", timeout=120, **options):
        """Runs the command in the test's directory. A status of None accepts any."""
        result = subprocess.run(
            command_line(*arguments),
            cwd=self.dir,
            env={**os.environ, **(env or {})},
            input=input.encode() if isinstance(input, str) else input,
            capture_output=True,
            timeout=timeout,
            **options,
        )
        result.out = result.stdout.decode(errors="surrogateescape")
        result.err = result.stderr.decode(errors="surrogateescape")
        self.assertNotRegex(result.err, "Sanitizer|runtime error:")
        if status is not None:
            self.assertEqual(result.returncode, status, result.out[-2000:] + result.err[-2000:])
        return result

    def report(self, command, *arguments, **options):
        """Runs a command that takes a set, and returns its JSON report."""
        return json.loads(self.gridbatch(command, "--report", "-", *arguments, **options).stdout)

    def cases(self, *arguments, **options):
        """The same, as its cases by name."""
        return {case["name"]: case for case in self.report(*arguments, **options)["cases"]}

    def statuses(self, *arguments, **options):
        return {name: case["status"] for name, case in self.cases(*arguments, **options).items()}

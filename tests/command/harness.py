"""What the scenarios share: the built command, and a fresh directory for each test."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GRIDBATCH_BUILD", ROOT / "build")).resolve()
GRIDBATCH = str(BUILD / "bin" / "gridbatch")
PROGRAMS = BUILD / "test-programs"
SANITIZED = bool(os.environ.get("GRIDBATCH_SANITIZE"))

# One small case of each problem, with its answer.
ISLANDS = (
    "7 7\n.......\n.#####.\n.#...#.\n.#.#.#.\n.#...#.\n.#####.\n.......\n",
    ".......\n.OOOOO.\n.O...O.\n.O.X.O.\n.O...O.\n.OOOOO.\n.......\n",
)
BOMBERMAN = ("3 3 5\n.O.\nOO.\n...\n", "OOO\nOO.\nO..\n")
WHITEN = ("2 3\nWBW\nBWB\n", "1\n222\n333\n")

main = unittest.main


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
            [GRIDBATCH, *map(str, arguments)],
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

"""What the scenarios about other people's programs share."""

import os

from harness import PROGRAMS, Scenario, use_bare_python

ACTOR = PROGRAMS / "actor"
use_bare_python()


class Judging(Scenario):
    def setUp(self):
        super().setUp()
        (self.dir / "tmp").mkdir()
        self.env = {"TMPDIR": str(self.dir / "tmp"), "ACTOR_PIDS_PATH": str(self.dir / "pids")}

    def gridbatch(self, *arguments, env=None, **options):
        result = super().gridbatch(*arguments, env={**self.env, **(env or {})}, **options)
        self.assertEqual(os.listdir(self.dir / "tmp"), [], "scratch files were left")
        return result

    def script(self, name, body):
        path = self.write(name, f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    def verdict(self, *arguments, **options):
        """The only case of `judge set ARGUMENTS`."""
        (case,) = self.report("judge", "set", *arguments, status=None, **options)["cases"]
        return case

    def assert_verdict(self, case, status, message=""):
        self.assertEqual(case["status"], status, case)
        self.assertIn(message, case["message"])

"""A program and a script that were written against the first release see today what they saw then."""

import subprocess
import sys

from harness import GRIDBATCH, LANDLOCK, PROGRAMS, ROOT, Scenario, main

RECORDED = ROOT / "testdata/release-0.1.0"
EXAMPLES = ROOT / "testdata/examples"


class FirstRelease(Scenario):
    def output_of(self, *command):
        return subprocess.run(command, cwd=self.dir, stdout=subprocess.PIPE, text=True, check=True).stdout

    def test_the_program_prints_the_same(self):
        said = self.output_of(PROGRAMS / "first_release_program", RECORDED / "set", "out")
        self.assertEqual(said, (RECORDED / "program.txt").read_text())

    def test_every_fact_of_the_script_still_holds(self):
        # Without Landlock, the script needs the step that the changelog gives.
        upgraded = self.write("upgraded", f"""#!/bin/sh
            case $1 in judge|stress) name=$1; shift; set -- $name --no-sandbox "$@"; esac; exec {GRIDBATCH} "$@"\n""")
        upgraded.chmod(0o755)
        said = self.output_of(sys.executable, ROOT / "tests/programs/first_release/script.py",
                              GRIDBATCH if LANDLOCK else upgraded, EXAMPLES, PROGRAMS)
        facts = set(said.splitlines())
        self.assertEqual([fact for fact in (RECORDED / "script.txt").read_text().splitlines() if fact not in facts], [])


if __name__ == "__main__":
    main()

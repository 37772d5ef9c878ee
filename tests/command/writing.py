"""What the tests of writing files share."""

import json

from harness import BOMBERMAN, ISLANDS, WHITEN, Scenario

CASES = {"a": ISLANDS, "b": BOMBERMAN, "deep/er/c": WHITEN}
OUTPUTS = {f"{name}.out": case[1].encode() for name, case in CASES.items()}


def square(side):
    """A Bomberman case that ends before anything happens, so that its answer is its grid."""
    grid = ("O" + "." * (side - 1) + "\n") * side
    return f"{side} {side} 1\n{grid}", grid


class Writing(Scenario):
    def write_set(self):
        for name, case in CASES.items():
            self.write_case(f"set/{name}", case)

    def files(self, folder):
        """The content of every file below the folder, hidden ones too."""
        top = self.dir / folder
        return {str(path.relative_to(top)): path.read_bytes()
                for path in top.rglob("*") if path.is_file()}

    def outputs(self, folder="out"):
        """The same without a run's bookkeeping. Temporary files stay in."""
        return {name: content for name, content in self.files(folder).items()
                if not name.startswith(("report", ".gridbatch-lock", ".gridbatch-journal",
                                        ".gridbatch-old-report", ".gridbatch-failed"))}

    def stored_statuses(self, path="out/report.json"):
        return {case["name"]: case["status"] for case in json.loads(self.read(path))["cases"]}

    def flagged(self, flag, *arguments, **options):
        """Runs, and returns the names of the cases that have the flag."""
        cases = self.cases("run", *arguments, **options)
        return {name for name, case in cases.items() if case.get(flag)}

"""Made-up histories, for compare."""

import csv
import json
from xml.etree import ElementTree

from harness import Scenario
from reporting import report_of_times

MS = 1e6


def night(wall=1000, memory=50, times=(10, 10, 10), failing=(), threads=2, cpu=None, **top):
    report = report_of_times([time * MS for time in times], **top)
    report["summary"] |= {"wall_ns": round(wall * MS), "cpu_ns": round((cpu or wall) * MS), "peak_memory_bytes": memory << 20}
    report["machine"]["threads"] = threads
    for at, case in enumerate(report["cases"]):
        case |= {"input_id": f"{at + 1:016x}", "status": "wrong" if at in failing else "ok"}
    return report


def dated(nights):
    return [report | {"started": f"2026-03-{at:02}T02:00:00Z", "label": f"day {at}"} for at, report in enumerate(nights, 1)]


class Nights(Scenario):
    def store(self, nights):
        names = [f"{at}.json" for at in range(len(nights))]
        for name, report in zip(names, nights):
            self.write(name, report if isinstance(report, str) else json.dumps(report))
        return names

    def compare(self, nights, *options, status=0):
        """Also holds every format to the exit status."""
        reports = [f"--report=r.{ending}" for ending in ("json", "md", "csv", "xml")]
        result = self.gridbatch("compare", *self.store(nights), *reports, *options, status=status)
        self.result = json.loads(self.read("r.json"))
        self.junit = ElementTree.parse(self.dir / "r.xml").getroot()
        self.assertEqual(self.result["passed"], status == 0)
        self.assertIn("failed" if status else "passed", self.read("r.md").splitlines()[0])
        rows = list(csv.DictReader(self.read("r.csv").splitlines()))
        self.assertEqual((len(rows) > len(self.result["runs"]), bool(rows[-1]["message"])), (status != 0, status != 0))
        self.assertEqual(self.junit.get("failures") == self.junit.get("errors") == "0", status == 0)
        return result.out

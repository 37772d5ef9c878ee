"""Scenarios that open pages in Chromium."""

import json
import os
import unittest

from browser import CHROMEDRIVER, CHROMIUM, Browser
from harness import SANITIZED, Scenario
from reporting import STORED

NAMES = "#case-table .link"


class Pages(Scenario):
    def write_each_kind(self):
        self.write_case("set/a")
        self.gridbatch("bench", "set", "-j1,2,4", "--rounds=1", "--report=bench.html")
        runs = [STORED / f"{name}.json" for name in ("steady-1", "steady-2", "verify")]
        self.gridbatch("compare", *runs[:2], "--report=pair.html")
        self.gridbatch("compare", *runs, "--label=<b>x", "--report=trend.html", status=1)
        for name in "verify", "judge", "merged":
            self.gridbatch("report", STORED / f"{name}.json", f"--report={name}.html", status=None)
        return sorted(self.dir.glob("*.html"))


@unittest.skipIf(SANITIZED, "the page is the same in every build")
@unittest.skipUnless(CHROMIUM and CHROMEDRIVER or os.environ.get("CI"), "needs Chromium")
class Browsing(Pages):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        self.assertEqual(self.browser.console(), [])

    def open(self, report, **window):
        self.gridbatch("report", "-", "--report=r.html", input=json.dumps(report), status=None)
        self.browser.open(self.dir / "r.html", **window)

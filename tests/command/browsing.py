"""Scenarios that open pages in Chromium."""

import json
import os
import unittest

from browser import CHROMEDRIVER, CHROMIUM, Browser
from harness import SANITIZED, Scenario

NAMES = "#case-table .name > span, #case-table .link span"


@unittest.skipIf(SANITIZED, "the page is the same in every build")
@unittest.skipUnless(CHROMIUM and CHROMEDRIVER or os.environ.get("CI"), "needs Chromium")
class Browsing(Scenario):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        self.assertEqual(self.browser.console(), [])

    def open(self, report, **window):
        self.gridbatch("report", "-", "--report=r.html", input=json.dumps(report), status=None)
        self.browser.open(self.dir / "r.html", **window)

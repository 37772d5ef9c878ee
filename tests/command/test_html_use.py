"""Finding one's way through the pages, in Chromium; and that Firefox draws each kind."""

import json
import os
import shutil
import subprocess
import unittest

from browsing import NAMES, Browsing
from harness import SANITIZED, Scenario, main
from reporting import STORED, report_of_times, stored

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
SETTLED = "new Promise((done) => setTimeout(done, 100))"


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


class InChromium(Browsing, Pages):
    def open_failures(self, **window):
        report = report_of_times([1e6] * 120)
        for case in report["cases"]:
            case |= {"status": "wrong", "message": "long " * 60 + f"end of {case['name']}."}
        self.open(report, **window)

    def measure(self, selector, expression):
        return self.browser.evaluate(f"document.querySelector(arguments[0]).{expression}", selector)

    def test_each_kind_fits_a_phone(self):
        for page in self.write_each_kind():
            self.browser.open(page, width=360)
            self.assertEqual(self.measure("html", "scrollWidth"), 360)
            self.assertNotRegex(self.browser.texts("main")[0], r"NaN|undefined|null|Infinity|\[object")
            self.assertEqual(self.browser.texts("b"), [])
        self.browser.open(self.dir / "bench.html")
        self.assertEqual([len(self.browser.texts(part)) for part in (".ideal", "circle")], [1, 3])

    def test_excess_is_drawn_and_marked(self):
        for answer, rows in [("OO\nXY\n", ["OO", "XY"]), ("OOxy\n", ["OOxy"]), ("OO\n\n\ndone\n", ["OO  ", "    ", "    ", "done"]),
                             ("O\n", ["O?"])]:
            self.write_case("set/a", ("1 2 2\n..\n", answer))
            text = self.gridbatch("verify", "set", "--report=r.html", status=1).out
            self.assertRegex(text, rf"> \d .*{rows[-1]}")
            self.browser.open(self.dir / "r.html")
            drawn = self.browser.texts("figure:nth-child(2) g text:not(.ruler)")
            self.assertEqual([row.replace("\xa0", " ") for row in drawn], rows)
            self.assertEqual(len(self.browser.texts(".mark.first")), 3)
            for shown in text, self.browser.texts(".failure")[0]:
                self.assertEqual("? is an absent" in shown, "?" in rows[0])

    def test_a_hung_solution_is_slowest_where_it_hung_and_others_do_not_pay(self):
        for name in "abcdef":
            self.write_case(f"set/{name}", (name + "\n",) * 2)
        self.gridbatch("judge", "set", "-j2", "-t0.2", "--report=r.html", "--report=r.json", "--", "sh", "-c",
                       'read x; case $x in a) sleep 9;; *) sleep 0.7;; esac; echo $x', status=1)
        for case in json.loads(self.read("r.json"))["cases"]:
            self.assertLess(case["total_ns"] - case["solve_ns"], 1e9)
        self.browser.open(self.dir / "r.html")
        row = self.browser.texts("#standings tbody td")
        self.assertRegex("|".join(row), r"^timeoutastill running.*\|a\|.* wall\|-\d+%")

    def test_solutions_lead_to_their_failures(self):
        self.open(stored("judge"))
        self.browser.click("#matrix tbody tr:last-child td:last-child button")
        self.assertEqual((self.browser.texts(".failure h3"), self.browser.texts(".failure .badge")), (["lonely"], ["wrong"]))
        self.browser.click("#standings tbody tr:first-child .link")
        self.assertEqual(self.browser.texts(".failure .badge"), ["compile-error"])
        self.browser.type("#search", "right.py")
        self.assertEqual(len(self.browser.texts(NAMES)), 2)

    def test_verdicts_by_test_group(self):
        report = stored("judge")
        for case in report["cases"]:
            case["group"] = "sample" if case["name"] == "lonely" else "secret"
        self.open(report)
        self.assertEqual(self.browser.texts("#group-table th[scope=col]"), ["Solution", "secret", "sample"])
        self.assertEqual(self.browser.texts("#group-table td:last-child"), ["compile-error", "timeout", "ok", "wrong"])

    def test_any_failure_is_a_click_or_a_search_away(self):
        self.open_failures()
        self.browser.click("#case-table tr:nth-child(30) summary")
        self.assertIn("end of case-29.", self.measure("#case-table tr:nth-child(30) details", "innerText"))
        self.browser.click("#case-table tr:nth-child(30) .link")
        self.assertEqual(self.browser.texts(".failure h3"), ["case-29"])
        self.assertLess(abs(self.measure("#failures", "getBoundingClientRect().top")), 50)
        self.browser.type("#failure-search", "case-119")
        self.assertEqual(self.browser.texts(".failure h3"), ["case-119"])
        self.browser.click("#all-failures")
        self.assertEqual(len(self.browser.texts(".failure")), 8)

    def test_a_click_in_a_chart_finds_one_case_and_bars_say_what_they_cover(self):
        report = report_of_times([1] * 11 + [1e9], repeat=3)
        report["cases"][-1] |= {"name": "1", "start_ns": 0}
        self.open(report)
        self.browser.click("#lanes canvas")
        self.assertEqual(self.browser.texts(NAMES), ["1"])
        self.assertIn("all 4 passes", self.browser.texts("#timeline-key")[0])

    def test_back_and_next(self):
        self.open_failures()
        self.browser.click("//*[@id='case-pager']/button[.='Next']")
        self.assertGreaterEqual(self.measure("#case-table", "getBoundingClientRect().top"), -1)
        self.browser.type("#search", "case-11")
        self.browser.send("/url", {"url": "about:blank"})
        self.browser.send("/back", {})
        self.browser.evaluate(SETTLED)
        self.assertEqual(len(self.browser.texts(NAMES)), 11 if self.measure("#search", "value") else 50)

    def test_a_phone_keeps_the_names_and_paper_keeps_the_columns(self):
        self.open_failures(width=360)
        self.assertFalse(self.measure("#cases .sideways", "hidden"))
        self.measure("#cases .scroller", "scrollBy(300, 0)")
        self.assertGreater(self.measure("#case-table td", "getBoundingClientRect().left"), 0)
        for open_page in self.open_failures, lambda **window: self.open(stored("judge"), **window):
            open_page(width=720)
            self.browser.devtools("Emulation.setEmulatedMedia", media="print")
            self.assertLessEqual(self.measure("#case-table", "getBoundingClientRect().right"), 720)
        self.open_failures()
        self.browser.devtools("Emulation.setEmulatedMedia", media="print")
        self.assertTrue(self.measure(".more", "offsetWidth"))
        self.assertIn("112 more", self.browser.evaluate("getComputedStyle(document.querySelector('.more'), '::after').content"))


@unittest.skipIf(SANITIZED, "the page is the same in every build")
@unittest.skipUnless(FIREFOX or os.environ.get("CI"), "needs Firefox")
class InFirefox(Pages):
    def test_each_kind_is_drawn_without_an_error(self):
        """Each page tells the console how it went. A last line of the script is reached only if all before it ran."""
        pages = self.write_each_kind()
        for page in pages:
            said = f"dump(`drawn {page.name} ${{document.querySelectorAll('nav a').length}}\\n`);"
            before, after = page.read_text().rsplit("</script>", 1)
            page.write_text(f"{before}onerror = (cause) => dump(`failed ${{cause}}\\n`); {said}</script>{after}")
        self.write("all.htm", "".join(f'<iframe src="{page.name}" width=900></iframe>' for page in pages))
        settings = {"browser.dom.window.dump.enabled": True, "network.dns.disabled": True, "network.proxy.type": 0,
                    "network.connectivity-service.enabled": False, "network.captive-portal-service.enabled": False}
        self.write("profile/user.js", "".join(f"user_pref({json.dumps(list(each))[1:-1]});\n" for each in settings.items()))
        done = subprocess.run([FIREFOX, "--headless", "--no-remote", "--profile", self.dir / "profile", "--screenshot",
                               self.dir / "all.png", (self.dir / "all.htm").as_uri()], timeout=180, check=True,
                              env={**os.environ, "HOME": str(self.dir)}, capture_output=True, text=True)
        self.assertNotRegex(done.stdout, "(?m)^failed ")
        for page in pages:
            self.assertRegex(done.stdout, f"drawn {page.name} [1-9]")


if __name__ == "__main__":
    main()

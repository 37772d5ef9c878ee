"""The HTML report, used in headless Chromium."""

from browser import BACKSPACE, ENTER, TAB
from browsing import NAMES, Browsing
from harness import main
from reporting import HOSTILE_NAMES, STORED, report_of_times, spelled, stored, write_hostile_set


class Page(Browsing):
    def picture(self):
        return self.browser.evaluate("document.querySelector('#lanes canvas').toDataURL()")

    def test_every_stored_report_fits_a_phone_and_loads_nothing(self):
        for path in STORED.glob("*.json"):
            self.open(stored(path.stem), width=360, dark=True)
            self.assertEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 360)
            self.assertEqual(self.browser.evaluate("performance.getEntriesByType('resource')"), [])
            self.assertNotRegex(self.browser.texts("main")[0], r"NaN|undefined|null|Infinity|\[object")

    def test_failures_come_first_with_cause_and_picture(self):
        self.open(stored("verify"))
        texts = self.browser.texts
        self.assertEqual(texts("h1"), ["4 of 7 cases failed"])
        self.assertEqual(texts("nav a"), ["Failures", "Timeline", "Phases", "Size", "Cases"])
        self.assertEqual(texts(".failure h3"), ["islands", "lonely", "whiten", "zero"])
        islands = stored("verify")["cases"][2]
        self.assertEqual(texts(".failure pre")[0], islands["message"])
        diff = islands["diff"]
        rows = texts(".failure:first-child svg g text:not(.ruler)")
        self.assertEqual(rows, diff["input"] + diff["expected"] + diff["actual"])
        self.assertEqual(len(texts(".failure:first-child .mark")), 3)
        self.assertEqual(texts("#scatters h3"), ["bomberman", "islands", "whiten"])

    def test_sorting_and_paging_by_keyboard(self):
        self.open(report_of_times([(at * 37 % 120 + 1) * 1e6 for at in range(120)]))
        browser = self.browser
        by_time = [f"case-{at}" for at in sorted(range(120), key=lambda at: at * 37 % 120)]
        browser.type("//th/button[.='Size']", TAB)
        self.assertEqual(browser.evaluate("document.activeElement.textContent"), "Total")
        browser.type(":focus", ENTER)
        self.assertEqual(browser.texts(NAMES), by_time[::-1][:50])
        browser.type(":focus", ENTER)
        self.assertEqual(browser.texts("[aria-sort=ascending]"), ["Total"])
        browser.type("//*[@id='case-pager']/button[.='Next']", ENTER * 3)
        self.assertEqual(browser.texts(NAMES), by_time[100:])
        self.assertEqual(browser.texts("#case-pager span"), ["101–120 of 120 cases"])
        browser.click("//th/button[.='Case']")
        self.assertEqual(browser.texts(NAMES), [f"case-{at}" for at in range(50)])

    def test_filters_combine(self):
        self.open(stored("verify"))
        browser = self.browser
        browser.click("#choose-status [value=failed]")
        self.assertEqual(browser.texts(NAMES), ["islands", "lonely", "whiten", "zero"])
        browser.click("#choose-problem [value=bomberman]")
        self.assertEqual(browser.texts(NAMES), ["lonely", "zero"])
        browser.type("#search", "DIGITS")
        self.assertEqual(browser.texts("#case-pager span"), ["0 cases"])
        browser.type("#search", BACKSPACE)
        self.assertEqual(browser.texts(NAMES), ["zero"])
        browser.click("//button[.='2 wrong']")
        self.assertEqual(browser.texts(NAMES), ["islands", "whiten"])

    def test_text_stays_text(self):
        write_hostile_set(self)
        self.gridbatch("verify", "set", "--report=r.html", status=1)
        self.browser.open(self.dir / "r.html")
        names = [spelled(name) for name in HOSTILE_NAMES]
        self.assertCountEqual(self.browser.texts(NAMES), names)
        self.browser.click(".more")
        self.assertCountEqual(self.browser.texts(".failure h3"), names)
        self.assertEqual(self.browser.texts("img, b"), [])

    def test_the_theme_follows_the_system_and_the_button(self):
        background = "getComputedStyle(document.body).backgroundColor"
        self.open(stored("verify"))
        light = self.browser.evaluate(background), self.picture()
        self.open(stored("verify"), dark=True)
        self.assertNotEqual(self.browser.evaluate(background), light[0])
        self.assertNotEqual(self.picture(), light[1])
        self.browser.type("#theme", ENTER)
        self.assertEqual(self.browser.evaluate(background), light[0])

    def test_the_timeline_zooms_and_leads_to_its_cases(self):
        report = report_of_times([1e9] * 3)
        for at, case in enumerate(report["cases"]):
            case["start_ns"] = at * 1e9
        self.open(report)
        whole = self.picture()
        self.browser.click("[aria-label='Zoom in']")
        self.assertNotEqual(self.picture(), whole)
        self.browser.click("[aria-label=Later]")
        self.browser.click("[aria-label=Later]")
        self.browser.click("#lanes canvas")
        self.assertEqual(self.browser.texts(NAMES), ["case-2"])

    def test_each_shard_has_a_timeline_and_a_missing_one_is_the_headline(self):
        self.open(stored("merged"))
        self.assertEqual(self.browser.texts("#lanes h3"), [f"Shard {i} of 3" for i in (1, 2, 3)])
        self.assertEqual(len(self.browser.texts("#lanes canvas")), 3)
        self.open(self.report("report", STORED / "shard-1.json", STORED / "shard-3.json", status=1))
        self.assertIn("1 shard missing", self.browser.texts("h1")[0])

    def test_solutions_by_cases(self):
        self.open(stored("judge"))
        texts = self.browser.texts
        self.assertEqual(texts("h1"), ["1 of 4 solutions passed every case"])
        self.assertEqual(
            texts("#standings tbody tr:nth-child(3) > *"),
            ["sol/right.py", "ok", "2 / 2", "bomberman", "51.6 ms", "89%", "13.1 MB"],
        )
        self.assertEqual(
            texts("#matrix td:last-child"), ["compile-error", "timeout", "ok 49.5 ms", "wrong"]
        )
        self.assertEqual(texts(".failure .badge").count("compile-error"), 1)

    def test_an_empty_run_and_a_large_one(self):
        self.write_case("set/only")
        self.gridbatch("verify", "set", "--shard=2/2", "--report=empty.html")
        self.browser.open(self.dir / "empty.html")
        self.assertEqual(self.browser.texts("h1"), ["No cases"])
        self.open(report_of_times(range(1, 20_001)))
        self.assertEqual(self.browser.texts("h1"), ["All 20,000 cases passed"])
        self.assertLess(len(self.browser.texts("*")), 2000)


if __name__ == "__main__":
    main()

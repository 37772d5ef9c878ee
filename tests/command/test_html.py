"""The HTML report, used in headless Chromium."""

import json
import random

from browser import BACKSPACE, ENTER, ESCAPE, TAB
from browsing import NAMES, Browsing
from harness import main
from reporting import HOSTILE_NAMES, STORED, report_of_times, spelled, stored, write_hostile_set

OPENED = "#opened[open] h3"
# Points at every pixel that has the colour of a failure, and gives the statuses that the tip names.
POINT_AT_RED = """[...document.querySelectorAll('canvas')].map((canvas) => {
  const { data, width } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  const named = new Set();
  for (let at = 0; at < data.length; at += 4) {
    if (data[at] !== 0xc0 || data[at + 1] !== 0x31 || data[at + 2] !== 0x0f) continue;
    canvas.onpointermove({ target: canvas, offsetX: (at / 4) % width, offsetY: Math.floor(at / 4 / width) });
    const tip = document.getElementById('tip');
    named.add(tip.hidden ? 'nothing' : tip.textContent.split('\\n')[1].split(' ')[0]);
  }
  return [...named];
})"""
STICKING_OUT = """[...document.querySelectorAll(arguments[0])].filter((node) => {
  const [box, frame] = [node, node.closest(arguments[1])].map((each) => each.getBoundingClientRect());
  return box.width && (box.left < frame.left - 0.5 || box.right > frame.right + 0.5);
}).map((node) => node.textContent)"""


class Page(Browsing):
    def picture(self):
        return self.browser.evaluate("document.querySelector('#lanes canvas').toDataURL()")

    def measure(self, selector, expression):
        return self.browser.evaluate(f"document.querySelector(arguments[0]).{expression}", selector)

    def open_failures(self, **window):
        report = report_of_times([1e6] * 120)
        for case in report["cases"]:
            case |= {"status": "wrong", "message": "long " * 60 + f"end of {case['name']}."}
        self.open(report, **window)

    def opened(self):
        self.browser.wait_until("document.querySelector('#opened').open")
        return self.browser.texts(OPENED)

    def back(self, condition="!document.querySelector('#opened').open"):
        self.browser.send("/back", {})
        self.browser.wait_until(condition)

    def test_each_kind_fits_a_phone_with_every_column_and_loads_nothing(self):
        for name in "repeated-1", "update":
            self.gridbatch("report", STORED / f"{name}.json", f"--report={name}.html", status=None)
        for page in self.write_each_kind():
            self.browser.open(page, width=360, dark=True)
            self.assertEqual(self.measure("html", "scrollWidth"), 360)
            self.assertEqual(self.browser.evaluate(STICKING_OUT, "th, td, .badge", "html"), [], page.name)
            self.assertEqual(self.browser.evaluate("performance.getEntriesByType('resource')"), [])
            self.assertNotRegex(self.browser.texts("main")[0], r"NaN|undefined|null|Infinity|\[object")
            self.assertEqual(self.browser.texts("b"), [])
            if page.stem == "bench":
                self.assertEqual([len(self.browser.texts(part)) for part in (".ideal", "circle")], [1, 3])
        self.assertEqual(self.measure("#case-table tbody td:last-child", "dataset.label"), "Check")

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

    def test_one_filter_narrows_the_failures_the_charts_and_the_table(self):
        self.open(stored("verify"))
        browser = self.browser
        whole = self.picture(), browser.texts("#phase-key")

        def shown():
            self.assertEqual(browser.texts("#failures h3"), browser.texts(NAMES))
            return browser.texts(NAMES)

        browser.click("#choose-verdict [value=failed]")
        self.assertEqual(shown(), ["islands", "lonely", "whiten", "zero"])
        self.assertNotEqual(self.picture(), whole[0])
        self.assertNotEqual(browser.texts("#phase-key"), whole[1])
        browser.click("#choose-problem [value=bomberman]")
        self.assertEqual(shown(), ["lonely", "zero"])
        browser.type("#search", "DIGITS")
        self.assertEqual(browser.texts("#case-pager span"), ["0 cases"])
        browser.type("#search", BACKSPACE)
        self.assertEqual(shown(), ["zero"])
        browser.click("//button[.='2 wrong']")
        self.assertEqual(shown(), ["islands", "whiten"])
        self.back("document.querySelector('#search').value")
        self.assertEqual(shown(), ["zero"])
        browser.send("/refresh", {})
        self.assertEqual(shown(), ["zero"])
        browser.click("#clear-filter")
        self.assertEqual(len(browser.texts(NAMES)), 7)

    def test_text_stays_text(self):
        write_hostile_set(self)
        self.gridbatch("verify", "set", "--report=r.html", status=1)
        self.browser.open(self.dir / "r.html")
        names = [spelled(name) for name in HOSTILE_NAMES]
        self.assertCountEqual(self.browser.texts(NAMES), names)
        self.browser.click(".more")
        self.assertCountEqual(self.browser.texts(".failure h3"), names)
        self.assertEqual(self.browser.texts("img, b"), [])

    def test_the_theme_follows_the_system_and_the_button_but_paper_is_light(self):
        def look():
            return self.browser.evaluate("getComputedStyle(document.body).color"), self.picture()

        self.open(stored("verify"), dark=True)
        dark = look()
        self.browser.evaluate("dispatchEvent(new Event('beforeprint'))")
        on_paper = look()
        self.browser.evaluate("dispatchEvent(new Event('afterprint'))")
        self.assertEqual(look(), dark)
        self.browser.devtools("Emulation.setEmulatedMedia", media="print",
                              features=[{"name": "prefers-color-scheme", "value": "dark"}])
        self.assertEqual(look()[0], on_paper[0])
        self.browser.devtools("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": "dark"}])
        self.browser.type("#theme", ENTER)
        self.assertEqual(look(), on_paper)
        for one, other in zip(dark, on_paper):
            self.assertNotEqual(one, other)

    def test_the_timeline_zooms_and_leads_to_its_cases(self):
        report = report_of_times([1e9] * 3, repeat=3)
        for at, case in enumerate(report["cases"]):
            case["start_ns"] = at * 1e9
        self.open(report)
        whole = self.picture()
        self.browser.click("[aria-label='Zoom in']")
        self.assertNotEqual(self.picture(), whole)
        self.browser.click("[aria-label=Later]")
        self.browser.click("[aria-label=Later]")
        self.browser.click("#lanes canvas")
        self.assertEqual(self.opened(), ["case-2"])
        self.assertIn("all 4 passes", self.browser.texts("#timeline-key")[0])

    def test_a_red_mark_among_thousands_of_cases_leads_to_a_failure(self):
        chance = random.Random(1)
        report = report_of_times([chance.randrange(20_000, 30_000) for _ in range(3000)])
        report["summary"]["wall_ns"] = 0
        for at, case in enumerate(report["cases"]):
            case |= {"start_ns": at * 30_000, "rows": chance.randrange(3, 9), "status": "ok" if at % 700 else "wrong"}
        self.open(report)
        self.assertEqual(self.browser.evaluate(POINT_AT_RED), [["wrong"], ["wrong"]])

    def test_the_bar_shows_the_shards_that_are_not_there(self):
        def last_segment():
            share = self.measure("#statuses .bar > :last-child", "offsetWidth") / self.measure("#statuses", "offsetWidth")
            return self.measure("#statuses .bar > :last-child", "className"), round(share * 3)

        for at in range(4):
            self.write_case(f"set/{at}")
        for index in 1, 3:
            self.gridbatch("verify", "set", f"--shard={index}/3", f"--report={index}.json", f"--report={index}.html")
        self.browser.open(self.dir / "1.html")
        self.assertIn("shard 1 of 3", self.browser.texts("h1")[0])
        self.assertEqual(last_segment(), ("idle absent", 2))
        self.open(self.report("report", "1.json", "3.json", status=1))
        self.assertEqual(self.browser.texts("#lanes h3"), ["Shard 1 of 3", "Shard 3 of 3"])
        self.assertEqual(len(self.browser.texts("#lanes canvas")), 2)
        self.assertIn("1 shard missing", self.browser.texts("h1.bad")[0])
        self.assertEqual(last_segment(), ("bad absent", 1))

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
        self.browser.click("#matrix tbody tr:last-child td:last-child a")
        self.assertEqual((self.opened(), texts("#opened .badge")), (["lonely"], ["wrong"]))
        self.back()
        self.browser.click("#standings tbody tr:first-child .link")
        self.opened()
        self.assertIn("undeclared", texts("#opened pre")[0])
        self.back()
        self.browser.type("#search", "right.py")
        self.assertEqual((len(texts(NAMES)), texts("#failures h3")), (2, []))

    def test_promised_failures_stand_back_and_broken_promises_come_first(self):
        self.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}\n")
        self.write_case("p/data/sample/1", ("1\n", "1\n"))
        self.write_case("p/data/secret/2", ("2\n", "2\n"))
        for path, source in [("accepted/echo", "input()"), ("accepted/one", "1"), ("wrong_answer/a", "0"),
                             ("wrong_answer/echo", "input()")]:
            self.write(f"p/submissions/{path}.py", f"print({source})")
        self.gridbatch("judge", "p", "--report=r.html", "--report=r.md", "--report=r.json", status=1)
        self.browser.open(self.dir / "r.html")
        texts = self.browser.texts
        order = ["accepted/one", "wrong_answer/echo", "accepted/echo", "wrong_answer/a"]
        self.assertEqual(texts("#standings tbody th"), [f"submissions/{path}.py" for path in order])
        self.assertEqual(texts("#standings .badge"), ["promise broken", "wrong", "promise broken", "ok", "ok", "wrong, as promised"])
        self.assertEqual(texts("#group-table th[scope=col]"), ["Solution", "sample", "secret"])
        self.assertEqual(texts("#group-table td:last-child"), ["wrong", "ok", "ok", "wrong, as promised"])
        self.assertEqual(texts("#failures .badge"), ["wrong", "wrong, as promised", "wrong, as promised"])
        for part, red in ("#statuses .badge", "1 wrong"), ("#matrix td", "wrong"), ("#cases .badge", "wrong"):
            self.assertEqual(texts(f"{part}.bad"), [red])
        self.assertRegex(self.read("r.md"), r"(?s)### Solutions.*one.py` . wrong, ..promise broken.*ok, ..promise broken"
                         r".*accepted/echo.*### Failures\n[^#]*one.py[^#]*### Promised failures\n[^#]*/a.py")

        report = json.loads(self.read("r.json"))
        report["cases"][3]["status"] = "ok"
        self.open(report)
        self.assertEqual(texts("#cases .badge.bad"), [])
        self.assertEqual(len(texts("#statuses .bar .bad")), 1)

    def test_each_format_counts_what_a_solution_skipped(self):
        report = stored("judge")
        report["cases"][-1] |= {"status": "skipped"}
        self.open(report)
        self.assertEqual(self.browser.texts("#standings td.number .muted"), ["1 skipped"])
        text = self.gridbatch("report", "-", "--report=r.md", input=json.dumps(report), status=1).out
        self.assertRegex(text, r"(?s)passed  skipped.* 2/2 +0 .* 0/2 +1 ")
        self.assertIn("| 0/2, 1 skipped |", self.read("r.md"))

    def test_excess_is_drawn_and_marked(self):
        table = [("OO\nXY\n", ["OO", "XY"]), ("OOxy\n", ["OOxy"]), ("OO\n\n\ndone\n", ["OO  ", "    ", "    ", "done"]),
                 ("O\n", ["O?"])]
        for at, (answer, _) in enumerate(table):
            self.write_case(f"set/{at}", ("1 2 2\n..\n", answer))
        texts = self.gridbatch("verify", "set", "-v", "--report=r.html", status=1).out.split("expected  actual")[1:]
        self.browser.open(self.dir / "r.html")
        self.assertEqual(len(self.browser.texts(".mark.first")), 3 * len(table))
        for at, (_, rows) in enumerate(table):
            self.assertRegex(texts[at], rf"> \d .*{rows[-1]}")
            card = f".failure:nth-child({at + 1})"
            drawn = self.browser.texts(f"{card} figure:nth-child(2) g text:not(.ruler)")
            self.assertEqual([row.replace("\xa0", " ") for row in drawn], rows)
            for shown in texts[at], self.browser.texts(card)[0]:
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

    def test_a_ruler_has_room_for_seven_digits(self):
        report = stored("verify")
        for case, offset in zip((case for case in report["cases"] if "diff" in case), (0, 4)):
            case["diff"] = {"top": 1, "left": 1_000_000, "row": 1, "col": 1_000_000 + offset, "count": 1,
                            **dict.fromkeys(("input", "expected", "actual"), ["....."])}
        self.open(report)
        self.assertLessEqual({"1000000", "1000004"}, set(self.browser.texts(".ruler")))
        self.assertEqual(self.browser.evaluate(STICKING_OUT, ".ruler", "svg"), [])

    def test_a_case_opens_over_the_page_and_back_returns_to_the_same_place(self):
        self.open_failures()
        browser = self.browser
        browser.click("#figures .link")
        self.assertEqual(self.opened(), ["case-0"])
        browser.type(":focus", ESCAPE)
        browser.wait_until("!location.hash")
        browser.click("//*[@id='case-pager']/button[.='Next']")
        self.assertGreaterEqual(self.measure("#case-table", "getBoundingClientRect().top"), self.measure("#filters", "offsetHeight"))
        browser.click("#case-table tr:nth-child(3) summary")
        self.assertIn("end of case-52.", self.measure("#case-table tr:nth-child(3) details", "innerText"))
        place = browser.evaluate("scrollY")
        browser.click("#case-table tr:nth-child(3) .link")
        self.assertEqual(self.opened(), ["case-52"])
        address = browser.evaluate("location.href")
        self.back()
        self.assertEqual((browser.evaluate("scrollY"), browser.texts(":focus")), (place, ["case-52"]))
        browser.type("#search", "case-11")
        self.assertEqual(browser.evaluate("document.elementFromPoint(600, 300).closest('section').id"), "cases")

        browser.send("/url", {"url": address.replace("#", "?afresh#")})
        self.assertEqual(self.opened(), ["case-52"])
        browser.click("#close")
        browser.wait_until("location.hash === '#overview'")
        self.assertEqual(len(browser.texts("#failures h3")), 8)
        browser.click(".more")
        self.assertEqual(len(browser.texts("#failures h3")), 120)

    def test_paper_keeps_the_columns_and_says_what_it_leaves_out(self):
        for open_page in lambda **window: self.open(stored("judge"), **window), self.open_failures:
            open_page(width=720)
            self.browser.devtools("Emulation.setEmulatedMedia", media="print")
            self.assertLessEqual(self.measure("#case-table", "getBoundingClientRect().right"), 720)
        self.assertTrue(self.measure(".more", "offsetWidth"))
        self.assertIn("112 more", self.browser.evaluate("getComputedStyle(document.querySelector('.more'), '::after').content"))

    def test_an_empty_run_and_a_large_one(self):
        self.write_case("set/only")
        self.gridbatch("verify", "set", "--shard=2/2", "--report=empty.html")
        self.browser.open(self.dir / "empty.html")
        self.assertEqual(self.browser.texts("h1"), ["No cases (only shard 2 of 2)"])
        self.open(report_of_times(range(1, 20_001)))
        self.assertEqual(self.browser.texts("h1"), ["All 20,000 cases passed"])
        self.assertLess(len(self.browser.texts("*")), 2000)


if __name__ == "__main__":
    main()

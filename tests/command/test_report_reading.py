"""Stored reports: old, reformatted, damaged, and merged from shards."""

import gzip
import json
from xml.etree import ElementTree
import random

from harness import Scenario, main
from reporting import STORED, stored


class Reading(Scenario):
    def assertHolds(self, newer, older):
        """A later version may add fields, but keeps every old one."""
        if isinstance(older, dict):
            for key, value in older.items():
                self.assertHolds(newer[key], value)
        elif isinstance(older, list):
            for pair in zip(newer, older, strict=True):
                self.assertHolds(*pair)
        else:
            self.assertEqual(newer, older)

    def test_every_stored_report_of_format_1_opens(self):
        paths = sorted(STORED.glob("*.json"))
        self.assertGreater(len(paths), 8)
        for path in paths:
            with self.subTest(path.name):
                self.assertHolds(self.report("report", path, status=None), stored(path.stem))
                self.gridbatch("compare", path, path, "--fail-wall", 0, status=int(bool(stored(path.stem).get("reasons"))))

    def test_layout_order_and_unknown_fields_do_not_matter(self):
        for name in ("verify", "judge", "merged"):
            report = stored(name)
            plain = self.report("report", STORED / f"{name}.json", status=None)
            report |= {"later": [{"a": ["]}"]}], "even_later": {"cases": 1}, "zero": 0}
            report["cases"][0] |= {"later": {'"': "\\", "long": "x" * 300_000}}
            report["summary"]["wall_ns"] *= 1.0
            spellings = [
                json.dumps(report, indent=2, sort_keys=True).encode(),
                json.dumps(report, separators=(",", ":"), ensure_ascii=False).encode(),
                json.dumps(report, indent="\t").replace("\n", "\r\n").encode("utf-16"),
                gzip.compress(json.dumps(report).encode()),
            ]
            for text in spellings:
                self.assertEqual(self.report("report", "-", input=text, status=None), plain)

    def refusal(self, content):
        self.write("r.json", content if isinstance(content, (str, bytes)) else json.dumps(content))
        result = self.gridbatch("report", "r.json", "--report", "out.html", status=2)
        self.assertFalse((self.dir / "out.html").exists())
        self.assertRegex(result.err, r"^gridbatch: r\.json:")
        return result.err

    def test_a_foreign_file_is_named_as_such(self):
        for content, cause in [
            ("", "the file is empty"),
            ("<!DOCTYPE html>", "XML or HTML"),
            ("name,status\n", "does not start with '{'"),
            ([1, 2], "does not start with '{'"),
            ({"name": "package", "version": 3, "cases": [1]}, 'no "format" number'),
            ({"format": "png"}, 'no "format" number'),
            ({"format": 1}, 'no "cases"'),
        ]:
            self.assertIn(cause, self.refusal(content))
        self.assertIn("nowhere.json", self.gridbatch("report", "nowhere.json", status=2).err)
        self.assertIn("directory", self.gridbatch("compare", ".", ".", status=2).err)

    def test_a_higher_format_is_refused_by_name_wherever_it_is_told(self):
        for content in ({"format": 2, "cases": "new"}, {"cases": [{"status": 7}], "format": 2}):
            self.assertIn("in format 2", self.refusal(content))

    def test_damage_is_placed(self):
        text = (STORED / "verify.json").read_text()
        for old, new, expected in [
            ('"status": "wrong"', '"status": "odd"', ':8:5: damaged report: "status"'),
            ('"rows": 30', '"rows": -30', ':8:5: damaged report: "rows" must be a number'),
            ('"rows": 30', '"rows": 3000000000', '"rows" is too large'),
            ('"rows": 30', '"rows": 3x', ":8:56: damaged report: '}' expected"),
            ('"name": "islands"', '"name": 5', '"name" must be a string'),
            ('"name": "islands"', '"part": 1, "name": "a"', 'the "part" of case a'),
            ('"name": "islands"', '"name": "a", "solution": "b"', 'a case has no "solution"'),
            ('"636166e9"', '"6300"', '"name_hex" must be pairs'),
            ('["WBW", "BWB"]', '["WBW", "BW"]', '"diff" must have three windows'),
            ('["WBW", "BWB"]', '["WBW", "\\u001b[H"]', "printable ASCII"),
            ('["WBW", "BWB"]', json.dumps(["W" * 33]), "1 to 32 rows"),
            ('"cases": [', '"shard": {"index": 4, "count": 3}, "cases": [', '"shard" must'),
            ('"cases": [', '"cases": [3, ', '"cases" must hold objects'),
            ('},\n    {"name": "islands"', '}\n    {"name": "islands"', ":8:5: damaged report: ','"),
            ("\n}\n", "\n}\n{}", "more text after its end"),
        ]:
            self.assertIn(old, text)
            self.assertIn(expected, self.refusal(text.replace(old, new)))
        self.assertIn("depth", self.refusal('{"a": {"b": ' + "[" * 9999 + "]" * 9999 + "}}"))

    def test_a_truncated_report_is_never_taken_for_a_whole_one(self):
        text = (STORED / "judge.json").read_bytes().rstrip()
        for size in [*range(1, len(text), 97), *range(len(text) - 8, len(text))]:
            self.assertIn("ends too early", self.refusal(text[:size]), size)

    def test_no_damage_crashes_a_writer(self):
        chance = random.Random(5)
        reports = [f"--report=out.{end}" for end in ("json", "csv", "xml", "html")]
        for name in ("verify", "judge", "merged") * 25:
            text = (STORED / f"{name}.json").read_text()
            places = [at + 2 for at in range(len(text) - 2) if text[at : at + 2] == ": "]
            for at in sorted(chance.sample(places, 30), reverse=True):
                if text[at].isdigit():
                    end = at + len(text[at:]) - len(text[at:].lstrip("0123456789"))
                    text = text[:at] + chance.choice(["0", "1", "null", "2147483647"]) + text[end:]
            self.write("r.json", text)
            for command in (["report", *reports], ["compare", STORED / f"{name}.json"]):
                self.assertIn(self.gridbatch(*command, "-v", "r.json", status=None).returncode, range(3))


class Merging(Scenario):
    ONE, TWO, THREE = (STORED / f"shard-{index}.json" for index in (1, 2, 3))

    def test_shards_merge_in_any_order(self):
        merged = self.report("report", self.THREE, self.ONE, self.TWO)
        shards = [stored(f"shard-{index}") for index in (1, 2, 3)]
        self.assertEqual([part["shard"] for part in merged["parts"]], [s["shard"] for s in shards])
        self.assertEqual([c["name"] for c in merged["cases"]], ["bomberman", "caf\\xe9", "titled"])
        for case in merged["cases"]:
            self.assertIn(case, [c | {"part": case["part"]} for c in shards[case["part"]]["cases"]])
        self.assertEqual(merged["summary"]["wall_ns"], max(s["summary"]["wall_ns"] for s in shards))
        self.assertEqual(merged["summary"]["cpu_ns"], sum(s["summary"]["cpu_ns"] for s in shards))
        self.assertEqual((merged["machine"]["threads"], merged["summary"]["left_out"]), (6, 1))
        self.assertNotIn("shard", merged)

    def test_a_missing_shard_is_named_and_can_be_added_later(self):
        result = self.gridbatch("report", self.ONE, self.TWO, "--report", "most.json", status=1)
        self.assertEqual(result.err, "gridbatch: shard 3/3 is missing\n")
        self.gridbatch("report", "most.json", status=1)
        whole = self.report("report", self.ONE, self.TWO, self.THREE)
        self.assertEqual(self.report("report", self.THREE, "most.json"), whole)

    def test_junit_does_not_pass_while_a_shard_is_missing(self):
        self.gridbatch("report", self.ONE, self.TWO, "--report", "most.xml", status=1)
        root = ElementTree.parse(self.dir / "most.xml").getroot()
        self.assertEqual([e.get("message") for e in root.iter("error")], ["shards missing: 1 of 3"])
        self.assertEqual(root.get("errors"), "1")
        self.assertEqual(int(root.get("tests")), len(list(root.iter("testcase"))))
        self.gridbatch("report", self.ONE, self.TWO, self.THREE, "--report", "all.xml")
        self.assertNotIn("<error", self.read("all.xml"))

    def test_shards_must_have_run_the_same_solutions(self):
        for name in "ab":
            self.write_case(f"set/{name}", ("x\n", "x\n"))
            self.write(name, "#!/bin/sh\ncat\n").chmod(0o755)
        for index, names, report in ((1, "ab", "1"), (2, "ba", "same"), (2, "a", "fewer")):
            solutions = [f"--solution={name}" for name in names]
            self.gridbatch("judge", "set", *solutions, f"--shard={index}/2", f"--report={report}.json")
        self.gridbatch("report", "1.json", "same.json")
        result = self.gridbatch("report", "1.json", "fewer.json", status=1)
        self.assertIn("fewer.json: shard 2/2 ran other solutions", result.err)

    def test_a_report_without_cases_does_not_pass(self):
        result = self.gridbatch("report", "-", input=json.dumps(stored("verify") | {"cases": []}), status=2)
        self.assertIn("no cases found", result.err)

    def test_a_long_gap_is_one_line(self):
        report = stored("shard-2")
        report["shard"]["count"] = 1000
        result = self.gridbatch("report", "-", input=json.dumps(report), status=1)
        self.assertEqual(
            result.err,
            "gridbatch: shard 1/1000 is missing\ngridbatch: shards 3/1000 to 1000/1000 are missing\n",
        )

    def test_a_doubled_or_foreign_shard_is_named_and_left_out(self):
        shard = stored("shard-2")
        for intruder, complaint in [
            (shard, "shard 2/3 is doubled"),
            (shard | {"shard": shard["shard"] | {"set_id": "0" * 15 + "1"}}, "2/3 is from another set"),
            (shard | {"shard": shard["shard"] | {"count": 4}}, "shard 2/4 is from another set"),
            (shard | {"command": "run"}, "shard 2/3 is from another command"),
            (stored("verify"), "not a shard"),
        ]:
            self.write("odd.json", json.dumps(intruder))
            paths = ["odd.json", self.ONE, self.TWO, self.THREE]
            result = self.gridbatch("report", *paths, "-q", "--report", "-", status=1)
            (line,) = result.err.splitlines()
            self.assertIn(complaint, line)
            self.assertIn("odd.json", line)
            self.assertEqual(json.loads(result.out)["summary"]["cases"], 3)

    def test_judged_shards_merge_into_the_verdicts_of_one_run(self):
        for name in "abc":
            self.write(f"set/{name}.in", "x\n")
            self.write(f"set/{name}.ans", "y\n" if name == "b" else "x\n")
        for name, line in (("copy", "cat"), ("mute", "true")):
            self.write(name, f"#!/bin/sh\n{line}\n").chmod(0o755)
        judge = ["set", "--solution", "mute", "--solution", "copy"]
        for index in (1, 2, 3, 4):
            self.gridbatch("judge", *judge, f"--shard={index}/4", f"--report={index}.json", status=None)
        merged = self.report("report", "4.json", "3.json", "2.json", "1.json", status=1)
        whole = self.report("judge", *judge, status=1)
        for array, fields in (("cases", "solution name status"), ("solutions", "solution ok failed")):
            one, other = (
                [[item[field] for field in fields.split()] for item in report[array]]
                for report in (merged, whole)
            )
            self.assertEqual(one, other)

    def test_whole_runs_merge_unless_only_one_has_solutions(self):
        merged = self.report("report", STORED / "resume.json", STORED / "verify.json", status=1)
        self.assertEqual((len(merged["parts"]), len(merged["cases"])), (2, 9))
        self.assertEqual(merged["command"], "mixed")
        result = self.gridbatch("report", STORED / "judge.json", STORED / "verify.json", status=2)
        self.assertIn("cannot be merged", result.err)


if __name__ == "__main__":
    main()

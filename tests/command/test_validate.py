"""validate: the statements' limits and exact format, on sets and on standard input."""

import gzip

import harness
from harness import BOMBERMAN, ISLANDS, WHITEN


def grid(header, rows, cols, cell):
    return f"{header}\n" + f"{cell * cols}\n" * rows


class Violations(harness.Scenario):
    def violations(self, text, *options):
        """Each as "LINE:COLUMN: cause"."""
        result = self.gridbatch("validate", *options, input=text, status=None)
        lines = [line.removeprefix("standard input:") for line in result.err.splitlines()]
        self.assertEqual((result.returncode, result.out), (3 if lines else 0, ""))
        return lines

    def assert_places(self, text, *expected, options=()):
        found = self.violations(text, *options)
        self.assertEqual(len(found), len(expected), found)
        for line, pattern in zip(found, expected):
            self.assertRegex(line, "^" + pattern.replace(" ", ": .*", 1))

    def test_valid_cases(self):
        for text in (ISLANDS[0], BOMBERMAN[0], WHITEN[0], "3 3\n...\n.#.\n...\n", "1 1 1\n.\n"):
            self.assert_places(text)
        self.assert_places(grid("2000 2000", 2000, 2000, "B"))
        self.assert_places(grid("200 200 200", 200, 200, "O"))

    def test_each_spelling_that_run_forgives(self):
        for text, *expected in (
            ("1 2\r\nWB\n", "1:4 CRLF"),
            ("1 2\nWB\r", "2:3 CR, not LF"),
            ("1 2\nWB", "2:3 does not end in LF"),
            ("1 2\nWB\n\n", "3:1 blank line"),
            ("\n1 2\nWB\n", "1:1 blank line"),
            ("1 2\nWB \n", "2:3 end of the line"),
            ("1 2 \nWB\n", "1:4 end of the line"),
            ("1 2\n\tWB\n", "2:1 start of the line"),
            ("1  2\nWB\n", "1:3 one space"),
            ("1\t2\nWB\n", "1:2 one space"),
            ("1,2\nWB\n", "1:2 one space"),
            ("1\n2\nWB\n", "1:2 one line"),
            ("1 02\nWB\n", "1:3 leading zero"),
            ("Sample Input 1\n1 2\nWB\n", "1:1 before the header"),
            ("1 2\nW B\n", "2:2 a blank where a cell"),
            ("1 2\nWb\n", "2:2 'b' where a cell must be 'W' or 'B'"),
            ("1 2\nWB\u00a0\n", r"2:3 U\+00A0", "2:3 3 cells"),
            ("1 2\nWB\n\x1a", "3:1 after the last row", "3:2 LF"),
            ("\ufeff1 2\nWB\n", "1:1 byte-order mark"),
            ("1 2\nWB\n".encode("utf-16"), "1:1 UTF-16"),
        ):
            with self.subTest(text):
                self.gridbatch("solve", input=text)
                self.assert_places(text, *expected)

    def test_limits(self):
        self.assert_places("2 3\n...\n...\n", "1:1 rows is 2.*3 to 2000", "2:1 no land")
        self.assert_places(grid("1 2001", 1, 2001, "W"), "1:3 columns is 2001.*1 to 2000")
        self.assert_places(grid("201 1 1", 201, 1, "."), "1:1 rows is 201")
        self.assert_places("1 1 0\n.\n", "1:5 is 0.*1 to 200")
        self.assert_places("1 1 201\n.\n", "1:5 is 201", "1:5 --problem bomberman-large")
        large = ("-p", "bomberman-large")
        self.assert_places("1 1 1000000000\n.\n", options=large)
        self.assert_places("1 1 1000000001\n.\n", "1:5 1 to 1000000000", options=large)

    def test_land_on_each_border(self):
        places = ("2:1", "2:3", "3:1", "4:4", "5:2")
        self.assert_places("4 4\n#.#.\n##..\n...#\n.#..\n", *(f"{at} border" for at in places))

    def test_every_violation_of_a_file_that_cannot_be_read(self):
        self.assert_places(
            "5 4\n....\n\n .x.#\n.#.\n.\0y..\n",
            "3:1 blank line",
            "4:1 start of the line",
            "4:3 'x'",
            "4:3 hint",
            "4:5 border",
            "5:4 3 cells",
            "6:2 0x00",
            "6:3 'y'",
            "6:5 5 cells",
            "7:1 after 4 of 5 rows",
        )

    def test_hints(self):
        self.assert_places("1 2 3\n.0\n", "2:2 '0'", "2:2 hint.*letter O")
        self.assertIn("swapped", self.violations("3 2\nWWW\nBBB\n")[0])

    def test_what_is_no_case_at_all(self):
        for text, cause in (("", "empty"), ("...\n", "header"), (b"BZh91AY&SY", "bzip2")):
            self.assertRegex("\n".join(self.violations(text)), cause)
        self.assertTrue(self.violations(WHITEN[0], "-p", "islands"))
        self.assertIn("gzip", self.violations(gzip.compress(WHITEN[0].encode())[:-3])[0])

    def test_gzip_with_a_reserved_flag_is_damaged(self):
        data = bytearray(gzip.compress(WHITEN[0].encode()))
        data[3] |= 0x80
        self.assertIn("damaged", self.violations(bytes(data))[0])

    def test_a_flood_of_one_violation_is_counted_unless_verbose(self):
        text = "100 1\n" + "W\r\n" * 100
        found = self.violations(text)
        self.assertEqual(len(found), 20)
        self.assertIn("(and 80 more like it, up to line 101)", found[-1])
        self.assertEqual(len(self.violations(text, "-v")), 100)

    def test_huge_claims_and_huge_files_are_cut_short(self):
        self.assert_places("40000 40000\n", "1:1 40000", "1:7 40000", "2:1 0 of 40000")
        endless = gzip.compress(b"1 1\nW\n") + gzip.compress(b" " * (1 << 20)) * 4000
        self.assert_places(endless, "3:1 far too long")


class Protocols(harness.Scenario):
    def test_exit_statuses(self):
        self.write("good/a.in", WHITEN[0])
        self.write("bad/a.in", WHITEN[0] + "\n")
        for name, valid, invalid in (("testlib", 0, 3), ("kattis", 42, 43), ("cms", 0, 1)):
            call = ("validate", "--protocol", name)
            self.gridbatch(*call, input=WHITEN[0], status=valid)
            self.gridbatch(*call, input=WHITEN[0] + "\n", status=invalid)
            self.gridbatch(*call, "good", status=valid)
            self.gridbatch(*call, "bad", status=invalid)

    def test_options_for_sets_need_one(self):
        self.assertIn("needs a SET", self.gridbatch("validate", "--report", "r.json", status=2).err)


class Sets(harness.Scenario):
    def test_each_case_gets_its_own_violations(self):
        self.write("set/fine.in.gz", gzip.compress(ISLANDS[0].encode()))
        self.write("set/spaces.in", "2 2 \nWW\nBB \n")
        self.write("set/whole.in", BOMBERMAN[0])
        cases = self.cases("validate", "set", status=1)
        self.assertEqual([case["status"] for case in cases.values()], ["ok", "invalid", "ok"])
        self.assertEqual((cases["fine"]["problem"], cases["fine"]["rows"]), ("islands", 7))
        lines = [f"set/spaces.in:{at}: a blank at the end of the line" for at in ("1:4", "3:3")]
        self.assertEqual(cases["spaces"]["message"].splitlines(), lines)
        self.assertEqual(self.gridbatch("validate", "set", status=1).err.splitlines(), lines)

    def test_duplicates_name_the_first_of_their_kind_on_any_number_of_threads(self):
        for i in range(1, 41):
            self.write(f"set/{i}.in", f"1 1 {i % 2 + 1}\nO\n")
        self.write("set/41.in.gz", gzip.compress(b"1 1 2\nO\n"))
        expected = {str(i): f"duplicate of {2 - i % 2}" if i > 2 else "" for i in range(1, 42)}
        for jobs in (1, 2, 7):
            cases = self.cases("validate", "set", "-j", jobs)
            self.assertEqual({name: case["message"] for name, case in cases.items()}, expected)
        self.assertIn("duplicate of 1", self.gridbatch("validate", "set").out)

    def test_a_duplicate_in_another_spelling(self):
        self.write("set/a.in", "1 1\nW\n")
        self.write("set/b.in", "1 1\nW")
        self.write("set/c.in", "1 1\n?\n")
        self.write("set/d.in", "1 1\n!\n")
        cases = self.cases("validate", "set", status=1)
        self.assertEqual([n for n, case in cases.items() if "duplicate" in case["message"]], ["b"])

    def test_a_dash_is_standard_input(self):
        self.gridbatch("validate", "-", input="1 1\nW\n")
        self.gridbatch("validate", "-", input="1 1\nW", status=3)


if __name__ == "__main__":
    harness.main()

"""Every spelling of a case that is read, every one that is refused, and how answers are compared."""

import gzip
import random
import resource
import zlib

from harness import BOMBERMAN, ISLANDS, SANITIZED, WHITEN, Scenario, flipped, main

WINDOW = 128 * 1024
MB = 1 << 20


def pack(content, level=6):
    return gzip.compress(content.encode() if isinstance(content, str) else content, level, mtime=0)


def random_rows(rows, cols, cells):
    generator = random.Random(rows * cols)
    digits = str.maketrans("01", cells)
    return [f"{generator.getrandbits(cols):0{cols}b}".translate(digits) for _ in range(rows)]


def lines(*parts):
    return "".join(part + "\n" for part in parts)


def still_case(rows, cols):
    """A case whose answer is its own grid, since nothing happens in the first second."""
    grid = lines(*random_rows(rows, cols, ".O"))
    return f"{rows} {cols} 1\n{grid}", grid


def text_spellings(text):
    """What holds for inputs and answers alike."""
    parts = text.splitlines()
    crlf = text.replace("\n", "\r\n")
    third = len(text) // 3
    return {
        "clean": text,
        "crlf": crlf,
        "cr": text.replace("\n", "\r"),
        "mixed": "".join(p + ("\r", "\r", "\r\n", "\n", "\n")[i % 5] for i, p in enumerate(parts)),
        "no-final-end": text[:-1],
        "ctrl-z": crlf + "\x1a",
        "ctrl-z-after-cell": text[:-1] + "\x1a",
        "bom": "\ufeff" + text,
        "utf16-le": ("\ufeff" + crlf).encode("utf-16-le"),
        "utf16-be": ("\ufeff" + text).encode("utf-16-be"),
        "utf16-two-marks": ("\ufeff\ufeff" + text).encode("utf-16-le"),
        "utf16-ctrl-z": ("\ufeff" + text).encode("utf-16-le") + b"\x1a",
        "blanks-after": text.replace("\n", " \t\u00a0\n"),
        "windows-1252-blank": text.replace("\n", "\u00a0\n").encode("cp1252"),
        "blank-lines-after": text + "\n \r\n\t\n",
        "gzip": pack(text, 1),
        "gzip-stored": pack(text, 0),
        "gzip-utf16": pack(crlf.encode("utf-16"), 1),
        "gzip-members": b"".join(pack(p, 1) for p in (text[:1], "", text[1:third], text[third:])),
        "gzip-padded": pack(text, 1) + bytes(WINDOW + 512),
    }


def case_spellings(text):
    header, *rows = text.splitlines()
    numbers = header.split()
    return {
        **text_spellings(text),
        "blank-lines": "\n \n" + text.replace("\n", "\n\n"),
        "indented": lines(*(" \t\u00a0" + part for part in (header, *rows))),
        "header-lines": lines(*numbers, *rows),
        "header-commas": lines(", ".join(numbers), *rows),
        "header-semicolons": lines(";".join(numbers) + ";;", *rows),
        "header-zeros": lines(" ".join("00" + number for number in numbers), *rows),
        "cells-blanks": lines(header, *map(" ".join, rows)),
        "cells-tabs": lines(header, *map("\t".join, rows)),
        "cells-commas": lines(header, *map(",".join, rows)),
        "cells-semicolons": lines(header, *("; ".join(row) + ";" for row in rows)),
        "some-separated": lines(header, *(" ".join(r) if i % 2 else r for i, r in enumerate(rows))),
        "rows-on-a-line": lines(header, " ".join(rows)),
        "one-line": text.replace("\n", " "),
        "lower-case": text.lower(),
        "title": "Sample Input 1\n" + text,
    }


class Spellings(Scenario):
    def assert_answers(self, inputs, answer, folder="set"):
        for name, content in inputs.items():
            self.write(f"{folder}/{name}.in", content)
        cases = self.cases("run", folder, "-o", f"{folder}-out", status=None)
        self.assertEqual(set(cases), set(inputs))
        for name, case in cases.items():
            with self.subTest(folder=folder, spelling=name):
                self.assertEqual(case["status"], "ok", case["message"])
                self.assertTrue(self.read(f"{folder}-out/{name}.out") == answer)
                self.assertEqual(bool(case["message"]), name.startswith("title"))
        self.assertEqual(len({case["input_id"] for case in cases.values()}), 1)
        return cases

    def test_each_problem(self):
        for problem, case in ("islands", ISLANDS), ("bomberman", BOMBERMAN), ("whiten", WHITEN):
            cases = self.assert_answers(case_spellings(case[0]), case[1], problem)
            self.assertEqual({case["problem"] for case in cases.values()}, {problem})

    def test_shapes_around_a_word_and_past_the_window(self):
        for rows, cols in (1, 1), (9, 1), (1, 9), (3, 63), (3, 64), (3, 65), (1100, 127), (2, 140000):
            text, answer = still_case(rows, cols)
            self.assert_answers(case_spellings(text), answer, f"{rows}x{cols}")

    def test_the_window_may_end_anywhere(self):
        text, answer = still_case(3, 4)
        tails = {
            "crlf": text.replace("\n", "\r\n"),
            "cr-then-crlf": text.replace("\n", "\r", 2).replace("\n", "\r\n"),
            "no-break": text.replace("\n", "\u00a0\n") + "\x1a",
        }
        inputs = {}
        for name, tail in tails.items():
            header, rows = tail[:5], tail[5:]
            for back in range(len(tail) + 6):
                inputs[f"{name}-header-{back}"] = " " * (WINDOW - back) + tail
                inputs[f"{name}-rows-{back}"] = header + " " * (WINDOW - back - 5) + rows
        self.assert_answers(inputs, answer)

    def test_a_gzip_member_may_end_anywhere(self):
        text, answer = still_case(3, 4)
        overhead = len(pack(" " * (WINDOW - 100), 0)) - (WINDOW - 100)
        inputs = {
            str(shift): pack(" " * (WINDOW - overhead + shift), 0) + pack(text)
            for shift in range(-24, 16)
        }
        self.assert_answers(inputs, answer)

    def test_titles(self):
        titles = {
            "title-korean": "예제 입력 1 복사\n",
            "title-numbered": "1. Small\n\n",
            "title-counting": "3 bombs\n",
            "title-dated": "2026-01-31\n",
            "title-ten": "a note\n\n" * 10,
        }
        inputs = {name: title + BOMBERMAN[0] for name, title in titles.items()}
        cases = self.assert_answers(inputs, BOMBERMAN[1])
        self.assertIn("title of 10 lines", cases["title-ten"]["message"])

    def test_the_largest_values(self):
        for rows, cols in (1, 1000000), (1000000, 1):
            grid = ("." * cols + "\n") * rows
            result = self.gridbatch("solve", input=f"{rows} {cols} {10**18}\n{grid}")
            self.assertTrue(result.out == grid.replace(".", "O"))
        self.assertEqual(self.gridbatch("solve", input="1 2 0\n.O\n").out, ".O\n")


class Refusals(Scenario):
    def assert_refused(self, refusals, *options):
        """Each is a file's content, the place as ':LINE:COLUMN', and a pattern for the cause."""
        for index, (content, _, _) in enumerate(refusals):
            self.write(f"set/{index}.in", content)
        self.write("set/good.in", BOMBERMAN[0])
        cases = self.cases("run", "set", "-o", "out", *options, status=1)
        self.assertEqual(cases["good"]["status"], "ok")
        for index, (content, place, cause) in enumerate(refusals):
            with self.subTest(content=content[:60]):
                self.assertEqual(cases[str(index)]["status"], "invalid")
                self.assertRegex(cases[str(index)]["message"], rf"^set/{index}\.in{place}: {cause}")
        self.assertEqual([path.name for path in self.dir.glob("out/*.out")], ["good.out"])

    def test_rows(self):
        self.assert_refused([
            ("2 4\n.#..\n.#.\n", ":3:1", "3 cells where 4 are due$"),
            ("2 2\r\n..\r\n\r\n  .#.\r\n", ":4:3", "3 cells where 2 are due$"),
            ("2 2\r..\r.\r", ":3:1", "1 cell where 2 are due$"),
            ("2 3\nW B W\nW B\n", ":3:1", "2 cells where 3 are due$"),
            ("1 4\nW B WW\n", ":2:5", "cells without a separator"),
            ("1 4\nWB\nWB\n", ":2:1", "2 cells where 4 are due$"),
            ("4 2\nWBWB\nWBWB\n", ":2:1", "4 cells where 2 are due; rows and columns swapped"),
            ("4 2\nWB\n", ":3:1", "the file ends after 1 row of 4"),
            ("4 2\n", ":2:1", "the file ends after 0 rows of 4"),
            ("1 2\nWB\nBW\n", ":3:1", "text after the last row; more rows than"),
            ("1 2\nWB\n\n1 2\nBW\n", ":4:1", "text after the last row; a second case"),
            ("1 2\nWB end\n", ":2:4", "text after the last row$"),
            ("1 2\nWB\n\x1aWB\n", ":3:1", "text after the last row$"),
        ])

    def test_characters(self):
        self.assert_refused([
            ("1 3 2\n..0\n", ":2:3", "the digit 0 is no bomberman cell; is the letter O meant"),
            ("1 3\n..O\n", ":2:3", "'O' is no islands cell; bomberman needs a third number"),
            ("1 3 2\n.#.\n", ":2:2", "'#' is no bomberman cell; the header of islands has only"),
            ("1 3\n.W.\n", ":2:2", "'W' is no islands cell; is this a case of whiten"),
            ("1 3\nW*W\n", ":2:2", r"'\*' is no whiten cell; its cells are 'W' and 'B'"),
            ("1 4\n\u00a0#…\n", ":2:3", r"the character U\+2026 is no islands cell"),
            ("1 2\n.😀\n".encode("utf-16"), ":2:2", r"the character U\+1F600 is no"),
            (b"1 3\n.\xff.\n", ":2:2", "the byte 0xff is no"),
            (b"1 3\n.\0.\n", ":2:2", "the byte 0x00 is no"),
        ])

    def test_headers(self):
        self.assert_refused([
            ("", ":1:1", "the file is empty$"),
            ("\ufeff \r\n\n", ":1:1", "the file is empty but for blanks"),
            (pack(""), ":1:1", "the file is empty$"),
            ("\nWB\nBW\n", ":2:1", "no header"),
            ("a note\n" * 11 + WHITEN[0], ":1:1", "no header"),
            (WHITEN[0].encode("utf-16-le"), ":1:1", "no header.*UTF-16 without a byte-order mark"),
            ("2\nWB\nBW\n", ":2:1", "the header lacks the number of columns"),
            ("0 2\n", ":1:1", "0 rows"),
            ("2 0\n", ":1:3", "0 columns"),
            ("1 1 -3\n.\n", ":1:5", "a negative number"),
            ("1 1 1e9\n.\n", ":1:5", "the header's third number must be plain digits"),
            ("1 1 3.0\n.\n", ":1:5", "the header's third number must be plain digits"),
            ("1000001 1\n", ":1:1", "more than 1,000,000 rows"),
            (f"1 {2**64 + 1}\n.\n", ":1:3", "more than 1,000,000 columns"),
            ("32768 65537\n", ":1:1", r"32768 x 65537 is more than 2\^31 cells"),
            ("32768 65536\n", ":2:1", "the file ends after 0 rows"),
            (f"1 1 {10**18 + 1}\n.\n", ":1:5", f"N is more than {10**18}"),
            (f"1 1 {2**64 + 1}\n.\n", ":1:5", f"N is more than {10**18}"),
        ])

    def test_a_forced_problem(self):
        self.assert_refused([(ISLANDS[0], ":2:1", "the header lacks bomberman's third number")],
                            "-p", "bomberman")
        result = self.gridbatch("solve", "-p", "islands", input="1 1 4\n.\n", status=1)
        self.assertIn(":1:5: a third number, where the header of islands has two", result.err)

    def test_other_kinds_of_file(self):
        self.assert_refused([
            ("version https://git-lfs.github.com/spec/v1\nsize 9\n", "", ".*Git LFS pointer"),
            (b"BZh91AY&SY", "", "the bzip2 data is damaged or cut short"),
            (b"\xfd7zXZ\0\0\4", "", "the xz data is damaged or cut short"),
            (b"\x28\xb5\x2f\xfd\4", "", "the zstd data is damaged or cut short"),
            (b"\x04\x22\x4d\x18d", "", "the file is LZ4 data"),
            (b"PK\3\4\x14\0", "", "the file is zip data"),
            (pack(pack(WHITEN[0])), "", "the file is gzip-compressed twice"),
        ])

    def test_places_past_the_window(self):
        rows = random_rows(3000, 100, "WB")
        spoiled = lines("3000 100", *rows[:2900], rows[2900][:70] + "x" + rows[2900][71:], *rows[2901:])
        short = lines("3000 100", *rows[:2900], rows[2900][1:], *rows[2901:])
        self.assert_refused([
            *((content, ":2902:71", "'x' is no") for content in text_spellings(spoiled).values()),
            *((content, ":2902:1", "99 cells where 100") for content in text_spellings(short).values()),
        ])

    def test_gzip_cut_at_every_length(self):
        text = still_case(12, 30)[0]
        first, second = pack(text[:200]), pack(text[200:], 0)
        cuts = [first[:size] for size in range(2, len(first))]
        cuts += [first + second[:size] for size in range(1, len(second))]
        self.assert_refused([(cut, "", "the gzip data ends early") for cut in cuts])

    def test_damaged_gzip(self):
        small, large = pack(ISLANDS[0]), pack(still_case(3000, 100)[0], 0)
        damaged = [flipped(content, at, 0x20)
                   for content in (small, large) for at in (2, 3, -8, -1)]
        # One spells a foreign cell long before the checksum fails, the other a lower-case one.
        damaged += [flipped(large, large.index(cell, 100), 0x20) for cell in (b".", b"O")]
        damaged += [small + b"more", small + b"\0\0x", small + b"\0" + small]
        self.assert_refused([(content, "", "the gzip data is damaged") for content in damaged])


class Answers(Scenario):
    def judge(self, text, answers, folder="set"):
        for name, content in answers.items():
            self.write_case(f"{folder}/{name}", (text, content))
        cases = self.cases("verify", folder, status=None)
        self.assertEqual(set(cases), set(answers))
        return cases

    def assert_wrong(self, text, answers):
        """Each is an expected file, the place as 'LINE:COLUMN', and the cause."""
        cases = self.judge(text, {str(i): answer[0] for i, answer in enumerate(answers)})
        for index, (content, place, cause) in enumerate(answers):
            with self.subTest(content=content[:60]):
                self.assertEqual(cases[str(index)]["status"], "wrong")
                self.assertRegex(cases[str(index)]["message"], rf"^set/{index}\.ans:{place}: .*{cause}")
        return cases

    def test_spellings_that_are_ignored(self):
        for index, case in enumerate((ISLANDS, BOMBERMAN, WHITEN, still_case(1100, 127), still_case(2, 140000))):
            for name, result in self.judge(case[0], text_spellings(case[1]), f"set{index}").items():
                self.assertEqual(result["status"], "ok", (index, name, result["message"]))

    def test_differences(self):
        cases = self.assert_wrong("2 3 1\n.O.\nOO.\n", [
            (".O.\nO.O\n", "2:2", r"row 2, column 2: expected '\.', got 'O'; 2 cells differ"),
            (".o.\nOO.\n", "1:2", "expected 'o', got 'O'; 1 cell differs"),
            (".O\nOO.\n", "1:3", r"expected the end of the line, got '\.'; 1 cell differs"),
            (".O..\nOO.\n", "1:4", r"expected '\.', got the end of the line; 1 cell differs"),
            (".O.\n", "2:1", "expected the end of the file, got 'O'; 3 cells differ"),
            (".O.\nOO.\nOO\n", "3:1", "expected 'O', got the end of the file; 2 cells differ"),
            ("", "1:1", "6 cells differ"),
            (" .O.\nOO.\n", "1:1", "expected a blank"),
            (". O .\nO O .\n", "1:2", "expected a blank"),
            (".O.\n\nOO.\n", "2:1", "expected the end of the line"),
            (".O. OO.\n", "1:5", "got the end of the line"),
            (".O." + " " * 40 + "x\nOO.\n", "1:44", "column 44: expected 'x'"),
            (".O.\nOO.\n\n\n  x\n", "5:3", "row 5, column 3: expected 'x'"),
            ("Output\n.O.\nOO.\n", "1:1", "expected 'O'"),
        ])
        self.assertEqual([cases["0"]["diff"][key] for key in ("row", "col", "count")], [2, 2, 2])

    def test_safe_for_dangerous(self):
        self.assert_wrong(ISLANDS[0], [
            (ISLANDS[1].replace("X", "O"), "4:4", "expected 'O', got 'X'; 1 cell differs"),
            (ISLANDS[1].replace("O", "X"), "2:2", "expected 'X', got 'O'; 16 cells differ"),
        ])

    def test_one_cell_past_the_window(self):
        text, answer = still_case(3000, 100)
        at = 2900 * 101 + 70
        spoiled = answer[:at] + {".": "O", "O": "."}[answer[at]] + answer[at + 1 :]
        spellings = text_spellings(spoiled).values()
        self.assert_wrong(text, [(content, "2901:71", "; 1 cell differs") for content in spellings])

    def test_whiten_accepts_exactly_the_actions_that_work(self):
        def works(actions):
            black = [cell == "B" for cell in "BWWBBW"]
            for at, action in enumerate(actions):
                for other in range(6):
                    distance = abs(at // 3 - other // 3) + abs(at % 3 - other % 3)
                    black[other] ^= action in {0: "3", 1: "23"}.get(distance, "")
            return not any(black)

        every = [""]
        for _ in range(6):
            every = [actions + action for actions in every for action in "123"]
        cases = self.judge("2 3\nBWW\nBBW\n", {a: lines("1", a[:3], a[3:]) for a in every})
        self.assertEqual({name: case["status"] for name, case in cases.items()},
                         {actions: "ok" if works(actions) else "wrong" for actions in every})

    def test_whiten_causes(self):
        self.assert_wrong("1 2\nWB\n", [
            ("1\n11\n", "2:2", "row 1, column 2: the cell is left black; 1 cell is wrong"),
            ("1\n34\n", "2:2", "the digit 4 does not belong here"),
            ("1\n321\n", "2:3", "the digit 1 does not belong here"),
            ("-1\n", "1:1", "the first line must be '1'"),
            ("12\n32\n", "1:2", "the first line must be '1'"),
        ])

    def test_an_unreadable_expected_file_is_an_error(self):
        causes = {
            "ends early": pack(BOMBERMAN[1])[:-1],
            "damaged": pack(BOMBERMAN[1])[:-8] + bytes(8),
            "Git LFS pointer": "version https://git-lfs.github.com/spec/v1\n",
            "xz data": b"\xfd7zXZ\0\0\4",
        }
        for cause, case in self.judge(BOMBERMAN[0], causes).items():
            self.assertEqual(case["status"], "error")
            self.assertRegex(case["message"], rf"\.ans: .*{cause}")


def flood(start, filling):
    """A gzip file of a few MB that unpacks to `start` and then 2 GB of `filling`."""
    packer = zlib.compressobj(wbits=31)
    head = packer.compress(start) + packer.flush(zlib.Z_FULL_FLUSH)
    block = packer.compress(filling * (MB // len(filling))) + packer.flush(zlib.Z_FULL_FLUSH)
    # A reader that gets as far as the missing trailer says so, and thereby fails the test.
    return head + block * 2048


class Limits(Scenario):
    def assert_cheap(self, content, expected, status, cause):
        def cap():
            resource.setrlimit(resource.RLIMIT_DATA, (64 * MB, 64 * MB))
            resource.setrlimit(resource.RLIMIT_CPU, (1, 1))

        with self.subTest(cause=cause):
            self.write_case("set/a", (content, expected))
            case = self.cases("verify", "set", "-j", 1, status=1, preexec_fn=None if SANITIZED else cap)["a"]
            self.assertEqual(case["status"], status)
            self.assertIn(cause, case["message"])

    def test_claims_are_not_believed(self):
        self.assert_cheap("40000 40000\n.#.\n...\n", "", "invalid", "3 cells where 40000 are due")
        self.assert_cheap("40000 40000\n" + "." * 40000, "", "invalid", "after 1 row of 40000")
        self.assert_cheap(pack(WHITEN[0])[:-4] + b"\xff" * 4, "", "invalid", "damaged")

    def test_floods_in_an_input(self):
        for start, filling, cause in (
            (b"", b" ", "1 MB without a cell"),
            (b"", b"\0", "1 MB without a cell"),
            (b"", b"0", "1 MB without a cell"),
            (b"\xff\xfe", b" \0", "1 MB without a cell"),
            (b"40000 40000\n", b"\n", "1 MB without a cell"),
            (b"40000 40000\n", b"\0", "the byte 0x00 is no"),
            (b"1 1\n.\n", b" ", "1 MB without a cell"),
            (b"1 1\n.\n", b".\n", "text after the last row"),
            (b"1 1\n", b".", "at least 1000001 cells where 1 is due"),
            (b"1 1\n", b". ", "text after the last row"),
            (b"1 2\n", b". ", "at least 1000001 cells where 2 are due"),
            (b"1000000 1\n", b"." + b" " * 65535, "far longer than its cells need"),
        ):
            self.assert_cheap(flood(start, filling), "", "invalid", cause)

    def test_floods_in_an_expected_file(self):
        answer = BOMBERMAN[1].encode()
        for start, filling, cause in (
            (b"", b"\0", "expected the byte 0x00"),
            (b"", b"O", "row 1, column 4"),
            (answer[:3], b" ", "far more text than an answer holds"),
            (answer, b"\n", "far more text than an answer holds"),
            (BOMBERMAN[1].encode("utf-16"), b" \0", "far more text than an answer holds"),
        ):
            self.assert_cheap(BOMBERMAN[0], flood(start, filling), "wrong", cause)


if __name__ == "__main__":
    main()

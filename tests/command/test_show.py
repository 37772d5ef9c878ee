"""show, with its PNG decoded and looked into."""

import struct
import zlib

from harness import ISLANDS, PROGRAMS, WHITEN, Scenario, main

PALE, BLUE, AMBER, ALARM = (232, 236, 241), (20, 96, 170), (240, 176, 32), (200, 40, 0)


class Image:
    def __init__(self, data):
        assert data[:8] == b"\x89PNG\r\n\x1a\n"
        chunks, at = {}, 8
        while at < len(data):
            size, kind = struct.unpack_from(">I4s", data, at)
            end = at + 8 + size
            assert zlib.crc32(data[at + 4 : end]) == int.from_bytes(data[end : end + 4], "big")
            chunks.setdefault(kind, bytearray()).extend(data[at + 8 : end])
            at = end + 4
        self.width, self.height = struct.unpack_from(">II", chunks[b"IHDR"])
        self.palette = list(struct.iter_unpack("3B", chunks[b"PLTE"]))
        raw = zlib.decompress(chunks[b"IDAT"])
        assert not any(raw[:: self.width + 1]), "rows are expected to be unfiltered"
        self.rows = [raw[at + 1 : at + 1 + self.width] for at in range(0, len(raw), self.width + 1)]

    def count(self, color):
        return sum(row.count(self.palette.index(color)) for row in self.rows)

    def color(self, x, y):
        return self.palette[self.rows[y][x]]


def lightness(color):
    return (0.2126 * color[0] + 0.7152 * color[1] + 0.0722 * color[2]) / 255


class Show(Scenario):
    def show(self, case, output=None, status=0, options=()):
        operands = [self.write("a.in", case)]
        if output is not None:
            operands.append(self.write("a.out", output))
        self.result = self.gridbatch("show", *operands, "-o", "a.png", *options, status=status)
        return Image((self.dir / "a.png").read_bytes())

    def test_an_answer_has_its_colours_in_proportion_and_of_unlike_lightness(self):
        image = self.show(ISLANDS[0])
        self.assertAlmostEqual(image.count(BLUE) / image.count(AMBER), 16, delta=3)
        self.assertEqual(image.count(ALARM), 0)
        dark, middle, light = (lightness(color) for color in (BLUE, AMBER, PALE))
        self.assertGreater(min(middle - dark, light - middle), 0.2)

    def test_any_right_output_has_no_more_alarm_than_its_key(self):
        self.assertLess(self.show(WHITEN[0], "1\n111\n121\n").count(ALARM), 200)
        self.assertGreater(self.show(WHITEN[0], "1\n111\n131\n", status=1).count(ALARM), 1000)

    def test_a_plugins_grid_and_its_wrong_cells(self):
        life = [f"--plugin={PROGRAMS / 'liblife_example.so'}"]
        case = "3 3 1\n...\n###\n...\n"
        key = self.show(case, ".#.\r\n" * 3, options=life).count(ALARM)
        self.assertLess(key, 200)
        one, two = (self.show(case, text, 1, life).count(ALARM) for text in (".#.\n.##\n.#.\n", "##.\n.##\n.#.\n"))
        self.assertIn("row 1, column 1", self.result.err)
        self.assertAlmostEqual(two - one, 34 * 34, delta=300)
        self.assertAlmostEqual(self.show(case, options=life).count(BLUE) / (34 * 34), 6, delta=1.5)

    def test_a_plugins_text_is_shown_around_the_difference(self):
        echo = [f"--plugin={PROGRAMS / 'libmoody.so'}"]
        text = "".join(f"line {i}\n" for i in range(5000))
        one, three = (self.show(text, text.replace("line 4321", wrong), 1, echo).count(ALARM)
                      for wrong in ("line 4320", "line 4000"))
        self.assertGreater(three - one, 2 * 20 * 20)
        self.show("", "", options=echo)

    def test_one_wrong_cell_in_four_million_is_ringed(self):
        rows = ["." * 2000 + "\n"] * 2000
        case = "2000 2000\n" + "".join(rows)
        rows[1234] = "." * 567 + "O" + "." * 1432 + "\n"
        image = self.show(case, "".join(rows), status=1)
        self.assertIn("a.out:1235:568: ", self.result.err)
        pale = image.palette.index(PALE)
        top = next(y for y, row in enumerate(image.rows) if pale in row)
        x, y = image.rows[top].rindex(pale) - 1999 + 567, top + 1234
        self.assertEqual([image.color(x + step, y) for step in (-1, 0, 1)], [PALE, ALARM, PALE])
        ring = [image.color(x + across, y + down) for across in (-62, 62) for down in (-62, 62)]
        self.assertEqual(ring, [ALARM] * 4)

    def test_extreme_shapes_give_a_picture_of_bounded_size(self):
        for rows, cols in ((1, 1), (1, 300_000), (300_000, 1), (70, 3)):
            grid = ("." * cols + "\n") * rows
            image = self.show(f"{rows} {cols}\n{grid}", grid[:-2] + "O\n", status=1)
            self.assertLess(max(image.width, image.height), 7000)
            self.assertGreater(image.count(ALARM), 1000)

    def test_a_malformed_output_is_drawn_too(self):
        for case, output in (
            (ISLANDS[0], ""),
            (ISLANDS[0], ISLANDS[1] + "more\n"),
            ("99 99\n" + ("." * 99 + "\n") * 99, ("." * 100 + "\n") * 100),
            (WHITEN[0], "-1\n"),
        ):
            self.assertGreater(self.show(case, output, status=1).count(ALARM), 300)

    def test_refusals_leave_no_file(self):
        self.write("a.in", ISLANDS[0])
        self.write("bad.in", "1 2\n.x\n")
        self.assertIn("needs -o", self.gridbatch("show", "a.in", status=2).err)
        self.assertIn("bad.in:2:2: ", self.gridbatch("show", "bad.in", "-o", "a.png", status=1).err)
        self.assertIn("no.out", self.gridbatch("show", "a.in", "no.out", "-o", "a.png", status=2).err)
        self.gridbatch("show", "a.in", "-o", "./a.in", status=2)
        self.assertEqual(self.read("a.in"), ISLANDS[0])
        self.assertFalse((self.dir / "a.png").exists())

    def test_no_picture_takes_the_name_of_a_file_of_a_case(self):
        self.write_case("1")
        answer = self.read("1.ans")
        for name in ("1.ans", "1.out", "2.in.gz", "output1.txt"):
            self.assertIn("-o names the picture", self.gridbatch("show", "1.in", "-o", name, status=2).err)
        self.assertEqual(self.read("1.ans"), answer)
        for name in ("1.in.png", "out/1.png", "test_out/1.png"):
            self.gridbatch("show", "1.in", "-o", name)

    def test_standard_input_stands_for_one_file_only(self):
        self.write_case("1")
        self.gridbatch("show", "-", "-", "-o", "1.png", input=self.read("1.in"), status=2)


if __name__ == "__main__":
    main()

"""stress, for a problem of one's own."""

import shutil

from harness import ROOT, Scenario, main

GENERATOR = """#include <stdio.h>
    #include <stdlib.h>
    int main(int count, char **words) {
        srand(atoi(words[1]));
        int rows = ROWS, cols = COLS;
        printf(HEADER);
        for (int i = 1; i <= rows * cols; i++) printf("%c%s", rand() % 3 ? '.' : '#', i % cols ? "" : "\\n");
    }"""
COUNTER = """#include <stdio.h>
    char map[64][64];
    int sink(int r, int c) {
        if (map[r][c] != '#') return 0;
        map[r][c] = 0;
        for (int y = -1; y < 2; y++) for (int x = -1; x < 2; x++) if (CORNERS || !x || !y) sink(r + y, c + x);
        return 1;
    }
    int main(void) {
        int rows = 0, islands = 0;
        scanf("%*[^\\n]");
        while (scanf("%s", map[rows + 1] + 1) == 1) rows++;
        for (int i = 64; i < 63 * 64; i++) islands += sink(i / 64, i % 64);
        printf("%d\\n", islands);
    }"""
DIAGONALS = ("#.\n.#\n", ".#\n#.\n")


class Generated(Scenario):
    def setUp(self):
        super().setUp()
        self.write("right.c", COUNTER.replace("CORNERS", "0"))
        self.write("wrong.c", COUNTER.replace("CORNERS", "1"))
        self.generator('"%d %d\\n", rows, cols')

    def generator(self, header, rows="12", cols="15"):
        self.write("gen.c", GENERATOR.replace("HEADER", header).replace("ROWS", rows).replace("COLS", cols))

    def script(self, name, body):
        self.write(name, f"#!/bin/sh\n{body}\n").chmod(0o755)
        return name

    def stress(self, *options, generator="gen.c", status=1):
        shutil.rmtree(self.dir / "found", ignore_errors=True)
        return self.gridbatch("stress", f"--generator={generator}", "-o", "found", *options, status=status)

    def shrunk(self, *options):
        self.said = self.stress("--reference=right.c", "--solution=wrong.c", *options).out
        return self.read("found/case-1.in").split("\n", 1)

    def test_a_grid_is_shrunk_and_the_original_kept(self):
        header, cells = self.shrunk("-j1")
        self.assertEqual((header, self.read("found/case-1.ans")), ("2 2", "2\n"))
        self.assertIn(cells, DIAGONALS)
        self.assertIn("may break the statement", self.said)
        original = self.read("found/case-1-original.in")
        self.assertRegex(original, "^12 15\n")
        self.assertEqual((self.shrunk("-j4")[1], self.read("found/case-1-original.in")), (cells, original))

    def test_other_headers_and_a_validator(self):
        self.generator('"%d\\n", rows', cols="12")
        self.assertEqual(self.shrunk()[0], "2")
        self.generator('"77 %d %d\\n", cols, rows', cols="atoi(words[1]) > 1 ? 15 : 12")
        self.script("wide", "read k cols rows; [ $cols -ge 5 ] && exit 42")
        header, cells = self.shrunk("--validator=wide")
        self.assertEqual((header, len(cells)), ("77 5 2", 12))
        self.assertNotIn("may break", self.said)

    def test_the_spelling_is_kept(self):
        self.script("gen", r"printf '3\t4 0.50 007 \r\n.#.. \r\n..#. \r\n....'")
        self.stress("--reference=right.c", "--solution=wrong.c", generator="gen")
        self.assertEqual((self.dir / "found/case-1.in").read_bytes(), b"2\t2 0.50 007 \r\n#. \r\n.#")

    def test_a_crash_is_not_swapped_for_another(self):
        self.script("fragile", "read rows cols; [ $rows -ge 3 ] && exit 70; exit 7")
        self.stress("--reference=right.c", "--solution=fragile")
        self.assertEqual(self.read("found/case-1.in"), "3 1\n.\n.\n.\n")

    def test_force_leaves_no_original_of_another_failure(self):
        self.shrunk()
        self.script("gen", "echo word $1")
        self.gridbatch("stress", "--generator=gen", "--reference=right.c", "-o", "found", "--force", "--", "cat", status=1)
        self.assertEqual([self.read(f"found/case-1{end}.in") for end in ("", "-original")], ["word 1\n"] * 2)

    def test_a_plugin_or_a_problem_gives_the_answers(self):
        self.stress(f"--plugin={ROOT}/examples/count_islands.c", "--solution=wrong.c")
        self.assertIn(self.read("found/case-1.in")[4:], DIAGONALS)
        self.stress("bomberman", "--", "tail", "-n+2", generator=self.script("gen", r"printf '2 2 2\nO.\n.O\n'"))
        self.assertEqual((self.read("found/bomberman-1.in"), self.read("found/bomberman-1.ans")), ("1 1 2\n.\n", "O\n"))

    def test_of_other_inputs_the_smallest_is_saved_as_found(self):
        self.script("gen", "seq -s ' ' $((3 + $1 % 7))")
        self.stress(f"--checker={self.script('never', 'exit 1')}", "--", "cat", generator="gen")
        self.assertEqual([path.name for path in self.dir.glob("found/*.in")], ["case-1.in"])
        self.assertEqual(self.read("found/case-1.in"), "1 2 3\n")

    def test_a_failing_generator_or_reference_is_named(self):
        self.script("gen", '[ $1 != 7 ] && echo $1')
        self.script("cat", "cat")
        self.script("picky", "grep -v 6")
        for reference, cause in ("cat", "generator failed with seed 7"), ("picky", "reference failed with seed 6"):
            result = self.stress(f"--reference={reference}", "--seed=3", "--", "cat", generator="gen", status=2)
            self.assertIn(cause, result.err)
        self.assertFalse((self.dir / "found").exists())

    def test_a_generator_that_ignores_its_seed(self):
        options = f"--reference={self.script('cat', 'cat')}", "--seconds=0.05", "--", "cat"
        self.assertIn("same input", self.stress(*options, generator=self.script("gen", "echo 4"), status=0).err)
        self.assertIn("different inputs", self.stress(*options, generator=self.script("gen", "echo $$"), status=0).err)
        self.assertEqual(self.stress(*options, generator=self.script("gen", "echo $1"), status=0).err, "")


if __name__ == "__main__":
    main()

"""Finding, pairing and naming the cases of directories and single files."""

import gzip
import os
import shutil
import subprocess

from harness import BOMBERMAN, GRIDBATCH, ISLANDS, Scenario, main

INPUT, ANSWER = BOMBERMAN

# Name, input file, expected file.
LAYOUTS = [
    ("kattis/x", "kattis/x.in", "kattis/x.ans"),
    ("usaco/1", "usaco/1.in", "usaco/1.out"),
    ("usaco/2", "usaco/2.in", "usaco/2.expected"),
    ("usaco/3", "usaco/3.in", "usaco/3.sol"),
    ("usaco/4", "usaco/4.in", "usaco/4.ok"),
    ("upper/X", "upper/X.IN", "upper/X.ANS"),
    ("upper/x", "upper/x.In.GZ", "upper/x.Out.Gz"),
    ("upper/y.IN", "upper/y.IN.TXT", "upper/y.out.txt"),
    ("upper/INPUT1", "upper/INPUT1.TXT", "upper/OUTPUT1.TXT"),
    ("editor/a.in", "editor/a.in.txt", "editor/a.out.txt"),
    ("editor/a_in", "editor/a_in.txt", "editor/a_out.txt"),
    ("editor/a", "editor/a.txt", "editor/a.out"),
    ("editor/input", "editor/input.txt", "editor/output.txt"),
    ("editor/b.in", "editor/b.in.txt", "editor/b.ans"),
    ("editor/c", "editor/c.in", "editor/c.out.txt"),
    ("editor/sample_input_1", "editor/sample_input_1.txt", "editor/sample_output_1.txt"),
    ("polygon/tests/01", "polygon/tests/01", "polygon/tests/01.a"),
    ("rank/input/input00", "rank/input/input00.txt", "rank/output/output00.txt"),
    ("cms/input1", "cms/input1.txt", "cms/output1.txt"),
    ("atcoder/in/x", "atcoder/in/x.txt", "atcoder/out/x.txt"),
    ("atcoder/in/time_out", "atcoder/in/time_out.txt", "atcoder/out/time_out.txt"),
    ("atcoder/in/time_in", "atcoder/in/time_in.txt", "atcoder/out/time_in.out"),
    ("atcoder/in/deep/y", "atcoder/in/deep/y.txt", "atcoder/out/deep/y.txt"),
    ("library/in/x", "library/in/x.in", "library/out/x.out"),
    ("yuki/test_in/x", "yuki/test_in/x", "yuki/test_out/x"),
    ("yuki/test_in/y", "yuki/test_in/y.in", "yuki/test_out/y.in"),
    ("yuki/test_in/z.dat", "yuki/test_in/z.dat", "yuki/test_out/z.dat"),
    ("coci/x.in.1a", "coci/x.in.1a", "coci/x.out.1a"),
    ("coci/x.dummy.in.1", "coci/x.dummy.in.1", "coci/x.dummy.out.1"),
    ("coci/x.in1", "coci/x.in1", "coci/x.ou1"),
    ("just/in/x", "just/in/x.in", "just/in/x.ans"),
    ("just/out/x", "just/out/x.in", "just/out/x.ans"),
    ("just/out/01", "just/out/01", "just/out/01.a"),
]


class SetScenario(Scenario):
    def put(self, name, text=INPUT):
        self.write(name, gzip.compress(text.encode()) if name.lower().endswith(".gz") else text)

    def put_layouts(self, layouts=LAYOUTS):
        for _, given, expected in layouts:
            self.put(f"s/{given}")
            self.put(f"s/{expected}", ANSWER)

    def rows(self, *arguments, **options):
        lines = self.gridbatch("list", *arguments, **options).out.split("\n")[:-1]
        return [tuple(line.split("\t")) for line in lines]

    def names(self, *arguments, **options):
        return [row[0] for row in self.rows(*arguments, **options)]


class Layouts(SetScenario):
    def test_all_mixed_in_one_tree(self):
        self.put_layouts()
        self.assertCountEqual(self.rows("s"), [(n, f"s/{i}", f"s/{e}") for n, i, e in LAYOUTS])
        self.assertEqual(self.statuses("verify", "s"), {name: "ok" for name, _, _ in LAYOUTS})

    def test_outputs_of_every_layout_can_be_judged(self):
        self.put_layouts()
        self.gridbatch("run", "s", "-o", "o")
        self.write("o/coci/x.in1.out", "OOO\nOOO\nOOO\n")
        statuses = self.statuses("verify", "s", "--outputs", "o", "--only", "coci/*", status=1)
        self.assertEqual(
            statuses, {"coci/x.dummy.in.1": "ok", "coci/x.in1": "wrong", "coci/x.in.1a": "ok"}
        )

    def test_a_single_file_finds_its_expected_file(self):
        layouts = [row for row in LAYOUTS if "deep" not in row[0]]
        self.put_layouts(layouts)
        for name, given, expected in layouts:
            row = (name.split("/")[-1], f"s/{given}", f"s/{expected}")
            self.assertEqual(self.rows(f"s/{given}"), [row])

    def test_a_file_given_outright_is_a_case_whatever_its_name(self):
        self.put("case.dat")
        self.put(".hidden.in")
        self.put("..in")
        self.assertEqual(self.names("case.dat", ".hidden.in", "..in"), ["..in", ".hidden", "case.dat"])

    def test_a_shell_pattern_may_match_the_expected_files_too(self):
        self.write_case("1")
        self.write_case("2")
        statuses = self.statuses("verify", "1.ans", "1.in", "2.ans", "2.in", "./2.in")
        self.assertEqual(statuses, {"1": "ok", "2": "ok"})

    def test_update_follows_the_layout(self):
        usual = "kattis/x editor/a.in editor/a_in editor/a editor/input polygon/tests/01 cms/input1"
        usual += " rank/input/input00 atcoder/in/x library/in/x yuki/test_in/x yuki/test_in/y"
        usual += " coci/x.in.1a coci/x.in1"
        layouts = [row for row in LAYOUTS if row[0] in usual.split()]
        layouts.append(("packed/x", "packed/x.in.gz", "packed/x.ans.gz"))
        for _, given, _ in layouts:
            self.put(f"s/{given}")
        self.gridbatch("run", "s", "--update")
        self.assertCountEqual(self.rows("s"), [(n, f"s/{i}", f"s/{e}") for n, i, e in layouts])
        self.gridbatch("verify", "s")

    def test_update_follows_the_neighbours(self):
        for name in "a/1.in a/2.in a/3.in b/1.in.gz b/2.in.gz b/3.in c/1.in in/1.in in/2.in".split():
            self.put(f"s/{name}")
        for name in "a/2.out b/1.sol in/2.ok.gz".split():
            self.put(f"s/{name}", ANSWER)
        self.gridbatch("run", "s", "--update")
        expected = "a/1.out a/2.out a/3.out b/1.sol b/2.sol b/3.sol c/1.sol in/1.ok.gz in/2.ok.gz"
        self.assertEqual([row[2][2:] for row in self.rows("s")], expected.split())


class WhatCounts(SetScenario):
    def test_unmarked_files_count_if_they_start_like_a_case(self):
        self.put("s/plain.txt")
        self.put("s/bare", ISLANDS[0])
        self.put("s/packed.txt.gz")
        self.put("s/titled.txt", "Sample Input 1\r\n\r\n2\r\n2\r\nw b\r\nb w\r\n")
        self.write("s/wide.txt", INPUT.encode("utf-16"))
        self.put("s/empty.in", "")
        others = ["README.txt", "Makefile", "numbers.txt", "input_format.txt", "libgrid.a"]
        for name in others:
            self.put(f"s/{name}", "1 2\nWhat a case looks like.\n")
        self.put("s/copy.bak")
        self.assertEqual(self.names("s"), ["bare", "empty", "packed", "plain", "titled", "wide"])
        result = self.gridbatch("run", "s", "-v", status=1)
        self.assertIn("6 other files left out", result.out)
        for name in others:
            self.assertIn(f"s/{name}", result.out + result.err)

    def test_folders_that_hold_no_cases(self):
        self.write_case("s/1")
        for folder in ".git __MACOSX a/.b".split():
            self.write_case(f"s/{folder}/2")
        self.write_case("s/._1")
        self.assertEqual(self.statuses("run", "s", "--verify", "-o", "s/o", "--force"), {"1": "ok"})

    def test_the_folders_for_validators_are_special_only_in_a_package(self):
        for folder in "invalid_input", "valid_output", "secret/invalid_moves":
            self.write_case(f"s/p/data/{folder}/1")
        self.assertEqual(len(self.statuses("verify", "s")), 3)
        self.write("s/p/problem.yaml", "")
        self.assertEqual(self.statuses("verify", "s"), {"p/data/secret/invalid_moves/1": "ok"})
        self.assertEqual(self.statuses("verify", "s/p"), {"data/secret/invalid_moves/1": "ok"})

    def test_an_earlier_runs_outputs_are_no_lost_inputs(self):
        self.write_case("a/1")
        self.gridbatch("run", ".")
        result = self.gridbatch("verify", ".")
        self.assertNotIn("left out", result.out)

    def test_the_set_as_its_own_output_directory(self):
        layouts = [row for row in LAYOUTS if row[2] != row[0] + ".out" and row[0] != "upper/x"]
        self.put_layouts(layouts)
        before = self.names("s")
        self.gridbatch("run", "s", "-o", "s", "--force")
        self.assertEqual(self.statuses("verify", "s"), dict.fromkeys(before, "ok"))

    def test_lost_inputs(self):
        self.put_layouts()
        lost = "kattis/x editor/input polygon/tests/01 rank/input/input00 atcoder/in/x library/in/x"
        lost = (lost + " yuki/test_in/x coci/x.in1 coci/x.in.1a").split()
        for name, given, _ in LAYOUTS:
            if name in lost:
                (self.dir / "s" / given).unlink()
        self.put("s/kattis/x.out", ANSWER)
        statuses = self.statuses("verify", "s", status=1)
        self.assertEqual(statuses, {n: "missing" if n in lost else "ok" for n, _, _ in LAYOUTS})
        self.assertEqual(len(self.statuses("run", "s")), len(LAYOUTS) - len(lost))

    def test_programs_and_notes_beside_the_cases(self):
        self.write_case("s/main")
        self.put("s/main.txt", "Why this case is hard.\n")
        for name in "main", "a.out":
            shutil.copy("/bin/true", self.dir / "s" / name)
        self.assertEqual(self.statuses("verify", "s"), {"main": "ok"})

    def test_no_cases(self):
        self.put("s/notes.md")
        self.assertIn("s/notes.md", self.gridbatch("list", "s", status=2).err)
        self.assertIn("absent: cannot read", self.gridbatch("list", "absent", status=2).err)


class Conflicts(SetScenario):
    def assert_error(self, *files):
        case = self.cases("verify", "s", status=1)["a"]
        self.assertEqual(case["status"], "error")
        for name in files:
            self.assertIn(name, case["message"])
        self.assertIn(files[0], self.gridbatch("list", "s", status=1).err)

    def test_two_inputs(self):
        self.write_case("s/a")
        self.put("s/a.in.gz")
        self.assert_error("s/a.in and", "s/a.in.gz")

    def test_an_unmarked_second_input(self):
        self.write_case("s/a")
        self.put("s/a.txt")
        self.assert_error("s/a.in", "s/a.txt")

    def test_expected_files_that_differ(self):
        self.write_case("s/a")
        self.put("s/a.ans.gz", ANSWER.replace("\n", " \r\n"))
        self.put("s/a.out", "somebody's output\n")
        self.assertEqual(self.statuses("verify", "s"), {"a": "ok"})
        self.put("s/a.sol", "OOO\nOO.\nO.O\n")
        self.assert_error("s/a.ans", "s/a.sol", "line 3")


class Names(SetScenario):
    def test_natural_order(self):
        names = ["01", "1", "1/a", "1a", "2", "10", "99999999999999999999999", "a/2", "a-1", "b9c"]
        for name in names:
            self.put(f"s/{name}.in")
        self.assertEqual(self.names("s"), names)

    def test_odd_names_stay_exact_unless_they_do_harm(self):
        exact = ["with space", "섬 1", os.fsdecode(b"caf\xe9"), "back\\slash", "-dash", "big [1]"]
        for name in [*exact, "tab\tand\nline", "\x1b[2J"]:
            self.write_case(f"s/{name}")
        self.assertCountEqual(self.names("s"), [*exact, "tab\\tand\\nline", "\\x1b[2J"])
        self.assertEqual(self.names("s", "--only", "big [1]"), ["big [1]"])
        self.gridbatch("run", "s", "--verify", "-o", "o")
        self.assertEqual({self.read(f"o/{name}.out") for name in exact}, {ANSWER})

    def test_several_sets(self):
        for folder in "x/a/tests", "x/b/tests", "mytests", "other":
            self.write_case(f"{folder}/1")
        self.assertEqual(
            self.names("x/a/tests", "x/b/tests/", "./mytests", "x/../other", "other"),
            ["a/tests/1", "b/tests/1", "mytests/1", "other/1"],
        )
        self.assertEqual(self.names("other/1.in", "mytests/1.in"), ["mytests/1", "other/1"])
        self.assertEqual(self.names("other", "other/."), ["1"])

    def test_only_and_exclude(self):
        for name in "sample/1", "secret/1", "secret/big/2":
            self.write_case(f"s/{name}")
        self.assertEqual(self.names("s", "--only", "secret*"), ["secret/1", "secret/big/2"])
        chosen = self.names("s", "--only", "*2", "--only", "*1", "--exclude", "se*/1")
        self.assertEqual(chosen, ["sample/1", "secret/big/2"])
        self.assertIn("--only", self.gridbatch("list", "s", "--only", "z", status=2).err)


class OddFiles(SetScenario):
    def test_links_are_followed_and_loops_cut(self):
        self.write_case("s/a/1")
        self.write_case("elsewhere/2")
        links = {"b": "a", "c": "../elsewhere", "a/back": "..", "up": "..", "self": "self"}
        links |= {"3.in": "a/1.in", "3.ans": "a/1.ans", "gone.in": "nowhere"}
        for name, target in links.items():
            (self.dir / "s" / name).symlink_to(target)
        statuses = self.statuses("verify", "s", status=1)
        self.assertEqual(statuses, {"3": "ok", "a/1": "ok", "b/1": "ok", "c/2": "ok", "gone": "error", "self": "error"})

    def test_fifos_and_devices_never_block(self):
        self.write_case("s/1")
        self.put("s/3.in")
        for name in "2.in", "3.ans", "4.txt", "5.in.gz":
            os.mkfifo(self.dir / "s" / name)
        (self.dir / "s/6.in").symlink_to("/dev/zero")
        statuses = self.statuses("verify", "s", status=1, timeout=60)
        self.assertEqual(statuses, {"1": "ok", **dict.fromkeys("2356", "error")})

    def test_unreadable_files_and_folders(self):
        for name in "1", "2", "locked/3", "shut/4":
            self.write_case(f"s/{name}")
        self.put("s/5.txt")
        for name, mode in {"2.in": 0, "5.txt": 0, "locked": 0, "shut": 0o444}.items():
            (self.dir / "s" / name).chmod(mode)
        self.dir.chmod(0o755)
        shutil.copy(GRIDBATCH, self.dir)
        user = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
        options = {"executable": self.dir / "gridbatch", **user}
        statuses = self.statuses("verify", "s", status=1, **options)
        self.assertEqual(statuses, {"1": "ok", **dict.fromkeys(["2", "5", "locked", "shut/4"], "error")})
        self.assertEqual(self.names("s", "--only", "locked/3", status=1, **options), ["locked"])
        self.assertEqual(self.names("s", "--only", "[l1]*", "--exclude", "locked/*", **options), ["1"])

    def test_a_closed_pipe_ends_the_list(self):
        self.write_case("s/1")
        reader, writer = os.pipe()
        os.close(reader)
        result = subprocess.run(
            [GRIDBATCH, "list", self.dir / "s"], stdout=writer, stderr=subprocess.PIPE, timeout=60
        )
        os.close(writer)
        self.assertEqual(result.returncode, 2)


class NamedLayouts(Scenario):
    def test_pairs_are_verified_and_updated(self):
        rules = ["--pair=*.dat:*.res", "--pair=I.*:O.*", "--pair=tasks/*:results/*"]
        layouts = {"g/1.dat": "g/1.res", "I.2": "O.2", "tasks/3": "results/3", "4.in": "4.ans"}
        for source in layouts:
            self.write(f"s/{source}", BOMBERMAN[0])
        self.write("s/I.2~", BOMBERMAN[0])
        self.gridbatch("run", "s", "--update", *rules)
        self.assertEqual({self.read(f"s/{name}") for name in layouts.values()}, {BOMBERMAN[1]})
        self.write("s/O.2", BOMBERMAN[1].replace(".", "O"))
        self.write("s/5.res", BOMBERMAN[1])
        self.assertEqual(self.statuses("verify", "s", *rules, status=1),
                         {"4": "ok", "5.res": "missing", "I.2": "wrong", "g/1.dat": "ok", "tasks/3": "ok"})
        self.assertEqual(self.statuses("verify", "s/g/1.dat", *rules), {"1.dat": "ok"})
        self.assertIn("one * each", self.gridbatch("verify", "s", "--pair=a:b", status=2).err)


if __name__ == "__main__":
    main()

"""What the build makes beside the command: the libraries, the man page and the completion."""

import re
import shutil
import subprocess
import unittest

from harness import BUILD, ROOT, Scenario, main

MAN_PAGE = BUILD / "share" / "gridbatch.1"


def output_of(*command):
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert not result.stderr, result.stderr
    return result.stdout


class Libraries(unittest.TestCase):
    """A name may be added to exports.txt, but none removed while the soname stays."""

    exports = (ROOT / "src/api/exports.txt").read_text().split()

    def test_the_header_declares_the_exports(self):
        header = (ROOT / "include/gridbatch/gridbatch.h").read_text()
        self.assertCountEqual(re.findall(r"^GRIDBATCH_API [^(]*?(\w+)\(", header, re.M), self.exports)

    def test_nothing_else_is_global(self):
        for library, option in ("libgridbatch.so", "--dynamic"), ("libgridbatch.a", "--extern-only"):
            symbols = output_of("nm", "--defined-only", option, BUILD / "lib" / library)
            self.assertCountEqual(re.findall(r"^\w+ \w (\S+)$", symbols, re.M), self.exports, library)

    def test_the_soname_and_no_library_of_the_command_alone(self):
        dynamic = output_of("readelf", "--dynamic", BUILD / "lib/libgridbatch.so")
        self.assertRegex(dynamic, r"SONAME.*\[libgridbatch\.so\.0\]")
        self.assertNotRegex(dynamic, "png|jansson")


class Manuals(Scenario):
    def commands(self):
        return re.findall(r"^  (\w+)  ", self.gridbatch("--help").out.split("Examples")[0], re.M)

    def options(self, command):
        return re.findall(r"^  (?:-\w,|   ) (--[\w-]+)", self.gridbatch(command, "-h").out, re.M)

    def complete(self, *words):
        """The words that are offered, after what is left to readline."""
        script = """compopt() { echo "($2)"; }; source "$1"; COMP_WORDS=(gridbatch "${@:2}")
                    COMP_CWORD=$(($# - 1)); _gridbatch; echo "${COMPREPLY[@]}" """
        return output_of("bash", "-c", script, "bash", BUILD / "share/gridbatch.bash", *words).split()

    def test_the_man_page_has_each_commands_options(self):
        source = MAN_PAGE.read_text().replace("\\-", "-")
        sections = dict(re.findall(r"^\.SS gridbatch (\w+)(.*?)^\.EE", source, re.M | re.S))
        self.assertEqual(list(sections), self.commands())
        for command, section in sections.items():
            self.assertCountEqual(re.findall(r"\\fB(--[\w-]+)", section), self.options(command))

    @unittest.skipUnless(shutil.which("groff"), "needs groff")
    def test_the_man_page_prints_examples_as_typed(self):
        text = output_of("groff", "-man", "-ww", "-Tutf8", "-P-cbou", MAN_PAGE)
        for command in self.commands():
            for example in self.gridbatch(command, "-h").out.split("Examples:\n")[1].splitlines():
                self.assertIn(example, text)

    def test_completion_offers_what_help_lists(self):
        self.assertEqual(self.complete(""), [*self.commands(), "--help", "--version"])
        for command in self.commands():
            self.assertEqual(self.complete(command, "--"), self.options(command))

    def test_completion_of_values(self):
        for words, expected in [
            (["help", "ve"], ["verify"]),
            (["gen", "isl"], ["islands"]),
            (["gen", "islands", "--kind", "spi"], ["spiral"]),
            (["validate", "-p", "b"], ["bomberman", "bomberman-large"]),
            (["run", "--color", "=", "a"], ["auto", "always"]),
            (["run", "--color", "="], ["auto", "always", "never"]),
            (["run", "--jobs", ""], []),
            (["run", "--gzip", ""], ["(default)"]),
            (["run", "-o", ""], ["(dirnames)"]),
            (["show", "-o", ""], ["(default)"]),
            (["judge", "s", "--", "mapfil"], ["(default)", "mapfile"]),
            (["judge", "s", "--", "./a.out", "--"], ["(default)"]),
            (["nonsense", ""], []),
        ]:
            self.assertEqual(self.complete(*words), expected, words)


if __name__ == "__main__":
    main()

"""Uses every command of the first release, and prints what a script may rely on, a fact to a line.

Usage, in an empty directory: script.py GRIDBATCH EXAMPLES WRONG_PROGRAMS
"""

import csv
import gzip
import hashlib
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

GRIDBATCH, EXAMPLES, PROGRAMS = sys.argv[1:]
STEPS = """
    gen islands -o made --kind random --size 20x30 --count 2 --density 0.6 --seed 4
    gen bomberman -o made --kind checker --size 9x9 --steps 5 --gzip
    gen bomberman -o made --kind checker --size 9x9 --steps 5 --gzip
    list set.zip
    solve set/islands/sample-1.in
    validate set/bomberman --report validate.json
    run set -o out --verify -j 2 --report run.html --report run.xml
    run set -o out --resume --report resume.json
    run set -o shards --shard 1/2 --repeat 2 --report shard-1.json
    run set -o shards --shard 2/2 --repeat 2 --report shard-2.json
    run set.zip -o packed --gzip --only 'whiten/*' --exclude '*sample*' --sync
    run nothing
    report shard-1.json shard-2.json --report merged.json
    report shard-1.json
    verify set --outputs out --report verify.json
    verify faulty --report faulty.json --report faulty.csv --report faulty.xml
    compare verify.json verify.json --fail-slower 10
    compare verify.json faulty.json
    check faulty/wrong.in faulty/wrong.ans
    check --protocol cms set/whiten/sample-1.in set/whiten/sample-1.ans out/whiten/sample-1.out
    show faulty/wrong.in faulty/wrong.ans -o wrong.png
    run faulty --update --only 'w*' --only lone --report update.json
    judge set/bomberman -t 60 --report judge.json -- ./wrong_bomberman corner-blasts
    judge set/whiten -p whiten -t 60 --expect wrong -- ./wrong_whiten corners-flip
    judge set/islands -t 60 --compare tokens -e 0.1 -- ./wrong_islands right
    stress islands -o found -t 60 --seconds 60 --seed 2 -- ./wrong_islands four-directions
    stress islands -o found -t 60 --seconds 60 -- ./wrong_islands shared-lake-is-safe
    stress bomberman -o found -t 60 --seconds 60 --seed 7 -- ./wrong_bomberman odd-is-three
    stress whiten -o found -t 60 --seconds 60 -- ./wrong_whiten thin-is-edge
    info
"""


def gridbatch(*words):
    return subprocess.run([GRIDBATCH, *words], capture_output=True, text=True)


def set_up():
    for path in [*Path(EXAMPLES).glob("*/sample-1.*"), *Path(EXAMPLES).glob("*/corner*")]:
        Path("set", path.parent.name).mkdir(parents=True, exist_ok=True)
        shutil.copy(path, Path("set", path.parent.name))
    shutil.make_archive("set", "zip", "set")
    for program in Path(PROGRAMS).glob("wrong_*"):
        shutil.copy(program, ".")
    Path("faulty").mkdir()
    for name, text in ("wrong.in", "1 2 5\n.O\n"), ("wrong.ans", ".O\n"), ("lone.in", "1 1\n#\n"), ("cut.in", "2 2\n#.\n"):
        Path("faulty", name).write_text(text)


def fields(value, path):
    if isinstance(value, dict):
        return {field for key, item in value.items() for field in fields(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {field for item in value for field in fields(item, f"{path}[]")}
    return {f"{path} is {type(value).__name__}"}


def print_options():
    for command in re.findall(r"^  (\w+)  ", gridbatch("--help").stdout.split("Examples")[0], re.M):
        for option in re.findall(r"^  (?:    )?((?:-\w, )?--[\w-]+)", gridbatch(command, "-h").stdout, re.M):
            print(command, "takes", option)


def print_steps():
    for number, step in enumerate(STEPS.strip().splitlines()):
        words = shlex.split(step)
        result = gridbatch(*words)
        print(f"step {number}, {words[0]}: status", result.returncode)
        if words[0] in ("list", "solve", "check"):
            print(f"step {number} prints", repr(result.stdout))


def print_files():
    for path in sorted(Path().rglob("*")):
        if path.parts[0] != "set" and {".in", ".ans", ".out"} & set(path.suffixes):
            content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            print(path, hashlib.sha256(content).hexdigest()[:12])


def print_reports():
    found = set()
    for path in sorted(Path().glob("*.json")):
        report = json.loads(path.read_text())
        found |= fields(report, "report")
        for case in report["cases"]:
            print(path, *(case[key] for key in ("name", "status", "problem", "rows", "cols", "input_id")))
    print(*sorted(found), sep="\n")
    with open("faulty.csv", newline="") as table:
        for place, column in enumerate(next(csv.reader(table))):
            print("column", place, "is", column)
    for test in ElementTree.parse("faulty.xml").iter("testcase"):
        print("JUnit", test.get("classname"), test.get("name"), *(f"{child.tag} {child.get('type')}" for child in test))


set_up()
print_options()
print_steps()
print_files()
print_reports()

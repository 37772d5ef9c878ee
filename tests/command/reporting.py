"""What the tests of reports share."""

import copy
import json

from harness import ROOT

STORED = ROOT / "testdata" / "reports"

# Each would do harm, or be lost, in some format. A name cannot hold "//".
HOSTILE_NAMES = [
    'quote"s, and; commas',
    "<b>x</script><img src=x onerror=alert(1)><!--",
    "]]>&amp;",
    "=1+1",
    "'=1+1",
    "@sum",
    "-2",
    "line\nbreak\r\ttab",
    "\x1b[31mred\x07\x7f",
    "\x9b2J \u202eright-to-left \uffff",
    "back\\slash",
    "섬 🏝",
    "caf\udce9",
    "caf\udce8",
]


def spelled(name):
    """A name as every format but JSON shows it."""

    def spell(character):
        code = ord(character)
        if character in "\n\r\t":
            return repr(character)[1:-1]
        if code < 0x20 or code == 0x7F or 0xDC80 <= code <= 0xDCFF:
            return f"\\x{code & 0xFF:02x}"
        return f"\\u{code:04x}" if character in "\x9b\u202e\uffff" else character

    return "".join(map(spell, name))


def write_hostile_set(scenario):
    """Every case is invalid, so that its name is in a message too."""
    for name in HOSTILE_NAMES:
        scenario.write_case(f"set/{name}", ("1 2 3\n.0\n", "..\n"))


def stored(name):
    return json.loads((STORED / f"{name}.json").read_text())


def report_of_times(times_ns, **top):
    """A report of one ok case for each time."""
    report = copy.deepcopy(stored("resume")) | top
    model = report["cases"][-1] | {"message": ""}
    report["cases"] = [
        model | {"name": f"case-{at}", "total_ns": round(ns)} for at, ns in enumerate(times_ns)
    ]
    return report

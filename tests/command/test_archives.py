"""Sets that come as archives, and files in the compressions that are read."""

import bz2
import gzip
import io
import lzma
import os
import resource
import struct
import subprocess
import tarfile
import zipfile
import zlib

from harness import BOMBERMAN, GRIDBATCH, Scenario, flipped, main

INPUT, ANSWER = (text.encode() for text in BOMBERMAN)
MEMBERS = {
    "data/1.in": INPUT,
    "data/1.ans": ANSWER,
    "data/섬.in.gz": gzip.compress(INPUT),
    "data/섬.out": ANSWER,
    "input/input00.txt": INPUT,
    "output/output00.txt": ANSWER,
    "__MACOSX/data/._1.in": b"\0",
    "README.txt": b"Hello\n",
}
FINE = {"data/1": "ok", "data/섬": "ok", "input/input00": "ok"}


def zip_of(members, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def tar_of(members, layout=tarfile.PAX_FORMAT):
    """A member is its content, or a type and a link's target."""
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w", format=layout) as archive:
        for name, content in members.items():
            header = tarfile.TarInfo(name)
            if isinstance(content, tuple):
                (header.type, header.linkname), content = content, b""
            header.size = len(content)
            archive.addfile(header, io.BytesIO(content))
    return stream.getvalue()


def zstd(content, *options):
    return subprocess.check_output(["zstd", "-q", *options], input=content)


PACKERS = {".gz": gzip.compress, ".zst": zstd, ".xz": lzma.compress, ".bz2": bz2.compress}


def link(target):
    return tarfile.SYMTYPE, target


class Archives(Scenario):
    def gridbatch(self, *arguments, **options):
        """Whatever happens, the scratch directory is cleared away."""
        scratch = self.dir / "scratch"
        scratch.mkdir(exist_ok=True)
        env = {"TMPDIR": str(scratch), "LC_ALL": "C"}
        result = super().gridbatch(*arguments, env=env, **options)
        self.assertEqual(os.listdir(scratch), [])
        return result

    def without_scratch(self, *arguments, **options):
        return super().gridbatch(*arguments, env={"TMPDIR": "/gone"}, **options)

    def assert_refused(self, name, content, cause):
        self.write(name, content)
        self.assertRegex(self.gridbatch("verify", name, status=2).err, f"{name}: .*{cause}")

    def test_each_format(self):
        archives = {
            "s.zip": zip_of(MEMBERS),
            "S.ZIP": zip_of(MEMBERS, zipfile.ZIP_STORED),
            "bzip2.zip": zip_of(MEMBERS, zipfile.ZIP_BZIP2),
            "lzma.zip": zip_of(MEMBERS, zipfile.ZIP_LZMA),
            "s.tar": tar_of(MEMBERS, tarfile.GNU_FORMAT),
            **{f"s.tar{ending}": pack(tar_of(MEMBERS)) for ending, pack in PACKERS.items()},
            "s.tgz": gzip.compress(tar_of({f"./{name}": text for name, text in MEMBERS.items()})),
        }
        for name, content in archives.items():
            with self.subTest(name):
                self.write(name, content)
                self.assertEqual(self.statuses("run", name, "--verify", "-o", f"{name}.o"), FINE)
                self.assertEqual(self.read(f"{name}.o/data/섬.out"), BOMBERMAN[1])
                first = self.gridbatch("list", name).out.splitlines()[0]
                self.assertEqual(first, f"data/1\t{name}/data/1.in\t{name}/data/1.ans")

    def test_messages_name_the_member(self):
        self.write("s.zip", zip_of({"1.in": b"1 2 3\n.x\n"}))
        self.assertIn("s.zip/1.in:2:2", self.cases("run", "s.zip", status=1)["1"]["message"])

    def test_several_archives(self):
        for name in "a.zip", "b.zip":
            self.write(name, zip_of({"1.in": INPUT, "1.ans": ANSWER}))
        self.assertEqual(self.statuses("verify", "a.zip", "b.zip"), {"a.zip/1": "ok", "b.zip/1": "ok"})

    def test_archives_inside_a_folder_are_searched_when_asked(self):
        self.write_case("s/a/1")
        self.write("s/a/b.zip", zip_of({"1.in": INPUT, "1.ans": ANSWER, "inner.zip": zip_of(MEMBERS)}))
        self.write("s/c.tar.xz", lzma.compress(tar_of({"d/1.in": INPUT, "d/1.ans": b"wrong"})))
        self.write("s/empty.zip", zip_of({}))
        self.assertEqual(self.statuses("verify", "s"), {"a/1": "ok"})
        self.assertEqual(self.statuses("verify", "s", "--archives", status=1),
                         {"a/1": "ok", "a/b.zip/1": "ok", "c.tar.xz/d/1": "wrong"})
        self.assertEqual(self.statuses("run", "s", "--archives", "--only=c.*/1"), {"c.tar.xz/d/1": "ok"})
        self.assertEqual(self.read("gridbatch-out/c.tar.xz/d/1.out"), BOMBERMAN[1])
        before = (self.dir / "s/a/b.zip").read_bytes()
        os.symlink("s/a/b.zip", self.dir / "r.json")
        self.gridbatch("verify", "s", "--archives", "--report=r.json", status=2)
        self.assertEqual((self.dir / "s/a/b.zip").read_bytes(), before)
        self.write("s/cut.zip", before[:-30])
        self.assertRegex(self.gridbatch("verify", "s", "--archives", status=2).err, "s/cut.zip: .*damaged")
        self.gridbatch("verify", "s", "--archives", "--exclude=cut.zip", "--exclude=c.tar.xz/*")

    def test_many_archives_need_few_descriptors(self):
        for number in range(60):
            self.write(f"s/{number}.zip", zip_of({"1.in": INPUT, "1.ans": ANSWER}))
        few = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))}
        self.assertEqual(list(self.statuses("verify", "s", "--archives", "-j2", **few).values()), ["ok"] * 60)

    def test_an_archive_cannot_be_updated(self):
        self.write("s.zip", zip_of({"1.in": INPUT}))
        self.assertIn("archive", self.gridbatch("run", "s.zip", "--update", status=2).err)

    def test_an_old_style_name_is_kept_as_its_bytes(self):
        """The second byte of the Japanese one is a backslash."""
        for word in "예제".encode("cp949"), "表".encode("shift_jis"), "功".encode("big5"), b"caf\xe9":
            mark = "@" * len(word)
            content = zip_of({f"win\\{mark}.in": INPUT, f"win\\{mark}.ans": b"wrong"})
            self.write("s.zip", content.replace(mark.encode() + b".", word + b"."))
            self.assertEqual(self.gridbatch("list", "s.zip").stdout.split(b"\t")[0], b"win/" + word)
            self.assertEqual(list(self.statuses("verify", "s.zip", status=1).values()), ["wrong"])

    def test_a_tar_name_is_kept_as_its_bytes(self):
        for layout in tarfile.GNU_FORMAT, tarfile.PAX_FORMAT:
            for word in "表".encode("shift_jis"), b"caf\xe9" * 40:
                name = word.decode(errors="surrogateescape")
                self.write("s.tar", tar_of({f"{name}.in": INPUT, f"{name}.ans": ANSWER}, layout))
                self.assertEqual(self.gridbatch("list", "s.tar").stdout.split(b"\t")[0], word)
                self.gridbatch("verify", "s.tar")

    def test_the_unicode_beside_an_old_style_name_is_used(self):
        with zipfile.ZipFile(self.dir / "s.zip", "w") as archive:
            member, field = zipfile.ZipInfo("_.in"), struct.pack("<BI", 1, zlib.crc32(b"_.in")) + "섬.in".encode()
            member.extra = struct.pack("<HH", 0x7075, len(field)) + field
            archive.writestr(member, INPUT)
        self.assertEqual(self.statuses("run", "s.zip"), {"섬": "ok"})

    def test_a_comment_may_be_of_any_length(self):
        for size in 1, 20000, 65535:
            self.write("s.zip", zip_of(MEMBERS)[:-2] + struct.pack("<H", size) + b"c" * size)
            self.assertEqual(self.statuses("verify", "s.zip"), FINE)

    def test_a_zip_as_other_programs_write_it(self):
        """Into a pipe, so that sizes follow the data; with links; with a zip stored as its last member."""
        self.write_case("s/a/1")
        os.symlink("a", self.dir / "s/b")
        self.write("s/z.zip", zip_of(MEMBERS))
        for options in ["-"], ["-y0", "s.zip"], ["-yZbzip2", "s.zip"], ["-y", "-fz", "s.zip"]:
            (self.dir / "s.zip").unlink(missing_ok=True)
            piped = subprocess.check_output(["zip", "-qr", *options, "s/a", "s/b", "s/z.zip"], cwd=self.dir)
            if piped:
                self.write("s.zip", piped)
            self.assertEqual(self.statuses("verify", "s.zip"), {"s/a/1": "ok", "s/b/1": "ok"})

    def test_links_within_the_archive(self):
        members = {"a/1.in": INPUT, "a/1.ans": ANSWER, "b": link("a"), "a/loop": link("..")}
        members |= {"c/2.in": link("../b/1.in"), "c/2.ans": (tarfile.LNKTYPE, "a/1.ans")}
        members |= {"self.in": link("self.in"), "pipe.in": (tarfile.FIFOTYPE, "")}
        self.write("s.tar", tar_of(members))
        self.assertEqual(
            self.statuses("verify", "s.tar", status=1),
            {"a/1": "ok", "b/1": "ok", "c/2": "ok", "self": "error", "pipe": "error"},
        )

    def test_no_name_or_link_leads_outside(self):
        outside = self.write("outside/1.in", INPUT)
        members = {"../../up.in": INPUT, f"{self.dir}/outside/abs.in": INPUT}
        members |= {"door": link(str(outside.parent)), "door/through.in": INPUT}
        members |= {"peek.in": link(str(outside)), "climb.in": link("../../outside/1.in")}
        self.write("s.tar", tar_of(members))
        statuses = self.statuses("run", "s.tar", "-o", "a/b/o", status=1)
        inside = dict.fromkeys(["up", f"{self.dir}/outside/abs"[1:], "door/through"], "ok")
        self.assertEqual(statuses, {**inside, **dict.fromkeys(["peek", "climb", "door"], "error")})
        files = [path for path in self.dir.rglob("*") if path.is_file()]
        elsewhere = [path for path in files if not path.is_relative_to(self.dir / "a/b/o")]
        self.assertCountEqual(elsewhere, [outside, self.dir / "s.tar"])

    def test_a_member_that_comes_again_replaces_the_earlier_one(self):
        for early, late, status in (b"other\n", ANSWER, "ok"), (ANSWER, b"other\n", "wrong"):
            self.write("s.tar", tar_of({"1.in": b"", "1.ans": early, "./1.in": INPUT, "./1.ans": late}))
            self.assertEqual(self.statuses("verify", "s.tar", status=None), {"1": status})

    def test_a_hard_link_keeps_what_its_target_held_then(self):
        self.write_case("s/1", (INPUT, "wrong"))
        self.write("s/2.in", INPUT)
        os.link(self.dir / "s/1.ans", self.dir / "s/2.ans")
        with tarfile.open(self.dir / "s.tar", "w") as archive:
            archive.add(self.dir / "s", "s")
            archive.add(self.write("new", ANSWER), "s/1.ans")
        self.assertEqual(self.statuses("verify", "s.tar", status=1), {"s/1": "ok", "s/2": "wrong"})

    def test_a_member_of_nothing_but_a_hole_keeps_its_length(self):
        self.write_case("s/1", ("", ""))
        os.truncate(self.dir / "s/1.ans", 1 << 20)
        subprocess.run(["tar", "cSf", "s.tar", "s"], cwd=self.dir, check=True)
        self.assertEqual(self.statuses("judge", "s.tar", "--", "true", status=1), {"s/1": "wrong"})

    def test_data_before_or_after_an_archive_is_damage(self):
        tar, zipped = tar_of(MEMBERS), zip_of(MEMBERS)
        for name, joined in [("s.tar", tar + tar), ("s.tar", tar + bytes(1 << 18) + b"x"),
                             ("s.tgz", gzip.compress(tar) * 2), ("s.tar", tar + zipped),
                             ("s.zip", zipped + zipped), ("s.zip", zipped + zip_of({"2.in": INPUT})),
                             ("s.zip", zip_of({"2.in": INPUT}) + zip_of({"3.in": INPUT})),
                             ("s.zip", zipped + b"more")]:
            self.write(name, joined)
            self.assertIn("two archives", self.gridbatch("verify", name, status=2).err)
        for name, padded in ("s.tar", tar.ljust(1 << 18, b"\0")), ("s.zip", zipped + bytes(5000)):
            self.write(name, padded)
            self.assertEqual(self.statuses("verify", name), FINE)

    def test_zeros_that_fill_no_record_are_an_unfinished_download(self):
        good = {"1.in": INPUT, "1.ans": ANSWER}
        for lost in 30_000, 300_000:
            whole = tar_of({**good, "2.in": INPUT, "2.ans": b"x" * lost})
            with tarfile.open(fileobj=io.BytesIO(whole)) as archive:
                self.write("s.tar", whole[:archive.getmember("2.in").offset].ljust(len(whole), b"\0"))
            self.assertIn("cut short", self.gridbatch("verify", "s.tar", status=2).err)
        for name, content in good.items():
            self.write(f"s/{name}", content)
        for blocks in 1, 20, 64, 2048:
            subprocess.run(["tar", "cf", "s.tar", f"-b{blocks}", "s"], cwd=self.dir, check=True)
            self.assertEqual(self.statuses("verify", "s.tar"), {"s/1": "ok"})

    def test_a_zip_without_members_is_not_called_damaged(self):
        self.write("none.zip", zip_of({}))
        self.assertIn("no cases found", self.gridbatch("verify", "none.zip", status=2).err)

    def test_damage(self):
        stored = zip_of(MEMBERS, zipfile.ZIP_STORED)
        plain = tar_of(MEMBERS, tarfile.GNU_FORMAT)
        packed = gzip.compress(plain + bytes(1 << 20))
        archives = {
            "checksum.zip": flipped(stored, stored.index(INPUT) + 7),
            "cut.zip": stored[:-40],
            "directory.zip": flipped(stored, stored.index(b"PK\1\2") + 32, 46 + len("data/1.ans")),
            "header.tar": flipped(plain, 1024),
            "cut.tar": plain[:520],
            "cut-between.tar": plain[:2048],
            "checksum.tar.gz": flipped(packed, -6),
            **{f"cut.tar{ending}": pack(plain)[:-3] for ending, pack in PACKERS.items()},
            **{f"last.tar{ending}": flipped(pack(plain), -2) for ending, pack in PACKERS.items()},
            "unfilled.tar": plain[:2048] + bytes(2 << 20),
            "attributes.tar": flipped(tar_of({"섬.in": INPUT, "섬.ans": ANSWER}), 512, 0x40),
            "page.zip": b"<html>Not found</html>\n",
            "empty.zip": b"",
        }
        for name, content in archives.items():
            with self.subTest(name):
                self.assert_refused(name, content, "damaged")

    def test_a_zip_or_a_plain_tar_needs_no_scratch_directory(self):
        self.write("s.tar", tar_of(MEMBERS))
        with zipfile.ZipFile(self.dir / "s.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in MEMBERS.items():
                with archive.open(name, "w", force_zip64=True) as member:
                    member.write(content)
        self.assertEqual(self.without_scratch("verify", "s.zip", "s.tar", "-q").err, "")

    def test_a_member_is_checked_if_it_is_read_at_all(self):
        """Even where its start settles the matter: a wrong answer, or a file that is no case."""
        tail = b"\n" * 400000
        members = {"1.in": INPUT, "1.ans": ANSWER, "2.in": INPUT, "2.ans": b"?" + ANSWER + tail}
        for method in zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED, zipfile.ZIP_BZIP2:
            for name, content in ("2.ans", members["2.ans"]), ("2.in", INPUT + tail), ("3.txt", b"note" + tail):
                crc = zlib.crc32(content).to_bytes(4, "little")
                self.assert_refused("s.zip", zip_of({**members, name: content}, method).replace(crc, b"bad!"),
                                    f"damaged.*{name}")
                if name != "3.txt":
                    self.gridbatch("list", "s.zip")
                    self.gridbatch("verify", "s.zip", "--only=1")

    def test_no_flipped_bit_in_a_zip_passes_with_other_cases(self):
        content = zip_of({"1.in": INPUT, "1.ans": ANSWER, "2.in": INPUT, "2.ans": b"wrong"})
        for at in range(0, len(content), 3):
            self.write("s.zip", flipped(content, at, 1 << at % 8))
            done = subprocess.run([GRIDBATCH, "verify", self.dir / "s.zip"], capture_output=True, check=False)
            self.assertIn(done.returncode, (1, 2), at)

    def test_a_damaged_name_hides_no_case(self):
        content = zip_of({"1.in": INPUT, "2.in": b"invalid"})
        self.assert_refused("s.zip", flipped(content, content.rindex(b"2.in") + 3), "damaged")

    def test_a_zip_has_the_same_cases_as_a_tar(self):
        members = {**MEMBERS, "./a//b/../c.in": INPUT, "empty.in": b"", "unmarked.txt": INPUT}
        self.write("s.zip", zip_of({**members, "d.in/": b""}))
        self.write("s.tar", tar_of({**members, "d.in": (tarfile.DIRTYPE, "")}))
        for share in [], ["--shard=1/2"]:
            self.assertEqual(self.gridbatch("list", "s.zip", *share).out.replace("s.zip", "s.tar"),
                             self.gridbatch("list", "s.tar", *share).out)

    def test_encrypted(self):
        content = zip_of({"1.in": INPUT})
        flags = content.index(b"PK\1\2") + 8
        self.assert_refused("s.zip", flipped(flipped(content, 6), flags), "encrypted")

    def test_a_zip_may_start_with_a_program(self):
        with zipfile.ZipFile(self.write("s.zip", b"#!/bin/sh\n"), "a") as archive:
            for name, content in MEMBERS.items():
                archive.writestr(name, content)
        self.assertEqual(self.statuses("verify", "s.zip"), FINE)

    def test_another_format(self):
        self.assert_refused("s.7z", b"7z", "unpack it first")

    def test_too_large(self):
        header = tarfile.TarInfo("1.in")
        header.size = 17 << 30
        self.assert_refused("s.tgz", gzip.compress(header.tobuf(tarfile.GNU_FORMAT) + bytes(4096)), "16 GiB")

    def test_a_sparse_member_counts_as_what_it_unpacks_to(self):
        for name in "s/1.in", "s/2.in":
            os.truncate(self.write(name, INPUT), 9 << 30)
        subprocess.run(["tar", "cSf", "s.tar", "s"], cwd=self.dir, check=True)
        self.assertIn("16 GiB", self.gridbatch("verify", "s.tar", status=2).err)

    def test_a_sparse_member_has_its_holes(self):
        with self.write("s/1.in", "start").open("r+b") as file:
            file.seek(1 << 20)
            file.write(b"middle")
            file.truncate(3 << 20)
        self.write("s/1.ans", (self.dir / "s/1.in").read_bytes())
        for layout in "gnu", "posix":
            subprocess.run(["tar", "cSf", "s.tar", f"--format={layout}", "s"], cwd=self.dir, check=True)
            self.assertLess((self.dir / "s.tar").stat().st_size, 4 << 20)
            self.gridbatch("judge", "s.tar", "--compare=exact", "--", "cat")

    def test_no_room_to_unpack(self):
        self.write("s.tgz", gzip.compress(tar_of({"1.in": INPUT + b"\n" * 100000})))
        result = self.gridbatch(
            "verify",
            "s.tgz",
            status=2,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        )
        self.assertIn("TMPDIR", result.err)

    def test_only_the_chosen_members_are_unpacked(self):
        """There is room for one case. Names that do not tell are settled by the start that is kept."""
        big = INPUT + b"\n" * 100000
        members = {"a/1.in": big, "a/1.ans": ANSWER, "b/1.in": big, "b/1.ans": b"wrong", "in/2.txt": big,
                   "out/2.txt": ANSWER, "unmarked.txt": big, "notes.txt": b"notes\n" * 50000, "c.in": link("b/1.in"),
                   "c.ans": (tarfile.LNKTYPE, "a/1.ans")}
        self.write("s.tgz", gzip.compress(tar_of(members)))
        names = [line.split("\t")[0] for line in self.without_scratch("list", "s.tgz").out.splitlines()]
        self.assertEqual(names, ["a/1", "b/1", "c", "in/2", "unmarked"])
        room = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (150000, 150000))}
        for choice, expected in [(["--only=a/*"], {"a/1": "ok"}), (["--only=b/1"], {"b/1": "wrong"}),
                                 (["--only=in/2"], {"in/2": "ok"}), (["--only=c"], {"c": "ok"}),
                                 (["--only=unm*"], {"unmarked": "missing"}),
                                 (["--exclude=[b-z]*"], {"a/1": "ok"})]:
            self.assertEqual(self.statuses("verify", "s.tgz", *choice, status=None, **room), expected)

    def test_a_member_that_waits_can_be_read_all_the_same(self):
        """What tells whether this is a case lies past the start that is kept."""
        self.write("s.tgz", gzip.compress(tar_of({"wide.txt": b" " * 70000 + INPUT, "1.in": INPUT})))
        self.write("s/wide.txt", b" " * 70000 + INPUT)
        self.write("s/1.in", INPUT)
        self.assertEqual(self.gridbatch("list", "s.tgz").out.replace("s.tgz", "s"), self.gridbatch("list", "s").out)

    def test_what_is_hidden_or_only_looked_past_is_not_unpacked(self):
        big = INPUT + b"\n" * 200000
        room = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (150000, 150000))}
        self.write("s.tgz", gzip.compress(tar_of({".git/pack": big, "1.in": INPUT, "1.ans": ANSWER})))
        self.assertEqual(self.statuses("verify", "s.tgz", **room), {"1": "ok"})
        self.write("s.tgz", gzip.compress(tar_of({"wide.txt": b" " * 70000 + INPUT, "1.in": big})))
        self.gridbatch("list", "s.tgz", **room)

    def test_listing_sees_damage_in_a_compressed_tar(self):
        self.write("s.tgz", flipped(gzip.compress(tar_of(MEMBERS)), -6))
        for arguments in ["list"], ["verify", "--only=data/1"]:
            self.assertIn("damaged", self.gridbatch(*arguments, "s.tgz", status=2).err)


class Compression(Scenario):
    def test_cases_and_expected_files(self):
        for ending, pack in PACKERS.items():
            self.write(f"s/{ending[1:]}.in{ending}", pack(INPUT[:5]) + pack(INPUT[5:]))
            self.write(f"s/{ending[1:]}.ans{ending}", pack(ANSWER))
            self.write(f"s/unnamed-{ending[1:]}.in", pack(INPUT))
            self.write(f"s/unnamed-{ending[1:]}.ans", pack(b"wrong"))
            self.assertEqual(self.gridbatch("solve", input=pack(INPUT)).stdout, ANSWER)
        names = [ending[1:] for ending in PACKERS]
        self.assertEqual(self.statuses("verify", "s", status=1),
                         {**dict.fromkeys(names, "ok"), **{f"unnamed-{name}": "wrong" for name in names}})

    def test_no_damage_passes(self):
        """The first stream holds the right answer, so losing the second in silence would pass."""
        checkers = {".zst": "zstd", ".xz": "xz", ".bz2": "bzip2"}
        for ending, checker in checkers.items():
            first, second = PACKERS[ending](ANSWER), PACKERS[ending](b"wrong")
            spoiled = [(first + second)[:size] for size in range(len(first + second)) if size != len(first)]
            spoiled += [first + flipped(second, at, 1 << at % 8) for at in range(len(second))]
            spoiled += [first[:-2] + b"??", first + b"more"]
            for number, content in enumerate(spoiled):
                self.write(f"s/{checker}{number}.in", INPUT)
                self.write(f"s/{checker}{number}.ans{ending}", content)
        statuses = self.statuses("verify", "s", status=1)
        self.assertGreater(len(statuses), 300)
        self.assertEqual([name for name, status in statuses.items() if status not in ("wrong", "error")], [])

    def test_a_damaged_case_is_never_left_out(self):
        """Only its content says that such a file is a case, and bzip2 gives nonsense before its checksum."""
        case = b"40 40 3\n" + b"".join(bytes(b".O"[row * col % 7 == 1] for col in range(40)) + b"\n" for row in range(40))
        for ending, pack in PACKERS.items():
            packed = pack(case)
            for number, content in enumerate([packed[:size] for size in range(12)] +
                                             [flipped(packed, at) for at in range(len(packed))]):
                self.write(f"s/{ending[1:]}{number}.txt{ending}", content)
        self.assertEqual(len(self.statuses("run", "s", status=1)), len(os.listdir(self.dir / "s")))

    def test_a_file_that_has_lost_its_sign_is_not_taken_for_plain(self):
        for ending, pack in PACKERS.items():
            for name, content in ("empty", b""), ("cut", pack(INPUT)[:1]), ("spoiled", flipped(pack(INPUT), 0)):
                self.write(f"s/{name}-{ending[1:]}.in{ending}", content)
                self.write(f"s/{name}-{ending[1:]}.ans", "kept\n")
                self.write(f"t/{name}-{ending[1:]}.in", "")
                self.write(f"t/{name}-{ending[1:]}.ans{ending}", content)
        for arguments in ["run", "s", "--update", "--no-sandbox", "--", "wc"], ["judge", "t", "--no-sandbox", "--", "cat"]:
            for case in self.cases(*arguments, status=1).values():
                self.assertIn("damaged or cut short", case["message"])
        self.assertEqual({file.read_text() for file in self.dir.glob("s/*.ans")}, {"kept\n"})

    def test_text_under_the_name_of_a_compression_is_plain(self):
        for ending in PACKERS:
            self.write(f"s/{ending[1:]}.in{ending}", INPUT)
            self.write(f"s/{ending[1:]}.ans{ending}", ANSWER.decode().encode("utf-16"))
        self.assertEqual(set(self.statuses("verify", "s").values()), {"ok"})

    def test_zstd_frames_to_skip_and_long_windows(self):
        for first in 0x50, 0x5e:
            self.assertEqual(self.gridbatch("solve", input=bytes([first]) + b"*M\x18\2\0\0\0ab" + zstd(INPUT)).stdout, ANSWER)
        self.assertIn("without --long", self.gridbatch("solve", input=zstd(INPUT, "--long=28"), status=2).err)

    def test_the_budget_counts_the_compressor(self):
        for name in "123":
            self.write(f"s/{name}.in", b"900 900 3\n" + (b".O." * 300 + b"\n") * 900)
            self.write(f"s/{name}.ans.xz", b"")
        cases = sorted(self.report("run", "s", "--update", "-j3", "--memory-budget=150")["cases"], key=lambda case: case["start_ns"])
        for earlier, later in zip(cases, cases[1:]):
            self.assertLessEqual(earlier["start_ns"] + earlier["total_ns"], later["start_ns"])

    def test_update_keeps_the_compression(self):
        unpackers = {".gz": gzip.decompress, ".zst": lambda content: zstd(content, "-d"),
                     ".xz": lzma.decompress, ".bz2": bz2.decompress}
        stale = ANSWER.replace(b".", b"O")
        for ending, pack in PACKERS.items():
            files = {f"named.ans{ending}": pack(stale), "unnamed.ans": pack(stale), f"empty.ans{ending}": b""}
            for name, content in files.items():
                self.write(f"{ending[1:]}/{name.split('.')[0]}.in", INPUT)
                self.write(f"{ending[1:]}/{name}", content)
            self.write(f"{ending[1:]}/other/new.in{ending}", pack(INPUT))
            self.gridbatch("run", ending[1:], "--update")
            for name in *files, f"other/new.ans{ending}":
                self.assertEqual(unpackers[ending]((self.dir / ending[1:] / name).read_bytes()), ANSWER, name)
            for damaged in pack(stale)[:3], flipped(pack(stale), 0):
                file = self.write(f"{ending[1:]}/named.ans{ending}", damaged)
                self.gridbatch("run", ending[1:], "--update", "-pbomberman")
                self.assertEqual(unpackers[ending](file.read_bytes()), ANSWER)
        written = (self.dir / "zst/named.ans.zst").read_bytes()
        self.write("zst/named.ans.zst", flipped(written, written.index(ANSWER)))
        self.assertIn("damaged", self.cases("verify", "zst", status=1)["named"]["message"])


if __name__ == "__main__":
    main()

"""Sharing a set among processes, by hand and under real launchers on this machine."""

import gzip
import json
import os
import random
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import BOMBERMAN, GRIDBATCH, ROOT, Scenario, main

# These tests may themselves be run under a launcher.
for variable in list(os.environ):
    if variable.startswith(("SLURM_", "PMI_", "OMPI_COMM_", "OMP_NUM_THREADS")):
        del os.environ[variable]

# Nothing but this machine: no remote shell, and no interface but the loopback.
MPIRUN = ["mpirun", "--host", "localhost:3", "--oversubscribe", "--mca", "plm", "isolated"]
MPIRUN += ["--mca", "oob_tcp_if_include", "lo", "--mca", "btl", "self,vader"]
MPIRUN += ["--allow-run-as-root"] if os.geteuid() == 0 else []


def needs(program):
    """CI must run these tests, so there a missing program fails them."""
    return unittest.skipUnless(shutil.which(program) or os.environ.get("CI"), f"needs {program}")


def array(task, first, last, count, step=1):
    values = {"ID": task, "MIN": first, "MAX": last, "COUNT": count, "STEP": step}
    return {f"SLURM_ARRAY_TASK_{name}": str(value) for name, value in values.items()}


def bomberman(side, rng):
    rows = ("".join(rng.choices(".O", k=side)) + "\n" for _ in range(side))
    return f"{side} {side} 3\n" + "".join(rows)


class ShardScenario(Scenario):
    def share(self, shard, *arguments, **options):
        result = self.gridbatch("list", "--shard", shard, *(arguments or ["s"]), **options)
        return [line.split("\t")[0] for line in result.out.splitlines()]

    def outputs(self, folder):
        root = self.dir / folder
        return {path.relative_to(root): path.read_bytes() for path in root.rglob("*.out")}

    def merged(self, folder, **options):
        reports = sorted((self.dir / folder).glob("report-*-of-*.json"))
        return self.cases("report", *reports, **options)


class Shares(ShardScenario):
    def test_disjoint_complete_and_balanced_in_any_listing_order(self):
        rng = random.Random(1)
        texts = {f"{i % 7}/{i}": bomberman(int(300 / (i + 4) ** 0.6), rng) for i in range(200)}
        for folder, names in ("s", list(texts)), ("elsewhere/t", list(texts)[::-1]):
            for name in names:
                text = texts[name].encode()
                packed = name.endswith("1")
                self.write(f"{folder}/{name}.in{'.gz' * packed}", gzip.compress(text) if packed else text)
        for count in 2, 3, 8:
            shares = [self.share(f"{index}/{count}") for index in range(1, count + 1)]
            self.assertCountEqual(sum(shares, []), texts)
            sizes = [sum(len(texts[name]) for name in share) for share in shares]
            self.assertLess(max(sizes), 1.1 * min(sizes))
            self.assertEqual(self.share(f"2/{count}", self.dir / "elsewhere/t"), shares[1])

    def test_shards_agree_while_others_write(self):
        inputs = ["{}.in", "{}.txt", "input{}.txt", "in/{}.txt", "t/{}", "x.in.{}"]
        rng = random.Random(2)
        for options in ["-o", "s"], ["-o", "s/new/o"], ["--update"]:
            with self.subTest(options):
                shutil.rmtree(self.dir / "s", ignore_errors=True)
                for i in range(24):
                    self.write("s/" + inputs[i % 6].format(i), bomberman(3 + i, rng))
                shares = [self.share(f"{index}/3") for index in (1, 2, 3)]
                reports = [self.report("run", "s", "--shard", f"{i}/3", *options) for i in (1, 2, 3)]
                self.assertEqual([[case["name"] for case in r["cases"]] for r in reports], shares)
                identities = {json.dumps({**r["shard"], "index": 0}) for r in reports}
                self.assertEqual(len(identities), 1)

    def test_a_lost_input_belongs_to_one_shard(self):
        for name in range(9):
            self.write_case(f"s/{name}")
        (self.dir / "s/4.in").unlink()
        found = [self.statuses("verify", "s", "--shard", f"{i}/3", status=None) for i in (1, 2, 3)]
        self.assertEqual([share["4"] for share in found if "4" in share], ["missing"])
        self.assertEqual(sum(map(len, found)), 9)

    def test_an_empty_share_is_no_error(self):
        self.write_case("s/1")
        for index in 1, 2:
            self.gridbatch("run", "s", "-o", "o", "--shard", f"{index}/2")
        self.assertEqual(list(self.merged("o")), ["1"])

    def test_shards_of_a_changed_set_do_not_merge(self):
        self.write_case("s/1")
        for changed in "s/1.in", "s/2.in":
            self.gridbatch("run", "s", "-o", "o", "--shard", "1/2")
            self.write(changed, BOMBERMAN[0].replace("OO.", "O.O"))
            self.gridbatch("run", "s", "-o", "o", "--shard", "2/2")
            self.merged("o", status=1)

    def merge_halves(self, command, first, second, between=lambda: None):
        """The status of merging two shards that each passed."""
        self.gridbatch(command, "s", "--shard=1/2", "--report=1.json", *first)
        between()
        self.gridbatch(command, "s", "--shard=2/2", "--report=2.json", *second)
        return self.gridbatch("report", "1.json", "2.json", status=None).returncode

    def test_shards_that_compared_in_other_ways_do_not_merge(self):
        for name in "12":
            self.write_case(f"s/{name}", ("1 1 1\n.\n", ".\n"))
        for first, second in (("--compare=kattis -e 0.5", "--compare=kattis"),
                              ("--compare=kattis -e 0.5", "--compare=kattis -e 0.1"),
                              ("-p bomberman --compare=lines", "-p bomberman")):
            with self.subTest(first=first, second=second):
                first, second = (f"{options} -- tail -n 1".split() for options in (first, second))
                self.assertEqual(self.merge_halves("judge", first, first), 0)
                self.assertEqual(self.merge_halves("judge", first, second), 1)

    def test_nor_those_of_a_package_whose_flags_have_changed(self):
        self.write("s/problem.yaml", "name: Echo\n")
        for group in "ab":
            self.write_case(f"s/data/secret/{group}/1", ("1\n", "1\n"))
        flags = self.write("s/data/secret/a/testdata.yaml", "output_validator_flags: float_tolerance 0.5\n")
        program = "-t", "5", "--", "cat"
        self.assertEqual(self.merge_halves("judge", program, program), 0)
        self.assertEqual(self.merge_halves("judge", program, program, flags.unlink), 1)

    def test_nor_those_between_which_a_run_failed(self):
        self.write_case("s/1")
        self.write_case("s/2")
        self.gridbatch("run", "s", "-o", "o")
        options = ["--outputs=o"]
        self.assertEqual(self.merge_halves("verify", options, options), 0)
        self.assertEqual(self.merge_halves("verify", options, options, lambda: self.gridbatch(
            "run", "s", "-o", "o", "--only=1", "--", "false", status=1)), 1)

    def test_bad_fractions(self):
        self.write_case("s/1")
        for text in "0/2", "3/2", "1", "1/", "a/b", "-1/2", "1/2/3", "1/0", "1/4294967297":
            self.assertIn("--shard", self.gridbatch("list", "s", f"--shard={text}", status=2).err)


class Auto(ShardScenario):
    def setUp(self):
        super().setUp()
        for name in range(5):
            self.write_case(f"s/{name}")

    def test_each_launchers_variables(self):
        step = {"SLURM_PROCID": "1", "SLURM_STEP_NUM_TASKS": "2", "SLURM_NTASKS": "9"}
        batch = {"SLURM_PROCID": "0", "SLURM_NTASKS": "4"}
        for env, expected in [
            ({"OMPI_COMM_WORLD_RANK": "2", "OMPI_COMM_WORLD_SIZE": "3"}, (3, 3)),
            ({"PMI_RANK": "0", "PMI_SIZE": "4"}, (1, 4)),
            (step, (2, 2)),
            ({**step, "OMPI_COMM_WORLD_RANK": "4", "OMPI_COMM_WORLD_SIZE": "8"}, (5, 8)),
            ({**batch, **array(0, 0, 3, 4)}, (1, 4)),
            (array(7, 5, 8, 4), (3, 4)),
            (array(20, 10, 30, 5, step=5), (3, 5)),
            ({**step, **array(2, 1, 3, 3)}, (4, 6)),
        ]:
            shard = self.report("verify", "s", "--shard", "auto", env=env)["shard"]
            self.assertEqual((shard["index"], shard["count"]), expected, env)

    def test_refusals(self):
        for env, cause in [
            ({}, "found no rank"),
            ({"SLURM_PROCID": "0", "SLURM_NTASKS": "4"}, "found no rank"),
            (array(2, 1, 7, 3), "gaps"),
            ({"SLURM_ARRAY_TASK_ID": "1"}, "SLURM_ARRAY_TASK_MIN is not set"),
            ({"PMI_RANK": "4", "PMI_SIZE": "4"}, "PMI_RANK is not below"),
            ({"PMI_RANK": "x", "PMI_SIZE": "4"}, "not a number"),
        ]:
            self.assertIn(cause, self.gridbatch("list", "s", "--shard", "auto", env=env, status=2).err)

    def test_the_array_script(self):
        for task in 1, 2, 3:
            env = {**os.environ, **array(task, 1, 3, 3), "SLURM_CPUS_PER_TASK": "3"}
            subprocess.run(
                [ROOT / "examples/slurm-array.sh", "s", "o", "--verify", "-q"],
                cwd=self.dir,
                env={**env, "GRIDBATCH": GRIDBATCH},
                check=True,
            )
        self.assertEqual(set(self.outputs("o").values()), {BOMBERMAN[1].encode()})
        self.assertEqual(list(self.merged("o")), list("01234"))
        self.assertEqual(json.loads(self.read("o/report-2-of-3.json"))["machine"]["threads"], 3)


class Launchers(ShardScenario):
    RUN = [GRIDBATCH, "run", "s", "-o", "o", "--verify", "-q"]

    def setUp(self):
        super().setUp()
        rng = random.Random(3)
        for i in range(60):
            self.write(f"s/{i}.in", bomberman(200 + i, rng))
        self.gridbatch("run", "s", "--update")
        self.single = self.statuses("run", "s", "-o", "single", "--verify")

    def launch(self, command):
        env = {**os.environ, "PARALLEL_HOME": str(self.dir), "TMPDIR": str(self.dir)}
        launcher = subprocess.Popen(
            command,
            cwd=self.dir,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self.addCleanup(launcher.communicate)
        self.addCleanup(launcher.terminate)
        return launcher

    def finish(self, launcher, status=0):
        said = launcher.communicate(timeout=200)[0].decode()
        self.assertEqual(launcher.returncode, status, said)

    def assert_like_a_single_run(self):
        cases = self.merged("o")
        self.assertEqual({name: case["status"] for name, case in cases.items()}, self.single)
        self.assertEqual(self.outputs("o"), self.outputs("single"))
        return cases

    def wait_for(self, condition):
        deadline = time.monotonic() + 200
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.005)

    def kill_one_and_resume(self, launcher, shard, rank, failed_status):
        """The second rank goes slowly, and is killed once it has done some and the others all."""
        slowly = 'echo $$ > victim; exec "$@" -j 1 --repeat 300'
        script = f'if [ {rank} = 2 ]; then {slowly}; else exec "$@"; fi'
        process = self.launch(launcher(["sh", "-c", script, "sh", *self.RUN, "--shard", shard]))
        share, out = self.share("2/3"), self.dir / "o"
        self.wait_for(lambda: sum((out / f"{name}.out").exists() for name in share) >= 2)
        victim = int(self.read("victim"))
        self.assertIn(b"--repeat", Path(f"/proc/{victim}/cmdline").read_bytes())
        os.kill(victim, signal.SIGSTOP)
        try:
            self.wait_for(lambda: len(list(out.glob("report-*.json"))) == 2)
        finally:
            os.kill(victim, signal.SIGKILL)
        self.finish(process, failed_status)
        self.merged("o", status=1)

        self.finish(self.launch(launcher([*self.RUN, "--shard", shard, "--resume"])))
        cases = self.assert_like_a_single_run()
        redone = {name for name, case in cases.items() if not case.get("reused")}
        self.assertTrue(set() < redone < set(share), redone)

    @staticmethod
    def mpirun(command):
        return [*MPIRUN, "--bind-to", "none", "-n", "3", *command]

    @staticmethod
    def parallel(command):
        return ["parallel", "--plain", "--quote", "-j", "3", *command, ":::", "1", "2", "3"]

    @needs("mpirun")
    def test_mpirun(self):
        self.finish(self.launch(self.mpirun([*self.RUN, "--shard", "auto"])))
        self.assert_like_a_single_run()

    @needs("mpirun")
    def test_mpirun_with_a_rank_killed(self):
        self.kill_one_and_resume(self.mpirun, "auto", "$((OMPI_COMM_WORLD_RANK + 1))", 137)

    @needs("mpirun")
    def test_a_bound_rank_takes_only_its_own_cpu(self):
        binding = ["--use-hwthread-cpus", "--bind-to", "hwthread", "-n", "1"]
        self.finish(self.launch([*MPIRUN, *binding, *self.RUN, "--shard", "auto"]))
        self.assertEqual(json.loads(self.read("o/report-1-of-1.json"))["machine"]["threads"], 1)

    @needs("parallel")
    def test_parallel(self):
        self.finish(self.launch(self.parallel([*self.RUN, "--shard", "{}/3"])))
        self.assert_like_a_single_run()

    @needs("parallel")
    def test_parallel_with_a_job_killed(self):
        self.kill_one_and_resume(self.parallel, "{}/3", "{}", 1)


if __name__ == "__main__":
    main()

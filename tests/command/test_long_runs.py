"""Checkpoints and efil-mpi."""
import contextlib
import gzip
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from support import COMMAND, EFIL, ROOT, CommandTest, needs_posix

sys.path.append(str(ROOT / "bench"))
from checkpoint_file import read_jobs  # noqa: E402

EFIL_MPI = Path(EFIL).with_name("efil-mpi")
needs_mpi = unittest.skipUnless(EFIL_MPI.exists() and shutil.which("mpiexec.mpich"), "efil-mpi or MPICH is not here")
# Loopback and shared memory only. MPICH does not free all that it allocates.
MPI_ENVIRONMENT = {**os.environ, "UCX_TLS": "self,sm", "ASAN_OPTIONS": "detect_leaks=0"}
# Each costs a whole run, which is five times as long under the sanitizers.
KILLS = 3 if os.environ.get("EFIL_SANITIZE") else 10


def on_ranks(count):
    return ["mpiexec.mpich", "-launcher", "fork", "-hosts", "127.0.0.1", "-iface", "lo", "-n", count, EFIL_MPI]


def empty_tori(*sizes):
    return "".join(f"{rows} {columns}\n0\n" for rows, columns in sizes) + "0 0\n"


def ranks_of(launcher):
    """The efil-mpi processes that descend from a process."""
    with contextlib.suppress(OSError):
        if Path(f"/proc/{launcher}/comm").read_text() == "efil-mpi\n":
            yield launcher
        for child in Path(f"/proc/{launcher}/task/{launcher}/children").read_text().split():
            yield from ranks_of(int(child))


class LongRunTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.saved = self.folder / "saved"
        self.write("cases.in", empty_tori((5, 6), (7, 9), (4, 4), (6, 6)))
        self.write("long.in", empty_tori((8, 10)))

    def write_batch(self):
        chance = random.Random(2)
        header = "id,delta," + ",".join(f"start_{cell}" for cell in range(144))
        rows = [f"{row},1," + ",".join(chance.choices("01", (6, 1), k=144)) for row in range(200)]
        self.efil("step", "-o", "batch.csv", stdin="\n".join([header, *rows]))
        return ["back", "batch.csv", "--time", 100]

    def start(self, *command):
        process = subprocess.Popen(list(map(str, command)), cwd=self.folder, env=MPI_ENVIRONMENT, text=True,
                                   stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.communicate)
        self.addCleanup(process.terminate)
        return process

    def finish(self, process, status=0):
        output, errors = process.communicate(timeout=300)
        self.assertEqual(process.returncode, status, errors)
        return output, errors

    def finished_parts(self):
        """Each with the time that it took, in nanoseconds, which differs if it is done again."""
        jobs = read_jobs(self.saved) if self.saved.exists() else []
        return [(job.fingerprint, part.number, part.nanoseconds) for job in jobs for part in job.finished]

    def wait_for_a_saved_part(self, process):
        while not self.finished_parts():
            self.assertIsNone(process.poll())
            time.sleep(0.01)

    def assert_survives_kills(self, program, arguments, victims):
        chance, kills, start = random.Random(1), KILLS, time.monotonic()
        answer, _ = self.finish(self.start(*program, *arguments))
        duration = time.monotonic() - start
        arguments = [*arguments, "--checkpoint", self.saved]
        while kills:
            self.saved.unlink(missing_ok=True)
            process = self.start(*program, *arguments, "--threads", chance.randint(1, 3))
            moment = chance.uniform(0, duration)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=moment)
            with contextlib.suppress(IndexError, ProcessLookupError):
                if process.poll() is None:
                    os.kill(chance.choice(victims(process)), signal.SIGKILL)
            process.communicate(timeout=300)
            if process.returncode == 0:
                duration = (duration + moment) / 2
                continue
            kills -= 1
            before = self.finished_parts()
            self.assertEqual(self.efil(*arguments, "--threads", chance.randint(1, 3)), answer)
            after = self.finished_parts()
            self.assertEqual(after[:len(before)], before)
            self.assertEqual(len(after), sum(job.parts for job in read_jobs(self.saved)))


class Checkpoints(LongRunTest):
    def test_a_count_survives_kills(self):
        self.assert_survives_kills(COMMAND, ["count", "cases.in"], lambda process: [process.pid])

    def test_a_batch_survives_kills(self):
        self.assert_survives_kills(COMMAND, self.write_batch(), lambda process: [process.pid])

    @needs_posix
    def test_a_signal_saves(self):
        for number in signal.SIGINT, signal.SIGTERM:
            self.saved.unlink(missing_ok=True)
            process = self.start(*COMMAND, "count", "long.in", "--checkpoint", "saved", "--threads", 1)
            self.wait_for_a_saved_part(process)
            process.send_signal(number)
            output, errors = self.finish(process, -number)
            self.assertEqual(output, "")
            self.assertIn(f"saved holds {len(self.finished_parts())} of ", errors)

    def test_runs_under_a_time_limit_add_up(self):
        arguments, seconds = ["count", "cases.in", "--checkpoint", "saved", "--time"], 0.01
        self.run_efil(*arguments, seconds, status=3)
        while (process := self.start(*COMMAND, *arguments, seconds)).wait() == 3:
            seconds *= 1.5
        self.assertEqual(self.finish(process)[0], self.efil("count", "cases.in"))

    def test_a_lone_sweep_is_saved_as_it_goes(self):
        self.write("long.txt", "1200 8\n" + ("." * 8 + "\n") * 1200)
        arguments = ["count", "long.txt", "--threads", 1, "--checkpoint", "saved"]
        process = self.start(*COMMAND, *arguments)
        while not (self.saved.exists() and self.saved.read_bytes().startswith(b"efil checkpoint 3\n")):
            self.assertIsNone(process.poll())
            time.sleep(0.01)
        process.kill()
        process.wait()
        self.assertEqual([(job.parts, job.finished) for job in read_jobs(self.saved)], [(1, [])])
        self.assertEqual(self.efil(*arguments), self.efil("count", "long.txt"))

    def test_a_stopped_sweep_says_that_it_is_saved(self):
        self.write("long.txt", "9000 8\n" + ("." * 8 + "\n") * 9000)
        seconds = 0.05
        while not (self.saved.exists() and self.saved.read_bytes().startswith(b"efil checkpoint 3\n")):
            seconds *= 2
            errors = self.run_efil("count", "long.txt", "--checkpoint", "saved", "--time", seconds, status=3).stderr
        self.assertIn("saved holds the work so far", errors)

    def test_version_2_still_resumes(self):
        shutil.copy(ROOT / "tests" / "data" / "empty-4x3000.checkpoint", self.saved)
        self.assertTrue(self.saved.read_bytes().startswith(b"efil checkpoint 2\n"))
        board = "3000 4\n" + "....\n" * 3000
        self.assertEqual(self.efil("count", "--checkpoint", "saved", stdin=board), self.efil("count", stdin=board))

    def test_version_1_still_resumes(self):
        shutil.copy(ROOT / "tests" / "data" / "empty-7x7-torus.checkpoint", self.saved)
        before = self.finished_parts()
        self.assertTrue(0 < len(before) < read_jobs(self.saved)[0].parts)
        self.assertEqual(self.efil("count", "--checkpoint", "saved", stdin=empty_tori((7, 7))),
                         "Case 1: 894378757414 possible ancestors.\n")
        self.assertEqual(self.finished_parts()[:len(before)], before)

    def test_another_problem_is_refused(self):
        board = "5 6\n" + "..*...\n" * 5
        self.efil("count", "--checkpoint", "saved", stdin=board)
        content = self.saved.read_bytes()
        for other, options in [(board.replace("*", "."), []), (board, ["--rule", "B36/S23"]), (board, ["--torus"])]:
            self.assert_refused("saved: the checkpoint belongs to another problem", "count", "--checkpoint", "saved",
                                *options, stdin=other)
            self.assertEqual(self.saved.read_bytes(), content)

    def test_what_is_no_checkpoint_is_refused(self):
        self.assert_refused("cases.in: this is not a checkpoint", "count", "cases.in", "--checkpoint", "cases.in")
        self.assert_refused("must be a plain file", "count", "cases.in", "--checkpoint", ".")
        self.assert_refused("cannot write no/saved", "count", "long.in", "--checkpoint", "no/saved")
        self.assert_refused("the same file", "count", "cases.in", "--checkpoint", "saved", "-o", "saved")

    @needs_posix
    def test_a_full_disk_keeps_the_previous_checkpoint(self):
        self.efil("count", "--checkpoint", "saved", stdin=empty_tori((5, 6)))
        content, names = self.saved.read_bytes(), sorted(self.folder.iterdir())
        room = len(content) + 5
        result = self.run_efil("count", "cases.in", "--checkpoint", "saved", status=2,
                               preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
        self.assertRegex(result.stderr, "cannot write .*saved")
        self.assertEqual(self.saved.read_bytes(), content)
        self.assertEqual(sorted(self.folder.iterdir()), names)


@needs_mpi
class Cluster(LongRunTest):
    def assert_ranks_agree(self, *arguments):
        alone = self.run_efil(*arguments)
        for ranks in 1, 2, 5:
            self.assertEqual(self.finish(self.start(*on_ranks(ranks), *arguments)), (alone.stdout, alone.stderr))

    def test_counts_agree(self):
        self.write("cases.gz", gzip.compress((self.folder / "cases.in").read_bytes()))
        self.assert_ranks_agree("count", "cases.gz")

    def test_ranks_share_a_sweep(self):
        self.write("empty.txt", "11 11\n" + ("." * 11 + "\n") * 11)
        process = self.start(*on_ranks(2), "count", "empty.txt", "--plane", "--margin", 0, "--memory", "10M")
        self.assertEqual(self.finish(process)[0], "5530201631127973447\n")

    def test_batches_agree(self):
        self.assert_ranks_agree(*self.write_batch())

    def test_work_that_is_not_shared_is_printed_once(self):
        self.assert_ranks_agree("step", ROOT / "examples" / "kata.txt")
        self.assert_ranks_agree("count", "--help")

    def test_errors_are_printed_once(self):
        self.write("bad.in", "7 7\n0\n3 3\n1\n9 9\n")
        for arguments in ["count", "bad.in"], ["count", "absent"], ["cuont"]:
            alone = self.run_efil(*arguments, status=2)
            self.assertEqual(self.finish(self.start(*on_ranks(3), *arguments), 2), (alone.stdout, alone.stderr))

    def test_a_count_survives_the_death_of_a_rank(self):
        self.assert_survives_kills(on_ranks(2), ["count", "cases.in"], lambda job: list(ranks_of(job.pid)))

    def test_a_batch_survives_the_death_of_a_rank(self):
        self.assert_survives_kills(on_ranks(2), self.write_batch(), lambda job: list(ranks_of(job.pid)))

    def test_a_signal_to_the_launcher_saves(self):
        process = self.start(*on_ranks(3), "count", "long.in", "--checkpoint", "saved")
        self.wait_for_a_saved_part(process)
        process.terminate()
        # Once it has passed a signal on, MPICH's launcher now and then loses the ranks' exit code.
        output, errors = process.communicate(timeout=300)
        self.assertEqual(output, "")
        self.assertIn(f"saved holds {len(self.finished_parts())} of ", errors)

    def test_a_signal_to_the_ranks_gives_its_exit_code(self):
        process = self.start(*on_ranks(3), "count", "long.in", "--checkpoint", "saved")
        self.wait_for_a_saved_part(process)
        for rank in list(ranks_of(process.pid)):
            os.kill(rank, signal.SIGTERM)
        self.assertEqual(self.finish(process, 128 + signal.SIGTERM)[0], "")

    def test_a_time_limit_stops_every_rank(self):
        output, errors = self.finish(self.start(*on_ranks(3), "count", "long.in", "--time", 0.5), 3)
        self.assertEqual(output, "")
        self.assertEqual(errors.count("time limit"), 1)

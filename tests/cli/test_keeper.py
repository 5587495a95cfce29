"""Whatever befalls the recorder, the program runs on; and several processes make one run."""

import contextlib
import os
import pty
import resource
import signal
import subprocess
import time
from pathlib import Path

from cli.test_record import RecordTest, child_of, wait_until
from support import PROGRAM

# For each line of input it makes more events than the pipes hold, leaks 1000 bytes and answers.
# With an argument it forks a worker, and both allocate a little all the time.
SOURCE = r"""
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
void *volatile block;
void leak(void) { block = malloc(1000); }
int main(int count, char **words)
{
    pid_t worker = count > 1 ? fork() : 1;
    if (worker) printf("%d %d\n", getpid(), worker), fflush(stdout);
    while (count > 1) free(block = malloc(8)), usleep(1000);
    for (int line = 0; getchar() == '\n'; line++) {
        for (int i = 0; i < 80000; i++) free(block = malloc(1 + i % 999));
        leak();
        puts("done"), fflush(stdout);
    }
    return 7;
}
"""


def kill(pid):
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)


def has_pending_signal(pid):
    return int(Path(f"/proc/{pid}/status").read_text().partition("ShdPnd:")[2].split()[0], 16) != 0


class KeeperTest(RecordTest):
    def setUp(self):
        super().setUp()
        self.write("app.c", SOURCE)
        subprocess.run(["cc", "-o", "app", "app.c"], cwd=self.folder, check=True)

    def launch(self, *command, **options):
        """Starts a command that leads to the app, and learns the app's process ids."""
        streams = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        options = {"start_new_session": True, **streams, **options}
        self.process = subprocess.Popen(command, cwd=self.folder, bufsize=0, **options)
        self.addCleanup(self.process.__exit__, None, None, None)
        self.addCleanup(self.process.kill)
        self.app, self.worker = map(int, self.process.stdout.readline().split())
        self.addCleanup(kill, self.app)
        if self.worker > 1:
            self.addCleanup(kill, self.worker)
        return self.process

    def launch_recorded(self, *arguments, **options):
        return self.launch(PROGRAM, "record", "-o", "run", *arguments, "./app", **options)

    def assert_runs_on(self):
        self.process.stdin.write(b"\n")
        self.assertEqual(self.process.stdout.readline(), b"done\n")

    def finish(self):
        self.process.stdin.close()
        return self.process.wait(), self.process.stderr.read().decode()

    def is_closed(self, name="run.zst"):
        return subprocess.run(["zstd", "-tq", name], cwd=self.folder, capture_output=True).returncode == 0

    def assert_whole_with_one_leak(self):
        wait_until(self.is_closed)
        self.assertEqual(self.summary("run.zst")["warnings"], [])
        self.assertEqual(self.stacks("run.zst")["main;leak"], 1000)


class Started(KeeperTest):
    def test_it_is_recorded_to_its_end_after_a_hang_up_a_stop_and_a_kill(self):
        recorder = self.launch_recorded()
        recorder.send_signal(signal.SIGHUP)
        wait_until(lambda: not has_pending_signal(recorder.pid))
        recorder.send_signal(signal.SIGSTOP)
        self.assert_runs_on()
        recorder.kill()
        self.finish()
        self.assert_whole_with_one_leak()
        printed = subprocess.check_output(["heaptrack_print", "run.zst"], cwd=self.folder)
        self.assertIn(b"80000 calls to allocation functions", printed)

    def test_it_outlives_the_terminal(self):
        terminal, line = pty.openpty()
        name = os.ttyname(line)
        self.launch_recorded(preexec_fn=lambda: os.open(name, os.O_RDWR))
        os.close(line)
        os.close(terminal)
        self.assert_runs_on()
        self.assertEqual(self.finish()[0], 7)
        self.assert_whole_with_one_leak()

    def test_it_outlives_the_keeper(self):
        recorder = self.launch_recorded()
        kill(child_of(recorder.pid))
        self.assertEqual(recorder.wait(), 2)
        self.assert_runs_on()

    def test_it_outlives_a_full_disk(self):
        self.launch_recorded(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
        self.assert_runs_on()
        status, messages = self.finish()
        self.assertEqual(status, 2)
        self.assertIn("cannot write run.zst: File too large", messages)

    def test_it_outlives_an_interpreter_that_stalls_and_dies(self):
        keeper = child_of(self.launch_recorded().pid)
        children = Path(f"/proc/{keeper}/task/{keeper}/children").read_text().split()
        (interpreter,) = [int(pid) for pid in children if "heaptrack" in Path(f"/proc/{pid}/comm").read_text()]
        self.assert_runs_on()
        wait_until(lambda: "main" in self.stackdive("--metric", "allocations", "run.zst").text)
        for number in signal.SIGSTOP, signal.SIGKILL:
            os.kill(interpreter, number)
            self.assert_runs_on()
        self.assertEqual(self.finish()[0], 7)
        result = self.stackdive("check", "--max=leaked=1GB", "run.zst")
        self.assertEqual(result.status, 2)
        self.assertIn("interpreter died or stalled", result.messages)

    def test_after_the_duration_it_runs_on_and_the_trace_is_whole(self):
        recorder = self.launch_recorded("--duration", "300ms")
        while recorder.poll() is None:
            self.assert_runs_on()
            time.sleep(0.1)
        self.assert_runs_on()
        status, messages = self.finish()
        self.assertEqual(status, 0)
        self.assertIn(f"recording app (process {self.app}) into run.zst", messages)
        self.assertIn(f"app is still running, as process {self.app}", messages)
        self.succeed("check", "--max=leaked=1GB", "run.zst")


class Attached(KeeperTest):
    def attach(self, *arguments):
        recorder = self.start_recording("-p", str(self.app), *arguments)
        wait_until(lambda: list(self.folder.glob("run*.counters")) or recorder.poll() is not None)
        if recorder.poll() == 2 and os.geteuid() != 0:
            self.skipTest("this system does not let a user attach to a process")
        return recorder

    def clock(self, name):
        text = subprocess.run(["zstd", "-dcq", name], cwd=self.folder, capture_output=True).stdout
        return [int(line[2:], 16) for line in text.splitlines() if line.startswith(b"c ")]

    def ticks_after_the_events(self, name):
        text = subprocess.run(["zstd", "-dcq", name], cwd=self.folder, capture_output=True).stdout
        return text[max(text.rfind(b"\n+ "), text.rfind(b"\n- ")) :].count(b"\nc ")

    def test_it_is_detached_when_the_recorder_dies_and_a_second_clock_starts_anew(self):
        self.launch("./app")
        recorder = self.attach()
        self.assert_runs_on()
        recorder.kill()
        wait_until(self.is_closed)
        self.assertEqual(self.stacks("run.zst")["main;leak"], 1000)

        (self.folder / "run.counters").unlink()
        recorder = self.attach()
        self.assert_runs_on()
        recorder.terminate()
        recorder.send_signal(signal.SIGINT)
        self.assertEqual(recorder.wait(), 0)
        self.assertEqual((self.is_closed(), self.clock("run.zst")[0]), (True, 0))
        self.assert_runs_on()

    def test_a_master_and_its_worker_open_as_one_run(self):
        self.launch("./app", "forks")
        self.assertEqual(self.attach("--children", "--duration", "300ms").wait(), 0)
        names = [f"run.{pid}.zst" for pid in (self.app, self.worker)]
        self.assertEqual(min(self.clock(name)[0] for name in names), 0)
        self.succeed("check", "--max=leaked=1GB", *names)
        for pid, name in zip((self.app, self.worker), names):
            self.assertEqual(self.ticks_after_the_events(name), 0, "detaching passes for a pause")
            alone = self.totals(name)["allocations"]
            self.assertGreater(alone, 0)
            self.assertEqual(self.totals("--threads", str(pid), *names)["allocations"], alone)

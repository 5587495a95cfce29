"""Runs and times programs: batch commands, and the explorer on a pseudo-terminal."""

import ctypes
import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios
import time
from multiprocessing import Process
from typing import NamedTuple

ROWS, COLUMNS = 40, 120
PATIENCE_SECONDS = 120
# The explorer rests once it has written nothing and hardly run for this long. That is not counted.
QUIET_SECONDS = 0.25
RESTING_CPU_SHARE = 0.02
# Only the heap chart and the sparklines are drawn with these.
CHART_GLYPH = re.compile("|".join("▁▂▃▄▅▆▇").encode())


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


class Reply(NamedTuple):
    """Seconds from a key."""

    screen: float  # to the first one that is no progress line
    charts: float  # to the last that changes the heap chart or a sparkline, or else the first
    everything: float  # to the last byte, which may be the finding's


def reap(pid):
    """Waits for a child that must succeed; returns its CPU seconds and peak resident megabytes."""
    _, status, usage = os.wait4(pid, 0)
    if status != 0:
        raise RuntimeError(f"a measured program ended with {os.waitstatus_to_exitcode(status)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def run_batch(*command):
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    usage = reap(process.pid)
    process.returncode = 0
    return Run(time.perf_counter() - start, *usage)


def time_to_output(*command):
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.read(1)
        seconds = time.perf_counter() - start
        process.stdout.read()
    if process.returncode != 0:
        raise RuntimeError(f"{command} ended with {process.returncode}")
    return seconds


def run_apart(function, *arguments):
    """For work that takes much memory: a child's peak counts from its parent's size at the fork."""
    process = Process(target=function, args=arguments)
    process.start()
    process.join()
    if process.exitcode != 0:
        raise RuntimeError(f"{function.__name__} ended with {process.exitcode}")


class Explorer:
    """Starts the explorer and waits for its final tree. `run` is set when the block is left."""

    def __init__(self, *command, column_title=b"FUNCTION", quiet_seconds=QUIET_SECONDS, has_heap=True):
        self.command = command
        self.column_title = column_title
        self.has_heap = has_heap
        self.quiet_seconds = quiet_seconds

    def __enter__(self):
        environment = dict(os.environ, TERM="xterm-256color", LC_ALL="C.UTF-8")
        environment["XDG_CONFIG_HOME"] = environment["XDG_STATE_HOME"] = os.devnull
        start = time.perf_counter()
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            try:
                fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
                os.execve(self.command[0], self.command, environment)
            finally:
                os._exit(127)

        output = b""
        while self.column_title not in output:
            output += self._expect_output()
        self.seconds_to_first_tree = time.perf_counter() - start
        if b"PARTIAL" in output:
            self._await_final_tree(output)
        self.seconds_to_tree = time.perf_counter() - start
        for _ in self._read_until_rest():
            pass
        return self

    def __exit__(self, failure, *_):
        if failure:
            os.kill(self.pid, signal.SIGKILL)
            os.waitpid(self.pid, 0)
        else:
            # The first q may only close a panel.
            os.write(self.terminal, b"qq")
            self.run = Run(self.seconds_to_tree, *reap(self.pid))
        os.close(self.terminal)

    def press(self, keys):
        """Waits until the explorer rests again, so that no key meets the idle work of another."""
        start = time.perf_counter()
        os.write(self.terminal, keys.encode())
        output = self._expect_output()
        screen = charts = everything = time.perf_counter() - start
        for later in self._read_until_rest():
            everything = time.perf_counter() - start
            if CHART_GLYPH.search(later):
                charts = everything

        # Where a progress line ends cannot be told, so the next later figure stands in.
        if b"Working" in output:
            screen = charts = charts if charts > screen else everything
        return Reply(screen, charts, everything)

    def _await_final_tree(self, output):
        """A heap's finding line starts to look then. Elsewhere its key is held, and then refused."""
        if not self.has_heap:
            os.write(self.terminal, b">")
        while (b"Looking" if self.has_heap else b"finding") not in output:
            output += self._expect_output()

    def _read(self, seconds):
        is_ready = select.select([self.terminal], [], [], seconds)[0]
        try:
            return os.read(self.terminal, 1 << 16) if is_ready else b""
        except OSError:
            raise RuntimeError(f"the explorer ended early: {self.command}") from None

    def _expect_output(self):
        if output := self._read(PATIENCE_SECONDS):
            return output
        raise RuntimeError(f"the explorer does not answer: {self.command}")

    def _cpu_seconds(self):
        clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.pid, ctypes.byref(clock))
        return time.clock_gettime(clock.value)

    def _read_until_rest(self):
        while True:
            before = self._cpu_seconds()
            if output := self._read(self.quiet_seconds):
                yield output
            elif self._cpu_seconds() - before < RESTING_CPU_SHARE * self.quiet_seconds:
                return

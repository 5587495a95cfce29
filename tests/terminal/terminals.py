"""Terminals to run the explorer on. Nothing here sleeps for a guessed time."""

import fcntl
import os
import select
import shlex
import struct
import subprocess
import tempfile
import termios
import time

from support import PROGRAM, ProgramTest, environment, heaptrack

# Only there to turn a hang into a failure.
TIME_LIMIT = 30
POLL_SECONDS = 0.01

SHOP = """
    +5000 main at shop.c:30;audit at shop.c:18
    @10
    +3000 main at shop.c:31;report at shop.c:20;format_row at shop.c:9
    +2000 main at shop.c:32;load_fonts at shop.c:5
    @20
"""


def clean_environment(**changes):
    """Without the settings of the terminal that the tests were started from."""
    unwanted = {"TMUX", "TMUX_PANE", "NO_COLOR", "LINES", "COLUMNS", "LC_ALL", "LC_CTYPE", "ENV"}
    kept = {name: value for name, value in environment().items() if name not in unwanted}
    return {**kept, "LANG": "C.UTF-8", "TERM": "xterm-256color", "SHELL": "/bin/sh", **changes}


def wait_until(condition, describe):
    deadline = time.monotonic() + TIME_LIMIT
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {describe()}")
        time.sleep(POLL_SECONDS)
    return result


class Tmux:
    """A tmux server of its own, with one window."""

    def __init__(self, folder, command):
        self._folder = folder
        self._socket = f"{tempfile.mkdtemp(dir=folder)}/tmux"
        self.call("new-session", "-d", "-x", "80", "-y", "24", command)

    def call(self, *arguments):
        return subprocess.run(
            ["tmux", "-u", "-f", os.devnull, "-S", self._socket, *arguments],
            cwd=self._folder,
            env=clean_environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            timeout=TIME_LIMIT,
            check=True,
        ).stdout.decode()

    def press(self, *keys):
        """Keys as tmux names them; any other word is typed."""
        self.call("send-keys", "--", *keys)

    def resize(self, width, height):
        self.call("resize-window", "-x", str(width), "-y", str(height))

    def screen(self):
        return self.call("capture-pane", "-p")

    def expect(self, *phrases, without=()):
        """Waits for a screen that has all the phrases and none of the others, and returns it."""

        def matching_screen():
            screen = self.screen()
            has_all = all(phrase in screen for phrase in phrases)
            return has_all and not any(phrase in screen for phrase in without) and screen

        return wait_until(matching_screen, lambda: f"{phrases} without {without}:\n{self.screen()}")

    def expect_again(self, earlier):
        """Waits until idle work has made it that screen, but for the status line."""
        wait_until(
            lambda: self.screen().splitlines()[:-1] == earlier.splitlines()[:-1],
            lambda: f"{earlier}\ninstead of\n{self.screen()}",
        )


class BareTerminal:
    """A pseudo-terminal that keeps the bytes it is sent, and replies to none."""

    def __init__(self, folder, arguments, stdin=None, setup="", program=PROGRAM, **variables):
        self._master, self._slave = os.openpty()
        self.resize(80, 24)
        self.first_modes = self.modes()
        self.output = b""
        self.process = subprocess.Popen(
            ["sh", "-c", f'ulimit -c 0\n{setup}\nexec "$@"', "sh", program, *arguments],
            cwd=folder,
            env=clean_environment(**variables),
            stdin=self._slave if stdin is None else stdin,
            stdout=self._slave,
            stderr=self._slave,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(1, termios.TIOCSCTTY, 0),
        )

    def resize(self, width, height):
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("4H", height, width, 0, 0))

    def modes(self):
        return termios.tcgetattr(self._master)

    def type(self, data):
        os.write(self._master, data)

    def read(self, seconds=0):
        """What comes until there is a silence this long."""
        start = len(self.output)
        while self._master is not None and select.select([self._master], [], [], seconds)[0]:
            self.take(65536)
        return self.output[start:]

    def take(self, count):
        """Reads no more than this many bytes, if any are waiting."""
        if select.select([self._master], [], [], 0)[0]:
            self.output += os.read(self._master, count)

    def expect(self, data, start=0):
        def has_come():
            self.read()
            return data in self.output[start:]

        wait_until(has_come, lambda: f"{data} in {self.output[start:]}")

    def exit_status(self):
        def has_ended():
            self.read()
            return self.process.poll() is not None

        wait_until(has_ended, lambda: f"the end, after {self.output}")
        self.read()
        return self.process.returncode

    def hang_up(self):
        if self._master is not None:
            os.close(self._master)
            os.close(self._slave)
        self._master = None

    def close(self):
        self.process.kill()
        self.process.wait()
        if self.process.stdin:
            self.process.stdin.close()
        self.hang_up()


class ReplyingTerminal(BareTerminal):
    """Like a real one, it replies to a request for its status once it has read that far."""

    REQUEST, REPLY = b"\x1b[5n", b"\x1b[0n"
    replies = 0

    def take(self, count):
        super().take(count)
        requests = self.output.count(self.REQUEST)
        self.type(self.REPLY * (requests - self.replies))
        self.replies = requests


class TerminalTest(ProgramTest):
    """The folder starts with a small trace named `shop`."""

    def setUp(self):
        super().setUp()
        self.write("shop", heaptrack(SHOP, command="./shop"))

    def in_tmux(self, command):
        """Runs a shell command, and then shows `ended with STATUS`."""
        path = shlex.quote(environment()["PATH"])
        tmux = Tmux(self.folder, f"PATH={path}; {command}; echo ended with $?; read line")
        self.addCleanup(tmux.call, "kill-server")
        return tmux

    def explore(self, arguments="shop"):
        tmux = self.in_tmux(f"stackdive {arguments}")
        tmux.expect("q quit")
        return tmux

    def on_bare_terminal(self, *arguments, kind=BareTerminal, **options):
        terminal = kind(self.folder, arguments, **options)
        self.addCleanup(terminal.close)
        return terminal

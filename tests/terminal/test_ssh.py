"""The explorer at the far end of a real SSH connection."""

import os
import shlex
import signal
import subprocess
import unittest
from pathlib import Path

from .ssh_server import HOST, SSHD, SshServer
from .terminals import ReplyingTerminal, TerminalTest, wait_until
from .test_slow_link import LONG_LIST, MOST_SCREENS_BEHIND, screens_behind


def is_running(pid):
    """An orphan that has ended may stay a zombie, in a container that has no init."""
    try:
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


def leaving_its_id(command):
    return shlex.join(["sh", "-c", 'echo $$ >local.pid; exec "$@"', "sh", *command])


@unittest.skipUnless(SSHD, "there is no sshd: make deps test-ssh")
class OverSsh(TerminalTest):
    def setUp(self):
        super().setUp()
        self.server = SshServer(self.folder)
        self.addCleanup(self.server.close)

    def ssh(self, command, *options):
        return [*self.server.client, *options, HOST, f"cd; {command}"]

    def connect(self, command):
        """The processes at both ends leave their ids in files."""
        remote = self.ssh(f"echo $$ >remote.pid; {command}", "-t")
        tmux = self.in_tmux(leaving_its_id(remote))
        tmux.expect("q quit")
        return tmux

    def pid(self, end):
        return int((self.folder / f"{end}.pid").read_text())

    def drop_and_find_nothing_left(self):
        explorer = self.pid("remote")
        self.assertEqual(Path(f"/proc/{explorer}/comm").read_text(), "stackdive\n")
        os.kill(self.pid("local"), signal.SIGKILL)
        wait_until(lambda: not is_running(explorer), lambda: "the explorer to end")
        wait_until(lambda: self.server.sessions[0].poll() is not None, lambda: "sshd to end")

    def test_the_main_job_and_a_dropped_connection(self):
        tmux = self.connect("exec stackdive --suppress leak:fonts shop")
        tmux.press("Down", "Right")
        tmux.expect("format_row", "leaked 8.00 kB", without=["load_fonts"])
        tmux.press("s", "Space")
        tmux.expect("leaked 10.0 kB", "load_fonts")
        tmux.press("s", "w", "C-u", "ticket.txt", "Enter")
        tmux.expect("Wrote ticket.txt")
        self.assertIn("shop.c:9", (self.folder / "ticket.txt").read_text())

        tmux.resize(150, 40)
        self.assertIn("Wrote", tmux.expect("─" * 150).splitlines()[39])
        self.drop_and_find_nothing_left()

    def test_resuming_after_a_dropped_connection(self):
        explore = f"XDG_STATE_HOME={self.folder}/state exec stackdive"
        tmux = self.connect(f"{explore} shop")
        tmux.press("s", "a", "C-u", "leak:fonts", "Enter", "s", "Down", "Right")
        before = tmux.expect("leaked 8.00 kB", "█  · format_row", "of the peak")
        self.drop_and_find_nothing_left()

        after = self.in_tmux(shlex.join(self.ssh(f"{explore} --resume", "-t")))
        after.expect("Resumed")
        after.expect_again(before)

    def test_a_dropped_connection_ends_it_even_if_the_signal_is_ignored(self):
        self.connect("trap '' HUP; exec stackdive shop")
        self.drop_and_find_nothing_left()

    def test_a_remote_trace_through_a_pipe(self):
        subprocess.run(["zstd", "-q", "shop"], cwd=self.folder, check=True)
        tmux = self.in_tmux(f"{leaving_its_id(self.ssh('cat shop.zst'))} | stackdive -")
        tmux.expect("leaked 10.0 kB", "audit")
        wait_until(lambda: not is_running(self.pid("local")), lambda: "ssh to let go of the keys")
        tmux.press("Down", "Right")
        tmux.expect("format_row")
        tmux.press("q")
        tmux.expect("ended with 0")

    def test_ssh_gets_none_of_the_keys_while_it_follows_a_remote_trace(self):
        with open(self.folder / "stacks", "wb", buffering=0) as stacks:
            stacks.write(b"main;parse 3\nmain;parse 4\n")
            remote = "tail -c+1 -f stacks & cat >stolen; kill $!"
            tmux = self.in_tmux(f"{leaving_its_id(self.ssh(remote))} | stackdive -")
            tmux.expect("LIVE", "parse")
            typed = "/abcdefgh"
            for count, key in enumerate(typed, 1):
                tmux.press(key)
                tmux.expect(typed[:count], without=["q quit"])
            stacks.write(b"main;later 9\n")
            tmux.press("Escape")
            tmux.expect("later")
        self.assertEqual((self.folder / "stolen").read_bytes(), b"")

    def test_a_held_key_does_not_fill_the_buffers_of_ssh(self):
        program, *arguments = self.ssh(f"stackdive {self.write('long', LONG_LIST)}", "-t")
        terminal = self.on_bare_terminal(*arguments, program=program, kind=ReplyingTerminal)
        self.assertLess(screens_behind(terminal), MOST_SCREENS_BEHIND)

"""record --live, on a real program."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

from cli.test_attach import YAMA

from .terminals import TerminalTest, wait_until

SOURCE = Path(__file__).with_name("live_server.c")


def state_of(pid):
    """The kernel's letter; Z too for a process that is gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    except (FileNotFoundError, ProcessLookupError):
        return "Z"


def end(pid):
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)


class Live(TerminalTest):
    def setUp(self):
        super().setUp()
        subprocess.run(["cc", "-g", "-o", self.folder / "server", SOURCE], check=True)

    def start(self, shell=False):
        command = "stackdive record --live -o run -- ./server"
        tmux = self.in_tmux("sh -i" if shell else command)
        if shell:
            tmux.press(command, "Enter")
        tmux.expect("LIVE at", "output: run.output", without=["listening"])
        pid = int((self.folder / "run.output").read_text().split()[2])
        self.addCleanup(end, pid)
        return tmux, pid

    def request(self):
        self.write("request", "")
        wait_until(lambda: "request" not in self.file_names(), lambda: "the server to answer")

    def test_mark_send_a_request_and_see_what_stayed_after_the_program_ends(self):
        tmux, _ = self.start()
        tmux.press("B")
        tmux.expect("growth")
        self.request()
        tmux.expect("serve_request", "3.00 MB")
        self.write("stop", "")
        tmux.expect("ENDED", "serve_request")
        tmux.press("q")
        tmux.expect("wrote run.zst", "ended with 7")

    def test_a_sampled_program_is_followed_to_its_end(self):
        often = "MALLOC_CONF=lg_prof_interval:16,lg_prof_sample:12"
        tmux = self.in_tmux(f"env {often} stackdive record --sampled --live -o run -- ./server")
        tmux.expect("run.output", without=["within 3 s"])
        wait_until(lambda: (self.folder / "run.output").read_text(), lambda: "the server's start")
        self.addCleanup(end, int((self.folder / "run.output").read_text().split()[2]))
        self.request()
        tmux.expect("LIVE at", "estimated")
        self.write("stop", "")
        tmux.expect("ENDED")
        tmux.press("q")
        tmux.expect("wrote run", "ended with 7")

    def test_no_key_hits_the_program_and_it_can_be_left_recording(self):
        tmux, pid = self.start(shell=True)
        tmux.press("C-z")
        tmux.expect("Stopped")
        self.request()
        tmux.press("fg", "Enter")
        tmux.expect("serve_request")
        tmux.press("C-c")
        tmux.expect("l leave it recording")
        tmux.press("l")
        tmux.expect("still being recorded", without=["LIVE"])
        self.request()
        self.write("stop", "")
        wait_until(lambda: state_of(pid) == "Z", lambda: "the server's end")
        wait_until(lambda: not self.summary("run.zst")["warnings"], lambda: "the trace's end")
        self.assertEqual(self.totals("--focus", "serve_request", "run.zst")["leaked"], 6000000)

    def test_quitting_can_stop_the_program(self):
        tmux, pid = self.start()
        tmux.press("q", "n", "q", "s")
        tmux.expect("wrote run.zst", "ended with")
        self.assertEqual(state_of(pid), "Z")

    def test_a_key_typed_ahead_of_the_first_bytes_does_not_stop_the_program(self):
        tmux = self.in_tmux("stackdive record --live -o run -- ./server 20000")
        tmux.expect("run.output")
        tmux.press("s")
        tmux.expect("LIVE at")
        self.addCleanup(end, int((self.folder / "run.output").read_text().split()[2]))
        self.request()

    def test_quitting_detaches_from_a_running_program(self):
        if os.geteuid() != 0 and YAMA.exists() and YAMA.read_text().strip() != "0":
            self.skipTest("this system does not let a user attach to a process")
        server = subprocess.Popen(["./server"], cwd=self.folder, stdout=subprocess.DEVNULL)
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        tmux = self.in_tmux(f"stackdive record --live -o run -p {server.pid}")
        tmux.expect("LIVE at")
        self.request()
        tmux.expect("serve_request")
        tmux.press("q")
        tmux.expect("wrote run.zst", "ended with 0")
        self.request()

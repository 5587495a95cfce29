"""Counter tracks, and recording, on a real terminal."""

from cli.test_counters import counter_file

from .terminals import TerminalTest

# It allocates enough for heaptrack to have emptied its buffer by the time it is ready.
WAITING_PROGRAM = "sh -c 'for n in $(seq 3000); do :; done; echo ready; read n; echo got $n'"


class Tracks(TerminalTest):
    def setUp(self):
        super().setUp()
        self.write("run", counter_file({f"pool {n:02}": [100 + n, 900, 300] for n in range(30)}))

    def test_a_counter_file_opens_on_its_tracks(self):
        tmux = self.explore("run")
        screen = tmux.expect("pool 00", "1-9 of 30", without=["Tree", "stacks", "suppress"])
        self.assertRegex(screen, r"pool 00 +▲ 300 B +min 100 B +max 900 B")
        tmux.press("P", "D")
        screen = tmux.expect("since the start")
        self.assertRegex(screen, r"pool 00 +▲ 800 B +min 0 B +max 800 B")
        tmux.press("u", "G")
        tmux.expect("pool 29", "22-30 of 30", without=["since the start"])
        tmux.press("V", "w", "Enter")
        tmux.expect("Wrote timeline-counters.txt")
        self.assertIn("800 B/s", (self.folder / "timeline-counters.txt").read_text())

    def test_tracks_scroll_above_the_tree_and_can_take_its_place(self):
        self.write("folded", "main;work 3\n")
        tmux = self.explore("--counters run folded")
        tabs = next(line for line in tmux.screen().splitlines() if "Timeline" in line).split()
        tmux.press(*["Tab"] * tabs.index("Timeline"), ")")
        tmux.expect("pool 01", "work", "more", without=["pool 00"])
        tmux.press("Home")
        tmux.expect("▲ 101 B")
        tmux.press("C")
        tmux.expect("of 30", without=["work"])


class Recording(TerminalTest):
    def test_an_interrupt_ends_the_program_and_opens_the_explorer(self):
        # The shell around the recorder gets the interrupt too.
        tmux = self.in_tmux(f"trap : INT; stackdive record -o run -- {WAITING_PROGRAM}")
        tmux.expect("ready")
        tmux.press("C-c")
        tmux.expect("q quit", "heaptrack")
        tmux.press("q")
        tmux.expect("wrote run.zst", "ended with 130")

    def test_the_program_is_suspended_and_resumed_with_its_recorder(self):
        tmux = self.in_tmux("sh -i")
        tmux.press(f"stackdive record --counters-only -o run -- {WAITING_PROGRAM}", "Enter")
        tmux.expect("ready\n")
        tmux.press("C-z")
        tmux.expect("Stopped")
        tmux.press("fg", "Enter", "apples", "Enter")
        tmux.expect("q quit", "threads")
        tmux.press("q")
        tmux.expect("got apples")

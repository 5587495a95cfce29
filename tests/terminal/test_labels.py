"""The key for pprof's labels."""

from cli.test_labels import service

from .terminals import TerminalTest


class Labels(TerminalTest):
    def test_grouping_keeping_and_clearing(self):
        tmux = self.explore(self.write("app", service()))
        tmux.press("#", "r", "Tab", "Enter")
        tmux.expect("by label region", "region=eu", "region=us", "(no region)")
        tmux.press("#", "=u", "Tab", "Enter")
        tmux.expect("label region=us", "1 of 5 tracks", without=["region=eu"])
        tmux.press("#", "C-u", "Enter")
        tmux.expect("main", without=["region", "tracks"])

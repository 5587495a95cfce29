"""The metric that the explorer opens on, where batch commands keep the trace's default."""

from support import hpctoolkit
from support.program import PROJECT

from .terminals import TerminalTest

WORKERS = PROJECT / "tests" / "services" / "workers.zst"


class Opening(TerminalTest):
    def test_a_sliver_of_leaks_gives_way_unless_it_is_asked_for(self):
        self.explore(WORKERS).expect("2 peak  3", "shop::Audit::remember kept growing")
        self.explore(f"--metric leaked {WORKERS}").expect("1 leaked  2 peak")
        self.assertIn("--metric leaked", self.succeed("export", WORKERS).text)

    def test_a_kernel_is_timed_rather_than_counted(self):
        (self.folder / "gpu").mkdir()
        costs = {"GKER:COUNT": {"main": 5}, "GXCOPY (sec)": {"main": 2}, "GKER (sec)": {"main": 0.25}}
        for name, content in hpctoolkit.version4([hpctoolkit.Thread({"THREAD": 0}, costs)]).items():
            self.write(f"gpu/{name}", content)
        self.explore("gpu").expect("GKER (SEC)")
        self.assertIn("--metric GKER:COUNT", self.succeed("export", "gpu").text)

"""A diff on the screen, and reading a trace again."""

from support import heaptrack

from .terminals import TerminalTest

START = "+900 main;load;slurp\n+300 main;serve;handle;remember\n+200 main;serve;log\n@1000"
# Other functions come first, so that no id means what it did.
GROWN = f"+5 main;warm_up;fill\n{START}\n+4000 main;serve;handle;remember\n@3000"


class Diff(TerminalTest):
    def test_rows_show_both_sides(self):
        self.write("before", heaptrack("+100 main;parse\n+300 main;legacy"))
        self.write("after", heaptrack("+150 main;parse\n+7 main;fresh"))
        tmux = self.in_tmux("stackdive --diff before after")
        screen = tmux.expect("since before", "% of its 400 B", "fresh")
        self.assertRegex(screen, r"300 B +gone +-300 B +-75.0% .* legacy")
        self.assertRegex(screen, r"100 B +150 B +\+50 B +12.5% .* parse")
        self.assertRegex(screen, r"new +7 B +\+7 B .* fresh")
        tmux.press("Tab")
        tmux.expect("SELF", "+50 B", "gone legacy", "new fresh")

    def test_functions_and_source_lines_show_the_change(self):
        self.write("app.c", "parse();\n")
        self.write("before", heaptrack("+100 main;parse at app.c:1"))
        self.write("after", heaptrack("+150 main;parse at app.c:1"))
        tmux = self.explore("--diff before after")
        tmux.press("Tab", "v")
        screen = tmux.expect("SELF", "parse();")
        self.assertRegex(screen, r"\+50 B +\+50 B +100 B +150 B +parse")
        self.assertRegex(screen, r"\+50 B +1 . parse\(\);")

    def test_a_trace_against_itself(self):
        self.in_tmux("stackdive --diff shop shop").expect("No difference")


class Reload(TerminalTest):
    def setUp(self):
        super().setUp()
        self.write("live", heaptrack(START))

    def test_the_place_the_search_and_the_history_stay(self):
        tmux = self.explore("live")
        tmux.press("5", "/", *"remem", "Enter")
        tmux.expect("allocated 1.40 kB", "\n remember")
        self.write("live", heaptrack(GROWN))
        tmux.press("R")
        tmux.expect("2.00 s more", "allocated 5.41 kB", "slurp", "\n remember", without=["fill"])
        tmux.press("g")
        tmux.expect("\n main")
        tmux.press("n", "u")
        tmux.expect("\n remember", "LEAKED")

    def test_a_selection_that_is_gone_gives_way_to_its_caller(self):
        tmux = self.explore("live")
        tmux.expect("\n slurp")
        self.write("live", heaptrack("+1 main;load;mapped"))
        tmux.press("R")
        tmux.expect("Reloaded", "\n load")

    def test_a_failure_keeps_the_trace(self):
        tmux = self.explore("live")
        tmux.expect("slurp")
        self.write("live", "")
        tmux.press("R")
        tmux.expect("Not reloaded: live: it is empty", "slurp")

    def test_a_pipe_is_refused(self):
        tmux = self.in_tmux("cat live | stackdive -")
        tmux.expect("slurp")
        tmux.press("R")
        tmux.expect("Not reloaded: standard input is a pipe", "slurp")

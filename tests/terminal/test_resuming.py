"""--resume, and the state that the explorer keeps for it."""

import contextlib
import os
import signal
import stat
import zlib
from pathlib import Path

from support import heaptrack

from .terminals import SHOP, TerminalTest, wait_until

VERSION_1 = Path(__file__).with_name("version-1.visit")
SPY_ROOT = 'process 12:"python app.py --password hunter2"'
RULE = "leak:load_fonts"
ADDED = b"unsaved"


def adding(rule):
    """Ends in the question about quitting, which tells a rule that is added from a preview."""
    return f"sa\x15{rule}\rsq".encode()


class Resuming(TerminalTest):
    @property
    def state(self):
        return self.folder / "state" / "stackdive"

    def visits(self):
        return sorted(self.state.glob("*.visit"))

    def start(self, *arguments, **options):
        options.setdefault("XDG_STATE_HOME", str(self.state.parent))
        return self.on_bare_terminal(*arguments, **options)

    def visit(self, *arguments, keys=b"", expect=b"audit", **options):
        """Ends with a hang-up once the keys have put something on the screen."""
        terminal = self.start(*arguments, **options)
        terminal.expect(b"FUNCTION")
        terminal.type(keys)
        terminal.expect(expect)
        terminal.process.send_signal(signal.SIGHUP)
        self.assertEqual(terminal.exit_status(), -signal.SIGHUP)

    def type_a_rule(self, *arguments):
        self.visit(*arguments, "shop", keys=adding(RULE), expect=ADDED)

    def in_tmux(self, command):
        """A hang-up makes the explorer write its state, which must be over before the clean-up."""
        groups = []
        self.addCleanup(wait_until, lambda: not any(map(is_running, groups)), lambda: "its end")
        tmux = super().in_tmux(command)
        groups.append(tmux.call("display-message", "-p", "#{pane_pid}").strip())
        return tmux

    def show(self, arguments):
        return self.in_tmux(f"XDG_STATE_HOME={self.state.parent} stackdive {arguments}")

    def test_sigkill_loses_neither_rule_nor_place(self):
        first = self.in_tmux(
            f"XDG_STATE_HOME={self.state.parent} sh -c 'echo $$ >pid; exec stackdive shop'"
        )
        first.expect("q quit")
        first.press("s", "a", "C-u", RULE, "Enter", "s", "Down", "Right", "Down", "/", "row", "Enter")
        first.expect("leaked 8.00 kB", "format_row")
        wait_until(
            lambda: any("search row\n" in path.read_text() for path in self.visits()),
            lambda: "the state to be written",
        )
        before = first.expect("█  · format_row", "of the peak")
        os.kill(int((self.folder / "pid").read_text()), signal.SIGKILL)

        second = self.show("--resume")
        second.expect("Resumed with 1 unsaved rule")
        second.expect_again(before)
        second.press("q")
        second.expect("Quit with unsaved rules?")

    def test_a_live_view_comes_back_live_and_with_its_mark(self):
        events = "+5000 main;audit\n@1000\n"
        self.write("trace", heaptrack(events).unfinished())

        def grow(more):
            with open(self.folder / "trace", "ab") as file:
                file.write(heaptrack(events + more).unfinished()[file.tell() :])
            return events + more

        first = self.in_tmux(
            f"XDG_STATE_HOME={self.state.parent} sh -c 'echo $$ >pid; exec stackdive --follow trace'"
        )
        first.expect("LIVE at 1.00 s")
        first.press("B")
        first.expect("after the mark")
        events = grow("@1500\n+700 main;serve\n@2000\n")
        first.expect("growth 700 B")
        wait_until(lambda: any("\ntime " in path.read_text() for path in self.visits()), lambda: "the mark to be kept")
        os.kill(int((self.folder / "pid").read_text()), signal.SIGKILL)

        second = self.show("--resume")
        second.expect("growth 700 B", "LIVE at 2.00 s")
        grow("+200 main;serve\n@3000\n")
        second.expect("growth 900 B", "LIVE at 3.00 s")

    def test_opening_only_offers_and_keeps_the_rules_of_the_earlier_visit(self):
        self.type_a_rule()
        plain = self.show("shop")
        plain.expect("--resume to get back your last place and 1 unsaved rule", "leaked 10.0 kB")
        plain.press("Down", "q")
        plain.expect("ended with 0")
        self.show("--resume shop").expect("Resumed with 1 unsaved rule", "leaked 8.00 kB")

    def test_two_explorers_at_once_both_keep_their_rules(self):
        both = [self.start("shop"), self.start("shop")]
        for terminal in both:
            terminal.expect(b"audit")
        both[0].type(adding(RULE))
        both[1].type(adding("leak:format_row"))
        for terminal in both:
            terminal.expect(ADDED)
            terminal.hang_up()
            terminal.exit_status()

        self.visit("--resume", expect=b"switched off: 1 rule from another visit")
        (kept,) = self.visits()
        self.assertEqual(kept.read_text().count("\nkeyboard leak:"), 2)

    def test_rule_files_are_read_again_from_another_directory(self):
        self.write("team.supp", "leak:audit\n")
        toggle = b"s s"
        self.visit("--suppressions", "team.supp", "shop", keys=toggle + adding("leak:x"), expect=ADDED)
        self.write("team.supp", "leak:audit\nleak:format_row\n")
        tmux = self.in_tmux(f"cd /; XDG_STATE_HOME={self.state.parent} stackdive --resume")
        tmux.expect("Resumed", "leaked 7.00 kB")

    def test_a_grown_trace_resumes_and_a_replaced_one_gives_only_its_rules(self):
        self.write("stacks", "main;parse 3\n")
        self.visit("stacks", keys=adding("hide:parse"), expect=ADDED)
        self.write("stacks", "main;parse 3\nmain;later 9\n")
        self.visit("--resume", expect=b"Resumed with 1 unsaved rule")
        self.write("stacks", "main;other 40\nmain;parse 500\n")
        self.show("--resume").expect("has changed", "switched off", "540")

    def test_a_zoom_that_no_longer_fits_costs_no_rule(self):
        self.type_a_rule("--subtree", "main")
        (path,) = self.visits()
        path.write_bytes(sealed(path.read_text().replace("subtree main", "subtree gone")))
        self.show("--resume").expect("1 unsaved rule", "The whole trace shows", "leaked 8.00 kB")

    def test_a_damaged_file_is_set_aside_and_a_newer_one_left_alone(self):
        self.type_a_rule()
        (path,) = self.visits()
        whole = path.read_text()
        newer = path.with_name(path.name.replace("-", "-0", 1))
        newer.write_text("stackdive visit 2\n")
        for damaged in ["", whole[:-20], whole.replace("load_fonts", "load_fonds")]:
            path.write_text(damaged)
            self.visit("--resume", "shop", expect=b"damaged")
            self.assertEqual(Path(f"{path}.old").read_text(), damaged)
        self.assertTrue(newer.exists())

    def test_version_1_opens(self):
        shop = os.path.realpath(self.folder / "shop")
        self.state.mkdir(parents=True)
        text = VERSION_1.read_text().replace("/srv/shop", os.path.dirname(shop))
        (self.state / f"{zlib.crc32(shop.encode()):08x}-1.visit").write_bytes(sealed(text))
        self.show("--resume").expect("Resumed with 1 unsaved rule", "leaked 8.00 kB", "format_row")

    def test_the_state_is_private_and_holds_no_secret(self):
        self.write("shop", heaptrack(SHOP, command="./shop --password hunter2"))
        self.write("spy", f"{SPY_ROOT};audit 5\n")
        self.type_a_rule("--full-command")
        zoomed = ["--full-command", "--subtree", SPY_ROOT, "spy"]
        self.visit(*zoomed, keys=adding("hide:x"), expect=ADDED)
        self.assertEqual(stat.S_IMODE(self.state.stat().st_mode), 0o700)
        self.assertEqual(len(self.visits()), 2)
        for path in self.visits():
            self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o600)
            self.assertNotRegex(path.read_text(), "hunter2|full-command")

    def test_pruning_spares_unsaved_rules(self):
        self.type_a_rule()
        (precious,) = self.visits()
        os.utime(precious, (1, 1))
        for number in range(60):
            (self.state / f"00000000-{number}.visit.old").touch()
        self.visit("shop")
        self.assertEqual(len(list(self.state.iterdir())), 51)
        self.assertTrue(precious.exists())

    def test_a_rule_file_in_the_folder_is_mentioned_and_not_loaded(self):
        self.write("stackdive.supp", f"{RULE}\n")
        self.show("shop").expect("add --suppressions stackdive.supp", "leaked 10.0 kB")

    def test_nothing_to_resume(self):
        self.assert_refused(["--resume"], "needs a terminal")
        terminal = self.start("--resume")
        self.assertEqual(terminal.exit_status(), 2)
        self.assertIn(b"no visit to resume", terminal.output)


def is_running(group):
    """Whether a process group has a member that is not a zombie."""
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, _, its_group = path.read_bytes().rpartition(b")")[2].decode().split()[:3]
            if its_group == group and state != "Z":
                return True
    return False


def sealed(text):
    """A state's text with the checksum that it has after an edit."""
    body = text[: text.rindex("end ")].encode()
    return body + b"end %08x\n" % zlib.crc32(body)

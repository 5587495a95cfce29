"""The mouse's reports, and giving the mouse back."""

import os
import select
import termios
import tty

from .terminals import ReplyingTerminal, TerminalTest, wait_until

REPORTS_OFF = b"\x1b[?1000l"


def report(button, x, y, end="M"):
    return f"\x1b[<{button};{x + 1};{y + 1}{end}"


def click(x, y):
    return report(0, x, y) + report(0, x, y, "m")


def place_of(screen, text):
    return next((row.index(text), y) for y, row in enumerate(screen.splitlines()) if text in row)


def is_reporting(tmux):
    return tmux.call("display-message", "-p", "#{mouse_any_flag}#{mouse_sgr_flag}") != "00\n"


class LateMouse(ReplyingTerminal):
    """Its wheel turns until the last moment."""

    def take(self, count):
        was_off = REPORTS_OFF in self.output
        super(ReplyingTerminal, self).take(count)
        if not was_off and REPORTS_OFF in self.output:
            self.type(report(65, 5, 5).encode())
        super().take(0)

    def unread_input(self):
        tty.setraw(self._slave, termios.TCSANOW)
        return os.read(self._slave, 99) if select.select([self._slave], [], [], 0)[0] else b""


class Mouse(TerminalTest):
    def test_clicks_far_to_the_right_and_in_either_form(self):
        tmux = self.explore()
        tmux.resize(300, 24)
        tmux.press(click(*place_of(tmux.expect("Flame", " " * 200), "Flame")))
        x, y = place_of(tmux.expect("[load_fonts"), "[load_fonts")
        self.assertGreater(x, 223)
        tmux.press(click(x, y))
        tmux.expect("shop.c:5")

        # Read as keys, this report's column would close the explorer.
        _, y = place_of(tmux.screen(), "[audit")
        place = "q" + chr(33 + y)
        tmux.press(f"\x1b[M {place}\x1b[M#{place}")
        tmux.expect("shop.c:18")

    def test_the_shell_and_the_editor_get_the_mouse_back(self):
        self.write("shop.c", "\n" * 40)
        (self.folder / self.write("editor", "#!/bin/sh\necho editing; read line\n")).chmod(0o755)
        tmux = self.in_tmux("VISUAL=./editor PS1='ready> ' sh -i")
        tmux.expect("ready>")
        for keys, phrase, reports in (
            (["stackdive shop", "Enter"], "q quit", True),
            (["C-z"], "Stopped", False),
            (["fg", "Enter"], "q quit", True),
            (["E"], "editing", False),
            (["Enter"], "q quit", True),
            (["q"], "ready>", False),
            (["stackdive --no-mouse shop", "Enter"], "q quit", False),
        ):
            tmux.press(*keys)
            tmux.expect(phrase)
            wait_until(lambda: is_reporting(tmux) == reports, lambda: f"{reports} after {keys}")

    def test_a_report_that_is_on_its_way_does_not_reach_the_shell(self):
        terminal = self.on_bare_terminal("shop", kind=LateMouse)
        terminal.expect(b"quit")
        terminal.type(b"q")
        self.assertEqual(terminal.exit_status(), 0)
        self.assertIn(REPORTS_OFF, terminal.output)
        self.assertEqual(terminal.unread_input(), b"")

    def test_a_double_click_opens_a_trace_of_the_list(self):
        self.write("other", "main;elsewhere 5\n")
        tmux = self.in_tmux("stackdive")
        x, y = place_of(tmux.expect("2 traces"), "shop")
        tmux.press(2 * click(x, y))
        tmux.expect("audit")

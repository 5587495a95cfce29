"""Keys that repeat faster than the terminal reads."""

import hashlib
import time

from .terminals import ReplyingTerminal, TerminalTest

PAGE_DOWN = b"\x1b[6~"
PAGES = 40
BYTES_A_REPEAT = 100
REPEAT_SECONDS = 0.005
# A page is at most the size of the first screen. Three are on their way, and one is being made.
MOST_SCREENS_BEHIND = 5

# Names with nothing in common, so that every page is sent whole.
LONG_LIST = "".join(
    f"f{hashlib.md5(bytes(row)).hexdigest()} {1000 - row}\n" for row in range(1000)
)


def await_first_screen(terminal):
    """Returns its size in bytes."""
    terminal.expect(b"quit")
    return len(terminal.output)


def hold_page_down(terminal):
    for _ in range(PAGES):
        terminal.type(PAGE_DOWN)
        time.sleep(REPEAT_SECONDS)
        terminal.take(BYTES_A_REPEAT)


def screens_behind(terminal):
    """How much is still to be read, after a held key, before the next key shows."""
    screen_size = await_first_screen(terminal)
    hold_page_down(terminal)
    released = len(terminal.output)
    terminal.type(b"w")
    # On a busy machine the line read "Working" before, and its first letter is not sent again.
    terminal.expect(b"rite to", released)
    return (len(terminal.output) - released) / screen_size


class SlowLink(TerminalTest):
    def setUp(self):
        super().setUp()
        self.write("long", LONG_LIST)

    def write_selection(self, terminal, keys):
        """Returns the file that is written, whose name is that of the selected function."""
        terminal.type(keys)
        terminal.expect(b"Wrote")
        (written,) = self.folder.glob("*.txt")
        written.unlink()
        return written.name

    def test_a_held_key_is_not_left_behind_and_every_repeat_counts(self):
        slow = self.on_bare_terminal("long", kind=ReplyingTerminal)
        self.assertLess(screens_behind(slow), MOST_SCREENS_BEHIND)
        reached = self.write_selection(slow, b"\r")

        fast = self.on_bare_terminal("long")
        await_first_screen(fast)
        self.assertEqual(self.write_selection(fast, PAGE_DOWN * PAGES + b"w\r"), reached)

    def test_no_reply_is_left_for_the_shell(self):
        script = 'stackdive long; echo ended; read -r line; echo "read <$line>"'
        terminal = self.on_bare_terminal("-c", script, program="sh", kind=ReplyingTerminal)
        await_first_screen(terminal)
        hold_page_down(terminal)
        terminal.type(b"q")
        terminal.expect(b"ended")
        terminal.type(b"typed\n")
        terminal.expect(b"read <typed>")

    def test_in_a_pipeline_nothing_is_asked_before_a_key(self):
        """The source may be ssh, which would race for the reply and then swallow a key."""
        script = "cat long | stackdive -"
        terminal = self.on_bare_terminal("-c", script, program="sh", kind=ReplyingTerminal)
        await_first_screen(terminal)
        self.assertNotIn(ReplyingTerminal.REQUEST, terminal.output)
        terminal.type(b"j")
        terminal.expect(ReplyingTerminal.REQUEST)

    def test_a_terminal_that_does_not_reply_is_asked_once(self):
        terminal = self.on_bare_terminal("long")
        screens_behind(terminal)
        self.assertEqual(terminal.output.count(ReplyingTerminal.REQUEST), 1)

"""The flame graph on a real terminal."""

from .terminals import TerminalTest


class Flame(TerminalTest):
    def open_flame(self, tmux):
        tmux.expect("q quit")
        tabs = next(line for line in tmux.screen().splitlines() if "Flame" in line).split()
        tmux.press(f"F{2 + tabs.index('Flame') - tabs.index('Tree')}")
        return tmux.expect("Enter zoom")

    def test_zoom_and_write_without_colour_or_unicode(self):
        tmux = self.in_tmux("NO_COLOR=1 stackdive --ascii shop")
        screen = self.open_flame(tmux)
        self.assertTrue(screen.isascii())
        self.assertRegex(screen, r"\[audit +\]\[report +\]\[load_fonts +\]")
        tmux.press("Right", "Enter")
        tmux.expect("[format_row", without=["audit"])
        tmux.press("w", "Enter")
        tmux.expect("Wrote leaked-Flame.svg")
        picture = (self.folder / "leaked-Flame.svg").read_text()
        self.assertIn('data-name="format_row"', picture)
        self.assertNotIn("audit", picture)

    def test_a_diff_says_what_its_widths_are(self):
        self.write("base", (self.folder / "shop").read_bytes().replace(b"audit", b"check"))
        screen = self.open_flame(self.in_tmux("stackdive --diff base shop"))
        self.assertIn("Width: growth plus shrinkage", screen)
        self.assertRegex(screen, r"\[\+audit +\]\[-check +\]")

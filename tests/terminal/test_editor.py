"""Handing the terminal to an editor, and getting it back."""

from support import Frame, HeaptrackTrace

from .terminals import TerminalTest

EDITOR = """#!/bin/sh
printf 'editing [%s]\\n' "$@"
read -r answer
echo "$answer" >typed
exit "$answer"
"""
SOURCE = "a b;$(touch ran).c"


class Editor(TerminalTest):
    def setUp(self):
        super().setUp()
        trace = HeaptrackTrace()
        trace.allocate([Frame("main", f"/build/{SOURCE}", 2)], 64)
        self.write("trace", trace)
        self.write(SOURCE, "int main(void)\n{ malloc(64); }\n")
        (self.folder / self.write("editor", EDITOR)).chmod(0o755)

    def edit_with(self, editor):
        command = f"VISUAL= EDITOR='{editor}' stackdive --source-map /build=. trace"
        tmux = self.in_tmux(f"trap : INT; {command}")  # the shell outlives a Ctrl-C
        tmux.expect("q quit")
        tmux.press("E")
        return tmux

    def test_it_gets_the_line_the_path_and_the_keyboard(self):
        tmux = self.edit_with("./editor --wait")
        tmux.expect("[--wait]", "[+2]", f"[./{SOURCE}]", without=["q quit"])
        tmux.press("0", "Enter")
        tmux.expect("q quit", without=["editing"])
        self.assertEqual((self.folder / "typed").read_text(), "0\n")
        self.assertNotIn("ran", self.file_names())
        tmux.press("v")
        tmux.expect("malloc(64)")

    def test_interrupting_it_leaves_the_explorer_running(self):
        tmux = self.edit_with("./editor")
        tmux.expect("[+2]")
        tmux.press("C-c")
        tmux.expect("LEAKED", without=["editing"])
        tmux.press("q")
        tmux.expect("ended with 0")

    def test_one_that_is_missing_is_named(self):
        self.edit_with("./absent").expect("./absent", "No such file")

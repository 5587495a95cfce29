"""The Tab key in real shells."""

import shutil
import unittest

from .terminals import TerminalTest

# What is typed before Tab, and the line that results once `!` is typed after it.
COMPLETED = {
    "summ": "summary !",
    "sho": "shop !",
    "summary my": r"summary my\ trace !",
    "--inv": "--invert !",
    "shop --no-con": "shop --no-config !",
    "summary --js": "summary --json !",
    "export --js": "export --js!",
    "export --view fu": "export --view functions !",
    "export --format=mar": "export --format=markdown !",
    "export -o sho": "export -o shop !",
    "--suppressions sho": "--suppressions shop !",
    "--focus sho": "--focus sho!",
    "--metric pe": "--metric peak !",
    "--group=li": "--group=line !",
    "--tail li": "--tail li!",
    "check --max le": "check --max leaked=!",
    "record --counter cg": "record --counter cgroup !",
    "record -- our-prog": "record -- our-program !",
    "record -- ./app sho": "record -- ./app shop !",
    "print --disable-bu": "print --disable-builtin-suppressions !",
    "print -l sho": "print -l shop !",
    "print --print-leaks=y": "print --print-leaks=yes !",
    "print --flamegraph-cost-type te": "print --flamegraph-cost-type temporary !",
    "completions z": "completions zsh !",
    "help qu": "help query !",
}


class Completions(TerminalTest):
    def assert_completes(self, command):
        self.write("my trace", "")
        (self.folder / ".bin").mkdir()
        (self.folder / ".bin" / "our-program").touch(0o755)
        tmux = self.in_tmux(f"PATH=$PATH:$PWD/.bin HOME=$PWD/home HISTFILE= {command}")
        tmux.expect("ready>")
        for typed, line in COMPLETED.items():
            tmux.press("C-u", f"stackdive {typed}", "Tab", "!")
            screen = tmux.expect(f"stackdive {typed}", "!")
            self.assertIn(f"ready> stackdive {line}\n", screen)
            tmux.press("C-u")
            tmux.expect(without=["!"])

    def test_bash(self):
        self.write(".rc", "source <(stackdive completions bash); PS1='ready> '\n")
        self.assert_completes("INPUTRC=/dev/null bash --noprofile --rcfile .rc")

    def start_zsh(self, before, after):
        start = f"{before}\nautoload compinit; compinit -u -D\n{after}\n"
        self.write(".zshrc", f"{start}bindkey -e; PS1='ready> '\n")
        self.assert_completes("ZDOTDIR=$PWD zsh -d")

    @unittest.skipUnless(shutil.which("zsh"), "needs zsh")
    def test_zsh_with_the_installed_file(self):
        (self.folder / ".functions").mkdir()
        self.write(".functions/_stackdive", self.succeed("completions", "zsh").text)
        self.start_zsh("fpath=($PWD/.functions $fpath)", "")

    @unittest.skipUnless(shutil.which("zsh"), "needs zsh")
    def test_zsh_with_the_script_sourced(self):
        self.start_zsh("", "source <(stackdive completions zsh)")

"""The explorer's defaults. What is in force is read from the command that reproduces an export."""

import os
import re
import shlex

from support import environment

from .terminals import TerminalTest, wait_until


class Config(TerminalTest):
    def setUp(self):
        super().setUp()
        self.home = self.folder / "home"
        self.place = self.home / ".config" / "stackdive"
        self.place.mkdir(parents=True)
        self.variables = {"HOME": str(self.home), "XDG_CONFIG_HOME": ""}
        (self.place / "team rules").write_text("leak:load_fonts\n")

    def configure(self, content):
        self.write(self.place / "config", content)

    def start(self, *arguments, **variables):
        return self.on_bare_terminal(*arguments, **{**self.variables, **variables})

    def exported(self, *arguments, **variables):
        path = self.folder / "out.txt"
        path.unlink(missing_ok=True)
        terminal = self.start(*arguments, "shop", **variables)
        terminal.expect(b"stackdive")
        terminal.type(b"w\x15out.txt\r")
        wait_until(lambda: terminal.read() is None or path.exists(), lambda: terminal.output)
        return path.read_text()

    def in_force(self, *arguments, **variables):
        command = re.search(r"stackdive export (.*) shop\n", self.exported(*arguments, **variables))
        return re.sub(r" --subtree \S+", "", command[1])

    def assert_stopped(self, *phrases):
        terminal = self.start("shop")
        self.assertEqual(terminal.exit_status(), 2)
        for phrase in (*phrases, "--no-config"):
            self.assertIn(phrase, terminal.output.decode())

    def test_an_export_reproduces_without_the_config(self):
        self.configure("--suppressions team rules\n--metric peak\n--merge format_row\n")
        text = self.exported()
        words = shlex.split(re.search(r"stackdive (export .*)", text)[1])
        for word in "peak", "format_row", str(self.place / "team rules"):
            self.assertIn(word, words)
        (self.place / "config").unlink()
        self.assertEqual(self.succeed(*words).text, text)

    def test_it_is_read_as_people_type_it(self):
        expected = self.in_force("--metric", "peak", "--invert", "--merge", r"\bload fonts#?")
        self.assertIn("--invert", expected)
        for content in (
            "--metric=peak\n--invert\n--merge \\bload fonts#?",
            "\ufeff# ours\r\n\r\n  metric = peak \r\n\tinvert # why\r\nmerge: \\bload fonts#? # b\r\n",
            "--metric 'peak' --invert --merge \"\\bload fonts#?\"\n",
        ):
            with self.subTest(content):
                self.configure(content)
                self.assertEqual(self.in_force(), expected)

    def test_the_command_line_overrides_it(self):
        self.configure("metric peak\ninvert\ngroup line\nno-fold-runtime\ndisable-rule leak: audit")
        given = "--metric allocations --group file --fold-runtime --suppress leak:audit".split()
        self.assertEqual(self.in_force(*given, "--no-invert"), self.in_force(*given, "--no-config"))

    def test_a_folder_of_debug_files_overrides_no_symbolize(self):
        self.configure("no-symbolize\n")
        self.assertEqual(self.in_force("--symbols", "home"), self.in_force("--symbols", "home", "--no-config"))

    def test_lists_add_up_unless_dropped(self):
        (self.home / "mine").write_text("leak:report\n")
        self.configure("suppressions ~/mine\nmerge audit\n")
        both = self.in_force("--merge", "report", "--suppressions", "home/mine")
        self.assertIn("--merge audit --merge report --suppressions home/mine", both)
        self.assertIn(f"--suppressions {self.home}/mine", self.in_force())
        self.assertNotIn("--suppressions", self.in_force("--no-suppressions"))

    def test_the_variable_names_another_place(self):
        self.configure("invert\n")
        self.assertNotIn("--invert", self.in_force(XDG_CONFIG_HOME=str(self.folder)))
        base = str(self.place.parent)
        self.assertIn("--invert", self.in_force(XDG_CONFIG_HOME=base, HOME=str(self.folder)))

    def test_a_trace_opens_without_the_metric(self):
        self.configure("metric peek\n")
        tmux = self.in_tmux(f"XDG_CONFIG_HOME={shlex.quote(str(self.place.parent))} stackdive shop")
        tmux.expect("Showing leaked", "'peek'", "'peak'?", "audit")

    def test_the_explorer_after_a_recording_has_it(self):
        self.configure("metric peek\n")
        self.start("record", "--counters-only", "--", "true").expect(b"'peek'")

    def test_other_commands_and_pipes_do_not_read_it(self):
        self.configure("nonsense\n")
        self.succeed("shop", env=environment(**self.variables))
        for arguments in (
            "summary shop",
            "export shop",
            "check --max leaked=1MB shop",
            "record --counters-only --record-only -- true",
            "--help",
        ):
            self.assertEqual(self.start(*arguments.split()).exit_status(), 0, arguments)

    def test_a_fault_is_named_with_its_line(self):
        for line, phrase in {
            "invret": "did you mean '--invert'",
            "metric": "needs a value",
            "invert = false": "takes no value",
            "diff old.zst": "give it on the command line",
            "format json": "of 'stackdive export'",
            "merge (": "bad expression",
            "merge 'a": "not closed",
            "merge 'a' b": "follows the closing quote",
            "suppressions absent": f"{self.place}/absent: No such file",
            "invert\rsqueeze": "carriage returns",
            "i\0n\0": "UTF-16",
        }.items():
            with self.subTest(line):
                self.configure(f"# first\n{line}\n")
                self.assert_stopped(f"{self.place}/config:2: ", phrase)

    def test_what_is_no_config_is_refused_at_once(self):
        self.configure("#" * 70000)
        self.assert_stopped("64 KiB")
        (self.place / "config").unlink()
        os.mkfifo(self.place / "config")
        self.assert_stopped("not a regular file")

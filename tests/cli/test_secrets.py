"""What a trace must not carry into an output: passwords and control characters."""

import gzip
import itertools
import re

from support import ProgramTest, heaptrack

COMMAND = "./app --db-password=hunter2 --keyboard=us redis://:hunter2@cache"
MASKED = "./app --db-password=*** --keyboard=us redis://:***@cache"
VIEWS = "tree", "functions", "graph", "timeline", "threads", "suspects", "sizes"
FORMATS = "text", "markdown", "json", "csv", "folded", "svg", "dot", "pprof", "massif", "lsan"
EVENTS = "+100 main;parse\n@1000\n+100 main;parse\n@2000"


class Secrets(ProgramTest):
    def outputs(self, *arguments):
        """Of every command, view and format that goes with the others."""
        exports = [("export", "--view", view, "--format", name) for view, name in itertools.product(VIEWS, FORMATS)]
        for command in [*exports, ("summary",), ("summary", "--json"), ("check", "--max", "leaked=1"), ()]:
            result = self.stackdive(*command, *arguments)
            output = gzip.decompress(result.output) if result.output and "pprof" in command else result.output
            yield command, output + result.messages.encode()

    def test_no_output_has_the_password(self):
        self.write("app", heaptrack(EVENTS, command=COMMAND))
        for command, output in self.outputs("app"):
            self.assertNotIn(b"hunter2", output, command)
        self.assertEqual(self.summary("app")["command"], MASKED)
        self.assertIn(MASKED, self.succeed("print", "-M", "heap.massif", "app").text)
        self.assertIn(MASKED, (self.folder / "heap.massif").read_text())

    def test_logins_that_are_no_urls(self):
        logins = "app --dsn root:{0}@tcp(db:3306)/x --db=scott/{0}@orcl u:{0}@/x jdbc:oracle:thin:u/{0}@10.0.0.1"
        plain = " actions/cache@v4 redis:7@sha256:ab node_modules/@scope/x /opt/a/b@c git@host:a/b"
        self.write("app", heaptrack(EVENTS, command=logins.format("hunt@er2") + plain))
        self.assertEqual(self.summary("app")["command"], logins.format("***") + plain)

    def test_an_unknown_option_is_masked(self):
        self.assert_refused(["record", "--token=hunter2", "--", "true"], "'--token=***'")

    def test_it_is_shown_on_request(self):
        self.write("app", heaptrack(EVENTS, command=COMMAND))
        text = self.export("text", "--full-command", "app")
        self.assertIn(COMMAND, text)
        self.assertRegex(text, "reproduce .* --full-command")
        self.assertIn(COMMAND, self.succeed("print", "--full-command", "app").text)

    def test_a_recording_keeps_them_out_of_its_counters_and_messages(self):
        self.succeed("record", "-o", "run", "--", "ls", "--hide", "API_KEY=hunter2")
        self.assertIn("command ls --hide API_KEY=***\n", (self.folder / "run.counters").read_text())
        summary = self.summary("--full-command", "run.zst")
        self.assertIn("API_KEY=hunter2", summary["command"])
        self.assertEqual(summary["warnings"], [])
        self.assert_refused(["record", "-o", "none", "--", "API_KEY=hunter2", "true"], "cannot run API_KEY=***:")

    def test_wherever_a_format_keeps_the_command(self):
        sample = "1 1.0: 1 cycles:\n\t1 main+0x1 (/app)\n\n"
        massif = "snapshot=0\ntime=0\nmem_heap_B=1\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=peak\nn0: 1 (heap)\n"
        for name, content in {
            "perf": f"# cmdline : perf record {COMMAND}\napp {sample}",
            "thread": f"a -key=hunter2 {sample}b 2 1.1: 1 cycles:\n\t1 main+0x1 (/app)\n",
            "massif": f"desc: {COMMAND}\ncmd: {COMMAND}\ntime_unit: i\n{massif}",
            "py-spy": f'process 12:"{COMMAND}";run 3\n',
        }.items():
            self.write(name, content)
            for command in ("summary",), ("export",), ("export", "--view", "threads"):
                result = self.stackdive(*command, name)
                self.assertNotIn("hunter2", result.text + result.messages, (name, command))
            self.assertIn("***", self.export("json", "--view", "threads" if name == "thread" else "tree", name))

    def test_no_output_has_a_control_character(self):
        name = "a\x1b[2J\x07\x7f\x9b\u202eb"
        trace = heaptrack(f"embed leak:{name}", command=name)
        for time in 1000, 2000:
            trace.allocate(["main", name], 100)
            trace.allocate(["main", name + "c"], 100)
            trace.clock(time)
        self.write("app", trace)
        control = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202e]")
        for rules in ("--suppress", "leak-re:b$"), ("--disable-embedded-suppressions",):
            for command, output in self.outputs(*rules, "app"):
                if "pprof" not in command:
                    self.assertNotRegex(output.decode(), control, command)
        self.assertIn("\nleak:^a*[2J****b$\n", self.export("lsan", "--suppress", "leak-re:b$", "app"))

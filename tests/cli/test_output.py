"""Where results go, and what happens when they cannot."""

import os
import resource
import signal
import subprocess
import tempfile
import unittest

from support import PROGRAM, ProgramTest, heaptrack


class Output(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("trace", heaptrack("\n".join(f"+1 main;f{number}" for number in range(500))))

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def test_the_extension_chooses_the_format(self):
        for name, format_name in {
            "out.md": "markdown",
            "out.JSON": "json",
            "out.csv": "csv",
            "out.folded": "folded",
            "out.svg": "svg",
            "out.txt": "text",
            "out": "text",
        }.items():
            with self.subTest(name):
                self.assertEqual(self.succeed("export", "-o", name, "trace").output, b"")
                self.assertEqual(self.read(name), self.export(format_name, "trace"))

    def test_an_extension_of_no_format_gets_a_warning(self):
        self.assertIn("plain text", self.succeed("export", "-o", "out.png", "trace").messages)
        self.assertEqual(self.read("out.png"), self.export("text", "trace"))
        for options in ["-o", "./out"], ["-o", "out.txt"], ["-o", "out.png", "--format=text"]:
            self.assertEqual(self.succeed("export", *options, "trace").messages, "")

    def test_the_format_option_outranks_the_extension(self):
        for options in (["-o", "out.json", "--format=csv"], ["--format=csv", "-o", "out.json"]):
            self.succeed("export", *options, "trace")
            self.assertEqual(self.read("out.json"), self.export("csv", "trace"))

    def test_inputs_are_never_overwritten(self):
        self.write("rules", "leak:f1\n")
        (self.folder / "link").symlink_to("trace")
        for name in ("trace", "./link", "rules"):
            self.assert_refused(["export", "--suppressions=rules", "-o", name, "trace"], "an input")
        with open(self.folder / "trace", "rb") as trace:
            self.assert_refused(["export", "-o", "trace", "-"], "an input", stdin=trace)

        self.assertEqual(self.file_names(), ["link", "rules", "trace"])
        self.assertEqual(self.read("rules"), "leak:f1\n")
        self.assertEqual(self.totals("trace")["leaked"], 500)

    def test_a_broken_link_is_not_replaced(self):
        (self.folder / "link").symlink_to("absent")
        self.assert_refused(["export", "-o", "link", "trace"], "broken link")
        self.assertEqual(os.readlink(self.folder / "link"), "absent")

    def test_a_bad_path_is_reported_before_the_trace_is_read(self):
        self.assert_refused(["export", "-o", "no/out", "absent"], "cannot write no/out")
        self.assert_refused(["export", "-o", ".", "absent"], "cannot write .")

    def test_a_failure_leaves_the_old_file_and_nothing_else(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        # The limit would also cut the counter files of a coverage build.
        elsewhere = tempfile.TemporaryDirectory()
        self.addCleanup(elsewhere.cleanup)
        uncounted = dict(os.environ, GCOV_PREFIX=elsewhere.name, GCOV_ERROR_FILE=os.devnull)
        self.write("out.csv", "old")
        self.assert_refused(["export", "-o", "out.csv", "--subtree=absent", "trace"], "'main'")
        self.assert_refused(
            ["export", "-o", "out.csv", "trace"],
            "too large",
            preexec_fn=limit_file_size,
            env=uncounted,
        )
        self.assertEqual(self.read("out.csv"), "old")
        self.assertEqual(self.file_names(), ["out.csv", "trace"])

    def test_termination_leaves_no_unfinished_file(self):
        os.mkfifo(self.folder / "pipe")
        process = subprocess.Popen([PROGRAM, "export", "-o", "out", "pipe"], cwd=self.folder)
        # This returns once the trace is being read, and by then the output is open.
        with open(self.folder / "pipe", "wb"):
            process.terminate()
            self.assertEqual(process.wait(), -signal.SIGTERM)
        self.assertEqual(self.file_names(), ["pipe", "trace"])

    def commands(self):
        yield from (["trace"], ["summary", "trace"], ["--help"])
        for name in ("text", "markdown", "json", "csv", "folded", "svg"):
            yield ["export", "--format", name, "--min-percent=0", "trace"]

    @unittest.skipUnless(os.path.exists("/dev/full"), "there is no /dev/full")
    def test_a_full_disk_is_an_error(self):
        self.assert_refused(["export", "-o", "/dev/full", "trace"], "No space left")
        with open("/dev/full", "wb") as full:
            for command in self.commands():
                with self.subTest(command):
                    self.assert_refused(command, "No space left", stdout=full)

    def test_a_closed_pipe_is_quiet(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        for command in self.commands():
            with self.subTest(command):
                self.assertEqual(self.succeed(*command, stdout=writing).messages, "")

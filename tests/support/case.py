"""The base of tests that run the binary."""

import json
import re
import signal
import tempfile
import unittest
from pathlib import Path

from .program import TIME_LIMIT, run


class ProgramTest(unittest.TestCase):
    """Each test has an empty folder of its own, in which the binary runs."""

    maxDiff = None

    def setUp(self):
        signal.signal(signal.SIGALRM, lambda *_: self.fail("the test hangs"))
        signal.alarm(2 * TIME_LIMIT)
        self.addCleanup(signal.alarm, 0)
        folder = tempfile.TemporaryDirectory(prefix="stackdive-test-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        """Saves text, bytes or a trace, and returns the name."""
        data = content.encode() if isinstance(content, str) else bytes(content)
        (self.folder / name).write_bytes(data)
        return name

    def file_names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def stackdive(self, *arguments, **options):
        return run(*arguments, cwd=self.folder, **options)

    def succeed(self, *arguments, **options):
        result = self.stackdive(*arguments, **options)
        self.assertEqual(result.status, 0, result.messages)
        return result

    def require(self, library):
        """Skips the test in a build without this optional library."""
        listed = re.search(rf"^with(out)? {library}\b", self.succeed("--version").text, re.M)
        if listed[1]:
            self.skipTest(f"built without {library}")

    def assert_refused(self, arguments, *phrases, **options):
        """Exit status 2, no output, and one line that has all the phrases."""
        result = self.stackdive(*arguments, **options)
        self.assertEqual((result.status, result.output), (2, b""), result.messages)
        self.assertRegex(result.messages, r"\Astackdive: .*\n\Z")
        for phrase in phrases:
            self.assertIn(phrase, result.messages)

    def summary(self, *arguments, **options):
        return json.loads(self.succeed("summary", "--json", *arguments, **options).text)

    def totals(self, *arguments, **options):
        """The visible total of each metric."""
        metrics = self.summary(*arguments, **options)["metrics"]
        return {metric["name"]: metric["total"] for metric in metrics}

    def export(self, format_name, *arguments):
        return self.succeed("export", "--format", format_name, *arguments).text

    def export_json(self, *arguments):
        return json.loads(self.export("json", *arguments))

    def stacks(self, *arguments):
        """The folded export as {"main;parse": amount}."""
        lines = self.export("folded", *arguments).splitlines()
        pairs = [line.rsplit(" ", 1) for line in lines if not line.startswith("# ")]
        return {stack: int(amount) for stack, amount in pairs}

"""stackdive alone, with no terminal."""

import gzip
import os
import shlex

from support import ProgramTest, environment, heaptrack


class Offer(ProgramTest):
    def write_at(self, seconds, name, content):
        os.utime(self.folder / self.write(name, content), (seconds, seconds))

    def test_traces_are_told_by_content_and_listed_newest_first(self):
        self.write_at(60, "old.txt", gzip.compress(bytes(heaptrack("+8 main"))))
        self.write_at(180, "new one", "\ufeffmain;serve 5\n")
        self.write_at(120, "\x1b[2J", heaptrack("+8 main"))
        self.write("notes.zst", "No trace, whatever its name.\n")
        self.write("empty", "")
        self.write(".hidden", heaptrack("+8 main"))
        (self.folder / "folder").mkdir()
        (self.folder / "dangling").symlink_to("absent")
        os.mkfifo(self.folder / "pipe")
        (self.folder / "link").symlink_to("pipe")

        lines = self.succeed(env=environment(TZ="UTC")).text.splitlines()
        self.assertEqual(lines[0], "1970-01-01 00:03      16 B  folded           'new one'")
        rest = [line.split()[-2:] for line in lines[1:]]
        self.assertEqual(rest, [["heaptrack", r"$'\x1b[2J'"], ["heaptrack", "old.txt"]])

    def test_a_database_is_one_trace(self):
        (self.folder / "run").mkdir()
        self.write("run/experiment.xml", "<HPCToolkitExperiment>")
        self.assertEqual(self.succeed().text.split()[2:], ["folder", "hpctoolkit", "run"])

    def test_counters_are_offered_only_without_their_trace(self):
        for name in "alone", "run":
            self.succeed("record", "--counters-only", "-o", name, "--", "true")
        self.write("run.zst", heaptrack("+8 main"))
        names = {shlex.split(line)[-1] for line in self.succeed().text.splitlines()}
        self.assertEqual(names, {"alone.counters", "run.zst"})

    def test_with_none_it_says_how_to_record_one(self):
        result = self.stackdive()
        self.assertEqual((result.status, result.output), (2, b""))
        self.assertIn("stackdive record -- ./app", result.messages)

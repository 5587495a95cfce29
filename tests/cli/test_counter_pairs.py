"""Which counter file joins the trace of its name."""

import os
import shutil
import subprocess

from support import ProgramTest, heaptrack, zstd

MB = 10**6
RUN = "rss 5000\n+8 main\n@2000\nrss 5000"


def unmarked_counters(command="./app", seconds=2, rss=20 * MB):
    """As version 0.1.0 wrote them."""
    return (
        f"stackdive-counters 1\ncommand {command}\ncounter uint bytes line rss\n"
        f"0 50000 4096\n0 100000000 {rss}\ndone 20 {seconds * 10**9}\n"
    )


class Pairs(ProgramTest):
    def assert_joins(self, trace="run.zst"):
        summary = self.summary(trace)
        self.assertEqual(len(summary["counters"]), 2, summary["warnings"])

    def assert_stays_out(self, cause):
        summary = self.summary("run.zst")
        self.assertEqual([counter["name"] for counter in summary["counters"]], ["rss"])
        self.assertRegex(summary["warnings"][-1], f"run.counters .*{cause}.*--counters")
        self.assertEqual(len(self.summary("--counters", "run.counters", "run.zst")["counters"]), 2)


class Recorded(Pairs):
    def setUp(self):
        super().setUp()
        self.succeed("record", "-o", "run", "--", "sleep", "0.05")

    def test_a_pair_joins_under_any_name_and_date(self):
        shutil.copy(self.folder / "run.zst", self.folder / "copy.zst")
        shutil.copy(self.folder / "run.counters", self.folder / "copy.counters")
        os.utime(self.folder / "copy.counters", (0, 0))
        self.assert_joins("copy.zst")

    def test_the_same_command_recorded_again_is_another_run(self):
        self.succeed("record", "-o", "again", "--", "sleep", "0.05")
        shutil.copy(self.folder / "again.counters", self.folder / "run.counters")
        self.assert_stays_out("not recorded with this trace")

    def test_a_trace_that_heaptrack_wrote_over_it_is_another_run(self):
        self.write("run.zst", heaptrack("rss 1\n@50", command="sleep 0.05"))
        self.assert_stays_out("not recorded with this trace")

    def test_heaptrack_print_reads_the_marked_trace(self):
        report = subprocess.check_output(["heaptrack_print", "run.zst"], cwd=self.folder, text=True)
        self.assertIn("sleep 0.05", report)


class Unmarked(Pairs):
    def write_pair(self, traced="./app", run=RUN, **counted):
        """The counters are a day older, as after separate downloads."""
        self.write("run.zst", zstd.stored(bytes(heaptrack(run, command=traced))))
        self.write("run.counters", unmarked_counters(**counted))
        self.set_age(86400)

    def set_age(self, seconds):
        date = (self.folder / "run.zst").stat().st_mtime - seconds
        os.utime(self.folder / "run.counters", (date, date))

    def test_the_commands_must_agree(self):
        for traced, counted in (
            ("./app", "./app"),
            ("/usr/bin/python3 /usr/bin/app -v", "app -v"),
            ("sh -c a\n\tb ", "sh -c a\\n\\x09b"),
            ("./app " + "x" * 4090, "./app " + "x" * 5000),
        ):
            with self.subTest(traced[:40]):
                self.write_pair(traced, command=counted)
                self.assert_joins()
        for counted in "./other", "./app -v", "pp":
            with self.subTest(counted):
                self.write_pair(command=counted)
                self.assert_stays_out("command")

    def test_the_trace_cannot_outlast_its_counters(self):
        self.write_pair(seconds=1)
        self.assert_stays_out("shorter run")
        self.write("run.counters", unmarked_counters(seconds=1).replace("done", "live"))
        self.assert_joins()

    def test_the_trace_may_end_early_as_after_a_kill_or_an_exec(self):
        self.write_pair(seconds=5)
        self.assert_joins()
        self.write_pair(seconds=60)
        self.set_age(0)
        self.assert_joins()

    def test_longer_counters_of_another_day_stay_out_unless_copying_dated_them(self):
        self.write_pair(seconds=60)
        birth = subprocess.check_output(["stat", "-c%W", self.folder / "run.zst"])
        if int(birth) > 0:
            self.assert_stays_out("another time")
        shutil.copy(self.folder / "run.zst", self.folder / "copy.zst")
        shutil.copy(self.folder / "run.counters", self.folder / "copy.counters")
        os.utime(self.folder / "copy.zst", (0, 0))
        self.assert_joins("copy.zst")

    def test_the_resident_sizes_must_agree(self):
        for rss in 900 * MB, 1 * MB:
            self.write_pair(rss=rss)
            self.assert_stays_out("resident size")

    def test_a_trace_that_another_tool_packed_later_is_another_run(self):
        self.write_pair()
        self.write("run.zst", heaptrack(RUN))
        self.assert_stays_out("another time")
        self.set_age(0)
        self.assert_joins()

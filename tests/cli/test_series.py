"""Snapshots of one process form a series, and are never added."""

import json
import os
import random
import re
import shlex
import shutil
import subprocess
import unittest

from support import ProgramTest
from support.dumps import jemalloc_dump
from support.pprof import Profile

from .test_counter_pairs import unmarked_counters
from .test_v8 import snapshot

EPOCH = 1_700_000_000


class SeriesTest(ProgramTest):
    def dump(self, number, live, pid=7, second=None, allocated=None):
        """Without a second, all have one date, as after copying."""
        (self.folder / "dumps").mkdir(exist_ok=True)
        name = f"dumps/my.app.{pid}.{number}.i{number}.heap"
        self.write(name, jemalloc_dump(live, allocated))
        os.utime(self.folder / name, (0, EPOCH + (second or 0)))
        return name

    def leak(self, count=12, pause=0):
        """One stack gains 1 MB with each dump, and another stays."""
        return sorted(
            self.dump(n, {1: 10**6 * (n + 1), 2: 500}, second=n * pause) for n in range(count)
        )

    def live(self, *arguments):
        return self.totals(*arguments)["inuse_space"]

    def warnings(self, *arguments):
        return "\n".join(self.summary(*arguments)["warnings"])


class Dumps(SeriesTest):
    def test_the_last_by_number_is_shown_from_files_and_from_their_folder(self):
        names = self.leak()
        for files in names, names[::-1], ["dumps"]:
            self.assertEqual(self.live(*files), 12_000_500)
        self.assertEqual(self.live("--no-series", *names), 78_006_000)
        self.assert_refused(["summary", "--no-series", "dumps"], "always a series")

    def test_ranges_equal_differences_of_the_dumps(self):
        chance = random.Random(1)
        heaps = {7: [], 8: []}
        for pid, count in (7, 9), (8, 5):
            for n in range(count):
                heaps[pid].append({k: chance.randint(1, 999) for k in chance.sample(range(6), 3)})
                self.dump(n, heaps[pid][-1], pid)

        def level(end, pids=heaps):
            return sum(sum(heaps[pid][:end][-1].values()) for pid in pids if end)

        for _ in range(6):
            start, end = sorted(chance.sample(range(10), 2))
            self.assertEqual(self.live(f"--time={start}..{end}", "dumps"), level(end) - level(start))
        self.assertEqual(self.live("--at=3", "--threads=8", "dumps"), level(3, [8]))
        self.assertEqual(self.summary("dumps")["tracks"], 2)

    def test_a_range_between_two_dumps_passes_no_limit(self):
        self.leak(pause=60)
        self.assertEqual(self.stackdive("check", "--max=leaked=1kB", "--time=70s..110s", "dumps").status, 2)
        self.assertIn("no snapshot", self.warnings("--time=70s..110s", "dumps"))
        self.assertEqual(self.stackdive("check", "--max=leaked=1kB", "--time=70s..130s", "dumps").status, 1)
        self.assertNotIn("no snapshot", self.warnings("--time=70s..130s", "dumps"))

    def test_running_totals_give_what_was_allocated_in_a_range(self):
        for n, total in enumerate([100, 350, 900]):
            self.dump(n, {1: 50}, allocated={1: total})
        self.assertEqual(self.totals("dumps")["alloc_space"], 900)
        self.assertEqual(self.totals("--time=1..2", "dumps")["alloc_space"], 250)

    def test_bytes_and_counts_at_a_moment_have_different_words(self):
        files = self.leak(3)
        for metric in "inuse_space", "inuse_objects":
            text = self.export("text", "--time=..2", "--metric", metric, *files)
            self.assertEqual("live count at 2" in text, metric == "inuse_objects")

    def test_dates_give_a_rate(self):
        self.leak(pause=60)
        self.assertEqual(self.live("--at=2m", "dumps"), 3_000_500)
        self.assertEqual(self.stackdive("check", "--max=growth=800kB/min", "dumps").status, 1)
        self.succeed("check", "--max=growth=1200kB/min", "dumps")

    def test_dates_from_copying_give_none(self):
        command = ["check", "--no-symbolize", "--max=growth=1MB/min", "dumps"]
        for count, pause in (9, 0.1), (12, 0), (12, 0.005):
            self.leak(count, pause)
            self.assert_refused(command, "counts snapshots")
        self.leak(pause=-60)
        self.assertIsNone(self.summary("dumps")["duration_ms"])
        self.assertIn("dates disagree", self.warnings("dumps"))
        self.assertEqual(self.stackdive("check", "--max=growth=5MB/run", "dumps").status, 1)

    def test_a_rise_within_the_noise_of_sampling_gets_no_verdict(self):
        def status(base, *options):
            for n, name in enumerate(self.leak(count=10, pause=60)):
                text = jemalloc_dump({1: base + n * 10**7}).replace("v2/1", "v2/524288")
                self.write(name, text)
                os.utime(self.folder / name, (0, EPOCH + 60 * n))
            return self.stackdive("check", "--max=growth=1MB/min", *options, "dumps").status

        self.assertEqual(status(10**7), 1)
        self.assertEqual(status(10**10), 2)
        self.assertEqual(status(10**10, "--allow-incomplete"), 0)

    def test_counters_join_while_the_dates_place_the_dumps_in_their_run(self):
        self.leak(count=3, pause=60)
        for name in "dumps.counters", "dumps/run.counters":
            self.write(name, unmarked_counters(seconds=150))
            os.utime(self.folder / name, (0, EPOCH + 120))
            summary = self.summary("dumps")
            self.assertEqual((summary["command"], len(summary["counters"])), ("./app", 1))
            self.assertEqual(self.live("--at=89s", "dumps"), 1_000_500)
            self.assertEqual(self.live("--at=91s", "dumps"), 2_000_500)

            os.utime(self.folder / name, (0, EPOCH + 9999))
            self.assertIn("the counters are left out", self.warnings("dumps"))

    def test_workers_that_come_and_go_are_no_leak_unless_each_grows(self):
        for gain, status in (0, 0), (10**6, 1):
            for worker in range(10):
                for n in range(8):
                    self.dump(n, {1: 10**7 + gain * n}, 100 + worker, second=60 * (8 * worker + n))
            self.assertEqual(self.stackdive("check", "--max=growth=700kB/min", "dumps").status, status)
        self.succeed("check", "--max=growth=1200kB/min", "dumps")

    def test_a_quiet_process_does_not_vouch_for_one_with_few_dumps(self):
        for n in range(20):
            self.dump(n, {1: 10**6}, pid=7, second=60 * n)
        for gain, status in (0, 0), (10**8, 2):
            for n in range(2):
                self.dump(n, {2: 10**6 + gain * n, 3: 10**9 - gain * n}, pid=8, second=1100 * n)
            for options in ["--max=growth=1MB/min"], ["--max=leaked=1MB", "--time=300s..500s"]:
                for threads in [], ["--threads=8"]:
                    result = self.stackdive("check", *options, *threads, "dumps")
                    self.assertEqual(result.status, status, (options, threads, result.messages))
        self.succeed("check", "--max=growth=1MB/min", "--threads=7", "dumps")

    def test_few_dumps_do_not_overstate_the_rate(self):
        self.leak(count=8, pause=60)
        [row, *_] = self.export_json("--view=suspects", "dumps")["suspects"]
        self.assertAlmostEqual(row["bytes_per_minute"], 10**6, delta=10**4)
        self.assertEqual(row["since_ms"], 0)

    def test_uneven_dumps_or_a_range_change_neither_rate_nor_onset(self):
        for number, minute in enumerate([0, 30, 85, 88, 90, 92, 95, 98, 100]):
            self.dump(number, {1: 10**6 * (minute + 1)}, second=60 * minute)
        for options, since in ([], 0), (["--time=29m..99m"], 29 * 60_000):
            [row] = self.export_json("--view=suspects", *options, "dumps")["suspects"]
            self.assertAlmostEqual(row["bytes_per_minute"], 10**6, delta=2 * 10**4)
            self.assertEqual(row["since_ms"], since)

    def test_an_idle_time_without_dumps_does_not_dilute_a_late_leak(self):
        levels = {0: 1, 1: 1, 2: 1, 3: 1} | {90 + n: 2 + 10 * n for n in range(11)}
        for number, (minute, megabytes) in enumerate(levels.items()):
            self.dump(number, {1: 10**6 * megabytes}, second=60 * minute)
        [row] = self.export_json("--view=suspects", "dumps")["suspects"]
        self.assertAlmostEqual(row["bytes_per_minute"], 10**7, delta=10**6)

    def test_too_few_dumps_pass_no_limit_on_growth(self):
        self.leak(count=3, pause=60)
        self.assertEqual(self.stackdive("check", "--max=growth=1GB/min", "dumps").status, 2)

    def test_too_few_dumps_put_the_shapes_in_doubt(self):
        for pause in 0, 60:
            for n, (steady, uneven) in enumerate([(1000, 9000), (2000, 9000), (3000, 20_000)]):
                self.dump(n, {1: steady, 2: uneven, 3: 10**5 + n}, second=n * pause)
            text = self.export("text", "--view=suspects", "dumps")
            shapes = re.findall(r"  (rising|unclear|plateau|start-up) ", text)
            self.assertEqual(shapes, ["rising", "rising", "unclear"])
            self.assertIn("Too little was recorded", text)
            rows = self.export_json("--view=suspects", "dumps")["suspects"]
            self.assertEqual([row["shape"] for row in rows], [None] * 3)
            self.assertIn("+2.00 kB", self.succeed("summary", "dumps").text)
            self.assertEqual(rows[0]["held"], 3000)
        self.assertNotIn("Too little", self.export("text", "--view=suspects", *self.leak(8)))

    def test_a_run_gains_no_more_than_is_held(self):
        for n in range(20):
            self.dump(n, {1: 1 + 10**6 * max(n - 9, 0)})
        self.succeed("check", "--max=growth=11MB/run", "dumps")
        self.assertEqual(self.stackdive("check", "--max=growth=9MB/run", "dumps").status, 1)

    def test_one_process_does_not_answer_for_the_rss_of_several(self):
        self.leak(count=3, pause=60)
        self.write("dumps/run.counters", unmarked_counters(seconds=150))
        os.utime(self.folder / "dumps/run.counters", (0, EPOCH + 120))
        command = ["check", "--no-symbolize", "--max=rss=100GB", "dumps"]
        self.succeed(*command)
        self.dump(0, {1: 500}, pid=8, second=60)
        self.assertEqual(self.stackdive(*command).status, 2)
        self.succeed(*command, "--allow-incomplete")
        self.assertIn("first process alone", self.warnings("dumps"))

    def test_a_dump_in_the_making_is_left_out(self):
        self.leak(count=3)
        for text in "", jemalloc_dump({1: 5, 2: 5}).split("@ 0x400003")[0]:
            self.write("dumps/my.app.7.3.i3.heap", text)
            self.assertEqual(self.live("dumps"), 3_000_500)
            self.assertRegex(self.warnings("dumps"), "left out.*i3.heap|i3.heap.*left out")
            self.assertEqual(self.stackdive("check", "--max=leaked=1GB", "dumps").status, 2)

    def test_a_base_is_no_part_of_the_series(self):
        names = self.leak(count=4)
        self.assertEqual(self.live("--diff", names[0], *names), 3_000_000)
        self.assertEqual(self.live("--diff", "dumps", names[1]), -2_000_000)

    def test_one_process_number_in_two_folders_is_two_processes(self):
        (name,) = self.leak(count=1)
        shutil.copy(self.folder / name, self.folder)
        files = name, os.path.basename(name)
        self.assertEqual(self.live(*files), 2_001_000)
        self.assertIn("the files are added", self.warnings(*files))

    def test_gperftools_names(self):
        row = "1: {0} [1: {0}] @"
        for n in 1, 2:
            self.write(f"h_9.000{n}.heap", f"heap profile: {row} heapprofile\n{row} 0x10\n".format(n))
        self.assertEqual(self.live("h_9.0002.heap", "h_9.0001.heap"), 2)
        self.assertEqual(self.live("."), 2)


class UnknownProcesses(SeriesTest):
    def profile(self, name, size):
        profile = Profile("inuse_space/bytes")
        profile.add("main;keep", size)
        return self.write(name, profile)

    def test_they_are_added_with_a_warning_unless_an_option_decides(self):
        files = [self.profile(f"heap.{n}", n) for n in (1, 10, 2)]
        self.assertEqual(self.live(*files), 13)
        self.assertIn("the files are added", self.warnings(*files))
        self.assertEqual(self.warnings("--no-series", *files), "")
        self.assertEqual(self.live("--series", *files), 10)
        self.assertEqual(self.live("--series", "heap.2", "heap.10", "heap.1"), 1)

        line = self.export_json("--series", *files)["reproduce"]
        self.assertIn("--series", shlex.split(line))

    def test_their_folder_stands_for_them_unless_a_file_would_be_passed_over(self):
        (self.folder / "heaps").mkdir()
        for name, size in ("1", 1), ("10", 10), ("2", 2), ("2.old", 100), (".partial", 100):
            self.profile(f"heaps/{name}", size)
        self.assertEqual((self.live("heaps"), self.live("--series", "heaps/")), (13, 10))
        self.assertIn("the files are added", self.warnings("heaps"))
        self.assert_refused(["export", "--force", "-o", "heaps/1", "heaps"], "also an input")
        for other in "", "main 5\n":
            self.write("heaps/3", other)
            self.assert_refused(["summary", "heaps"], "name the traces in it")

    def test_gos_counts_come_first_but_are_not_taken_for_bytes(self):
        for number in range(1, 10):
            profile = Profile("inuse_objects/count", "inuse_space/bytes")
            profile.add("main;keep", number, number * 10**6)
            self.write(f"heap.{number}", profile)
        self.assertEqual(self.stackdive("check", "--max", "leaked=1000", "heap.9").status, 1)
        rows = self.export_json("--series", "--view=suspects", *self.file_names())["suspects"]
        self.assertEqual([(row["shape"], row["held"]) for row in rows], [("growing", 9 * 10**6)])

    def test_stated_times_order_them(self):
        for name, second in ("a", 19), ("b", 1), ("c", 4):
            nanoseconds = (EPOCH + second) * 10**9
            time = bytes(nanoseconds >> 7 * i & 127 | 128 * (i < 8) for i in range(9))
            with open(self.folder / self.profile(name, second), "ab") as file:
                file.write(b"\x48" + time)
        self.assertEqual(self.live("--series", "a", "b", "c"), 19)
        self.assertEqual(self.live("--series", "--at=3s", "a", "b", "c"), 4)
        self.assertEqual(self.summary("--series", "a", "b", "c")["duration_ms"], 18000)

    def test_labels_match_in_any_order(self):
        for name, sizes in ("a", {"eu": 1, "us": 20}), ("b", {"us": 50, "eu": 4}):
            profile = Profile("inuse_space/bytes")
            for region, size in sizes.items():
                profile.add("main;keep", size, region=region)
            self.write(name, profile)
        self.assertEqual(self.summary("--series", "a", "b")["tracks"], 2)
        self.assertEqual(self.live("--series", "--label=region=us", "--time=1..", "a", "b"), 30)

    def test_unlike_files_are_refused(self):
        files = self.profile("a", 1), self.write("b", "main 5\n")
        self.assert_refused(["summary", "--series", *files], "a and b measure different things")


class HeapSnapshots(SeriesTest):
    def setUp(self):
        super().setUp()
        self.require("yajl")

    def take(self, number, size, pid=5):
        heap = snapshot(("object", "Cache", 8, [2]), ("object", "Entry", size, []))
        name = f"Heap.20240301.12{number:02}00.{pid}.0.{number:03}.heapsnapshot"
        return self.write(name, json.dumps(heap))

    def test_every_moment_has_its_paths_and_the_last_has_its_objects(self):
        files = [self.take(n, 100 * n) for n in (3, 1, 2)]
        self.assertEqual(self.stacks(*files), {"Cache": 8, "Cache;Entry": 300})
        self.assertEqual(self.stacks("--at=1m", *files), {"Cache": 8, "Cache;Entry": 200})
        self.assertEqual(self.stacks("--time=1m..", *files), {"Cache;Entry": 100})
        self.assertEqual(
            self.export_json("--view=objects", *files)["types"],
            self.export_json("--view=objects", files[0])["types"],
        )
        self.assertEqual(self.totals(*files, self.take(1, 50, pid=6))["held"], 308 + 58)

    def test_a_type_filter_reaches_the_earlier_snapshots(self):
        files = [self.take(n, 100 * n) for n in range(1, 10)]
        self.assertEqual(self.totals("--types=Cache", "--at=1m", *files)["held"], 208)
        self.assertEqual(self.totals("--types=Entry", "--at=1m", *files)["held"], 200)
        self.assertEqual(self.totals("--types=Cache", "--no-callees", "--at=1m", *files)["held"], 8)
        verdict = self.stackdive("check", "--types=Entry", "--max=growth=50B/min", *files)
        self.assertEqual(verdict.status, 1)

    @unittest.skipUnless(shutil.which("node"), "needs node")
    def test_real_node(self):
        script = "v8.writeHeapSnapshot(); kept = Array(1e5).fill(1); v8.writeHeapSnapshot()"
        subprocess.run(["node", "-e", script], cwd=self.folder, check=True)
        files = self.file_names()
        self.assertEqual(len(files), 2)
        self.assertEqual(self.totals(*files), self.totals(files[1]))

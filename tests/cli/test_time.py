"""--time, --at and the timeline export."""

import csv
import io
import re
import shlex

from support import ProgramTest, heaptrack

SERVER = """
    rss 10
    +1000 main;start
    @100
    +50 main;cache
    +9000 main;burst
    -9000 main;burst
    @200
    rss 30
    +50x2 main;cache
    -1000 main;start
    @300
    +7 main;cache
    @399
"""


class TimeTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.trace = self.write("server", heaptrack(SERVER))

    def test_a_range_holds_its_start_and_not_its_end(self):
        totals = self.totals("--time", "100ms..300ms", self.trace)
        self.assertEqual(
            totals,
            {"leaked": -850, "peak": 9050, "allocations": 4, "temporary": 1, "allocated": 9150},
        )

    def test_growth_can_be_negative(self):
        self.assertEqual(
            self.stacks("--time", "0.2..", self.trace), {"main;start": -1000, "main;cache": 107}
        )

    def test_at_shows_the_heap_as_it_stood(self):
        self.assertEqual(
            self.stacks("--metric", "peak", "--at", ".2", self.trace),
            {"main;start": 1000, "main;cache": 50},
        )

    def test_spellings_of_one_range_agree(self):
        for text in "0.1..0.3", "100ms..300000us", " 100 ms .. 0.005m ", ".1s..0.005min":
            with self.subTest(text):
                got = self.summary("--time", text, self.trace)["range"]
                self.assertEqual(got, {"unit": "nanoseconds", "from": 10**8, "to": 3 * 10**8})

    def test_an_end_past_the_trace_is_clamped(self):
        for text in "..1h", "..", ".." + "9" * 40:
            self.assertEqual(self.summary("--time", text, self.trace)["range"]["to"], 4 * 10**8)
            self.assertEqual(self.totals("--time", text, self.trace), self.totals(self.trace))

    def test_bad_ranges_are_refused_with_the_duration(self):
        faults = {
            "reversed": ["0.3..0.1"],
            "after the trace ends": ["400ms..", "1h..2h"],
            "empty": ["0.1..100ms", "..0"],
            "unreadable": ["", "0.1", "soon..", "-1..", "0..1x", "0...3", "0..1..2", "0,1.."],
        }
        for fault, texts in faults.items():
            for text in texts:
                with self.subTest(text):
                    self.assert_refused(["summary", f"--time={text}", self.trace], fault, "400 ms")
        self.assert_refused(["summary", "--at", "1..2", self.trace], "--time")

    def test_labels_say_what_a_column_means_and_json_keeps_the_name(self):
        self.assertIn("live at 250 ms", self.export("text", "--at", "250ms", self.trace))
        growth = self.export_json("--time", "0.1..0.3", self.trace)
        self.assertEqual(growth["metric"], "leaked")
        self.assertEqual(growth["meaning"], "growth from 100 ms to 300 ms")

    def test_a_range_reproduces(self):
        for query in ["--at", "0.25"], ["--time", "100 ms..", "--view", "timeline"]:
            first = self.export_json(*query, self.trace)
            again = self.succeed(*shlex.split(first["reproduce"])[1:]).text
            self.assertEqual(again, self.export("json", *query, self.trace))

    def test_a_range_of_a_pipe(self):
        totals = self.totals("--time", "0.3..", "-", input=bytes(heaptrack(SERVER)))
        self.assertEqual(totals["leaked"], 7)

    def buckets(self, *query):
        return self.export_json("--view", "timeline", *query, self.trace)["buckets"]

    def test_the_timeline_keeps_a_spike_within_one_tick(self):
        buckets = self.buckets("--subtree", "main;burst")
        spikes = [(row["from"], row["total"], row["whole"]) for row in buckets if row["total"]]
        self.assertEqual(spikes, [(10**8, 9000, 10050)])
        self.assertEqual((buckets[0]["rss"], buckets[-1]["rss"]), (40960, 122880))

    def test_hide_rules_change_the_timeline_and_leak_rules_do_not(self):
        for rule, highest in ("leak:burst", 10050), ("hide:burst", 1150):
            self.assertEqual(max(row["total"] for row in self.buckets("--suppress", rule)), highest)

    def test_buckets_cover_the_range_and_add_up(self):
        query = ["--view", "timeline", "--metric", "allocations", "--time", "0.1..0.3", self.trace]
        rows = list(csv.DictReader(io.StringIO(self.export("csv", *query))))
        self.assertEqual((rows[0]["from"], rows[-1]["to"]), ("100000000", "300000000"))
        self.assertEqual(sum(int(row["total"]) for row in rows), 4)

    def test_the_timeline_for_people(self):
        text = self.export("text", "--view", "timeline", self.trace)
        self.assertRegex(text, r"100 ms +110 ms +10.1 kB +41.0 kB +#{30}\n")
        self.assertIn("MOST LIVE", self.export("markdown", "--view", "timeline", self.trace))
        self.assert_refused(["export", "--view=timeline", "--format=folded", self.trace], "csv")


class Percentages(TimeTest):
    """From 200 ms on, start loses 1,000 bytes and cache gains 107."""

    RANGE = "--time=200ms..", "--metric=leaked"

    def test_gains_and_losses_both_add_to_the_whole(self):
        tree = self.export_json(*self.RANGE, self.trace)
        self.assertEqual((tree["total"], tree["whole"]), (-893, 1107))
        percents = {node["function"]: round(node["percent"], 1) for node in tree["nodes"]}
        self.assertEqual(percents, {"main": -80.7, "start": -90.3, "cache": 9.7})
        self.assertIn("1.11 kB gained and lost", self.export("text", *self.RANGE, self.trace))

    def test_none_is_over_a_hundred_where_they_all_but_cancel(self):
        self.write("even", heaptrack("+1000 main;a\n@200\n-1000 main;a\n+999 main;b\n@300"))
        self.write("other", heaptrack("@200\n+2 main;b\n@300"))
        for command in (
            "summary even",
            "summary --diff even other",
            "export --format text --subtree main;b even",
            "export --format text --diff even other",
            "export --format text --view functions even",
            "export --format text --view threads even other",
            "export --format dot even",
            "export --format svg even",
        ):
            with self.subTest(command):
                text = self.succeed(*command.split(), *self.RANGE).text
                percents = [float(number) for number in re.findall(r"([\d.]+)%", text)]
                self.assertLessEqual(max(percents), 100, text)

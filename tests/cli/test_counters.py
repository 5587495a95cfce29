"""Counters in the summary and the timeline export."""

import csv
import io
import random

from support import ProgramTest, heaptrack

SECOND = 10**9


def counter_file(readings, kind="uint bytes line"):
    """From {name: [value, ...]}, with a reading every second."""
    lines = ["stackdive-counters 1", *(f"counter {kind} {name}" for name in readings)]
    for index, values in enumerate(readings.values()):
        for second, value in enumerate(values):
            if second == 0 or value != values[second - 1]:
                lines.append(f"{index} {second * SECOND} {value}")
    totals = (f"{len(values)} {(len(values) - 1) * SECOND}" for values in readings.values())
    return "\n".join([*lines, f"done {' '.join(totals)}", ""])


class Counters(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("run", counter_file({"queue": [500, 500, 500, 900, 200, 200]}))

    def figures(self, *arguments):
        counter = self.summary(*arguments)["counters"][0]
        return [counter[key] for key in ("first", "last", "min", "max")]

    def buckets(self, *arguments):
        return self.export_json("--view=timeline", *arguments)["buckets"]

    def test_figures_follow_the_range_and_the_mode(self):
        self.assertEqual(self.figures("run"), [500, 200, 200, 900])
        self.assertEqual(self.figures("--time=1..4", "run"), [500, 900, 500, 900])
        self.assertEqual(self.figures("--counter-delta", "--time=3..", "run"), [400, -300, -300, 400])
        self.assertEqual(self.figures("--counter-rate", "run"), [0, 0, -700, 400])

    def test_a_difference_neither_rounds_nor_wraps(self):
        self.write("near", counter_file({"n": [2**64 - 1, 2**64 - 2]}))
        self.assertEqual(self.figures("--counter-delta", "near"), [0, -1, -1, 0])
        self.write("far", counter_file({"n": [0, 2**64 - 1]}))
        self.assertEqual(self.figures("--counter-delta", "far")[1], float(2**64))

    def test_a_reading_that_is_no_number_hides_no_other(self):
        self.write("odd", counter_file({"n": ["nan", 2, 1]}, "double count line"))
        self.assertEqual(self.figures("odd"), [None, 1, 1, 2])
        self.assertIsNone(self.buckets("odd")[0]["counter:n"])

    def test_rates_are_the_differences_between_all_readings(self):
        source = random.Random(1)
        readings = {f"c{n}": source.choices([0, 0, 0, 7, 90], k=21) for n in range(30)}
        buckets = self.buckets("--counter-rate", "--time=..20", self.write("many", counter_file(readings)))
        for bucket in buckets:
            second = bucket["from"] // SECOND
            for name, values in readings.items():
                self.assertEqual(bucket[f"counter:{name}"], values[second + 1] - values[second])

    def test_alone_they_print_without_metrics_or_a_tree(self):
        text = self.succeed("--counter-rate", "run").text
        self.assertRegex(text, r"0 B/s +0 B/s +-700 B/s +400 B/s  queue\n")
        self.assertRegex(text, r"FROM +TO +queue\n")
        self.assertIn("--counter-rate run", text)
        self.assertNotIn("visible", text.lower())

    def test_names_stay_text_in_every_format(self):
        name = 'a,"b"|\x1b[2J'
        self.write("odd", counter_file({name: [1, 2]}))
        self.assertEqual(self.buckets("odd")[0][f"counter:{name}"], 1)
        rows = list(csv.reader(io.StringIO(self.export("csv", "--view=timeline", "odd"))))
        self.assertEqual({len(row) for row in rows}, {7})
        self.assertIn(r"\|", self.export("markdown", "--view=timeline", "odd"))
        for format_name in "text", "markdown", "csv":
            self.assertNotIn("\x1b", self.export(format_name, "--view=timeline", "odd"))

    def test_the_rss_field_stays_as_recorded(self):
        self.write("trace", heaptrack("+1 main\nrss 2\n@10\nrss 5\n@20"))
        last = self.buckets("--counter-delta", "trace")[-1]
        self.assertEqual((last["total"], last["rss"], last["counter:rss"]), (1, 5 * 4096, 3 * 4096))

    def test_beside_stacks_without_times_a_range_limits_only_them(self):
        query = "--counters=run", "--time=4..", self.write("folded", "main;work 3\n")
        self.assertEqual({(b["total"], b["counter:queue"]) for b in self.buckets(*query)}, {(None, 200)})
        summary = self.summary(*query)
        self.assertEqual(summary["metrics"][0]["total"], 3)
        self.assertIn("limits only the counters", summary["warnings"][0])

    def test_counters_that_outlast_their_trace_are_pointed_out(self):
        for milliseconds, expected in (10, 1), (4900, 0):
            self.write("trace", heaptrack(f"+1 main\n@{milliseconds}"))
            warnings = self.summary("--counters=run", "trace")["warnings"]
            self.assertEqual(sum("open run alone" in warning for warning in warnings), expected)

    def test_lines_that_end_in_a_bare_return_are_named_as_the_fault(self):
        self.write("old", counter_file({"n": [1]}).replace("\n", "\r"))
        self.assert_refused(["old"], "end in CR alone")

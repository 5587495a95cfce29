"""Massif files, as ms_print and our own reader take them."""

import random
import re
import subprocess

from support import ProgramTest, heaptrack

SPIKE = """
    +1000 main at app.c:1;cache at app.c:7
    +4 main at app.c:2;tiny at app.c:8
    @500
    +90000 main at app.c:3;report at app.c:9;grow at app.c:5
    +5000 main at app.c:4;grow at app.c:5
    -90000 main at app.c:3;report at app.c:9;grow at app.c:5
    @999
    -5000 main at app.c:4;grow at app.c:5
"""


class MassifExport(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("trace", heaptrack(SPIKE))

    def massif(self, *arguments):
        return self.write("massif", self.export("massif", *arguments))

    def printed(self, *options):
        self.succeed("print", "trace", "-M", "out", *options)
        return (self.folder / "out").read_text()

    def test_ms_print_shows_the_spike_and_its_callers(self):
        self.printed()
        shown = subprocess.check_output(["ms_print", "out"], cwd=self.folder, text=True)
        self.assertRegex(shown, r"Command: +\./app\n")
        self.assertIn("Number of snapshots: 100\n", shown)
        self.assertIn(" 49 (peak), ", shown)
        self.assertIn(
            "->98.95% (95,000B) 0x0: grow (app.c:5)\n"
            "| ->93.75% (90,000B) 0x0: report (app.c:9)\n"
            "| | ->93.75% (90,000B) 0x0: main (app.c:3)\n",
            shown,
        )

    def test_print_and_export_write_the_same(self):
        exported = self.export("massif", "--group", "line", "--min-percent", "1", "trace")
        self.assertEqual(self.printed().split("\n", 1)[1], exported.split("\n", 1)[1])

    def test_threshold_and_frequency(self):
        self.assertIn(" n0: 4 in 1 place, below massif's threshold (1.00%)\n", self.printed())
        self.assertIn("tiny", self.printed("--massif-threshold", "0.1"))
        trees = re.findall(r"heap_tree=(\w+)", self.printed("--massif-detailed-freq", "40"))
        detailed = [number for number, kind in enumerate(trees) if kind != "empty"]
        self.assertEqual(detailed, [0, 40, 49, 80, 99])
        bare = self.printed("--massif-detailed-freq", "0")
        self.assertEqual(set(re.findall(r"heap_tree=(\w+)", bare)), {"empty"})
        self.assertEqual(re.findall(r"mem_heap_B=(\d+)", bare)[48:51], ["1004", "96004", "6004"])

    def test_random_heaps_read_back_exactly(self):
        for seed in range(8):
            chance = random.Random(seed)
            events, live = [], []
            for step in range(300):
                if live and chance.random() < 0.45:
                    events.append("-" + live.pop(chance.randrange(len(live))))
                else:
                    stack = ";".join(chance.choices("abc", k=chance.randint(1, 4)))
                    live.append(f"{chance.randint(1, 500)} {stack}")
                    events.append("+" + live[-1])
                if chance.random() < 0.3:
                    events.append(f"@{step * seed}")
            self.write("trace", heaptrack("\n".join(events)))
            self.massif("--min-percent", "0", "trace")
            for metric in "peak", "leaked":
                with self.subTest(seed=seed, metric=metric):
                    expected = self.stacks("--metric", metric, "trace")
                    self.assertEqual(self.stacks("--metric", metric, "massif"), expected)

    def test_the_query_applies(self):
        for query, totals in {
            ("--suppress", "hide:cache"): {"peak": 95004, "live": 4},
            ("--suppress", "leak:cache"): {"peak": 96004, "live": 1004},
            ("--subtree", "main;grow"): {"peak": 5000, "live": 0},
            ("--time", "..400ms"): {"peak": 1004, "live": 1004},
        }.items():
            with self.subTest(query):
                self.assertEqual(self.totals(self.massif(*query, "trace")), totals)
        self.massif("--depth", "1", "--min-percent", "0", "trace")
        self.assertEqual(self.stacks("massif"), {"grow": 95000, "cache": 1000, "tiny": 4})

    def test_a_massif_file_can_be_written_again(self):
        self.write("first", self.export("massif", "trace"))
        self.assertEqual(self.totals(self.massif("first")), {"peak": 96004, "live": 1004})

    def test_a_tree_is_not_that_of_the_next_tick(self):
        text = "desc: (none)\ncmd: ./app\ntime_unit: B\n"
        for time, size in enumerate([10, 11, 12]):
            text += f"snapshot={time}\ntime={time}\nmem_heap_B={size}\nheap_tree=detailed\n"
            text += f"n1: {size} (heap)\n n0: {size} 0x1: f (a.c:1)\n"
        written = self.export("massif", self.write("ticks", text))
        trees = re.findall(r"time=(\d+)\n(?:mem_.*\n)+heap_tree=detailed\nn1: (\d+)", written)
        self.assertEqual(trees, [("0", "10"), ("1", "11"), ("2", "12")])

    def test_a_very_deep_stack_is_cut(self):
        deep = heaptrack("")
        deep.allocate(["main"] + ["f"] * 3000, 8)
        self.massif(self.write("deep", deep))
        self.assertEqual(self.stacks("massif"), {";".join(["f"] * 500): 8})

    def test_a_trace_without_a_heap_is_refused(self):
        self.write("folded", "main;a 5\n")
        self.assert_refused(["export", "-o", "x.massif", "folded"], "live bytes over time")

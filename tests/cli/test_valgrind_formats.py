"""massif's and DHAT's files."""

import json
import random
import re
import subprocess

from support import ProgramTest

ROOT = "(heap allocation functions) malloc/new/new[], --alloc-fns, etc."


def snapshot(number, time, heap, kind="empty", tree=""):
    return (
        f"#-----------\nsnapshot={number}\n#-----------\ntime={time}\nmem_heap_B={heap}\n"
        f"mem_heap_extra_B=8\nmem_stacks_B=0\nheap_tree={kind}\n{tree}"
    )


PEAK_TREE = f"""n3: 900 {ROOT}
 n2: 700 0x10A: grow(std::pair<int, (Kind)2>) (app.cpp:18)
  n0: 600 0x10B: main (app.cpp:22)
  n0: 100 in 2 places, all below massif's threshold (01.00%)
 n0: 150 0x4A: ??? (in /opt/my (old) libs/libz.so)
 n0: 50 0x10C: _Z4keepv (app.cpp:5)
"""
MASSIF = (
    "desc: --time-unit=ms\ncmd: ./app 1\ntime_unit: ms\n"
    + snapshot(0, 0, 0)
    + snapshot(1, 100, 900, "peak", PEAK_TREE)
    + snapshot(2, 200, 950)
    + snapshot(3, 300, 40, "detailed", f"n1: 40 {ROOT}\n n0: 40 0x10B: main (app.cpp:23)\n")
)
GROW = "grow(std::pair<int, (Kind)2>)"


class Massif(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("app", MASSIF)

    def test_the_tree_is_turned_the_right_way_up(self):
        stacks = self.stacks("app")
        self.assertEqual(stacks[f"main;{GROW}"], 600)
        self.assertEqual(stacks[f"(below threshold);{GROW}"], 100)
        self.assertEqual(stacks["[libz.so]"], 150)

    def test_the_standard_library_is_known_by_a_file_without_its_directory(self):
        self.write("app", MASSIF.replace("(app.cpp:18)", "(new_allocator.h:18)"))
        self.assertRegex(self.succeed("summary", "app").text, r"TOP FUNCTIONS.*\n +600 B .*%  main\n")

    def test_a_range_picks_one_snapshot(self):
        self.assertEqual(self.totals("app"), {"peak": 950, "live": 40})
        self.assertEqual(self.totals("--time", "250ms..", "app"), {"peak": 40, "live": 40})
        self.assertEqual(self.totals("--time", "..50ms", "app"), {"peak": 0, "live": 0})
        self.assertEqual(self.export_json("--at", "250ms", "app")["total"], 950)
        self.assertNotIn("growth", self.export("text", "--time", "250ms..", "app"))

    def test_a_file_without_trees_shows_its_totals(self):
        header = MASSIF[: MASSIF.index("#")]
        self.write("bare", header + snapshot(0, 0, 0) + snapshot(1, 5, 700) + snapshot(2, 9, 30))
        self.assertEqual(self.totals("bare"), {"peak": 700, "live": 30})
        self.assertEqual(self.stacks("bare"), {"(no stack)": 700})
        self.assertIn("no snapshot has a tree", self.summary("bare")["warnings"][0])

    def test_an_axis_that_is_no_time_is_named(self):
        self.write("app", MASSIF.replace("time_unit: ms", "time_unit: i"))
        summary = self.succeed("summary", "--time=..250", "app").text
        for phrase in "301 instructions", "0 to 250 instructions", "live at 250 instructions":
            self.assertIn(phrase, summary)
        self.assertRegex(self.export("text", "--view=timeline", "app"), "axis +instructions")

    def test_growth_over_instructions_is_rated_by_the_run(self):
        text = "desc: (none)\ncmd: ./app\ntime_unit: i\n"
        for step in range(100):
            held = 1000 * (step + 1)
            tree = f"n1: {held} {ROOT}\n n0: {held} 0x10B: main (app.cpp:23)\n"
            text += snapshot(step, step * 5000, held, "detailed", tree)
        [suspect] = self.summary(self.write("leaky", text))["suspects"]
        self.assertAlmostEqual(suspect["bytes_per_run"], 100_000, delta=5000)
        self.assertIn(" kB/run", self.succeed("summary", "leaky").text)
        self.assertIn("GROWTH/RUN", self.export("text", "--view=suspects", "leaky"))

    def test_a_diff_says_which_side_the_timeline_shows(self):
        self.assertIn("newer trace", self.export("text", "--view=timeline", "--diff=app", "app"))
        self.assertNotIn("newer trace", self.export("text", "--diff=app", "app"))

    def test_leak_rules_apply_to_the_last_tree_only(self):
        self.assertEqual(self.totals("--suppress", "leak:main", "app"), {"peak": 950, "live": 0})

    def test_it_reads_as_people_save_it(self):
        for variant in "\ufeff" + MASSIF.replace("\n", " \r\n\r\n"), MASSIF.rstrip():
            self.assertEqual(self.summary(self.write("variant", variant)), self.summary("app"))

    def test_a_cut_tree_keeps_its_total_and_warns(self):
        for end in " n0: 150", "0x4A":
            summary = self.summary(self.write("cut", MASSIF[: MASSIF.index(end)]))
            self.assertEqual(summary["metrics"][0]["total"], 900)
            self.assertIn("cut off", summary["warnings"][0])

    def test_a_line_number_too_large_to_store_is_unknown(self):
        def stacks(line):
            return self.stacks("--group=line", self.write("app", MASSIF.replace(":18)", f":{line})")))

        self.assertIn("app.cpp:4294967295", " ".join(stacks(2**32 - 1)))
        for line in 2**32 + 18, 10**30:
            self.assertEqual(stacks(line), stacks(0))

    def test_damage_is_reported_with_its_line(self):
        summary = self.summary(self.write("bad", MASSIF.replace("n0: 600", "n0: 6000")))
        self.assertEqual(summary["metrics"][0]["total"], 950)
        self.assertIn("line 22 (entries larger", summary["warnings"][0])
        self.assert_refused([self.write("two", MASSIF + MASSIF)], "second profile")


def moments(*rows):
    """Each row is (ms, heap) or (ms, {function: bytes}), and may end in "peak"."""
    text = "desc: (none)\ncmd: ./app\ntime_unit: ms\n"
    for number, (time, heap, *mark) in enumerate(rows):
        if isinstance(heap, int):
            text += snapshot(number, time, heap)
            continue
        total = sum(heap.values())
        tree = f"n{len(heap)}: {total} {ROOT}\n"
        tree += "".join(f" n0: {size} 0x1: {name} (app.c:1)\n" for name, size in heap.items())
        text += snapshot(number, time, total, mark[0] if mark else "detailed", tree)
    return text


def difference(moment):
    return f"(difference from the stacks at {moment})"


LATE_GROWTH = """
#include <stdlib.h>
int main(void)
{
    free(malloc(5000000));
    for (int i = 0; i < 31; i++)
        malloc(100000);
}
"""


class MassifBetweenTrees(ProgramTest):
    def setUp(self):
        super().setUp()
        rows = (0, 0), (5, 70), (10, {"boot": 5000}, "peak"), (20, {"work": 100}), (30, 3000)
        self.write("app", moments(*rows))

    def live(self, *arguments):
        return self.stacks("--metric=live", *arguments)

    def test_an_old_tree_is_made_up_to_the_true_total(self):
        self.assertEqual(self.live("app"), {"work": 100, difference("20.0 ms"): 2900})
        self.assertEqual(self.stacks("--at=7ms", "app"), {"(no stacks yet)": 70})
        self.assertEqual(self.stacks("--at=25ms", "app"), {"work": 100})
        self.assertEqual(self.stackdive("check", "--max=leaked=2kB", "app").status, 1)

    def test_check_does_not_pass_a_part_of_an_old_tree(self):
        def status(*arguments):
            return self.stackdive("check", *arguments).status

        self.assertEqual(status("--max=live=2kB", "--focus=work", "app"), 2)
        self.assertEqual(status("--max=live=2kB", "--focus=work", "--allow-incomplete", "app"), 0)
        self.assertEqual(status("--max=live=3kB", "--focus=work", "app"), 0)

        self.write("shrunk", moments((10, {"cache": 5000, "work": 1}), (20, 800)))
        result = self.stackdive("check", "--max=live=500B", "--suppress=leak:cache", "shrunk")
        self.assertEqual(result.status, 2)
        self.assertIn("lacks a tree, so only its whole heap is known", result.messages)
        self.assertEqual(status("--max=live=1kB", "--focus=cache", "shrunk"), 0)

    def test_a_heap_that_has_shrunk(self):
        self.write("app", moments((10, {"boot": 5000}), (20, 800), (30, 0)))
        self.assertEqual(self.stacks("--at=25ms", "app"), {"boot": 5000, difference("10.0 ms"): -4200})
        self.assertEqual(self.live("app"), {})

    def test_the_peak_is_the_highest_heap(self):
        marked = 10, {"boot": 50}, "peak"
        for rows, stacks in (
            ([marked, (20, {"work": 60}), (30, 90)], {"boot": 50, difference("10.0 ms"): 40}),
            ([marked, (20, 90), (30, {"work": 90})], {"work": 90}),
            ([(10, {}, "peak"), (20, {"work": 60}), (30, 90)], {"work": 60, difference("20.0 ms"): 30}),
        ):
            self.assertEqual(self.stacks(self.write("app", moments(*rows))), stacks)

    def test_borrowed_stacks_are_dated_where_the_row_is_hidden(self):
        self.assertEqual(self.summary("app")["warnings"], [])
        for query in "--metric=live", "--focus=work":
            [warning] = self.summary(query, "app")["warnings"]
            self.assertRegex(warning, r"^live .* at 20\.0 ms")

    def test_an_export_has_only_real_trees_and_reads_back(self):
        self.write("again", self.export("massif", "app"))
        self.assertEqual(self.live("again"), self.live("app"))
        self.assertEqual(self.stacks("again"), {"boot": 5000})
        self.assertNotIn("0x0: (", (self.folder / "again").read_text())

    def test_random_files_against_their_own_totals(self):
        for seed in range(10):
            chance = random.Random(seed)
            times = sorted(chance.choices(range(400), k=30))
            heaps = [chance.randint(0, 999) for _ in times]
            rows = [
                (time, {chance.choice("abc"): heap} if chance.random() < 0.3 else heap)
                for time, heap in zip(times, heaps)
            ]
            self.write("app", moments(*rows))
            self.write("again", self.export("massif", "app"))
            count = chance.randint(1, len(times))
            count += times[count:].count(times[count - 1])
            with self.subTest(seed=seed):
                for name in "app", "again":
                    self.assertEqual(self.totals(name), {"peak": max(heaps), "live": heaps[-1]})
                self.assertEqual(
                    self.totals(f"--time=..{times[count - 1]}.5ms", "app"),
                    {"peak": max(heaps[:count]), "live": heaps[count - 1]},
                )

    def test_the_real_massif_and_ms_print(self):
        def run(*command):
            return subprocess.check_output(command, cwd=self.folder, text=True)

        run("cc", "-w", "-fno-builtin", self.write("app.c", LATE_GROWTH), "-o", "program")
        run("valgrind", "-q", "--tool=massif", "--massif-out-file=real", "./program")
        self.write("again", self.export("massif", "real"))
        for name in "real", "again":
            rows = re.findall(r"^ *\d+ +[\d,]+ +[\d,]+ +([\d,]+) ", run("ms_print", name), re.M)
            heaps = [int(row.replace(",", "")) for row in rows]
            self.assertEqual((max(heaps), heaps[-1]), (5_000_000, 3_100_000))
            self.assertEqual(self.totals(name), {"peak": 5_000_000, "live": 3_100_000})


DHAT = {
    "dhatFileVersion": 2,
    "mode": "rust-heap",
    "cmd": "./app",
    "pid": 7,
    "tu": "µs",
    "te": 2000,
    "pps": [
        {"tb": 100, "tbk": 2, "eb": 30, "mb": 90, "acc": [-3, 1], "fs": [1, 2]},
        {"tb": 5, "tbk": 1, "eb": 0, "fs": []},
    ],
    "ftbl": ["[root]", "0x1: <A as B>::f (src/a.rs:12:9)", "0x2: main (???:0:0)"],
}


class Dhat(ProgramTest):
    def setUp(self):
        super().setUp()
        self.require("yajl")

    def test_a_line_number_too_large_to_store_is_unknown(self):
        def stacks(place):
            self.write("app", json.dumps(DHAT).replace(":12:9", place))
            return self.stacks("--group=line", "app")

        self.assertIn("a.rs:12", " ".join(stacks(f":12:{10**30}")))
        self.assertEqual(stacks(f":{2**32 + 12}:9"), stacks(":0:9"))

    def test_file_version_1(self):
        point = {"tb": 4096, "tbk": 2, "tli": 5, "fb": 1024, "fbk": 1, "fs": [1, 2]}
        former = {"dhatFileVersion": 1, "mi": 10, "ei": 20, "aps": [point], "ftbl": DHAT["ftbl"]}
        self.write("app", json.dumps(former))
        self.assertEqual(
            self.totals("app"),
            {"allocated": 4096, "allocations": 2, "leaked": 1024, "leaked_blocks": 1, "lifetime": 5},
        )
        self.assertIn("20 instructions", self.succeed("summary", "app").text)

    def test_a_file_without_a_list_of_stacks_is_not_taken_for_empty(self):
        self.write("app", json.dumps({"dhatFileVersion": 3, "points": DHAT["pps"]}))
        self.assert_refused(["summary", "app"], "lacks pps")
        self.assertEqual(self.totals(self.write("app", json.dumps(DHAT | {"pps": []}))), {"allocated": 0})

    def test_metrics_are_those_whose_keys_are_there(self):
        self.write("app", json.dumps(DHAT))
        self.assertEqual(self.totals("app"), {"allocated": 105, "allocations": 3, "leaked": 30})
        self.assertEqual(self.stacks("app"), {"main;<A as B>::f": 100, "(no stack)": 5})
        node = self.export_json("--invert", "app")["nodes"][0]
        self.assertEqual((node["file"], node["line"]), ("src/a.rs", 12))
        self.assertEqual(self.summary("app")["duration_ms"], 2)
        self.assertEqual(self.totals("--suppress", "leak:a.rs", "app")["leaked"], 0)

    def test_a_file_cut_before_its_names_keeps_its_amounts(self):
        text = json.dumps(DHAT)
        summary = self.summary(self.write("cut", text[: text.index("0x2")]))
        self.assertEqual(summary["metrics"][0]["total"], 105)
        self.assertIn("cut off", summary["warnings"][0])

    def test_an_undefined_frame_is_refused(self):
        self.write("app", json.dumps(DHAT | {"ftbl": ["[root]"]}))
        self.assert_refused(["app"], "names frame 2")

"""The ranking by growth, on generated runs of each shape."""

import random

from support import HeaptrackTrace, ProgramTest, heaptrack
from support.program import PROJECT

STEPS = 600
STEP_MILLISECONDS = 100
BLOCK = 1000

# The blocks that a function holds at each step of a minute, and what that should be called.
COURSES = {
    "leak": (lambda step: step, "growing"),
    "slow_leak": (lambda step: step // 5, "growing"),
    "leak_over_tables": (lambda step: 2000 + step // 2, "growing"),
    "late_leak": (lambda step: max(step - 330, 0), "growing"),
    "freed_at_exit": (lambda step: min(step // 2, (STEPS - 1 - step) * 6), "growing"),
    "cache": (lambda step: min(step, 250), "plateau"),
    "slowing_cache": (lambda step: round(400 * (1 - 0.985**step)), "plateau"),
    "batches": (lambda step: 100 + step % 200, "plateau"),
    "burst": (lambda step: 500 * (300 <= step < 320), "spike"),
    "final_burst": (lambda step: 500 * (550 <= step < 580), "spike"),
    "tables": (lambda step: min(step * 50, 1000), "start-up"),
}


def run_of(courses, noise=0, seed=0):
    """Each function holds up to `noise` blocks more than its course says."""
    generator = random.Random(seed)
    trace = HeaptrackTrace()
    live = dict.fromkeys(courses, 0)
    for step in range(STEPS):
        for name, course in courses.items():
            wanted = course(step) + generator.randint(0, noise)
            change = trace.allocate if wanted > live[name] else trace.free
            for _ in range(abs(wanted - live[name])):
                change(["main", *name.split(";")], BLOCK)
            live[name] = wanted
        trace.clock((step + 1) * STEP_MILLISECONDS)
    return trace


class SuspectsTest(ProgramTest):
    def suspects(self, *arguments):
        return self.export_json("--view", "suspects", *arguments)["suspects"]

    def shapes(self, *arguments):
        return {row["function"]: row["shape"] for row in self.suspects(*arguments)}

    def two_leaks(self):
        return self.write("run", run_of({"a;fast": lambda s: 2 * s, "b;slow": lambda s: s}))

    def test_shapes_are_told_apart_through_noise(self):
        courses = {name: course for name, (course, _) in COURSES.items()}
        expected = {name: shape for name, (_, shape) in COURSES.items()}
        for seed, noise in enumerate([0, 5, 20]):
            with self.subTest(noise=noise):
                self.write("run", run_of(courses, noise, seed))
                self.assertEqual(self.shapes("run"), expected)

    def test_noise_alone_never_grows(self):
        self.write("run", run_of({f"f{i}": lambda step: 50 for i in range(30)}, noise=12))
        self.assertEqual(self.summary("run")["suspects"], [])

    def test_an_array_that_doubles_is_growing(self):
        self.write("run", run_of({"push": lambda step: 1 << (step * 3 // 4).bit_length()}))
        self.assertEqual(self.shapes("run"), {"push": "growing"})

    def test_a_buffer_that_realloc_enlarges_is_growing(self):
        sizes = {
            "append": lambda step: BLOCK * (step + 1),
            "double": lambda step: BLOCK << (step * 3 // 4).bit_length(),
            "refill": lambda step: BLOCK * (1 + step % 20),
        }
        trace = HeaptrackTrace()
        for step in range(STEPS):
            for name, size in sizes.items():
                if step > 0:
                    trace.free(["main", name], size(step - 1))
                trace.allocate(["main", name], size(step))
            trace.clock((step + 1) * STEP_MILLISECONDS)
        self.write("run", trace)
        expected = {"append": "growing", "double": "growing", "refill": "plateau"}
        self.assertEqual(self.shapes("run"), expected)
        self.assertEqual(self.stackdive("check", "--max", "growth=500kB/min", "run").status, 1)

    def test_a_buffer_that_two_lines_enlarge_in_turn_is_growing(self):
        for turn, gain in (1, BLOCK), (3, BLOCK), (1, 0):
            trace = HeaptrackTrace()
            held = None
            for step in range(STEPS):
                if held:
                    trace.free(*held)
                held = ["main", ("add_key", "add_value")[step // turn % 2]], BLOCK + gain * step
                trace.allocate(*held)
                trace.allocate(["main", "copy"], 2 * held[1])
                trace.free(["main", "copy"], 2 * held[1])
                trace.clock((step + 1) * STEP_MILLISECONDS)
            self.write("run", trace)
            verdict = self.stackdive("check", "--max=growth=500kB/min", "run")
            self.assertEqual(verdict.status, int(gain > 0))
            if gain:
                text = self.export("text", "--view=suspects", "run")
                self.assertRegex(text, r"growing +add_value .*in turn with 1 other line\n")

    def test_a_doubling_buffer_that_changes_lines_just_before_the_end_is_growing(self):
        trace = HeaptrackTrace()
        held = None
        for step in range(STEPS):
            doublings = (step * 256 // (STEPS - 10)).bit_length()
            wanted = ["main", ("add_key", "add_value")[doublings % 2]], BLOCK << doublings
            if held and held != wanted:
                trace.free(*held)
            if held != wanted:
                trace.allocate(*wanted)
            held = wanted
            trace.clock((step + 1) * STEP_MILLISECONDS)
        self.write("run", trace)
        self.assertRegex(self.export("text", "--view=suspects", "run"), r"growing +add_value .*in turn with 1 other")

    def test_lines_that_fill_in_a_row_and_are_freed_at_exit_share_no_buffer(self):
        def until_exit(course):
            return lambda step: course(step) * (step < STEPS - 2)

        courses = {"early": until_exit(lambda s: min(s, 300)), "later": until_exit(lambda s: min(max(s - 300, 0), 150)),
                   "last": until_exit(lambda s: 150 * (s > 520))}
        self.assertNotIn("in turn", self.export("text", "--view=suspects", self.write("run", run_of(courses))))

    def test_a_buffer_that_massif_catches_as_it_moves_is_growing(self):
        trees = {741: 700, 1281: 3100, 1973: 6300, 3044: 4200, 3376: 12600, 3757: 8400, 4989: 8400, 5577: 8400}
        trees |= {6164: 8400, 6210: 25200, 6795: 16800}
        text = "desc: (none)\ncmd: ./app\ntime_unit: ms\n"
        for number, (time, kilobytes) in enumerate(trees.items()):
            size = kilobytes * 1000
            text += f"#-----------\nsnapshot={number}\n#-----------\ntime={time}\nmem_heap_B={size}\nmem_heap_extra_B=0\n"
            text += f"mem_stacks_B=0\nheap_tree=detailed\nn1: {size} (heap allocation functions) malloc\n"
            text += f" n1: {size} 0x10: _Scoped_node<> (hashtable.h:308)\n  n0: {size} 0x20: remember (app.cpp:4)\n"
        self.assertEqual(self.shapes(self.write("run", text)), {"remember": "growing"})

    def test_the_summary_ranks_by_rate(self):
        name = self.two_leaks()
        rows = self.summary(name)["suspects"]
        self.assertEqual([row["function"] for row in rows], ["fast", "slow"])
        self.assertAlmostEqual(rows[0]["bytes_per_minute"], 2 * STEPS * BLOCK, delta=12_000)
        self.assertRegex(self.succeed("summary", name).text, r"1\.2\d MB/min .* fast\n")

    def test_rules_and_the_subtree_apply(self):
        name = self.two_leaks()
        for query in ("--suppress=leak:fast", "--suppress=hide:^a$", "--subtree=main;b"):
            self.assertEqual(self.shapes(query, name), {"slow": "growing"})

    def test_a_cache_grows_in_the_range_in_which_it_fills(self):
        self.write("run", run_of({"cache": COURSES["cache"][0]}))
        self.assertEqual(self.shapes("--time", "5..20", "run"), {"cache": "growing"})
        self.assertEqual(self.shapes("--time", "30..", "run"), {"cache": "start-up"})

    def test_a_diff_judges_the_newer_run_over_its_own_length(self):
        name = self.two_leaks()
        self.write("base", heaptrack("+5000 main;old\n@500000"))
        self.assertEqual(self.shapes("--diff", "base", name), self.shapes(name))
        sizes = self.export_json("--view", "sizes", "--diff", "base", name)["sizes"]
        self.assertEqual(sizes, self.export_json("--view", "sizes", name)["sizes"])

    def blamed(self, courses, *query):
        rows = self.suspects(*query, self.write("run", run_of(courses)))
        return [(row["function"], row["via"]) for row in rows if row["shape"] == "growing"]

    def test_a_suspect_is_own_code_on_the_path_that_grows(self):
        inside = "make;std::vector<int>::push_back(int);operator new(unsigned long)"
        courses = {f"load;{inside}": lambda s: 5000, f"serve;{inside}": lambda s: s}
        self.write("run", run_of(courses))
        rows = [(row["function"], row["shape"], row["path"]) for row in self.suspects("run")]
        self.assertEqual(
            rows, [("serve", "growing", "main;serve"), ("make", "start-up", "main;load;make")]
        )

    def test_the_caller_that_grows_is_blamed_through_nested_wrappers(self):
        courses = {
            "load;checked;grab": lambda s: 50,
            "load;text;checked;grab": lambda s: 50,
            "serve;text;checked;grab": lambda s: s,
        }
        self.assertEqual(self.blamed(courses), [("serve", "grab")])

    def test_a_line_whose_callers_all_grow_keeps_the_blame(self):
        courses = {"get;remember": lambda s: s, "put;remember": lambda s: s // 2}
        self.assertEqual(self.blamed(courses), [("remember", None)])

    def test_the_swings_of_one_caller_hide_no_leak_of_another(self):
        courses = {"batch;grab": lambda s: s % 250 * 4, "serve;grab": lambda s: s // 30}
        self.assertEqual(self.blamed(courses), [("serve", "grab")])

    def test_a_caller_that_drains_hides_no_leak_of_another(self):
        for drain in (lambda s: STEPS - s), (lambda s: 5000 - s * 6 // 5):
            courses = {"drain;put": drain, "serve;put": lambda s: s}
            self.assertEqual(self.blamed(courses), [("serve", "put")])

    def test_a_full_cache_that_callers_fill_in_turn_is_no_leak(self):
        for share in (lambda s: abs(s % 260 - 130)), (lambda s: min(s, 300)):
            courses = {"load;put": lambda s, share=share: 300 - share(s), "serve;put": share}
            self.assertEqual(self.blamed(courses), [])

    def test_a_fall_is_clean_up_only_if_the_work_is_over(self):
        ramp = {"f": lambda s: 10 + s * (s < 540)}
        for others, grows in ({}, True), ({"tick": lambda s: s % 2}, False):
            [row] = self.suspects("--subtree=main;f", self.write("run", run_of(ramp | others)))
            self.assertEqual(row["shape"] == "growing", grows)
            self.assertAlmostEqual(row["held"], 549_000 if grows else 10_000, delta=5000)

    def test_allocators_and_transforms_apply(self):
        courses = {"serve;keep;grab;zmalloc;helper": lambda s: s}
        for query, function in [
            ("--no-fold-runtime", "grab"),
            ("--fold-runtime", "grab"),
            ("--allocator=^grab$", "keep"),
            ("--merge=^(grab|keep)$", "serve"),
            ("--collapse=^keep$", "keep"),
            ("--group=module", "app"),
        ]:
            with self.subTest(query):
                self.assertEqual(self.blamed(courses, query), [(function, None)])

    def test_a_leak_grows_however_late_it_began(self):
        for ticks, leaking in (100, 25), (100, 10), (100, 3), (100, 2), (20_000, 20), (100_000, 20):
            for base, is_freed in (0, False), (10**9, False), (0, True):
                if is_freed and leaking * 1000 < ticks:
                    continue
                with self.subTest(ticks=ticks, leaking=leaking, base=base, is_freed=is_freed):
                    onset = (ticks - leaking) * 100
                    events = [f"+{base} main;runaway", f"@{onset}"]
                    for time in range(onset, ticks * 100, 100):
                        events += ["+100000 main;runaway", f"@{time + 100}"]
                    events += [f"-100000x{leaking} main;runaway"] * is_freed
                    [row] = self.suspects(self.write("run", heaptrack("\n".join(events))))
                    self.assertEqual(row["shape"], "growing")
                    self.assertEqual(row["held"], base + leaking * 100_000)
                    self.assertAlmostEqual(row["since_ms"], onset, delta=max(leaking * 10, 50))
                    self.assertAlmostEqual(row["bytes_per_minute"], 60e6, delta=9e6)

    def test_a_request_under_way_neither_outranks_a_leak_nor_fails_a_limit(self):
        events = []
        for time in range(0, 20_000, 10):
            events += ["+1000 main;leak", *["+8000 main;request"] * (time >= 19_950), f"@{time + 10}"]
        self.write("run", heaptrack("\n".join(events)))
        self.assertEqual(list(self.shapes("run").items()), [("leak", "growing"), ("request", "growing")])
        for limit, options, status in ("20MB", [], 2), ("20MB", ["--allow-incomplete"], 0), ("5MB", [], 1), ("60MB", [], 0):
            self.assertEqual(self.stackdive("check", f"--max=growth={limit}/min", *options, "run").status, status, limit)

    def test_a_few_blocks_that_the_exit_frees_pass_a_limit(self):
        events = ["+100 main;steady", "@3960"]
        for time in range(3962, 4002, 2):
            events += ["+1000 main;report", f"@{time}"]
        self.write("run", heaptrack("\n".join([*events, "-1000x20 main;report", "@4002"])))
        self.assertEqual(self.shapes("run")["report"], "growing")
        self.succeed("check", "--max=growth=5MB/min", "run")

    def test_a_very_short_run_shows_no_plateau_and_no_spike(self):
        leak = [f"+1000 main;leak\n@{time}" for time in range(10, 110, 10)]
        for events in leak + ["@140"], ["+1000x10 main;leak", "-1000x10 main;leak", "@10"]:
            self.write("run", heaptrack("\n".join(events)))
            self.assertEqual(self.shapes("run"), {"leak": None})
            self.assertIn("unclear", self.export("text", "--view=suspects", "run"))

    def test_every_output_says_since_when(self):
        self.write("run", run_of({"late": lambda s: max(s - 539, 0)}))
        self.assertAlmostEqual(self.summary("run")["suspects"][0]["since_ms"], 54_000, delta=150)
        self.assertRegex(self.succeed("summary", "run").text, r"SINCE.*\n.* 5[34]\.\d s  late\n")
        self.assertRegex(self.export("text", "--view=suspects", "run"), r"5[34].* s  growing +late")

    def test_massif_is_judged_by_its_trees_alone(self):
        def shapes(trees, totals_after=()):
            text = "desc: (none)\ncmd: ./app\ntime_unit: ms\n"
            for number, (held, has_tree) in enumerate(
                [(held, True) for held in trees] + [(held, False) for held in totals_after]
            ):
                text += f"snapshot={number}\ntime={1000 * number}\nmem_heap_B={held}\n"
                text += "mem_heap_extra_B=0\nmem_stacks_B=0\n"
                tree = f"detailed\nn1: {held} (heap allocation)\n n0: {held} 0x1: f (a.c:1)"
                text += f"heap_tree={tree if has_tree else 'empty'}\n"
            rows = self.suspects(self.write("massif.out", text))
            return [(row["function"], row["shape"], row["held"]) for row in rows]

        self.assertEqual(shapes([100, 200, 300, 400], [500] * 4), [("f", "growing", 400)])
        self.assertEqual(shapes([100] * 7 + [900]), [("f", "plateau", 900)])
        self.assertEqual(shapes([100] * 4 + [900]), [("f", None, 900)])
        self.assertEqual(shapes([100] * 4, [200, 300, 400, 500]), [("f", "start-up", 100)])
        for command in ("summary",), ("export", "--view=suspects"):
            self.assertIn("grew by 400 B since the last", self.succeed(*command, "massif.out").text)
        self.assertEqual(self.summary("massif.out")["unplaced_growth"], 400)
        self.assertEqual(shapes([0, 1000], [1000]), [("f", None, 1000)])
        self.assertEqual(self.summary("massif.out")["unplaced_growth"], 0)
        self.assertEqual(shapes([100, 200, 300] + [300] * 5), [("f", "plateau", 300)])
        self.assertEqual(shapes([0] * 18 + [900, 0]), [("f", "spike", 0)])

    def test_the_demo(self):
        rows = self.suspects(PROJECT / "tests" / "demo" / "demo.zst")
        growing = [row["function"].split("(")[0] for row in rows if row["shape"] == "growing"]
        self.assertEqual(growing, ["img::Exif::parse", "font_shape_text", "http::AccessLog::append"])

    def test_rss_far_above_the_heap_is_a_warning(self):
        for heap, pages, count in [(1000, 10_000, 0), (10**9, 500_000, 0), (3_500_000, 25_600, 1)]:
            self.write("run", heaptrack(f"+{heap} main\nrss {pages}\n@10"))
            warnings = self.summary("run")["warnings"]
            self.assertEqual(sum("RSS reached" in warning for warning in warnings), count)
            self.assertNotIn("PYTHONMALLOC", str(warnings))

    def test_the_recorders_own_stacks_are_no_excess(self):
        for calls, count in [(10, 1), (100_000, 0)]:
            trace = heaptrack("+1000 main\nrss 13000\n@10")
            for parent in range(1, calls):
                trace.record(f"t 1 {parent:x}")
            self.write("run", trace)
            self.assertEqual(str(self.summary("run")["warnings"]).count("RSS reached"), count)

    def test_a_smaller_gap_counts_for_python(self):
        for module, count in [("python3.11", 1), ("server", 0)]:
            self.write("run", heaptrack(f"+6000000 main in /bin/{module}\nrss 13000\n@10"))
            self.assertEqual(str(self.summary("run")["warnings"]).count("RSS reached"), count)

    def test_pythonmalloc_is_not_advised_where_it_was_set(self):
        for module, count in [("python3.11", 0), ("libssl.so", 1)]:
            stack = f"main in /bin/python3.11;make in /bin/{module}"
            self.write("run", heaptrack(f"+32x30000 {stack}\nrss 25600\n@10"))
            (warning,) = self.summary("run")["warnings"]
            self.assertEqual(warning.count("PYTHONMALLOC"), count)

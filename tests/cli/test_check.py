"""Limits as a gate for CI."""

import gzip
import json

from support import HeaptrackTrace, ProgramTest, heaptrack

from . import test_clr, test_counters, test_suspects, test_v8

BEFORE = "+1000 main;parse at app.c:3\n+1000 main;steady"
AFTER = "+1100 main;parse at app.c:9\n+1000 main;steady"
DIFF = "--diff", "before"


class CheckTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("before", heaptrack(BEFORE))
        self.write("after", heaptrack(AFTER))

    def check(self, limit, *options):
        return self.stackdive("check", "--max", limit, *options, "after")

    def assert_statuses(self, expected, *options):
        statuses = {limit: self.check(limit, *options).status for limit in expected}
        self.assertEqual(statuses, expected)

    def assert_unjudged(self, limit, arguments, *phrases):
        result = self.stackdive("check", "--max", limit, *arguments)
        self.assertEqual((result.status, result.text), (2, ""), result.messages)
        for phrase in (f"--max '{limit}' cannot be judged", *phrases):
            self.assertIn(phrase, result.messages.splitlines()[-1])


class Limits(CheckTest):
    def test_a_total_may_equal_its_limit(self):
        self.assert_statuses({"leaked=2100": 0, "leaked=2099B": 1, "leaked=2.1 kB": 0})
        self.assert_statuses({"leaked=2.06kB": 1, "leaked=2.06KiB": 0, "allocations=1": 1})

    def test_in_a_diff_limits_are_on_the_growth(self):
        self.assert_statuses({"leaked=100": 0, "leaked=99": 1, "allocations=0%": 0}, *DIFF)
        self.assert_statuses({"leaked=5%": 0, "leaked=4.999%": 1}, *DIFF)
        self.succeed("check", "--max=leaked=0", "--diff", "after", "before")

    def test_growth_from_nothing_exceeds_any_percentage(self):
        self.write("before", heaptrack("+1 main\n-1 main"))
        self.assert_statuses({"leaked=1000000%": 1}, *DIFF)

    def test_rules_and_the_subtree_apply(self):
        self.assert_statuses({"leaked=1kB": 0, "peak=1kB": 1}, "--suppress=leak:parse")
        self.assert_statuses({"leaked=10%": 0, "leaked=9%": 1}, "--subtree=main;parse", *DIFF)

    def test_every_limit_gets_a_line_and_an_excess_its_stacks(self):
        result = self.check("leaked=10", "--max=allocations=0", *DIFF)
        self.assertEqual(result.status, 1)
        self.assertEqual(
            result.text.splitlines(),
            [
                "FAIL  leaked +100 B (2.00 kB to 2.10 kB, 5.0%), over the limit of 10 B by 90 B",
                "",
                "      +100 B  parse  at app.c:9",
                "              main",
                "",
                "ok    allocations 0 (2 to 2, 0.0%), within the limit of 0",
            ],
        )

    def test_bad_limits(self):
        self.assert_refused(["check", "after"], "needs a limit")
        for limit, phrase in {
            "leaked": "METRIC=AMOUNT",
            "leaked=": "METRIC=AMOUNT",
            "leaks=1": "this trace has leaked",
            "leaked=5%": "--diff",
            "leaked=-1": "unreadable",
            "leaked=1,5MB": "unreadable",
            "allocations=1MB": "unreadable",
        }.items():
            with self.subTest(limit):
                self.assert_refused(["check", "--max=peak=0", "--max", limit, "after"], phrase)


class Incomplete(CheckTest):
    def setUp(self):
        super().setUp()
        self.write("cut", heaptrack(AFTER).unfinished())

    def assert_incomplete(self, limit, name, *arguments):
        arguments = arguments or [name]
        self.assert_unjudged(limit, arguments, f"{name} is cut off", "--allow-incomplete")
        result = self.succeed("check", "--max", limit, "--allow-incomplete", *arguments)
        self.assertRegex(result.text, "^ok ")
        self.assertIn("warning", result.messages)

    def test_any_of_the_files_may_be_the_cause(self):
        for files in ("cut", "--diff cut after", "--diff before cut", "after cut", "cut after"):
            with self.subTest(files):
                self.assert_incomplete("peak=1GB", "cut", *files.split())
        self.succeed("check", "--max=peak=1GB", "--threads=0", "after", "cut")

    def test_faults_of_each_kind(self):
        whole = bytes(heaptrack(AFTER))
        snapshot = json.dumps(test_v8.cache())
        massif = self.export("massif", "after")
        for fault, (metric, data) in {
            "bad line": ("peak", whole.replace(b"\n+ 0", b"\n+ 63")),
            "gzip": ("peak", gzip.compress(whole)[:-4]),
            "JSON": ("held", snapshot[:-9]),
            "massif": ("peak", massif[: massif.rindex("heap_tree")]),
            "CLR": ("allocated", test_clr.PROGRAM + "! 7 0x50"),
            "folded": ("count", "main;a 1\nmain;b 2\nmain;c"),
        }.items():
            with self.subTest(fault):
                self.assert_incomplete(f"{metric}=1000000", self.write("faulty", data))

    def test_a_trace_that_ends_long_before_its_counters(self):
        self.write("late", test_counters.counter_file({"queue": [1, 2, 3, 4]}))
        self.assert_incomplete("peak=1GB", "after", "--counters=late", "after")

    def test_an_attached_trace_is_whole(self):
        trace = heaptrack(AFTER)
        trace.record("A")
        self.succeed("check", "--max=peak=1GB", self.write("attached", trace))

    def test_an_excess_still_fails_and_says_what_is_in_doubt(self):
        result = self.stackdive("check", "--max=allocations=9", "--max=peak=1kB", "cut")
        self.assertEqual(result.status, 1)
        self.assertRegex(
            result.text,
            r"\A\? +allocations cannot be judged: cut is cut off.*\n"
            r"FAIL  peak 2.10 kB.*\n +the figure is uncertain: cut is cut off",
        )

    def test_an_export_does_not_make_it_whole(self):
        for form, metric in {"pprof": "peak", "folded": "count", "massif": "peak"}.items():
            with self.subTest(form):
                for source, name in ("cut", "once"), ("once", "twice"), ("after", "sound"):
                    self.write(name, self.succeed("export", "--format", form, source).output)
                self.assert_incomplete(f"{metric}=1000000", "once")
                self.assert_incomplete(f"{metric}=1000000", "twice")
                self.succeed("check", f"--max={metric}=1000000", "sound")

    def test_nor_do_the_files_of_print(self):
        self.succeed("print", "-F", "stacks", "-M", "snapshots", "cut")
        self.assert_incomplete("count=1000000", "stacks")
        self.assert_incomplete("peak=1GB", "snapshots")


class Unmeasured(CheckTest):
    def test_a_trace_without_events(self):
        self.write("empty", HeaptrackTrace())
        for files in ("empty", "--diff before empty", "after empty", "--allow-incomplete empty"):
            self.assert_unjudged("leaked=1GB", files.split(), "empty has no events")

    def test_a_metric_that_a_newer_or_merged_file_lacks(self):
        self.write("massif", self.export("massif", "after"))
        for files in ("--diff before massif", "after massif", "massif after"):
            self.assert_unjudged("allocations=9", files.split(), "massif does not measure allocations")
            self.succeed("check", "--max=peak=1GB", *files.split())

    def test_a_base_that_lacks_the_metric_is_not_zero(self):
        self.write("massif", self.export("massif", "after"))
        for limit in "allocations=9", "allocations=0", "allocations=5%":
            self.assert_unjudged(limit, ["--diff=massif", "after"], "not measure allocations;")
        for limit in "leaked=1MB", "leaked=1":
            self.assert_unjudged(limit, ["--diff=massif", "after"], "not measure leaked, but live")
        self.assert_unjudged("live=1", ["--diff=after", "massif"], "not measure live, but leaked")
        self.assert_unjudged("leaked=1MB", ["massif", "after"], "not measure leaked, but live")

    def test_notes_of_the_recorder(self):
        text = (self.folder / "after").read_text()
        for kind, status in {"incomplete": 2, "unheard-of": 0}.items():
            self.write("after", f"{text}# stackdive note {kind} it rained\r\n")
            result = self.check("leaked=1MB")
            self.assertEqual(result.status, status)
            self.assertIn("it rained\n", result.messages)
            self.assert_statuses({"leaked=1MB": 0, "leaked=1": 1}, "--allow-incomplete")

    def test_a_function_that_was_renamed(self):
        self.write("after", heaptrack(AFTER.replace("parse", "decode")))
        for option, name in {"--focus": "parse", "--match": "parse", "--subtree": "main;parse"}.items():
            with self.subTest(option):
                arguments = [option, name, *DIFF, "after"]
                self.assert_unjudged("leaked=1kB", arguments, f"in after matches {option} '{name}'")
                self.succeed("check", "--max=leaked=1kB", option, name, "before", "after")
        self.assert_unjudged("leaked=1kB", ["--focus=parse", "after"], "--focus 'parse'")
        self.assert_unjudged("leaked=1kB", ["--hidden-by=leak:parse", "after"], "--hidden-by")

    def test_a_base_that_cannot_show_the_focus_is_not_zero(self):
        self.write("stripped", "v 10400 3\ns 3 app\ni 10 1\nt 1 0\na 44c 1\n+ 0\n# strings: 1\n# ips: 1\n")
        self.assert_unjudged("leaked=5%", ["--diff=stripped", "--focus=parse", "after"], "lacks names")

        for name, thread in ("old", 7), ("new", 8):
            self.write(name, f"app {thread}/{thread} 1.0: 10 cycles:\n\t1 main (/app)\n\n")
        self.assert_unjudged("cycles=5%", ["--diff=old", "--threads=8", "new"], "those threads")

    def test_a_match_that_costs_nothing_is_a_true_pass(self):
        self.write("after", heaptrack(AFTER + "\n+8 main;tidy\n-8 main;tidy"))
        for option in ("--focus=tidy", "--match=tidy", "--subtree=main;tidy", "--suppress=leak:main"):
            self.assert_statuses({"leaked=0": 0}, option)

    def test_a_type_that_is_not_there(self):
        self.write("heap", json.dumps(test_v8.cache()))
        self.write("log", test_clr.PROGRAM)
        for name, limit in {"heap": "held=1MB", "log": "allocated=1MB"}.items():
            self.succeed("check", "--max", limit, "--types=Cache", name)
            self.assert_unjudged(limit, ["--types=Absent", name], "--types 'Absent'")
            self.assert_unjudged(limit, ["--match=absent", name], "--match 'absent'")


class DifferentPrograms(CheckTest):
    def is_warned(self, *programs):
        for name, (command, functions) in zip(("before", "after"), programs):
            events = "\n".join(f"+8 _start;main;{function};malloc" for function in functions.split())
            self.write(name, heaptrack(events, command=command))
        return "different programs" in self.check("leaked=1GB", *DIFF).messages

    def test_they_get_a_warning(self):
        self.assertTrue(self.is_warned(("/bin/store -v", "get"), ("./proxy", "route")))
        self.assertTrue(self.is_warned(("./a.out", "get set drop"), ("./a.out", "in out route")))

    def test_a_renamed_build_or_function_gets_none(self):
        self.assertFalse(self.is_warned(("./old", "get set"), ("./new", "get set drop")))
        self.assertFalse(self.is_warned(("v1/app-1.2", "get"), ("v2/app-1.3 -q", "fetch")))


class Ranges(CheckTest):
    """From 10 s on, main frees what it set up, and leaks on another line."""

    def write_run(self, name, freed, leaked):
        setup = f"{freed} main at app.c:3"
        self.write(name, heaptrack(f"+{setup}\n@11000\n-{setup}\n+{leaked} main at app.c:9\n@20000"))

    def test_frees_of_older_blocks_do_not_cancel_a_leak(self):
        self.write_run("after", freed=139_000, leaked=103_000)
        self.assert_statuses({"leaked=103000": 0, "leaked=102999": 1}, "--time=10..")
        self.assertEqual(
            self.check("leaked=50kB", "--time=10..").text.splitlines()[:3],
            [
                "FAIL  leaked 103 kB in the stacks that grew (net -36.0 kB), "
                "over the limit of 50.0 kB by 53.0 kB",
                "",
                "      103 kB  main  at app.c:9",
            ],
        )

    def test_in_a_diff_each_side_counts_its_own_gains(self):
        self.write_run("before", freed=5000, leaked=1000)
        self.write_run("after", freed=9000, leaked=1100)
        expected = {"leaked=100": 0, "leaked=99": 1, "leaked=10%": 0, "leaked=9%": 1}
        self.assert_statuses(expected, "--time=10..", *DIFF)

    def test_a_quiet_stretch_of_the_run_was_measured(self):
        self.write_run("after", freed=8, leaked=8)
        self.assert_statuses({"allocations=0": 0, "leaked=0": 0}, "--time=12..")
        self.assert_statuses({"allocations=0": 2}, "--time=30..")


class Growth(CheckTest):
    """A map gains 300 kB a minute and is freed at exit, beside a cache that fills up."""

    def write_run(self, name, *functions):
        courses = {function: test_suspects.COURSES[function][0] for function in functions}
        return self.write(name, test_suspects.run_of(courses))

    def setUp(self):
        super().setUp()
        self.write_run("after", "freed_at_exit", "cache")

    def test_it_catches_what_is_freed_at_exit(self):
        self.assert_statuses({"leaked=0": 0, "growth=0": 1}, "--focus=freed_at_exit")
        self.assert_statuses({"growth=290kB/min": 1, "growth=310kB/min": 0, "growth=290kB/run": 1})
        self.assert_statuses({"growth=4.8kB/s": 1, "growth=19MB/h": 0, "growth=2.9MB / 10min": 1})
        self.assertRegex(
            self.check("growth=1kB/s").text,
            r"\AFAIL  growth \d+ kB/min, over the limit of 60.0 kB/min by \d+ kB/min\n\n"
            r" +\d+ kB/min  freed_at_exit\n +since .*, up to 2\d\d kB\n\n\Z",
        )

    def test_rules_apply_and_a_base_excuses_nothing(self):
        self.assert_statuses({"growth=0": 0}, "--suppress=leak:freed_at_exit")
        self.assert_statuses({"growth=1kB/min": 1, "growth=1MB/min": 0}, "--diff=after")
        self.succeed("check", "--max=growth=0", "--diff=after", self.write_run("mended", "cache"))

    def test_what_shows_no_trend_cannot_pass(self):
        self.write("stacks", "main;a 1\n")
        self.write("brief", heaptrack(AFTER + "\n@900"))
        self.write("cut", test_suspects.run_of({"steady": lambda step: 1}).unfinished())
        for arguments, phrase in {
            "stacks": "does not follow the live heap",
            "before": "under 1 s",
            "brief": "under 1 s",
            "after brief": "brief has under 1 s",
            "--time=40..40.5 after": "under 1 s in the range",
            "--focus=renamed after": "--focus 'renamed'",
            "cut": "cut off",
        }.items():
            self.assert_unjudged("growth=1GB/min", arguments.split(), phrase)

    def write_massif(self, trees, last_heap=100, unit="ms"):
        text = f"desc: (none)\ncmd: ./app\ntime_unit: {unit}\n"
        for index in range(trees + 1):
            heap, tree = 100, "detailed\nn1: 100 (heap allocation functions)\n n0: 100 0x1: f (a.c:1)"
            if index == trees:
                heap, tree = last_heap, "empty"
            text += f"snapshot={index}\ntime={index * 1000}\nmem_heap_B={heap}\n"
            text += f"mem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree={tree}\n"
        return self.write("after", text)

    def test_snapshots(self):
        self.assert_unjudged("growth=0", [self.write_massif(7)], "under 8 snapshots")
        self.assert_unjudged("growth=5kB/min", [self.write_massif(8, 200)], "grew by 100 B after")
        self.assert_statuses({"growth=7kB/min": 0})
        self.write_massif(8, unit="i")
        self.assert_statuses({"growth=0/run": 0})
        self.assertIn("counts instructions, not time", self.check("growth=1MB/min").messages)

    def test_a_rate_needs_its_period(self):
        for limit in "growth=1MB", "growth=1MB/", "growth=1MB/0s", "growth=1MB/moon", "growth=5%":
            self.assert_refused(["check", "--max", limit, *DIFF, "after"], "such as 1MB/min")


class ResidentSet(CheckTest):
    def setUp(self):
        super().setUp()
        self.write("small", heaptrack(BEFORE + "\nrss 200\n@5000"))
        self.write("after", heaptrack(AFTER + "\nrss 250\n@2000\nrss 100\n@5000"))

    def test_the_peak_of_the_run_or_range(self):
        self.assert_statuses({"rss=1000KiB": 0, "rss=1023999": 1}, "--suppress=hide:main")
        self.assert_statuses({"rss=400KiB": 0, "rss=399KiB": 1}, "--time=3..")

    def test_processes_add_up_and_a_base_is_subtracted(self):
        self.assert_statuses({"rss=1800KiB": 0, "rss=1799KiB": 1}, "small")
        self.assert_statuses({"rss=25%": 0, "rss=24%": 1, "rss=199KiB": 1}, "--diff=small")

    def test_every_file_needs_readings(self):
        for files in "before", "after before", "--diff=before after", "--diff=after before":
            self.assert_unjudged("rss=1GB", files.split(), "before has no reading of RSS")
        self.assert_unjudged("rss=0", [*DIFF, "after"], "before has no reading of RSS")
        self.assert_unjudged("rss=1GB", ["--time=3..", "small", "after"], "leave out the range")


class Json(CheckTest):
    def verdict(self, limit, *options):
        result = self.check(limit, "--json", *options)
        return result.status, json.loads(result.text)

    def test_limits_and_values_share_a_unit(self):
        limits = [
            {"metric": "leaked", "unit": "bytes", "limit": 1000, "value": 100, "ok": True},
            {"metric": "peak", "unit": "percent", "limit": 4.5, "value": 5, "ok": False},
        ]
        self.assertEqual(
            self.verdict("leaked=1kB", "--max=peak=4.5%", *DIFF),
            (1, {"ok": False, "limits": limits, "warnings": []}),
        )
        status, verdict = self.verdict("leaked=1MB")
        self.assertEqual((status, verdict["ok"]), (0, True))

    def test_what_cannot_be_judged_is_not_ok(self):
        self.write("after", heaptrack(AFTER).unfinished())
        status, verdict = self.verdict("leaked=1MB")
        (limit,) = verdict["limits"]
        self.assertEqual((status, verdict["ok"], limit["ok"], limit["value"]), (2, False, False, None))
        self.assertIn("cut off", limit["doubt"])
        self.assertEqual(len(verdict["warnings"]), 1)

"""Processed profiles, their container and side file, and Gecko profiles."""

import gzip
import json

from support import ProgramTest
from support.firefox import Container, Tables, gecko, gecko_table, gecko_thread, processed

STACKS = ["main;parse", "main;parse;lex", None, "main"]
COSTS = {"main;parse": 1, "main;parse;lex": 1, "main": 1}


def simple(version=70, **columns):
    tables = Tables()
    return processed(tables, [{"samples": tables.rows(STACKS, **columns)}], version)


class ProfileTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.require("yajl")

    def save(self, profile, name="profile.json", **options):
        return self.write(name, json.dumps(profile, **options))

    def functions(self, name):
        rows = self.export_json("--view", "functions", name)["functions"]
        return {(row["function"], row["module"]): row["self"] for row in rows}


class Processed(ProfileTest):
    def test_every_layout_in_any_key_order_gives_the_same_stacks(self):
        for version in 24, 56, 60, 70:
            for options in {}, {"sort_keys": True, "indent": 1}:
                name = self.save(simple(version), **options)
                self.assertEqual(self.stacks(name), COSTS)
                self.assertEqual(self.summary(name)["warnings"], [])

    def test_the_version_may_come_after_a_long_table(self):
        profile = simple()
        profile["shared"]["stringArray"].append("x" * 500_000)
        profile["meta"] = profile.pop("meta")
        self.assertEqual(self.stacks(self.save(profile)), COSTS)

    def test_weight_types_stay_apart_and_keep_their_fractions(self):
        tables = Tables()
        threads = [
            {"samples": tables.rows(["a", "b"], weight=[2.25, -1])},
            {"samples": tables.rows(["a"], weight=[1.5], weightType="tracing-ms")},
            {"samples": tables.rows(["a"], duration=[64], weightType="bytes")},
        ]
        totals = self.totals(self.save(processed(tables, threads)))
        self.assertEqual(totals, {"samples": 1.25, "time": 1_500_000, "bytes": 64})

    def test_cpu_time_leaves_out_the_first_row(self):
        profile = simple(threadCPUDelta=[900, 7, 50, None])
        profile["meta"]["sampleUnits"] = {"threadCPUDelta": "µs"}
        self.assertEqual(self.stacks("--metric=cpu", self.save(profile)), {"main;parse;lex": 7000})

    def test_a_wrapped_cpu_delta_is_left_out(self):
        for unit, wrapped, metric, rest in (
            ("µs", (2**64 - 5_000_000) // 1000, "cpu", 7000),
            ("µs", 2**64 - 5, "cpu", 7000),
            ("ns", 2**64 - 5, "cpu", 7),
            ("variable CPU cycles", 1.8446744073709552e19, "cycles", 7),
        ):
            with self.subTest(unit=unit, wrapped=wrapped):
                profile = simple(threadCPUDelta=[0, wrapped, 0, 7])
                profile["meta"]["sampleUnits"] = {"threadCPUDelta": unit}
                name = self.save(profile)
                self.assertEqual(self.totals(name), {"samples": 3, metric: rest})
                [warning] = self.summary(name)["warnings"]
                self.assertIn("CPU time of 1 sample is left out", warning)

    def test_a_range_counts_from_the_first_sample(self):
        name = self.save(simple(time=None, timeDeltas=[5000, 10, 10, 10]))
        self.assertEqual(self.stacks("--time=5ms..25ms", name), {"main;parse;lex": 1})

    def test_a_free_cancels_the_last_allocation_at_its_address(self):
        high = 2**63
        events = [
            ("replaced", 1, high),
            ("cancelled", 20, high),
            ("neighbour", 300, high + 1),
            ("free", -5, high),
            ("free", -7, high),
            ("hidden", 4000, 8),
            (None, 9, 8),
            ("free", -9, 8),
        ]
        stacks, sizes, addresses = zip(*events)
        tables = Tables()
        rows = tables.rows(stacks, weight=sizes, memoryAddress=addresses)
        name = self.save(processed(tables, [{"nativeAllocations": rows}]))
        self.assertEqual(self.stacks(name), {"replaced": 1, "neighbour": 300, "hidden": 4000})
        self.assertEqual(self.stacks("--metric=released", name), {"cancelled": 20})
        self.assertEqual(self.stacks("--metric=freed", name), {"free": 21})
        self.assertEqual(self.totals("--time=0..2ms", name)["retained"], 21)
        totals = self.totals("--suppress=leak:hidden", name)
        self.assertEqual((totals["retained"], totals["allocated"]), (301, 4321))

    def test_without_addresses_nothing_is_retained(self):
        tables = Tables()
        rows = tables.rows(["a", "b"], weight=[8, -3])
        totals = self.totals(self.save(processed(tables, [{"nativeAllocations": rows}])))
        self.assertEqual(totals, {"allocations": 1, "allocated": 8, "freed": 3})

    def test_memory_counters_add_up_and_others_are_rates(self):
        rows = {"time": [0, 500, 1000], "count": [9000, 100, -30]}
        profile = simple()
        profile["counters"] = [
            {"name": "malloc", "category": "Memory", "pid": 7, "sampleGroups": [{"samples": rows}]},
            {"name": "net", "category": "Bandwidth", "pid": "7", "samples": rows},
        ]
        counters = self.summary(self.save(profile))["counters"]
        self.assertEqual(
            [(counter["name"], counter["max"], counter["last"]) for counter in counters],
            [("malloc:7", 100, 70), ("net:7", 200, -60)],
        )

    def test_addresses_are_named_by_library_or_from_the_side_file(self):
        tables = Tables()
        profile = processed(tables, [{"samples": tables.rows(["0x10", "0x20"])}])
        profile["shared"]["frameTable"].update(address=[0x10, 0x20], lib=[0, 0])
        profile["libs"] = [{"name": "app", "debugName": "app", "breakpadId": "AB" * 16 + "0"}]
        name = self.write("app.json.gz", gzip.compress(json.dumps(profile).encode()))
        self.assertEqual(self.stacks(name), {"app+0x10": 1, "app+0x20": 1})

        library = {
            "debug_name": "app",
            "debug_id": "abababab-abab-abab-abab-abababababab",
            "symbol_table": [{"symbol": 0, "frames": [{"function": 1}, {"function": 0}]}],
            "known_addresses": [[0x10, 0]],
        }
        self.save({"data": [library], "string_table": ["outer", "inlined"]}, "app.json.syms.json")
        self.assertEqual(self.stacks(name), {"outer;inlined": 1, "app+0x20": 1})

        self.write("app.json.syms.json", '{"data": [')
        self.assertIn("are not used: it is cut off", self.summary(name)["warnings"][0])

    def test_a_newer_version_is_read_with_a_warning(self):
        self.assertIn("version 99", self.summary(self.save(simple(99)))["warnings"][0])

    def test_of_a_cut_off_file_the_whole_tables_are_read(self):
        tables = Tables()
        threads = [{"samples": tables.rows([name], weight=[50])} for name in ("whole", "cut")]
        text = json.dumps(processed(tables, threads))
        name = self.write("cut.json", text[: text.rindex('"weight"')])
        self.assertEqual(self.stacks(name), {"whole": 50})
        self.assertIn("cut off", self.summary(name)["warnings"][0])
        self.assert_refused(["summary", self.write("cut.json", text[:90])], "cut off before")

    def test_faults_are_named(self):
        cycle = simple(60)
        cycle["shared"]["stackTable"]["prefix"][0] = 2
        for profile, cause in [
            (cycle, "cycle"),
            (simple(stack=[0, 1, 2, 77]), "thread 0 (worker): stack 77 is not in its tables"),
            (simple(weight=[1]), "shorter than its table"),
            (simple(weight=[1, "2", 3, 4]), "expected a number but found a string"),
            (simple(weight=[1e30] * 4), "more than 2^62"),
            (simple(weightType="joules"), "unknown type 'joules'"),
            (simple(time=[0, 1, 2, 1e300]), "century"),
            (simple(stack=[None] * 4), "no sample or allocation"),
            ({"meta": {"title": "minutes"}}, "no Firefox profile"),
        ]:
            self.assert_refused(["summary", self.save(profile)], cause)


class Slabs(ProfileTest):
    def test_numbers_of_every_type_and_nested_json(self):
        for code in "bBhHiIfdqQ":
            weight = 100 if code.isupper() else -100
            container, profile = Container(), simple()
            profile["threads"][0]["samples"]["weight"] = container.numbers(code, [weight] * 4)
            shared = profile["shared"]
            shared["stringArray"] = container.json(shared["stringArray"])
            profile.update(shared=container.json(shared), threads=container.json(profile["threads"]))
            name = self.write("profile.jslb", container.around(profile))
            self.assertEqual(self.stacks(name), dict.fromkeys(COSTS, weight))

    def test_faults_are_named(self):
        busy = Container()
        repeated = [busy.json({"name": "x" * 1000})] * 100
        for data, cause in [
            (busy.around({"threads": repeated}), "over and over"),
            (Container().around(simple())[:-1], "cut off"),
            (Container().around({"shared": {"$s": 5}}), "names no slab"),
            (Container().around({"$s": 0}), "nest deeper than the limit"),
        ]:
            self.assert_refused(["summary", self.write("bad.jslb", data)], cause)


class Gecko(ProfileTest):
    def test_locations_are_told_by_their_shape(self):
        shapes = {
            "0x5010": ("libc.so+0x110", "libc.so"),
            "0x6000": ("0x6000", None),
            "f(int) (in XUL) + 12": ("f(int)", "XUL"),
            "non-virtual thunk to g (in XUL) (g.cpp:3)": ("g", "XUL"),
            "on (load) (a.js -> http://host:80/b.js:4:2)[7]": ("on (load)", "http://host:80/b.js"),
            "http://host/c.js:1": ("(root scope) http://host/c.js", "http://host/c.js"),
            "Paint (slow)": ("Paint (slow)", None),
        }
        libraries = [{"name": "libc.so", "start": 0x5000, "end": 0x6000, "offset": 0x100}]
        profile = gecko([gecko_thread(Tables(), shapes)], libs=libraries)
        for sort_keys in False, True:
            name = self.save(profile, sort_keys=sort_keys)
            self.assertEqual(self.functions(name), dict.fromkeys(shapes.values(), 1))

    def test_child_processes_join_the_clock_of_their_parent(self):
        def process(name, start, **members):
            return gecko([gecko_thread(Tables(), [name])], start, **members)

        profile = process("top", 1000, processes=[process("child", 1010)])
        profile["processes"][0]["threads"].append(json.dumps(process("quoted", 1020)))
        name = self.save({"label": "", "markers": [{}], "profile": profile, "version": 2})
        summary = self.summary(name)
        self.assertEqual((summary["format"], summary["tracks"]), ("gecko", 3))
        self.assertEqual(self.stacks("--time=5ms..15ms", name), {"child": 1})
        self.assertEqual(self.stacks("--time=15ms..", name), {"quoted": 1})

    def test_the_same_code_merges_across_processes(self):
        def process(name, start, **members):
            library = {"name": name, "breakpadId": "AB", "start": start, "end": start + 99}
            return gecko([gecko_thread(Tables(), [hex(start + 8)])], libs=[library], **members)

        profile = process("app", 0x1000, processes=[process("", 0x7000)])
        self.assertEqual(self.stacks(self.save(profile)), {"app+0x8": 2})

    def test_allocations_are_markers_in_any_order(self):
        tables = Tables()

        def marker(time, kind, stack, size, **members):
            samples = gecko_table("time stack", [[time, tables.stack(stack)]])
            payload = {"stack": {"samples": samples}, "size": size, **members, "type": kind}
            return [0, time, payload]

        rows = [
            marker(3, "Native allocation", "free", -8, memoryAddress=16),
            marker(1, "Native allocation", "brief", 8, memoryAddress=16),
            marker(2, "Native allocation", "kept", 5, memoryAddress=32),
            marker(2, "JS allocation", "script", 40),
            [0, 1, {"size": "large", "stack": [], "type": "Text"}],
            [0, 1],
        ]
        thread = gecko_thread(tables, [], markers=gecko_table("name startTime data", rows))
        name = self.save(gecko([thread]), sort_keys=True)
        self.assertEqual(self.stacks("--metric=retained", name), {"kept": 5})
        self.assertEqual(self.stacks("--metric=js_allocated", name), {"script": 40})

"""V8 heap snapshots, sound and damaged."""

import json
import subprocess

from support import ProgramTest

NODE_FIELDS = ["type", "name", "id", "self_size", "edge_count", "trace_node_id"]
NODE_TYPES = ["hidden", "string", "object", "code", "synthetic", "array"]
EDGE_TYPES = ["element", "property", "weak", "internal"]


def snapshot(*nodes):
    """Each node is (type, name, size, the nodes it holds). The root holds the first, number 1."""
    nodes = [("synthetic", "", 0, [1]), *nodes]
    meta = {
        "node_fields": list(NODE_FIELDS),
        "node_types": [NODE_TYPES],
        "edge_fields": ["type", "name_or_index", "to_node"],
        "edge_types": [EDGE_TYPES],
        "trace_function_info_fields": ["name", "script_name", "line"],
        "trace_node_fields": ["id", "function_info_index", "count", "size", "children"],
        "sample_fields": ["timestamp_us", "last_assigned_id"],
    }
    rows, edges = [], []
    for number, (kind, _, size, held) in enumerate(nodes):
        rows += [NODE_TYPES.index(kind), number, 2 * number + 1, size, len(held), 0]
        for position, target in enumerate(held):
            edges += [0, position, target * len(NODE_FIELDS)]
    return {
        "snapshot": {"meta": meta, "node_count": len(nodes), "edge_count": len(edges) // 3},
        "nodes": rows,
        "edges": edges,
        "trace_function_infos": [],
        "trace_tree": [],
        "samples": [],
        "strings": [name for _, name, _, _ in nodes],
    }


def cache():
    return snapshot(
        ("object", "Cache", 100, [2, 3, 4, 5]),
        ("string", "first", 20, []),
        ("string", "second", 30, []),
        ("hidden", "system / Cell", 8, []),
        ("code", "evict", 64, []),
    )


def cell(node, field):
    return node * len(NODE_FIELDS) + NODE_FIELDS.index(field)


def weak_map(pair, owner_holds):
    """The table, whose id is 7, is nearer to the root than the key."""
    heap = snapshot(
        ("object", "global", 10, [2, 4]),
        ("object", "WeakMap", 20, [3]),
        ("array", "", 30, [7]),
        ("object", "Owner", 50, owner_holds),
        ("object", "Slot", 0, [6]),
        ("object", "Key", 40, [7]),
        ("object", "Payload", 100_000, []),
    )
    for edge in range(0, len(heap["edges"]), 3):
        if heap["edges"][edge + 2] == cell(7, "type"):
            heap["edges"][edge : edge + 2] = EDGE_TYPES.index("internal"), len(heap["strings"])
            heap["strings"].append(f"{edge} / {pair}")
    return heap


PAIR = "part of key (Key @13) -> value (Payload @15) pair in WeakMap (table @7)"
UNFILLED_PAIR = "part of key (%s @%u) -> value (%s @%u) pair in WeakMap (table @%u)"

WEAK_MAP_PROGRAM = """
class Key {}
class Payload { data = new Array(250000).fill(1.5) }
class Owner { key = new Key() }
class TextOwner { key = new Key() }
globalThis.cache = new WeakMap()
globalThis.app = { owners: [new Owner(), new TextOwner()] }
cache.set(app.owners[0].key, new Payload())
cache.set(app.owners[1].key, Buffer.alloc(500000, "x").toString("latin1"))
setTimeout(() => require("v8").writeHeapSnapshot("real"))
"""


class V8Test(ProgramTest):
    def setUp(self):
        super().setUp()
        self.require("yajl")

    def save(self, heap):
        return self.write("heap", json.dumps(heap))

    def held(self, name, *warnings):
        """The default metric by class, from a file that gives exactly these warnings."""
        result = self.succeed("export", "--format=json", "--view=functions", name)
        self.assertEqual(len(result.messages.splitlines()), len(warnings), result.messages)
        for warning in warnings:
            self.assertIn(warning, result.messages)
        rows = json.loads(result.text)["functions"]
        return {row["function"]: row["self"] for row in rows if row["self"]}

    def test_objects_without_a_class_are_lumped_by_type(self):
        self.assertEqual(
            self.held(self.save(cache())),
            {"Cache": 100, "(string)": 50, "(system)": 8, "(compiled code)": 64},
        )

    def retained(self, name):
        types = self.export_json("--view=objects", name)["types"]
        return {row["type"]: row["retained"] for row in types}

    def test_a_weak_maps_value_belongs_to_its_key(self):
        for pair in PAIR, UNFILLED_PAIR:
            name = self.save(weak_map(pair, [5]))
            retained = self.retained(name)
            self.assertEqual([retained[kind] for kind in ("Owner", "Key", "WeakMap")], [100_090, 100_040, 50])
            self.assertEqual(self.stacks(name)["global;Owner;Slot;Key;Payload"], 100_000)

    def test_the_weak_maps_of_node(self):
        subprocess.run(["node", "-e", WEAK_MAP_PROGRAM], cwd=self.folder, check=True)
        retained = self.retained("real")
        self.assertAlmostEqual(retained["Owner"], 8 * 250_000, delta=2000)
        self.assertAlmostEqual(retained["TextOwner"], 500_000, delta=2000)
        stacks = self.stacks("real")
        self.assertIn(";Owner;Key;Payload;", max(stacks, key=stacks.get))

    def test_what_no_root_reaches_is_told_everywhere(self):
        name = self.save(weak_map(PAIR, []))
        told = "no root reaches 100 kB of 100 kB (2 objects)"
        self.assertEqual(sum(self.held(name, told).values()), 110)
        self.assertIn(told, self.succeed("summary", name).text)
        for format_name in "text", "markdown", "json", "csv", "folded", "svg", "dot":
            self.assertIn("no root reaches 100 kB", self.export(format_name, name), format_name)

    def test_a_reformatted_file_reads_the_same(self):
        text = "\ufeff\r\n" + json.dumps(cache(), indent=2).replace("\n", "\r\n")
        self.assertEqual(self.held(self.write("pretty.txt", text)), self.held(self.save(cache())))

    def test_a_diff_ignores_the_engines_passing_roots_and_the_global_objects_tag(self):
        def heap(name, engine_holds):
            nodes = ("object", name, 8, [3]), ("synthetic", "(GC roots)", 0, engine_holds)
            heap = snapshot(*nodes, ("object", "Cache", 16, [4]), ("object", "Map", 32, []))
            heap["nodes"][cell(0, "edge_count")] += 1
            heap["snapshot"]["edge_count"] += 1
            heap["edges"][:0] = [0, 0, cell(2, "type")]
            return json.dumps(heap)

        before = self.write("before", heap("global", []))
        after = self.write("after", heap("global / ", [4]))
        self.assertEqual(self.stacks(after)["global;Cache;Map"], 32)
        self.assertEqual(self.export_json("--diff", before, after)["nodes"], [])

    def test_a_diff_names_the_metrics_that_one_side_lacks(self):
        tracked = cache()
        tracked.update(trace_function_infos=[0, 0, 0], trace_tree=[1, 0, 1, 100, []])
        names = self.write("plain", json.dumps(cache())), self.save(tracked)
        for base, subject in names, reversed(names):
            (warning,) = self.summary("--diff", base, subject)["warnings"]
            self.assertRegex(warning, "^plain: .* counts as zero: .*allocated")

    def test_filters_with_nothing_to_act_on_say_so(self):
        self.held(self.save(cache()))
        for option in "--signatures=x", "--finalizable":
            (warning,) = self.summary(option, "heap")["warnings"]
            self.assertIn(option.split("=")[0], warning)

    def test_allocation_stacks(self):
        heap = cache()
        heap["strings"] += ["fill", "app.js"]
        heap["trace_function_infos"] = [0, 0, 0] + [0, 7, 1] + [6, 7, 9]
        heap["trace_tree"] = [1, 0, 0, 0, [2, 1, 1, 100, [3, 2, 5, 170, []], 4, 2, 2, 16, []]]
        heap["nodes"][cell(1, "trace_node_id")] = 2
        heap["nodes"][cell(3, "trace_node_id")] = 3
        name = self.save(heap)
        for metric, stacks in {
            "allocated": {"(anonymous)": 100, "(anonymous);fill": 170, "fill": 16},
            "allocations": {"(anonymous)": 1, "(anonymous);fill": 5, "fill": 2},
            "live": {"(anonymous)": 100, "(anonymous);fill": 30},
        }.items():
            self.assertEqual(self.stacks("--metric", metric, name), stacks)
        self.assertEqual(self.held(name)["Cache"], 100)

    def test_references_that_lead_nowhere_are_left_out(self):
        heap = cache()
        heap["edges"][5::3] = [-6, 19, 6 * 10**12, 30]
        held = self.held(self.save(heap), "lead nowhere are left out (3 in", "no root reaches 58 B")
        self.assertEqual((held["Cache"], held["(compiled code)"]), (100, 64))

    def test_a_header_that_claims_too_much_is_not_believed(self):
        heap = cache()
        heap["snapshot"].update(node_count=10**12, edge_count=4)
        held = self.held(self.save(heap), "1,000,000,000,000 nodes, but it has 6", "counts 4 edges")
        self.assertEqual(sum(held.values()), 222)

    def test_nodes_that_claim_other_edges_than_there_are(self):
        for claimed, *warnings in (
            (3, "claim 4 edges, but it has 5", "no root reaches 64 B"),
            (10**9, "1,000,000,001 edges"),
        ):
            heap = cache()
            heap["nodes"][cell(1, "edge_count")] = claimed
            self.assertEqual(self.held(self.save(heap), *warnings)["(string)"], 50)

    def test_unknown_types_and_strings(self):
        heap = cache()
        heap["nodes"][cell(1, "name")] = 2 * 10**9
        heap["nodes"][cell(2, "type")] = 77
        held = self.held(self.save(heap), "strings are missing", "undeclared type")
        self.assertEqual((held["(object)"], held["(unknown)"]), (100, 20))

    def test_a_file_that_is_cut_off_before_its_strings_has_no_class_names(self):
        text = json.dumps(cache())
        name = self.write("cut", text[: text.index('"strings"')])
        self.assertEqual(self.held(name, "cut off", "strings are missing")["(object)"], 100)

    def test_a_file_that_is_cut_off_before_its_references_is_refused(self):
        text = json.dumps(cache())
        name = self.write("cut", text[: text.index('"edges"')])
        self.assert_refused(["summary", name], "cut off before the references")

    def test_long_names_are_cut_between_characters(self):
        heap = snapshot(("object", "€" * 10**6, 16, [2]), ("string", "x" * 10**7, 32, []))
        held = self.held(self.save(heap), "long names are cut short (1 in")
        self.assertEqual(held, {"€" * 1365 + "...": 16, "(string)": 32})

    def test_control_characters_stay_text(self):
        name = self.save(snapshot(("object", "A\0\x1b[2J\nB", 16, [])))
        result = self.succeed("export", "--format=text", name)
        self.assertIn(r"A\x00\x1b[2J\nB", result.text)
        self.assertIn("control characters", result.messages)

    def test_tables_that_cannot_be_trusted_are_refused(self):
        for change, cause in (
            (lambda heap: heap["nodes"].pop(), "lacks a number"),
            (lambda heap: heap["nodes"].__setitem__(cell(1, "self_size"), -1), "impossible size"),
            (lambda heap: heap["snapshot"]["meta"]["node_fields"].remove("id"), "lacks 'id'"),
            (lambda heap: heap.update(nodes=heap.pop("nodes")), "'nodes' comes after 'strings'"),
        ):
            heap = cache()
            change(heap)
            self.assert_refused(["summary", self.save(heap)], "heap: byte ", cause)

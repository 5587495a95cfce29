"""What goes into a ticket: one suspect, one object, the fields of a dump, and a diff of rates."""

import json
import random
import shlex
from collections import Counter

from support import Frame, HeaptrackTrace, ProgramTest

from .test_v8 import EDGE_TYPES, snapshot

STEPS = 60


def run_of(*leaks, is_freed_at_exit=False):
    """Each leak is a stack and the bytes that it takes every second."""
    trace = HeaptrackTrace()
    for step in range(STEPS):
        for stack, size in leaks:
            trace.allocate(stack, size)
        trace.clock((step + 1) * 1000)
    for stack, size in leaks * STEPS * is_freed_at_exit:
        trace.free(stack, size)
    trace.clock(STEPS * 1000 + 10)
    return trace


def stack_of(function, line, file="app.c", called_at=20):
    return [Frame("main", file="app.c", line=called_at), Frame(function, file=file, line=line)]


def dump_of(*nodes):
    """Each node is (class, size, {field: the node that it holds}), as `snapshot` numbers them."""
    heap = snapshot(*[("object", name, size, [*held.values()]) for name, size, held in nodes])
    for edge, field in enumerate((field for *_, held in nodes for field in held), 1):
        heap["edges"][3 * edge : 3 * edge + 2] = EDGE_TYPES.index("property"), len(heap["strings"])
        heap["strings"].append(field)
    return heap


class TicketTest(ProgramTest):
    def reproduced(self, *arguments):
        text = self.succeed("export", *arguments).text
        [command] = [line for line in text.splitlines() if line.startswith("reproduce")]
        self.assertEqual(self.succeed(*shlex.split(command)[2:]).text, text)
        return text


class OneSuspect(TicketTest):
    def test_what_is_freed_at_exit_has_its_verdict_chart_stack_and_source(self):
        self.write("app.c", "".join(f"statement_{line}();\n" for line in range(1, 30)))
        self.write("run", run_of((stack_of("remember", 5), 1000), is_freed_at_exit=True))
        text = self.reproduced("--suspect", "1", "run")
        self.assertRegex(text, r"\Asuspect +remember  app.c:5\nverdict +Grew since ")
        self.assertRegex(text, r"rate +(59|60)\.\d kB/min\nheld +60.0 kB; what is freed at exit")
        self.assertRegex(text, r"60.0 kB \| {30,}\.*#+\n")
        self.assertIn("> remember  at app.c:5\n  main  at app.c:20\n", text)
        self.assertIn("      4  statement_4();\n>     5  statement_5();\n", text)
        self.assertIn(">    20  statement_20();\n", text)
        self.assertNotIn(" 0 B", text)
        self.assertEqual(self.export("markdown", "--suspect", "1", "run").count("```text"), 3)

    def test_the_stack_has_the_lines_of_the_call_that_leaks_most(self):
        calls = [(stack_of("grab", 5, called_at=line), size) for line, size in [(7, 9), (8, 900)]]
        self.write("run", run_of(*calls))
        frames = self.export_json("--suspect", "1", "run")["frames"]
        self.assertEqual([(row["line"], row["blamed"]) for row in frames], [(5, 1), (8, 0)])

    def test_only_code_is_quoted_and_it_may_have_moved(self):
        self.write("notes", "private\n")
        self.write("moved.c", "public\n")
        files = [("notes", 2000), ("/build/moved.c", 1000)]
        self.write("run", run_of(*[(stack_of(f"f{size}", 1, file), size) for file, size in files]))
        self.assertNotIn("private", self.reproduced("--suspect", "1", "run"))
        self.assertIn("public", self.reproduced("--suspect=2", "--source-map=/build=.", "run"))

    def test_a_long_line_is_cut_between_characters(self):
        self.write("app.c", "// " + "\u5b57" * 100 + "\n")
        self.write("run", run_of((stack_of("grab", 1), 1000)))
        self.assertRegex(self.export("text", "--suspect", "1", "run"), "> +1  // \u5b57{50,60}\n")

    def test_a_wrong_rank_is_refused(self):
        self.write("run", run_of((stack_of("grab", 5), 1000)))
        for rank in ("0", "2", "-1", "grab", ""):
            self.assert_refused(["export", f"--suspect={rank}", "run"], "rank from 1 to 1")


class BothRates(TicketTest):
    def rates(self, key, *arguments):
        rows = self.export_json("--view", "suspects", *arguments)["suspects"]
        return [(row["function"], row[key]) for row in rows if row[key] is not None]

    def test_each_side_has_the_rates_that_it_has_alone_though_lines_moved(self):
        before = [("two", 5, 4000), ("two", 9, 3000), ("mended", 3, 2000)]
        after = [("two", 9, 900), ("two", 13, 800), ("fresh", 3, 700)]
        for name, leaks in (("old", before), ("new", after)):
            self.write(name, run_of(*[(stack_of(f, line), size) for f, line, size in leaks]))
        diff = ["--diff", "old", "new"]
        rate = "bytes_per_minute"
        self.assertEqual(self.rates(rate, *diff), self.rates(rate, "new"))
        self.assertEqual(self.rates(f"{rate}_before", *diff), self.rates(rate, "old"))
        self.assertRegex(self.export("text", "--view", "suspects", *diff), r" kB .* gone +mended")
        self.assertIn("> mended  at app.c:3", self.reproduced("--suspect", "4", *diff))


class Fields(TicketTest):
    def setUp(self):
        super().setUp()
        self.require("yajl")

    def write_dump(self, name, cached, flagged):
        nodes = [
            ("App", 10, {"cache": 2, "flags": 3}),
            ("Map", 10, {"head": 4}),
            ("Map", flagged, {}),
            ("Link", 10, {"next": 5}),
            ("Link", 10, {"text": 6}),
            ("Text", cached, {}),
        ]
        return self.write(name, json.dumps(dump_of(*nodes)))

    def field_of_map(self, *arguments):
        nodes = self.export_json(*arguments)["nodes"]
        return next(node["field"] for node in nodes if node["function"] == "Map")

    def test_a_row_has_the_field_that_brings_more_than_half(self):
        for flagged, field in ((129, "cache"), (130, None), (131, "flags")):
            self.assertEqual(self.field_of_map(self.write_dump("heap", 100, flagged)), field)
        self.assertIn("head: Link", self.export("text", "heap"))

    def test_fields_match_a_naive_count_on_random_trees(self):
        """A path that would repeat its last class, or its last two, falls back to the first time."""
        for seed in range(10):
            generator = random.Random(seed)
            nodes, paths = [("App", 1, {})], [[("App", None)]]
            while len(nodes) < 40:
                holder, name = generator.randrange(len(nodes)), generator.choice("ABC")
                field = generator.choice("xyz")
                path = [*paths[holder], (name, field)]
                if field in nodes[holder][2] or len(path) > 6:
                    continue
                names = [name for name, _ in path]
                repeats = [size for size in (1, 2) if names[-size:] == names[-2 * size : -size]]
                paths.append(path[: -repeats[0]] if repeats else path)
                nodes.append((name, generator.randint(1, 99), {}))
                nodes[holder][2][field] = len(nodes)

            brought = {}
            for (_, size, _), path in zip(nodes, paths):
                for depth, (_, field) in enumerate(path, 1):
                    row = tuple(name for name, _ in path[:depth])
                    brought.setdefault(row, Counter())[field] += size

            self.write("heap", json.dumps(dump_of(*nodes)))
            row = ()
            for node in self.export_json("heap")["nodes"]:
                row = (*row[: node["depth"]], node["function"])
                [(field, most)] = brought[row].most_common(1)
                self.assertEqual(node["field"], field if 2 * most > node["total"] else None)

    def test_a_diff_has_the_field_that_changed(self):
        self.write_dump("old", 9000, 10)
        self.write_dump("new", 9000, 500)
        self.assertEqual(self.field_of_map("new"), "cache")
        self.assertEqual(self.field_of_map("--diff", "old", "new"), "flags")
        self.assertEqual(self.field_of_map("--diff", "new", "old"), "flags")

    def test_an_object_is_written_with_the_path_that_holds_it(self):
        self.write_dump("heap", 100, 10)
        steps = self.export_json("--object", "@13", "heap")["holders"]
        path = [f"{step['field']}:{step['type']}" for step in steps[1:]]
        self.assertEqual(path, ["cache:Map", "head:Link", "next:Link", "text:Text"])
        self.assertRegex(self.reproduced("--object", "@13", "heap"), r"100 B +text +Text  @13\n")
        self.assert_refused(["export", "--object", "@14", "heap"], "no live object is @14")

        self.write_dump("other", 777, 10)
        self.assertIn("777 B", self.reproduced("--object", "2:@13", "heap", "other"))
        self.assert_refused(["export", "--object", "@13", "--no-series", "heap", "other"], "1:@13")

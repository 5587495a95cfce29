"""CLR Profiler logs, sound and damaged."""

import random

from support import ProgramTest

START = r"""f 0 NATIVE FUNCTION ( UNKNOWN ARGUMENTS ) 0 0
n 1 0
t 1 0 Cache
t 2 0 Node
t 3 0 System.Char []
t 4 1 Stream
"""

# Stacks 2, 3 and 4 are Main, Main;Open and Main;Open;Read.
PROGRAM = rf"""{START}m 0 C:\My 0x Apps\App.exe 0x00400000 1
f 1 App.Program::Main static void () 0x00500000 40 0 1
n 2 0 1
y 7 0x3A0 System.IO
f 2 Io.File::Open static void (String bool&) 0x00500100 53 1 2
m 1 C:\lib\Io.dll 0x7FFA00000000 2
n 3 4 2 2
c 7 2
c 7 3
f 3 Io.File::<Open>b__0 int32 () 0x00500200 7 1 3
n 4 8 3 3
c 8 4
c 8 4
n 5 5 3 68 4
n 6 7 4 24 5 2
n 7 3 1 224
! 7 0x1000 5
! 7 0x1100 5
! 8 0x7FFA00001000 6
! 7 0x1200 7
h 7 0x90 0x0 3
h 7 0x94 0x1000 2
j 7 0x90 1
j 7 0x98 1
l 0 0x7FFA00001000
z a comment
"""
MAIN = "App.Program::Main"
OPEN = f"{MAIN};Io.File::Open"
LAMBDA = f"{OPEN};Io.File::<Open>b__0"

DUMP = """e 0x100 3 0x1 0x90
e 0x300 3 0x2 0x94
e 0x0 1 0x0 0
r 0x300
o 0x100 1 16 0x0 0x200
o 0x200 2 20 0x100
o 0x300 4 24
"""


class ClrTest(ProgramTest):
    def costs(self, log, metric, *query):
        return self.stacks("--metric", metric, *query, self.write("app.log", log))

    def assert_warns(self, log, *phrases):
        warnings = self.summary(self.write("app.log", log))["warnings"]
        self.assertEqual(len(warnings), len(phrases), warnings)
        for phrase, warning in zip(phrases, warnings):
            self.assertIn(phrase, warning)


class RecordsTest(ClrTest):
    def test_each_metric(self):
        for metric, stacks in {
            "allocated": {f"{MAIN};System.Char []": 136, f"{OPEN};Stream": 24, "Cache": 224},
            "allocations": {f"{MAIN};System.Char []": 2, f"{OPEN};Stream": 1, "Cache": 1},
            "calls": {MAIN: 1, OPEN: 1, LAMBDA: 2},
            "code": {MAIN: 40, OPEN: 53, LAMBDA: 7},
            "handles": {f"{MAIN};Handle": 1, f"{OPEN};Handle": 1},
            "open_handles": {f"{MAIN};Handle": 1},
            "assemblies": {f"{MAIN};System.IO": 1},
            "finalized": {f"{OPEN};Stream": 1},
        }.items():
            self.assertEqual(self.costs(PROGRAM, metric), stacks, metric)
        self.assert_warns(PROGRAM)

    def test_the_summary_says_whether_it_ranks_types_or_functions(self):
        self.write("app.log", PROGRAM)
        for metric, heading in ("allocated", "TOP TYPES"), ("calls", "TOP FUNCTIONS"):
            self.assertIn(heading, self.succeed("summary", "--metric", metric, "app.log").text)

    def test_threads_are_tracks(self):
        self.assertEqual(self.costs(PROGRAM, "calls", "--threads", ",8"), {LAMBDA: 2})
        self.assertEqual(self.summary("app.log")["tracks"], 2)

    def test_class_and_module_graphs(self):
        for tail, main, library in ("class", "App.Program", "Io.File"), ("module", "App.exe", "Io.dll"):
            stacks = self.costs(PROGRAM, "code", "--tail", tail)
            self.assertEqual(stacks, {main: 40, f"{MAIN};{library}": 60})

    def test_a_compiled_function_and_its_stack_must_both_be_interesting(self):
        self.assertEqual(self.costs(PROGRAM, "code", "--match", "Io."), {LAMBDA: 7})
        self.assertEqual(self.costs(PROGRAM, "calls", "--match", "Io."), {OPEN: 1, LAMBDA: 2})

    def test_a_rule_matches_the_module_of_compiled_code(self):
        self.assertEqual(self.costs(PROGRAM, "code", "--suppress", "hide:Io.dll"), {MAIN: 40})

    def test_types_are_filtered_but_handles_are_not(self):
        self.assertEqual(self.costs(PROGRAM, "allocated", "--finalizable"), {f"{OPEN};Stream": 24})
        self.assertEqual(len(self.costs(PROGRAM, "handles", "--types", "Cache")), 2)

    def test_names_and_overloads(self):
        log = START + (
            "f 1 Map<A, B>::Add void (A) 0x10 1 0 1\n"
            "f 2 Map<A, B>::Add void (A f(\\) B) 0x20 2 0 1\n"
            "f 3 Map<A, B>::Add void (A) 0x30 4 0 1\n"
            "f 4 Caf\\ue9\\ \\ud83d\\ude00\\u00411 void () 0x40 8 0 1\n"
            "f 5 Cut<Off, at\n"
            "n 2 0 0 5\nc 1 2\n"
        )
        self.assertEqual(self.costs(log, "calls"), {"NATIVE;Cut<Off, at": 1})
        edges = self.export_json("--view=graph", "--metric=code", "app.log")["edges"]
        self.assertEqual(
            {(e["to"], e["to_signature"]): e["weight"] for e in edges if e["from"] == "<root>"},
            {
                ("Map<A, B>::Add", "void (A)"): 5,
                ("Map<A, B>::Add", "void (A f() B)"): 2,
                ("Café 😀A1", "void ()"): 8,
            },
        )

    def test_an_edge_has_each_signature_beside_its_name(self):
        graph = self.export("text", "--view=graph", self.write("app.log", PROGRAM))
        self.assertIn(f"  <root> -> {MAIN}  static void ()\n", graph)
        self.assertIn(f"  {MAIN}  static void () -> System.Char []\n", graph)

    def test_a_stack_shares_at_most_the_frames_that_there_are(self):
        log = PROGRAM + "n 8 400 3 1\nn 9 2 2\nn 10 1 2 20\n! 7 0x2000 10\nc 7 8\nc 7 9\n"
        stacks = self.costs(log, "calls")
        self.assertEqual((stacks[f"{OPEN};{MAIN}"], stacks["Io.File::Open"]), (1, 1))

    def test_old_records(self):
        log = START + "t 5 Old Type\nf 1 A::f void () 0x10 1 0\ns 2 5 12 1\ns 3 1 1\na 0x100 2\nc 1 3\n"
        log += "g 1 0 0\nr 0x100 0\no 0x100 5 12\n"
        self.assertEqual(self.costs(log, "allocated"), {"A::f;Old Type": 12})
        self.assertEqual(self.costs(log, "calls"), {"A::f;A::f": 1})
        self.assertEqual(self.costs(log, "held"), {"Other;Old Type": 12})
        self.assert_warns(log, "does not say which objects a collection frees")

    def test_a_log_reads_the_same_however_it_was_saved(self):
        lines = (PROGRAM + DUMP).splitlines()
        clean = self.summary(self.write("clean", PROGRAM + DUMP))
        for text in (
            "\ufeff" + "".join(f"{line}\r\n" for line in lines),
            "".join(f"\n {line} \t\n" for line in lines),
            "".join(f"{line[0].upper()}{line[1:].replace('0x', '0X')}\n" for line in lines),
            PROGRAM + "q unknown kind\n" + DUMP,
        ):
            self.assertEqual(self.summary(self.write("saved", text)), clean)


class TimeTest(ClrTest):
    def test_the_clock_wraps_and_never_steps_back(self):
        ticks = [2**32 - 10, 2**32 - 20, 5]
        log = START + "".join(f"i {tick}\nn 2 1 2 {1 << n}\n! 1 {n}0 2\n" for n, tick in enumerate(ticks))
        self.assertEqual(self.costs(log, "allocated", "--time", f"{2**32 - 10}ms..{2**32}ms"), {"Node": 3})
        self.assertEqual(self.costs(log, "allocated", "--time", f"{2**32 + 5}ms.."), {"Node": 4})

    def test_with_one_clock_record_the_axis_counts_events(self):
        log = START + "i 15\nn 2 1 2 20\n" + "".join(f"! 1 {n}00 2\n" for n in range(1, 11))
        self.assertEqual(self.costs(log, "allocations", "--time", "2..5"), {"Node": 3})

    def test_a_dumped_object_dates_from_an_allocation_of_its_type(self):
        log = START + "n 2 1 1 16\nn 3 1 3 20\ni 1\ni 5\n! 1 0x100 2\n! 1 0x200 3\ni 9\n" + DUMP
        self.assertEqual(self.costs(log, "held", "--time", "2ms..8ms"), {"Handle, Pinning;Cache": 16})


class CollectionTest(ClrTest):
    HEAP = START + "n 2 1 1 16\nn 3 1 2 20\nn 4 1 4 24\n! 1 0x100 2\n! 1 0x200 3\n! 1 0x9000 4\n"
    RANGES = "0x100 16 16 1 0x200 20 20 0 0x9000 24 24 3"

    def test_older_generations_survive_unless_all_are_collected(self):
        for generation, live in enumerate(({"Cache": 16, "Stream": 24}, {"Stream": 24}, {})):
            log = self.HEAP + f"b 1 0 {generation} {self.RANGES}\nb 0 0 {generation}\ng 1 0 0\n"
            self.assertEqual(self.costs(log, "leaked"), live)
            self.assertEqual(self.totals("app.log")["peak"], 60)
            self.assert_warns(log)

    def test_an_unfinished_collection_frees_nothing(self):
        self.assertEqual(len(self.costs(self.HEAP + f"b 1 0 2 {self.RANGES}\n", "leaked")), 3)

    def test_the_live_set_is_that_of_a_naive_collector(self):
        chance = random.Random(7)
        lines, live = [], {}

        def put(address, size, name):
            for other in [a for a, (s, _) in live.items() if a < address + size and address < a + s]:
                del live[other]
            live[address] = size, name

        for number in range(10, 1510):
            address, size = chance.randrange(8, 8000), chance.randrange(1, 40)
            lines += [f"t {number} 0 T{number}", f"n 2 1 {number} {size}", f"! 1 {address} 2"]
            put(address, size, f"T{number}")
            if number % 100 == 0:
                lines.append("b 1 0 2")
                before, live, free = live, {}, 8
                for address, (size, name) in sorted(before.items()):
                    fate = chance.choice("uuuuuuv-")
                    if fate != "-":
                        new = address if fate == "v" else chance.randint(free, address)
                        lines.append(f"v {new} {size}" if fate == "v" else f"u {address} {new} {size}")
                        live[new], free = (size, name), new + size
                lines.append("b 0 0 2")
        log = START + "\n".join(lines) + "\n"
        self.assertEqual(self.costs(log, "leaked"), {name: size for size, name in live.values()})


class DumpTest(ClrTest):
    def test_weak_and_superseded_roots_hold_nothing(self):
        self.assertEqual(
            self.costs(START + DUMP, "held"),
            {"Handle, Pinning;Cache": 16, "Handle, Pinning;Cache;Node": 20},
        )

    def test_the_last_dump_with_objects_is_shown(self):
        log = START + DUMP + "e 0x100 2 0x0 0\no 0x100 4 24\ne 0x100 1 0x0 0\n"
        self.assertEqual(self.costs(log, "held"), {"Finalizer;Stream": 24})
        self.assert_warns(log, "2 heap dumps")

    def test_references_that_lead_nowhere_are_reported(self):
        log = START + "e 0x100 1 0 0\ne 0x666 1 0 0\no 0x100 1 16 0x777\n"
        self.assert_warns(log, "2 references to no object")
        types = self.export_json("--view=objects", "app.log")["types"]
        self.assertEqual([(row["type"], row["retained"]) for row in types], [("Cache", 16)])

    def test_the_list_of_types_follows_the_filters_and_the_rules(self):
        log = START + "n 2 1 2 20\ni 1\n! 1 0x200 2\ni 5\n! 1 0x300 2\ni 9\ne 0x100 3 0 0\n"
        self.write("app.log", log + "o 0x100 1 16 0x200\no 0x200 2 20 0x300\no 0x300 2 20 0x400\no 0x400 3 7\n")
        for query, rows in (
            (["--addresses", "300"], [["Node", 1, 20, 27]]),
            (["--signatures", "Cache->"], [["Node", 1, 20, 47]]),
            (["--time", "2ms.."], [["Node", 1, 20, 27]]),
            (["--suppress", "leak:Char"], [["Cache", 1, 16, 56], ["Node", 2, 40, 40]]),
        ):
            types = self.export_json("--view=objects", "--metric=held", *query, "app.log")["types"]
            self.assertEqual([list(row.values()) for row in types], rows)

    def test_rows_are_called_types_and_show_their_signatures(self):
        for view, heading in ("tree", "TYPE"), ("functions", "TYPE"), ("graph", "HOLDER -> HELD"):
            text = self.export("text", "--view", view, self.write("app.log", START + DUMP))
            self.assertIn(heading, text)
            self.assertIn("Cache->Node->(Cache)", text)

    def test_the_list_of_types_is_headed_by_the_total_of_the_dump(self):
        listed = self.export_json("--view=objects", self.write("app.log", PROGRAM + DUMP))
        self.assertEqual((listed["metric"], listed["total"]), ("held", 36))
        self.assertEqual(sum(row["self"] for row in listed["types"]), 36)

    def test_addresses_outside_the_dump_are_said_to_do_nothing(self):
        query = "--addresses=100", self.write("app.log", PROGRAM + DUMP)
        self.assertEqual(self.summary("--metric=held", *query)["warnings"], [])
        (warning,) = self.summary("--metric=allocated", *query)["warnings"]
        self.assertIn("only on the metric held", warning)

    def test_a_long_list_is_squeezed(self):
        log = START + "e 8 1 0 0\n" + "".join(f"o {8 * n} 2 1 {8 * n + 8}\n" for n in range(1, 20000))
        stacks = self.costs(log + "o 160000 2 1\n", "held")
        self.assertEqual(stacks, {"Stack;Node": 1, "Stack;Node;Node": 19998, "Stack;Node;Node;Node": 1})


class DamageTest(ClrTest):
    def test_a_last_line_that_is_cut_short_is_ignored(self):
        self.assert_warns(PROGRAM + "n 66 1 1 8\n! 7 0x5000 6", "cut off")
        self.assertEqual(self.totals("app.log")["allocations"], 4)

    def test_bad_lines_are_named_and_the_rest_is_read(self):
        number = PROGRAM.count("\n") + 1
        for line, cause in (
            ("! 7 0x5000 99", "stack was never defined"),
            ("! 7 0x5000 2", "no size"),
            ("! 7 0x5000", "missing"),
            ("! 7 0x1ffffffffffffffff 5", "malformed"),
            ("n 9 4 99 1", "continues was never defined"),
            ("o 0x100 1 -5", "malformed"),
            ("b 1 0 0 0x100 16", "missing"),
            ("b 0 0 2", "never started"),
            ("u 0x1000 0xfffffffffffffff0 4096", "malformed"),
        ):
            self.assert_warns(f"{PROGRAM}{line}\n! 7 0x6000 5\n", f"line {number} (")
            self.assertIn(cause, self.summary("app.log")["warnings"][0])
            self.assertEqual(self.totals("app.log")["allocations"], 5)

    def test_what_is_never_named_still_counts(self):
        log = START + "n 2 1 99 8 77\n! 1 0x100 2\n"
        self.assertEqual(self.costs(log, "allocated"), {"[unknown];<unknown type>": 8})
        self.assert_warns(log, "type was never defined", "1 function that it never names")

    def test_a_log_without_events_is_refused(self):
        self.assert_refused(["summary", self.write("app.log", START)], "no allocations, calls")


class AsSaved(ProgramTest):
    def test_two_joined_logs_are_pointed_out(self):
        warnings = self.summary(self.write("both.log", PROGRAM + "\ufeff" + PROGRAM))["warnings"]
        self.assertIn("a second log starts here", warnings[0])

    def test_lines_that_end_in_a_bare_return_are_named_as_the_fault(self):
        log = self.write("old.log", PROGRAM.replace("\n", "\r"))
        self.assert_refused(["summary", log], "carriage returns alone")

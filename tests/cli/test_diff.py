"""One trace minus another."""

import random
import shlex

from support import ProgramTest, heaptrack

BEFORE = """
    +100 main at app.c:5;parse at app.c:20
    +64 main at app.c:6;steady
    +300 main at app.c:7;legacy
    +40 main at app.c:8;cache
"""
AFTER = """
    +150 main at app.c:15;parse at app.c:31
    +64 main at app.c:16;steady
    +7 main at app.c:17;fresh
    +30 main at app.c:18;cache
"""


class DiffTest(ProgramTest):
    def pair(self, before, after):
        base = self.write("before", heaptrack(before))
        return "--diff", base, self.write("after", heaptrack(after))

    def rows(self, *arguments, fields=("before", "after", "total"), view="tree"):
        exported = self.export_json("--view", view, *arguments)
        rows = exported["nodes" if view == "tree" else view]
        return [(row["function"], *(row[field] for field in fields)) for row in rows]

    def sides(self, *arguments):
        """The folded export as {"main;parse": (before, after)}."""
        lines = [line.rsplit(" ", 2) for line in self.export("folded", *arguments).splitlines()]
        return {stack: (int(before), int(after)) for stack, before, after in lines}


class Rows(DiffTest):
    def setUp(self):
        super().setUp()
        self.diff = self.pair(BEFORE, AFTER)

    def test_largest_change_first_and_no_unchanged_stack(self):
        self.assertEqual(
            self.rows(*self.diff, fields=("before", "after", "total", "status")),
            [
                ("main", 504, 251, -253, None),
                ("legacy", 300, 0, -300, "gone"),
                ("parse", 100, 150, 50, None),
                ("cache", 40, 30, -10, None),
                ("fresh", 0, 7, 7, "new"),
            ],
        )

    def test_lines_are_the_newer_ones_unless_the_path_is_gone(self):
        lines = dict(self.rows(*self.diff, fields=("line",)))
        self.assertEqual((lines["main"], lines["parse"]), (15, 31))
        gone = self.pair("+1 main;legacy at old.c:9", "+1 main")
        self.assertIn(("legacy", "old.c"), self.rows(*gone, fields=("file",)))

    def test_percentages_are_of_the_visible_base(self):
        hidden = "--suppress=hide:legacy", "--suppress=leak:steady", "--suppress=leak:cache"
        self.assertIn(("parse", 50), self.rows(*hidden, *self.diff, fields=("percent",)))
        self.assertIn("of its visible 100 B", self.export("text", *hidden, *self.diff))

    def test_inverted_and_flat(self):
        self.assertEqual(
            self.rows("--invert", "--subtree=parse", *self.diff),
            [("parse", 100, 150, 50), ("main", 100, 150, 50)],
        )
        functions = self.rows(*self.diff, view="functions", fields=("before", "after", "status"))
        self.assertEqual(functions[0], ("legacy", 300, 0, "gone"))
        self.assertEqual(functions[-1], ("main", 504, 251, None))

    def test_what_is_pruned_is_a_change_with_its_sign(self):
        pair = self.pair("+1 main;a\n+1 main;b", "+9000 main;a\n+3 main;b")
        self.assertIn("pruned      +2 B in 1 branch", self.export("text", *pair))

    def test_folded_has_both_counts(self):
        self.assertEqual(self.sides(*self.diff)["main;parse"], (100, 150))
        self.assertEqual(self.sides("--depth=1", *self.diff), {"main": (440, 187)})

    def test_summary(self):
        metrics = {metric["name"]: metric for metric in self.summary(*self.diff)["metrics"]}
        leaked = metrics["leaked"]
        self.assertEqual((leaked["before"], leaked["after"], leaked["total"]), (504, 251, -253))

    def test_an_export_reproduces_itself(self):
        command = shlex.split(self.export_json(*self.diff)["reproduce"])
        self.assertEqual(self.succeed(*command[1:]).text, self.export("json", *self.diff))

    def test_a_trace_against_itself_is_empty_and_says_so(self):
        itself = "--diff", "after", "after"
        self.assertEqual(self.rows(*itself), [])
        self.assertIn("No difference", self.succeed("summary", *itself).text)
        self.assertIn("no stack differs", self.export("text", *itself))
        self.assertNotIn("No difference", self.succeed("summary", *self.diff).text)


class Matching(DiffTest):
    def test_a_moved_program_and_upgraded_libraries(self):
        for old, new in [
            ("/lib/libz.so.1.2", "/usr/lib/libz.so.1.3"),
            ("/lib/libc-2.31.so", "/lib/libc.so.6"),
            ("/lib/libpython3.11.so.1.0", "/lib/libpython3.12.so.1.0"),
            ("/lib/libstd-8f3a61c2.so", "/lib/libstd-d00d1e55.so"),
        ]:
            with self.subTest(old):
                diff = self.pair(
                    f"+1 main in /old/app;? in /old/app;work in {old}",
                    f"+3 main in /new/server;? in /new/server;work in {new}",
                )
                self.assertEqual(self.sides(*diff), {"main;[server];work": (1, 3)})

    def test_other_libraries_stay_apart(self):
        diff = self.pair("+1 main;work in /lib/libp1.so", "+3 main;work in /lib/libp2.so")
        self.assertEqual(self.rows(*diff)[1:], [("work", 0, 3, 3), ("work", 1, 0, -1)])

    def test_rust_hashes(self):
        diff = self.pair("+1 app::run::h0123456789abcdef", "+3 app::run::hfedcba9876543210")
        self.assertEqual(self.sides(*diff), {"app::run": (1, 3)})

    def test_rules_see_the_modules_of_each_side(self):
        diff = self.pair("+1 main in /old/app", "+3 main in /new/app")
        self.assertEqual(self.sides("--suppress=leak:/old/", *diff), {"main": (0, 3)})


class Time(DiffTest):
    def test_each_side_has_its_own_peak(self):
        diff = self.pair("+9 main;a\n-9 main;a\n+2 main;b", "+1 main;a\n-1 main;a\n+5 main;b")
        self.assertEqual(self.sides("--metric=peak", *diff), {"main;a": (9, 0), "main;b": (0, 5)})

    def test_a_range_reaches_into_a_longer_base(self):
        diff = self.pair("+1 main\n@50\n+2 main\n@90\n+4 main", "+8 main\n@20\n+16 main")
        self.assertEqual(self.sides(*diff), {"main": (7, 24)})
        self.assertEqual(self.sides("--time=10ms..60ms", *diff), {"main": (2, 16)})
        self.assertEqual(self.sides("--time=10ms..", *diff), {"main": (6, 16)})

    def test_random_diffs_equal_two_separate_readings(self):
        generator = random.Random(3)

        def run():
            lines = []
            for time in range(1, 30):
                stack = ";".join(["main", *generator.choices("abc", k=generator.randrange(4))])
                event = f"{generator.randint(1, 3)} {stack}"
                lines += [f"@{time}", "+" + event] + ["-" + event] * (generator.random() < 0.4)
            return "\n".join(lines)

        for _ in range(20):
            diff = self.pair(run(), run())
            query = ["--metric", generator.choice(["leaked", "peak", "allocations", "temporary"])]
            options = ["--invert", "--time=5ms..20ms", "--suppress=hide:^b$"]
            query += [option for option in options if generator.random() < 0.5]
            before, after = self.stacks(*query, "before"), self.stacks(*query, "after")
            both = {stack: (before.get(stack, 0), after.get(stack, 0)) for stack in before | after}
            changed = {stack: sides for stack, sides in both.items() if sides[0] != sides[1]}
            self.assertEqual(self.sides(*query, *diff), changed, query)


class Input(DiffTest):
    def test_messages_name_their_file(self):
        self.pair(BEFORE, AFTER)
        self.write("cut", bytes(heaptrack(BEFORE))[:-2])
        (warning,) = self.summary("--diff", "cut", "after")["warnings"]
        self.assertRegex(warning, "^cut: .*cut off")
        self.assert_refused(["--diff", "absent", "after"], "absent: ")
        self.assert_refused(["--diff", "before", "absent"], "absent: ")

    def test_bad_usage(self):
        diff = self.pair(BEFORE, AFTER)
        self.assert_refused(["--diff", "before"], "name the newer trace")
        self.assert_refused(["--diff", "-", "-"], "only one of the two")
        self.assert_refused(["export", "-o", "before", *diff], "also an input")

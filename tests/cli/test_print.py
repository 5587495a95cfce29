"""The command `print`, beside the installed heaptrack_print and where the two differ."""

import re
import shlex
import subprocess

from support import PROGRAM, ProgramTest, heaptrack
from support.program import PROJECT, TIME_LIMIT

QUIET = ["-a0", "-p0", "-T0"]

# No two entries cost the same, and none meets a fault of heaptrack_print's.
SHOP = """
    +1500x9 start;main at app.c:3;load at app.c:9 inlines grow<int> at vec.h:7
    +700x4 start;main at app.c:4;audit at log.c:2;load at app.c:9 inlines grow<int> at vec.h:7
    +1000 start;main at app.c:5;? in /lib/libz.so
    @10
    +2500000x2 main at app.c:6;report at app.c:20
    -2500000 main at app.c:6;report at app.c:20
    rss 2000
    @1234
"""

PROGRAM_TEXT = r"""
#include <stdlib.h>
void *volatile kept;
static void leak(int size) { kept = malloc(size); }
static void churn(int depth) { free(kept = calloc(depth + 1, 100)); if (depth) churn(depth - 1); }
int main(void)
{
    for (int i = 1; i < 200; i++) { churn(i % 7); leak(i % 13 * 90); kept = realloc(kept, 50 * i); }
    leak(3000000);
    return 0;
}
"""


def headings(report):
    """Each section's lines of amounts, in an order that ties do not change."""
    sections = re.split(r"^([A-Z ]{10,})\n", report, flags=re.MULTILINE)
    return {
        title: sorted(re.findall(r"^-?\d.* from$", text, re.MULTILINE))
        for title, text in zip(sections[1::2], sections[2::2])
    }


def summary(report):
    return report[report.rindex("total runtime") :]


class PrintTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("shop", heaptrack(SHOP))

    def tool(self, *command):
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, timeout=TIME_LIMIT, check=False
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.decode()

    def print(self, *arguments, **options):
        return self.succeed("print", *arguments, **options).text

    def read(self, name):
        return (self.folder / name).read_text()


class BesideTheOriginal(PrintTest):
    def assert_same_amounts(self, trace):
        options = [trace, "-l", "-m0", "-n", "100000", "--disable-embedded-suppressions"]
        theirs = self.tool("heaptrack_print", *options, "-H", "theirs")
        ours = self.print(*options, "-H", "ours")
        self.assertEqual(summary(ours), summary(theirs))
        self.assertEqual(self.read("ours"), self.read("theirs"))
        self.assertEqual(headings(ours), headings(theirs))
        self.assertEqual([len(lines) > 1 for lines in headings(ours).values()], [True] * 4)

    def test_the_demo(self):
        self.assert_same_amounts(str(PROJECT / "tests" / "demo" / "demo.zst"))

    def test_a_fresh_recording(self):
        self.tool("cc", "-g", "-o", "program", self.write("program.c", PROGRAM_TEXT))
        self.succeed("record", "-o", "run", "./program")
        self.assert_same_amounts("run.zst")

    def test_every_spelling_gives_the_same_bytes(self):
        self.write("-x", heaptrack(SHOP))
        self.write("rules", "leak:audit\nleak:libz\nleak:unused\n")
        for line in [
            "shop",
            "-f shop -l",
            "-fshop -l1 -m0",
            "--file=shop --print-leaks yes --merge-backtraces=OFF",
            "--file -x -l TRUE -p no -a False -T on",
            "-l -- -x",
            "shop -l '' -t0 --print-alloc 0",
            "shop -l -p0 -s1 -n +2",
            "shop --peak-limit=-1 --sub=0 -T0",
            "shop -n -s",
            "shop -n0",
            "shop -a0 -p0 -T0",
            "shop -l --filter-bt-function 'grow<int>' -m 0",
            "shop --filter-bt-function aud",
            "shop --filter-bt-function -none",
            "shop -d '' -H '' -F '' -M '' --suppressions '' --filter-bt-function ''",
            "shop --massif-threshold 1e-1 --massif-detailed-freq 0 --flamegraph-cost-type peak",
            "--disable-b shop -l --suppressions rules --print-suppressions --disable-e",
        ]:
            with self.subTest(line):
                words = shlex.split(line)
                self.assertEqual(self.print(*words), self.tool("heaptrack_print", *words))

    def test_every_option_of_the_original_is_in_the_help(self):
        original = self.tool("heaptrack_print", "--help")
        options = re.findall(r"^  (?:(-\w) \[ )?(--[\w-]+)", original, re.MULTILINE)
        ours = re.findall(r"^  (?:(-\w), )?(--[\w-]+)", self.print("-h"), re.MULTILINE)
        self.assertGreater(len(options), 20)
        added = ["--force", "--full-command", "--symbolize", "--symbols", "--sysroot"]
        self.assertCountEqual(ours, options + [("", name) for name in added])

    def test_a_diff_in_both_directions(self):
        old = SHOP.replace("rss 2000", "")
        changes = "-1000 start;main at app.c:5;? in /lib/libz.so\n+9x2 main;b\n@2000"
        self.write("old", heaptrack(old))
        self.write("new", heaptrack(old + changes))
        for words in ["new", "-l", "-d", "old"], ["old", "-l", "-m0", "--diff=new"]:
            self.assertEqual(self.print(*words), self.tool("heaptrack_print", *words))

    def test_flame_graphs(self):
        self.write("plain", heaptrack("+5x3 main at a.c:1;f at /src/b.c:2\n+7 main;?\n+9"))
        for cost in "allocations", "peak", "leaked":
            options = ["plain", "--flamegraph-cost-type", cost, "-F"]
            self.tool("heaptrack_print", *options, "theirs")
            self.print(*options, "ours")
            self.assertCountEqual(self.read("ours").split("\n"), self.read("theirs").split("\n"))


class Differences(PrintTest):
    def test_all_sources_of_rules_apply_together(self):
        events = "embed leak:own\n+1 main;own\n+20 main;tzset_internal\n+300 main;a\n+4000 main;b"
        self.write("rules", "leak:^a$\n")
        options = [self.write("trace", heaptrack(events)), "--suppressions", "rules"]
        report = self.print(*options, "--print-suppressions")
        self.assertIn("total memory leaked: 4.00K\nsuppressed leaks: 321B\n", report)
        self.assertEqual(
            [line.split() for line in report.splitlines()[-3:]],
            [["1", "300B", "^a$"], ["1", "1B", "own"], ["1", "20B", "tzset_internal"]],
        )

    def test_code_that_inlines_the_same_function_is_not_merged(self):
        events = "+1x2 main;a inlines new at n.h:1\n+1 main;b inlines new at n.h:1"
        self.write("trace", heaptrack(events))
        entries = re.findall(r"^(\d) calls to .*\nnew\n.*\n.*\n(\w)", self.print("trace"), re.M)
        self.assertEqual(entries, [("2", "a"), ("1", "b")])

    def test_a_diff_survives_moved_lines(self):
        self.write("old", heaptrack("+5 main;a at a.c:1\n+7 main;b at a.c:5\nrss 1"))
        self.write("new", heaptrack("+5 main;a at a.c:2\n+9 main;b at a.c:6\nrss 3"))
        report = self.print(*QUIET, "-l", "-m0", "-d", "old", "new")
        self.assertEqual(headings(report), {"MEMORY LEAKS": ["2B leaked over 0 calls from"]})
        self.assertIn("  b\n    at a.c:6\n", report)
        self.assertIn("overhead): 8.19K\n", report)

    def test_other_temporaries_are_a_count(self):
        self.write("trace", heaptrack("+1 main;a;f\n-1 main;a;f\n+1 main;b;f\n-1 main;b;f"))
        self.assertIn("  and 1 from 1 other places\n", self.print("trace", "-a0", "-p0", "-s1"))

    def test_the_flame_graph_is_in_calling_order_and_keeps_its_syntax(self):
        self.write("trace", heaptrack("+8 start;main inlines a at x.c:1;b inlines c\n+0 main;free"))
        self.print("trace", "-F", "out", "--flamegraph-cost-type", "leaked")
        self.assertEqual(self.read("out"), "main;a (x.c);b;c; 8\n")

        odd = heaptrack("", command="app \x1b[2J")
        odd.allocate(["main", "[u8; 4]\x1b"], 1)
        self.assertNotIn("\x1b", self.print(self.write("odd", odd), "-F", "out"))
        self.assertEqual(self.read("out"), "main;[u8: 4]\\x1b; 1\n")

    def test_the_best_of_many_are_found(self):
        sizes = [number * 37 % 1000 + 1 for number in range(1000)]
        self.write("trace", heaptrack("\n".join(f"+{size} main;f{size}" for size in sizes)))
        for merging in "-m0", "-m1":
            report = self.print("trace", *QUIET, "-l", "-n3", merging)
            self.assertEqual(re.findall(r"f\d+", report), ["f1000", "f999", "f998"])


class CommandLine(PrintTest):
    def test_a_link_runs_the_command(self):
        (self.folder / "heaptrack_print").symlink_to(PROGRAM)
        self.assertEqual(self.tool("./heaptrack_print", "shop", "-l"), self.print("shop", "-l"))
        self.write("summary", heaptrack(SHOP))
        self.assertIn('reading file "summary"', self.tool("./heaptrack_print", "summary"))
        self.assertRegex(self.tool("./heaptrack_print", "-vl"), r"\Astackdive \d")

    def test_the_trace_may_follow_an_optional_value_or_be_piped(self):
        expected = self.print("shop", "-l")
        self.assertEqual(self.print("-l", "shop"), expected)
        piped = self.print("-l", "-", input=bytes(heaptrack(SHOP)))
        self.assertEqual(piped, expected.replace('"shop"', '"-"'))

    def test_mistakes_leave_no_file(self):
        for line, phrase in {
            "": "name a trace",
            "shop shop": "one trace",
            "shop -l 2": "--print-leaks: '2' is none of",
            "shop -lp0": "'p0' is none of",
            "shop -n 1x": "--peak-limit: '1x'",
            "shop --print": "'--print'",
            "shop --invert": "--invert is an option of 'stackdive explore'",
            "shop -z": "'-z'",
            "shop -H": "needs a value",
            "shop -H -l": "needs a value",
            "shop --disable-b=1": "takes no value",
            "shop --flamegraph-cost-type size": "choose from allocations",
            "shop --massif-threshold 0,5": "such as 0.5",
            "shop --suppressions absent": "absent",
            "shop -H out -F no/folder": "cannot write no/folder",
            "shop -H out -M shop": "also an input",
        }.items():
            with self.subTest(line):
                self.assert_refused(["print", *shlex.split(line)], phrase)
                self.assertEqual(self.file_names(), ["shop"])

    def test_another_profilers_trace_is_refused(self):
        result = self.stackdive("print", self.write("folded", "main;a 5\n"), "-H", "out")
        self.assertEqual(result.status, 2)
        self.assertIn("no metric 'allocations'", result.messages)
        self.assertEqual(self.file_names(), ["folded", "shop"])

    def test_a_full_disk_is_an_error(self):
        result = self.stackdive("print", "shop", "-F", "/dev/full")
        self.assertEqual(result.status, 2)
        self.assertIn("cannot write /dev/full", result.messages)

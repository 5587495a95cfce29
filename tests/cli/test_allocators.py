"""The text heap profiles of jemalloc, tcmalloc and Go: written here, and by the real jemalloc."""

import math
import os
import re
import shutil
import subprocess
import unittest

from support.case import ProgramTest

MAP = """
MAPPED_LIBRARIES:
1000-2000 r--p 00000000 08:01 7    /nowhere/my app
2000-3000 r-xp 00001000 08:01 7    /nowhere/my app
7000-8000 r-xp 00004000 08:01 9    /nowhere/libjemalloc.so.2
9000-a000 rw-p 00000000 00:00 0
"""
ROWS = """heap_v2/1024
  t*: 9: 9 [0: 0]
  t0: 9: 9 [0: 0]
  t4: 9: 9 [0: 0] io pool: 1
@ 0x7010 0x7020 0x2101 0x2201
  t*: 4: 2048 [0: 0]
  t0: 1: 512 [0: 0]
  t4: 3: 1536 [0: 0]
@ 0x7010 0x2301 0x2201
  t*: 1: 1048576 [0: 0]
  t0: 1: 1048576 [0: 0]
"""
DUMP = ROWS + MAP
SCALE = 1 / (1 - math.exp(-512 / 1024))
SMALL, LARGE = round(2048 * SCALE), 1048576
STACKS = {"my app+0x1200;my app+0x1100": SMALL, "my app+0x1200;my app+0x1300": LARGE}


def tcmalloc(kind):
    return f"heap profile:  4:  2048 [  8:  4096] @ {kind}\n  4:  2048 [  8:  4096] @ 0x2101\n{MAP}"


class Reading(ProgramTest):
    def test_samples_are_scaled_and_frames_go_by_offset(self):
        name = self.write("d", DUMP)
        self.assertEqual(self.stacks(name), STACKS)
        self.assertEqual(self.totals(name), {"inuse_space": SMALL + LARGE, "inuse_objects": 11})

    def test_threads_divide_a_row(self):
        name = self.write("d", DUMP.replace("t0: 1: 512", "t0: 2: 1024"))
        self.assertEqual(self.totals(name)["inuse_space"], SMALL + LARGE)
        pool = self.totals(name, "--threads", "/^io pool: 1$/")["inuse_space"]
        self.assertAlmostEqual(pool, SMALL * 3 / 5, delta=1)

    def test_estimates_say_so(self):
        name = self.write("d", DUMP)
        for format_name in "text", "markdown", "json", "csv", "folded", "svg", "dot":
            self.assertIn("estimates", self.export(format_name, name), format_name)
        exact = self.write("e", tcmalloc("heapprofile"))
        self.assertNotIn("estimates", self.export("text", exact))

    def test_each_kind_has_its_metrics(self):
        sampled = {"inuse_space": SMALL, "inuse_objects": 10}
        for kind, totals in {
            "heapprofile": dict(inuse_space=2048, inuse_objects=4, alloc_space=4096, alloc_objects=8),
            "heap_v2/1024": sampled,
            "growth": {"growth": 2048, "growths": 4},
            "heap/2048": sampled | dict(inuse_space=5204, alloc_space=10409, alloc_objects=20),
        }.items():
            self.assertEqual(self.totals(self.write("d", tcmalloc(kind))), totals, kind)

    def test_go_gives_its_own_frames(self):
        text = (
            "heap profile: 1: 64 [1: 64] @ heap/2\n1: 64 [1: 64] @ 0x11 0x21 0x31\n"
            "#\t0x20\tmain.(*T).add+0x5\t\t/my src/t.go:7\n#\t0x30\tmain.main+0x9\t/m.go:3\n\n"
            "# runtime.MemStats\n# Alloc = 64"
        )
        name = self.write("d", text)
        self.assertEqual(self.stacks(name), {"main.main;main.(*T).add": 64})
        self.assertEqual(self.summary(name)["warnings"], [])
        self.assertIn("/my src/t.go", self.export("json", name))

    def test_names_from_jeprof_are_split_and_lose_the_allocator(self):
        symbols = (
            "--- symbol\nbinary=app\n0x2200 main<0000000000001200>\n"
            "0x2100 It::operator--()<0000000000001100>--It::operator----grow<int>\n"
            "0x2300 load--_rjem_malloc--imalloc\n---\n--- heap\n"
        )
        self.assertEqual(
            self.stacks(self.write("d", symbols + DUMP)),
            {"main;It::operator--();It::operator--;grow<int>": SMALL, "main;load": LARGE},
        )
        self.assert_refused(["summary", self.write("d", symbols)], "append the dump")
        raw = symbols.replace("--- heap", "--- profile")
        self.assert_refused(["summary", self.write("d", raw)], "line 7", "binary data")

    def test_untidy_text_reads_the_same(self):
        for text in "\ufeff" + DUMP.replace("\n", "\r\n\r\n"), "$ cat dump\n%warn slow\n" + DUMP:
            self.assertEqual(self.stacks(self.write("d", text)), STACKS)


class BadInput(ProgramTest):
    def assert_no_verdict(self, text, phrase):
        result = self.stackdive("check", "--max", "leaked=1GB", self.write("d", text))
        self.assertEqual(result.status, 2, text)
        self.assertIn(phrase, result.messages + result.text)

    def test_a_cut_between_lines_is_noticed(self):
        self.assert_no_verdict(ROWS[: ROWS.rindex("@")], "cut off")
        self.assert_no_verdict(tcmalloc("heapprofile").splitlines(True)[0], "cut off")
        self.succeed("check", "--max", "leaked=1GB", self.write("d", DUMP))

    def test_the_end_of_the_map_matters_only_if_an_address_needs_it(self):
        self.succeed("check", "--max", "leaked=1GB", self.write("d", DUMP.rstrip()))
        self.assert_no_verdict(DUMP[: DUMP.index("libjemalloc")], "cut off")
        name = self.write("d", DUMP[: DUMP.index("7000-")])
        self.assertIn("holds 2 of the addresses", self.succeed("summary", name).messages)

    def test_a_damaged_stack_gives_its_cost_to_no_other(self):
        for fault in "@ 0x70zz 0x2301 0x2201\n", "":
            self.assert_no_verdict(DUMP.replace("@ 0x7010 0x2301 0x2201\n", fault), "line 9")
            self.assertEqual(self.totals("d")["inuse_space"], SMALL)

    def test_what_cannot_be_shown_is_refused(self):
        for text, phrase in {
            "heap profile: 0: 0 [0: 0] @ heap_v2/0\n" + MAP: "sampling was off",
            DUMP + DUMP: "second heap profile",
            DUMP.replace("1048576", "9" + "0" * 18): "2^62",
            DUMP.replace("@ 0x7010", "@" + " 0x1" * 1_000_001, 1): "line 5: a stack is deeper",
        }.items():
            self.assert_refused(["summary", self.write("d", text)], phrase)


PROGRAM = """
#include <pthread.h>
#include <stdlib.h>
void *volatile kept;
__attribute__((noipa)) void KEEP(int size) { kept = malloc(size); }
static void *work(void *none) { for (int i = 0; i < 3000; i++) KEEP(4096); return none; }
int main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    pthread_join(thread, NULL);
    kept = calloc(1, 8 << 20);
    return 0;
}
"""


@unittest.skipUnless(shutil.which("jeprof"), "needs jemalloc")
class RealJemalloc(ProgramTest):
    def build(self, name="keep", link=("-ljemalloc",)):
        self.write("app.c", PROGRAM)
        words = "cc", "-O1", "-g", f"-DKEEP={name}", "-o", "app", "app.c", *link, "-pthread"
        subprocess.run(words, cwd=self.folder, check=True)

    def record(self):
        self.require("libdw")
        settings = {"MALLOC_CONF": "prof:true,prof_final:true,lg_prof_sample:13"}
        subprocess.run("./app", cwd=self.folder, env=os.environ | settings, check=True)
        dumps = list(self.folder.glob("jeprof.*.heap"))
        if not dumps:
            self.skipTest("this jemalloc cannot profile")
        return dumps[0].name

    def assert_blames_the_program(self, *arguments):
        stacks = self.stacks(*arguments)
        heaviest = sorted(stacks, key=stacks.get)[-2:]
        self.assertRegex(heaviest[0], r";main$")
        self.assertRegex(heaviest[1], r";work;keep$")
        self.assertEqual(stacks[heaviest[0]], 8 << 20)
        self.assertAlmostEqual(stacks[heaviest[1]] / (3000 * 4096), 1, delta=0.2)

    def test_a_dump_agrees_with_jeprof_until_the_program_is_rebuilt(self):
        self.build()
        dump = self.record()
        self.assert_blames_the_program(dump)
        # With no program to read, jeprof is quick.
        words = "jeprof", "--text", "--show_bytes", shutil.which("true"), dump
        report = subprocess.run(words, cwd=self.folder, capture_output=True, text=True).stdout
        total = int(re.search(r"Total: (\d+)", report)[1])
        self.assertAlmostEqual(self.totals(dump)["inuse_space"], total, delta=10)

        # Only a name changes, which no look at the code can tell.
        (self.folder / "old").mkdir()
        shutil.copy(self.folder / "app", self.folder / "old")
        self.build("peek")
        result = self.succeed("export", "--format", "folded", dump)
        self.assertNotRegex(result.text, "peek|keep")
        self.assertIn("has been replaced since", result.messages)
        self.assert_blames_the_program("--symbols", "old", dump)

    def test_an_allocator_that_is_linked_in_is_dropped_by_name(self):
        archive = subprocess.getoutput("cc -print-file-name=libjemalloc_pic.a")
        if not os.path.isabs(archive):
            self.skipTest("needs jemalloc's static library")
        self.build(link=(archive, "-lm", "-lstdc++"))
        self.assert_blames_the_program(self.record())

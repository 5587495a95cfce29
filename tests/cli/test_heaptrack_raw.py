"""Recordings of `heaptrack --raw`."""

import random
import subprocess
from collections import Counter
from pathlib import Path

from support import ProgramTest

HEAD = "v 10400 3\nx a /no/my app\nX ./app\nI 1000 100\n"
END = "c 9\nR 1\n"

CHURNING_PROGRAM = r"""
#include <stdlib.h>
void *volatile blocks[3000];
int main(void)
{
    for (int i = 0; i < 20000; i++) {
        int slot = rand() % 3000;
        if (i % 3 == 0) { free(blocks[slot]); blocks[slot] = malloc(rand() % 200); }
        else if (i % 3 == 1) blocks[slot] = realloc(blocks[slot], 1 + rand() % 50);
        else free(calloc(1, 7));
    }
}
"""


def modules(*libraries):
    """A list with the program at 5000, and libraries at 9000."""
    lines = "".join(f"m {len(path):x} {path} 9000 0 2000\n" for path in libraries)
    return "m 1 -\nm 1 x 5000 0 100 1000 200\n" + lines


class RawRecordings(ProgramTest):
    def leaks(self, body, head=HEAD):
        return self.stacks(self.write("raw", head + body + END), "--metric", "leaked")

    def warnings(self, text):
        return self.succeed("summary", "--no-symbolize", self.write("raw", text)).messages

    def test_a_library_in_the_place_of_another_reuses_its_nodes(self):
        body = modules("/no/red.so") + "t 6010 0\nt a010 1\n+ 1 2 10\n"
        body += modules("/no/blue.so") + "+ 2 2 20\n" + modules("/no/red.so") + "+ 4 2 30\n"
        self.assertEqual(self.leaks(body), {"[my app];[red.so]": 5, "[my app];[blue.so]": 2})

    def test_a_constructor_belongs_to_the_next_list_only(self):
        body = modules() + "t a010 0\n+ 1 1 10\n" + modules("/no/early.so")
        body += modules() + "+ 2 1 20\n" + modules() + modules("/no/late.so")
        self.assertEqual(self.leaks(body), {"[early.so]": 1, "[unknown]": 2})

    def test_old_versions_have_no_lengths(self):
        body = "m -\nm x 5000 0 2000\nm /no/a.so 9000 0 2000\nt 6010 0\nt a010 1\n+ 3 2 10\n"
        self.assertEqual(self.leaks(body, "v 10200 2\nx /no/app\n"), {"[app];[a.so]": 3})

    def test_a_cut_is_told_and_a_short_address_frees_nothing(self):
        text = HEAD + modules() + "t 6010 0\n+ 8 1 10\n+ 4 1 100\n"
        self.assertEqual(self.warnings(text + END), "")
        self.assertIn("cut off", self.warnings(text))
        self.assertIn("cut off", self.warnings(text + END + "- 10"))
        self.assertEqual(self.totals("raw")["leaked"], 12)

    def test_damage_is_told_with_its_line(self):
        for line in "t 1 7", "+ 8 7 10", "- x", "m 9 a 0", "m 1 a 1 0 " + "f" * 16, "a 8 0":
            with self.subTest(line):
                self.assertIn("line 7", self.warnings(HEAD + modules() + line + "\n" + END))

    def test_an_endless_stack_is_refused(self):
        nodes = "".join(f"t 6010 {parent:x}\n" for parent in range(1025))
        self.assert_refused(["summary", self.write("raw", HEAD + nodes)], "limit of 1024 frames")

    def test_blocks_against_a_dictionary(self):
        chance = random.Random(1)
        live, lines, leaked = {}, [], Counter()
        for _ in range(30000):
            address = chance.randrange(4000) << chance.choice((4, 4, 4, 52))
            if chance.random() < 0.55:
                live[address] = size, node = chance.randrange(5000), chance.choice((1, 2))
                lines.append(f"+ {size:x} {node} {address:x}\n")
            else:
                size, node = live.pop(address, (0, 1))
                size = -size
                lines.append(f"- {address:x}\n")
            leaked["[my app]" if node == 1 else "[a.so]"] += size
        body = modules("/no/a.so") + "t 6010 0\nt a010 0\n" + "".join(lines)
        self.assertEqual(self.leaks(body), dict(leaked))

    def test_figures_and_lines_equal_those_of_the_real_interpreter(self):
        self.write("churn.c", CHURNING_PROGRAM)
        interpreter = next(Path("/usr/lib").glob("heaptrack/libexec/heaptrack_interpret"))
        script = f"""cc -g -o churn churn.c && heaptrack --raw -o run ./churn &&
                     zstd -dc run.raw.zst | {interpreter} > twin"""
        subprocess.run(script, shell=True, cwd=self.folder, check=True, capture_output=True)
        raw, twin = self.summary("--no-symbolize", "run.raw.zst"), self.summary("twin")
        for field in "command", "duration_ms", "peak_rss", "warnings":
            self.assertEqual(raw[field], twin[field], field)
        self.assertEqual(self.totals("run.raw.zst"), self.totals("twin"))
        self.assertGreater(self.totals("twin")["temporary"], 6000)

        self.require("libdw")
        query = "--group=line", "--metric=allocated", "--focus=^main$"
        self.assertEqual(self.stacks(*query, "run.raw.zst"), self.stacks(*query, "twin"))

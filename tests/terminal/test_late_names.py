"""The explorer on a real stripped program, whose debug file is kept elsewhere."""

import subprocess

from .terminals import TerminalTest

SOURCE = """
#include <stdlib.h>
#include <unistd.h>
void *volatile kept;
void fill_cache(void) { kept = malloc(300000); }
void audit(void) { kept = malloc(900000); }
void handle(void) { fill_cache(); audit(); }
int main(int count, char **words) { handle(); while (count > 1 && access(words[1], F_OK)) usleep(9000); }
"""


class LateNames(TerminalTest):
    def setUp(self):
        super().setUp()
        self.require("libdw")
        self.write("svc.c", SOURCE)
        script = "cc -g -o svc svc.c && mkdir debug && objcopy --only-keep-debug svc debug/svc.debug && strip svc"
        subprocess.run(script, shell=True, cwd=self.folder, check=True)

    def test_names_arrive_and_the_place_stays(self):
        self.succeed("record", "-o", "run.zst", "./svc")
        self.assert_batch_commands_tell()
        tmux = self.explore("run.zst")
        tmux.expect("svc lacks names in 100", "it is stripped", "\n svc+0x", ", offset 0x")
        tmux.press("x")
        tmux.expect("Rule: leak:^svc+0x", "Would hide 900 kB")
        tmux.press("C-c", "k", "Enter", "I", "a", "debug", "Enter")
        tmux.expect("debug info, by ", "audit", without=["warning"])
        tmux.press("w")
        tmux.expect("Write to: modules.txt")
        tmux.press("Enter")
        tmux.expect("Wrote modules.txt")
        self.assertRegex((self.folder / "modules.txt").read_text(), r"debug info, by .*/svc  build id ")
        tmux.press("I", "R")
        tmux.expect("Reloaded", "\n handle\n", "svc.c:7")

        untouched = self.explore("--symbols debug run.zst")
        untouched.expect("\n audit\n", "audit (svc.c:6) made")
        untouched.press("I")
        untouched.expect("debug info, by ")

        self.explore("--symbols debug --subtree 'main;handle' run.zst").expect("fill_cache")

    def assert_batch_commands_tell(self):
        self.assertIn("svc lacks names in 100", self.stackdive("summary", "run.zst").messages)
        for words in ["print"], ["export", "--format", "folded"]:
            self.assertNotIn("lacks names", self.stackdive(*words, "run.zst").text)
        self.assertIn("fill_cache", self.stackdive("print", "--symbols", "debug", "run.zst").text)
        named = self.export_json("--view", "modules", "--symbols", "debug", "run.zst")
        module = next(module for module in named["modules"] if module["module"].endswith("/svc"))
        self.assertEqual((module["total"], module["unnamed"], module["names"]), (1200000, 0, "debug-info"))

        nodes = self.export_json("--symbolize", "run.zst")["nodes"]
        offset = next(node["offset"] for node in nodes if node["self"] == 900000)
        found = subprocess.check_output(["addr2line", "-fe", self.folder / "debug/svc.debug", offset], text=True)
        self.assertEqual(found.split()[0], "audit")

    def test_a_live_view_gets_them_too(self):
        tmux = self.explore("record --live --symbols debug -o run.zst ./svc end")
        self.addCleanup(self.write, "end", "")
        tmux.expect("LIVE", "\n audit\n")
        self.write("end", "")
        tmux.expect("ENDED", "\n audit\n")

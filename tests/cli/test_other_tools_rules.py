"""Valgrind's suppression files in, LeakSanitizer's out."""

import subprocess

from support import ProgramTest, environment, heaptrack

# Each size is a bit, so a suppressed total tells which stacks matched.
TRACE = """
+1 main;init at src/init.c:12;g_malloc in /lib/libglib-2.0.so.0
+2 main;serve;parse;g_malloc in /lib/libglib-2.0.so.0
+4 main;ns::Cache::add(char*)
+8 main;ns::Cache::add(char, int)
+16 main;setup inlines ns::Pool::grow(int)
+32 main;? in /lib/libssl.so;__GI___strdup
"""

LEAKY_PROGRAM = """
#include <stdlib.h>
void *volatile last;
void cache_fill(void) { last = malloc(10); }
void cache_grow(void) { last = malloc(20); }
void real_leak(void) { last = malloc(30); }
int main(int count, char **words) { cache_fill(); cache_grow(); if (count > 1) real_leak(); last = 0; }
"""


def block(*frames, kind="Memcheck:Leak"):
    lines = ["a name", kind, "match-leak-kinds: reachable", *frames]
    return "{\n" + "".join(f"   {line}\n" for line in lines) + "}\n"


class Valgrind(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("app", heaptrack(TRACE))

    def suppressed(self, content):
        return self.summary("--suppressions", self.write("v.supp", content), "app")["metrics"][0]["suppressed"]

    def test_frames_match_from_the_innermost_outwards(self):
        for frames, expected in {
            "fun:malloc fun:g_malloc": 1 + 2,
            "fun:g_malloc fun:init": 1,
            "fun:malloc fun:init": 0,
            "fun:malloc fun:g_malloc fun:serve": 0,
            "fun:*alloc fun:g_?alloc ... fun:serve": 2,
            "fun:calloc ... fun:g_malloc ... ... fun:init fun:main": 1,
            "... fun:main": 63,
            "fun:* fun:* fun:main": 4 + 8 + 16,
            "obj:/usr/libexec/valgrind/vgpreload_memcheck-amd64-linux.so obj:*/libglib-2.0.so*": 3,
            "fun:malloc fun:g_malloc src:init.c:12": 1,
            "fun:malloc fun:g_malloc src:init.c:13": 0,
            "fun:malloc fun:strdup obj:*libssl*": 32,
            "fun:malloc fun:grow fun:setup": 16,
            "fun:malloc fun:setup": 16,
        }.items():
            with self.subTest(frames):
                self.assertEqual(self.suppressed(block(*frames.split())), expected)

    def test_a_bracket_is_no_wildcard(self):
        self.write("app", heaptrack("+1 main;name[abi:cxx11]()\n+2 main;namea()"))
        self.assertEqual(self.suppressed(block("fun:name[abi:cxx11]*")), 1)

    def test_a_mangled_name_matches_exactly(self):
        self.require("libiberty")
        self.assertEqual(self.suppressed(block("fun:_Znwm", "fun:_ZN2ns5Cache3addEPc")), 4)

    def test_it_reads_as_people_save_it(self):
        content = "\ufeff# known\n\n==7== 1 bytes in 1 blocks\n" + block("fun:malloc  ", "# why", "\t\u00a0fun:g_malloc")
        self.assertEqual(self.suppressed(content.replace("\n", "\r\n")), 3)

    def test_what_cannot_apply_is_reported(self):
        other = block("fun:g_malloc", kind="Memcheck:Cond")
        self.write("v.supp", other + other + block("fun:_Znw*", "fun:_ZN2ns5Cache*"))
        summary = self.summary("--suppressions", "v.supp", "app")
        self.assertEqual(summary["metrics"][0]["suppressed"], 0)
        self.assertIn("skipped 2 suppressions of other kinds", summary["warnings"][0])
        self.assertIn("v.supp:18: a mangled name with wildcards", summary["warnings"][1])

    def test_a_broken_block_is_refused_with_its_line(self):
        good = block("fun:init")
        for content, phrase in {
            good + good[:-2]: "closing }",
            good + block("func:main"): "'func:main' is no frame",
            good + block("..."): "would match everything",
            good + "{\nMemcheck:Leak\nfun:main\n}\n": "starts with a name",
            good + "leak:main\n": "a file of their own",
        }.items():
            with self.subTest(phrase):
                self.assert_refused(["summary", "--suppressions", self.write("v.supp", content), "app"], "v.supp:7", phrase)


class LeakSanitizer(ProgramTest):
    def test_an_address_sanitizer_build_takes_the_file(self):
        self.write("app", heaptrack("+10 main;cache_fill\n+20 main;cache_grow\n+30 main;real_leak"))
        rules = ["leak-re:^cache_(fill|grow)$", "hide:noise", "keep:x", "leak-stack:fun:malloc;fun:x", "leak:real_leak"]
        options = [f"--suppress={rule}" for rule in rules]
        self.succeed("export", "-o", "leaks.lsan", *options, "--disable-rule=leak:real_leak", "app")
        self.assertIn("leak:^cache_fill$\nleak:^cache_grow$\n", (self.folder / "leaks.lsan").read_text())

        self.write("leaky.c", LEAKY_PROGRAM)
        subprocess.run(["cc", "-g", "-fsanitize=address", "-o", "leaky", "leaky.c"], cwd=self.folder, check=True)

        def report(*arguments):
            settings = environment(ASAN_OPTIONS="", LSAN_OPTIONS="suppressions=leaks.lsan:use_stacks=0:use_registers=0")
            return subprocess.run(["./leaky", *arguments], cwd=self.folder, env=settings, capture_output=True, text=True, check=False)

        self.assertEqual(report().returncode, 0, report().stderr)
        self.assertIn("30 byte(s) leaked in 1 allocation", report("leak").stderr)

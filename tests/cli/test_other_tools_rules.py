"""Valgrind's suppression files in, LeakSanitizer's out."""

import json
import re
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


ALLOCATING_PROGRAM = """
#include <cstdlib>
void *volatile last;
extern "C" void vector() { last = malloc(1); }
extern "C" void vectorize() { last = calloc(1, 2); }
extern "C" void object() { last = new int; }
extern "C" void array() { last = new char[8]; }
int main() { vector(); vectorize(); object(); array(); last = 0; }
"""


def dhat(stacks):
    """Each stack is its frames from the allocator outwards, and leaks the size that maps to it."""
    frames = ["[root]"]
    points = []
    for size, stack in stacks.items():
        first = len(frames)
        frames += [f"0x{first + i}0: {name} ({'app' if i else 'vg_replace_malloc'}.c:1)" for i, name in enumerate(stack)]
        points.append({"tb": size, "tbk": 1, "eb": size, "ebk": 1, "fs": list(range(first, len(frames)))})
    return json.dumps({"dhatFileVersion": 2, "mode": "heap", "bklt": True, "pps": points, "ftbl": frames})


def block(*frames, kind="Memcheck:Leak", leak_kinds="all"):
    lines = ["a name", kind, f"match-leak-kinds: {leak_kinds}", *frames]
    return "{\n" + "".join(f"   {line}\n" for line in lines) + "}\n"


class Valgrind(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("app", heaptrack(TRACE))

    def suppressed(self, content):
        metrics = self.summary("--suppressions", self.write("v.supp", content), "app")["metrics"]
        return next(metric["suppressed"] for metric in metrics if metric["name"] == "leaked")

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

    def assert_suppressed(self, cases):
        for frames, expected in cases.items():
            with self.subTest(frames):
                self.assertEqual(self.suppressed(block(*frames.split("|"))), expected)

    def test_the_allocator_is_matched_where_the_trace_has_it(self):
        self.write("app", dhat({
            1: ["calloc", "table", "main"],
            2: ["malloc", "table", "main"],
            4: ["operator new(unsigned long)", "table", "main"],
            8: ["operator new[](unsigned long)", "table", "main"],
            16: ["memalign", "posix_memalign", "page", "main"],
        }))
        self.assert_suppressed({
            "fun:calloc|...|fun:main": 1,
            "fun:malloc|fun:table": 2,
            "fun:*alloc": 1 + 2,
            "fun:_Znam|fun:table": 8,
            "fun:_Znw*|...|fun:main": 4,
            "fun:memalign|fun:posix_memalign|fun:page": 16,
            "fun:malloc|fun:page": 0,
            "obj:*/vgpreload_memcheck*|fun:table": 15,
            "fun:table": 15,
        })

    def test_a_rule_that_rests_on_what_the_trace_lacks_loads_switched_off(self):
        for content, reason in {
            block("fun:calloc", "...", "fun:main"): "allocator's frame",
            block("fun:calloc"): "allocator's frame",
            block("fun:_Znw*", "obj:*", "...", "fun:(below main)"): "allocator's frame",
            block("fun:malloc", "...", "fun:main", leak_kinds="reachable"): "match-leak-kinds",
            block("...", leak_kinds="possible,reachable"): "match-leak-kinds",
            "leak-stack:fun:calloc;...;fun:main\n": "allocator's frame",
        }.items():
            with self.subTest(content):
                summary = self.summary("--suppressions", self.write("v.supp", content), "app")
                self.assertEqual(summary["metrics"][0]["suppressed"], 0)
                self.assertRegex(summary["warnings"][0], f"^v.supp: .* is switched off: .*{reason}")
        self.assertEqual(self.suppressed(block("fun:malloc", "fun:g_malloc", leak_kinds="reachable")), 3)

    def test_such_a_rule_can_be_forced(self):
        rule = "leak-stack:fun:calloc;...;fun:main"
        summary = self.summary("--suppress", rule, "--enable-rule", rule, "app")
        self.assertEqual((summary["metrics"][0]["suppressed"], summary["warnings"]), (63, []))
        self.assertIn(f"--enable-rule '{rule}'", self.export_json("--suppress", rule, "--enable-rule", rule, "app")["reproduce"])

    def test_a_rule_for_malloc_leaves_operator_new(self):
        self.write("app", heaptrack("+1 main;load\n+2 main;load;operator new(unsigned long)"))
        self.assert_suppressed({"fun:malloc|fun:load": 1, "fun:malloc|fun:_Znwm|fun:load": 3})

    def test_other_spellings_match_the_same_function_alone(self):
        self.require("libiberty")
        self.write("app", heaptrack("""
            +1 main;db::load()
            +2 main;db::loader(int) const
            +4 main;load
            +8 main;void db::make<long>(long)
            +16 main;void db::make<unsigned long>(unsigned long)
            +32 main;db::Pool<int>::Pool(int)
            +64 main;inflate in /lib/libz.so.1
            +128 main;inflate in /lib/libz.so.12
        """))
        self.assert_suppressed({
            "fun:malloc|fun:_ZN2db4load*": 1,
            "fun:malloc|fun:*4load*": 1,
            "fun:malloc|fun:_ZNK2db*": 2,
            "fun:malloc|fun:_ZN2db4loadEv.isra.0": 1,
            "fun:malloc|fun:_ZN2db4loadEi": 0,
            "fun:malloc|fun:_ZL4loadi": 4,
            "fun:malloc|fun:_ZL4load*": 4,
            "fun:malloc|fun:load.part.0": 4,
            "fun:malloc|fun:make<long int>": 8,
            "fun:malloc|fun:make<long unsigned int>": 16,
            "fun:malloc|fun:make<int>": 0,
            "fun:malloc|fun:_ZN2db4PoolI*EC1E*": 32,
            "fun:malloc|obj:/usr/lib/libz.so.1.2.13": 64,
            "fun:malloc|obj:/opt/lib/libz.so.1.2.13": 0,
        })

    def test_what_valgrind_writes_for_clang_rust_and_stripped_programs(self):
        self.write("app", heaptrack("""
            +1 main inlines void run<main::$_0&>(main::$_0&)
            +2 main inlines app::start::{{closure}};work inlines alloc::vec::Vec<T,A>::with_capacity_in
            +4 ? in /opt/bare;? in /opt/bare
            +8 main inlines void add<std::vector<int, std::allocator<int> > const&>(int)
        """))
        self.assert_suppressed({
            "fun:malloc|fun:run<(lambda at app.cpp:3:7) &>|fun:main": 1,
            "fun:malloc|fun:with_capacity_in<[u8; 16], Global>|fun:work|fun:{closure#0}<()>": 2,
            "fun:malloc|obj:/opt/bare|obj:/opt/bare|obj:*|obj:*": 4,
            "fun:malloc|fun:add<const std::vector<int> &>": 8,
            "fun:malloc|fun:add<const std::vector<long> &>": 0,
        })

    def test_a_bracket_is_no_wildcard(self):
        self.write("app", heaptrack("+1 main;name[abi:cxx11]()\n+2 main;namea()"))
        self.assertEqual(self.suppressed(block("fun:name[abi:cxx11]*")), 1)

    def test_a_mangled_name_matches_exactly(self):
        self.require("libiberty")
        self.assertEqual(self.suppressed(block("fun:_Znwm", "fun:_ZN2ns5Cache3addEPc")), 4)

    def test_it_reads_as_people_save_it(self):
        content = "\ufeff# known\n\n==7== 1 bytes in 1 blocks\n" + block("fun:malloc  ", "# why", "\t\u00a0fun:g_malloc")
        self.assertEqual(self.suppressed(content.replace("\n", "\r\n")), 3)

    def test_a_title_or_a_fence_around_it_changes_nothing(self):
        rule = block("fun:malloc", "fun:g_malloc")
        for content in f"Known leaks: glib\n\n{rule}", f"```\n{rule}```\n":
            self.assertEqual(self.suppressed(content), 3)

    def test_a_mistyped_rule_beside_a_block_is_no_title(self):
        rule = block("fun:malloc")
        self.assert_refused(["summary", "--suppressions", self.write("v.supp", rule + "leak g\n"), "app"], "v.supp:7")
        summary = self.summary("--suppressions", self.write("v.supp", "leek:g\n" + rule), "app")
        self.assertIn("v.supp:1: line skipped", summary["warnings"][0])

    def test_what_cannot_apply_is_reported(self):
        other = block("fun:g_malloc", kind="Memcheck:Cond")
        self.write("v.supp", other + other + block("fun:_Znw*", "fun:_RNvCs*"))
        summary = self.summary("--suppressions", "v.supp", "app")
        self.assertEqual(summary["metrics"][0]["suppressed"], 0)
        self.assertIn("skipped 2 suppressions of other kinds", summary["warnings"][0])
        self.assertIn("v.supp:18: a mangled Rust name with wildcards", summary["warnings"][1])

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
    def test_plain_patterns_hide_what_it_hides(self):
        self.write("app.cpp", ALLOCATING_PROGRAM)
        for flags in ["-o", "plain"], ["-fsanitize=leak", "-o", "checked"]:
            subprocess.run(["c++", "-g", *flags, "app.cpp"], cwd=self.folder, check=True)
        subprocess.run(["heaptrack", "-o", "trace", "./plain"], cwd=self.folder, capture_output=True, check=True)
        [trace] = self.folder.glob("trace.*")

        settings = environment(LSAN_OPTIONS="suppressions=rules:use_stacks=0:use_registers=0")
        for pattern in "operator new", "^operator new*", "vector", "vector$", "vector$ize", "^vec*$", "^ector":
            with self.subTest(pattern):
                self.write("rules", f"leak:{pattern}\n")
                report = subprocess.run(["./checked"], cwd=self.folder, env=settings, capture_output=True, text=True, check=False)
                left = int(re.search(r"SUMMARY: \w+: (\d+) byte", report.stderr)[1])
                self.assertEqual(self.totals("--suppressions", "rules", "--focus", "^main$", trace)["leaked"], left)

    def test_a_pattern_for_an_unrecorded_allocator_gets_a_warning(self):
        self.write("app", heaptrack(TRACE))
        self.assertIn("hides less than in LeakSanitizer", self.summary("--suppress=leak:calloc", "app")["warnings"][0])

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

"""The reports of LeakSanitizer, memcheck and memleak, as they lie in logs."""

import gzip
import os
import random
import re
import subprocess

from support import ProgramTest


def sanitizer(pid=9, size=48, function="load", address=0x5500, summed=None):
    return (
        f"=={pid}==ERROR: LeakSanitizer: detected memory leaks\n\n"
        f"Direct leak of {size} byte(s) in 2 object(s) allocated from:\n"
        "    #0 0x7f00 in malloc (/lib/libasan.so+0xb89cf)\n"
        f"    #1 {address:#x} in {function} /src/shop.c:4:9\n"
        "    #2 0x5600 in main /src/shop.c:9\n\n"
        f"SUMMARY: AddressSanitizer: {summed or size} byte(s) leaked in 2 allocation(s).\n"
    )


def marked(pid, *lines):
    return "".join(f"=={pid}== {line}\n" for line in lines)


def loss(size, kind="definitely lost", number=1):
    heading = f"{size} bytes in 1 blocks are {kind} in loss record {number} of 9"
    return heading, "   at 0x48: malloc (vg_replace_malloc.c:3)", "   by 0x10: load (shop.c:4)", ""


def xml_check(size):
    return (
        "<status><state>FINISHED</state></status>\n<error>\n<kind>Leak_DefinitelyLost</kind>\n"
        f"<xwhat><text>{loss(size)[0]}</text></xwhat>\n"
        "<stack><frame><fn>Box&lt;int&gt;::fill</fn></frame></stack></error>\n</valgrindoutput>\n"
    )


BANNER = "Memcheck, a memory error detector", "Command: ./shop"
FAILURE = "==5==LeakSanitizer has encountered a fatal error.\n"


class Logs(ProgramTest):
    def leaked(self, log):
        return self.totals(self.write("log", log))["leaked"]

    def check(self, log):
        return self.stackdive("check", "--max", "leaked=1MB", self.write("log", log))

    def test_a_report_is_found_at_any_offset(self):
        """Each is one process, and some straddle the blocks that the input comes in."""
        chance = random.Random(1)
        log = "tests start\n" * 12_000
        for pid in range(1500):
            log += "x" * chance.randrange(300) + "\n" + chance.choice([sanitizer(pid, 7), marked(pid, *loss(7))])
        self.assertEqual(self.leaked(log), 7 * 1500)

    def test_a_log_may_be_coloured_prefixed_compressed_and_piped(self):
        lines = [f"10:15:{i}Z web-1 | \x1b[1m\x1b[0m{line}\x1b[K\r\n" for i, line in enumerate(sanitizer().splitlines())]
        log = "fetching\n" + "50%\r" * 100_000 + "".join(lines) + "done"
        summary = self.summary("-", input=gzip.compress(log.encode()))
        self.assertEqual((summary["metrics"][0]["total"], summary["warnings"]), (48, []))
        self.assertEqual(self.stacks(self.write("log", log)), {"main;load": 48})

    def test_a_zero_byte_or_a_web_pages_spaces_change_nothing(self):
        log = "output\0\n" + marked(7, *loss(48)).replace("    ", "\xa0" * 4)
        self.assertEqual(self.stacks(self.write("log", log)), {"load": 48})

    def test_a_log_with_a_late_report_is_not_written_over(self):
        self.write("late", "tests start\n" * 12_000 + sanitizer())
        self.assert_refused(["export", "-o", "late", self.write("log", sanitizer())], "is a recording")

    def test_a_start_that_passes_for_folded_stacks_does_not_decide(self):
        for length in 3, 20_000:
            for report in sanitizer(), marked(7, *loss(48)):
                log = "suite;case 12\n" * length + report
                self.assertEqual(self.totals("-", input=log.encode())["leaked"], 48)

    def test_a_log_without_a_check_is_not_zero_leaks(self):
        for log, cause in (
            ("all tests passed\n", "not a trace"),
            (FAILURE, "LeakSanitizer failed"),
            ("==5==ERROR: AddressSanitizer: heap-use-after-free\n==5==ABORTING\n", "aborts"),
            (marked(7, *BANNER, "HEAP SUMMARY:"), "no leak check ran"),
            ("<valgrindoutput>\n<protocoltool>helgrind</protocoltool>\n" + xml_check(1), "no leak check ran"),
        ):
            with self.subTest(cause):
                self.assert_refused(["check", "--max", "leaked=0", self.write("log", log)], cause)

    def test_a_doubtful_log_passes_no_check(self):
        first, second = sanitizer(1).splitlines(True), sanitizer(2).splitlines(True)
        mixed = "".join(one + other for one, other in zip(first, second))
        self.assertEqual(self.leaked(mixed), 96)
        for log in (
            mixed,
            sanitizer() + FAILURE,
            sanitizer() + marked(7, *BANNER),
            sanitizer().split("SUMMARY")[0],
            sanitizer(summed=40),
            marked(7, *BANNER, *loss(8)),
            marked(7, *BANNER, "All heap blocks were freed -- no leaks are possible"),
            marked(7, *loss(8)[:2]),
            marked(7, *loss(8)) + "==7== 16 bytes in",
        ):
            with self.subTest(log):
                self.assertEqual(self.check(log).status, 2)

    def test_a_clean_run_passes(self):
        log = marked(7, *BANNER, "HEAP SUMMARY:", "All heap blocks were freed -- no leaks are possible")
        self.succeed("check", "--max", "leaked=0", self.write("log", log))

    def test_what_only_the_summary_has_is_not_lost(self):
        self.assertEqual(self.stacks(self.write("log", sanitizer(summed=50))), {"main;load": 48, "(not listed)": 2})

    def test_a_process_counts_once_though_its_number_may_repeat(self):
        self.assertEqual(self.leaked(sanitizer(size=10) + sanitizer(size=30)), 30)
        self.assertEqual(self.leaked(sanitizer(size=10) + sanitizer(size=30, address=0x9900)), 40)
        self.assertEqual(self.leaked(marked(1, *BANNER, *loss(10), "HEAP SUMMARY:", *loss(30))), 30)
        self.assertEqual(self.leaked(marked(1, *BANNER, "HEAP SUMMARY:", *loss(10)) * 2), 20)

    def test_without_a_banner_a_check_with_less_is_another_process(self):
        self.assertEqual(self.leaked(marked(1, *loss(10), *loss(30))), 30)
        self.assertEqual(self.leaked(marked(1, *loss(30), *loss(10))), 40)

    def test_the_forms_of_a_frame(self):
        for text, name in (
            ("in f(int, char) a.cc:3:1", "f(int, char)"),
            ("in f(int) const /my files/a.cc(3,1)", "f(int) const"),
            ("in operator/(A, B) a.cc", "operator/(A, B)"),
            ("in f+0x1f (/bin/shop+0x12) (BuildId: ab12)", "f"),
            (" (/bin/shop+0x12)", "[shop]"),
        ):
            log = self.write("log", sanitizer().replace("in load /src/shop.c:4:9", text))
            self.assertEqual(self.stacks("--no-symbolize", log), {f"main;{name}": 48})

    def test_a_forked_child_in_the_same_xml_is_another_process(self):
        log = "<valgrindoutput>\n<protocoltool>memcheck</protocoltool>\n" + xml_check(10) + "text\n" + xml_check(30)
        self.assertEqual(self.stacks(self.write("log", log)), {"Box<int>::fill": 40})
        self.assertEqual(self.check(log).status, 0)
        self.assertEqual(self.check(log.removesuffix("</valgrindoutput>\n")).status, 2)

    def test_xml_that_was_told_to_hide_leaks_passes_no_limit(self):
        for kinds, status in ("none", 2), ("possible", 2), ("definite,possible", 0), ("all", 0):
            start = f"<valgrindoutput>\n<protocoltool>memcheck</protocoltool>\n<arg>--show-leak-kinds={kinds}</arg>\n"
            self.assertEqual(self.check(start + xml_check(10)).status, status, kinds)

    def test_a_metric_that_is_only_partly_reported_passes_no_limit(self):
        def xml(option):
            return f"<valgrindoutput>\n<protocoltool>memcheck</protocoltool>\n<arg>{option}</arg>\n" + xml_check(10)

        holding = marked(7, *loss("30 (10 direct, 20 indirect)"))
        for log, limit, status in (
            (sanitizer(summed=5000), "leaked_direct=1kB", 2),
            (sanitizer(summed=5000), "leaked_indirect=0", 2),
            (sanitizer(summed=5000), "leaked_direct=40", 1),
            (sanitizer(summed=5000), "leaked=6kB", 0),
            (holding, "leaked_blocks=1", 2),
            (holding, "leaked=30", 0),
            (xml("--show-leak-kinds=definite"), "possibly_leaked=0", 2),
            (xml("--show-possibly-lost=no"), "possibly_leaked=0", 2),
            (xml("--show-leak-kinds=all"), "possibly_leaked=0", 0),
            (xml("-q") + xml("--show-leak-kinds=definite"), "possibly_leaked=0", 2),
        ):
            with self.subTest(log=log, limit=limit):
                self.assertEqual(self.stackdive("check", "--max", limit, self.write("log", log)).status, status)

    def test_neither_an_export_nor_a_diff_makes_a_part_the_whole(self):
        self.write("part", marked(7, *loss("30 (10 direct, 20 indirect)")))
        self.write("whole", marked(7, *loss(10), *loss(20, "indirectly lost", 2)))
        self.assertEqual(self.stackdive("check", "--max=leaked_blocks=0", "--diff=part", "whole").status, 2)
        self.succeed("export", "-o", "part.pb.gz", "part")
        self.assertEqual(self.stackdive("check", "--max=leaked_blocks=1", "part.pb.gz").status, 2)
        self.succeed("export", "-o", "part.folded", "part")
        self.succeed("check", "--max=count=30", "part.folded")

        summary = "LEAK SUMMARY:", "definitely lost: 5,000 bytes in 2 blocks", "still reachable: 0 bytes in 0 blocks"
        self.succeed("export", "-o", "summed.pb.gz", self.write("summed", marked(7, *loss(10), *summary)))
        self.assertIn("has no stacks", self.stackdive("check", "--max=leaked=1kB", "--focus=load", "summed.pb.gz").messages)

    def test_what_has_no_stack_may_belong_to_any_focus(self):
        self.write("short", sanitizer(summed=5000))
        self.write("whole", sanitizer())
        for files in ["short"], ["whole", "short"]:
            result = self.stackdive("check", "--max=leaked=1kB", "--focus=load", *files)
            self.assertEqual(result.status, 2)
            self.assertIn("has no stacks", result.messages)
        self.succeed("check", "--max=leaked=1kB", "--focus=load", "--allow-incomplete", "short")
        self.succeed("check", "--max=leaked=1kB", "--focus=load", "whole")

        self.write("large", sanitizer(size=5000))
        self.write("both", sanitizer(size=4000, summed=5000))
        for status, *arguments in (
            (2, "--max=leaked=1kB", "--focus=load", "--diff=short", "large"),
            (1, "--max=leaked_direct=1kB", "--diff=whole", "both"),
            (2, "--max=leaked=1kB", "--hidden-by=leak:load", "short"),
        ):
            self.assertEqual(self.stackdive("check", *arguments).status, status, arguments)

    def test_memleaks_snapshots_are_not_added(self):
        log = self.write(
            "log",
            "ci| [23:59:58] Top 10 stacks with outstanding allocations:\n"
            "ci|     60 bytes in 3 allocations from stack\nci|         load(int, int)+0x29 [shop]\n"
            "[0:0:3] Top 1 stacks with outstanding allocations:\n"
            "90 bytes in 4 allocations from stack\n\t0 [<001c>] save+0x9 a.c:3\n\t1 [<002c>] main+0x1\n",
        )
        self.assertEqual(self.stacks(log), {"main;save": 90})
        self.assertEqual(self.stacks("--at", "4s", log), {"load(int, int)": 60})
        self.assertEqual(self.totals(log)["live_blocks"], 4)
        self.assertIn("lower bounds", self.summary(log)["warnings"][0])

    def test_a_full_list_of_memleak_can_fail_a_limit_but_not_pass_it(self):
        def status(top, limit, *options):
            heading = f"[0:0:3] Top {top} stacks with outstanding allocations:\n"
            self.write("log", heading + "90 bytes in 4 allocations from stack\n\tsave+0x9 [shop]\n")
            return self.stackdive("check", "--max", f"live={limit}", *options, "log").status

        self.assertEqual([status(1, 100), status(1, 80), status(2, 100)], [2, 1, 0])
        self.assertEqual(status(1, 100, "--allow-incomplete"), 0)


PROGRAM = """
#include <stdlib.h>
void *volatile kept, *volatile inside, *volatile last;
void *make(int size) { return calloc(1, size); }
void known(void) { last = make(100); *(void **)last = make(20); last = 0; }
void fresh(void) { last = malloc(7); last = 0; }
void hold(void) { kept = make(3000); inside = (char *)make(400) + 8; }
int main(int count, char **words) { known(); if (count > 1) fresh(); hold(); return 0; }
"""
SUMMARY_LINES = {
    "leaked_direct": "definitely lost",
    "leaked_indirect": "indirectly lost",
    "possibly_leaked": "possibly lost",
    "reachable": "still reachable",
}


class RealTools(ProgramTest):
    def tool(self, *command, **settings):
        return subprocess.run(command, cwd=self.folder, env=os.environ | settings, capture_output=True, text=True, check=False)

    def build(self, *flags):
        self.assertEqual(self.tool("cc", "-g", *flags, "-o", "shop", self.write("shop.c", PROGRAM)).returncode, 0)

    def test_an_unsymbolized_log_is_named(self):
        self.require("libdw")
        self.build("-fsanitize=address")
        options = "symbolize=0:fast_unwind_on_malloc=0"
        log = self.write("log", self.tool("./shop", "more", ASAN_OPTIONS=options, LSAN_OPTIONS="use_stacks=0:use_registers=0").stderr)
        stacks = {stack.split(";main;")[-1]: size for stack, size in self.stacks(log).items()}
        self.assertEqual(stacks, {"known;make": 120, "fresh": 7})

    def test_a_rule_for_one_allocator_suppresses_as_the_checker_does(self):
        self.build()
        self.write("rules", "{\nx\nMemcheck:Leak\nfun:calloc\n...\nfun:main\n}\n")
        valgrind = "valgrind", "--leak-check=full", "--read-inline-info=no", "--undef-value-errors=no"
        self.write("plain", self.tool(*valgrind, "--show-leak-kinds=all", "./shop", "more").stderr)
        self.write("ruled", self.tool(*valgrind, "--suppressions=rules", "./shop", "more").stderr)
        self.assertEqual(self.totals("ruled")["leaked"], 7)
        self.assertEqual(self.totals("--suppressions", "rules", "plain")["leaked"], 7)
        self.assertEqual(self.totals("--suppress=leak:^malloc$", "ruled", "plain")["leaked"], 120)

        self.build("-fsanitize=address")
        self.write("rules", "leak:calloc\n")
        options = "use_stacks=0:use_registers=0"
        self.write("plain", self.tool("./shop", "more", LSAN_OPTIONS=options).stderr)
        self.write("ruled", self.tool("./shop", "more", LSAN_OPTIONS=f"{options}:suppressions=rules").stderr)
        self.assertEqual(self.totals("ruled")["leaked"], 7)
        self.assertEqual(self.totals("--suppressions", "rules", "plain")["leaked"], 7)

    def test_kinds_of_leak_are_suppressed_as_valgrind_does(self):
        self.build()
        blocks = [("reachable", "fun:calloc\nfun:make"), ("indirect,possible", "...\nfun:known"), ("possible", "obj:*")]
        self.write("rules", "".join(f"{{\nx\nMemcheck:Leak\nmatch-leak-kinds: {kinds}\n{frames}\n}}\n" for kinds, frames in blocks))
        valgrind = "valgrind", "--leak-check=full", "--show-leak-kinds=all", "--read-inline-info=no", "--undef-value-errors=no"
        self.tool(*valgrind, "--xml=yes", "--xml-file=xml", "./shop")
        self.assertEqual([self.totals("xml")[metric] for metric in SUMMARY_LINES], [100, 20, 400, 3000])

        text = self.tool(*valgrind, "--suppressions=rules", "./shop").stderr
        wanted = {metric: int(re.search(rf"{line}: (\d+)", text)[1]) for metric, line in SUMMARY_LINES.items()}
        self.assertEqual(list(wanted.values()), [100, 0, 0, 0])
        for totals in self.totals("--suppressions", "rules", "xml"), self.totals(self.write("text", text)):
            self.assertEqual({metric: totals[metric] for metric in wanted}, wanted)

"""The text of `perf script`, and perf.data by way of a stand-in for perf."""

import gzip
import json
import random
import sys
from itertools import accumulate

from support import ProgramTest, environment

TWO_EVENTS = """\
# ========
# cmdline : /usr/bin/perf record -g ./mill
# ========
#
perf-exec     0/0     [000]     0.000000: PERF_RECORD_COMM: perf-exec:70/70
mill 70/70 [001]    50.000000:        400 cycles:u:
\t            11a9 grind+0x19 (/opt/mill)
\t            1204 main+0x24 (/opt/mill)

mill 70/71 [000]    50.250000:          3 page-faults:
\tffffffff81000010 clear_page+0x10 ([kernel.kallsyms])
\t            11c0 sift(int, char const*)+0x8 (/opt/my mill (deleted))

belt [2] 7/8: 70/71 [000] U 51.000000:        100 cycles:u:
\t            11b0 grind+0x20 (/opt/mill)
\t            1204 main+0x24 (/opt/mill)
"""
TOTALS = {"cycles:u": 500, "cycles:u-samples": 2, "page-faults": 3, "page-faults-samples": 1}

HEADER = "mill 70 5.000000: 1 cycles:\n"


class Script(ProgramTest):
    def stacks_of(self, text, *arguments):
        name = self.write("perf.txt", text)
        self.assertEqual(self.summary(name)["warnings"], [])
        return self.stacks(name, *arguments)

    def test_each_event_has_its_own_metrics(self):
        self.assertEqual(self.stacks_of(TWO_EVENTS), {"main;grind": 500})
        self.assertEqual(self.totals("perf.txt"), TOTALS)
        self.assertEqual(
            self.stacks("perf.txt", "--metric", "page-faults"),
            {"sift(int, char const*);clear_page": 3},
        )

    def test_what_needs_a_heap_says_so(self):
        self.write("perf.txt", TWO_EVENTS)
        self.assert_refused(["--at=1s", "perf.txt"], "live memory, which --at", "cycles:u")
        [warning] = self.summary("--suppress=leak:grind", "perf.txt")["warnings"]
        self.assertIn("hide:PATTERN", warning)
        self.assertEqual(self.summary("--suppress=hide:grind", "perf.txt")["warnings"], [])

    def test_threads_time_and_command(self):
        summary = self.summary(self.write("perf.txt", TWO_EVENTS))
        self.assertEqual(summary["tracks"], 2)
        self.assertAlmostEqual(summary["duration_ms"], 1000, places=2)
        self.assertEqual(summary["command"], "/usr/bin/perf record -g ./mill")

    def test_ranges_and_threads_select_samples(self):
        self.assertEqual(self.stacks_of(TWO_EVENTS, "--time", "500ms.."), {"main;grind": 100})
        self.assertEqual(self.stacks("perf.txt", "--threads", "70,70"), {"main;grind": 400})
        self.assertEqual(self.stacks("perf.txt", "--threads", "/belt/"), {"main;grind": 100})

    def test_as_users_save_it(self):
        for text in (
            TWO_EVENTS.replace("\n", "\r\n"),
            TWO_EVENTS.replace("\n", " \n\n"),
            TWO_EVENTS.replace("\n\n", "\n"),
            TWO_EVENTS.replace("\t", ""),
            TWO_EVENTS.replace("\t", "        "),
            "\ufeff" + TWO_EVENTS.rstrip(),
        ):
            with self.subTest(text):
                self.assertEqual(self.stacks_of(text), {"main;grind": 500})

    def test_choices_of_columns(self):
        for header, totals in {
            "io worker 1 70 cycles:": {"cycles-samples": 1},
            "io worker 1    70        250 cycles:": {"cycles": 250, "cycles-samples": 1},
            "mill 70 [003] 5.000000001: sched:sched_switch: a:1 ==> b:2": {
                "sched:sched_switch-samples": 1
            },
            ":-1 -1/-1 5.000000: 9 cpu/event=0x3c/:": {
                "cpu/event=0x3c/": 9,
                "cpu/event=0x3c/-samples": 1,
            },
            "   70 5.000000:        250": {"period": 250, "samples": 1},
            "mill    70 ": {"samples": 1},
        }.items():
            with self.subTest(header):
                text = f"{header}\n\t{'11a9':>16} grind\n\t{'1204':>16} main\n\n"
                self.assertEqual(list(self.stacks_of(text)), ["main;grind"])
                self.assertEqual(self.totals("perf.txt"), totals)

    def test_without_call_chains(self):
        text = (
            "      dd 70 5.000000: 2 cycles:      55b30011a9 grind+0x19 (/opt/mill)\n"
            "  add.c:3\n"
            "      dd 70 5.000001: PERF_RECORD_MMAP2 70/70: [0x1000(0x1000) @ 0]: r-xp /opt/mill\n"
            "      dd 70 5.000002: 5 cycles:\n"
        )
        self.assertEqual(self.stacks_of(text), {"grind": 2, "(no stack)": 5})

    def test_unknown_code_is_told_apart_by_object(self):
        text = HEADER + "\t10 [unknown] (/lib/libz.so)\n\t20 [unknown] ([vdso])\n"
        text += "\t0 [unknown] ([unknown])\n"
        self.assertEqual(self.stacks_of(text), {"[unknown];[vdso];[libz.so]": 1})

    def test_inlined_frames_borrow_the_object(self):
        for frames in (
            "\t11 mix+0x7 (inlined)\n\t11 grind+0x7 (/opt/mill)\n",
            "\t11 mix+0x7\n  mix.h:4 (inlined)\n\t11 grind+0x7 (/opt/mill)\n  mill.c:9\n",
        ):
            self.assertEqual(self.stacks_of(HEADER + frames), {"grind;mix": 1})
            rows = self.export_json("--view", "functions", "perf.txt")["functions"]
            self.assertEqual({row["module"] for row in rows}, {"/opt/mill"})

    def test_only_java_maps_are_split_at_arrows(self):
        text = HEADER + "\t10 Ptr::operator-> (/opt/mill)\n\t20 a->b->c (/tmp/perf-70.map)\n"
        self.assertEqual(self.stacks_of(text), {"a;b;c;Ptr::operator->": 1})

    def test_simpleperf_leaves_microseconds_unpadded(self):
        sample = "mill\t70 [007] {}:\t\t10 task-clock:\n        b3cea6c4\tgrind (/lib/mill.so)\n\n"
        self.write("perf.txt", sample.format("6.999000") + sample.format("7.2000"))
        self.assertAlmostEqual(self.summary("perf.txt")["duration_ms"], 3, places=2)

    def test_the_frames_of_a_damaged_header_join_no_other_sample(self):
        self.write("perf.txt", TWO_EVENTS.replace("50.250000:", "50.25?000"))
        self.assertEqual(self.stacks("perf.txt"), {"main;grind": 500})
        self.assertIn("line 10", self.summary("perf.txt")["warnings"][0])

    def test_a_cut_line_names_no_function(self):
        self.write("perf.txt", TWO_EVENTS[: TWO_EVENTS.rindex("ain+")])
        self.assertEqual(self.stacks("perf.txt"), {"main;grind": 400, "grind": 100})
        self.assertIn("cut off", self.summary("perf.txt")["warnings"][0])

    def test_files_from_windows_may_be_joined(self):
        self.write("perf.txt", 2 * ("\ufeff" + TWO_EVENTS.replace("\n", "\r\n")))
        self.assertEqual(self.totals("perf.txt"), {name: 2 * total for name, total in TOTALS.items()})
        self.assertEqual(self.summary("perf.txt")["warnings"], [])

    def test_a_period_too_large_to_add_up(self):
        huge = HEADER.replace(" 1 ", f" {2**62} ")
        self.assert_refused(["summary", self.write("perf.txt", huge)], "2^62")


def samples_at(times, event="cycles"):
    return "".join(
        f"mill 70 {time / 1e6:.6f}: 1 {event}:\n\t11 grind (/opt/mill)\n\n" for time in times
    )


class Variants(ProgramTest):
    def read(self, text):
        summary = self.summary(self.write("perf.txt", text))
        self.assertEqual(summary["warnings"], [])
        return summary

    def test_kinds_of_core_are_summed_first(self):
        for small, big, both in (
            ("cpu_atom/cycles/P", "cpu_core/cycles/P", "cycles:P"),
            ("cpu_atom/cycles:u/", "cpu_core/cycles:u/", "cycles:u"),
            ("armv8_cortex_a53/cycles/", "armv8_cortex_a72/cycles/", "cycles"),
        ):
            self.read(
                f"mill 70 5.000000: 10 {small}:\n\t11 start (/opt/mill)\n\n"
                f"mill 70 5.000001: 990 {big}:\n\t11 grind (/opt/mill)\n\n"
                "mill 70 5.000002: 7 cpu_core/instructions/:\n\t11 grind (/opt/mill)\n\n"
            )
            self.assertEqual(self.stacks("perf.txt"), {"start": 10, "grind": 990})
            self.assertEqual(self.stacks("perf.txt", "--time=1us.."), {"grind": 990})
            totals = self.totals("perf.txt")
            names = both, f"{both}-samples", small, big, "instructions"
            self.assertEqual([totals[name] for name in names], [1000, 2, 10, 990, 7])

    def test_off_cpu_samples_have_no_times(self):
        asleep = "mill 70 {}: 450000000 offcpu-time:\n\t11 nanosleep (/lib/libc.so)\n\n"
        made_up = asleep.format("18446744069.414584")
        for text in (
            samples_at([5_000_000, 5_002_000]) + 2 * made_up,
            samples_at([5_000_000, 5_002_000]) + asleep.format("9.000000") + made_up,
            samples_at([0, 1000, 500, 500]) + made_up + asleep.format("0.000000"),
        ):
            self.assertAlmostEqual(self.read(text)["duration_ms"], 2, places=2)
            stacks = self.stacks("perf.txt", "--metric=offcpu-time")
            self.assertEqual(stacks, {"nanosleep": 900_000_000})
        self.assertEqual(self.read(made_up)["duration_ms"] or 0, 0)
        self.assertIn("450 ms", self.succeed("summary", "perf.txt").text)

    def test_a_thread_may_be_named_like_a_comment(self):
        comments = "# nrcpus online : 2\n#  0 [24G]: 0-23\n# run 2\n# cmdline : a 1 2.5: b\n"
        for columns in " 5.000000: 1 cycles:", " cycles:", " ":
            for name in "# io", "#", "#io", "# 2 worker", "|5":
                with self.subTest(name=name, columns=columns):
                    sample = f"{name} 71{columns}\n\t{'11':>16} sift (/opt/mill)\n\n"
                    other = sample.replace(f"{name} 71", "mill 70").replace("sift", "grind")
                    self.read(comments + sample + other + sample)
                    self.assertEqual(self.stacks("perf.txt"), {"sift": 2, "grind": 1})

    def test_steps_of_time_are_told_from_a_clock(self):
        chance = random.Random(1)
        steps = [0] + [chance.randint(248, 252) for _ in range(5000)]
        rising = list(accumulate(steps))
        for times, duration in (
            (steps, sum(steps)),
            (steps[:10], sum(steps[:10])),
            ([0, 1000, 1000, 1000], 3000),
            (rising, rising[-1]),
            ([0, 1000], 1000),
            (2 * rising[:50], rising[49]),
            (sorted(3 * rising[:50]), rising[49]),
            ([900, 100, 500, 300], 800),
        ):
            with self.subTest(times[:6]):
                summary = self.read(samples_at(times))
                self.assertAlmostEqual(summary["duration_ms"], duration / 1000, places=2)
                self.assertEqual(self.stacks("perf.txt"), {"grind": len(times)})

    def test_steps_count_from_lines_that_are_no_samples(self):
        fork = "mill 70 {}: PERF_RECORD_FORK(70:71):(70:70)\n"
        text = fork.format("0.000000") + samples_at([900, 100]) + fork.format("0.005000")
        self.assertAlmostEqual(self.read(text + samples_at([300, 200]))["duration_ms"], 5.6, 2)
        self.assertEqual(self.stacks("perf.txt", "--time=5ms.."), {"grind": 2})

    def test_extra_fields_are_no_frames_and_no_damage(self):
        for extra in (
            " ilen: 2 insn: 7e dc",
            " ABI:2    AX:0x69cb43df0d2    SP:0x7f1b2f733eb0 ",
            f"{'1a2b3c4d0':>16} N/A 4K",
            f"{'0':>16}",
            " 0x11a9/0x1204/P/-/-/0  0x11b0/0x11a9/M/-/-/3 ",
            " grind+0x1/main+0x24/P/-/-/0/COND ",
            "\t IPC: 0.50 (10/20) ",
            "\n|58       add 70 5.000000: 1 cycles:",
            "\n\tgrind+25:\n\t00000000000011a9\tinsn: 7e dc \t# PRED 3 cycles",
            "\nmill 70 5.000000: \tmetric:    0.50  insn per cycle",
        ):
            for header in HEADER, "mill 70 cycles:\n":
                for sample in (
                    header + "\t11 grind (/opt/mill)\n",
                    header.rstrip() + "      55b30011a9 grind+0x19 (/opt/mill)",
                    header.rstrip() + "      55b30011a9 grind+0x19 (/opt/mill)\n  add.c:3",
                ):
                    with self.subTest(sample + extra):
                        self.read(2 * (sample + extra + "\n"))
                        self.assertEqual(self.stacks("perf.txt"), {"grind": 2})


class Data(ProgramTest):
    NAME = "-my $(perf); data"

    def setUp(self):
        super().setUp()
        self.path = "./" + self.write(self.NAME, b"PERFILE2" + bytes(96))
        self.options = {"env": environment(PATH=str(self.folder))}

    def install_perf(self, output="", messages="", status=0):
        self.write(
            "perf",
            f"#!{sys.executable}\nimport json, sys\n"
            "json.dump(sys.argv[1:], open('arguments', 'w'))\n"
            f"sys.stderr.write({messages!r})\nsys.stdout.write({output!r})\nsys.exit({status})\n",
        )
        (self.folder / "perf").chmod(0o755)

    def test_perf_gets_the_name_as_it_is(self):
        self.install_perf(TWO_EVENTS)
        self.assertEqual(self.totals(self.path, **self.options), TOTALS)
        arguments = json.loads((self.folder / "arguments").read_text())
        options = "-F", "+pid,+ip,+sym,+dso", "--show-mmap-events"
        self.assertEqual(arguments, ["script", *options, "-i", self.path])

    def test_its_messages_become_one_warning(self):
        self.install_perf(TWO_EVENTS, "Warning:\nlost 2 chunks!\n" + "more\n" * 50_000)
        (warning,) = self.summary(self.path, **self.options)["warnings"]
        self.assertRegex(warning, r"said: Warning: lost 2 chunks! more .{,400}$")

    def test_failure(self):
        self.install_perf(messages="incompatible file format\n", status=255)
        self.assert_refused(["summary", self.path], "incompatible file format", **self.options)

    def test_failure_part_way(self):
        self.install_perf(TWO_EVENTS, status=1)
        self.assertIn("may be missing", self.summary(self.path, **self.options)["warnings"][0])

    def test_no_samples(self):
        self.install_perf()
        self.assert_refused(["summary", self.path], "no whole sample", **self.options)

    def test_missing_perf(self):
        self.assert_refused(["summary", self.path], "linux-perf", **self.options)

    def test_perf_cannot_open_what_is_piped_or_compressed(self):
        self.assert_refused(["summary", "-"], "plain file", input=b"PERFILE2")
        packed = self.write("perf.data.gz", gzip.compress(b"PERFILE2"))
        self.assert_refused(["summary", packed], "plain file")

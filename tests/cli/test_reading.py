"""Reading heaptrack traces: sound ones in every wrapping, broken ones, and extreme ones."""

import gzip

from support import Frame, HeaptrackTrace, ProgramTest, heaptrack, zstd

# The heap is highest, at 1,600 bytes, once `render` has allocated.
RUN = """
    +100 main;load at load.c:7
    rss 3
    @10
    +500 main;cache
    +1000 main;render
    -1000 main;render
    rss 9
    @20
    +30x2 main;log
    -500 main;cache
    rss 5
    @41
"""
TOTALS = {"leaked": 160, "peak": 1600, "allocations": 5, "temporary": 1, "allocated": 1660}
PLAIN = bytes(heaptrack(RUN))


WRAPPINGS = {
    "plain": PLAIN,
    "gzip": gzip.compress(PLAIN),
    "zstd": zstd.stored(PLAIN),
    "gzip members": gzip.compress(PLAIN[:77]) + gzip.compress(PLAIN[77:]),
    "zstd frames": zstd.stored(PLAIN[:77]) + zstd.stored(PLAIN[77:]),
}


class SoundTraces(ProgramTest):
    def test_every_file_version_gives_the_same_figures(self):
        for version in range(4):
            with self.subTest(version=version):
                name = self.write("trace", heaptrack(RUN, version=version))
                summary = self.summary(name)
                self.assertEqual(self.totals(name), TOTALS)
                self.assertEqual(summary["duration_ms"], 42)
                self.assertEqual(summary["peak_rss"], 9 * 4096)
                self.assertEqual(summary["warnings"], [])
                self.assertEqual(self.stacks(name), {"main;load": 100, "main;log": 60})

    def test_heaptrack_1_2_wrote_version_1_without_saying_so(self):
        trace = bytes(heaptrack(RUN, version=1)).replace(b"v 10400 1", b"v 10200")
        self.assertEqual(self.totals(self.write("trace", trace)), TOTALS)

    def test_version_0_ignores_the_free_of_an_unknown_block(self):
        trace = heaptrack(RUN, version=0)
        trace.record("- dead")
        self.assertEqual(self.totals(self.write("trace", trace)), TOTALS)

    def test_compression_is_told_by_content_in_files_and_pipes(self):
        expected = self.summary(self.write("plain", PLAIN))
        for wrapping, data in WRAPPINGS.items():
            with self.subTest(wrapping):
                self.assertEqual(self.summary(self.write("misnamed.gz", data)), expected)
                self.assertEqual(self.summary("-", input=data), expected)
                self.assertEqual(self.summary("/dev/stdin", input=data), expected)

    def test_a_trace_that_went_through_an_editor_reads_the_same(self):
        for version in (0, 2, 3):
            clean = bytes(heaptrack(RUN, version=version))
            expected = self.export_json(self.write("trace", clean))
            for change, data in {
                "CRLF": clean.replace(b"\n", b"\r\n"),
                "byte order mark": b"\xef\xbb\xbf" + clean,
                "blank lines and comments": b"\n# saved\n" + clean.replace(b"\nc", b"\n\n#\nc"),
            }.items():
                with self.subTest(change, version=version):
                    self.assertEqual(self.export_json(self.write("trace", data)), expected)

    def test_lines_of_the_command_are_not_taken_for_records(self):
        command = "python3 -c import json\nimport re\ns = 1\nt 1 0\n"
        name = self.write("trace", heaptrack(RUN, command=command))
        self.assertEqual(self.summary(name)["command"], command)
        self.assertEqual(self.stacks(name), {"main;load": 100, "main;log": 60})

    def test_peaks_are_taken_at_the_first_highest_instant(self):
        name = self.write("trace", heaptrack("+5 main;a\n+9 main;b\n-9 main;b\n+9 main;c"))
        self.assertEqual(self.stacks("--metric", "peak", name), {"main;a": 5, "main;b": 9})

    def test_the_default_metric_is_the_first_that_is_not_zero(self):
        name = self.write("trace", heaptrack("+8 main\n-8 main"))
        self.assertEqual(self.export_json(name)["metric"], "peak")

    def test_a_trace_without_allocations_is_all_zeros(self):
        name = self.write("trace", HeaptrackTrace())
        self.assertEqual(set(self.totals(name).values()), {0})
        self.assertEqual(self.export_json(name)["nodes"], [])
        self.assertEqual(self.export_json("--invert", "--view", "functions", name)["functions"], [])
        self.assertIn("visible     0 B", self.succeed(name).text)


class Stacks(ProgramTest):
    def stacks_of(self, description, *query):
        return self.stacks(*query, self.write("trace", heaptrack(description)))

    def test_inlined_frames_become_callees(self):
        self.assertEqual(self.stacks_of("+1 main;a inlines b inlines c;d"), {"main;a;b;c;d": 1})

    def test_operator_new_is_charged_to_its_caller(self):
        description = "+1 main;operator new(unsigned long)\n+2 main;operator new[](unsigned int)"
        self.assertEqual(self.stacks_of(description), {"main": 3})

    def test_stacks_are_cut_above_main_even_where_it_hosts_inlined_code(self):
        description = "+1 _start;main;a\n+2 _start;main inlines b"
        self.assertEqual(self.stacks_of(description), {"main;a": 1, "main;b": 2})
        self.assertEqual(
            self.stacks_of(description, "--full-stacks"), {"_start;main;a": 1, "_start;main;b": 2}
        )

    def test_unnamed_code_and_missing_stacks_keep_their_costs(self):
        self.assertEqual(
            self.stacks_of("+1 main;? in /lib/libz.so\n+2"), {"main;[libz.so]": 1, "(no stack)": 2}
        )

    def test_cpp_and_rust_names_are_demangled(self):
        self.require("libiberty")
        description = "+1 _ZN4shop5auditEi\n+2 _RNvCs1234_5words4load\n+3 a::b::h0123456789abcdef"
        self.assertEqual(
            self.stacks_of(description), {"shop::audit(int)": 1, "words::load": 2, "a::b": 3}
        )

    def test_a_symbol_of_a_megabyte(self):
        symbol = "f<" + "x" * 1_000_000 + ">"
        trace = HeaptrackTrace()
        trace.allocate(["main", symbol], 7)
        name = self.write("trace", trace)
        self.assertEqual(self.export_json(name)["nodes"][1]["function"], symbol)
        self.assertIn(" f<>  in app\n", self.export("text", name))

    def test_a_stack_100000_deep(self):
        frames = [Frame(f"f{level % 50}", "deep.c", 1) for level in range(100_000)]
        trace = HeaptrackTrace()
        trace.allocate(frames, 7)
        name = self.write("trace", trace)
        names = [frame.function for frame in frames]

        self.assertEqual(self.stacks(name), {";".join(names): 7})
        self.assertEqual(self.stacks("--invert", name), {";".join(reversed(names)): 7})
        self.assertEqual(self.export_json(name)["nodes"][-1]["depth"], 99_999)
        self.assertLess(len(self.export("text", "--invert", name)), 60 * len(frames))
        self.assertEqual(self.totals("--suppress", "hide:^f49$", name)["allocated"], 0)

    def test_inverting_a_deep_recursion_that_allocates_at_every_level_is_bounded(self):
        trace = heaptrack("+1 descend")
        for level in range(1, 100_000):
            trace.record(f"t 1 {level:x}\na 1 {level + 1:x}\n+ {level:x}")
        name = self.write("trace", trace)

        self.assertEqual(len(self.export_json(name)["nodes"]), 100_000)
        self.assert_refused(["export", "--invert", name], "frames", "--depth")
        self.assertEqual(
            self.stacks("--invert", "--depth=2", name), {"descend": 1, "descend;descend": 99_999}
        )


class Warnings(ProgramTest):
    def assert_warns(self, data, *phrases):
        """The warning reaches both the result and standard error. Returns the totals."""
        name = self.write("trace", data)
        [warning] = self.summary(name)["warnings"]
        for phrase in phrases:
            self.assertIn(phrase, warning)
        self.assertEqual(self.succeed(name).messages, f"stackdive: warning: {warning}\n")
        return self.totals(name)

    def test_half_a_last_line_is_not_read(self):
        self.assertEqual(self.assert_warns(PLAIN + b"+ 1", "cut off"), TOTALS)

    def test_without_its_closing_comments_a_trace_is_cut_off(self):
        for version in (2, 3):
            data = heaptrack(RUN, version=version).unfinished()
            self.assertEqual(self.assert_warns(data, "cut off"), TOTALS)
            self.assertEqual(self.assert_warns(gzip.compress(data), "cut off"), TOTALS)

    def test_the_oldest_versions_need_no_closing_comments(self):
        for version in (0, 1):
            name = self.write("trace", heaptrack(RUN, version=version).unfinished())
            self.assertEqual(self.summary(name)["warnings"], [])

    def test_cut_off_compressed_data_loads_as_far_as_it_goes(self):
        longer = PLAIN + b"# padding\n" * 50 + b"+ 0\n"
        for wrapping, data in {
            "gzip": gzip.compress(longer, compresslevel=0),
            "zstd": zstd.stored(longer),
        }.items():
            with self.subTest(wrapping):
                self.assertEqual(self.assert_warns(data[:-100], "cut off"), TOTALS)

    def test_a_cut_in_compressed_data_never_passes_unnoticed(self):
        data = WRAPPINGS["gzip"]
        for length in range(0, len(data), 5):
            result = self.stackdive("summary", "-", input=data[:length])
            self.assertIn(result.status, (0, 2), length)
            self.assertNotEqual(result.messages, "", length)

    def test_a_wrong_checksum_is_damage(self):
        self.assert_warns(WRAPPINGS["gzip"][:-8] + bytes(8), "damaged")

    def test_every_index_is_checked(self):
        place = f"line {len(PLAIN.splitlines()) + 1} "
        for line in (
            "+ 63",
            "- 63",
            "+ ffffffffffffffffffff",
            "a 8 63",
            "t 63 0",
            "t 1 63",
            "i 1 63",
            "i 1 1 63",
            "i 1 1 1 63 1",
            "s ff short",
            "c 1",
            "? what",
        ):
            with self.subTest(line):
                data = PLAIN + line.encode() + b"\n"
                self.assertEqual(self.assert_warns(data, "damaged", place), TOTALS)

    def test_an_attached_trace_says_what_is_missing(self):
        trace = HeaptrackTrace()
        trace.record("A")
        trace.allocate("main", 8)
        self.assertEqual(self.assert_warns(trace, "attached")["leaked"], 8)


class Refusals(ProgramTest):
    def assert_unusable(self, data, *phrases):
        self.assert_refused(["summary", self.write("some.zst", data)], "some.zst: ", *phrases)

    def test_empty(self):
        for data in (b"", b"\n\n", gzip.compress(b"")):
            self.assert_unusable(data, "empty", "stop the program normally")
        self.assert_refused(["-"], "standard input: it is empty")

    def test_joined(self):
        for version in (0, 3):
            data = bytes(heaptrack(RUN, version=version))
            place = f"line {len(data.splitlines()) + 1}:"
            self.assert_unusable(data * 2, "joined", place)
            self.assert_unusable(gzip.compress(data) * 2, "joined", place)

    def test_too_new(self):
        self.assert_unusable(heaptrack(RUN, version=4), "file version 4", "reads is 3", "update")

    def test_unrecognised(self):
        for data in (b"very much not a trace\n", bytes(range(256)), gzip.compress(b"\x7fELF")):
            self.assert_unusable(data, "not a trace", "heaptrack PROGRAM")

    def test_sizes_that_overflow(self):
        self.assert_unusable(heaptrack(f"+{2**61}x5 main"))

    def test_missing_file_and_folder(self):
        self.assert_refused(["absent.zst"], "absent.zst: ", "No such file")
        self.assert_refused(["."], "directory")

    def test_carriage_returns_alone_are_named_as_the_cause(self):
        self.write("trace", "v 10400 3\rX app\rI 1000 100\r")
        self.assert_refused(["summary", "trace"], "carriage returns", r"tr '\r' '\n'")

"""Each limit of stackdive-formats(7), tried under a cap on memory and on processor time."""

import gzip
import json
import resource
import struct
import unittest

from support import PROGRAM, ProgramTest, heaptrack, pprof, zstd
from support.firefox import Container, gecko
from support.hpctoolkit import experiment

MIB = 1 << 20
SECONDS = 60

# AddressSanitizer reserves terabytes of address space.
IS_SANITIZED = b"__asan_report_load" in PROGRAM.read_bytes()

HEAP = bytes(heaptrack("+8 main\n@1"))
PERF = b"app 7 5.000000: 1 cycles:\n"
CLR = b"f 0 NATIVE FUNCTION ( UNKNOWN ARGUMENTS ) 0 0\n"
MASSIF = "desc: \ncmd: app\ntime_unit: i\n"
COUNTERS = b"stackdive-counters 1\n"
PPROF = bytes(pprof.Profile("samples/count"))
XML = b'<HPCToolkitExperiment version="2.2">'
V8 = (
    b'{"snapshot":{"meta":{"node_fields":["type","name","id","self_size","edge_count"],'
    b'"node_types":[["object"]],"edge_fields":["type","name_or_index","to_node"],'
    b'"edge_types":[["element"]]},"node_count":%d,"edge_count":1},"nodes":['
)


def endless(start, period):
    """Some 400 kB that unpack to 4 GB."""
    return zstd.stored(start, 1024) + zstd.repeated(period, 32 * 1024)


def padded(start, period, mebibytes):
    """gzip stays below the limit on expansion, and so reaches those behind it."""
    return gzip.compress(start) + gzip.compress(period * (MIB // len(period))) * mebibytes


class Capped(ProgramTest):
    memory = 512 * MIB

    def stackdive(self, *arguments, **options):
        def cap():
            resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
            if not IS_SANITIZED:
                resource.setrlimit(resource.RLIMIT_AS, (self.memory, self.memory))

        return super().stackdive(*arguments, preexec_fn=cap, **options)

    def assert_stopped(self, content, phrase):
        self.assert_refused(["summary", self.write("input", content)], "input: ", phrase)

    def warnings(self, content):
        return "\n".join(self.summary(self.write("input", content))["warnings"])


class Expansion(Capped):
    def assert_all_stopped(self, *cases):
        for start, period in cases:
            with self.subTest(start=start[:20], period=period):
                self.assert_stopped(endless(start, period), "4000 times its size")

    def test_text_and_pprof(self):
        self.assert_all_stopped(
            (HEAP, b"+ 0\n"),
            (HEAP, b"t 0 0\n"),
            (HEAP, b"c 1\n"),
            (b"main;a 1\n", b"main;a_rather_long_name_for_a_function 1 2\n"),
            (PERF, PERF),
            (CLR, b"c 1 0\n"),
            (MASSIF.encode(), b"snapshot=0\nheap_tree=empty\n"),
            (COUNTERS, b"# a comment\n"),
            (PPROF, pprof.field(pprof.STRING, b"")),
        )

    def test_json(self):
        self.require("yajl")
        self.assert_all_stopped(
            (V8 % 1, b"0,0,1000000,1000000,0,"),
            (b'{"dhatFileVersion":2,"pps":[{"fs":[', b"1000000,"),
            (b'{"meta":{},"threads":[{"samples":{"time":[', b"1000000,"),
        )

    def test_blanks(self):
        self.assert_stopped(padded(HEAP, b"\n", 4096), "16 MiB of blanks")

    def test_a_tight_loop_of_malloc_and_free_is_no_bomb(self):
        pair, blocks, ticks = b"+ 0\n- 0\n", 16, 36
        loop = zstd.repeated(pair, blocks)
        trace = zstd.stored(HEAP) + b"".join(
            loop + zstd.stored(b"c %x\n" % (10 * tick)) for tick in range(1, ticks + 1)
        )
        pairs = ticks * (1 + blocks * zstd.repeats_per_block(pair))
        self.assertGreater(pairs * len(pair), 32 * MIB + 4000 * len(trace))
        self.assertEqual(self.totals(self.write("loop", trace))["allocations"], 1 + pairs)


class Lengths(Capped):
    def test_a_line(self):
        self.assert_stopped(padded(HEAP + b"s ", b"a", 4096), "longer than the limit of 64 MiB")

    @unittest.skipIf(IS_SANITIZED, "the sanitizer would keep each outgrown buffer too")
    def test_a_json_value(self):
        self.require("yajl")
        self.memory = 1536 * MIB
        self.assert_stopped(padded(b'{"dhatFileVersion":2,"cmd":"', b"a", 4096), "256 MiB")

    def test_an_xml_tag(self):
        self.require("expat")
        self.assert_stopped(padded(XML + b'<Header n="', b"a", 4096), "limit of 4 MiB")

    @unittest.skipIf(IS_SANITIZED, "the sanitizer would keep each outgrown buffer too")
    def test_a_pprof_file(self):
        self.memory = 2560 * MIB
        self.assert_stopped(padded(PPROF, pprof.field(pprof.STRING, b""), 4096), "limit of 1 GiB")

    def test_a_rule_file(self):
        rules = self.write("rules", padded(b"", b"# words\n", 4096))
        self.assert_refused(["summary", "--suppressions", rules, self.write("app", HEAP)], "16 MiB")

    def test_a_polled_file(self):
        self.assert_refused(["record", "--counter", "n:/dev/zero+", "true"], "limit of 16 MiB")

    def test_a_symbol_that_would_explode_stays_mangled(self):
        symbol = "_Z1f1A" + "".join(f"1BIS{id}_S{id}_E" for id in ["", *"13579BDFHJLNPRTVXZ"])
        symbol += "".join(f"1BIS1{id}_S1{id}_E" for id in "13579BDFHJLNPRTVXZ")
        self.assertEqual(self.stacks(self.write("input", f"main;{symbol} 1\n")), {f"main;{symbol}": 1})


class Depths(Capped):
    def test_a_stack(self):
        deep = pprof.field(1, b"\1" * 1_000_001) + pprof.field(2, 1)
        for content in (
            "main;a 1\n" + "a;" * 1_000_001 + "a 1\n",
            PERF + b"\t1 a (b)\n" * 1_000_001,
            bytes(pprof.Profile("n/count").add("main", 1)) + pprof.field(pprof.SAMPLE, deep),
        ):
            with self.subTest(content[:20]):
                self.assert_stopped(content, "limit of 1,000,000 frames")

    def test_xml(self):
        self.require("expat")
        self.assert_stopped(padded(XML, b"<a>", 4096), "limit of 1,000,000 frames")

    def test_json(self):
        self.require("yajl")
        self.assert_stopped(endless(b'{"dhatFileVersion":2,"x":', b"["), "limit of 2000")

    def test_firefox_processes(self):
        self.require("yajl")
        profile = gecko([])
        for _ in range(40):
            profile = gecko([], processes=[profile])
        self.assert_stopped(json.dumps(profile), "limit of 32")

    def test_inlined_frames(self):
        calls = "".join(f"t 2 {parent:x}\n" for parent in range(20_000))
        trace = HEAP + b"i 1 0" + b" 1 0 0" * 20_000 + b"\n" + calls.encode()
        self.assert_stopped(trace, "64 inlined frames")

        profile = pprof.Profile("n/count").add("+".join(["a"] * 20_000), 1)
        sample = pprof.field(1, b"\1" * 20_000) + pprof.field(2, 1)
        self.assert_stopped(bytes(profile) + pprof.field(pprof.SAMPLE, sample), "64 inlined frames")

    @staticmethod
    def massif_chain(snapshot, depth):
        """Each node has a byte of its own, so each starts a stack."""
        lines = "".join(f"n{int(left > 1)}: {left} f{snapshot}.{left}\n" for left in range(depth, 0, -1))
        return f"snapshot={snapshot}\ntime={snapshot}\nheap_tree=detailed\n{lines}"

    def test_massif_trees(self):
        self.assertIn("deeper than the limit of 2,000", self.warnings(MASSIF + self.massif_chain(0, 2100)))
        chains = "".join(self.massif_chain(snapshot, 2000) for snapshot in range(50))
        self.assert_stopped(MASSIF + chains, "100 frames a line")

    def test_a_valgrind_pattern(self):
        rule = "leak-stack:" + ";".join(["fun:a"] * 64)
        self.assert_refused(["summary", "--suppress", rule, self.write("app", HEAP)], "limit of 63")


class Counts(Capped):
    def test_metrics(self):
        events = "".join(f"app 7 5.000000: 1 event{number}:\n" for number in range(1025))
        self.assert_stopped(events, "limit of 1024 events")
        self.assert_stopped(pprof.Profile(*["n/count"] * 4097), "limit of 4096 metrics")

    def test_hpctoolkit_metrics(self):
        self.require("expat")
        metrics = "".join(f'<Metric i="{id}" n="m{id}" t="inclusive"/>' for id in range(4097))
        self.assert_stopped(experiment(metrics, ""), "limit of 4096 metrics")
        groups = "".join(f'<MetricDB n="m (I)" db-glob="{id}"/>' for id in range(257))
        self.assert_stopped(experiment(groups, ""), "limit of 256 groups")

    def test_counters(self):
        self.assert_stopped(COUNTERS + b"counter int count line n\n" * 1001, "limit of 1000")
        self.assert_refused(["record", "--counter", "rss," * 1001, "true"], "limit of 1000")

    def test_rules(self):
        rules = self.write("rules", "".join(f"leak:{number}\n" for number in range(20_001)))
        arguments = ["summary", "--suppressions", rules, self.write("app", HEAP)]
        self.assert_refused(arguments, "rules:20001", "limit of 20000")

    def test_firefox_threads(self):
        self.require("yajl")
        self.assert_stopped(endless(b'{"meta":{},"threads":[', b"{},"), "limit of 200000")

    def test_v8_kinds(self):
        self.require("yajl")
        header = (V8 % 1).replace(b'"object"', b",".join([b'"object"'] * 256))
        self.assert_stopped(header + b"]}", "limit of 255 types")

    def test_sums(self):
        self.assert_stopped(f"main;a {2**61}\nmain;b {2**61}\nmain;c 1\n", "2^62")


class Claims(Capped):
    """A count in a header reserves nothing."""

    def test_v8(self):
        self.require("yajl")
        snapshot = V8 % 2**40 + b'0,0,1,8,4000000000],"edges":[0,0,0],"strings":[""]}'
        self.assertIn("counts 1,099,511,627,776 nodes, but it has 1", self.warnings(snapshot))

    def test_a_firefox_container(self):
        container = bytearray(Container().around({}))
        struct.pack_into("<I", container, 12, 2**32 - 1)
        self.assert_stopped(container, "cut off or damaged")

    def test_a_pprof_field(self):
        claim = pprof.varint(pprof.SAMPLE << 3 | 2) + pprof.varint(2**60)
        self.assertIn("cut off", self.warnings(PPROF + claim))


class Work(Capped):
    def test_an_expression_gives_up(self):
        trace = self.write("app", f"main;{'a' * 60}b! 1\n")
        for option in "--suppress=hide-re:^(a+)+b$", "--focus=^(a+)+b$":
            with self.subTest(option):
                self.assert_refused(["export", option, trace], "too many steps")

    @unittest.skipIf(IS_SANITIZED, "its memory has no cap")
    def test_running_out_of_memory_is_said(self):
        self.memory = 256 * MIB
        trace = self.write("input", padded(HEAP, b"t 0 0\n", 4096))
        self.assert_refused(["export", "-o", "out.csv", trace], "out of memory")
        self.assertEqual(self.file_names(), ["input"])

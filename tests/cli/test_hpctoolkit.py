"""HPCToolkit databases: version 4 and the older kind, whole, cut off and damaged."""

import os
import struct

from support import ProgramTest
from support.hpctoolkit import IDLE, Thread, experiment, older, version4

THREADS = [
    Thread(
        {"RANK": 10, "THREAD": 0},
        {"cycles": {"main;solve": 30, "main": 5}, "unused": {}, "CPUTIME (sec)": {"main": 0.25}},
        [(0, "main"), (10, "main;solve"), (20, "main;solve"), (40, IDLE)]
        + [(90, "main"), (100, IDLE)],
    ),
    Thread({"RANK": 2, "THREAD": 1}),
    Thread({"RANK": 2, "THREAD": 0}, {"cycles": {"main;wait": 7}}, [(5, "main;wait"), (30, IDLE)]),
]
TOTALS = {"cycles": 42, "CPUTIME (sec)": 0.25, "trace time": 75_000_000, "trace samples": 8}
SMALL = [Thread({"RANK": 1}, {"cycles": {"main": 5}}, [(0, "main"), (10, "main")])]

# Every offset takes minutes under a sanitizer; EVERY_OFFSET=1 asks for it.
OFFSET_STEP = 1 if os.environ.get("EVERY_OFFSET") else 13


class DatabaseTest(ProgramTest):
    def save(self, files):
        (self.folder / "db").mkdir(exist_ok=True)
        for old in (self.folder / "db").iterdir():
            old.unlink()
        for name, content in files.items():
            self.write(f"db/{name}", content)
        return "db"

    def warnings(self, files):
        return "\n".join(self.summary(self.save(files))["warnings"])

    def tracks(self):
        rows = self.export_json("--view", "threads", "db")["threads"]
        rows.sort(key=lambda row: row["index"])
        return [(row["process"], row["thread"], row["total"]) for row in rows]

    def assert_reads_the_threads(self, files, entry=""):
        summary = self.summary(self.save(files))
        self.assertEqual((summary["command"], summary["tracks"]), ("solver", 3))
        self.assertEqual((summary["duration_ms"], summary["warnings"]), (100, []))
        self.assertEqual(list(self.totals("db").items()), list(TOTALS.items()))
        self.assertEqual(
            self.stacks("db"),
            {f"{entry}main": 5, f"{entry}main;solve": 30, f"{entry}main;wait": 7},
        )
        self.assertEqual(
            self.stacks("--metric", "trace time", "--time", "25ms..95ms", "db"),
            {
                f"{entry}main": 5_000_000,
                f"{entry}main;solve": 15_000_000,
                f"{entry}main;wait": 5_000_000,
            },
        )
        self.assertEqual(self.tracks(), [(2, 0, 7), (2, 1, 0), (10, 0, 35)])
        for name in files:
            self.assertEqual(self.totals(f"db/{name}"), TOTALS, name)

    def assert_survives_damage(self, files):
        self.save(files)
        for name, whole in files.items():
            for offset in range(0, len(whole), OFFSET_STEP):
                with self.subTest(name=name, offset=offset):
                    self.write(f"db/{name}", whole[:offset])
                    result = self.stackdive("summary", "db")
                    self.assertIn(result.status, (0, 2), result.messages)
                    self.assertIn(name, result.messages)

                    changed = bytes([whole[offset] ^ 0x81])
                    self.write(f"db/{name}", whole[:offset] + changed + whole[offset + 1 :])
                    result = self.stackdive("summary", "db")
                    self.assertIn(result.status, (0, 2), result.messages)
            self.write(f"db/{name}", whole)


class Version4(DatabaseTest):
    def test_values_and_traces(self):
        self.assert_reads_the_threads(version4(THREADS), entry="<main thread>;")

    def test_code_without_a_function_is_named_by_its_address(self):
        self.save(version4([Thread({}, {"cycles": {"0x11a6;0x114c": 3}})]))
        self.assertEqual(self.stacks("db"), {"<main thread>;solver+0x11a6;solver+0x114c": 3})

    def test_a_gpu_stream_follows_the_threads_and_has_its_own_label(self):
        stream = Thread({"GPUCONTEXT": 1, "GPUSTREAM": 7}, {"ops": {"kernel": 9}})
        self.save(version4([stream, Thread({"THREAD": 1}, {"ops": {"main": 2}})]))
        self.assertEqual(self.tracks(), [(0, 1, 2), (0, 0, 9)])
        self.assertEqual(self.totals("--threads", "/GPUSTREAM 7/", "db"), {"ops": 9})

    def test_a_range_on_a_measured_metric_names_the_timed_one(self):
        self.save(version4(THREADS))
        self.assert_refused(["summary", "--time", "..5ms", "db"], "'cycles'", "choose 'trace time'")
        self.assert_refused(["export", "--view=timeline", "db"], "choose 'trace time'")

    def test_fractions_survive(self):
        self.save(version4([Thread({}, {"stalls": {"main;a": 0.1, "main;b": 0.2}})]))
        self.assertEqual(self.totals("db"), {"stalls": 0.3})

    def test_leaks_are_what_was_allocated_and_not_freed(self):
        costs = {"Bytes Allocated": {"main;a": 90, "main;b": 9}, "Bytes Freed": {"main;a": 20}}
        self.save(version4([Thread({}, {**costs, "Bytes Leaked": {}})]))
        self.assertEqual(
            self.totals("--suppressions", self.write("rules", "leak:^b$\n"), "db"),
            {"Bytes Allocated": 99, "Bytes Freed": 20, "Bytes Leaked": 70},
        )

    def test_a_total_too_large_to_count_is_refused(self):
        self.save(version4([Thread({}, {"cycles": {"main": 1e300}})]))
        self.assert_refused(["summary", "db"], "db: ")

    def test_a_cut_off_file_keeps_its_earlier_threads(self):
        files = version4(THREADS)
        files["profile.db"] = files["profile.db"][:-20]
        self.assertIn("profile.db is cut off", self.warnings(files))
        self.assertEqual(self.totals("db")["cycles"], 35)

    def test_bad_traces_leave_the_profiles(self):
        files = {**version4(THREADS), "trace.db": b""}
        self.assertIn("trace.db: it is empty", self.warnings(files))
        self.assertEqual(self.totals("db"), {"cycles": 42, "CPUTIME (sec)": 0.25})

    def test_a_cycle_is_refused(self):
        files = version4(SMALL)
        meta = bytearray(files["meta.db"])
        (section,) = struct.unpack_from("<Q", meta, 0x48)
        (entry,) = struct.unpack_from("<Q", meta, section)
        size, child = struct.unpack_from("<QQ", meta, entry)
        struct.pack_into("<QQ", meta, child, size, child)
        self.assert_refused(["summary", self.save({**files, "meta.db": meta})], "meta.db", "cycle")

    def test_what_is_no_whole_database_says_what_to_do(self):
        files = version4(SMALL)
        meta = files["meta.db"]
        self.assert_refused(["summary", self.save({"meta.db": meta})], "profile.db", "whole")
        self.assert_refused(["summary", "-"], "name the directory", input=meta)
        self.save({**files, "meta.db": meta[:14] + b"\5" + meta[15:]})
        self.assert_refused(["summary", "db"], "version 5")
        self.save({"a.hpcrun": b"HPCRUN-profile____04.00b"})
        self.assert_refused(["summary", "db"], "hpcprof")
        self.assert_refused(["summary", "db/a.hpcrun"], "hpcprof")

    def test_damage_anywhere(self):
        self.assert_survives_damage(version4(SMALL))


class Older(DatabaseTest):
    def setUp(self):
        super().setUp()
        if "with expat" not in self.succeed("--version").text:
            self.assert_refused(["summary", self.save(older(SMALL))], "libexpat1-dev")
            self.skipTest("built without expat")

    def test_a_file_for_each_thread(self):
        self.assert_reads_the_threads(older(THREADS))

    def test_merged_files_and_microseconds(self):
        self.assert_reads_the_threads(older(THREADS, version="2.1", is_merged=True))

    def test_a_forked_process_is_a_track_of_its_own(self):
        self.assertEqual(self.summary(self.save(older(SMALL * 2)))["tracks"], 2)

    def test_sums_stand_in_for_missing_thread_values(self):
        files = {name: data for name, data in older(THREADS).items() if "metric-db" not in name}
        self.assertIn("not split by thread", self.warnings(files))
        self.assertEqual((self.totals("db"), self.summary("db")["tracks"]), (TOTALS, 4))

    def test_the_xml_alone_with_a_byte_order_mark_and_crlf(self):
        text = b"\xef\xbb\xbf" + older(THREADS)["experiment.xml"].replace(b"\n", b"\r\n")
        self.assertEqual(self.totals("-", input=text), {"cycles": 42, "CPUTIME (sec)": 0.25})

    def test_loops_and_unnamed_inlining_fold_into_their_frame(self):
        tree = """<M n="1" v="10"/><PF n="main"><M n="1" v="10"/><M n="2" v="6"/><M n="3" v="5"/>
            <L><M n="1" v="10"/><Pr n="&lt;inline&gt;"><S><M n="1" v="3.1"/></S></Pr>
            <S><M n="1" v="3.1"/></S><Pr n="step"><M n="1" v="4"/></Pr></L></PF>"""
        header = """<Metric i="1" n="ops:Sum (I)" t="inclusive"/>
            <Metric i="2" n="ops:Sum (E)" t="exclusive"/>
            <Metric i="3" n="ops:Mean (I)" t="inclusive"/>"""
        self.save({"experiment.xml": experiment(header, tree)})
        self.assertEqual(self.totals("db"), {"ops": 10})
        rows = self.export_json("--view", "functions", "db")["functions"]
        self.assertEqual({row["function"]: row["self"] for row in rows}, {"main": 6, "step": 4})

    def test_rounded_children_do_not_raise_the_total(self):
        tree = """<M n="1" v="1e6"/><PF n="main"><M n="1" v="1e6"/>
            <PF n="a"><M n="1" v="4"/></PF><PF n="b"><M n="1" v="1e6"/></PF></PF>"""
        self.save({"experiment.xml": experiment('<Metric i="1" n="ops" t="inclusive"/>', tree)})
        self.assertEqual(self.stacks("db"), {"main;a": 4, "main;b": 999_996})

    def test_a_column_for_each_thread(self):
        header = "".join(
            f'<Metric i="{index}" n="ops{ending} (I)" t="inclusive"/>'
            for index, ending in enumerate([":Sum", ".[0,0]", ".[0,1]"])
        )
        tree = '<PF n="main"><M n="0" v="5"/><M n="1" v="2"/><M n="2" v="3"/></PF>'
        self.save({"experiment.xml": experiment(header, tree)})
        self.assertEqual((self.totals("db"), self.summary("db")["tracks"]), ({"ops": 5}, 2))

    def test_no_measurements(self):
        files = {"experiment.xml": experiment("", '<PF n="main"/>')}
        self.assertIn("no measurements", self.warnings(files))

    def test_a_bad_value_is_refused_with_its_line(self):
        text = experiment('<Metric i="1" n="ops" t="inclusive"/>', '<M n="1" v="1,5"/>')
        self.assert_refused(["summary", self.save({"experiment.xml": text})], "line 5", "'1,5'")

    def test_damage_anywhere(self):
        self.assert_survives_damage(older(SMALL, is_merged=True))

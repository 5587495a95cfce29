"""Reading pprof profiles."""

import gzip
import struct

from support import ProgramTest, pprof
from support.pprof import Profile, field, message


def heap(**options):
    profile = Profile("alloc_space/bytes", "inuse_space/B", **options)
    profile.add("main;parse+token at lex.go:7", 500, 20, worker="a", bytes=16)
    profile.add("main;parse+token at lex.go:7", 100, 0, worker="b")
    return profile.add("main;?", 30, 30).add("", 4, 4)


HEAP_STACKS = {"main;parse;token": 20, "main;[app]": 30, "(no stack)": 4}


class Reading(ProgramTest):
    def test_every_encoding_of_a_profile_gives_the_same_stacks(self):
        profile = heap()
        encodings = {
            "plain": profile,
            "gzip": gzip.compress(bytes(profile)),
            "unpacked": heap(packed=False),
            "sparse ids": heap(id_step=1 << 60),
            "strings first": profile.string_table() + b"".join(profile.fields),
            "unknown field": field(99, b"later") + bytes(profile),
        }
        for name, content in encodings.items():
            with self.subTest(name):
                self.assertEqual(self.stacks(self.write("p", content)), HEAP_STACKS)

    def test_sample_types_may_follow_a_long_run_of_samples(self):
        profile = Profile("cpu/ns")
        for _ in range(30000):
            profile.add("main", 1)
        profile.fields.reverse()
        self.assertEqual(self.totals(self.write("p", profile)), {"cpu": 30000})

    def test_lines_and_units(self):
        exported = self.export_json(self.write("p", heap()))
        token = next(node for node in exported["nodes"] if node["function"] == "token")
        self.assertEqual((token["file"], token["line"], exported["unit"]), ("lex.go", 7, "bytes"))

    def test_the_default_metric_is_the_named_one_or_the_last(self):
        self.assertEqual(self.export_json(self.write("p", heap()))["metric"], "inuse_space")
        named = heap().set(pprof.DEFAULT_SAMPLE_TYPE, "alloc_space")
        self.assertEqual(self.export_json(self.write("p", named))["metric"], "alloc_space")

    def test_leak_rules_apply_to_what_is_in_use(self):
        totals = self.totals("--suppress=leak:token", self.write("p", heap()))
        self.assertEqual(totals, {"alloc_space": 634, "inuse_space": 34})

    def test_negative_values_and_repeated_sample_types(self):
        profile = Profile("n/count", "n/bytes").add("a", 5, 1).add("b", -8, 2)
        self.assertEqual(self.totals(self.write("p", profile)), {"n": -3, "n_2": 3})

    def test_a_profile_without_samples(self):
        self.assertEqual(self.totals(self.write("p", Profile("cpu/ns"))), {"cpu": 0})


class Tracks(ProgramTest):
    def tracks(self, profile):
        rows = self.export_json("--view=threads", self.write("p", profile))["threads"]
        return [(row["process"], row["thread"], row["label"], row["total"]) for row in rows]

    def test_each_set_of_text_labels_is_a_track(self):
        profile = Profile("n/count").add("f", 1, worker="a", zone="eu", bytes=16)
        profile.add("g", 2, zone="eu", worker="a", bytes=32).add("f", 4, worker="b")
        profile.add("f", -1, **{"worker": "b", "pprof::base": "true"})
        self.assertEqual(
            self.tracks(profile), [(0, 0, "worker=a, zone=eu", 3), (0, 1, "worker=b", 3)]
        )

    def test_numbers_of_processes_and_threads_also_survive_an_export(self):
        profile = Profile("n/count").add("f", 5, pid=40, tid="41", pool="io").add("f", 6, pid=0, tid=7)
        tracks = [(40, 41, "pool=io", 5), (0, 7, None, 6)]
        self.assertCountEqual(self.tracks(profile), tracks)
        reduced = self.succeed("export", "--format=pprof", "p").output
        self.assertCountEqual(self.tracks(reduced), tracks)


class DropFrames(ProgramTest):
    def remains(self, stack, drop, keep=""):
        profile = Profile("n/count").add(stack, 1)
        profile.set(pprof.DROP_FRAMES, drop).set(pprof.KEEP_FRAMES, keep)
        (remaining,) = self.stacks(self.write("p", profile))
        return remaining

    def test_a_match_goes_with_all_inside_it(self):
        self.assertEqual(self.remains("main;malloc;mmap", "new|malloc"), "main")
        self.assertEqual(self.remains("main;grow+malloc+fast;mmap", "malloc"), "main;grow")

    def test_the_whole_name_must_match_without_its_parameters(self):
        self.assertEqual(self.remains("main;xmalloc", "malloc"), "main;xmalloc")
        name = ".(anonymous namespace)::A::operator()(int)"
        self.assertEqual(self.remains(f"main;{name}", r".anon.*::operator\(\)"), "main")

    def test_outermost_matches_and_kept_frames_stay(self):
        self.assertEqual(self.remains("rt0;rt1;main;rt2", "rt."), "rt0;rt1;main")
        self.assertEqual(self.remains("main;rt1;rt2", "rt.", keep="rt1"), "main;rt1")

    def test_a_bad_expression_is_a_warning(self):
        self.assertEqual(self.remains("main;malloc", "malloc["), "main;malloc")
        self.assertIn("drop_frames", self.succeed("summary", "p").messages)


class BadInput(ProgramTest):
    def test_old_formats_are_named_with_the_way_to_convert_them(self):
        for kind, content in [
            ("text", "goroutine profile: total 4\n"),
            ("binary", struct.pack("<5Q", 0, 3, 0, 10000, 0)),
            ("binary", struct.pack(">5I", 0, 3, 0, 10000, 0)),
        ]:
            self.assert_refused(["summary", self.write("p", content)], kind, "pprof -proto")

    def test_faults_are_named_with_their_place(self):
        for cause, extra in {
            "location that is not": field(pprof.SAMPLE, message(77, 1)),
            "one value for each": field(pprof.SAMPLE, message(1, 1)),
            "function that is not": field(pprof.LOCATION, message(77, 1, 0, message(77))),
            "string that is not": field(pprof.FUNCTION, message(77, 1 << 40)),
            "defined twice": field(pprof.FUNCTION, message(1, 1)),
            "wrong type": field(pprof.SAMPLE, 5),
        }.items():
            self.assert_refused(["summary", self.write("p", bytes(heap()) + extra)], "byte ", cause)

    def test_a_cut_file_is_read_as_far_as_it_goes(self):
        profile = heap()
        name = self.write("p", profile.string_table() + b"".join(profile.fields)[:-1])
        self.assertEqual(self.totals(name), {"alloc_space": 630, "inuse_space": 50})
        self.assertIn("cut off", self.succeed("summary", name).messages)
        self.assert_refused(["summary", self.write("p", bytes(profile)[:40])], "cut off")

    def test_no_cut_or_changed_byte_crashes(self):
        whole = bytes(heap().set(pprof.DROP_FRAMES, "tok.*"))
        for offset in range(len(whole)):
            changed = whole[:offset] + bytes([whole[offset] ^ 0x85]) + whole[offset + 1 :]
            for content in whole[:offset], changed:
                result = self.stackdive("summary", "-", input=content)
                self.assertIn(result.status, (0, 2), f"{offset}: {result.messages}")

"""What export and print write over, and what a replaced file keeps."""

import gzip
import os
import re
import subprocess
import unittest

from support import PROGRAM, ProgramTest, heaptrack

MASSIF = """desc: (none)
cmd: stackdive export -o out
time_unit: ms
#-----------
snapshot=0
#-----------
time=0
mem_heap_B=0
mem_heap_extra_B=0
mem_stacks_B=0
heap_tree=empty
"""
PPROF = b"\x0a\x04\x08\x01\x10\x02" + b"\x32\x00\x32\x05space\x32\x05bytes"
TABLES = "text", "markdown", "json", "csv"
NOBODY = 65534


class OverwritingTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("trace", heaptrack("+5 main;parse\n@10\n+7 main;serve\n@20"))

    def read(self, name):
        return (self.folder / name).read_bytes()


class Recordings(OverwritingTest):
    def assert_guarded(self, name, phrase):
        before, names = self.read(name), self.file_names()
        for command in ["export", "-o"], ["print", "-F"], ["print", "-H"], ["print", "-M"]:
            self.assert_refused([*command, name, "trace"], name, phrase, "--force")
        self.assertEqual((self.read(name), self.file_names()), (before, names))

    def test_a_recording_is_refused(self):
        for name, content in {
            "run1.gz": gzip.compress(self.read("trace")),
            "run1.txt": self.read("trace"),
            "massif.out": MASSIF,
            "heap.pb.gz": gzip.compress(PPROF),
            "stacks.folded.gz": gzip.compress(b"main;parse 5\n"),
            "alone.counters": "stackdive-counters 1\ncommand app\nalone\ndone\n",
        }.items():
            with self.subTest(name):
                self.assert_guarded(self.write(name, content), "is a recording")

    def test_so_is_one_that_we_cannot_read(self):
        self.assert_guarded(self.write("cut.zst", b"\x28\xb5\x2f\xfd\x04"), "may be a recording")
        self.assert_guarded(self.write("a.hprof", b"JAVA PROFILE 1.0.2\0\0"), "may be a recording")

    def test_so_is_text_of_a_format_that_we_can_name(self):
        for content in (
            '{"head":{"callFrame":{},"selfSize":0}}',
            '{"head":{"functionName":"(root)","hitCount":0}}',
            '{"profiles":[{"type":"sampled","startValue":0}]}',
            "heap_v2/131072\n  t*: 1: 8 [0: 0]\n",
            "--- symbol\nbinary=app\n",
            "heap profile: 1: 8 [1: 8] @ heapprofile\n",
            "\n==1==ERROR: LeakSanitizer: detected memory leaks\n",
            "==1== Memcheck, a memory error detector\n",
            "[10:00:00] Top 3 stacks with outstanding allocations:\n",
        ):
            with self.subTest(content):
                self.assert_guarded(self.write("other", content), "is a recording")

    def test_so_is_a_log_with_a_leak_report_anywhere(self):
        report = "ci| ==1==ERROR: LeakSanitizer: detected memory leaks\n"
        for start in self.export("text", "trace"), self.export("json", "trace"), "step 1\n", "":
            with self.subTest(start):
                log = self.write("log", start + "compiling\n" * 20000 + report)
                self.assert_refused(["export", "-o", log, "trace"], "is a recording")

    def test_so_is_an_empty_part_of_a_perf_folder(self):
        self.write("data", b"PERFILE2" + bytes(96))
        self.assert_guarded(self.write("data.0", ""), "is a recording")

    def test_text_that_may_be_one_is_kept(self):
        for content in '{"samples": [[1, 2]]}', "a long log\n" * 500 + "  #0 0x4011 in malloc\n":
            self.succeed("export", "-o", self.write("other", content), "trace")
            self.assertEqual(self.read("other.old").decode(), content)

    def test_other_text_is_replaced_without_litter(self):
        summaries = [self.succeed("summary", *how, "trace").text for how in ([], ["--json"])]
        for content in *summaries, '{"threads": 4}', "to do: read the samples\n":
            self.succeed("export", "-o", self.write("other", content), "trace")
            self.assertEqual(self.file_names(), ["other", "trace"])

    def test_so_is_what_is_read_along_with_one(self):
        (self.folder / "database/src/app").mkdir(parents=True)
        self.write("database/meta.db", b"HPCTOOLKITmeta\4\0")
        self.write("run.gz", gzip.compress(self.read("trace")))
        self.assert_guarded("database/meta.db", "is a recording")
        for name in "run.counters", "run.notes", "profile.json.syms.json", "database/src/app/main.c":
            with self.subTest(name):
                self.assert_guarded(self.write(name, "{}\n"), "read along with")

    def test_force_writes_over_all_but_the_named_inputs(self):
        for command in ["export", "--format=folded", "-o"], ["print", "-F"]:
            self.write("other", self.read("trace"))
            self.succeed(*command, "other", "--force", "trace")
            self.assertRegex(self.read("other").decode(), r"\Amain.*;.* \d+\n")
            self.assert_refused([*command, "trace", "--force", "trace"], "also an input")
        self.assertEqual(self.file_names(), ["other", "trace"])

    def test_a_script_writes_its_own_export_again(self):
        listed = self.stackdive("export", "--format=?", "trace").messages
        formats = set(re.findall(r"\w+", listed.partition("choose from")[2])) - {"folded"}
        self.assertLessEqual({"pprof", "massif", "json"}, formats)
        commands = [["export", "--format", name, "-o"] for name in formats]
        for view in "threads", "timeline", "functions":
            commands += [["export", "--view", view, "--format", name, "-o"] for name in TABLES]
        for command in commands + [["print", "-M"], ["print", "-H"]]:
            with self.subTest(command):
                self.succeed(*command, "out", "trace")
                self.assertEqual(self.succeed(*command, "out", "trace").messages, "")
        self.assertEqual(self.file_names(), ["out", "trace"])

    def test_a_large_pprof_export_is_still_known_as_ours(self):
        self.write("wide", "".join(f"main;{'f' * 300}{number} 1\n" for number in range(2000)))
        for _ in range(2):
            self.succeed("export", "-o", "out.pb.gz", "wide")

    def test_folded_stacks_are_kept_as_old(self):
        for command in ["export", "-o"], ["print", "-F"]:
            content = f"main;{command[0]} 3\n"
            os.chmod(self.folder / self.write("a.folded", content), 0o640)
            self.assertIn("a.folded.old", self.succeed(*command, "a.folded", "trace").messages)
            self.assertEqual(self.read("a.folded.old").decode(), content)
            self.assertEqual((self.folder / "a.folded.old").stat().st_mode & 0o777, 0o640)
            self.assertIn(b"serve", self.read("a.folded"))

    def test_recording_counters_alone_keeps_the_earlier_pair_together(self):
        self.succeed("record", "-o", "run", "--", "ls")
        pair = self.read("run.zst"), self.read("run.counters")
        self.succeed("record", "--counters-only", "-o", "run", "--", "ls")
        self.assertEqual(self.file_names(), ["run.counters", "run.counters.old", "run.zst.old", "trace"])
        self.assertEqual((self.read("run.zst.old"), self.read("run.counters.old")), pair)

    def test_keeping_a_file_costs_no_other(self):
        self.write("a.folded", "main;new 3\n")
        self.write("a.folded.old", "main;old 3\n")
        self.assert_refused(["export", "-o", "a.folded", "a.folded.old"], "also an input")
        self.assert_refused(["export", "-o", "a.folded", "absent"], "absent")
        self.assertEqual(self.read("a.folded.old"), b"main;old 3\n")
        self.write("a.folded.old", self.read("trace"))
        self.assert_refused(["export", "-o", "a.folded", "trace"], "a.folded.old is a recording")


class Attributes(OverwritingTest):
    def test_hard_links_stay(self):
        self.write("out.txt", "longer than the report\n" * 500)
        os.link(self.folder / "out.txt", self.folder / "link")
        self.succeed("export", "-o", "out.txt", "trace")
        self.assertEqual(self.read("link").decode(), self.export("text", "trace"))
        self.assertTrue((self.folder / "link").samefile(self.folder / "out.txt"))
        self.assertEqual(self.file_names(), ["link", "out.txt", "trace"])

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a file away")
    def test_owner_group_and_mode_stay(self):
        path = self.folder / self.write("out.txt", "old")
        os.chown(path, NOBODY, NOBODY - 1)
        path.chmod(0o660)
        self.succeed("export", "-o", "out.txt", "trace")
        status = path.stat()
        self.assertEqual((status.st_uid, status.st_gid), (NOBODY, NOBODY - 1))
        self.assertEqual(status.st_mode & 0o777, 0o660)

    def test_a_descriptor_is_written_as_the_shell_opened_it(self):
        (self.folder / "link").symlink_to("/dev/stdout")
        expected = "main;first 1\n"
        self.write("log", expected)
        with open(self.folder / "log", "ab") as log:
            for name, streams in {
                "/dev/fd/1": dict(stdout=log),
                "link": dict(stdout=log),
                "/dev/stderr": dict(stderr=log),
                f"/proc/self/fd/{log.fileno()}": dict(pass_fds=[log.fileno()]),
            }.items():
                command = [PROGRAM, "export", "--format=folded", "-o", name, "trace"]
                subprocess.run(command, cwd=self.folder, check=True, **streams)
                expected += self.export("folded", "trace")
                self.assertEqual(self.read("log").decode(), expected, name)
        self.assertEqual(self.file_names(), ["link", "log", "trace"])

    def test_a_descriptor_that_was_not_given_for_writing_is_refused(self):
        self.assert_refused(["print", "-H", "out", "-F", "/dev/fd/3", "trace"], "Bad file")
        with open(self.folder / "trace", "rb") as trace:
            self.assert_refused(["export", "-o", "/dev/stdin", "trace"], "Bad file", stdin=trace)

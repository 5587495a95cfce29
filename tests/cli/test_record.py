"""Recording real programs, with the installed heaptrack and without."""

import contextlib
import os
import signal
import struct
import subprocess
import time

from support import PROGRAM, ProgramTest, environment, heaptrack
from support.program import TIME_LIMIT

# It tells when its step happened, so no assertion depends on how fast the machine is.
STEPPING_PROGRAM = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
char *volatile block;
static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}
void step_up(void) { block = malloc(30000000); memset(block, 1, 30000000); }
static void idle(int rounds) { while (rounds--) { free(malloc(1)); usleep(1000); } }
int main(int count, char **words)
{
    double start = now();
    if (count > 1) { puts("ready"); fflush(stdout); for (;;) idle(1); }
    idle(500);
    double before = now();
    step_up();
    printf("%f %f\n", before - start, now() - start);
    idle(500);
    return 7;
}
"""

ENDING_PROGRAM = r"""
#include <signal.h>
#include <stdlib.h>
void *volatile block;
int main(int count, char **words)
{
    for (int i = 0; i < 2000; i++) block = malloc(100);
    if (count > 1) raise(SIGKILL);
    return 137;
}
"""


def wait_until(condition):
    deadline = time.monotonic() + TIME_LIMIT
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)


def child_of(pid):
    with open(f"/proc/{pid}/task/{pid}/children") as children:
        return int(children.read().split()[0])


def end_group(process):
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    process.stdout.close()


class RecordTest(ProgramTest):
    def record(self, *arguments, **options):
        return self.stackdive("record", "-o", "run", *arguments, **options)

    def start(self, *command):
        streams = dict(stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        process = subprocess.Popen(command, cwd=self.folder, start_new_session=True, **streams)
        self.addCleanup(end_group, process)
        return process

    def start_recording(self, *arguments):
        return self.start(PROGRAM, "record", "-o", "run", *arguments)

    def counters(self, *arguments):
        return {counter["name"]: counter for counter in self.summary(*arguments)["counters"]}

    def has_samples(self, count):
        path = self.folder / "run.counters"
        words = path.read_text().rpartition("\nlive ")[2].split() if path.exists() else []
        return bool(words) and words[0].isdigit() and int(words[0]) >= count


class Definitions(RecordTest):
    def value(self, content, definition):
        self.write("file", content)
        result = self.record("--counters-only", "--counter", definition, "true")
        self.assertEqual(result.status, 0, result.messages)
        return self.summary("run.counters")["counters"][0]["first"]

    def test_text_is_read_as_the_plugin_reads_it(self):
        for (field, kind), expected in {
            ("12kB", "int"): 12,
            ("3.9", "int"): 3,
            ("010", "int"): 8,
            ("08", "int"): 0,
            ("0x1f", "INT"): 31,
            ("010", "int_hex"): 16,
            ("ff", "uint_hex"): 255,
            ("-5", "uint"): 2**64 - 5,
            ("9" * 30, "int"): 2**63 - 1,
            ("-1.5e2x", "float"): -150,
            ("0.1", "double"): 0.1,
        }.items():
            with self.subTest(field):
                value = self.value(f"x\r\n  a   {field}", f"n:{kind}@file+R=1;col=1")
                self.assertEqual(value, expected)

    def test_a_line_is_found_by_its_key(self):
        status = "VmRSSPeak:\t1 kB\nVmRSS:\t   20 kB\nqueued=3\n"
        self.assertEqual(self.value(status, "file+k=VmRSS"), 20)
        self.assertEqual(self.value(status, "file+k=VmRSS;c=1;u=kB"), 20 * 1024)
        self.assertEqual(self.value(status, "n:file+k=queued"), 3)
        self.assertEqual(self.value(status, "n:file+l=1;s=:;c=1"), 20)

    def test_binary_fields_have_any_width_and_offset(self):
        cases = [("float", "f", 1.5), ("double", "d", -0.1)]
        for bits, code in (8, "b"), (16, "h"), (32, "i"), (64, "q"):
            cases += [(f"int{bits}", code, -3), (f"uint{bits}", code.upper(), 2**bits - 3)]
        for kind, code, number in cases:
            for offset in 0, 4093:
                with self.subTest(kind=kind, offset=offset):
                    content = b"x" * offset + struct.pack(f"={code}", number)
                    self.assertEqual(self.value(content, f"{kind}_bin@file+b={offset:#x}"), number)

    def test_a_difference_may_fall_below_zero(self):
        self.write("file", "100")
        self.record("--counters-only", "--counter", "n:uint@file+d", "sh", "-c", "echo 95 >file")
        self.assertEqual(self.counters("run.counters")["n"]["last"], -5)

    def test_the_name_may_be_given_with_its_extension(self):
        self.succeed("record", "--counters-only", "-o", "run.counters", "true")
        self.assertEqual(self.file_names(), ["run.counters"])

    def test_a_bad_definition_is_refused_before_the_program_starts(self):
        self.write("file", "abc 1\nThreads:\t1\n")
        for definition, phrase in {
            "n:int@file": "with the + even without options",
            "n:long@file+": "no type 'long'",
            "n:file+x=1": "option 'x=1'",
            "n:file+c=two": "needs a number",
            "n:file+": "'abc' is no number",
            "n:file+l=2": "no line 2",
            "n:file+l=1;c=1": "a tab is no blank",
            "n:file+k=VmRSS": "no line starts with VmRSS",
            "n:uint64_bin@file+b=12": "ends before byte 20",
            "n:absent+": "No such file",
            "n:/proc/{pid}/absent+": "No such file",
            "n:/dev/zero+": "larger than the limit",
        }.items():
            with self.subTest(definition):
                arguments = ["record", "--counters-only", "--counter", definition, "touch", "ran"]
                self.assert_refused(arguments, definition, phrase)
        self.assertEqual(self.file_names(), ["file"])

    def test_the_plugins_variables_and_the_presets_work(self):
        self.write("file", "5 6\n")
        settings = environment(
            SCOREP_METRIC_FILEPARSER_PLUGIN="a b:file+c=1;p,rss,threads",
            SCOREP_METRIC_FILEPARSER_PLUGIN_PERIOD="1000",
        )
        self.record("--counters-only", "sleep", "0.2", env=settings)
        counters = self.counters("run.counters")
        self.assertEqual((counters["a b"]["first"], counters["a b"]["runs"]), (6, 1))
        self.assertGreater(counters["a b"]["samples"], 4)
        self.assertEqual((counters["rss"]["unit"], counters["threads"]["max"]), ("bytes", 1))


class Running(RecordTest):
    def test_arguments_output_and_status_pass_through(self):
        for mode in ["--counters-only"], []:
            result = self.record(*mode, "sh", "-c", 'echo "$0"; exit 2', "$(touch ran); -o")
            self.assertEqual((result.status, result.text), (2, "$(touch ran); -o\n"))
            self.assertIn("wrote run.counters", result.messages.splitlines()[-1])
        self.assertNotIn("ran", self.file_names())

    def test_what_cannot_start_replaces_nothing(self):
        self.write("run.zst", "old")
        self.assert_refused(["record", "-o", "run", "./absent"], "cannot run ./absent")
        self.assert_refused(["record", "/bin/true"], "package heaptrack", env=environment(PATH="/no"))
        self.assert_refused(["record", "-o", "absent/run", "true"], "cannot write absent/run")
        self.assert_refused(["record"], "name either a program")
        self.assert_refused(["record", "-o", "-", "true"], "give a name for the files")
        self.assertEqual(self.file_names(), ["run.zst"])
        self.assertEqual((self.folder / "run.zst").read_text(), "old")

    def test_pid_is_the_programs_and_differences_are_from_the_start(self):
        self.write("file", "100")
        script = "sleep 0.2; echo $$; echo 130 >new; mv new file"
        definitions = "pid:/proc/{pid}/stat+,d:file+d"
        result = self.record("--counters-only", "--counter", definitions, "sh", "-c", script)
        counters = self.counters("run.counters")
        self.assertEqual((counters["pid"]["first"], counters["d"]["last"]), (int(result.text), 30))

    def test_a_file_of_the_program_is_still_read_after_an_exec(self):
        script = "sleep 0.2; exec sleep 0.4"
        counters = "uint_hex@/proc/{pid}/maps+,threads"
        self.record("--counters-only", "--counter", counters, "sh", "-c", script)
        maps, threads = self.summary("run.counters")["counters"]
        self.assertGreaterEqual(maps["samples"], threads["samples"] - 2)

    def test_a_signal_to_the_recorder_reaches_the_program(self):
        recorder = self.start_recording("--counters-only", "sleep", "100")
        wait_until(lambda: self.has_samples(1))
        recorder.terminate()
        self.assertEqual(recorder.wait(), 128 + signal.SIGTERM)
        self.assertEqual(self.summary("run.counters")["warnings"], [])

    def test_a_killed_keeper_leaves_a_file_that_opens(self):
        recorder = self.start_recording("--counters-only", "--period", "5ms", "sleep", "100")
        wait_until(lambda: self.has_samples(5))
        os.kill(child_of(recorder.pid), signal.SIGKILL)
        self.assertEqual(recorder.wait(), 2)
        summary = self.summary("run.counters")
        self.assertGreaterEqual(summary["counters"][0]["samples"], 5)
        self.assertIn("cut off", summary["warnings"][0])


class UnderHeaptrack(RecordTest):
    def setUp(self):
        super().setUp()
        self.write("step.c", STEPPING_PROGRAM)
        subprocess.run("cc -g -fno-builtin -o step step.c".split(), cwd=self.folder, check=True)

    def test_a_step_shows_in_heap_and_counter_within_two_periods(self):
        counter = "resident:/proc/{pid}/status+k=VmRSS;u=kB"
        result = self.record("--counter", counter, "--period", "200ms", "./step")
        self.assertEqual(result.status, 7, result.messages)
        start, end = map(float, result.text.split())
        for moment, has_stepped in (start - 0.4, False), (end + 0.4, True):
            query = "--at", f"{moment:.3f}", "run.zst"
            self.assertEqual(self.stacks(*query).get("main;step_up") == 30000000, has_stepped)
            self.assertEqual(self.counters(*query)["resident"]["max"] > 30000000, has_stepped)

    def test_an_interrupt_leaves_a_readable_trace(self):
        recorder = self.start_recording("./step", "forever")
        wait_until(lambda: "idle" in self.stackdive("--metric", "allocations", "run.zst").text)
        os.killpg(recorder.pid, signal.SIGINT)
        self.assertEqual(recorder.wait(), 128 + signal.SIGINT)
        self.assertGreater(self.totals("run.zst")["allocations"], 0)

    def test_only_death_by_a_signal_marks_the_trace(self):
        self.write("end.c", ENDING_PROGRAM)
        subprocess.run(["cc", "-o", "end", "end.c"], cwd=self.folder, check=True)
        warning = "died of signal 9 (Killed), so its last events are missing"
        for arguments, has_died in ([], False), (["kill"], True):
            result = self.record("./end", *arguments)
            self.assertEqual((result.status, warning in result.messages), (137, has_died))
            result = self.stackdive("check", "--max=leaked=1GB", "run.zst")
            self.assertEqual((result.status, warning in result.messages), (2 * has_died, has_died))
        self.succeed("check", "--max=leaked=1GB", "--allow-incomplete", "run.zst")
        subprocess.run(["heaptrack_print", "run.zst"], cwd=self.folder, check=True, capture_output=True)

    def test_attaching_leaves_the_process_running(self):
        program = self.start("./step", "forever")
        program.stdout.readline()
        recorder = self.start_recording("-p", str(program.pid))
        wait_until(lambda: self.has_samples(3) or recorder.poll() is not None)
        if recorder.poll() is not None and os.geteuid() != 0:
            self.skipTest("this system does not let a user attach to a process")
        recorder.send_signal(signal.SIGINT)
        self.assertEqual((recorder.wait(), program.poll()), (0, None))
        self.assertGreater(self.stacks("--metric", "allocations", "run.zst")["main;idle"], 0)


class Keeping(RecordTest):
    def record_with(self, counter, *command):
        self.write("number", "1")
        return self.record("--counter", f"{counter}:int@number+", *(command or ["ls"]))

    def contents(self):
        return {name: (self.folder / name).read_bytes() for name in self.file_names()}

    def test_the_earlier_pair_is_kept_and_opens_together(self):
        self.record_with("first")
        (self.folder / "run.zst").chmod(0o600)
        self.record_with("second")
        result = self.record_with("third")
        self.assertIn("kept the earlier recording as run.zst.old", result.messages)
        self.assertIn("second", self.counters("run.zst.old"))
        self.assertIn("third", self.counters("run.zst"))
        self.assertEqual((self.folder / "run.zst").stat().st_mode & 0o777, 0o600)
        self.assertEqual(len(self.file_names()), 5)

    def test_the_first_reading_lies_within_even_the_shortest_trace(self):
        self.record_with("number")
        self.assertIn("\n0 0 1\n", (self.folder / "run.counters").read_text())

    def test_failed_recordings_leave_the_good_ones(self):
        self.record_with("first")
        self.record_with("second")
        good = self.contents()
        for _ in range(2):
            result = self.record_with("failed", "sh", "-c", "kill -9 $$")
            self.assertIn("run.zst is still the earlier one", result.messages)
            self.assertLessEqual(good.items(), self.contents().items())
            self.assertEqual(list(self.counters(result.messages.split()[-1])), ["failed"])

    def test_a_recording_that_cannot_step_aside_stays(self):
        self.write("run.zst", "earlier")
        (self.folder / "run.zst.old").mkdir()
        result = self.record_with("new")
        self.assertEqual((self.folder / "run.zst").read_text(), "earlier")
        self.assertIn("new", self.counters(result.messages.split()[-1].replace("counters", "zst")))


COUNTERS = """stackdive-counters 1
command ./app
counter uint bytes line rss
0 0 5
0 2000000 9
done 40 3000000
"""


class CounterFiles(RecordTest):
    def test_they_load_beside_their_trace_by_option_or_alone(self):
        self.write("run.zst", heaptrack("rss 1\n+8 main\n@5"))
        self.write("run.counters", COUNTERS)
        self.write("more", "\ufeff" + COUNTERS.replace("rss", "queue length").replace("\n", " \r\n"))
        counters = self.counters("--counters", "./run.counters", "--counters", "more", "run.zst")
        self.assertEqual(list(counters), ["rss", "rss (2)", "queue length"])
        alone = self.counters("run.counters")["rss"]
        self.assertEqual([alone[key] for key in ("samples", "runs", "first", "max")], [40, 2, 5, 9])

    def test_counters_of_another_run_or_version_stay_out(self):
        self.write("run.zst", heaptrack("+8 main"))
        self.write("run.counters", COUNTERS.replace("command", "alone\ncommand"))
        self.assertEqual(self.counters("run.zst"), {})
        self.write("run.counters", COUNTERS.replace("counters 1", "counters 2"))
        self.assertIn("run.counters is left out", self.summary("run.zst")["warnings"][0])
        self.assert_refused(["run.counters"], "version 2", "update stackdive")

    def test_a_file_cut_anywhere_opens_with_a_warning(self):
        for length in range(len("stackdive-counters 1\n"), COUNTERS.index("done") + 3, 3):
            self.assertTrue(self.summary(self.write("cut", COUNTERS[:length]))["warnings"])

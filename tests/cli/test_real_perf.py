"""Recordings by the real perf, where it is installed and the kernel lets it sample."""

import os
import shutil
import subprocess

from support import ProgramTest, environment

PROGRAM = r"""
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

static void grind(void)
{
    struct timespec used;
    do {
        for (volatile int i = 0; i < 1000000; i++)
            continue;
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    } while (used.tv_sec == 0 && used.tv_nsec < 30000000);
}

static void *belt(void *unused)
{
    prctl(PR_SET_NAME, "# io");
    grind();
    return unused;
}

int main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, belt, NULL);
    grind();
    pthread_join(thread, NULL);
    printf("%d", getpid());
}
"""


INLINING_PROGRAM = """static inline __attribute__((always_inline)) void turn(void)
{ for (volatile int i = 0; i < 30000000; i++) continue; }
void grind(void) {
    turn();
}
int main(void) {
    grind();
    return 0;
}
"""


class RealPerf(ProgramTest):
    def setUp(self):
        super().setUp()
        if not shutil.which("perf"):
            self.skipTest("perf is not installed")
        compiler = ["cc", "-g", "-O0", "-pthread", "-o", "mill", self.write("mill.c", PROGRAM)]
        subprocess.run(compiler, cwd=self.folder, check=True)

    def perf(self, *arguments):
        return subprocess.run(
            ["perf", *arguments],
            stdin=subprocess.DEVNULL,
            cwd=self.folder,
            env=environment(HOME=str(self.folder), PERF_CONFIG=os.devnull),
            capture_output=True,
            text=True,
        )

    def record(self, *options, event="cpu-clock:u", build_ids=False):
        """Returns the id of the process."""
        options = "-o", "perf.data", "-N" if build_ids else "-B", "--no-bpf-event", "-e", event, *options
        result = self.perf("record", *options, "./mill")
        if result.returncode != 0:
            self.skipTest(f"perf cannot record here: {result.stderr[:200]}")
        return result.stdout

    def script(self, *options):
        result = self.perf("script", "-i", "perf.data", *options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return self.write("perf.txt", result.stdout)

    def assert_whole(self, path):
        """It has each sample that perf lists, with callers above the functions that they call."""
        count = len(self.perf("script", "-i", "perf.data", "-F", "tid").stdout.split())
        stacks = self.stacks("--metric=cpu-clock:u-samples", path)
        self.assertEqual(sum(stacks.values()), count)
        for ending in "main;grind", "belt;grind":
            self.assertTrue(any(stack.endswith(ending) for stack in stacks), stacks)

    def test_source_lines_come_from_the_same_build(self):
        self.require("libdw")
        compiler = ["cc", "-g", "-o", "mill", self.write("mill.c", INLINING_PROGRAM)]
        leaf = "grind (mill.c:4);turn (mill.c:2)"
        chain = "main (mill.c:7);" + leaf
        for linking, options, ending in (
            ("-pie", ["-g"], chain),
            ("-pie", ["-F", "200", "--call-graph=dwarf"], chain),
            ("-no-pie", [], leaf),
        ):
            with self.subTest(options):
                subprocess.run([*compiler, linking], cwd=self.folder, check=True)
                self.record(*options, build_ids=True)
                stacks = self.stacks("--symbolize", "--group=line", "perf.data")
                self.assertTrue(max(stacks, key=stacks.get).endswith(ending), stacks)

        subprocess.run(["objcopy", "--only-keep-debug", "mill", "kept.dbg"], cwd=self.folder, check=True)
        self.write("mill.c", "\n" + INLINING_PROGRAM)
        subprocess.run([*compiler, "-no-pie"], cwd=self.folder, check=True)
        self.assertNotIn("mill.c", self.export("folded", "--symbolize", "--group=line", "perf.data"))
        self.assertIn("turn (mill.c:2)", self.export("folded", "--symbols=.", "--group=line", "perf.data"))

    def test_without_a_build_id_a_rebuilt_or_stripped_program_is_reported(self):
        self.record("-g")
        self.assertIn("grind", self.export("folded", "perf.data"))
        os.utime(self.folder / "mill", (4e9, 4e9))
        self.assertNotIn("grind", self.export("folded", "perf.data"))
        self.assertIn("mill is newer than the recording", str(self.summary("perf.data")["warnings"]))

        subprocess.run(["strip", "mill"], cwd=self.folder, check=True)
        self.record("-g")
        self.assertIn("mill lacks names", self.succeed("summary", "perf.data").text)

    def test_process_ids_and_threads(self):
        process = self.record("-g")
        self.assert_whole("perf.data")
        self.assertEqual(self.stacks("--threads", process, "perf.data"), self.stacks("perf.data"))
        belt = self.stacks("--threads=/# io/", "perf.data")
        self.assertTrue(any(stack.endswith("belt;grind") for stack in belt), belt)

    def test_the_users_settings_change_nothing(self):
        self.record("-g")
        expected = self.export("folded", "perf.data")
        settings = self.write(".perfconfig", "[call-graph]\n\torder = caller\n")
        for variable in {"HOME": str(self.folder)}, {"PERF_CONFIG": settings}:
            result = self.succeed(
                "export", "--format=folded", "perf.data", env=environment(**variable)
            )
            self.assertEqual(result.text, expected)

    def test_symbols_come_from_the_users_cache_of_binaries(self):
        self.record("-g", "--buildid-mmap")
        self.perf("--buildid-dir", str(self.folder / "my cache"), "buildid-cache", "--add", "mill")
        shutil.rmtree(self.folder / ".debug", ignore_errors=True)
        (self.folder / "mill").unlink()
        settings = self.write("settings", f"[buildid]\n\tdir = {self.folder}/my cache\n")
        for path, has_symbols in (os.devnull, False), (settings, True):
            variables = environment(HOME=str(self.folder), PERF_CONFIG=path)
            result = self.succeed("export", "--format=folded", "perf.data", env=variables)
            self.assertEqual("main;grind" in result.text, has_symbols)

    def test_the_folder_of_a_recording_by_several_threads(self):
        self.record("-g", "--threads")
        for path in "perf.data", "perf.data/", "perf.data/data":
            self.assert_whole(path)

    def test_a_tracepoint_keeps_its_call_chain(self):
        self.record("-g", event="syscalls:sys_enter_prctl")
        [stack] = self.stacks("perf.data")
        self.assertRegex(stack, r"start_thread;.*prctl")

    def test_other_fields_and_times_change_nothing(self):
        for chains in ["-g"], []:
            self.record(*chains, "-F999", "-d", "-W", "--sample-cpu", "-kmono")
            expected = self.stacks("perf.data")
            whole = self.summary("perf.data")
            for options in (
                ["-F+insn,+insnlen,+srccode"],
                ["-F+srcline,+insn", "--header"],
                ["-F+tod,+misc,+addr,+data_src,+weight,+flags"],
                ["--reltime", "--ns"],
                ["--deltatime", "--ns"],
                ["--deltatime", "--ns", "--show-task-events"],
            ):
                with self.subTest(chains + options):
                    summary = self.summary(self.script(*options))
                    self.assertEqual(summary["warnings"], [])
                    self.assertEqual(summary["tracks"], whole["tracks"])
                    self.assertAlmostEqual(summary["duration_ms"], whole["duration_ms"], delta=0.01)
                    self.assertEqual(self.stacks("perf.txt"), expected)

"""Recording with the installed jemalloc, which follows forks and an exec."""

import functools
import os
import re
import resource
import shutil
import signal
import socket
import struct
import subprocess
import tempfile
from pathlib import Path

from cli.test_record import RecordTest, wait_until
from support import environment

MB = 1 << 20

# A request is a letter: `l` leaks 24 MiB, and `q` ends the worker. The master ends with them.
SERVER = r"""
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>
void *volatile block;
void leak_in_request(void) { for (int i = 0; i < 24; i++) block = malloc(1 << 20); }
void leak_before_exec(void) { for (int i = 0; i < 96; i++) block = malloc(1 << 20); }
void serve(int listener)
{
    if (getuid() == 0 && setuid(65534) != 0) perror("setuid");
    if (chdir("/") != 0) exit(1);
    for (char request = 0; request != 'q';) {
        int client = accept(listener, NULL, NULL);
        while (read(client, &request, 1) == 1 && request == 'l') {
            leak_in_request();
            if (write(client, "!", 1) != 1) exit(1);
        }
        close(client);
    }
    exit(0);
}
int main(int count, char **words)
{
    if (count > 1 && *words[1] == 'x') {
        leak_before_exec();
        while (access("go", F_OK) != 0) usleep(1000);
        execl(*words, *words, "once", NULL);
    }
    if (count > 1 && *words[1] == 'o') { leak_in_request(); return 0; }
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    struct sockaddr_un address = { AF_UNIX, "socket" };
    if (bind(listener, (void *)&address, sizeof address) != 0 || listen(listener, 2) != 0) return 1;
    for (int i = 0; i < 2; i++) if (fork() == 0) serve(listener);
    puts("ready");
    fflush(stdout);
    while (count == 1 && wait(NULL) > 0) continue;
    return 7;
}
"""

# The worker leaks some MiB, lives on for a moment, and ends as it is told.
SHORT_LIFE = r"""
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
void *volatile block;
int main(int count, char **words)
{
    block = malloc(1 << 20);
    if (fork() != 0) return *words[2] != 'd' && wait(NULL) < 0;
    for (int i = atoi(words[1]); i > 0; i--) block = malloc(1 << 20);
    sleep(1);
    if (*words[2] == 'k' || *words[2] == 'd') raise(SIGKILL);
    if (*words[2] == '_') _exit(0);
    return 0;
}
"""


@functools.cache
def compiled(source):
    with tempfile.TemporaryDirectory() as folder:
        command = ["cc", "-g", "-Wl,--build-id", "-o", "app", "-xc", "-"]
        subprocess.run(command, input=source.encode(), cwd=folder, check=True)
        return Path(folder, "app").read_bytes()


class Sampled(RecordTest):
    def build(self, source=SERVER):
        (self.folder / self.write("app", compiled(source))).chmod(0o755)

    def serve(self, *arguments):
        self.build()
        self.recorder = self.start_recording("--sampled", *arguments)
        self.assertEqual(self.recorder.stdout.readline(), b"ready\n")
        self.workers = [socket.socket(socket.AF_UNIX) for _ in range(2)]
        for worker in self.workers:
            self.addCleanup(worker.close)
            worker.connect(str(self.folder / "socket"))

    def leak_in_each(self):
        for worker in self.workers:
            worker.send(b"l")
            self.assertEqual(worker.recv(1), b"!")

    def end_workers(self):
        for worker in self.workers:
            worker.send(b"q")

    def held_by(self, function, *arguments):
        """In MiB. Blocks of that size are nearly always sampled."""
        self.require("libdw")
        stacks = self.stacks(*arguments)
        return sum(amount for stack, amount in stacks.items() if function in stack) / MB

    def check(self):
        return self.stackdive("check", "--no-symbolize", "--max=inuse_space=1GB", "run")

    def is_finished(self):
        notes = self.folder / "run/run.notes"
        return notes.exists() and notes.read_text().endswith(" end\n")

    def test_workers_that_change_user_and_directory_are_one_trace(self):
        self.serve("./app")
        self.leak_in_each()
        self.leak_in_each()
        self.end_workers()
        self.assertEqual(self.recorder.wait(), 7)
        self.assertIn("of 3 processes", self.succeed("summary", "run").text)
        self.assertEqual(list(self.counters("run")), ["rss", "threads"])
        self.assertAlmostEqual(self.held_by("serve;leak_in_request", "run"), 96, delta=4)

    def test_a_daemon_is_recorded_to_its_end_after_a_hang_up(self):
        self.serve("./app", "daemon")
        self.recorder.kill()
        self.recorder.wait()
        counters = self.folder / "run/run.counters"
        wait_until(lambda: counters.exists() and "\n0 " in counters.read_text())
        self.leak_in_each()
        self.end_workers()
        wait_until(self.is_finished)
        self.assertAlmostEqual(self.held_by("leak_in_request", "run"), 48, delta=3)
        self.assertEqual(list(self.counters("run")), ["rss", "threads"])

    def test_dumps_are_discarded_after_the_duration_and_nothing_stays_behind(self):
        self.serve("--duration", "1ms", "./app")
        self.assertEqual(self.recorder.wait(), 0)
        self.leak_in_each()
        credentials = self.workers[0].getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
        settings = Path(f"/proc/{struct.unpack('3i', credentials)[0]}/environ").read_bytes()
        spool = Path(os.fsdecode(re.search(rb"prof_prefix:([^\0]*)", settings)[1])).parent
        wait_until(lambda: os.listdir(spool) == [])
        self.end_workers()
        wait_until(lambda: not spool.parent.exists())
        self.assertEqual(list(self.folder.glob("run/*.heap")), [])

    def test_a_folder_that_cannot_be_written_leaves_the_program_well(self):
        self.serve("./app")
        wait_until((self.folder / "run/run.counters").exists)
        shutil.rmtree(self.folder / "run")
        self.leak_in_each()
        self.leak_in_each()
        self.end_workers()
        self.assertEqual(self.recorder.wait(), 2)

    def test_an_exec_replaces_the_heap_and_a_copy_keeps_times_and_builds(self):
        self.build()
        recorder = self.start_recording("--sampled", "./app", "x")
        wait_until(lambda: list(self.folder.glob("run/*.heap")))
        self.assertEqual(self.check().status, 2)
        self.write("go", "")
        self.assertEqual(recorder.wait(), 0)
        self.assertEqual(self.check().status, 0)
        self.assertAlmostEqual(self.held_by("leak_in_request", "run"), 24, delta=2)
        self.assertEqual(self.held_by("leak_before_exec", "run"), 0)
        dumps = sorted(self.folder.glob("run/*.heap"), key=lambda path: int(path.name.split(".")[2]))
        self.assertGreater(self.held_by("before_exec", dumps[0]), 4)

        shutil.copytree(self.folder / "run", self.folder / "copy")
        for path in (self.folder / "copy").iterdir():
            os.utime(path, (1e9, 1e9))
        own, copied = self.summary("run"), self.summary("copy")
        for key in "duration_ms", "counters", "warnings":
            self.assertEqual(copied[key], own[key])
        self.assertAlmostEqual(self.held_by("leak_in_request", "copy"), 24, delta=2)

        # The same code at the same addresses: only the build id tells it apart.
        self.build(SERVER.replace("leak_in_request", "leak_in_another"))
        os.utime(dumps[-1], (4e9, 4e9))
        self.assertEqual(self.held_by("leak_in_another", dumps[-1]), 0)

    def test_a_fatal_signal_keeps_check_from_passing(self):
        self.build()
        result = self.record("--sampled", "sh", "-c", "./app once; kill -9 $$")
        self.assertEqual(result.status, 128 + signal.SIGKILL)
        result = self.check()
        self.assertEqual(result.status, 2)
        self.assertIn("died of signal 9", result.messages + result.text)

    def test_a_worker_that_ends_unseen_keeps_check_from_passing(self):
        self.build(SHORT_LIFE)
        for megabytes, ending, cause in (
            (1, "kill", "wrote no dump"),
            (1, "_exit", "wrote no dump"),
            (40, "kill", "ended by a signal or _exit"),
            (1, "daemon", "wrote no dump"),
            (1, "exit", None),
        ):
            with self.subTest(megabytes=megabytes, ending=ending):
                self.record("--sampled", "sh", "-c", f"(./app {megabytes} {ending}; true); true")
                result = self.check()
                self.assertEqual(result.status, 2 if cause else 0, result.messages)
                self.assertIn(cause or "ok", result.messages + result.text)

    def test_a_shell_may_end_unseen_but_a_large_program_may_not(self):
        self.build("#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\nint main(void) { memset(malloc(6 << 20), 1, 6 << 20); sleep(1); _exit(0); }")
        self.record("--sampled", "bash", "-c", "./app; true")
        self.assertIn("wrote no dump", self.check().messages)

        often = environment(MALLOC_CONF="lg_prof_interval:16,lg_prof_sample:10")
        self.record("--sampled", "sh", "-c", "i=0; while [ $i -lt 9000 ]; do i=$((i + 1)); done; sleep 0.3; true", env=often)
        self.assertTrue(list(self.folder.glob("run/*.i*.heap")))
        self.assertEqual(self.check().status, 0)

    def test_the_users_settings_survive(self):
        own = environment(MALLOC_CONF="lg_prof_sample:10,abort:true,", LD_PRELOAD="libz.so.1")
        result = self.record("--sampled", "printenv", "LD_PRELOAD", "MALLOC_CONF", env=own)
        self.assertRegex(result.text, r"\Alibjemalloc.*:libz.so.1\n.*abort:true,.*abort:false")
        self.assertIn("replaces its allocator", result.messages)
        self.assertIn("heap_v2/1024\n", next(self.folder.glob("run/*.heap")).read_text())

    def test_an_earlier_recording_steps_aside_and_other_files_are_never_touched(self):
        for _ in range(3):
            self.assertEqual(self.record("--sampled", "true").status, 0)
        self.assertEqual([len(list(self.folder.glob(f"{name}/*.heap"))) for name in self.file_names()], [1, 1])
        for name in "run.old", "run":
            self.write(f"{name}/mine", "")
            self.assert_refused(["record", "--sampled", "-o", "run/", "true"], f"{name} is in the way")

    def test_refusals(self):
        record = ["record", "--sampled"]
        self.assert_refused([*record, "-p", str(os.getpid())], "cannot attach")
        self.assert_refused([*record, "--children", "true"], "leave out --children")
        self.assert_refused([*record, "--counters-only", "true"], "--counters-only")
        self.assert_refused([*record, "-o", "no/where", "true"], "cannot write no/where")
        self.assert_refused([*record, "./absent"], "cannot run")
        limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (MB, MB))
        self.assert_refused([*record, "true"], "ulimit -f", preexec_fn=limit)
        self.assertEqual(self.file_names(), [])

        self.write("empty.c", "int nothing;")
        subprocess.run(["cc", "-shared", "-o", "libjemalloc.so.2", "empty.c"], cwd=self.folder, check=True)
        self.assert_refused([*record, "true"], "libjemalloc2", env=environment(LD_LIBRARY_PATH=str(self.folder)))

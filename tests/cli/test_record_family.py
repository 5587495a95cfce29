"""What heaptrack does not follow is told, and keeps `check` from passing."""

import os
import signal
import subprocess
import time

from cli.test_record import RecordTest, wait_until
from support.attaching import has_events
from support import environment

PROGRAM = r"""
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
void *volatile block;
int main(int count, char **words)
{
    char mode = words[1][0];
    if (mode == 'm' || mode == 'a') {
        if (mode == 'a' || fork() == 0) { puts("ready"); fflush(stdout); }
        else pause(); /* an idle master, as nginx has */
        for (;;) { free(block = malloc(1)); usleep(1000); }
    }
    if (mode == 'x') usleep(100000);
    for (int i = 0; i < 500; i++) block = malloc(100);
    if (mode == 'q') _exit(0);
    if (mode == 'c') { for (int i = 3; i < 99; i++) close(i); return usleep(900000); }
    if (mode == 'x') execlp("sleep", "sleep", "0.2", NULL);
    if (fork() == 0) {
        usleep(mode == 'h' ? 100000 : 300000);
        if (mode == 'h') execlp("sh", "sh", "-c", "true", NULL);
        _exit(0);
    }
    if (mode == 'h') usleep(250000); /* the helper is a zombie for a while */
    if (mode != 'd') { wait(NULL); usleep(100000); }
    return system("true");
}
"""


class Omissions(RecordTest):
    def build(self, *flags):
        self.write("app.c", PROGRAM)
        subprocess.run(["cc", *flags, "-o", "app", "app.c"], cwd=self.folder, check=True)

    def check(self, *files):
        return self.stackdive("check", "--max=leaked=1GB", *files)

    def test_workers_exec_and_exit_mark_the_trace_and_a_helper_does_not(self):
        self.build()
        for mode, warning in dict(worker="--children", daemon="--children", x="called exec", quit="_exit").items():
            with self.subTest(mode):
                self.assertIn(warning, self.record("./app", mode).messages)
                result = self.check("run.zst")
                self.assertEqual((result.status, warning in result.messages), (2, True))
        self.assertNotIn("warning", self.record("./app", "helper").messages)
        self.assertEqual(self.check("run.zst").status, 0)

    def test_a_bash_script_does_not_pass_for_the_program_that_it_starts(self):
        self.build()
        for line in "exec ./app helper", "./app helper; true":
            with self.subTest(line):
                self.write("script", f"#!/bin/bash\n{line}\n")
                (self.folder / "script").chmod(0o755)
                messages = self.record("./script").messages
                self.assertEqual(messages.count("warning"), 1, messages)
                result = self.check("run.zst")
                self.assertEqual(result.status, 2)
                self.assertIn("stackdive record -- PROGRAM", result.messages)

    def test_what_goes_past_heaptrack_marks_the_trace(self):
        jemalloc = "-Wl,--no-as-needed", "-l:libjemalloc.so.2"
        for call, libraries, cause in (
            ("new char[100]", jemalloc, "libjemalloc"),
            ("new (std::nothrow) char[100]", jemalloc, "libjemalloc"),
            ("malloc(100)", jemalloc, None),
            ("new char[100]", ("-lstdc++", *jemalloc), None),
            ("aligned_alloc(64, 128)", (), None),
        ):
            with self.subTest(call=call, libraries=libraries):
                self.write("app.cc", f"#include <new>\n#include <stdlib.h>\nvoid *volatile block;\nint main() {{ block = {call}; }}\n")
                subprocess.run(["c++", "-o", "app", "app.cc", *libraries], cwd=self.folder, check=True)
                messages = self.record("./app").messages
                self.assertEqual((self.check("run.zst").status, "not recorded" in messages), (2, True) if cause else (0, False))
                self.assertIn(cause or "", messages)

    def test_a_leak_by_memalign_passes_no_limit(self):
        self.write("app.c", "#include <malloc.h>\nvoid *volatile block;\nint main(void) { block = malloc(1); block = memalign(64, 9000000); }\n")
        subprocess.run(["cc", "-o", "app", "app.c"], cwd=self.folder, check=True)
        self.record("./app")
        self.assertNotEqual(self.stackdive("check", "--max=leaked=1MB", "run.zst").status, 0)

    def test_closing_every_descriptor_marks_the_trace(self):
        self.build()
        self.assertIn("closed heaptrack's descriptor", self.record("./app", "close").messages)
        self.assertEqual(self.check("run.zst").status, 2)

    def test_a_launcher_is_moved_before_record(self):
        self.assertIn("nice -n 5 stackdive record -- true", self.record("--", "nice", "-n", "5", "true").messages)

    def test_a_sanitized_program_is_refused(self):
        self.build("-fsanitize=address")
        self.assertIn("built with ASan", self.record("./app", "quit").messages)
        (self.folder / "earlier" / "app").mkdir(parents=True)
        behind_a_folder = environment(PATH=f"{self.folder}/earlier:{self.folder}:{os.environ['PATH']}")
        self.assertIn("built with ASan", self.record("app", "quit", env=behind_a_folder).messages)

    def test_a_master_is_whole_only_with_its_workers(self):
        self.build()
        master = self.start("./app", "master")
        master.stdout.readline()
        result = self.record("-p", str(master.pid), "--children", "--duration", "300ms")
        if "ptrace_scope" in result.messages:
            self.skipTest("this system does not let a user attach to a process")
        files = [path.name for path in self.folder.glob("run*.zst")]
        self.assertEqual((len(files), self.check(*files).status), (2, 0))
        alone = self.check(f"run.{master.pid}.zst")
        self.assertEqual((alone.status, "open all their files" in alone.messages), (2, True))

    def test_an_attached_process_that_is_killed_leaves_an_incomplete_trace(self):
        self.build()
        app = self.start("./app", "alone")
        app.stdout.readline()
        recorder = self.start_recording("-p", str(app.pid))
        wait_until(lambda: has_events(self.folder / "run.zst") or recorder.poll() is not None)
        if recorder.poll() == 2 and os.geteuid() != 0:
            self.skipTest("this system does not let a user attach to a process")
        app.send_signal(signal.SIGSTOP)
        time.sleep(0.6)  # as a quiet program is silent for a while before its end
        app.kill()
        recorder.wait()
        result = self.check("run.zst")
        self.assertEqual((result.status, "without heaptrack's last events" in result.messages), (2, True))

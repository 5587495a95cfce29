"""Attaching to a running program and detaching leave it unharmed, or are refused with the cause."""

import os
import shutil
from pathlib import Path

from support import PROGRAM, ProgramTest, attaching, environment

YAMA = Path("/proc/sys/kernel/yama/ptrace_scope")


class Attaching(ProgramTest):
    def setUp(self):
        super().setUp()
        if os.geteuid() != 0 and YAMA.exists() and YAMA.read_text().strip() != "0":
            self.skipTest("this system does not let a user attach to a process")

    def start(self, flags, *arguments, source=attaching.SOURCE):
        attaching.build(self.folder / "program", *flags, source=source)
        program = attaching.start(self.folder / "program", *arguments)
        self.addCleanup(program.communicate)
        self.addCleanup(program.kill)
        self.assertTrue(attaching.answers(program))
        return program

    def fork(self, program):
        program.stdin.write(b"f")
        return int(program.stdout.readline())

    def assert_round(self, program, pid=None, **options):
        status, messages = attaching.record_round(pid or program.pid, self.folder / "run.zst", **options)
        self.assertEqual(status, 0, messages)
        self.assertTrue(attaching.answers(program), program.poll())
        stacks = self.stacks("--metric", "allocations", "run.zst")
        self.assertTrue(any("churn" in stack for stack in stacks), stacks)

    def assert_spared(self, program, *phrases, **options):
        self.assert_refused(["record", "-o", "other", "-p", str(program.pid)], *phrases, **options)
        self.assertTrue(attaching.answers(program))

    def test_busy_and_waiting_threads_go_on_round_after_round(self):
        program = self.start([], "threads")
        self.assert_round(program)
        self.assert_round(program)

    def test_a_stub_for_malloc_is_recorded_once_at_a_time_and_so_is_its_later_fork(self):
        program = self.start(["-fno-pie", "-no-pie"])
        self.assert_round(program, meanwhile=lambda: self.assert_spared(program, "already being"))
        self.assert_round(program, self.fork(program))

    def test_a_fork_of_a_recorded_program_is_refused(self):
        attaching.build(self.folder / "program")
        recorder = attaching.start(PROGRAM, "record", "-o", self.folder / "run", self.folder / "program")
        self.addCleanup(recorder.communicate)
        pid = self.fork(recorder)
        self.assert_refused(["record", "-o", "other", "-p", str(pid)], "forked from")
        self.assertTrue(attaching.answers(recorder))

    def test_a_static_program_is_refused(self):
        self.assert_spared(self.start(["-static"]), "linked statically")

    def test_a_program_with_its_own_allocator_is_refused(self):
        own = "void *__libc_malloc(size_t); void *malloc(size_t n) { return __libc_malloc(n); }"
        self.assert_spared(self.start([], source=attaching.SOURCE + own), "allocator", "linked in")

    def test_the_debuggers_own_error_is_told(self):
        self.write("gdb", "#!/bin/sh\necho 'libpython is missing' >&2\nexit 127\n")
        (self.folder / "gdb").chmod(0o755)
        settings = environment(PATH=f"{self.folder}:{os.environ['PATH']}")
        self.assert_spared(self.start([]), "libpython is missing", env=settings)


class Wrappers(ProgramTest):
    def test_heaptrack_is_found_behind_a_wrapper(self):
        self.write("heaptrack", f'#!/bin/sh\nexec -a "$0" "{shutil.which("heaptrack")}" "$@"\n')
        (self.folder / "heaptrack").chmod(0o755)
        settings = environment(PATH=str(self.folder))
        self.succeed("record", "-o", "run", shutil.which("ls"), env=settings)
        self.assertTrue(attaching.has_events(self.folder / "run.zst"))

"""A program that notices harm, and one round of attaching to it."""

import signal
import subprocess
import time

from support.program import PROGRAM, TIME_LIMIT

# With an argument, two threads do nothing but allocate while three others wait in system calls;
# without, one thread does both. It answers each byte of input once every busy thread has moved on.
# Given an f, the single thread forks and leaves the work to its child, which tells its id.
# Taking malloc's address gives a build that is not position-independent a stub for it.
SOURCE = r"""
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
void *(*volatile allocate)(size_t);
volatile long turns[2];
void churn(void) { void *volatile block = malloc(5000); free(block); }
void *work(void *count) { for (;; ++*(volatile long *)count) churn(); }
void *doze(void *unused) { nanosleep(&(struct timespec){ 9999 }, NULL); _exit(3); }
void *listen_to(void *unused)
{
    struct epoll_event event;
    epoll_wait(epoll_create(1), &event, 1, -1);
    _exit(4);
}
int main(int count, char **words)
{
    allocate = malloc;
    pthread_t thread;
    char byte;
    if (count == 1) {
        struct epoll_event event = { EPOLLIN };
        int set = epoll_create(1);
        epoll_ctl(set, EPOLL_CTL_ADD, 0, &event);
        for (int ready; (ready = epoll_wait(set, &event, 1, 5)) >= 0;) {
            for (int i = 0; i < 50; i++) churn();
            if (!ready) continue;
            if (read(0, &byte, 1) != 1) break;
            if (byte == 'f' && fork() != 0) return wait(NULL) < 0;
            dprintf(1, byte == 'f' ? "%d\n" : "?", getpid());
        }
        return 5;
    }
    for (int i = 0; i < 2; i++) pthread_create(&thread, NULL, work, (void *)&turns[i]);
    pthread_create(&thread, NULL, doze, NULL);
    pthread_create(&thread, NULL, listen_to, NULL);
    while (read(0, &byte, 1) == 1) {
        for (int i = 0; i < 2; i++)
            for (long before = turns[i]; turns[i] == before;) usleep(100);
        if (write(1, &byte, 1) != 1) break;
    }
    return 6;
}
"""


def build(path, *flags, source=SOURCE):
    command = ["cc", "-x", "c", "-w", "-pthread", *flags, "-o", path, "-"]
    subprocess.run(command, input=source.encode(), check=True)


def start(*command):
    streams = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    return subprocess.Popen(command, bufsize=0, **streams)


def answers(program):
    """Whether it is alive and all its threads run. An alarm ends the wait for a hung one."""
    former = signal.signal(signal.SIGALRM, lambda *_: program.kill())
    signal.alarm(TIME_LIMIT)
    try:
        return program.poll() is None and program.stdin.write(b"?") and program.stdout.read(1) == b"?"
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, former)


def has_events(trace):
    return b"\n+ " in subprocess.run(["zstd", "-dcq", trace], capture_output=True, check=False).stdout


def record_round(pid, trace, meanwhile=lambda: None):
    """Attaches, and detaches as on Ctrl-C once events have come. Gives the status and messages."""
    trace.unlink(missing_ok=True)
    command = [PROGRAM, "record", "--record-only", "-o", trace, "-p", str(pid)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as recorder:
        try:
            deadline = time.monotonic() + TIME_LIMIT
            while recorder.poll() is None and not has_events(trace):
                assert time.monotonic() < deadline, "no event came"
                time.sleep(0.05)
            meanwhile()
            recorder.send_signal(signal.SIGINT)
            messages = recorder.communicate(timeout=TIME_LIMIT)[1]
            return recorder.returncode, messages
        finally:
            recorder.kill()

#include "safe_point.h"

#include "../processes/process.h"

#include "base/array.h"
#include "base/progress.h"
#include "base/text.h"
#include "base/units.h"

#include <errno.h>
#include <linux/futex.h>
#include <poll.h>
#include <string.h>
#include <sys/syscall.h>

enum {
    SEARCH_SECONDS = 20,
    RUN_MILLISECONDS = 30,        /* between two looks */
    CONTENDED_LOCK = 2,           /* the value that the C library's locks wait on */
    RESTART_UNLESS_HANDLED = 514, /* the kernel's ERESTARTNOHAND */
};

/* System calls in which a program waits for work. Each can be made again if it gave EINTR. */
static const long WAITS[] = {
    SYS_read,         SYS_readv,         SYS_recvfrom,        SYS_recvmsg,         SYS_recvmmsg,
    SYS_write,        SYS_writev,        SYS_sendto,          SYS_sendmsg,         SYS_accept4,
    SYS_ppoll,        SYS_pselect6,      SYS_epoll_pwait,     SYS_wait4,           SYS_waitid,
    SYS_nanosleep,    SYS_rt_sigsuspend, SYS_clock_nanosleep, SYS_rt_sigtimedwait, SYS_io_getevents,
#ifdef __x86_64__
    SYS_accept,       SYS_poll,          SYS_select,          SYS_epoll_wait,      SYS_pause,
    SYS_semop,        SYS_semtimedop,    SYS_msgrcv,          SYS_flock,
#endif
#ifdef SYS_epoll_pwait2
    SYS_epoll_pwait2,
#endif
};

static const char *const C_LIBRARIES[] = { "libc.so", "libc-", "libpthread", "ld-musl", NULL };

static const char *const LOCKING_LIBRARIES[] = {
    "ld-linux",    "ld-2.",       "ld64.",       "libdl.",      "libheaptrack", "libunwind",
    "libgcc_s.so", "libjemalloc", "libtcmalloc", "libmimalloc", NULL,
};

/* Those of the C library that hold a lock around a wait or around the program's own code. */
static const char *const LOCKING_FUNCTIONS[] = {
    "malloc", "calloc", "realloc", "free", "memalign", "fork", "exit", "dl_", "dlopen", "dlclose",
};

/* Unlike most system calls, epoll_wait and a few others fail after a mere stop. */
char *safe_point_restart_command(void)
{
    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
#ifdef __x86_64__
    fprintf(out, "thread apply all -s -q set var $rax = $rax == -%d && (0", EINTR);
    for (size_t i = 0; i < COUNT_OF(WAITS); i++)
        fprintf(out, " || $orig_rax == %ld", WAITS[i]);
    fprintf(out, ") ? -%d : $rax", RESTART_UNLESS_HANDLED);
#else
    fputs("echo", out);
#endif
    return text_stream_close(&stream);
}

static bool is_waiting_for_work(pid_t thread)
{
    char *text = process_read_file(thread, "syscall");
    char *rest;
    long number = strtol(text, &rest, 10);
    bool has_number = rest != text;
    unsigned long arguments[3];
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        arguments[i] = strtoul(rest, &rest, 16);
    free(text);

    if (number == SYS_restart_syscall) /* a wait with a time limit, after an earlier stop */
        return true;
    if (number == SYS_futex) {
        int operation = (int)arguments[1] & FUTEX_CMD_MASK;
        return operation == FUTEX_WAIT_BITSET ||
               (operation == FUTEX_WAIT && arguments[2] != CONTENDED_LOCK);
    }
    for (size_t i = 0; has_number && i < COUNT_OF(WAITS); i++)
        if (number == WAITS[i])
            return true;
    return false;
}

/* A frame reads "#1  0x00007f31 in malloc () from /lib/libc.so.6". */
static struct span library_of(const char *frame)
{
    return span_of(strstr(frame, ") from ") ? text_base_name(frame) : "");
}

static bool may_hold_lock(const char *frame)
{
    /* A handler may have interrupted anything, and its stack may be small. */
    if (strstr(frame, "<signal handler called>") ||
        span_starts_with_any(library_of(frame), LOCKING_LIBRARIES))
        return true;
    if (span_starts_with_any(library_of(frame), C_LIBRARIES))
        for (size_t i = 0; i < COUNT_OF(LOCKING_FUNCTIONS); i++)
            if (span_contains(span_between(frame, strstr(frame, ") from ")), LOCKING_FUNCTIONS[i]))
                return true;
    return false;
}

/*
 * The C library's inner functions have no names, so a thread in there must be waiting for work. The
 * stack must also lead back to the C library: if not, frames are hidden or it is a small
 * coroutine's.
 */
static bool is_safe(pid_t thread, struct span backtrace)
{
    bool has_lock = false, has_own_code = false, starts_in_library = false, is_whole = false;
    for (struct span line; span_next_line(&backtrace, &line);) {
        if (!span_starts_with(line, "#"))
            continue;
        char *frame = span_copy(line);
        bool is_in_library = span_starts_with_any(library_of(frame), C_LIBRARIES);
        has_lock |= may_hold_lock(frame);
        starts_in_library |= is_in_library && !has_own_code;
        is_whole |= is_in_library && has_own_code;
        has_own_code |= !is_in_library;
        free(frame);
    }
    return !has_lock && is_whole && (!starts_in_library || is_waiting_for_work(thread));
}

/* The answer to `thread` names "(LWP 12)", or "process 12" where there is only one. */
static pid_t thread_in_answer(const struct debugger *debugger)
{
    const char *mark = strstr(debugger->answer, "LWP ");
    return mark ? (pid_t)strtol(mark + strlen("LWP "), NULL, 10) : debugger->process;
}

static bool select_safe_thread(struct debugger *debugger)
{
    if (!debugger_ask(debugger, "thread apply all -ascending -q output $_thread * -1"))
        return false;

    /* The signs keep the numbers apart. */
    char *numbers = span_copy(span_of(debugger->answer));
    bool is_found = false;
    char *rest = numbers;
    for (long number; !is_found && (number = -strtol(rest, &rest, 10)) > 0;) {
        if (!debugger_ask(debugger, "thread %ld", number))
            continue;
        pid_t thread = thread_in_answer(debugger);
        is_found =
            debugger_ask(debugger, "backtrace 1000") && is_safe(thread, span_of(debugger->answer));
    }
    free(numbers);
    return is_found;
}

bool safe_point_reach(struct debugger *debugger)
{
    int64_t deadline = clock_nanoseconds() + SEARCH_SECONDS * NANOSECONDS_PER_SECOND;
    while (debugger_attach(debugger)) {
        if (select_safe_thread(debugger))
            return true;
        if (!debugger_detach(debugger))
            return false;
        if (clock_nanoseconds() > deadline)
            return error_set(debugger->error,
                             "for %d s no thread was at a place where calling heaptrack is safe: "
                             "outside the allocator, the loader and signal handlers, on a stack "
                             "that gdb can follow. The process is unharmed. Try again, or start it "
                             "under stackdive record",
                             SEARCH_SECONDS);
        poll(NULL, 0, RUN_MILLISECONDS);
    }
    return false;
}

#include "jemalloc.h"

#include "io/launch.h"

#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define LIBRARY "libjemalloc.so.2"
#define PACKAGE "the package libjemalloc2 (apt install libjemalloc2; elsewhere jemalloc)"

/* A sample for each 128 KiB that are allocated, and a dump for each 8 MiB. The user may differ. */
#define DEFAULTS "lg_prof_sample:17,lg_prof_interval:23,prof_final:true"

/* With `abort`, a dump that cannot be written would end the program. */
#define MUSTS "prof:true,abort:false,abort_conf:false"

enum {
    ANSWER_LENGTH = 16 * 1024,
    LEAST_FILE_LIMIT = 64 * 1024 * 1024,
};

/* The loader finds the library, as it would for the program. One that the user preloads stays. */
static char *preload_setting(void)
{
    const char *others = getenv("LD_PRELOAD");
    if (!others || !*others)
        return string_copy("LD_PRELOAD=" LIBRARY);
    return string_format("LD_PRELOAD=%s%s", strstr(others, "libjemalloc") ? "" : LIBRARY ":",
                         others);
}

/* Of two options with one name, the later counts. */
string_list jemalloc_settings(const char *prefix)
{
    const char *variable = getenv("MALLOC_CONF");
    struct span own = span_of(variable ? variable : "");
    span_take_suffix(&own, ",");

    string_list settings = { 0 };
    ARRAY_PUSH(settings, preload_setting());
    string_list_format(&settings, "MALLOC_CONF=" DEFAULTS ",%.*s%s" MUSTS ",prof_prefix:%s",
                       (int)own.length, own.start, own.length > 0 ? "," : "", prefix);
    return settings;
}

/* Has jemalloc list its options as an idle program ends. */
static bool ask_library(char answer[static ANSWER_LENGTH], struct error *error)
{
    struct tool_streams streams = { -1, -1, memory_file(span_of(""), error) };
    string_list words = { 0 };
    string_list_add(&words, "/usr/bin/env");
    ARRAY_PUSH(words, preload_setting());
    string_list_add(&words, "MALLOC_CONF=prof:true,stats_print:true,stats_print_opts:mdablxe");
    string_list_add(&words, "/bin/true");

    pid_t probe;
    bool is_asked = streams.messages >= 0 && spawn_tool(&words, streams, &probe, error);
    if (is_asked) {
        wait_for_tool(probe, NULL);
        ssize_t length = pread(streams.messages, answer, ANSWER_LENGTH - 1, 0);
        answer[MAX(length, 0)] = '\0';
    }
    close(streams.messages);
    string_list_free(&words);
    return is_asked;
}

bool jemalloc_check(struct error *error)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < LEAST_FILE_LIMIT)
        return error_set(error,
                         "a dump above the limit on file sizes would kill the program. Raise "
                         "'ulimit -f' to %d MiB or more",
                         LEAST_FILE_LIMIT >> 20);

    char answer[ANSWER_LENGTH];
    if (!ask_library(answer, error))
        return false;
    if (strstr(answer, "opt.prof: true"))
        return true;
    if (strstr(answer, "<jemalloc>") || strstr(answer, "jemalloc statistics"))
        return error_set(error, "this jemalloc is built without its profiler. Install " PACKAGE
                                ", or name one built with --enable-prof in LD_PRELOAD");
    return error_set(error, "jemalloc cannot be loaded. Install " PACKAGE ", or name its " LIBRARY
                            " in LD_PRELOAD");
}

char *jemalloc_empty_dump(const char *dump)
{
    return string_format("%.*s\n  t*: 0: 0 [0: 0]\n\nMAPPED_LIBRARIES:\n", (int)strcspn(dump, "\n"),
                         dump);
}

/* It starts with `heap_v2/PERIOD` and `t*: BLOCKS: BYTES`. */
int64_t jemalloc_live_bytes(const char *dump)
{
    const char *slash = strchr(dump, '/');
    const char *whole = strstr(dump, "t*:");
    if (!slash || !whole)
        return 0;

    char *rest;
    double period = strtod(slash + 1, NULL);
    double blocks = strtod(whole + strlen("t*:"), &rest);
    double bytes = *rest == ':' ? strtod(rest + 1, NULL) : 0;
    double estimate = bytes / -expm1(-bytes / blocks / period);
    return estimate > 0 && estimate < 0x1p50 ? (int64_t)estimate : 0;
}

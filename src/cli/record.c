#include "attend.h"
#include "batch.h"
#include "record_live.h"

#include <limits.h>
#include <signal.h>
#include <unistd.h>

/* The fileparser plugin's own settings. */
#define PLUGIN_COUNTERS "SCOREP_METRIC_FILEPARSER_PLUGIN"
#define PLUGIN_PERIOD "SCOREP_METRIC_FILEPARSER_PLUGIN_PERIOD"

#define DEFAULT_PERIOD (100 * NANOSECONDS_PER_MILLISECOND)
#define SHORTEST_PERIOD (NANOSECONDS_PER_MILLISECOND / 10)
#define LONGEST_PERIOD (NANOSECONDS_PER_SECOND * 60 * 60 * 24)

static bool set_name(void *owner, const char *name, struct error *error)
{
    struct request *request = owner;
    request->record.name = name;
    return (*name && !text_equals(name, "-")) ||
           error_set(error, "give a name for the files, such as run1");
}

static bool add_process(void *field, const char *number, struct error *error)
{
    pid_list *processes = field;
    char *end;
    long pid = strtol(number, &end, 10);
    if (*end != '\0' || pid <= 0 || pid > INT_MAX)
        return error_set(error, "'%s' is no process id", number);
    ARRAY_PUSH(*processes, (pid_t)pid);
    return true;
}

static bool set_duration(void *field, const char *time, struct error *error)
{
    instant *duration = field;
    return (parse_amount(&UNIT_NANOSECONDS, span_of(time), duration) && *duration > 0) ||
           error_set(error, "give a time, such as 30s or 5min");
}

static bool add_counters(void *counters, const char *list, struct error *error)
{
    return definitions_parse(counters, list, error);
}

static bool set_period(void *field, const char *time, struct error *error)
{
    instant *period = field;
    return (parse_amount(&UNIT_NANOSECONDS, span_of(time), period) && *period >= SHORTEST_PERIOD &&
            *period <= LONGEST_PERIOD) ||
           error_set(error, "give a time from 0.1ms to 24h, such as 50ms");
}

/* In microseconds. As in the plugin, anything but a positive number means the default. */
static instant period_of_environment(void)
{
    const char *setting = getenv(PLUGIN_PERIOD);
    long long microseconds = setting ? strtoll(setting, NULL, 10) : 0;
    return microseconds < 1
               ? DEFAULT_PERIOD
               : CLAMP(microseconds, SHORTEST_PERIOD / 1000, LONGEST_PERIOD / 1000) * 1000;
}

static bool is_under_heaptrack(const struct record_options *options)
{
    return !options->is_counters_only && !options->is_sampled;
}

/* For when no --counter is given. heaptrack records the resident set size itself. */
static bool choose_counters(counter_definitions *counters, bool has_rss, struct error *error)
{
    const char *setting = getenv(PLUGIN_COUNTERS);
    if (setting && *setting)
        return definitions_parse(counters, setting, error) || error_prefix(error, PLUGIN_COUNTERS);
    return definitions_parse(counters, has_rss ? "threads" : "rss,threads", error);
}

static void explore_results(const struct request *request, const record_results *results)
{
    struct request with_files = *request;
    with_files.query = query_copy(&request->query);
    ARRAY_EACH (result, *results)
        if (result->trace_path || results->count == 1 || request->record.is_counters_only)
            string_list_add(&with_files.query.files,
                            result->trace_path ? result->trace_path : result->counters_path);

    struct error error;
    if (with_files.query.files.count > 0 && !explore_file(&with_files, NULL, &error))
        report("", error.message);
    query_free(&with_files.query);
}

/* Nobody is there to explore after a hang-up or a request to stop, nor behind a background job. */
static bool has_audience(int exit_status)
{
    bool was_told_to_stop = exit_status == 128 + SIGHUP || exit_status == 128 + SIGTERM;
    return !was_told_to_stop && isatty(STDOUT_FILENO) && tcgetpgrp(STDOUT_FILENO) == getpgrp();
}

static void present(const struct record_result *result, const struct record_options *options)
{
    if (result->is_left_running && options->command.count > 0) {
        char *text = string_format(
            "%s is still running, as process %ld%s", result->program, (long)result->process,
            is_under_heaptrack(options) ? "; heaptrack slows it until it ends" : "");
        report("", text);
        free(text);
    }
    if (result->former_path)
        report("kept the earlier recording as ", result->former_path);
    if (result->trace_path)
        report("wrote ", result->trace_path);
    if (!options->is_sampled || !result->trace_path)
        report("wrote ", result->counters_path);
}

/* Waits for the end, and says what came of it. False if the files could not be written. */
static bool conclude(struct attendance *attendance, struct recorder *recorder,
                     const struct record_options *options, enum exit_status *status,
                     struct error *error)
{
    attend(attendance, recorder, options);
    if (!recorder_wait(recorder, error))
        return false;
    ARRAY_EACH (result, *recorder_results(recorder)) {
        present(result, options);
        *status = (enum exit_status)result->exit_status;
    }
    *error->message = '\0';
    return true;
}

static enum exit_status record_then_explore(const struct request *request,
                                            struct record_options options, struct error *error)
{
    struct attendance attendance;
    options.signal_mask = &attendance.own_mask;
    struct recorder *recorder =
        attendance_begin(&attendance, error) ? recorder_start(&options, error) : NULL;
    if (recorder)
        attend_announce(recorder_results(recorder), &options);

    enum exit_status status = STATUS_UNUSABLE;
    bool is_recorded = recorder && conclude(&attendance, recorder, &options, &status, error);
    attendance_end(&attendance);
    if (is_recorded && !request->skips_explorer && !attendance.is_dismissed &&
        has_audience((int)status))
        explore_results(request, recorder_results(recorder));
    recorder_free(recorder);
    return status;
}

/* No signal is held back here: whatever ends this process, the keepers leave the programs well. */
static enum exit_status record_and_explore(const struct request *request,
                                           struct record_options options, struct error *error)
{
    char *output_path = record_live_output_path(&options);
    options.output_path = output_path;
    struct recorder *recorder =
        record_live_check(request, error) ? recorder_start(&options, error) : NULL;

    enum exit_status status = STATUS_UNUSABLE;
    if (recorder && record_live_explore(request, recorder, output_path)) {
        struct attendance attendance;
        if (attendance_begin(&attendance, error))
            conclude(&attendance, recorder, &options, &status, error);
        attendance_end(&attendance);
    } else if (recorder) {
        status = STATUS_SUCCESS;
    }
    recorder_free(recorder);
    free(output_path);
    return status;
}

static bool check_sampled(const struct record_options *options, struct error *error)
{
    if (options->attached.count > 0)
        return error_set(error, "--sampled cannot attach with -p, since a running process cannot "
                                "change its allocator. Start it anew with 'stackdive record "
                                "--sampled -- PROGRAM', or attach without --sampled");
    if (options->takes_children)
        return error_set(error, "--sampled follows every child by itself: leave out --children");
    return !options->is_counters_only ||
           error_set(error, "--sampled records the heap: leave out --counters-only");
}

static bool check_options(const struct record_options *options, struct error *error)
{
    if ((options->command.count > 0) == (options->attached.count > 0))
        return error_set(
            error,
            "name either a program, as in 'stackdive record -- ./app', or a process with -p");
    if (options->is_sampled)
        return check_sampled(options, error);
    if (options->name && !*text_base_name(options->name))
        return error_set(error, "--output: give a name for the files, such as run1");
    return !options->takes_children || options->attached.count > 0 ||
           error_set(error, "--children needs -p: start the program, and once it has forked its "
                            "workers run 'stackdive record --children -p PID'");
}

static enum exit_status run(const struct request *request, struct error *error)
{
    struct record_options options = request->record;
    if (!check_options(&options, error))
        return STATUS_UNUSABLE;
    options.stretches_period = options.is_sampled && options.period == 0 && !getenv(PLUGIN_PERIOD);
    if (options.period == 0)
        options.period = period_of_environment();

    counter_definitions defaults = { 0 };
    bool has_counters = options.counters.count > 0 ||
                        choose_counters(&defaults, is_under_heaptrack(&options), error);
    if (defaults.count > 0)
        options.counters = defaults;
    enum exit_status status = STATUS_UNUSABLE;
    if (has_counters)
        status = request->is_live ? record_and_explore(request, options, error)
                                  : record_then_explore(request, options, error);
    definitions_free(&defaults);
    return status;
}

static const struct example examples[] = {
    { "record -- ./app --port 80", "run under heaptrack, then explore the trace" },
    { "record --live -p 1234", "watch a running server's heap; q detaches" },
    { "record --sampled -o run1 -- nginx", "sample a forking server with jemalloc" },
    { "record -o run1 --counter cgroup,io -- ./app", "write run1.zst and run1.counters" },
    { "record -p 1234 --counter 'queue:int@/run/app.stats+k=queued'",
      "attach to a process until Ctrl-C, and poll a file of its own" },
    { 0 },
};

static const struct known_option options[] = {
    { "output", OPTION_PATH, "NAME", "write NAME.zst and NAME.counters", .letter = 'o',
      .parse = set_name },
    { "pid", OPTION_TEXT, "PID", "attach to a running process; repeatable", .letter = 'p',
      REQUEST_FIELD(record.attached), .parse = add_process },
    { "live", OPTION_SWITCH, NULL, "explore while the program runs", REQUEST_FIELD(is_live) },
    { "sampled", OPTION_SWITCH, NULL, "sample with jemalloc into the folder NAME; follows forks",
      REQUEST_FIELD(record.is_sampled) },
    { "children", OPTION_SWITCH, NULL, "with -p: its forked workers too, as NAME.PID.zst",
      REQUEST_FIELD(record.takes_children) },
    { "duration", OPTION_TEXT, "TIME", "stop recording after that long; the program runs on",
      REQUEST_FIELD(record.duration), .parse = set_duration },
    { "counter", OPTION_TEXT, "SPEC", "rss, cgroup, io, threads or NAME:TYPE@PATH+OPTIONS",
      REQUEST_FIELD(record.counters), .parse = add_counters, .choices = counter_preset_names },
    { "period", OPTION_TEXT, "TIME", "between readings of the counters; 100ms by default",
      REQUEST_FIELD(record.period), .parse = set_period },
    { "counters-only", OPTION_SWITCH, NULL, "do without heaptrack",
      REQUEST_FIELD(record.is_counters_only) },
    { "record-only", OPTION_SWITCH, NULL, "do not open the explorer afterwards",
      REQUEST_FIELD(skips_explorer) },
    { .name = "" },
};

const struct command record_command = {
    .name = "record",
    .purpose = "record a program's heap, and counters beside it",
    .examples = examples,
    .options = options,
    .operands = "-- PROGRAM [ARGUMENT]...",
    .notes = "The options of 'stackdive help query' apply to the explorer that opens.\n"
             "The exit status is the program's, or 2 if it could not be recorded.\n"
             "See stackdive-record(1), and stackdive-counters(5) for the counters.\n",
    .takes_program = true,
    .opens_explorer = true,
    .run = run,
};

#include "folder.h"

#include "../counters/counters.h"
#include "io/folder.h"
#include "model/joining/combine.h"
#include "model/series/dump_series.h"
#include "names.h"
#include "readers/load.h"
#include "run_notes.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A dump that has not changed for this long is tried. */
#define SETTLING_TIME NANOSECONDS_PER_SECOND

enum {
    POLL_MICROSECONDS = 50 * 1000,
    REST_PER_WORK = 9, /* so that following takes at most a tenth of the time */
};

struct member {
    uint64_t seen;  /* its edition when it was last looked at */
    int64_t since;  /* when that was first seen */
    uint64_t tried; /* the edition that was last read */
    bool is_taken;  /* that edition is in the series */
};

struct dump_folder {
    const char *path;
    struct progress *progress;
    struct dump_series *series;
    struct string_table names; /* a name's id is its member's, and its position */
    ARRAY(struct member) members;
    growing_counters counters;
    int64_t latest_time; /* that a dump states */
    bool has_news;
};

static const struct reader *reader_of_name(const char *name)
{
    struct heap_moment ignored = { 0 };
    for (const struct reader *const *reader = all_readers; *reader; reader++)
        if (moment_of_name(*reader, name, &ignored))
            return *reader;
    return NULL;
}

bool dump_folder_takes(const char *name)
{
    return reader_of_name(name) != NULL;
}

const char *dump_folder_format(const char *path)
{
    string_list names = folder_list(path, "*");
    const struct reader *reader = NULL;
    for (size_t i = 0; i < names.count && !reader; i++)
        reader = reader_of_name(names.items[i]);
    string_list_free(&names);
    return reader ? reader->name : NULL;
}

static int64_t date_of(const struct stat *status)
{
    int64_t seconds = CLAMP(status->st_mtim.tv_sec, 0, COST_LIMIT / NANOSECONDS_PER_SECOND);
    return seconds * NANOSECONDS_PER_SECOND + status->st_mtim.tv_nsec;
}

/* Changes when the file does; 0 if there is no such regular file. */
static uint64_t edition_of(const char *path, int64_t *date)
{
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    *date = date_of(&status);
    return hash_mix((uint64_t)*date, (uint64_t)status.st_size) | 1;
}

static bool has_settled(struct member *member, uint64_t edition, int64_t date)
{
    int64_t now = clock_nanoseconds();
    if (member->seen != edition)
        member->since = now;
    member->seen = edition;
    return now - member->since >= SETTLING_TIME ||
           (time(NULL) - 1) * NANOSECONDS_PER_SECOND - date >= SETTLING_TIME;
}

/* Before the last visit, a dump with a fault is taken to be in the making, and is waited for. */
static bool visit_dump(struct dump_folder *folder, const char *path, bool is_last_visit,
                       struct error *error)
{
    string_id id = string_table_intern(&folder->names, span_of(path));
    ARRAY_EXTEND(folder->members, (size_t)id + 1, (struct member){ 0 });
    struct member *member = &folder->members.items[id];
    int64_t date;
    uint64_t edition = edition_of(path, &date);
    if (edition == 0 || (edition == member->tried && (member->is_taken || !is_last_visit)) ||
        (!is_last_visit && !has_settled(member, edition, date)))
        return true;

    struct error fault;
    struct trace *trace = trace_load(path, folder->progress, &fault);
    member->tried = edition;
    member->is_taken = trace && (is_last_visit || (!trace_subject(trace)->is_incomplete &&
                                                   edition_of(path, &date) == edition));
    if (member->is_taken) {
        folder->has_news = true;
        folder->latest_time = MAX(folder->latest_time, trace_subject(trace)->moment.time);
        return dump_series_add(folder->series, trace, id, error);
    }

    /* A recorder may have thinned it out meanwhile. */
    if (is_last_visit && edition_of(path, &date) != 0) {
        dump_series_miss(folder->series, fault.message);
        *error = fault; /* in case no other can be read */
    }
    trace_free(trace);
    return progress_check(folder->progress, error);
}

static string_list list_dumps(const char *folder)
{
    string_list all = folder_list_paths(folder, "*");
    string_list dumps = { 0 };
    ARRAY_EACH (path, all)
        if (dump_folder_takes(strrchr(*path, '/') + 1))
            string_list_add(&dumps, *path);
    string_list_free(&all);
    return dumps;
}

static bool visit_dumps(struct dump_folder *folder, bool is_last_visit, struct error *error)
{
    /* Each file announces itself when it is opened, so this stands in for those to come. */
    string_list paths = list_dumps(folder->path);
    uint64_t *sizes = NEW_ARRAY(uint64_t, paths.count);
    struct stat status;
    for (size_t i = 0; i < paths.count; i++) {
        if (is_last_visit && stat(paths.items[i], &status) == 0 && status.st_size > 0) {
            sizes[i] = (uint64_t)status.st_size;
            progress_expect_bytes(folder->progress, sizes[i]);
        }
    }

    bool goes_on = true;
    for (size_t i = 0; i < paths.count && goes_on; i++) {
        progress_withdraw_bytes(folder->progress, sizes[i]);
        goes_on = visit_dump(folder, paths.items[i], is_last_visit, error);
    }
    free(sizes);
    string_list_free(&paths);
    return goes_on;
}

/* The only such file in the folder, or else FOLDER.counters. The caller frees the path. */
static char *counters_path(const char *folder)
{
    struct span stem = span_of(folder);
    while (span_take_suffix(&stem, "/"))
        continue;
    string_list inside = folder_list(folder, "*.counters");
    char *path = inside.count == 1
                     ? string_format("%.*s/%s", (int)stem.length, stem.start, inside.items[0])
                     : string_format("%.*s.counters", (int)stem.length, stem.start);
    string_list_free(&inside);
    return path;
}

/* Counters span the run, so their length tells when it was, with their date or the notes. */
static struct trace *make_trace(struct dump_folder *folder, bool is_partial, struct error *error)
{
    struct series_setting setting = { .path = folder->path, .is_partial = is_partial };
    char *path = counters_path(folder->path);
    struct run_notes notes = run_notes_read(folder->path);
    struct trace *counters = NULL;
    struct error fault = { 0 };
    bool has_counters = edition_of(path, &setting.run.to) != 0;
    if (has_counters) {
        bool stands_alone;
        counters =
            is_partial ? growing_counters_read(&folder->counters, path, &stands_alone) : NULL;
        counters = counters ? counters : trace_load(path, NULL, &fault);
    }
    if (counters) {
        setting.run.from =
            notes.start > 0 ? notes.start : setting.run.to - trace_duration(counters);
        if (notes.start > 0)
            setting.run.to =
                MAX(notes.start + MIN(trace_duration(counters), COST_LIMIT - notes.start),
                    folder->latest_time);
        setting.command = trace_subject(counters)->command;
        error_format(&fault,
                     "by the files' dates, %s is of another run, or they were copied; "
                     "'cp -p' keeps dates",
                     path);
    } else {
        setting.run.to = 0;
    }

    struct trace *trace = dump_series_trace(folder->series, setting, error);
    bool is_placed = trace && counters && trace_subject(trace)->series.is_on_run;
    if (!is_placed)
        trace_free(counters);
    if (trace && has_counters && !(is_placed && trace_adopt_counters(trace, counters, &fault)) &&
        !is_partial)
        string_list_format(&trace->warnings, "the counters are left out: %s", fault.message);
    run_notes_hand_over(&notes, trace, is_partial);
    free(path);
    return trace;
}

static void publish(struct dump_folder *folder, struct trace_watcher *watcher)
{
    struct error reported_at_end;
    struct trace *trace = make_trace(folder, true, &reported_at_end);
    folder->has_news = false;
    if (trace) {
        watcher->is_asking = false;
        watcher->receive(watcher, trace);
    }
}

static bool follow(struct dump_folder *folder, struct trace_watcher *watcher, struct error *error)
{
    uint64_t counters_edition = 0;
    int64_t due = 0;
    while (watcher->follows && progress_check(folder->progress, error)) {
        int64_t start = clock_nanoseconds();
        if (start < due) {
            usleep(POLL_MICROSECONDS);
            continue;
        }
        if (!visit_dumps(folder, false, error))
            return false;

        int64_t date;
        char *path = counters_path(folder->path);
        uint64_t edition = edition_of(path, &date);
        free(path);
        folder->has_news |= edition != counters_edition;
        counters_edition = edition;
        if (folder->has_news && watcher->is_asking && !dump_series_is_empty(folder->series))
            publish(folder, watcher);

        int64_t end = clock_nanoseconds();
        due = end + MIN((end - start) * REST_PER_WORK, 2 * NANOSECONDS_PER_SECOND);
        usleep(POLL_MICROSECONDS);
    }
    return progress_check(folder->progress, error);
}

struct trace *dump_folder_load(const char *path, struct trace_watcher *watcher,
                               struct progress *progress, struct error *error)
{
    struct dump_folder folder = { .path = path,
                                  .progress = progress,
                                  .series = dump_series_new(false) };
    string_table_init(&folder.names);
    error_format(error,
                 "%s: it is a directory with no dumps and no profiler's database; "
                 "name the traces in it, or one of them as a base",
                 path);

    bool is_read = (!watcher || follow(&folder, watcher, error)) &&
                   visit_dumps(&folder, true, error) && !dump_series_is_empty(folder.series);
    struct trace *trace = is_read ? make_trace(&folder, false, error) : NULL;

    dump_series_free(folder.series);
    string_table_free(&folder.names);
    ARRAY_FREE(folder.members);
    growing_counters_free(&folder.counters);
    return trace;
}

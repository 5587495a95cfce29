/* Collecting snapshots. */
#include "state.h"

#include <fcntl.h>
#include <sys/stat.h>

enum {
    MOST_WARNINGS = 10 /* a fault that each of a thousand files has needs no thousand lines */
};

struct dump_series *dump_series_new(bool is_one_process)
{
    struct dump_series *series = NEW(struct dump_series);
    series->builder = builder_new("", NULL);
    series->is_one_process = is_one_process;
    return series;
}

static void dump_free(struct dump *dump)
{
    free(dump->path);
    ARRAY_FREE(dump->shares);
}

void dump_series_free(struct dump_series *series)
{
    if (!series)
        return;
    builder_abandon(series->builder);
    ARRAY_EACH (dump, series->dumps)
        dump_free(dump);
    ARRAY_FREE(series->dumps);
    id_map_free(&series->dump_of_position);
    id_map_free(&series->processes);
    id_map_free(&series->tracks);
    id_table_free(&series->mappings);
    id_table_free(&series->locations);
    string_list_free(&series->warnings);
    string_list_free(&series->misses);
    trace_free(series->latest);
    free(series);
}

bool dump_series_is_empty(const struct dump_series *series)
{
    return series->dumps.count == 0;
}

void dump_series_miss(struct dump_series *series, const char *message)
{
    if (series->misses.count < MOST_WARNINGS)
        string_list_add(&series->misses, message);
}

static bool check_fit(const struct dump_series *series, const struct trace *part,
                      struct error *error)
{
    const struct recording *recording = trace_subject(part);
    if (recording->logs.count > 0)
        return error_set(error, "%s follows a run over time, so it is no part of a series",
                         recording_name(recording));
    if (dump_series_is_empty(series))
        return true;

    const struct trace *known = builder_trace(series->builder);
    bool is_alike = false;
    ARRAY_EACH (metric, part->metrics) {
        metric_id id = trace_find_metric(known, metric->name);
        if (id == NO_ID)
            continue;
        const struct metric *other = &known->metrics.items[id];
        is_alike = other->kind == metric->kind && other->unit.decimals == metric->unit.decimals &&
                   text_equals(other->unit.name, metric->unit.name);
        if (!is_alike)
            break;
    }
    return is_alike ||
           error_set(error, "%s and %s measure different things, so they form no series",
                     series->dumps.items[0].path, recording_name(recording));
}

static int64_t nanoseconds_of(struct statx_timestamp date)
{
    bool is_sane = date.tv_sec > 0 && date.tv_sec < COST_LIMIT / NANOSECONDS_PER_SECOND;
    return is_sane ? date.tv_sec * NANOSECONDS_PER_SECOND + date.tv_nsec : 0;
}

static void read_dates(struct dump *dump)
{
    struct statx status;
    if (statx(AT_FDCWD, dump->path, 0, STATX_TYPE | STATX_MTIME | STATX_BTIME, &status) != 0 ||
        !S_ISREG(status.stx_mode))
        return;
    dump->modified = nanoseconds_of(status.stx_mtime);
    dump->created = status.stx_mask & STATX_BTIME ? nanoseconds_of(status.stx_btime) : 0;
    if (dump->created == 0)
        dump->created = dump->modified;
}

static void take_warnings(struct dump_series *series, const struct trace *part)
{
    ARRAY_EACH (warning, part->warnings)
        if (series->warnings.count < MOST_WARNINGS && !string_list_has(&series->warnings, *warning))
            string_list_add(&series->warnings, *warning);
}

/* Takes over the trace. */
static void keep_if_latest(struct dump_series *series, struct trace *part, uint32_t id)
{
    const struct dump *dump = &series->dumps.items[id];
    bool is_lone = series->processes.entries.count == 1;
    bool is_latest =
        is_lone && trace_subject(part)->objects && !dump->is_incomplete &&
        (!series->latest || dumps_compare(dump, &series->dumps.items[series->latest_dump]) >= 0);
    if (is_latest || !is_lone) {
        trace_free(series->latest);
        series->latest = is_latest ? part : NULL;
        series->latest_dump = id;
    }
    if (!is_latest)
        trace_free(part);
}

bool dump_series_add(struct dump_series *series, struct trace *trace, uint32_t position,
                     struct error *error)
{
    if (!check_fit(series, trace, error)) {
        trace_free(trace);
        return false;
    }

    const struct recording *recording = trace_subject(trace);
    struct dump dump = {
        .path = string_copy(recording->path),
        .moment = recording->moment,
        .process =
            id_map_row(&series->processes, series->is_one_process ? 0 : recording->moment.owner),
        .position = position,
        .is_incomplete = recording->is_incomplete,
    };
    read_dates(&dump);
    builder_take_traits(series->builder, trace);
    if (!series_absorb(series, trace, &dump, error)) {
        error_prepend(error, "%s", dump.path);
        dump_free(&dump);
        trace_free(trace);
        return false;
    }
    if (!dump.is_incomplete)
        take_warnings(series, trace);

    uint32_t id = id_map_row(&series->dump_of_position, position);
    ARRAY_EXTEND(series->dumps, (size_t)id + 1, (struct dump){ 0 });
    dump_free(&series->dumps.items[id]);
    series->dumps.items[id] = dump;
    keep_if_latest(series, trace, id);
    return true;
}

#include "import.h"

#include <inttypes.h>

enum {
    ROWS_PER_CANCEL_CHECK = 4096
};

/* In milliseconds; as nanoseconds it is still an instant. */
#define LONGEST_RUN 4e12

void scope_fail(const struct scope *scope, const char *format, ...)
{
    struct import *import = scope->import;
    if (import->has_failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *cause = string_vformat(format, arguments);
    va_end(arguments);
    error_format(import->error, "thread %u (%.100s): %s; copy or record the file again",
                 scope->track, profile_text(import->profile, scope->thread->name), cause);
    free(cause);
    import->has_failed = true;
}

bool import_goes_on(struct import *import, size_t row)
{
    if (!import->has_failed && row % ROWS_PER_CANCEL_CHECK == 0)
        import->has_failed = !progress_check(builder_progress(import->builder), import->error);
    return !import->has_failed;
}

int64_t import_amount(struct import *import, cell value)
{
    if (fabsl(value) < COST_LIMIT)
        return llrintl(value);
    builder_note_overflow(import->builder);
    return 0;
}

static double common_time(const struct profile *profile, const struct process *process,
                          const struct rows *rows, size_t row)
{
    double outermost_start = profile->processes.items[0]->start_time;
    double shift = process->start_time != 0 ? process->start_time - outermost_start : 0;
    return (double)column_get(&rows->time, row) + shift;
}

instant import_time(struct import *import, const struct process *process, const struct rows *rows,
                    size_t row)
{
    double time = common_time(import->profile, process, rows, row);
    if (isnan(time))
        return 0;

    double elapsed = time - import->origin;
    if (!(elapsed < LONGEST_RUN)) {
        error_format(import->error, "its times lie more than a century apart; record it again");
        import->has_failed = true;
        return 0;
    }

    instant since_start = llrint(elapsed * import->instants_per_unit);
    builder_extend(import->builder, since_start + 1);
    return since_start;
}

static void lower_origin(struct import *import, const struct process *process,
                         const struct rows *rows)
{
    for (size_t row = 0; row < rows->count; row++)
        import->origin = fmin(import->origin, common_time(import->profile, process, rows, row));
}

static void set_up_axis(struct import *import)
{
    const struct profile *profile = import->profile;
    import->origin = INFINITY;
    ARRAY_EACH (process, profile->processes) {
        ARRAY_EACH (thread, (*process)->threads) {
            lower_origin(import, *process, &thread->samples);
            lower_origin(import, *process, &thread->js_allocations);
            lower_origin(import, *process, &thread->native_allocations);
        }
        ARRAY_EACH (counter, (*process)->counters)
            lower_origin(import, *process, &counter->readings);
    }

    import->instants_per_unit = NANOSECONDS_PER_MILLISECOND;
    if (text_equals(profile_text(profile, profile->processes.items[0]->time_unit), "bytes")) {
        builder_set_axis(import->builder, UNIT_BYTES);
        import->instants_per_unit = 1;
        import->origin = fmin(import->origin, 0);
    }
}

/* A child process may list its executable without a name, which its parent then has. */
static void name_libraries(struct profile *profile)
{
    struct id_map name_of_build = { 0 };
    ARRAY_EACH (process, profile->processes) {
        ARRAY_EACH (library, (*process)->libraries) {
            text_id known = id_map_get(&name_of_build, library->debug_id);
            if (library->name == NO_STRING && known != NO_ID)
                library->name = known;
            else if (library->debug_id != NO_STRING)
                id_map_set(&name_of_build, library->debug_id, library->name);
        }
    }
    id_map_free(&name_of_build);
}

static int compare_starts(const void *left, const void *right)
{
    return COMPARE(((const struct library *)left)->start, ((const struct library *)right)->start);
}

/* Tables moved from the threads to the profile one by one, so each is looked for in both. */
static void import_threads(struct import *import, struct process *process, track_id *next_track)
{
    struct code_map shared_map = code_map_new(&process->shared);
    ARRAY_EACH (thread, process->threads) {
        struct code *own = &thread->code;
        struct code_map own_map = code_map_new(own);
        bool has_own_stacks = own->stacks.frame.count > 0;
        struct scope scope = {
            .import = import,
            .process = process,
            .thread = thread,
            .code = has_own_stacks ? own : &process->shared,
            .map = has_own_stacks ? &own_map : &shared_map,
            .strings = own->strings.count > 0 ? &own->strings : &process->shared.strings,
            .libraries = thread->libraries.count > 0 ? &thread->libraries : &process->libraries,
            .track = (*next_track)++,
        };
        import_samples(&scope);
        import_allocations(&scope);

        /* The trace grows as the profile shrinks. */
        code_map_free(&own_map);
        thread_free(thread);
    }
    code_map_free(&shared_map);
}

bool profile_import(struct profile *profile, struct builder *builder, struct error *error)
{
    struct import import = { .profile = profile, .builder = builder, .error = error };
    import.symbols = profile->is_gecko ? NULL : symbols_load(profile, builder);
    import.log = sample_log_new(builder);
    name_libraries(profile);
    set_up_axis(&import);
    import_tracks(&import);
    import_sample_metrics(&import);

    track_id next_track = 0;
    ARRAY_EACH (process, profile->processes) {
        if (profile->is_gecko)
            ARRAY_SORT((*process)->libraries, compare_starts);
        import_threads(&import, *process, &next_track);
        import_counters(&import, *process);
    }
    import_finish_heap(&import);
    sample_log_finish(import.log, builder, 0);

    if (import.loose_references > 0 && !profile->is_cut_off)
        builder_warn(builder, "the trace is damaged: some functions name a library or a source "
                              "file that it does not list, and are shown without");
    if (import.wrapped_cpu_deltas > 0)
        builder_warn(builder,
                     "the CPU time of %" PRIu64 " sample%s is left out: the recorder's count "
                     "wrapped around at 2^64",
                     import.wrapped_cpu_deltas, text_plural(import.wrapped_cpu_deltas));
    symbols_free(import.symbols);
    id_map_free(&import.track_of_thread);
    ARRAY_FREE(import.latest_site_of_stack);
    ARRAY_FREE(import.unmapped_stacks);
    return !import.has_failed;
}

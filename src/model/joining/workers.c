#include "model/recording_mark.h"
#include "steps.h"

#include <string.h>

static bool has_process(const struct signed_trace *parts, size_t count, bool is_base, long process)
{
    for (size_t i = 0; i < count; i++)
        ARRAY_EACH (track, parts[i].trace->tracks)
            if (parts[i].is_base == is_base && track->process == process)
                return true;
    return false;
}

static bool has_workers(const struct signed_trace *parts, size_t count, struct signed_trace master)
{
    const char *rest = trace_text(master.trace, master.trace->recordings.items[0].workers);
    for (char *end; *rest; rest = end) {
        long process = strtol(rest, &end, 10);
        if (end == rest || !has_process(parts, count, master.is_base, process))
            return false;
    }
    return true;
}

static void drop_warning(string_list *warnings)
{
    size_t kept = 0;
    ARRAY_EACH (warning, *warnings) {
        if (strcmp(*warning, WORKERS_WARNING) == 0)
            free(*warning);
        else
            warnings->items[kept++] = *warning;
    }
    warnings->count = kept;
}

void workers_match(const struct signed_trace *parts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct recording *recording = &parts[i].trace->recordings.items[0];
        if (recording->lacks_workers && has_workers(parts, count, parts[i])) {
            recording->lacks_workers = false;
            drop_warning(&parts[i].trace->warnings);
        }
    }
}

#include "model/resident.h"

/* Code, stacks and fragmentation account for a smaller gap. */
enum {
    SUSPICIOUS_FACTOR = 4,
    SUSPICIOUS_GAP = 50 * 1000 * 1000,
    SUSPICIOUS_GAP_OF_PYTHON = 25 * 1000 * 1000, /* whose pools are known to go unrecorded */
};

enum {
    RECORDER_BYTES_PER_STACK = 64, /* heaptrack keeps its tree of stacks in the traced process */
    LARGEST_POOLED_BYTES = 512,    /* of an object in Python's own pools */
    FEWEST_UNPOOLED_OBJECTS = 20 * 1000,
};

static int64_t heap_peak(const struct trace *trace)
{
    const struct metric *peak = &trace->metrics.items[trace_metric_of_kind(trace, METRIC_PEAK)];
    int64_t heap = 0;
    ARRAY_EACH (cost, peak->costs)
        heap += *cost;
    return heap;
}

static bool is_of_python(const struct trace *trace, const struct function *function)
{
    const char *module = text_base_name(trace_text(trace, function->module));
    return text_starts_with(module, "python") || text_starts_with(module, "libpython");
}

static bool runs_python(const struct trace *trace)
{
    ARRAY_EACH (function, trace->functions)
        if (is_of_python(trace, function))
            return true;
    return false;
}

bool resident_is_excessive(const struct trace *trace)
{
    int64_t rss = trace_peak_rss(trace) - (int64_t)trace->stacks.count * RECORDER_BYTES_PER_STACK;
    if (rss < SUSPICIOUS_GAP_OF_PYTHON || trace_metric_of_kind(trace, METRIC_PEAK) == NO_ID)
        return false;
    int64_t heap = heap_peak(trace);
    return rss / SUSPICIOUS_FACTOR >= heap &&
           rss - heap >= (runs_python(trace) ? SUSPICIOUS_GAP_OF_PYTHON : SUSPICIOUS_GAP);
}

static bool python_allocates_at(const struct trace *trace, site_id site)
{
    stack_id stack = trace->sites.items[site].stack;
    if (stack == EMPTY_STACK)
        return false;
    struct location location = trace->locations.items[trace->stacks.items[stack].location];
    function_id function = trace->frames.items[location.first_frame].function;
    return is_of_python(trace, &trace->functions.items[function]);
}

/* With its pools in use, the interpreter asks malloc for few blocks that would fit in them. */
static bool has_python_objects(const struct trace *trace)
{
    const struct recording *recording = trace_subject(trace);
    size_counts counts = { 0 };
    ARRAY_EACH (log, recording->logs)
        if ((*log)->ops->list_sizes)
            (*log)->ops->list_sizes(*log, WHOLE_RUN, &counts, NULL);

    int64_t all = 0;
    int64_t small = 0;
    ARRAY_EACH (entry, counts) {
        if (python_allocates_at(trace, recording->first_site + entry->site)) {
            all += entry->count;
            small += entry->size <= LARGEST_POOLED_BYTES ? entry->count : 0;
        }
    }
    ARRAY_FREE(counts);
    return small >= FEWEST_UNPOOLED_OBJECTS && small > all / 4 * 3;
}

char *resident_explain_excess(const struct trace *trace)
{
    if (!resident_is_excessive(trace))
        return NULL;

    struct amount_text rss = format_bytes(trace_peak_rss(trace));
    struct amount_text heap = format_bytes(heap_peak(trace));
    if (runs_python(trace) && !has_python_objects(trace))
        return string_format(
            "RSS reached %s, heap %s: try PYTHONMALLOC=malloc, without which Python's small "
            "objects are not recorded; nor are mapped files, or what came before attaching",
            rss.text, heap.text);
    return string_format(
        "RSS reached %s but the heap only %s: the rest was not recorded, as happens with a custom "
        "allocator, mapped files or attaching to a running program",
        rss.text, heap.text);
}

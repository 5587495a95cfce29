#include "model/resident.h"

/* Code, stacks, fragmentation and the recorder itself account for a smaller gap. */
enum {
    SUSPICIOUS_FACTOR = 4,
    SUSPICIOUS_GAP = 50 * 1000 * 1000,
};

static int64_t heap_peak(const struct trace *trace)
{
    int64_t heap = 0;
    ARRAY_EACH (cost, trace->metrics.items[trace_metric_of_kind(trace, METRIC_PEAK)].costs)
        heap += *cost;
    return heap;
}

bool resident_is_excessive(const struct trace *trace)
{
    int64_t rss = trace_peak_rss(trace);
    if (rss < SUSPICIOUS_GAP || trace_metric_of_kind(trace, METRIC_PEAK) == NO_ID)
        return false;
    int64_t heap = heap_peak(trace);
    return rss / SUSPICIOUS_FACTOR >= heap && rss - SUSPICIOUS_GAP >= heap;
}

static bool runs_python(const struct trace *trace)
{
    ARRAY_EACH (function, trace->functions) {
        const char *module = text_base_name(trace_text(trace, function->module));
        if (text_starts_with(module, "python") || text_starts_with(module, "libpython"))
            return true;
    }
    return false;
}

char *resident_explain_excess(const struct trace *trace)
{
    if (!resident_is_excessive(trace))
        return NULL;

    struct amount_text rss = format_bytes(trace_peak_rss(trace));
    struct amount_text heap = format_bytes(heap_peak(trace));
    if (runs_python(trace))
        return string_format(
            "RSS reached %s, heap %s: try PYTHONMALLOC=malloc, without which Python's small "
            "objects are not recorded; nor are mapped files, or what came before attaching",
            rss.text, heap.text);
    return string_format(
        "RSS reached %s but the heap only %s: the rest was not recorded, as happens with a custom "
        "allocator, mapped files or attaching to a running program",
        rss.text, heap.text);
}

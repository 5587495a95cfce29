#include "analysis/engine/naming.h"

static bool asks_for_names(const struct trace *trace, const struct query *query, bool by_default)
{
    if (query->symbolizing != SYMBOLIZING_UNSET)
        return query->symbolizing == SYMBOLIZING_ON;
    ARRAY_EACH (recording, trace->recordings)
        by_default |= recording->lacks_names;
    return by_default || query->symbols.folders.count > 0 || query->symbols.sysroot;
}

bool source_wants_names(const struct source *source, const struct query *query, bool by_default)
{
    const struct trace *trace = source->unnamed ? source->unnamed->trace : source->trace;
    if (!asks_for_names(trace, query, by_default))
        return false;

    bool *is_wanted = mappings_to_name(trace, &query->symbols);
    bool wants_any = false;
    for (mapping_id id = 0; id < trace->mappings.count; id++)
        wants_any |= is_wanted[id];
    free(is_wanted);
    return wants_any;
}

struct source *source_name(struct source *source, const struct query *query, struct namer *namer,
                           struct progress *progress, struct error *error)
{
    struct source *unnamed = source->unnamed ? source->unnamed : source;
    struct trace *trace = namer->name(namer, unnamed->trace, &query->symbols, progress, error);
    return trace ? source_of_names(unnamed, trace) : NULL;
}

struct source *source_of_names(struct source *unnamed, struct trace *trace)
{
    struct source *named = source_new(trace);
    named->load = unnamed->load;
    named->unnamed = shared_hold(unnamed);
    return named;
}

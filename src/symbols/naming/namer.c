#include "symbols/namer.h"

#include "identify.h"
#include "model/naming/renaming.h"
#include "remarks.h"
#include "symbols/code/unwind.h"

struct file_namer {
    struct namer namer;
    struct file_cache cache;
};

/* The naming of one trace. */
struct job {
    struct inquiry inquiry;
    struct renaming *renaming;
    struct progress *progress;
    ARRAY(struct frame) frames; /* of the location at hand */
};

static void take_frames(struct job *job, location_id id, const struct build *build,
                        struct answer answer)
{
    for (uint32_t i = 0; i < answer.frame_count; i++) {
        struct cached_frame found = build->frames.items[answer.first_frame + i];
        const char *name = string_table_text(&build->texts, found.function);
        const char *file = string_table_text(&build->texts, found.file);
        ARRAY_PUSH(job->frames, (struct frame){ renaming_function(job->renaming, id, name),
                                                renaming_string(job->renaming, file), found.line });
    }
}

/* A name that the trace has stays, and may gain a line and what was inlined. False for no news. */
static bool name_location(struct job *job, location_id id, struct build *build, uint64_t bias)
{
    const struct trace *trace = job->inquiry.trace;
    const struct location *location = &trace->locations.items[id];
    const struct frame *known = &trace->frames.items[location->first_frame];
    bool is_unnamed = location_is_unnamed(trace, location);
    if (!is_unnamed && known->line > 0)
        return false;

    uint64_t address =
        address_in_instruction(&trace->mappings.items[location->mapping], location->address) - bias;
    struct answer answer = build_look_up(build, address);
    struct code_range range;
    job->frames.count = 0;
    if (answer.frame_count > 0 && (is_unnamed || answer.source == NAME_SOURCE_DEBUG_INFO))
        take_frames(job, id, build, answer);
    else if (is_unnamed && build->binary && build->binary->has_image &&
             unwind_range_at(&build->binary->image, address, &range))
        ARRAY_PUSH(job->frames, (struct frame){ .function = renaming_offset_function(
                                                    job->renaming, id, range.start) });
    if (job->frames.count == 0)
        return false;

    /* Inlined frames that the trace has gain lines only if they pair up with those found. */
    if (!is_unnamed && location->frame_count > 1 && location->frame_count != job->frames.count)
        return false;
    for (size_t i = 0; !is_unnamed && i < location->frame_count; i++)
        job->frames.items[job->frames.count - location->frame_count + i].function =
            known[i].function;
    renaming_set_frames(job->renaming, id, job->frames.items, job->frames.count);
    return true;
}

static enum names_origin origin_of(const struct build *build, bool gave_names)
{
    enum name_source source = symbolizer_source(build->symbolizer);
    if (source == NAME_SOURCE_DEBUG_INFO)
        return NAMES_FROM_DEBUG_INFO;
    if (source == NAME_SOURCE_SYMBOL_TABLE)
        return NAMES_FROM_SYMBOLS;
    return gave_names ? NAMES_FROM_UNWIND_RANGES : NAMES_STRIPPED;
}

static void note_file(struct job *job, struct naming_outcome *outcome, const struct elf_file *file)
{
    outcome->file = renaming_string(job->renaming, file->path);
    outcome->build_id = renaming_string(job->renaming, file->build_id);
}

static void note_warnings(struct job *job, struct naming_outcome *outcome,
                          const struct build *build)
{
    ARRAY_EACH (warning, build->warnings) {
        remark(renaming_trace(job->renaming), "%s", *warning);
        if (outcome->problem == NO_STRING)
            outcome->problem = renaming_string(job->renaming, *warning);
    }
}

static void note_refusal(struct job *job, struct naming_outcome *outcome, struct identity identity)
{
    outcome->origin = identity.refusal;
    if (!identity.binary)
        return;
    outcome->file = renaming_string(job->renaming, identity.binary->path);
    if (identity.binary->file)
        note_file(job, outcome, identity.binary->file);
    if (!identity.binary->has_image)
        outcome->problem = renaming_string(job->renaming, identity.binary->fault.message);
    if (identity.has_several_loads)
        outcome->problem = renaming_string(
            job->renaming, "it seems loaded at several addresses, which only stackdive record and "
                           "heaptrack --raw keep apart");
}

/* Where a trace has no names at all, one row for a whole module would tell nothing. */
static void name_by_call_site(struct job *job, const struct mapping *mapping,
                              const id_list *locations)
{
    const struct trace *trace = job->inquiry.trace;
    ARRAY_EACH (id, *locations) {
        const struct location *location = &trace->locations.items[*id];
        if (!location_is_unnamed(trace, location) || location->frame_count > 1)
            continue;
        uint64_t offset = location->address - mapping->start + mapping->file_offset;
        struct frame frame = { .function = renaming_offset_function(job->renaming, *id, offset) };
        renaming_set_frames(job->renaming, *id, &frame, 1);
    }
}

static void name_mapping(struct job *job, mapping_id id)
{
    const struct trace *trace = job->inquiry.trace;
    struct mapping *mapping = &renaming_trace(job->renaming)->mappings.items[id];
    const char *path = trace_text(trace, mapping->path);
    const char *build_id = recorded_build_id(trace, mapping);
    const id_list *locations = &job->inquiry.evidence[id].locations;
    struct identity identity = identify_mapping(&job->inquiry, id);
    if (identity.evidence == EVIDENCE_NONE) {
        note_refusal(job, &mapping->outcome, identity);
        if (build_id && mapping->placement != PLACED_NOWHERE)
            note_warnings(job, &mapping->outcome,
                          file_cache_build(job->inquiry.cache, path, NULL, build_id));
        if (mapping->placement == PLACED_BY_OFFSET && mapping->addresses != ADDRESS_ANYWHERE)
            name_by_call_site(job, mapping, locations);
        progress_advance(job->progress, locations->count);
        return;
    }

    struct build *build =
        file_cache_build(job->inquiry.cache, path, identity.binary,
                         identity.binary ? identity.binary->file->build_id : build_id);
    const struct elf_file *file = symbolizer_file(build->symbolizer);
    note_file(job, &mapping->outcome, file || !identity.binary ? file : identity.binary->file);
    mapping->outcome.evidence = identity.evidence;
    mapping->placement = PLACED_BY_BIAS;
    mapping->bias = identity.bias;

    bool gave_names = false;
    for (size_t i = 0; i < locations->count && !progress_is_cancelled(job->progress); i++) {
        gave_names |= name_location(job, locations->items[i], build, identity.bias);
        progress_advance(job->progress, 1);
    }
    mapping->outcome.origin = origin_of(build, gave_names);
    note_warnings(job, &mapping->outcome, build);
}

static void name_mappings(struct job *job, const struct symbol_places *places)
{
    const struct trace *trace = job->inquiry.trace;
    bool *is_wanted = mappings_to_name(trace, places);
    uint64_t total = 0;
    for (mapping_id id = 0; id < trace->mappings.count; id++)
        total += is_wanted[id] ? job->inquiry.evidence[id].locations.count : 0;
    progress_restart(job->progress, total);

    /* Debug information is large, so it stays only if another recording or snapshot may need it. */
    bool keeps_files = trace_is_partial(trace) || trace->recordings.count > 1;
    for (mapping_id id = 0; id < trace->mappings.count; id++) {
        if (!is_wanted[id] || progress_is_cancelled(job->progress))
            continue;
        name_mapping(job, id);
        if (!keeps_files)
            file_cache_close_files(job->inquiry.cache);
    }
    free(is_wanted);
}

static struct trace *name_trace(struct namer *namer, const struct trace *trace,
                                const struct symbol_places *places, struct progress *progress,
                                struct error *error)
{
    struct file_cache *cache = &((struct file_namer *)namer)->cache;
    file_cache_prepare(cache, places, progress);
    struct mapping_evidence *evidence = evidence_gather(trace);
    struct job job = { .inquiry = { trace, evidence, cache },
                       .renaming = renaming_begin(trace),
                       .progress = progress };
    name_mappings(&job, places);
    evidence_free(evidence, trace->mappings.count);
    ARRAY_FREE(job.frames);

    struct trace *named = renaming_finish(job.renaming);
    remark_on_places(named, places);
    remark_on_outcomes(named, places);

    /* What a cancelled search answered is not the truth. */
    bool is_complete = progress_check(progress, error);
    if (!is_complete || !trace_is_partial(trace))
        file_cache_clear(cache);
    if (!is_complete)
        trace_free(named);
    return is_complete ? named : NULL;
}

struct namer *namer_new(void)
{
    struct file_namer *namer = NEW(struct file_namer);
    namer->namer.name = name_trace;
    return &namer->namer;
}

void namer_free(struct namer *namer)
{
    file_cache_clear(&((struct file_namer *)namer)->cache);
    free(namer);
}

/* Each frame of the tree becomes a location of one line, so inlined calls stay as shown. */
#include "analysis/tree/node_frame.h"
#include "draft.h"

/* Gives the key's id, and tells whether it is new. */
static bool assign_id(struct id_map *ids, uint64_t key, uint32_t *id)
{
    size_t known = ids->entries.count;
    *id = id_map_number(ids, key);
    return *id > known;
}

/* The flags keep pprof from looking for the binary. */
uint32_t draft_mapping(struct profile_draft *draft, const char *module)
{
    string_id file = draft_string(draft, module);
    uint32_t id;
    if (assign_id(&draft->mappings, file, &id)) {
        wire_put_number(&draft->message, MAPPING_ID, id);
        wire_put_number(&draft->message, MAPPING_FILE, file);
        wire_put_number(&draft->message, MAPPING_HAS_FUNCTIONS, true);
        wire_put_number(&draft->message, MAPPING_HAS_FILES, true);
        wire_put_number(&draft->message, MAPPING_HAS_LINES, true);
        wire_put_message(&draft->profile, PROFILE_MAPPING, &draft->message);
    }
    return id;
}

static bool is_unnamed(const struct trace *trace, const struct label *label)
{
    return label->kind == LABELS_FUNCTION && label->function != NO_ID &&
           trace->functions.items[label->function].name == NO_STRING;
}

/* Without a symbol beside it, pprof leaves a name as it is. */
static uint32_t function_of(struct profile_draft *draft, label_id shown, const char *path)
{
    string_id file = draft_string(draft, path);
    uint32_t id;
    if (assign_id(&draft->functions, (uint64_t)shown << 32 | file, &id)) {
        const struct label *label = label_get(draft->result->labels, shown);
        wire_put_number(&draft->message, FUNCTION_ID, id);
        if (!is_unnamed(draft->result->trace, label))
            wire_put_number(&draft->message, FUNCTION_NAME, draft_string(draft, label->name));
        wire_put_number(&draft->message, FUNCTION_FILE, file);
        wire_put_message(&draft->profile, PROFILE_FUNCTION, &draft->message);
    }
    return id;
}

static uint32_t location_of(struct profile_draft *draft, label_id shown, struct file_line place)
{
    uint32_t function = function_of(draft, shown, place.file);
    uint32_t id;
    if (!assign_id(&draft->locations, (uint64_t)function << 32 | place.line, &id))
        return id;

    const struct label *label = label_get(draft->result->labels, shown);
    uint32_t mapping = draft_mapping(draft, label->module);
    wire_put_number(&draft->message, LOCATION_ID, id);
    wire_put_number(&draft->message, LOCATION_MAPPING, mapping);
    if (*place.file || !is_unnamed(draft->result->trace, label)) {
        wire_put_number(&draft->part, LINE_FUNCTION, function);
        wire_put_number(&draft->part, LINE_NUMBER, place.line);
        wire_put_message(&draft->message, LOCATION_LINE, &draft->part);
    }
    wire_put_message(&draft->profile, PROFILE_LOCATION, &draft->message);
    return id;
}

uint32_t draft_location(struct profile_draft *draft, label_id label, const struct frame *frame)
{
    const struct trace *trace = draft->result->trace;
    if (!frame)
        return location_of(draft, label, source_of_frame(trace, NULL));

    struct recent_location *recent = &draft->recent[frame - trace->frames.items];
    if (recent->location == 0 || recent->label != label)
        *recent = (struct recent_location){ label, location_of(draft, label,
                                                               source_of_frame(trace, frame)) };
    return recent->location;
}

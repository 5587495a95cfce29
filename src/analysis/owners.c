#include "owners.h"

#include "model/runtime.h"

/* In the table by location: not looked at yet. */
#define UNKNOWN_FRAME (NO_ID - 1)

struct owner_search {
    const struct analysis *analysis;
    uint32_t *frame_of_location; /* the innermost own frame, or NO_ID */
    uint32_t *group_of_frame;
    struct id_map files; /* numbers each pair of a label and a file */
    struct id_map lines; /* from such a number and a line to the group */
    uint32_t stackless_group;
    struct owners owners;
};

static uint32_t own_frame_at(struct owner_search *search, location_id id)
{
    const struct trace *trace = search->analysis->trace;
    uint32_t *own = &search->frame_of_location[id];
    if (*own == UNKNOWN_FRAME) {
        struct location location = trace->locations.items[id];
        *own = NO_ID;
        for (uint32_t i = 0; i < location.frame_count && *own == NO_ID; i++)
            if (!function_is_runtime(trace, &trace->frames.items[location.first_frame + i]))
                *own = location.first_frame + i;
    }
    return *own;
}

/* By stack; NO_ID for one that is all runtime. */
static uint32_t *own_frames(struct owner_search *search)
{
    const struct trace *trace = search->analysis->trace;
    search->frame_of_location = NEW_ARRAY(uint32_t, trace->locations.count);
    for (location_id id = 0; id < trace->locations.count; id++)
        search->frame_of_location[id] = UNKNOWN_FRAME;

    uint32_t *frames = memory_resize(NULL, trace->stacks.count, sizeof *frames);
    frames[EMPTY_STACK] = NO_ID;
    for (stack_id id = EMPTY_STACK + 1; id < trace->stacks.count; id++) {
        uint32_t own = own_frame_at(search, trace->stacks.items[id].location);
        frames[id] = own != NO_ID ? own : frames[trace->stacks.items[id].parent];
    }
    free(search->frame_of_location);
    return frames;
}

static uint32_t add_group(struct owner_search *search, const struct frame *frame)
{
    ARRAY_PUSH(search->owners.frames, frame);
    return (uint32_t)search->owners.frames.count - 1;
}

static uint32_t group_of_line(struct owner_search *search, const struct frame *frame)
{
    label_id label = search->analysis->labels.of_function[frame->function];
    uint64_t file_key = (uint64_t)label << 32 | frame->file;
    if (id_map_get(&search->files, file_key) == NO_ID)
        id_map_set(&search->files, file_key, (uint32_t)search->files.entries.count);

    uint64_t line_key = (uint64_t)id_map_get(&search->files, file_key) << 32 | frame->line;
    if (id_map_get(&search->lines, line_key) == NO_ID)
        id_map_set(&search->lines, line_key, add_group(search, frame));
    return id_map_get(&search->lines, line_key);
}

/* A stack without a frame of the user's goes by its innermost one. */
static uint32_t group_of_stack(struct owner_search *search, stack_id stack, uint32_t frame)
{
    const struct trace *trace = search->analysis->trace;
    if (stack == EMPTY_STACK) {
        if (search->stackless_group == NO_ID)
            search->stackless_group = add_group(search, NULL);
        return search->stackless_group;
    }
    if (frame == NO_ID)
        frame = trace->locations.items[trace->stacks.items[stack].location].first_frame;
    if (search->group_of_frame[frame] == NO_ID)
        search->group_of_frame[frame] = group_of_line(search, &trace->frames.items[frame]);
    return search->group_of_frame[frame];
}

static instant *durations_of_groups(const struct trace *trace, struct site_groups groups)
{
    instant *durations = NEW_ARRAY(instant, groups.count);
    ARRAY_EACH (recording, trace->recordings) {
        for (site_id site = 0; !recording->is_base && site < recording->site_count; site++) {
            uint32_t group = groups.of_site[recording->first_site + site];
            if (group != NO_ID)
                durations[group] = MAX(durations[group], recording->duration);
        }
    }
    return durations;
}

struct owners owners_find(const struct analysis *analysis)
{
    const struct trace *trace = analysis->trace;
    struct owner_search search = {
        .analysis = analysis,
        .group_of_frame = id_array_new(trace->frames.count),
        .stackless_group = NO_ID,
        .owners.groups = site_groups_of_nodes(analysis, &analysis->top, 1),
    };
    uint32_t *frame_of_stack = own_frames(&search);
    const uint8_t *hidden = analysis_column(analysis, analysis->metric).hidden;
    uint32_t *group_of_site = search.owners.groups.of_site;
    for (site_id site = 0; site < trace->sites.count; site++) {
        stack_id stack = trace->sites.items[site].stack;
        bool is_shown = group_of_site[site] != NO_ID && !(hidden[site] & HIDDEN_LEAKS);
        group_of_site[site] =
            is_shown ? group_of_stack(&search, stack, frame_of_stack[stack]) : NO_ID;
    }
    search.owners.groups.count = search.owners.frames.count;
    search.owners.durations = durations_of_groups(trace, search.owners.groups);

    free(frame_of_stack);
    free(search.group_of_frame);
    id_map_free(&search.files);
    id_map_free(&search.lines);
    return search.owners;
}

void owners_free(struct owners *owners)
{
    free(owners->groups.of_site);
    free(owners->durations);
    ARRAY_FREE(owners->frames);
}

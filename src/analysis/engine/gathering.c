#include "gathering.h"

#include <string.h>

static int compare_naturally(const void *left, const void *right)
{
    return strverscmp((*(const struct reading *const *)left)->path,
                      (*(const struct reading *const *)right)->path);
}

/* The order of the arguments, unless it is a shell's, which puts heap.10 before heap.2. */
static uint32_t *positions_of(const struct reading *readings, size_t count)
{
    ARRAY(const struct reading *) order = { 0 };
    bool is_alphabetical = true;
    for (const struct reading *reading = readings; reading < readings + count; reading++) {
        if (reading->is_base)
            continue;
        is_alphabetical &= order.count == 0 || strcmp(ARRAY_LAST(order)->path, reading->path) < 0;
        ARRAY_PUSH(order, reading);
    }
    if (is_alphabetical)
        ARRAY_SORT(order, compare_naturally);

    uint32_t *positions = NEW_ARRAY(uint32_t, count);
    for (uint32_t position = 0; position < order.count; position++)
        positions[order.items[position] - readings] = position;
    ARRAY_FREE(order);
    return positions;
}

struct gathering gathering_start(struct reading *readings, size_t count, enum series_choice choice)
{
    return (struct gathering){ .readings = readings,
                               .count = count,
                               .choice = choice,
                               .positions = positions_of(readings, count) };
}

/* Whose series the reading belongs to; 0 if nobody's. */
static uint64_t owner_of(const struct gathering *gathering, size_t index)
{
    const struct reading *reading = &gathering->readings[index];
    if (!reading->trace || reading->is_base || gathering->choice == SERIES_OFF)
        return 0;
    return gathering->choice == SERIES_ON ? 1 : trace_subject(reading->trace)->moment.owner;
}

static void absorb(struct gathering *gathering, size_t index)
{
    struct reading *reading = &gathering->readings[index];
    if (!gathering->series) {
        gathering->series = dump_series_new(gathering->choice == SERIES_ON);
        gathering->leader = index;
    }
    reading->is_in_series = dump_series_add(gathering->series, reading->trace,
                                            gathering->positions[index], &reading->error);
    reading->trace = NULL;
}

static void refuse_to_add_folder(struct reading *reading)
{
    error_format(&reading->error,
                 "%s is a folder of dumps, which is always a series; name its files to add them",
                 reading->path);
    trace_free(reading->trace);
    reading->trace = NULL;
}

void gathering_take(struct gathering *gathering, size_t index)
{
    struct reading *reading = &gathering->readings[index];
    if (gathering->choice == SERIES_OFF && reading->trace &&
        trace_subject(reading->trace)->series.snapshot_count > 0)
        refuse_to_add_folder(reading);

    uint64_t owner = owner_of(gathering, index);
    if (owner == 0)
        return;
    if (gathering->series) {
        absorb(gathering, index);
        return;
    }

    bool is_second = false;
    for (size_t earlier = 0; earlier < index; earlier++)
        is_second |= owner_of(gathering, earlier) == owner;
    for (size_t i = 0; is_second && i <= index; i++)
        if (owner_of(gathering, i) != 0)
            absorb(gathering, i);
}

size_t gathering_finish(struct gathering *gathering)
{
    struct reading *leader = &gathering->readings[gathering->leader];
    if (gathering->series && leader->is_in_series) {
        leader->is_in_series = false;
        leader->trace =
            dump_series_trace(gathering->series, (struct series_setting){ 0 }, &leader->error);
    }
    dump_series_free(gathering->series);
    free(gathering->positions);

    size_t kept = 0;
    for (size_t i = 0; i < gathering->count; i++)
        if (!gathering->readings[i].is_in_series)
            gathering->readings[kept++] = gathering->readings[i];
    return kept;
}

void gathering_warn_of_sum(struct trace *joined, enum series_choice choice)
{
    size_t count = 0;
    bool is_doubtful = false;
    struct id_map processes = { 0 };
    ARRAY_EACH (recording, joined->recordings) {
        const struct heap_moment *moment = &recording->moment;
        if (recording->is_base || !moment->is_snapshot)
            continue;
        uint64_t process = hash_mix((uint64_t)moment->process, (uint64_t)moment->thread);
        is_doubtful |= moment->process == 0 || id_map_row(&processes, process) < count;
        count++;
    }
    id_map_free(&processes);
    if (count > 1 && is_doubtful && choice == SERIES_UNSET)
        string_list_add(&joined->warnings,
                        "the files are added; if they are of one process, use --series");
}

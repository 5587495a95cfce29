/* Events that name blocks rather than kinds: those of raw recordings, and of file version 0. */
#include "heaptrack.h"

enum {
    BATCH_LENGTH = 32,
    LONGEST_NUMBER = 15, /* digits; it then is below COST_LIMIT */
};

struct block_event {
    uint64_t size;
    uint64_t stack;
    uint64_t address;
    bool is_free;
};

static size_t stack_count(const struct heaptrack *reader)
{
    return reader->is_raw ? reader->raw.nodes.count : reader->trace->stacks.count;
}

static void allocate(struct heaptrack *reader, const struct block_event *event)
{
    uint32_t number = (uint32_t)event->stack;
    stack_id stack = reader->is_raw ? heaptrack_raw_stack(reader, number) : number;
    reader->last_kind = kind_table_write(&reader->kinds, &reader->log,
                                         heaptrack_site(reader, stack), (int64_t)event->size);
    reader->last_block = event->address;
    block_table_put(&reader->blocks, event->address, reader->last_kind);
    heap_writer_add(&reader->log, reader->last_kind, HEAP_ALLOCATE);
}

/* A raw recording counts as its interpreted form would: by kinds, of which 0 is a real one. */
static void release(struct heaptrack *reader, uint64_t address)
{
    kind_id kind = block_table_take(&reader->blocks, address);
    if (kind == NO_ID)
        return;
    bool is_temporary =
        reader->file_version == 0 ? address == reader->last_block : kind == reader->last_kind;
    heap_writer_add(&reader->log, kind, is_temporary ? HEAP_FREE_TEMPORARY : HEAP_FREE);
    reader->last_block = reader->last_kind = 0;
}

bool heaptrack_read_block_allocation(struct heaptrack *reader, struct span fields)
{
    uint64_t numbers[3];
    if (!take_all_hex(fields, numbers, 3) || numbers[0] > COST_LIMIT ||
        numbers[1] >= stack_count(reader) || reader->log.kind_count == HEAP_KIND_LIMIT)
        return heaptrack_damaged(reader, "an allocation with an unreadable size or stack");
    allocate(reader, &(struct block_event){ numbers[0], numbers[1], numbers[2], false });
    return true;
}

bool heaptrack_read_block_free(struct heaptrack *reader, struct span fields)
{
    uint64_t address;
    if (!take_all_hex(fields, &address, 1))
        return heaptrack_damaged(reader, "a free with an unreadable address");
    release(reader, address);
    return true;
}

/* The input's padding ends a number that is cut short, and is no terminator. */
static inline bool scan_hex(const struct digit_pairs *pairs, const char **cursor, char terminator,
                            uint64_t *number)
{
    const unsigned char *start = (const unsigned char *)*cursor;
    const unsigned char *end = start;
    uint64_t value = 0;
    for (int pair; end[0] && (pair = pairs->values[end[1] << 8 | end[0]]) >= 0; end += 2)
        value = value << 8 | (unsigned)pair;
    if (end[0] > ' ' && pairs->values[end[0] << 8] >= 0)
        value = value * 16 + (uint8_t)pairs->values[*end++ << 8];

    *number = value;
    *cursor = (const char *)end + 1;
    return end > start && end - start <= LONGEST_NUMBER && (char)*end == terminator;
}

/* Returns what follows a whole and flawless event, or NULL. */
static const char *scan_event(const struct heaptrack *reader, const char *cursor,
                              struct block_event *event)
{
    const struct digit_pairs *pairs = reader->digit_pairs;
    event->is_free = cursor[0] == '-';
    if ((!event->is_free && cursor[0] != '+') || cursor[1] != ' ')
        return NULL;
    cursor += 2;
    if (!event->is_free &&
        (!scan_hex(pairs, &cursor, ' ', &event->size) ||
         !scan_hex(pairs, &cursor, ' ', &event->stack) || event->stack >= stack_count(reader)))
        return NULL;
    return scan_hex(pairs, &cursor, '\n', &event->address) ? cursor : NULL;
}

/* With many live blocks each event misses the cache, so a batch is fetched before it is played. */
void heaptrack_scan_blocks(struct heaptrack *reader)
{
    struct input *input = reader->input;
    struct block_event batch[BATCH_LENGTH];
    size_t count = BATCH_LENGTH;
    while (count == BATCH_LENGTH && reader->log.kind_count < HEAP_KIND_LIMIT - BATCH_LENGTH) {
        for (count = 0; count < BATCH_LENGTH; count++) {
            const char *next = scan_event(reader, input->cursor, &batch[count]);
            if (!next)
                break;
            size_t home = block_table_home(&reader->blocks, batch[count].address);
            __builtin_prefetch(&reader->blocks.slots[home]);
            input->cursor = next;
        }
        for (size_t i = 0; i < count; i++) {
            if (batch[i].is_free)
                release(reader, batch[i].address);
            else
                allocate(reader, &batch[i]);
        }
        input->line += count;
        reader->is_closed &= count == 0;
    }
}

#include "allocators.h"

#include "rules/matcher.h"
#include "spelling.h"

#include <string.h>

/* With a size_t of 64 bits, and of 32. */
#define NEW_OPERATORS(symbol, name)                                                                \
    { "_Znwm" symbol, "operator new(unsigned long" name ")" },                                     \
        { "_Znam" symbol, "operator new[](unsigned long" name ")" },                               \
        { "_Znwj" symbol, "operator new(unsigned int" name ")" },                                  \
    {                                                                                              \
        "_Znaj" symbol, "operator new[](unsigned int" name ")"                                     \
    }

enum {
    C_ALLOCATOR_COUNT = 8
};

static const struct allocator {
    const char *symbol;
    const char *name;
} allocators[] = {
    { "malloc", "malloc" },
    { "calloc", "calloc" },
    { "realloc", "realloc" },
    { "reallocarray", "reallocarray" },
    { "memalign", "memalign" },
    { "posix_memalign", "posix_memalign" },
    { "aligned_alloc", "aligned_alloc" },
    { "valloc", "valloc" },
    NEW_OPERATORS("", ""),
    NEW_OPERATORS("RKSt9nothrow_t", ", std::nothrow_t const&"),
    NEW_OPERATORS("St11align_val_t", ", std::align_val_t"),
    NEW_OPERATORS("St11align_val_tRKSt9nothrow_t", ", std::align_val_t, std::nothrow_t const&"),
};

#define FIRST_ALLOCATORS(count) (((allocator_set)1 << (count)) - 1)

const allocator_set every_allocator = FIRST_ALLOCATORS(COUNT_OF(allocators));
const allocator_set every_operator_new =
    FIRST_ALLOCATORS(COUNT_OF(allocators)) & ~FIRST_ALLOCATORS(C_ALLOCATOR_COUNT);

allocator_set allocator_named(const char *name)
{
    size_t count =
        text_starts_with(name, "operator new") ? COUNT_OF(allocators) : C_ALLOCATOR_COUNT;
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, allocators[i].name) == 0)
            return (allocator_set)1 << i;
    return 0;
}

allocator_set allocators_matching(const char *pattern)
{
    allocator_set matched = strcmp(pattern, "operator new") == 0 ? every_operator_new : 0;
    for (size_t i = 0; i < COUNT_OF(allocators); i++)
        if (wildcard_matches(pattern, allocators[i].symbol) ||
            (text_starts_with(pattern, "operator") &&
             wildcard_matches(pattern, allocators[i].name)))
            matched |= (allocator_set)1 << i;
    return matched;
}

bool *allocator_find_hidden_new(const struct site_table *table)
{
    bool *calls_new = NEW_ARRAY(bool, table->count);
    ARRAY_EACH (recording, table->trace->recordings)
        ARRAY_EACH (site, recording->sites_of_new)
            calls_new[recording->first_site + *site] = true;
    return calls_new;
}

const char *allocator_plain_name(const char *name)
{
    struct span rest = span_of(name);
    if (!span_take_prefix(&rest, "__interceptor_"))
        span_take_prefix(&rest, "___interceptor_");
    return rest.start;
}

/* A sanitizer also stands in for functions that call malloc, such as strdup. */
allocator_set *allocator_find_hidden(const struct trace *trace, size_t site_count)
{
    allocator_set *hidden = NEW_ARRAY(allocator_set, site_count);
    ARRAY_EACH (recording, trace->recordings) {
        ARRAY_EACH (call, recording->allocator_calls) {
            allocator_set named =
                allocator_named(allocator_plain_name(trace_text(trace, call->name)));
            hidden[recording->first_site + call->site] = named ? named : allocator_named("malloc");
        }
    }
    return hidden;
}

/* The function that was called, not one inlined into it: the loader has an inline `calloc`. */
static const struct frame *called_frame(const struct site_table *table, stack_id stack)
{
    const struct location *location = &table->trace->locations.items[table->stacks[stack].location];
    return &table->trace->frames.items[location->first_frame + location->frame_count - 1];
}

allocator_set allocator_of_stack(const struct site_table *table, stack_id stack)
{
    if (stack == EMPTY_STACK)
        return 0;
    function_id function = called_frame(table, stack)->function;
    return allocator_named(trace_text(table->trace, table->trace->functions.items[function].name));
}

bool allocator_is_valgrinds(const struct site_table *table, stack_id stack)
{
    const struct frame *frame = called_frame(table, stack);
    return strstr(trace_text(table->trace, frame->file), "vg_replace_malloc.c") ||
           strstr(trace_text(table->trace, table->trace->functions.items[frame->function].module),
                  "vgpreload");
}

bool trace_records_allocators(const struct trace *trace)
{
    const struct site_table own = { .trace = trace, .stacks = trace->stacks.items };
    allocator_set *hidden = allocator_find_hidden(trace, trace->sites.count);
    bool has_all = !trace_has(trace, HAS_OBJECTS);
    for (site_id site = 0; has_all && site < trace->sites.count; site++) {
        stack_id stack = trace->sites.items[site].stack;
        has_all = stack == EMPTY_STACK || hidden[site] || allocator_of_stack(&own, stack);
    }
    free(hidden);
    return has_all;
}

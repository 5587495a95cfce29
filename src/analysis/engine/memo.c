/* What is derived from results, and the stamps that say for which of them it holds. */
#include "stages.h"

#include <assert.h>

struct origin result_origin(const struct result *result, enum inputs inputs)
{
    struct origin origin = result->stages->origin;
    for (unsigned input = 0; input < INPUT_COUNT; input++)
        if (!((inputs | FROM_SOURCE) & 1u << input))
            origin.stamps[input] = 0;
    return origin;
}

static bool has_origin(const struct stages *stages, const struct origin *origin)
{
    for (unsigned input = 0; input < INPUT_COUNT; input++)
        if (origin->stamps[input] != 0 && origin->stamps[input] != stages->origin.stamps[input])
            return false;
    return STAMP_OF(*origin, FROM_SOURCE) != 0;
}

bool result_has_origin(const struct result *result, const struct origin *origin)
{
    return has_origin(result->stages, origin);
}

static void clear_memo(void *value)
{
    struct memo *memo = value;
    memo->free(memo->value);
}

static void offer(struct stages *stages, enum memo_name name, size_t index, struct memo *memo)
{
    if (!memo || !has_origin(stages, &memo->origin))
        return;
    ARRAY_EXTEND(stages->memos[name], index + 1, NULL);
    struct memo *earlier = stages->memos[name].items[index];
    stages->memos[name].items[index] = shared_hold(memo);
    shared_release(earlier);
}

void *memo_find(const struct result *result, enum memo_name name, size_t index)
{
    const struct stages *stages = result->stages;
    const struct memo *memo =
        index < stages->memos[name].count ? stages->memos[name].items[index] : NULL;
    return memo ? memo->value : NULL;
}

void *memo_keep(const struct result *result, enum memo_name name, size_t index, enum inputs inputs,
                void *value, void (*free_value)(void *value))
{
    struct memo *memo = NEW_SHARED(struct memo, clear_memo);
    *memo = (struct memo){ result_origin(result, inputs), value, free_value };
    ARRAY_EACH (stages, result->stages->engine->living)
        offer(*stages, name, index, memo);
    shared_release(memo);
    assert(memo_find(result, name, index) == value);
    return value;
}

static void free_weights(void *weights)
{
    weights_free(weights);
}

struct weights *memo_keep_weights(const struct result *result, enum memo_name name, size_t index,
                                  enum inputs inputs, struct weights *weights)
{
    return memo_keep(result, name, index, inputs | FROM_SHAPE, weights, free_weights);
}

void memos_inherit(struct stages *stages)
{
    ARRAY_EACH (other, stages->engine->living)
        for (enum memo_name name = 0; name < MEMO_COUNT; name++)
            for (size_t index = 0; index < (*other)->memos[name].count; index++)
                offer(stages, name, index, (*other)->memos[name].items[index]);
}

void memos_release(struct stages *stages)
{
    for (enum memo_name name = 0; name < MEMO_COUNT; name++) {
        ARRAY_EACH (memo, stages->memos[name])
            shared_release(*memo);
        ARRAY_FREE(stages->memos[name]);
    }
}

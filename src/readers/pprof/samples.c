/* Samples: a stack, a value for each metric, and labels. */
#include "pprof.h"

struct sampler {
    struct pprof *pprof;

    /* Of the current sample. */
    struct span message;
    wire_numbers locations; /* innermost first */
    wire_numbers values;
};

static bool split_sample(struct sampler *sampler)
{
    sampler->locations.count = sampler->values.count = 0;
    bool is_sound = true;
    struct wire wire = wire_open(sampler->message);
    for (struct wire_field field; is_sound && wire_next(&wire, &field);) {
        if (field.number == SAMPLE_LOCATION) {
            is_sound = wire_append_numbers(&field, &sampler->locations);
        } else if (field.number == SAMPLE_VALUE) {
            is_sound = wire_append_numbers(&field, &sampler->values);
        } else if (field.number == SAMPLE_LABEL) {
            is_sound = field.type == WIRE_BYTES;
            if (is_sound && !pprof_add_tag(sampler->pprof, field.bytes))
                return false;
        }
    }
    return (is_sound && wire.fault == WIRE_SOUND) ||
           pprof_fail(sampler->pprof, sampler->message.start, "a sample is malformed");
}

static bool find_location(const struct sampler *sampler, uint64_t id, struct pprof_location *found)
{
    /* Most writers number from 1, which saves the look-up. */
    const struct pprof *pprof = sampler->pprof;
    bool is_in_place = id - 1 < pprof->locations.count && pprof->locations.items[id - 1].id == id;
    uint32_t row = is_in_place ? (uint32_t)(id - 1) : id_map_get(&pprof->location_index, id);
    if (row != NO_ID) {
        *found = pprof->locations.items[row];
        return true;
    }

    struct frame unknown = { .function = builder_function(pprof->builder, (struct function){ 0 }) };
    *found = (struct pprof_location){ .location = builder_location(pprof->builder, unknown) };
    return pprof->is_cut_off || pprof_fail(pprof, sampler->message.start,
                                           "it refers to a location that is not in the file");
}

/* drop_frames acts only inside a frame that it does not match, so that no stack is emptied. */
static bool read_stack(struct sampler *sampler, stack_id *stack)
{
    *stack = EMPTY_STACK;
    bool can_drop = false;
    for (size_t i = sampler->locations.count; i-- > 0;) {
        struct pprof_location location;
        if (!find_location(sampler, sampler->locations.items[i], &location))
            return false;
        if (!can_drop || location.dropping != DROP_LOCATION)
            *stack = builder_stack(sampler->pprof->builder, *stack, location.location);
        if (can_drop && location.dropping != DROP_NOTHING)
            break;
        can_drop |= location.dropping == DROP_NOTHING;
    }
    return true;
}

static int64_t cost_of(struct builder *builder, int64_t value, int exponent)
{
    for (; exponent > 0; exponent--)
        value /= 10;
    for (; exponent < 0; exponent++)
        if (__builtin_mul_overflow(value, 10, &value))
            builder_note_overflow(builder);
    return value;
}

static bool read_sample(struct sampler *sampler)
{
    struct pprof *pprof = sampler->pprof;
    struct builder *builder = pprof->builder;
    struct site site = { .type = NO_ID };
    if (!split_sample(sampler) || !check_stack_depth(sampler->locations.count, pprof->error) ||
        !read_stack(sampler, &site.stack))
        return false;
    if (sampler->values.count != builder_trace(builder)->metrics.count)
        return pprof_fail(pprof, sampler->message.start,
                          "a sample does not have one value for each sample type");

    site.track = pprof_take_track(pprof);
    site_id id = builder_site(builder, site);
    for (metric_id metric = 0; metric < sampler->values.count; metric++)
        builder_add_cost(builder, metric, id,
                         cost_of(builder, (int64_t)sampler->values.items[metric],
                                 pprof->exponents.items[metric]));
    return true;
}

bool pprof_read_samples(struct pprof *pprof)
{
    struct sampler sampler = { .pprof = pprof };
    bool is_read = true;
    struct wire wire = wire_open(pprof->file);
    for (struct wire_field field; is_read && wire_next(&wire, &field);) {
        sampler.message = field.bytes;
        if (field.number == PROFILE_SAMPLE)
            is_read = progress_check(builder_progress(pprof->builder), pprof->error) &&
                      read_sample(&sampler);
    }
    ARRAY_FREE(sampler.locations);
    ARRAY_FREE(sampler.values);
    return is_read;
}

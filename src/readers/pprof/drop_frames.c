/* The expressions by which a profile asks for frames, such as its allocator's, to be left out. */
#include "pprof.h"

#include <string.h>

static struct regex *compile_whole(const char *pattern, struct error *error)
{
    char *anchored = string_format("^(?:%s)$", pattern);
    struct regex *regex = regex_compile(anchored, REGEX_MATCH_CASE, error);
    free(anchored);
    return regex;
}

struct frame_filter frame_filter_compile(struct builder *builder, string_id drop, string_id keep)
{
    struct frame_filter filter = { 0 };
    if (drop == NO_STRING)
        return filter;

    struct error error;
    if (keep != NO_STRING)
        filter.keep = compile_whole(builder_text(builder, keep), &error);
    if (keep == NO_STRING || filter.keep)
        filter.drop = compile_whole(builder_text(builder, drop), &error);
    if (!filter.drop)
        builder_warn(builder, "its drop_frames or keep_frames is unusable, so all frames stay: %s",
                     error.message);
    return filter;
}

/* As pprof matches it: without a leading dot and without parameters. The caller frees it. */
static char *simplified(const char *name)
{
    static const char *const not_parameters[] = { "(anonymous namespace)", "operator()" };
    name += *name == '.';
    const char *end = name;
    while (*end && (*end != '(' || text_starts_with(end, not_parameters[0]))) {
        size_t step = 1;
        for (size_t i = 0; i < COUNT_OF(not_parameters); i++)
            if (text_starts_with(end, not_parameters[i]))
                step = strlen(not_parameters[i]);
        end += step;
    }
    return string_copy_span(name, (size_t)(end - name));
}

bool frame_filter_drops(const struct frame_filter *filter, const char *name)
{
    if (!filter->drop || !*name)
        return false;
    char *bare = simplified(name);
    bool is_dropped =
        regex_matches(filter->drop, bare) && !(filter->keep && regex_matches(filter->keep, bare));
    free(bare);
    return is_dropped;
}

void frame_filter_finish(struct frame_filter *filter, struct builder *builder)
{
    struct error error;
    if ((filter->drop && !regex_check(filter->drop, &error)) ||
        (filter->keep && !regex_check(filter->keep, &error)))
        builder_warn(builder, "its drop_frames or keep_frames was applied only in part: %s",
                     error.message);
    regex_free(filter->drop);
    regex_free(filter->keep);
}

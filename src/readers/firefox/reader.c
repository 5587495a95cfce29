/*
 * The Firefox Profiler's processed profiles, as JSON or in a container, and Firefox's own Gecko
 * profiles. What tells the two apart may come last in a file, so one reader takes both.
 */
#include "../reader.h"
#include "import.h"
#include "parser.h"

enum {
    OLDEST_PROCESSED_VERSION = 24,
    NEWEST_PROCESSED_VERSION = 70,
    OLDEST_GECKO_VERSION = 3,
    NEWEST_GECKO_VERSION = 36,
};

static enum certainty recognise(struct span start)
{
    static const char *const keys[] = {
        "meta",  "libs",     "threads", "shared", "counters", "processes",
        "pages", "fileType", "profile", "label",  NULL, /* these three are the wrapper's */
    };
    static const char *const keys_of_others[] = { "$schema", "profiles", "traceEvents", NULL };
    if (container_recognises(start))
        return CERTAINTY_SIGNATURE;
    return certain_if(json_has_any_key(start, keys) && !json_has_any_key(start, keys_of_others),
                      CERTAINTY_STRUCTURE);
}

static bool parse(struct input *input, struct profile *profile, struct error *error)
{
    struct parser parser = { .profile = profile };
    struct container container;
    if (container_recognises(input_peek(input, RECOGNITION_LENGTH))) {
        if (!container_open(&container, input, error))
            return false;
        parser.container = &container;
        parser.json = json_reader_open_text(container_slab(&container, container.root).bytes);
    } else {
        parser.json = json_reader_open(input);
    }

    parse_process(&parser, NULL);
    profile->is_cut_off = json_has_stopped(parser.json);
    if (json_reader_close(parser.json, error))
        return input_check(input, error);
    return parser.container ? error_prefix(error, "root slab") : false;
}

static bool describe(const struct profile *profile, struct builder *builder, struct error *error)
{
    const struct process *outermost = profile->processes.items[0];
    bool is_gecko = profile->is_gecko;
    double version = is_gecko ? outermost->gecko_version : outermost->processed_version;
    if (version == 0 && outermost->gecko_version == 0 && !profile->is_cut_off)
        return error_set(error, "it is JSON, but no Firefox profile, which has a version in its "
                                "'meta'; stackdive-formats(7) lists what can be read");

    int oldest = is_gecko ? OLDEST_GECKO_VERSION : OLDEST_PROCESSED_VERSION;
    int newest = is_gecko ? NEWEST_GECKO_VERSION : NEWEST_PROCESSED_VERSION;
    if (version != 0 && (version < oldest || version > newest))
        builder_warn(builder,
                     "the profile is of version %g, but only %d to %d are known: something may "
                     "be missing",
                     version, oldest, newest);

    if (is_gecko)
        builder_set_format(builder, "gecko");
    if (outermost->product != NO_STRING)
        builder_set_command(builder, string_copy(profile_text(profile, outermost->product)));
    return true;
}

static bool require_stacks(const struct profile *profile, const struct builder *builder,
                           struct error *error)
{
    if (builder_trace(builder)->sites.count > 0)
        return true;
    if (profile->is_cut_off)
        return error_set(error, "it is cut off before any thread and the names that it needs are "
                                "complete; copy or record it again");
    return error_set(error, "the profile holds no sample or allocation with a stack, and markers "
                            "are not read; record it again with stack sampling on");
}

static bool read_profile(struct input *input, struct builder *builder, struct error *error)
{
    struct profile profile = { 0 };
    string_table_init(&profile.texts);
    bool is_read = parse(input, &profile, error) && describe(&profile, builder, error) &&
                   profile_import(&profile, builder, error) &&
                   require_stacks(&profile, builder, error);
    profile_free(&profile);
    return is_read;
}

const struct reader firefox_reader = {
    .name = "firefox",
    .recognise = recognise,
    .read = read_profile,
};

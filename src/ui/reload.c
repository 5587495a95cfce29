/* Reading the files again, as for a recording that is still growing, and keeping the place. */
#include "reload.h"

static void tell_outcome(struct explorer *explorer, instant old_duration)
{
    const struct trace *trace = explorer->result->trace;
    const struct unit *axis = &trace_subject(trace)->axis;
    instant duration = trace_duration(trace);
    if (duration > old_duration)
        explorer_tell(explorer, ROLE_PLAIN, "Reloaded: %s more, %s in all",
                      format_with_unit(axis, duration - old_duration).text,
                      format_amount(axis, duration).text);
    else
        explorer_tell(explorer, ROLE_PLAIN, "Reloaded%s",
                      duration == old_duration && duration > 0
                          ? "; the recording is no longer than it was"
                          : "");
}

void reload_files(struct explorer *explorer)
{
    struct error error;
    const struct result *old = explorer->adopted;
    instant old_duration = trace_duration(old->trace);
    struct source *source = source_reopen(old->source, &old->query, explorer->progress, &error);
    if (source && explorer_renew(explorer, source, &error))
        tell_outcome(explorer, old_duration);
    else
        explorer_tell(explorer, ROLE_WARNING, "Not reloaded: %s", error.message);
    shared_release(source);
}

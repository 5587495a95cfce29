/* Leak reports can start anywhere in a log, so a start that shows none does not rule them out. */
#pragma once

#include "../reader.h"

/* False for binary data. Programs do write the odd zero byte into a log. */
bool leak_log_may_start(struct span start);

/* Searches the whole of a regular file. */
bool leak_log_is_at(const char *path);

/* Whether the line shows that the text holds a report. Fast enough to ask of every line. */
bool leak_log_is_proved_by(struct span line);

/* Reads the rest of the input. The error is set only if there is a report, but no result. */
bool leak_log_search(struct input *input, struct builder *builder, bool *is_found,
                     struct error *error);

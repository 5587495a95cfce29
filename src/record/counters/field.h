/* Finding a counter's number in the content of its file. */
#pragma once

#include "base/text.h"
#include "record/definition.h"

/* For a binary field, the content starts at its offset. The error says what is missing. */
bool field_read(const struct counter_definition *definition, struct span content,
                union counter_value *value, struct error *error);

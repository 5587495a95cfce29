/* Text from a trace inside XML. */
#pragma once

#include "base/text.h"

/* Writes text for an element or an attribute in double quotes. What XML cannot hold is escaped. */
void xml_write_text(FILE *out, struct span text);

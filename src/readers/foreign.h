/* Formats that users may well try, and that we do not read. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* False, with the format's name and the way to convert it, if the file starts as one of them. */
bool foreign_check(struct span start, struct error *error);

/* Whether the file starts as one of the formats that we can name. */
bool foreign_is_known(struct span start);

/* Whether text of no known format has what recordings have: stacks of addresses, or samples. */
bool foreign_is_likely(struct span start);

/* Such as a title, or what a program printed before its profile. */
bool foreign_has_text_before_json(struct span start);

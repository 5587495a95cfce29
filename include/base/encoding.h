/* Bytes spelt in hex digits. The caller frees each result. */
#pragma once

#include "base/span.h"

/* Two digits for each, in lower case, as a build id is written. */
char *hex_encode(struct span bytes);

/* As in a URL: "a%20b" gives "a b". A percent sign without two digits stays. */
char *percent_decode(struct span text);

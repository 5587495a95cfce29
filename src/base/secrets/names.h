/* What the name of an option or a variable says about its value. */
#pragma once

#include "base/span.h"

enum secrecy {
    SECRECY_NONE,
    SECRECY_SECRET,
    SECRECY_PHRASE,        /* a secret of several words */
    SECRECY_UNLESS_NUMBER, /* a plural, which may count: --tokens 5 */
    SECRECY_IF_ATTACHED,   /* a switch, so the next word is not its value: --no-password */
};

enum secrecy secrecy_of_name(struct span name);

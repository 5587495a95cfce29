/* Logins that are no URLs: `root:PASSWORD@tcp(db)/x` and `scott/PASSWORD@orcl`. */
#pragma once

#include "base/span.h"

/* The password after `user`, which lies in a terminated text; empty if that starts no login. */
struct span password_of_login(struct span user);

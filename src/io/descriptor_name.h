/* Names such as /dev/stderr and /proc/self/fd/3, which stand for what the shell has opened. */
#pragma once

/* The descriptor's number, also by way of links; -1 for any other path. */
int descriptor_named(const char *path);

/* A duplicate, which appends where the original does. -1 with errno unless we were given it to
 * write. */
int descriptor_share(int descriptor);

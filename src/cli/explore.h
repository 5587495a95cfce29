/* The way into the explorer, for the commands that end there. */
#pragma once

#include "request.h"

/* Opens it on the request's files and, unless `path` is NULL, that one. */
bool explore_file(const struct request *request, const char *path, struct error *error);

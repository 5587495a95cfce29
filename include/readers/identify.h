/* Tells recordings from other files, by their content and their neighbours. */
#pragma once

#include "io/file_kind.h"

enum file_kind file_identify(const char *path);

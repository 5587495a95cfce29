/* What --version prints. */
#pragma once

#include "batch.h"

batch_printer version_write;

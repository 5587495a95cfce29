/* Secrets leave a trace as soon as it is read, so that no screen or export can show one. */
#pragma once

#include "model/trace.h"

/* Masks every text in which a format may keep a command line. */
void trace_mask_secrets(struct trace *trace);

/* A reader's message may quote the line that it could not read. */
void error_mask_secrets(struct error *error);

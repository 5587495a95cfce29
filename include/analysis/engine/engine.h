/*
 * Runs queries. A result is made of stages, and the engine takes each from a result that is still
 * alive if it was made from the same inputs:
 *
 *     source ──objects──▶ sites ──range──────────▶ costs ───┐
 *                           ├─────rules, tracks──▶ verdicts ┼─▶ weights and other memos
 *                           └─────shaping────────▶ shape ───┘
 *
 * So a rule toggle builds no tree, a transform replays no event, and nothing is ever invalidated:
 * a stage ends with the last result that has it. An engine and its results belong to one thread.
 */
#pragma once

#include "analysis/engine/result.h"

/* Shared (base/shared.h); each result holds its engine and its source. */
struct engine *engine_new(void);

/* These return NULL on failure or when cancelled. Every older result stays valid. */
struct result *engine_run(struct engine *engine, struct source *source, const struct query *query,
                          struct progress *progress, struct error *error);

/* Another query on a result's source. */
struct result *result_vary(const struct result *result, const struct query *query,
                           struct progress *progress, struct error *error);

/* A query from the command line: reads its files, completes it, and runs it on a new engine. */
struct result *result_open(const struct query *query, trace_loader *load, struct progress *progress,
                           struct error *error);

/* The same on a source that has been read. */
struct result *result_start(struct source *source, const struct query *query,
                            struct progress *progress, struct error *error);

/* A result's query on a newer source. */
struct result *result_renew(const struct result *result, struct source *source,
                            struct progress *progress, struct error *error);

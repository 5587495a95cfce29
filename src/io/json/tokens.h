/* Turns pieces of a document into a queue of tokens. Only this part knows yajl. */
#pragma once

#include "base/array.h"
#include "io/json_reader.h"

struct json_token {
    enum json_kind kind;
    uint32_t depth; /* how many containers are open after it */
    uint32_t text_start;
    uint32_t text_length;
    uint64_t end_offset; /* in the document */
};

struct json_tokens {
    ARRAY(struct json_token) queue;
    ARRAY(char) texts;
    uint32_t depth;
    uint32_t skipped_depth; /* tokens are dropped until fewer containers are open; 0 for none */
    uint64_t offset;        /* of the next piece, or of the fault */
    uint64_t last_token_end;
    bool awaits_item; /* the last piece ended with a token and a comma */
    void *parser;
};

/* Replaces the queue by the tokens that end in this piece; after a fault, by those before it. */
bool json_tokens_feed(struct json_tokens *tokens, struct span piece, struct error *error);
void json_tokens_free(struct json_tokens *tokens);

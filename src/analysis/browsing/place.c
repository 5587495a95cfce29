#include "analysis/browsing/place.h"

#include "base/encoding.h"

#include <inttypes.h>
#include <string.h>

char *place_format(const struct place *place)
{
    return string_list_join(&place->facts, "\n");
}

bool place_parse(struct place *place, const char *text, struct error *error)
{
    *place = (struct place){ 0 };
    for (struct span rest = span_of(text), line, key, value; span_next_line(&rest, &line);) {
        span_split(line, ' ', &key, &value);
        if (line.length > 0 && !span_contains(key, ".")) {
            size_t number = place->facts.count + 1;
            place_free(place);
            return error_set(error, "line %zu: expected TOPIC.KEY and a value", number);
        }
        ARRAY_PUSH(place->facts, span_copy(line));
    }
    return true;
}

void place_free(struct place *place)
{
    string_list_free(&place->facts);
}

static char *escape(const char *text)
{
    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        fprintf(out, *byte < ' ' || *byte > '~' || strchr("%;", *byte) ? "%%%02X" : "%c", *byte);
    return text_stream_close(&stream);
}

/* Takes the first of the texts that semicolons separate. */
static char *unescape_next(struct span *texts)
{
    struct span first;
    span_split(*texts, ';', &first, texts);
    return percent_decode(first);
}

/* Takes over the value. */
static void add_fact(struct place_walk *walk, const char *key, char *value)
{
    string_list_format(&walk->place->facts, "%s.%s%s%s", walk->topic, key, *value ? " " : "",
                       value);
    free(value);
}

/* The value of the next fact with this key, if one is to be restored. */
static const char *find_fact(struct place_walk *walk, const char *key)
{
    for (size_t i = 0; walk->errand == ERRAND_RESTORE && i < walk->place->facts.count; i++) {
        size_t index = (walk->next + i) % walk->place->facts.count;
        struct span fact = span_of(walk->place->facts.items[index]);
        if (span_take_prefix(&fact, walk->topic) && span_take_prefix(&fact, ".") &&
            span_take_prefix(&fact, key) && (fact.length == 0 || span_take_prefix(&fact, " "))) {
            walk->next = index + 1;
            return fact.length > 0 ? fact.start : "";
        }
    }
    return NULL;
}

int64_t place_number(struct place_walk *walk, const char *key, int64_t value, int64_t least,
                     int64_t most)
{
    if (walk->errand == ERRAND_TAKE)
        add_fact(walk, key, string_format("%" PRId64, value));
    const char *fact = find_fact(walk, key);
    int64_t found = fact ? strtoll(fact, NULL, 10) : value;
    return fact ? CLAMP(found, least, most) : value;
}

size_t place_index(struct place_walk *walk, const char *key, size_t value)
{
    return (size_t)place_number(walk, key, (int64_t)value, 0, UINT32_MAX);
}

size_t place_length(struct place_walk *walk, const char *key, size_t value)
{
    return (size_t)place_number(walk, key, (int64_t)value, 0, (int64_t)walk->place->facts.count);
}

bool place_flag(struct place_walk *walk, const char *key, bool value)
{
    return place_number(walk, key, value, false, true);
}

uint64_t place_bits(struct place_walk *walk, const char *key, uint64_t value)
{
    if (walk->errand == ERRAND_TAKE)
        add_fact(walk, key, string_format("%" PRIx64, value));
    const char *fact = find_fact(walk, key);
    return fact ? strtoull(fact, NULL, 16) : value;
}

void place_text(struct place_walk *walk, const char *key, char **text)
{
    if (walk->errand == ERRAND_TAKE)
        add_fact(walk, key, escape(*text ? *text : ""));
    const char *fact = find_fact(walk, key);
    if (fact)
        string_replace(text, *fact ? unescape_next(&(struct span){ fact, strlen(fact) }) : NULL);
}

static char *format_label(const struct label *label)
{
    char *texts[] = { escape(label->name), escape(label->module), escape(label->signature) };
    char *fact = string_format("%d;%s;%s;%s", (int)label->kind, texts[0], texts[1], texts[2]);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
    return fact;
}

static label_id parse_label(const struct labels *labels, struct span fact)
{
    char *texts[4];
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        texts[i] = unescape_next(&fact);
    struct label like = { .kind = (enum label_kind)strtol(texts[0], NULL, 10),
                          .name = texts[1],
                          .module = texts[2],
                          .signature = texts[3] };
    label_id label = labels_find(labels, &like);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
    return label;
}

label_id place_label(struct place_walk *walk, const char *key, label_id value)
{
    const struct label *label = value == NO_ID ? NULL : label_get(walk->from, value);
    if (walk->errand == ERRAND_CARRY && label)
        return labels_find(walk->to, label);
    if (walk->errand == ERRAND_TAKE)
        add_fact(walk, key, label ? format_label(label) : string_copy(""));
    const char *fact = find_fact(walk, key);
    return !fact ? value : *fact ? parse_label(walk->to, span_of(fact)) : NO_ID;
}

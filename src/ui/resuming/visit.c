#include "visit.h"

#include "base/secrets.h"

#include <string.h>
#include <zlib.h>

#define TITLE "stackdive visit "
#define PLACE_HEADING "\n[place]\n"
#define QUERY_HEADING "\n[query]\n"

enum {
    FORMAT_VERSION = 1,
    MOST_FACTS = 10000, /* the last of a longer place are left out */
};

/* Some profilers name a stack's root after the command line, so a path can hold a secret. */
void visit_set_query(struct visit *visit, const struct query *query)
{
    struct query kept = *query;
    kept.rules = rule_list_changes(&query->rules);
    kept.has_full_command = false;
    char *masked = query->subtree ? secrets_mask(query->subtree) : NULL;
    if (!text_equals(masked, query->subtree))
        kept.subtree = NULL;
    free(masked);

    query_free(&visit->query);
    visit->query = query_copy(&kept);
    rule_list_free(&kept.rules);
}

void visit_set_place(struct visit *visit, const struct place *place)
{
    place_free(&visit->place);
    for (size_t i = 0; i < MIN(place->facts.count, MOST_FACTS); i++)
        ARRAY_PUSH(visit->place.facts, secrets_mask(place->facts.items[i]));
}

static void anchor_path(char **path, const char *directory)
{
    if (*path && **path != '/' && !text_equals(*path, "-"))
        string_replace(path, string_format("%s/%s", directory, *path));
}

static void anchor_paths(string_list *paths, const char *directory)
{
    ARRAY_EACH (path, *paths)
        anchor_path(path, directory);
}

static void anchor_query(struct query *query, const char *directory)
{
    anchor_paths(&query->files, directory);
    anchor_paths(&query->rules.files, directory);
    for (const struct known_option *option = query_options; *option->name; option++) {
        void *field = (char *)query + option->offset;
        if (option->type == OPTION_PATH && option->field == HOLDS_TEXT)
            anchor_path(field, directory);
        else if (option->type == OPTION_PATH && option->field == HOLDS_LIST)
            anchor_paths(field, directory);
    }
}

struct query visit_query(const struct visit *visit, const char *directory)
{
    struct query query = query_copy(&visit->query);
    if (visit->directory && !text_equals(visit->directory, directory))
        anchor_query(&query, visit->directory);

    struct rule_list changes = query.rules;
    query.rules = rule_list_replay(&changes);
    rule_list_free(&changes);
    return query;
}

size_t visit_count_unsaved(const struct visit *visit)
{
    size_t count = 0;
    ARRAY_EACH (rule, visit->query.rules.rules)
        count += rule->source == RULE_FROM_KEYBOARD;
    return count;
}

static void walk_head(struct visit *visit, enum errand errand, struct place *head)
{
    struct place_walk walk = { .errand = errand, .place = head, .topic = "visit" };
    visit->stage =
        (enum visit_stage)place_number(&walk, "stage", visit->stage, VISIT_OPENED, VISIT_QUIT);
    visit->follows = place_number(&walk, "follows", visit->follows, false, true) != 0;
    place_text(&walk, "directory", &visit->directory);
    size_t count = place_length(&walk, "files", visit->files.count);
    ARRAY_EXTEND(visit->files, count, (struct fingerprint){ 0 });
    ARRAY_EACH (file, visit->files) {
        place_text(&walk, "path", &file->path);
        file->size = place_number(&walk, "size", file->size, 0, INT64_MAX);
        file->start = place_bits(&walk, "start", file->start);
    }
}

static char *format_end(struct span before)
{
    return string_format("end %08lx\n",
                         crc32(0, (const unsigned char *)before.start, (unsigned)before.length));
}

char *visit_format(struct visit *visit)
{
    struct place head = { 0 };
    walk_head(visit, ERRAND_TAKE, &head);
    char *parts[] = { place_format(&head), place_format(&visit->place),
                      query_to_text(&visit->query) };
    char *text = string_format(TITLE "%d\n%s" PLACE_HEADING "%s" QUERY_HEADING "%s", FORMAT_VERSION,
                               parts[0], parts[1], parts[2]);
    char *end = format_end(span_of(text));
    string_replace(&text, string_format("%s%s", text, end));

    free(end);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        free(parts[i]);
    place_free(&head);
    return text;
}

static bool take_end(struct span *text)
{
    size_t length = strlen("end 01234567\n");
    char *end = format_end((struct span){ text->start, text->length - MIN(length, text->length) });
    bool is_whole = span_take_suffix(text, end);
    free(end);
    return is_whole;
}

/* Ends the text at the heading, and returns what follows that; NULL if it is not there. */
static char *cut_at(char *text, const char *heading)
{
    char *start = text ? strstr(text, heading) : NULL;
    if (!start)
        return NULL;
    *start = '\0';
    return start + strlen(heading);
}

static bool parse_sections(struct visit *visit, char *text)
{
    struct error ignored;
    struct place head = { 0 };
    char *facts = cut_at(text, "\n");
    char *place = cut_at(facts, PLACE_HEADING);
    char *query = cut_at(place, QUERY_HEADING);
    bool is_sound = query && place_parse(&head, facts, &ignored) &&
                    place_parse(&visit->place, place, &ignored) &&
                    query_from_text(query, &visit->query, &ignored);
    walk_head(visit, ERRAND_RESTORE, &head);
    place_free(&head);

    ARRAY_EACH (file, visit->files)
        is_sound &= file->path != NULL;
    return is_sound && visit->files.count > 0 && visit->query.files.count > 0;
}

enum visit_reading visit_parse(struct visit *visit, struct span text)
{
    *visit = (struct visit){ 0 };
    bool is_whole = take_end(&text);
    if (!span_take_prefix(&text, TITLE))
        return VISIT_DAMAGED;

    char *rest = span_copy(text);
    bool is_too_new = strtol(rest, NULL, 10) > FORMAT_VERSION;
    bool is_sound = !is_too_new && is_whole && parse_sections(visit, rest);
    free(rest);
    return is_sound ? VISIT_SOUND : is_too_new ? VISIT_TOO_NEW : VISIT_DAMAGED;
}

void visit_free(struct visit *visit)
{
    free(visit->directory);
    fingerprints_free(&visit->files);
    query_free(&visit->query);
    place_free(&visit->place);
}

#include "lookalikes.h"

#include "../widgets/glyphs.h"
#include "model/names/names.h"

#include <ctype.h>
#include <string.h>

enum {
    WORD_REACH = 12, /* the bytes shown on either side of a difference, at most */
    LEAST_START = 6,
    LEAST_COLUMNS_FOR_METHOD = 32,
};

void neighbours_add(neighbour_list *neighbours, const struct result *result, label_id label)
{
    ARRAY_PUSH(*neighbours, (struct neighbour){ label, name_bare(result_name(result, label)) });
}

static size_t common_length(struct span left, struct span right)
{
    size_t length = 0;
    while (length < MIN(left.length, right.length) && left.start[length] == right.start[length])
        length++;
    return length;
}

static bool reads_the_same(struct span left, struct span right, int room)
{
    size_t common = common_length(left, right);
    return (common == left.length && common == right.length) || (int)common >= room - 1;
}

static bool is_in_word(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || (byte & 0x80);
}

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* From the bare name on: a return type tells functions apart only if all else is equal. */
static struct span without_return_type(const char *name)
{
    return span_of(name_bare(name).start);
}

/* Flags the word at an offset or, where none is, the words on both sides of it. */
static void keep_word(struct span name, size_t offset, bool *is_kept)
{
    const char *text = name.start;
    size_t begin = offset;
    size_t end = offset;
    size_t lowest = offset - MIN(offset, WORD_REACH);
    size_t highest = MIN(offset + WORD_REACH, name.length);
    if (!is_in_word(text[offset])) {
        while (begin > lowest && !is_in_word(text[begin - 1]))
            begin--;
        while (end < highest && !is_in_word(text[end]))
            end++;
    }
    while (begin > 0 && is_in_word(text[begin - 1]) &&
           (begin > lowest || continues_character(text[begin])))
        begin--;
    while (is_in_word(text[end]) && (end < highest || continues_character(text[end])))
        end++;
    memset(is_kept + begin, true, end - begin);
}

/* The first `start` bytes and the flagged ones, with an ellipsis for each gap. */
static char *excerpt(const struct canvas *canvas, struct span name, size_t start,
                     const bool *is_kept)
{
    while (start > 0 && start < name.length && continues_character(name.start[start]))
        start--;
    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    for (size_t i = 0; i < name.length; i++) {
        if (i < start || is_kept[i])
            fputc(name.start[i], out);
        else if (i == start || is_kept[i - 1])
            fputs(glyph(canvas, GLYPH_ELLIPSIS), out);
    }
    return text_stream_close(&stream);
}

/* As much of the name's start as there is room for beside the words that differ. */
static char *show_differences(const struct pen *pen, struct span name, const bool *is_kept,
                              int room)
{
    char *words = excerpt(pen->canvas, name, 0, is_kept);
    int start = MAX(room - canvas_measure(pen->canvas, words, room), LEAST_START);
    free(words);
    return excerpt(pen->canvas, name, MIN((size_t)start, name.length), is_kept);
}

char *name_apart(const struct pen *pen, const struct result *result, label_id label,
                 const neighbour_list *neighbours)
{
    const struct label *own = label_get(result->labels, label);
    struct span bare = name_bare(result_name(result, label));
    struct span name = without_return_type(own->name);
    bool *is_kept = NULL;
    bool needs_module = false;
    ARRAY_EACH (neighbour, *neighbours) {
        const struct label *other = label_get(result->labels, neighbour->label);
        if (other == own || !reads_the_same(bare, neighbour->bare, pen_room(pen)))
            continue;

        struct span other_name = without_return_type(other->name);
        size_t common = common_length(name, other_name);
        if (common == name.length && common == other_name.length) {
            needs_module |= *own->module && !text_equals(text_base_name(own->module),
                                                         text_base_name(other->module));
        } else if (name.length > 0) {
            is_kept = is_kept ? is_kept : NEW_ARRAY(bool, name.length);
            keep_word(name, common, is_kept);
        }
    }
    if (!is_kept && !needs_module)
        return NULL;

    char *module =
        needs_module ? string_format(" in %s", text_base_name(own->module)) : string_copy("");
    is_kept = is_kept ? is_kept : NEW_ARRAY(bool, name.length + 1);
    int room = pen_room(pen) - canvas_measure(pen->canvas, module, pen_room(pen));
    struct span class = name_class(own->name);
    const char *after_class = class.start + class.length;
    if (room >= LEAST_COLUMNS_FOR_METHOD && text_starts_with(after_class, "::"))
        keep_word(name, (size_t)(after_class - name.start) + strlen("::"), is_kept);
    char *text = canvas_measure(pen->canvas, name.start, room) <= room
                     ? span_copy(name)
                     : show_differences(pen, name, is_kept, room);
    string_replace(&text, string_format("%s%s", text, module));
    free(module);
    free(is_kept);
    return text;
}

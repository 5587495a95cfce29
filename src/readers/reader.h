/* What a format provides, and what all readers share. */
#pragma once

#include "io/input.h"
#include "model/building/builder.h"

/* How much of a file's start is offered for recognition, if it is that long. */
enum {
    RECOGNITION_LENGTH = 128 * 1024
};

/* How much a file's start proves. A stronger kind of evidence beats any weaker one. */
enum certainty {
    CERTAINTY_NONE,
    CERTAINTY_GUESS,     /* lines such as other text has too */
    CERTAINTY_RECORD,    /* one record of the format, perhaps after other text */
    CERTAINTY_STRUCTURE, /* the format's structure from the first byte on */
    CERTAINTY_SIGNATURE, /* a magic number, heading or key that no other format has */
};

static inline enum certainty certain_if(bool is_found, enum certainty certainty)
{
    return is_found ? certainty : CERTAINTY_NONE;
}

struct reader {
    const char *name;
    enum certainty (*recognise)(struct span start);

    /* The loader reports input that is cut off or has failed, so a reader simply stops there. */
    bool (*read)(struct input *input, struct builder *builder, struct error *error);

    /*
     * For a format whose files are snapshots: whether its writer gives this name, and what that
     * tells. `owner` gets a hash of the part that the user chose.
     */
    bool (*read_name)(struct span name, struct heap_moment *moment);

    /* It calls snapshots_offer, and can start on a few lines (input_start). */
    bool gives_snapshots;

    /* A format that is a directory has these two instead. */
    bool (*recognises_directory)(const char *path);
    bool (*read_directory)(const char *path, struct builder *builder, struct error *error);
};

extern const struct reader heaptrack_reader;
extern const struct reader counters_reader;
extern const struct reader massif_reader;
extern const struct reader dhat_reader;
extern const struct reader jemalloc_reader;
extern const struct reader tcmalloc_reader;
extern const struct reader go_heap_reader;
extern const struct reader hpctoolkit_reader;
extern const struct reader v8_reader;
extern const struct reader cpuprofile_reader;
extern const struct reader heapprofile_reader;
extern const struct reader speedscope_reader;
extern const struct reader clr_reader;
extern const struct reader firefox_reader;
extern const struct reader otf2_reader;
extern const struct reader perf_data_reader;
extern const struct reader perf_script_reader;
extern const struct reader old_pprof_reader;
extern const struct reader pprof_reader;
extern const struct reader folded_reader;
extern const struct reader leak_log_reader;

/* Every reader, and then NULL. The order matters only to the message that lists them. */
extern const struct reader *const all_readers[];

/* The surest of the readers, or the first by name among equals. NULL if none knows the start. */
const struct reader *reader_of_start(const struct reader *const *readers, struct span start);

enum {
    STACK_DEPTH_LIMIT = 1000 * 1000, /* for formats in which a frame costs next to nothing */
    METRIC_LIMIT = 4096,             /* each costs memory for every stack */
};

/* False, with an error, past those limits. */
bool check_stack_depth(size_t depth, struct error *error);
bool check_metric_count(size_t count, struct error *error);

/* A few bytes can name a location again, and each of its inlined frames becomes a call node. */
bool check_inlining(const struct trace *trace, struct error *error);

/*
 * False for binary data, even an archive that holds text: a zero byte comes early in those. Also
 * false for lines that end in CR alone, which would be taken for one.
 */
bool starts_as_text(struct span start);

/* Whether a comment has NOTE_INCOMPLETE. The recording then is incomplete, with that warning. */
bool take_incomplete_note(struct span comment, struct builder *builder);

/* In lower case. NO_STRING unless the text is bytes in hex, and not all zeros. */
string_id take_build_id(struct builder *builder, struct span text);

/* Lines that made no sense. They become one warning, which quotes the first. */
struct damage {
    uint64_t count;
    uint64_t first_line;
    const char *first_cause;
};

/* The cause must be a constant. */
void damage_note(struct damage *damage, uint64_t line, const char *cause);
void damage_report(const struct damage *damage, struct builder *builder);

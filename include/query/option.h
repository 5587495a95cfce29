/*
 * The one description of an option, be it the query's or a command's. Parsing, printing, copying,
 * the config, help, completion and the query's wording all follow from it.
 */
#pragma once

#include "base/array.h"
#include "base/error.h"

#include <stddef.h>

enum option_type {
    OPTION_SWITCH,
    OPTION_TEXT,
    OPTION_OPTIONAL, /* text that may be left out */
    OPTION_METRIC,
    OPTION_PATH,
    OPTION_PATH_MAP, /* OLD=NEW */
    OPTION_REGEX,
    OPTION_RULE,
};

enum field_kind {
    HOLDS_OTHER, /* none, or one that only the option's parser understands */
    HOLDS_FLAG,
    HOLDS_ENUM, /* the option stands for one `constant` of it */
    HOLDS_TEXT,
    HOLDS_LIST,
};

/* Initialises an option's field. Its kind follows from the member's type. */
#define FIELD_OF(owner, member)                                                                    \
    .offset = offsetof(owner, member), \
    .field = _Generic(((owner *)0)->member, bool: HOLDS_FLAG, \
                      char *: HOLDS_TEXT, string_list: HOLDS_LIST, default: HOLDS_OTHER)

/* The same for a switch that sets an enum, whose type cannot be told from uint32_t. */
#define CONSTANT_OF(owner, member, value)                                                          \
    .offset = offsetof(owner, member),                                                             \
    .field = _Generic(((owner *)0)->member, unsigned                                               \
                      : HOLDS_ENUM),                                                               \
    .constant = (value)

enum config_use {
    CONFIG_REFUSED,  /* it speaks of one trace, and would keep most traces from opening */
    CONFIG_REPLACED, /* by the same option on the command line */
    CONFIG_ADDED_TO,
};

/* In the order of the "reproduce" line. */
enum option_group {
    GROUP_GENERAL,
    GROUP_INTEREST,
    GROUP_TRANSFORMS,
    GROUP_RULES, /* the rule list prints these, as only it knows what they have come to */
    GROUP_HIDDEN_BY,
    GROUP_LAST,
};

/* A table of these ends with a zeroed one. */
struct known_option {
    char name[40];
    enum option_type type;
    const char *placeholder;      /* for its value in the help */
    const char *help;             /* NULL to list the choices */
    char letter;                  /* 0 for none */
    string_list (*choices)(void); /* for completion; the caller frees them */
    enum config_use config;

    enum field_kind field;
    size_t offset;
    unsigned constant;

    /* Runs in place of option_store. It gets the field or, if none is named, the whole owner. */
    bool (*parse)(void *field, const char *value, struct error *error);

    /* The rest is for the query's options. */
    enum option_group group;
    const char *wording; /* in the breadcrumb and an export's facts, before any value */
    bool selects;        /* it can leave nothing to count */
    bool is_of_query;    /* set in a list that mixes them with a command's */
};

/* An option as it was given. */
struct setting {
    struct known_option option;
    const char *value; /* NULL for a switch */
};

typedef ARRAY(struct setting) setting_list;

static inline bool option_takes_value(const struct known_option *option)
{
    return option->type != OPTION_SWITCH;
}

/* NULL if the table has none of that name. */
const struct known_option *option_find(const struct known_option *table, const char *name);

/* The owner is what the option's field is a member of. Storing checks nothing. */
bool option_parse(const struct known_option *option, void *owner, const char *value,
                  struct error *error);
void option_store(const struct known_option *option, void *owner, const char *value);

/* The settings that would fill the owner's fields as they are. They borrow its text. */
setting_list options_read(const struct known_option *table, const void *owner);

/* The bytes of an owner that one of its members takes up. */
struct part {
    size_t offset;
    size_t size;
};

/* These act on the fields that lie in a part. Detaching makes a shallow copy a deep one. */
void part_detach(const struct known_option *table, struct part part, void *member);
void part_free(const struct known_option *table, struct part part, void *member);
bool parts_are_equal(const struct known_option *table, struct part part, const void *left,
                     const void *right);

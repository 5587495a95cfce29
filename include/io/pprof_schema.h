/* What pprof's reader and writer agree on: the field numbers of profile.proto, and our notes. */
#pragma once

enum {
    PPROF_SIZE_LIMIT = 1 << 30 /* in bytes, uncompressed */
};

enum profile_field {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING = 6,
    PROFILE_DROP_FRAMES = 7,
    PROFILE_KEEP_FRAMES = 8,
    PROFILE_TIME = 9,
    PROFILE_DURATION = 10,
    PROFILE_PERIOD_TYPE = 11,
    PROFILE_PERIOD = 12,
    PROFILE_COMMENT = 13,
    PROFILE_DEFAULT_SAMPLE_TYPE = 14,
    PROFILE_FIELDS = 16,
};

enum value_type_field {
    VALUE_TYPE_NAME = 1,
    VALUE_TYPE_UNIT = 2,
    VALUE_TYPE_FIELDS,
};

enum sample_field {
    SAMPLE_LOCATION = 1,
    SAMPLE_VALUE = 2,
    SAMPLE_LABEL = 3,
};

enum tag_field {
    TAG_KEY = 1,
    TAG_TEXT = 2,
    TAG_NUMBER = 3,
    TAG_FIELDS,
};

enum mapping_field {
    MAPPING_ID = 1,
    MAPPING_START = 2,
    MAPPING_LIMIT = 3,
    MAPPING_OFFSET = 4,
    MAPPING_FILE = 5,
    MAPPING_BUILD_ID = 6,
    MAPPING_HAS_FUNCTIONS = 7,
    MAPPING_HAS_FILES = 8,
    MAPPING_HAS_LINES = 9,
    MAPPING_FIELDS,
};

enum location_field {
    LOCATION_ID = 1,
    LOCATION_MAPPING = 2,
    LOCATION_ADDRESS = 3,
    LOCATION_LINE = 4,
};

enum line_field {
    LINE_FUNCTION = 1,
    LINE_NUMBER = 2,
    LINE_FIELDS,
};

enum function_field {
    FUNCTION_ID = 1,
    FUNCTION_NAME = 2,
    FUNCTION_SYMBOL = 3,
    FUNCTION_FILE = 4,
    FUNCTION_FIELDS,
};

/* Keys of a sample's labels. */
#define PPROF_KEY_BASE "pprof::base"
#define PPROF_KEY_PROCESS "process"
#define PPROF_KEY_THREAD "thread"
#define PPROF_KEY_TRACK "track"

/* Comments carry what the format has no field for. pprof does not show those that start with #. */
#define PPROF_NOTE_WARNING "stackdive warning: "
#define PPROF_NOTE_COMMAND "#stackdive command: "

/*
 * Takes a sample type's name and unit. Then follow the metric's kind, its decimals, the power of
 * ten by which its stored amounts were multiplied, and its own unit: "sum 4 2 seconds".
 */
#define PPROF_NOTE_METRIC "#stackdive metric %s in %s: "
#define PPROF_KIND_NAMES                                                                           \
    {                                                                                              \
        [METRIC_SUM] = "sum", [METRIC_LEAK] = "leak", [METRIC_PEAK] = "peak"                       \
    }

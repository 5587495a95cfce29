#include "identify.h"

#include <sys/stat.h>

enum {
    USUAL_PAGE_SIZE = 4096,
    FEWEST_TELLING_FRAMES = 5,
    FEWEST_IN_GIVEN_FILE = 3, /* with a memory map: the user's word counts for the rest */
};

/* One mapping, to be compared with files. */
struct trial {
    const struct trace *trace;
    const struct mapping *mapping;
    const struct mapping_evidence *evidence;
    uint64_t signal_return;
};

const char *recorded_build_id(const struct trace *trace, const struct mapping *mapping)
{
    return mapping->build_id != NO_STRING ? trace_text(trace, mapping->build_id) : NULL;
}

/* A debug file's offsets are not the program's, so there the segment's size has to tell. */
static bool segment_is_mapped(const struct mapping *mapping, const struct elf_file *file,
                              const struct elf_segment *segment, uint64_t *bias)
{
    if (file->has_code) {
        *bias = mapping->start - mapping->file_offset + segment->offset - segment->address;
        return mapping->file_offset < segment->offset + segment->file_size &&
               segment->offset < mapping->file_offset + (mapping->end - mapping->start);
    }
    uint64_t page = mapping->page_size ? mapping->page_size : USUAL_PAGE_SIZE;
    uint64_t first = segment->address / page * page;
    uint64_t end = (segment->address + segment->memory_size + page - 1) / page * page;
    *bias = mapping->start - first;
    return mapping->end - mapping->start == end - first;
}

/* False if the mapping does not tell, or fits no one segment of code. */
static bool recorded_bias(const struct mapping *mapping, const struct elf_file *file,
                          uint64_t *bias)
{
    *bias = mapping->bias;
    if (mapping->placement != PLACED_BY_OFFSET)
        return mapping->placement == PLACED_BY_BIAS;

    size_t fitting = 0;
    ARRAY_EACH (segment, file->segments) {
        uint64_t own;
        if (segment->is_executable && segment_is_mapped(mapping, file, segment, &own)) {
            fitting += fitting == 0 || own != *bias;
            *bias = own;
        }
    }
    return fitting == 1;
}

static bool has_recorded_segments(const struct trial *trial, const struct elf_file *file)
{
    const struct mapping *mapping = trial->mapping;
    bool has = mapping->segment_count == 0 || mapping->segment_count == file->segments.count;
    for (uint32_t i = 0; has && i < mapping->segment_count; i++) {
        struct segment recorded = trial->trace->segments.items[mapping->first_segment + i];
        has = recorded.address == file->segments.items[i].address &&
              recorded.size == file->segments.items[i].memory_size;
    }
    return has;
}

/* `bias` is NULL to search for it. */
static struct bias_finding test_calls(const struct trial *trial, struct binary *binary,
                                      const uint64_t *bias)
{
    uint64_t digest = hash_mix(trial->evidence->digest, trial->signal_return);
    uint32_t row = id_map_row(&binary->finding_of_digest, bias ? hash_mix(digest, *bias) : digest);
    if (row == binary->findings.count) {
        struct bias_evidence evidence = { .frames = trial->evidence->frames.items,
                                          .frame_count = trial->evidence->frames.count,
                                          .page_size = trial->mapping->page_size,
                                          .signal_return = trial->signal_return };
        ARRAY_PUSH(binary->findings, bias ? bias_verify(&binary->image, &evidence, *bias)
                                          : bias_search(&binary->image, &evidence));
    }
    return binary->findings.items[row];
}

static struct identity refuse(const struct binary *binary, enum names_origin refusal)
{
    return (struct identity){ .refusal = refusal, .binary = binary };
}

enum continuity {
    FILE_UNSEEN, /* no memory map tells of it */
    FILE_ANOTHER,
    FILE_UNTOUCHED, /* the very file that was mapped */
    FILE_REPLACED,
};

static enum continuity continuity_of(const struct sighting *sighting, const char *path)
{
    struct stat status;
    if (sighting->inode == 0 || stat(path, &status) != 0)
        return FILE_UNSEEN;
    if (sighting->was_deleted || sighting_time(status.st_mtim) > sighting->time)
        return FILE_REPLACED;
    return status.st_ino == sighting->inode ? FILE_UNTOUCHED : FILE_ANOTHER;
}

/* A rebuild may keep every call in place, so a replaced file counts only if the user gave it. */
static struct identity judge(const struct trial *trial, struct binary *binary, bool is_given)
{
    const struct mapping *mapping = trial->mapping;
    const char *build_id = recorded_build_id(trial->trace, mapping);
    if (!binary->file)
        return refuse(binary, NAMES_UNREADABLE);
    if (build_id ? !text_equals(build_id, binary->file->build_id)
                 : !has_recorded_segments(trial, binary->file))
        return refuse(binary, NAMES_OTHER_BUILD);

    uint64_t bias;
    bool has_bias = recorded_bias(mapping, binary->file, &bias);
    if (build_id && has_bias)
        return (struct identity){ .evidence = EVIDENCE_BUILD_ID, .binary = binary, .bias = bias };
    bool may_lack_calls = mapping->addresses == ADDRESS_ANYWHERE;
    if (!binary->has_image || (may_lack_calls && !has_bias))
        return refuse(binary, NAMES_UNPROVEN);

    struct bias_finding finding = test_calls(trial, binary, has_bias ? &bias : NULL);
    if (may_lack_calls && finding.outcome != BIAS_FOUND)
        return refuse(binary, NAMES_UNPROVEN);

    enum continuity continuity = continuity_of(&mapping->sighting, binary->path);
    if (finding.outcome != BIAS_ANOTHER_BUILD && continuity == FILE_REPLACED && !is_given)
        return refuse(binary, NAMES_REPLACED);

    size_t fewest =
        is_given && continuity != FILE_UNSEEN ? FEWEST_IN_GIVEN_FILE : FEWEST_TELLING_FRAMES;
    bool is_thin = has_bias && mapping->segment_count == 0 && continuity != FILE_UNTOUCHED &&
                   trial->evidence->locations.count < fewest;
    struct identity identity =
        refuse(binary, finding.outcome == BIAS_ANOTHER_BUILD ? NAMES_OTHER_BUILD : NAMES_UNPROVEN);
    if (finding.outcome == BIAS_FOUND && !is_thin)
        identity.evidence = build_id ? EVIDENCE_BUILD_ID : EVIDENCE_CODE;
    identity.has_several_loads = finding.outcome == BIAS_SEVERAL_LOADS;
    identity.bias = finding.bias;
    identity.signal_return = finding.signal_return;
    return identity;
}

/*
 * The first file that fits, or else why the likeliest does not. A rebuilt program can match by code
 * as well as the traced one, so the module's own path yields to a copy that the user gave.
 */
static struct identity find_binary(const struct inquiry *inquiry, mapping_id id,
                                   uint64_t signal_return)
{
    const struct trace *trace = inquiry->trace;
    const struct mapping *mapping = &trace->mappings.items[id];
    struct trial trial = { trace, mapping, &inquiry->evidence[id], signal_return };
    string_list paths =
        file_finder_binaries(inquiry->cache->finder, trace_text(trace, mapping->path),
                             recorded_build_id(trace, mapping));

    struct identity best = refuse(NULL, NAMES_NO_FILE);
    for (size_t i = 0; i < paths.count; i++) {
        struct binary *binary = file_cache_binary(inquiry->cache, paths.items[i]);
        if (!binary)
            continue;
        struct identity identity = judge(&trial, binary, i > 0 || inquiry->cache->places.sysroot);
        if (!best.binary || identity.evidence != EVIDENCE_NONE)
            best = identity;
        if (identity.evidence == EVIDENCE_BUILD_ID || (identity.evidence == EVIDENCE_CODE && i > 0))
            break;
    }
    string_list_free(&paths);
    return best;
}

/* 0 if no stack of the recording passes through a signal handler. */
static uint64_t find_signal_return(const struct inquiry *inquiry, uint32_t recording)
{
    const struct trace *trace = inquiry->trace;
    uint64_t found = 0;
    for (mapping_id id = 0; id < trace->mappings.count && found == 0; id++) {
        const struct mapping *mapping = &trace->mappings.items[id];
        if (mapping->recording != recording || !mapping_is_c_library(trace, mapping))
            continue;
        found = find_binary(inquiry, id, 0).signal_return;
        if (found == 0)
            found = inquiry->evidence[id].likely_signal_return;
    }
    return found;
}

struct identity identify_mapping(const struct inquiry *inquiry, mapping_id id)
{
    const struct mapping *mapping = &inquiry->trace->mappings.items[id];
    const char *build_id = recorded_build_id(inquiry->trace, mapping);
    struct identity identity = find_binary(inquiry, id, 0);
    if (identity.evidence != EVIDENCE_NONE)
        return identity;

    /* Code that a signal interrupted is at no call, in the right file too. */
    if (identity.binary && mapping->addresses != ADDRESS_ANYWHERE && !build_id) {
        uint64_t signal_return = find_signal_return(inquiry, mapping->recording);
        return signal_return != 0 ? find_binary(inquiry, id, signal_return) : identity;
    }
    if (!build_id || mapping->placement == PLACED_NOWHERE)
        return identity;

    const struct build *build =
        file_cache_build(inquiry->cache, trace_text(inquiry->trace, mapping->path), NULL, build_id);
    const struct elf_file *debug_file = symbolizer_file(build->symbolizer);
    uint64_t bias;
    if (debug_file && recorded_bias(mapping, debug_file, &bias))
        return (struct identity){ .evidence = EVIDENCE_BUILD_ID, .bias = bias };
    return identity;
}

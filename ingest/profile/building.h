/* The builder's life, and the state that its files share. Readers see only ingest/builder.h. */
#ifndef INGEST_PROFILE_BUILDING_H
#define INGEST_PROFILE_BUILDING_H

#include "ingest/profile/profile.h"
#include "ingest/reader.h"
#include "schema/support/regex.h"

struct rename {
    struct regex *regex;
    struct span replacement;
};

struct builder {
    struct profile *profile;
    const struct read_options *options;
    struct input *in; /* The file being read, if any: it gives a failure its place, and is stopped by it. */
    size_t first_sample;         /* of that file */
    struct interner thread_keys; /* likewise */
    ARRAY(uint32_t) key_threads; /* by number in thread_keys */
    bool failed;
    struct error error;
    struct reader_state reader_state;
    ARRAY(struct rename) renames;
    struct interner function_keys, metric_names, call_keys, fact_keys, case_keys, scale_keys;
    ARRAY(struct result_scale) key_scales;    /* by number in scale_keys */
    ARRAY(uint32_t) key_cases;                /* by number in case_keys */
    ARRAY(uint32_t) key_functions;            /* by number in function_keys */
    ARRAY(uint32_t) node_stacks, line_stacks; /* by node; by number in stack_lines */
    struct map contexts, samples;
    struct buffer key, cleaned;
};

/* The options must outlive the builder. */
struct builder *builder_new(const struct read_options *options, struct error *err);

/* What follows is from this file. NULL once it has been read. */
void builder_set_input(struct builder *b, struct input *in);

/* The complete profile, which the caller frees; or NULL with the builder's failure. */
struct profile *builder_finish(struct builder *b, struct error *err);

void builder_free(struct builder *b);

/* Makes `b->error`, which the caller has just set, the builder's failure. These give 0. */
uint32_t builder_stop(struct builder *b);
uint32_t builder_out_of_memory(struct builder *b);

/* Whether there may be another row of a kind that has `count`. If not, the builder fails. */
bool builder_has_room(struct builder *b, size_t count, const char *kind);

/* Whether a name of any kind is within the limit. If not, the builder fails. */
bool builder_name_fits(struct builder *b, struct span name);

/* Whether --better is well formed. */
bool builder_check_better(const struct builder *b, struct error *err);

/* The part of builder_finish that is for results. */
void builder_finish_results(struct builder *b);

/* A clean copy with a final NUL, which lives as long as the profile. */
struct span builder_keep_text(struct builder *b, struct span text);

/* The same for a function's or a case's name, after --rename. */
struct span builder_stored_name(struct builder *b, struct span name);

#endif

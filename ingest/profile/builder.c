/* The builder's life and failures, and what it is told about the run as a whole. */
#include "ingest/profile/building.h"

#include "schema/support/limits.h"
#include "schema/support/text.h"

static bool compile_renames(struct builder *b, struct error *err)
{
    for (size_t i = 0; i < b->options->rename_count; i++) {
        struct span pattern;
        struct rename rename;
        if (!span_split_last(span_of(b->options->renames[i]), "=", &pattern, &rename.replacement))
            return fail(err, "write --rename 'REGEX=TEXT'", "--rename: '%s' has no '='",
                        b->options->renames[i]);
        if (!(rename.regex = regex_compile(pattern, err))) {
            error_locate(err, where_file("--rename"));
            return false;
        }
        if (!array_add(&b->renames, rename)) {
            regex_free(rename.regex);
            return fail_memory(err);
        }
    }
    return true;
}

static bool start_profile(struct builder *b)
{
    struct profile *p = b->profile = calloc(1, sizeof *p);
    read_options_write(&b->key, b->options);
    return p && !b->key.failed && (p->options = arena_copy(&p->arena, buffer_span(&b->key))) &&
           call_tree_start(&p->tree) && array_extend(&p->metrics, 1) && array_extend(&p->functions, 1) &&
           array_extend(&p->stacks, 1) && array_extend(&p->samples, 1) && array_extend(&p->threads, 1) &&
           array_extend(&p->cnodes, 1) && array_extend(&p->calls, 1);
}

struct builder *builder_new(const struct read_options *options, struct error *err)
{
    struct builder *b = calloc(1, sizeof *b);
    if (b)
        b->options = options;
    if (((b && start_profile(b)) || fail_memory(err)) && compile_renames(b, err) &&
        builder_check_better(b, err))
        return b;
    builder_free(b);
    return NULL;
}

void builder_set_input(struct builder *b, struct input *in)
{
    b->in = in;
    b->first_sample = b->profile->samples.count;
    interner_free(&b->thread_keys);
    b->key_threads.count = 0;
}

static void free_indexes(struct builder *b)
{
    interner_free(&b->function_keys);
    interner_free(&b->metric_names);
    interner_free(&b->call_keys);
    interner_free(&b->fact_keys);
    interner_free(&b->case_keys);
    interner_free(&b->scale_keys);
    interner_free(&b->thread_keys);
    map_free(&b->contexts);
    map_free(&b->samples);
}

struct profile *builder_finish(struct builder *b, struct error *err)
{
    struct profile *profile = b->profile;
    if (profile_is_results(profile))
        builder_finish_results(b);
    if (b->failed) {
        *err = b->error;
        return NULL;
    }
    free_indexes(b);
    if (!profile_complete(profile, err))
        return NULL;
    b->profile = NULL;
    return profile;
}

void builder_free(struct builder *b)
{
    if (!b)
        return;
    if (b->reader_state.release)
        b->reader_state.release(b->reader_state.data);
    for (size_t i = 0; i < b->renames.count; i++)
        regex_free(b->renames.items[i].regex);
    free(b->renames.items);
    free_indexes(b);
    free(b->key_functions.items);
    free(b->key_threads.items);
    free(b->key_cases.items);
    free(b->key_scales.items);
    free(b->node_stacks.items);
    free(b->line_stacks.items);
    buffer_free(&b->key);
    buffer_free(&b->cleaned);
    profile_free(b->profile);
    free(b);
}

uint32_t builder_stop(struct builder *b)
{
    b->failed = true;
    if (b->in) {
        error_locate(&b->error, input_where(b->in));
        input_stop(b->in, &b->error);
    }
    return 0;
}

uint32_t builder_out_of_memory(struct builder *b)
{
    if (b->failed)
        return 0;
    (void)fail_memory(&b->error);
    return builder_stop(b);
}

bool builder_has_room(struct builder *b, size_t count, const char *kind)
{
    if (count <= LIMIT_ROWS)
        return true;
    (void)fail(&b->error, "record a shorter profile, or split it",
               "the number of %s is above the limit of %d", kind, LIMIT_ROWS);
    return builder_stop(b);
}

bool builder_name_fits(struct builder *b, struct span name)
{
    if (b->failed || name.size <= LIMIT_NAME_BYTES)
        return !b->failed;
    (void)fail(&b->error, "check that this is a profile, and shorten the name",
               "the name '%.40s...' is longer than the limit of %d MiB", name.data,
               (int)(LIMIT_NAME_BYTES >> 20));
    return builder_stop(b);
}

struct span builder_keep_text(struct builder *b, struct span text)
{
    b->cleaned.size = 0;
    text_add_clean(&b->cleaned, text);
    struct span kept = {arena_copy(&b->profile->arena, buffer_span(&b->cleaned)), b->cleaned.size};
    if (kept.data && !b->cleaned.failed)
        return kept;
    builder_out_of_memory(b);
    return span_of("");
}

const struct read_options *builder_options(const struct builder *b)
{
    return b->options;
}

bool builder_failed(const struct builder *b)
{
    return b->failed;
}

struct reader_state *builder_reader_state(struct builder *b)
{
    return &b->reader_state;
}

void builder_keep_order(struct builder *b)
{
    b->profile->is_ordered = true;
}

void builder_taken_at(struct builder *b, int64_t seconds)
{
    struct profile *p = b->profile;
    p->taken_at = p->has_taken_at && p->taken_at < seconds ? p->taken_at : seconds;
    p->has_taken_at = true;
}

void builder_times_count_from(struct builder *b, int64_t start)
{
    struct profile *p = b->profile;
    builder_taken_at(b, start / 1000000000);
    for (size_t i = b->first_sample; i < p->samples.count; i++)
        p->samples.items[i].time -= p->samples.items[i].has_time ? start : 0;
}

void builder_graph(struct builder *b, enum edge_meaning meaning)
{
    b->profile->is_graph = true;
    b->profile->edge_meaning = meaning;
}

static struct value *fact_value(struct builder *b, const char *kind, const char *key)
{
    struct profile *p = b->profile;
    if (b->failed)
        return NULL;
    b->key.size = 0;
    buffer_add_text(&b->key, kind);
    text_add_clean(&b->key, span_of(key));
    uint32_t number = b->key.failed ? 0 : interner_add(&b->fact_keys, buffer_span(&b->key));
    if (number > p->facts.count &&
        !array_add(&p->facts, (struct fact){kind, builder_keep_text(b, span_of(key)).data}))
        number = 0;
    if (number)
        return &p->facts.items[number - 1].value;
    builder_out_of_memory(b);
    return NULL;
}

void builder_fact(struct builder *b, const char *key, struct value value)
{
    struct value *kept = fact_value(b, "fact", key);
    if (kept)
        *kept = value.type >= VALUE_TEXT ? value_span(builder_keep_text(b, value_as_span(value))) : value;
}

static void count_note(struct builder *b, const char *kind, const char *what)
{
    struct value *count = fact_value(b, kind, what);
    if (count)
        value_add(count, value_integer(1));
}

void builder_warn(struct builder *b, const char *what)
{
    count_note(b, "warning", what);
}

void builder_skip(struct builder *b, const char *what)
{
    count_note(b, "skipped", what);
    if (b->failed || !b->options->strict)
        return;
    (void)fail(&b->error, "mend the file, or import it without --strict", "--strict does not allow %s", what);
    builder_stop(b);
}

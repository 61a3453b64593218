/* The builder's life. */
#include "ingest/profile/building.h"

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

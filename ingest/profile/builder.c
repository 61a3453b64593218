/* The builder's failures, and what it is told about the run as a whole. */
#include "ingest/profile/building.h"

#include "schema/support/limits.h"
#include "schema/support/text.h"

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

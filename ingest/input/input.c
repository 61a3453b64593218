#include "ingest/input/input.h"

#include "schema/support/limits.h"
#include "schema/support/system.h"

#include <pthread.h>
#include <stdlib.h>

enum { BLOCK_BYTES = INPUT_BLOCK_BYTES, BLOCKS = 8, TRUSTED_GROWTH = 32 };

struct block {
    char *bytes;
    size_t size;
    int64_t source_done;
    bool is_last, failed;
};

struct input {
    struct span rest; /* of the current block */
    int64_t line;
    char newline;
    bool line_ended, failed;
    struct error error;
    struct buffer joined; /* a line that crosses blocks, or the whole input */
    const char *name;
    struct progress progress;

    /* The thread owns the decoder, its error, and the blocks from `filled` up to `current` + BLOCKS. */
    struct decoder *decoder;
    struct error decoder_error;
    struct block blocks[BLOCKS];
    size_t current, filled;
    bool has_thread, is_closing;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

static void fill(struct input *in, struct block *block)
{
    struct error *err = &in->decoder_error;
    block->failed = !((block->bytes || (block->bytes = malloc(BLOCK_BYTES)) || fail_memory(err)) &&
                      decoder_read(in->decoder, block->bytes, BLOCK_BYTES, &block->size, err));
    block->is_last = block->failed || block->size < BLOCK_BYTES;
    block->source_done = decoder_done(in->decoder);
}

/* Fills a block if one is free, or else packs. */
static void *fill_ahead(void *context)
{
    struct input *in = context;
    pthread_mutex_lock(&in->lock);
    for (bool has_ended = false, has_backlog = true; !in->is_closing;) {
        bool fills = !has_ended && in->filled < in->current + BLOCKS;
        if (!fills && !has_backlog) {
            pthread_cond_wait(&in->changed, &in->lock);
            continue;
        }
        struct block *block = &in->blocks[in->filled % BLOCKS];
        pthread_mutex_unlock(&in->lock);
        if (fills) {
            fill(in, block);
            has_ended = block->is_last;
        }
        has_backlog = fills || decoder_catch_up(in->decoder);
        pthread_mutex_lock(&in->lock);
        in->filled += fills;
        pthread_cond_signal(&in->changed);
    }
    pthread_mutex_unlock(&in->lock);
    return NULL;
}

void input_abandon(struct input *in)
{
    if (!in->has_thread)
        return;
    decoder_abandon(in->decoder);
    pthread_mutex_lock(&in->lock);
    in->is_closing = true;
    pthread_cond_signal(&in->changed);
    pthread_mutex_unlock(&in->lock);
    pthread_join(in->thread, NULL);
    in->has_thread = false;
}

static bool use_current_block(struct input *in)
{
    const struct block *block = &in->blocks[in->current % BLOCKS];
    if (block->failed)
        input_stop(in, &in->decoder_error);
    else
        in->rest = (struct span){block->bytes, block->size};
    if (in->progress.tell)
        in->progress.tell(in->progress.context, in->name, block->source_done);
    return !in->failed;
}

static bool next_block(struct input *in)
{
    if (in->failed || in->blocks[in->current % BLOCKS].is_last)
        return false;
    pthread_mutex_lock(&in->lock);
    in->current++;
    pthread_cond_signal(&in->changed);
    while (in->filled == in->current)
        pthread_cond_wait(&in->changed, &in->lock);
    pthread_mutex_unlock(&in->lock);
    return use_current_block(in);
}

static bool start(struct input *in, struct error *err)
{
    fill(in, &in->blocks[in->filled++]);
    if (!use_current_block(in))
        return !input_failed(in, err);
    if (span_starts(in->rest, "\xff\xfe") || span_starts(in->rest, "\xfe\xff"))
        return fail_at(err, where_file(in->name), "import it with --encoding UTF-16", "this is UTF-16 text");
    span_skip(&in->rest, "\xef\xbb\xbf");
    in->newline = !span_contains(in->rest, "\n") && span_contains(in->rest, "\r") ? '\r' : '\n';
    if (in->blocks[0].is_last)
        return true;
    in->has_thread = pthread_create(&in->thread, NULL, fill_ahead, in) == 0;
    return in->has_thread || fail_memory(err);
}

struct input *input_open(struct origin origin, const char *encoding, bool keep, struct error *err)
{
    struct input *in = calloc(1, sizeof *in);
    if (!in) {
        (void)fail_memory(err);
        return NULL;
    }
    in->name = origin.name;
    pthread_mutex_init(&in->lock, NULL);
    pthread_cond_init(&in->changed, NULL);
    if ((in->decoder = decoder_open(origin, encoding, keep, err)) && start(in, err))
        return in;
    input_close(in);
    return NULL;
}

struct span input_head(const struct input *in)
{
    return in->rest;
}

/* Adds the first `size` bytes of the block to `joined`. */
static bool join(struct input *in, size_t size, int64_t limit, const char *what)
{
    if ((int64_t)(in->joined.size + size) > limit) {
        in->failed =
            !fail_at(&in->error, input_where(in), "check that this is a profile; if so, record a smaller one",
                     "%s is above the limit of %d MiB", what, (int)(limit >> 20));
    } else {
        buffer_add(&in->joined, span_head(in->rest, size));
        if (in->joined.failed)
            in->failed = !fail_memory(&in->error);
    }
    in->rest = span_tail(in->rest, in->failed ? in->rest.size : size);
    return !in->failed;
}

static bool join_line(struct input *in, struct span *line)
{
    const char *end = NULL;
    in->joined.size = 0;
    while (!end && (in->rest.size || next_block(in))) {
        end = memchr(in->rest.data, in->newline, in->rest.size);
        if (!join(in, end ? (size_t)(end - in->rest.data) : in->rest.size, LIMIT_LINE_BYTES,
                  "the line's length"))
            return false;
    }
    *line = buffer_span(&in->joined);
    in->rest = span_tail(in->rest, end != NULL);
    if (in->failed || (!end && !line->size))
        return false;
    in->line_ended = end != NULL;
    return true;
}

bool input_line(struct input *in, struct span *line)
{
    const char *end = in->rest.size ? memchr(in->rest.data, in->newline, in->rest.size) : NULL;
    in->line++;
    if (end) {
        *line = span_head(in->rest, (size_t)(end - in->rest.data));
        in->rest = span_tail(in->rest, line->size + 1);
        in->line_ended = true;
    } else if (!join_line(in, line)) {
        in->line--;
        return false;
    }
    while (line->size && line->data[line->size - 1] == '\r')
        line->size--;
    return true;
}

bool input_block(struct input *in, struct span *block)
{
    while (!in->rest.size)
        if (!next_block(in))
            return false;
    *block = in->rest;
    in->rest = span_tail(in->rest, in->rest.size);
    return true;
}

struct span input_lines_ahead(const struct input *in)
{
    const char *last = in->newline == '\n' ? system_find_last(in->rest, '\n') : NULL;
    return span_head(in->rest, last ? (size_t)(last - in->rest.data) + 1 : 0);
}

void input_pass(struct input *in, size_t size, int64_t line_count)
{
    if (in->failed)
        return;
    in->rest = span_tail(in->rest, size);
    in->line += line_count;
}

bool input_line_ended(const struct input *in)
{
    return in->line_ended;
}

bool input_bytes(struct input *in, uint64_t size, struct span *bytes, struct error *err)
{
    in->joined.size = 0;
    while (in->joined.size < size && (in->rest.size || next_block(in))) {
        uint64_t lacking = size - in->joined.size;
        /* Doubling all the way would leave as much again behind in the heap. */
        if (lacking / TRUSTED_GROWTH < in->joined.size)
            buffer_reserve(&in->joined, (size_t)lacking);
        join(in, lacking < in->rest.size ? (size_t)lacking : in->rest.size, LIMIT_LOADED_BYTES, "its size");
    }
    *bytes = buffer_span(&in->joined);
    return !input_failed(in, err);
}

bool input_all(struct input *in, struct span *all, struct error *err)
{
    return input_bytes(in, UINT64_MAX, all, err);
}

struct where input_where(const struct input *in)
{
    return (struct where){in->name, in->line ? in->line : -1, -1};
}

void input_stop(struct input *in, const struct error *why)
{
    if (!in->failed)
        in->error = *why;
    in->failed = true;
    in->rest.size = 0;
}

bool input_failed(const struct input *in, struct error *err)
{
    if (in->failed)
        *err = in->error;
    return in->failed;
}

bool input_finish(struct input *in, struct error *err)
{
    for (struct span block; input_block(in, &block);)
        continue;
    return !input_failed(in, err);
}

void input_keep_no_more(struct input *in)
{
    decoder_keep_no_more(in->decoder);
}

bool input_take_source(struct input *in, struct source *out, struct error *err)
{
    input_abandon(in);
    return decoder_take_source(in->decoder, out, err);
}

void input_watch(struct input *in, struct progress progress)
{
    in->progress = progress;
}

void input_close(struct input *in)
{
    if (!in)
        return;
    input_abandon(in);
    pthread_cond_destroy(&in->changed);
    pthread_mutex_destroy(&in->lock);
    for (size_t i = 0; i < BLOCKS; i++)
        free(in->blocks[i].bytes);
    decoder_close(in->decoder);
    buffer_free(&in->joined);
    free(in);
}

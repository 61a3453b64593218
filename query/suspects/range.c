#include "query/suspects/range.h"

#include "schema/support/map.h"

/* No line of a patch starts like this. */
#define COMMIT_MARK "\001"

struct log_reader {
    struct range *range;
    struct span renamed_from;
    int64_t numbers[2], left[2]; /* of the hunk's old and new lines */
};

uint64_t line_hash(struct span line)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < line.size; i++)
        hash = is_blank(line.data[i]) ? hash : (hash + (unsigned char)line.data[i]) * UINT64_C(0x100000001b3);
    return hash;
}

static struct edited_file *last_file(const struct range *r)
{
    return r->files.count ? &r->files.items[r->files.count - 1] : NULL;
}

static bool add_commit(struct range *r, struct span line)
{
    const char *fields[5];
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        struct span field = span_of("");
        span_next(&line, '\0', &field);
        if (!(fields[i] = arena_copy(&r->arena, field)))
            return false;
    }
    r->is_straight |= strstr(fields[1], r->from) != NULL;
    return array_add(&r->commits, (struct range_commit){fields[0], fields[1], fields[2], fields[3], fields[4],
                                                        r->files.count, r->files.count});
}

static bool name_file(struct range *r, struct span path)
{
    last_file(r)->language = language_of(path);
    return (last_file(r)->path = interner_add(r->names, path)) != 0;
}

static bool add_file(struct range *r, struct span both_names)
{
    if (!array_add(&r->files, (struct edited_file){.first = r->lines.count, .end = r->lines.count}))
        return false;
    r->commits.items[r->commits.count - 1].end = r->files.count;
    return name_file(r, span_head(both_names, both_names.size / 2));
}

/* The newer commits come first, so the new name's own last name is known. */
static bool add_rename(struct log_reader *reader, struct span to)
{
    struct range *r = reader->range;
    uint32_t from = interner_add(r->names, reader->renamed_from);
    if (!from || !name_file(r, to) || !array_extend(&r->renamed, (size_t)from + 1))
        return false;
    r->renamed.items[from] = range_path(r, last_file(r)->path);
    return true;
}

static bool add_blobs(struct range *r, struct span line)
{
    struct span ids = {0}, *blobs = last_file(r)->blobs;
    span_next_word(&line, &ids);
    ids.data = arena_copy(&r->arena, ids);
    if (ids.data)
        span_split(ids, "..", &blobs[0], &blobs[1]);
    return ids.data != NULL;
}

/* "-12,3 +14 @@" */
static void start_hunk(struct log_reader *reader, struct span line)
{
    struct span word;
    for (size_t side = 0; side < 2 && span_next_word(&line, &word); side++) {
        struct span start = span_tail(word, 1), count = span_of("1");
        span_split(start, ",", &start, &count);
        span_integer(start, &reader->numbers[side]);
        span_integer(count, &reader->left[side]);
    }
}

static bool add_line(struct log_reader *reader, bool is_added, struct span text)
{
    struct range *r = reader->range;
    struct edited_file *file = last_file(r);
    struct edited_line line = {line_hash(text), (uint32_t)reader->numbers[is_added], is_added};
    reader->numbers[is_added] = (int64_t)line.number + 1;
    reader->left[is_added]--;
    if (!file->language || language_is_remark(file->language, span_trim(text)))
        return true;
    bool ok = array_add(&r->lines, line);
    file->end = r->lines.count;
    return ok;
}

static bool take_line(struct log_reader *reader, struct span line)
{
    struct range *r = reader->range;
    if (span_skip(&line, COMMIT_MARK))
        return add_commit(r, line);
    if (r->commits.count && span_skip(&line, "diff --git "))
        return add_file(r, line);
    if (!last_file(r))
        return true;
    for (size_t side = 0; side < 2; side++)
        if (reader->left[side] > 0 && span_skip(&line, side ? "+" : "-"))
            return add_line(reader, side, line);
    if (span_skip(&line, "@@ "))
        start_hunk(reader, line);
    else if (span_skip(&line, "rename from "))
        return (reader->renamed_from = (struct span){arena_copy(&r->arena, line), line.size}).data != NULL;
    return span_skip(&line, "rename to ") ? add_rename(reader, line)
                                          : !span_skip(&line, "index ") || add_blobs(r, line);
}

bool range_take_log(FILE *stream, void *context, struct error *err)
{
    struct log_reader reader = {context};
    char *text = NULL;
    size_t room = 0;
    bool ok = true;
    for (ssize_t size; ok && (size = getline(&text, &room, stream)) >= 0;) {
        struct span line = {text, (size_t)size};
        span_chop(&line, "\n");
        ok = take_line(&reader, line);
    }
    free(text);
    return ok || fail_memory(err);
}

static bool check_length(struct range *r, const struct repo *repo, const char *span, struct error *err)
{
    struct buffer out = {0};
    int64_t count = 0;
    bool ok = git_run(repo->directory, GIT("rev-list", "--count", span, "--"), &out, NULL, err);
    span_integer(span_trim(buffer_span(&out)), &count);
    buffer_free(&out);
    return ok &&
           (count <= MOST_COMMITS ||
            fail_at(err, where_file(repo->directory), "profile a few commits between them, and import those",
                    "%lld commits lie between %.8s and %.8s, which is past the limit of %d", (long long)count,
                    r->from, r->to, MOST_COMMITS));
}

bool range_read(struct range *r, const struct repo *repo, const char *from, const char *to, bool with_edits,
                struct error *err)
{
    const char *span = arena_format(&r->arena, "%s..%s", from, to);
    r->from = from;
    r->to = to;
    /* The many options undo whatever the user has configured. */
    bool ok =
        (span || fail_memory(err)) && check_length(r, repo, span, err) &&
        git_stream(repo->directory,
                   GIT("log", "--format=%x01%H%x00%P%x00%an%x00%aI%x00%s", "--topo-order", "--encoding=UTF-8",
                       "--no-show-signature", "--no-color", "--no-notes", "--no-ext-diff", "--no-textconv",
                       "--no-relative", "--no-prefix", "--full-index", "--find-renames", "--root",
                       "--submodule=short", "--inter-hunk-context=0", "--diff-algorithm=myers",
                       with_edits ? "--diff-merges=first-parent" : "--diff-merges=off",
                       with_edits ? "--unified=0" : "--no-patch", span, "--"),
                   span_of(""), range_take_log, r, err);
    for (size_t i = 0; ok && repo->is_shallow && i < r->commits.count; i++)
        ok = *r->commits.items[i].parents || repo_fail_shallow(repo, from, err);
    return ok;
}

void range_clear(struct range *r)
{
    free(r->commits.items);
    free(r->files.items);
    free(r->lines.items);
    free(r->renamed.items);
    arena_free(&r->arena);
    *r = (struct range){r->names};
}

/* ---- Outlines ---- */

/* One side of an edited file. A blob is most often one commit's after and the next one's before. */
struct blob_use {
    size_t file;
    bool is_after;
    uint32_t next; /* 1 + another use of the blob, or 0 */
};

struct outlining {
    struct range *range;
    struct map by_id;
    ARRAY(uint32_t) blobs; /* 1 + the first use of each */
    ARRAY(struct blob_use) uses;
    struct buffer ids;
    struct source_parts parts;
};

static bool add_use(struct outlining *o, size_t index, bool is_after)
{
    const struct edited_file *file = &o->range->files.items[index];
    size_t at = file->first;
    while (at < file->end && o->range->lines.items[at].is_added != is_after)
        at++;
    if (at == file->end || !file->blobs[is_after].size)
        return true;
    uint32_t *slot = map_slot(&o->by_id, hash_bytes(file->blobs[is_after]));
    if (slot && !*slot && array_add(&o->blobs, 0)) {
        *slot = (uint32_t)o->blobs.count;
        buffer_format(&o->ids, "%.*s\n", SPAN_SHOWN(file->blobs[is_after]));
    }
    if (!slot || !*slot ||
        !array_add(&o->uses, (struct blob_use){index, is_after, o->blobs.items[*slot - 1]}))
        return false;
    o->blobs.items[*slot - 1] = (uint32_t)o->uses.count;
    return !o->ids.failed;
}

static void place_lines(const struct outlining *o, const struct blob_use *use)
{
    const struct edited_file *file = &o->range->files.items[use->file];
    for (struct edited_line *line = o->range->lines.items + file->first;
         line < o->range->lines.items + file->end; line++) {
        const struct source_part *part =
            line->is_added == use->is_after ? parts_at(&o->parts, line->number) : NULL;
        if (!part)
            continue;
        const struct source_part *around =
            part->parent && part->kind != PART_FUNCTION ? &o->parts.items[part->parent - 1] : NULL;
        line->kind = part->kind;
        line->part = part->name;
        line->type = around && around->kind == PART_TYPE ? around->name : 0;
    }
}

static bool outline_blob(void *context, size_t index, struct span text)
{
    struct outlining *o = context;
    uint32_t first = index < o->blobs.count ? o->blobs.items[index] : 0;
    o->parts.count = 0;
    if (first && !parts_find(o->range->files.items[o->uses.items[first - 1].file].language, text,
                             o->range->names, &o->parts))
        return false;
    for (uint32_t at = first; at; at = o->uses.items[at - 1].next)
        place_lines(o, &o->uses.items[at - 1]);
    return true;
}

bool range_outline(struct range *r, const struct repo *repo, const struct language *language,
                   struct error *err)
{
    struct outlining o = {r};
    bool ok = true;
    for (size_t i = 0; ok && i < r->files.count; i++) {
        struct edited_file *file = &r->files.items[i];
        if (file->is_outlined || (language && file->language != language))
            continue;
        file->is_outlined = true;
        ok = (add_use(&o, i, true) && add_use(&o, i, false)) || fail_memory(err);
    }
    ok = ok && repo_read_blobs(repo, buffer_span(&o.ids), outline_blob, &o, err);
    map_free(&o.by_id);
    free(o.blobs.items);
    free(o.uses.items);
    free(o.parts.items);
    buffer_free(&o.ids);
    return ok;
}

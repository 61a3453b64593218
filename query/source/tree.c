#include "query/source/tree.h"

#include "query/series/own_code.h"
#include "schema/support/files.h"

#include <sys/stat.h>

/* Of a bare name's namesakes, no more than these are read to see which has the function. */
enum { MOST_TRIED = 16 };

enum { LONGEST_EXCERPT = 200 };

static bool add_entry(struct source_tree *tree, struct span name, struct tree_entry entry)
{
    uint32_t *slot = map_slot(&tree->by_name, hash_bytes(name));
    entry.namesake = slot ? *slot : 0;
    if (!slot || !array_add(&tree->entries, entry))
        return false;
    *slot = (uint32_t)tree->entries.count;
    return true;
}

bool tree_open_commit(struct source_tree *tree, struct repo *repo, const char *commit, struct interner *names,
                      struct error *err)
{
    *tree = (struct source_tree){repo, .names = names};
    bool ok = repo_commit(repo, commit, &tree->commit, err) &&
              git_run(repo->directory, GIT("ls-tree", "-r", "-z", "--full-tree", tree->commit),
                      &tree->listing, NULL, err);
    for (struct span rest = buffer_span(&tree->listing), line, head, path, id;
         ok && span_next(&rest, '\0', &line);)
        if (span_split(line, "\t", &head, &path) && span_starts(head, "100") &&
            span_split(head, " blob ", &head, &id))
            ok = add_entry(tree, span_base_name(path), (struct tree_entry){path, id}) || fail_memory(err);
    return ok;
}

void tree_open_directory(struct source_tree *tree, const char *directory, struct interner *names)
{
    *tree = (struct source_tree){.directory = directory, .names = names};
}

void tree_free(struct source_tree *tree)
{
    for (size_t i = 0; i < tree->entries.count; i++) {
        struct source_file *file = tree->entries.items[i].file;
        if (!file)
            continue;
        buffer_free(&file->text);
        free(file->lines.items);
        free(file->parts.items);
    }
    free(tree->entries.items);
    buffer_free(&tree->listing);
    map_free(&tree->by_name);
    arena_free(&tree->arena);
    *tree = (struct source_tree){0};
}

static bool take_blob(void *context, size_t index, struct span text)
{
    (void)index;
    struct buffer *out = context;
    buffer_add(out, text);
    return !out->failed;
}

/* An entry of a directory has the path to open as its id. */
static bool read_entry(struct source_tree *tree, struct tree_entry *entry, struct error *err)
{
    if (entry->file)
        return true;
    struct source_file *file = entry->file = arena_array(&tree->arena, 1, sizeof *file);
    if (!file || !(file->path = arena_copy(&tree->arena, entry->path)))
        return fail_memory(err);
    if (!(tree->repo ? repo_read_blobs(tree->repo, entry->id, take_blob, &file->text, err)
                     : file_read(entry->id.data, &file->text, err)))
        return false;
    file->language = language_of(entry->path);
    bool ok = parts_find(file->language, buffer_span(&file->text), tree->names, &file->parts);
    for (size_t i = 0; i < file->text.size; i++)
        file->text.data[i] = (char)(file->text.data[i] == '\t' ? ' ' : file->text.data[i]);
    for (struct span rest = buffer_span(&file->text), line; ok && span_next(&rest, '\n', &line);)
        ok = array_add(&file->lines, span_trim(line));
    return ok || fail_memory(err);
}

static bool is_readable(const char *path)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= LARGEST_SOURCE
                     ? fopen(path, "re")
                     : NULL;
    return file && fclose(file) == 0;
}

/* The longest end of the path that exists under the directory. */
static bool find_on_disk(struct source_tree *tree, struct span path, struct tree_entry **out,
                         struct error *err)
{
    uint32_t known = map_get(&tree->by_name, hash_bytes(path));
    struct tree_entry entry = {0};
    struct span rest = tree->directory ? path : span_of(""), skipped;
    for (bool is_last = known; !is_last && !entry.id.size; span_next(&rest, '/', &skipped)) {
        is_last = !rest.size;
        struct span end = is_last ? path : rest;
        const char *name = arena_format(&tree->arena, "%s%s%.*s", is_last ? "" : tree->directory,
                                        is_last ? "" : "/", (int)end.size, end.data);
        if (!name)
            return fail_memory(err);
        if (is_readable(name))
            entry = (struct tree_entry){span_tail(span_of(name), strlen(name) - end.size), span_of(name)};
    }
    if (!known && !add_entry(tree, path, entry))
        return fail_memory(err);
    *out = &tree->entries.items[(known ? known : tree->entries.count) - 1];
    *out = (*out)->id.size ? *out : NULL;
    return true;
}

static bool is_slash(struct span path, size_t from_end)
{
    return from_end == path.size || strchr("/\\", path.data[path.size - 1 - from_end]);
}

/* Twice the number of last parts that the two paths share, and one more if that is all of either. */
static size_t overlap(struct span a, struct span b)
{
    size_t parts = 0;
    for (size_t i = 0;; i++) {
        bool are_slashes = is_slash(a, i) && is_slash(b, i);
        parts += are_slashes;
        if (i == a.size || i == b.size)
            return 2 * parts + are_slashes;
        if (!are_slashes && a.data[a.size - 1 - i] != b.data[b.size - 1 - i])
            return 2 * parts;
    }
}

static bool find_in_commit(struct source_tree *tree, struct span path, struct span key,
                           struct tree_entry **out, struct error *err)
{
    uint32_t first = map_get(&tree->by_name, hash_bytes(span_base_name(path)));
    /* A library's map.go is not the project's, but the project may have been installed among the
     * libraries. */
    size_t best = owner_of(span_of(""), path, span_of("")) == OWNER_PROGRAM ? 2 : 4, count = 0, tried = 0;
    for (uint32_t at = first; at; at = tree->entries.items[at - 1].namesake) {
        size_t shared = overlap(tree->entries.items[at - 1].path, path);
        count = shared > best ? 1 : count + (shared == best);
        best = shared > best ? shared : best;
    }
    for (uint32_t at = first; at && !*out && tried < MOST_TRIED; at = tree->entries.items[at - 1].namesake) {
        struct tree_entry *entry = &tree->entries.items[at - 1];
        if (overlap(entry->path, path) != best)
            continue;
        tried++;
        if (!read_entry(tree, entry, err))
            return false;
        *out = (count == 1 && best > 2) || source_definition(tree, entry->file, key, 0) ? entry : NULL;
    }
    return true;
}

bool tree_find(struct source_tree *tree, struct span path, struct span key, const struct source_file **out,
               struct error *err)
{
    struct tree_entry *entry = NULL;
    bool ok = !path.size || !tree->names ||
              ((tree->repo ? find_in_commit(tree, path, key, &entry, err)
                           : find_on_disk(tree, path, &entry, err)) &&
               (!entry || read_entry(tree, entry, err)));
    *out = ok && entry ? entry->file : NULL;
    return ok;
}

struct span source_line(const struct source_file *file, int64_t line)
{
    return file && line > 0 && (uint64_t)line <= file->lines.count ? file->lines.items[line - 1]
                                                                   : span_of("");
}

struct span source_excerpt(struct span line)
{
    size_t kept = line.size < LONGEST_EXCERPT ? line.size : LONGEST_EXCERPT;
    while (kept && kept < line.size && (line.data[kept] & 0xc0) == 0x80) /* within a character */
        kept--;
    return span_head(line, kept);
}

static int64_t distance(const struct source_part *part, int64_t line)
{
    return line < part->first ? part->first - line : line > part->last ? line - part->last : 0;
}

const struct source_part *source_definition(const struct source_tree *tree, const struct source_file *file,
                                            struct span key, int64_t line)
{
    uint32_t name = interner_find(tree->names, source_name_of(key));
    const struct source_part *best = NULL;
    for (size_t i = 0; name && i < file->parts.count; i++) {
        const struct source_part *part = &file->parts.items[i];
        /* With no line the longest is taken, since the others may be declarations. */
        if (part->name == name && (!best || (line ? distance(part, line) < distance(best, line)
                                                  : part->last - part->first > best->last - best->first)))
            best = part;
    }
    return best ? best : parts_at(&file->parts, line);
}

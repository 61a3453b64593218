/* What makes a function the same one in every run: its name, and the base names of its file and module.
 * Namesakes within a run differ by the directories that differ, then by their order of definition. These
 * rules decide what is stored in functions.identity, so a change to them needs a migration. */
#include "ingest/profile/profile.h"

#include "schema/names.h"

struct candidate {
    uint64_t hash; /* of the name and the base names */
    struct span file, module;
    struct function *function;
};

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    int order = COMPARE(a->hash, b->hash);
    order = order ? order : span_compare(a->file, b->file);
    order = order ? order : span_compare(a->module, b->module);
    order = order ? order : COMPARE(a->function->line, b->function->line);
    return order ? order : COMPARE(a->function->distinct, b->function->distinct);
}

/* The length of the directories that two paths start with. */
static size_t shared_directories(struct span a, struct span b)
{
    size_t shared = 0;
    for (size_t i = 0; i < a.size && i < b.size && a.data[i] == b.data[i]; i++)
        shared = a.data[i] == '/' || a.data[i] == '\\' ? i + 1 : shared;
    return shared;
}

static void tell_apart(struct candidate *group, size_t count, struct buffer *key)
{
    size_t shared = shared_directories(group[0].file, group[count - 1].file), ordinal = 0;
    for (size_t i = 0; i < count; i++) {
        ordinal = i && span_equal(group[i].file, group[i - 1].file) ? ordinal + 1 : 0;
        struct span directories = span_tail(group[i].file, shared);
        directories.size -= span_base_name(directories).size;
        uint64_t identity = group[i].hash;
        if (ordinal || directories.size) {
            key->size = 0;
            buffer_format(key, "%llx %zu ", (unsigned long long)identity, ordinal);
            buffer_add(key, directories);
            identity = hash_bytes(buffer_span(key));
        }
        group[i].function->identity = (int64_t)identity;
    }
}

bool profile_identify(struct profile *p)
{
    ARRAY(struct candidate) all = {0};
    struct buffer key = {0};
    bool ok = true;
    for (size_t i = 1; ok && i < p->functions.count; i++) {
        struct function *f = &p->functions.items[i];
        if (!f->is_used || f->identity)
            continue;
        struct candidate made = {0, interner_get(&p->paths, f->file), interner_get(&p->paths, f->module), f};
        key.size = 0;
        buffer_add(&key, f->name);
        buffer_add_char(&key, 0);
        buffer_add(&key, span_base_name(made.file));
        buffer_add_char(&key, 0);
        name_module_key(&key, made.module);
        made.hash = hash_bytes(buffer_span(&key));
        ok = array_add(&all, made);
    }
    array_sort(&all, compare_candidates);
    for (size_t start = 0, end = 0; ok && start < all.count; start = end) {
        while (end < all.count && all.items[end].hash == all.items[start].hash)
            end++;
        tell_apart(all.items + start, end - start, &key);
    }
    ok = ok && !key.failed;
    free(all.items);
    buffer_free(&key);
    return ok;
}

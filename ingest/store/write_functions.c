/* A run's functions, and where it has those that have moved since they were first seen. */
#include "ingest/store/writer.h"

#include "schema/names.h"

static struct value path_value(const struct profile *p, uint32_t path)
{
    return path ? value_span(interner_get(&p->paths, path)) : value_null();
}

static bool add_function(struct writer *w, const struct function *f, int64_t id)
{
    struct value file = path_value(w->profile, f->file);
    struct buffer key = {0};
    name_key(&key, f->name);
    batch_add(&w->batch, value_integer(id), value_span(f->name), file, path_value(w->profile, f->module),
              value_nonzero(f->line),
              f->file ? value_span(span_base_name(value_as_span(file))) : value_null(),
              span_equal(buffer_span(&key), f->name) ? value_null() : value_span(buffer_span(&key)),
              value_integer(f->identity));
    bool ok = !key.failed || fail_memory(w->err);
    buffer_free(&key);
    return ok;
}

/* The first function of a module says where that module is in this run. */
struct modules {
    struct interner first_seen;
    ARRAY(uint32_t) paths; /* by number in `first_seen` */
    bool failed;
};

static bool is_with_module(struct modules *modules, struct span first_seen, uint32_t path)
{
    if (!first_seen.size)
        return !path;
    uint32_t number = interner_add(&modules->first_seen, first_seen);
    if (!number || !array_extend(&modules->paths, (size_t)number + 1))
        return modules->failed = true;
    uint32_t *usual = &modules->paths.items[number];
    *usual = *usual ? *usual : path;
    return path && *usual == path;
}

static bool is_in_place(const struct writer *w, const struct function *f, const struct function_row *row,
                        struct modules *modules)
{
    return is_with_module(modules, interner_get(&w->known->paths, row->module), f->module) &&
           span_equal(interner_get(&w->known->paths, row->file), interner_get(&w->profile->paths, f->file)) &&
           row->line == f->line;
}

static bool write_modules(struct writer *w, const struct modules *modules)
{
    writer_start_batch(w, "run_modules");
    for (uint32_t i = 1; i < modules->paths.count; i++) {
        struct span first_seen = interner_get(&modules->first_seen, i);
        struct span path = interner_get(&w->profile->paths, modules->paths.items[i]);
        if (path.size && !span_equal(path, first_seen))
            batch_add(&w->batch, w->run, value_span(first_seen), value_span(path));
    }
    return batch_finish(&w->batch);
}

static bool write_moves(struct writer *w, const int64_t *moved_ids)
{
    const uint32_t *order = writer_order(w, moved_ids, w->profile->functions.count);
    bool ok = order != NULL;
    writer_start_batch(w, "run_functions");
    for (; ok && *order; order++) {
        const struct function *f = &w->profile->functions.items[*order];
        int64_t file, module;
        if ((ok = writer_path(w, f->file, &file) && writer_path(w, f->module, &module)))
            batch_add(&w->batch, w->run, value_integer(moved_ids[*order]), value_nonzero(file),
                      value_nonzero(module), value_nonzero(f->line));
    }
    return batch_finish(&w->batch) && ok;
}

static bool remember(struct writer *w, struct function_row *row, struct span file, struct span module,
                     int64_t line)
{
    row->line = line;
    return ((row->file = interner_add(&w->known->paths, file)) &&
            (row->module = interner_add(&w->known->paths, module))) ||
           fail_memory(w->err);
}

/* Fills in a row that is not known yet from the warehouse, or adds it there as the one after `last`. */
static bool find_or_add(struct writer *w, const struct function *f, sqlite3_stmt *find, int64_t *last,
                        struct function_row *row)
{
    const struct interner *paths = &w->profile->paths;
    if (!writer_find(w, find, (struct value[]){value_integer(f->identity)}, 1, &row->id))
        return false;
    if (row->id)
        return remember(w, row, value_as_span(sql_column(find, 1)), value_as_span(sql_column(find, 2)),
                        sqlite3_column_int64(find, 3));
    row->id = ++*last;
    return add_function(w, f, row->id) &&
           remember(w, row, interner_get(paths, f->file), interner_get(paths, f->module), f->line);
}

bool write_functions(struct writer *w)
{
    const struct profile *p = w->profile;
    int64_t last = 0, *moved_ids = writer_array(w, p->functions.count, sizeof *moved_ids);
    struct modules modules = {0};
    sqlite3_stmt *find = NULL;
    bool ok = moved_ids && (w->function_ids = writer_array(w, p->functions.count, sizeof(int64_t))) &&
              (w->known_functions = writer_array(w, p->functions.count, sizeof(uint32_t))) &&
              sql_integer(w->db, "SELECT max(id) FROM functions", NULL, &last, w->err) &&
              (find = sql_prepare(w->db, "SELECT id, file, module, line FROM functions WHERE identity = ?",
                                  NULL, w->err));
    writer_start_batch(w, "functions");
    for (size_t i = 1; ok && !w->batch.failed && i < p->functions.count; i++) {
        const struct function *f = &p->functions.items[i];
        if (!f->is_used ||
            !(ok = (w->known_functions[i] = known_function(w->known, f->identity)) || fail_memory(w->err)))
            continue;
        struct function_row *row = &w->known->functions.items[w->known_functions[i]];
        ok = row->id || find_or_add(w, f, find, &last, row);
        w->function_ids[i] = row->id;
        moved_ids[i] = is_in_place(w, f, row, &modules) ? 0 : row->id;
    }
    sqlite3_finalize(find);
    ok = batch_finish(&w->batch) && ok && (!modules.failed || fail_memory(w->err)) &&
         write_modules(w, &modules) && write_moves(w, moved_ids);
    interner_free(&modules.first_seen);
    free(modules.paths.items);
    return ok;
}

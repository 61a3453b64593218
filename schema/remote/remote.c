#include "schema/remote/remote.h"

#include "schema/remote/layout.h"
#include "schema/support/text.h"

static const char survey_sql[] = {
#include "schema/remote/survey.sql.inc"
};
static const char further_folders_sql[] = {
#include "schema/remote/further_folders.sql.inc"
};

/* A listing tells no sizes, so the first files that are fetched say how many fit into the next lot. */
enum { FIRST_LOT = 100, MOST_IN_A_LOT = 5000, LOT_BYTES = 256 << 20 };

static const struct objects_kind kind = {
    "remote", LAYOUT_VERSION, "check the path; a new remote is made by the first 'profdb push' to it"};

bool remote_open(struct remote *r, const char *address, const char *benchmark, bool may_create,
                 struct remote_watch watch, struct error *err)
{
    char folder[FOLDER_SIZE];
    *r = (struct remote){.watch = watch};
    if (benchmark && !*benchmark)
        return fail(err, "give it a value, or leave it out; is a variable unset?", "--benchmark is empty");
    if (!objects_open(&r->objects, address, &kind, may_create, err))
        return false;
    if (!benchmark)
        return objects_list(&r->objects, "", &r->listing, err);
    text_add_clean(&r->clean_name, span_of(benchmark));
    r->benchmark = value_span(buffer_span(&r->clean_name));
    return (!r->clean_name.failed || fail_memory(err)) &&
           objects_list(&r->objects, layout_folder(buffer_span(&r->clean_name), folder), &r->listing, err) &&
           (may_create || r->listing.size ||
            fail_at(err, where_file(address),
                    "check the name; a new benchmark gets there with its first 'profdb push'",
                    "this remote has no benchmark '%s'", benchmark)) &&
           objects_list(&r->objects, layout_folder(span_of(""), folder), &r->listing, err);
}

void remote_skip(struct remote *r, const struct error *err)
{
    r->skipped++;
    r->watch.complain(r->watch.context, err);
}

static bool take_listing(struct remote *r, struct error *err)
{
    sqlite3_stmt *insert =
        sql_prepare(r->db, "INSERT OR IGNORE INTO remote_files VALUES (?, ?, ?, ?)", NULL, err);
    bool ok = insert != NULL;
    for (struct span rest = buffer_span(&r->listing), path, folder, name;
         ok && span_next(&rest, '\0', &path);) {
        const char *file_kind = layout_kind(path, &folder, &name);
        if (file_kind) {
            ok = sql_put(insert,
                         (struct value[]){value_span(path), value_span(folder), value_text(file_kind),
                                          value_span(name)},
                         4, err);
        } else if (r->minds_foreign) {
            error_set(err, objects_where(&r->objects, path.data), "it was skipped; move it out of the remote",
                      "this file has no place in a remote");
            remote_skip(r, err);
        }
    }
    sqlite3_finalize(insert);
    buffer_free(&r->listing);
    return ok;
}

bool remote_attach(struct remote *r, sqlite3 *db, bool minds_foreign, struct error *err)
{
    r->db = db;
    r->minds_foreign = minds_foreign;
    return layout_open(db, err) &&
           sql_run(db,
                   "INSERT INTO listed_folders SELECT folder_of(column1) FROM (VALUES (:benchmark), ('')) "
                   "WHERE :benchmark NOT NULL",
                   PARAMS({"benchmark", r->benchmark}), err) &&
           take_listing(r, err);
}

/* Adds a line for the first column of each row. */
static bool remote_ask(struct remote *r, const char *sql, struct buffer *lines, struct error *err)
{
    sqlite3_stmt *rows = sql_prepare(r->db, sql, PARAMS({"benchmark", r->benchmark}), err);
    bool ok = true;
    while (sql_next(rows, &ok, err)) {
        buffer_add(lines, value_as_span(sql_column(rows, 0)));
        buffer_add_char(lines, '\n');
    }
    sqlite3_finalize(rows);
    return ok && (!lines->failed || fail_memory(err));
}

bool remote_list_homes(struct remote *r, int64_t *count, struct error *err)
{
    struct buffer folders = {0};
    bool ok = !r->benchmark.type || remote_ask(r, further_folders_sql, &folders, err);
    *count = 0;
    for (struct span rest = buffer_span(&folders), folder; ok && span_next(&rest, '\n', &folder); ++*count) {
        folders.data[folder.data + folder.size - folders.data] = '\0';
        ok = objects_list(&r->objects, folder.data, &r->listing, err);
    }
    buffer_free(&folders);
    return ok && take_listing(r, err);
}

bool remote_survey(struct remote *r, struct error *err)
{
    return sql_run(r->db, survey_sql, NULL, err);
}

/* Gives its size. */
static size_t read_one(struct remote *r, const char *path, const struct remote_reader *reader)
{
    struct buffer file = {0};
    struct parcel parcel;
    struct error err;
    if (!objects_read(&r->objects, path, &file, &err)) {
        remote_skip(r, &err);
    } else if (!parcel_unwrap(r->db, buffer_span(&file), &parcel, &err) ||
               !reader->take(reader->context, path, parcel, &err)) {
        error_locate(&err, objects_where(&r->objects, path));
        remote_skip(r, &err);
    }
    size_t size = file.size;
    buffer_free(&file);
    return size;
}

bool remote_read(struct remote *r, const char *sql, const struct remote_reader *reader, struct error *err)
{
    struct buffer paths = {0};
    bool ok = remote_ask(r, sql, &paths, err);
    struct span rest = buffer_span(&paths), path;
    for (size_t most = FIRST_LOT; ok && rest.size;) {
        struct span lot = rest;
        size_t count = 0, bytes = 0;
        while (count < most && span_next(&rest, '\n', &path))
            count++;
        lot.size -= rest.size;
        ok = objects_fetch(&r->objects, lot, err);
        while (ok && span_next(&lot, '\n', &path)) {
            size_t end = (size_t)(path.data - paths.data) + path.size;
            paths.data[end] = '\0';
            bytes += read_one(r, path.data, reader);
            ok = !reader->after || reader->after(reader->context, err);
            r->watch.progress(r->watch.context, reader->what, (double)end / (double)paths.size);
        }
        most = 1 + LOT_BYTES * count / (bytes + 1);
        most = most < MOST_IN_A_LOT ? most : MOST_IN_A_LOT;
    }
    buffer_free(&paths);
    return ok;
}

bool remote_write(struct remote *r, const char *path, struct parcel parcel, struct error *err)
{
    struct buffer file = {0};
    struct span folder, name;
    parcel_wrap(&file, parcel);
    /* A warehouse can hold anything, and a path is made of what it holds. */
    bool ok = (layout_kind(span_of(path), &folder, &name) ||
               fail(err, "run 'profdb verify'",
                    "the warehouse has a malformed id or time, which would make the path %s", path)) &&
              (!file.failed || fail_memory(err)) && objects_write(&r->objects, path, buffer_span(&file), err);
    buffer_free(&file);
    return ok;
}

void remote_close(struct remote *r)
{
    objects_close(&r->objects);
    buffer_free(&r->clean_name);
    buffer_free(&r->listing);
}

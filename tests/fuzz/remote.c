/* A pull from a remote whose files the fuzzer writes. No mutation survives a checksum, so the input has only
 * what follows the first line of each file, and the files get the checksums and names that fit them. */
#include "tests/fuzz/fuzz.h"

#include "ingest/remote/runs.h"
#include "query/query.h"
#include "query/remote/nights.h"
#include "schema/objects/directory.h"
#include "schema/remote/edits.h"
#include "schema/remote/layout.h"
#include "schema/support/files.h"
#include "schema/warehouse.h"

#define BETWEEN_FILES "\n--next file--\n"

enum { MOST_FILES = 4 };

/* The names of docs/remote-format.md. */
static const char path_sql[] =
    "SELECT CASE WHEN h ->> 'kind' = 'import' THEN folder_of(h ->> 'home') || "
    "replace(format('/runs/%s-00000000-%s-%s-%.8s.run',"
    "                 h ->> '$.value.taken_at', h ->> 'run_uid', h ->> 'made_at', of_run), ':', '_')"
    "            WHEN h ->> 'run_uid' NOT NULL THEN folder_of(h ->> 'home') || '/edits/' || of_run || '.edit'"
    "            WHEN h ->> 'subject' NOT NULL THEN folder_of(h ->> 'benchmark') || '/edits/' || of_other || "
    "'.edit'"
    "            ELSE folder_of(h ->> 'benchmark') || '/findings/' || (h ->> 'id') || "
    "'-000001-2026-11-05T00_00_00Z-00000000.finding' END"
    " FROM (SELECT h, uid_of(h ->> 'run_uid', h ->> 'made_at', h ->> 'home', h ->> 'kind', h ->> 'key', h "
    "->> 'value') AS of_run,"
    "              uid_of(h ->> 'kind', h ->> 'benchmark', h ->> 'subject', h ->> 'value', h ->> 'note', h "
    "->> 'link',"
    "                     h ->> 'last_uid', h ->> 'last_at', h ->> 'author', h ->> 'finding', h ->> "
    "'made_at') AS of_other"
    "       FROM (SELECT :header AS h))";

static void put_file(const char *root, const char *path, struct span bytes)
{
    struct error err = {0};
    require(directory_write(root, path, path, bytes, false, &err), &err);
}

/* A header that gives no name of a remote's goes under that of an edit. */
static void add_file(sqlite3 *namer, const char *root, struct span body)
{
    struct parcel parcel = {body};
    struct buffer file = {0};
    struct arena arena = {0};
    struct value path;
    struct span folder, name;
    span_split(body, "\n", &parcel.header, &parcel.payload);
    parcel_wrap(&file, parcel);
    bool is_named = sql_row(namer, path_sql, PARAMS({"header", value_span(parcel.header)}), &arena, &path, 1,
                            &(struct error){0}) &&
                    layout_kind(value_as_span(path), &folder, &name);
    put_file(root, is_named ? path.text : "settings/edits/00000000000000000000000000000000.edit",
             buffer_span(&file));
    arena_free(&arena);
    buffer_free(&file);
}

static void complain(void *context, const struct error *err)
{
    (void)context;
    require_explained(false, err);
}

static void ignore_progress(void *context, const char *what, double done)
{
    (void)context, (void)what, (void)done;
}

/* Whatever a file holds, it is taken or skipped: the pull goes on, and the warehouse is sound. */
void fuzz_remote(struct span bytes)
{
    struct error err = {0};
    struct buffer directory = {0};
    sqlite3 *namer = warehouse_open_scratch(&err), *db = warehouse_open_scratch(&err);
    require(namer && db && layout_open(namer, &err) && query_add_functions(db, &err) &&
                directory_temporary(&directory, &err),
            &err);
    const char *root = buffer_text(&directory);
    put_file(root, "profdb-remote", span_of("profdb-remote 1\n"));
    struct span body;
    for (int i = 1; i < MOST_FILES && span_split(bytes, BETWEEN_FILES, &body, &bytes); i++)
        add_file(namer, root, body);
    add_file(namer, root, bytes);

    struct remote r;
    int64_t count;
    require(remote_open(&r, root, NULL, false, (struct remote_watch){complain, ignore_progress}, &err) &&
                remote_attach(&r, db, true, &err) && edits_receive(&r, &count, &count, &err) &&
                nights_choose(&r, (int64_t)(bytes.size % 2), &err) &&
                runs_receive(&r, nights_wanted_sql, &count, &err) && nights_settle(&r, &err),
            &err);
    remote_close(&r);
    require_sound(db);
    directory_remove(root);
    buffer_free(&directory);
    sqlite3_close(namer);
    sqlite3_close(db);
}

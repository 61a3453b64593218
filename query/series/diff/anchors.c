/* Lines shift with every commit. With the source at hand, a line is known by its text and the definition
 * around it. */
#include "query/series/diff/diff.h"
#include "query/source/tree.h"

/* Equal lines of one definition are told apart by their order. */
static struct value anchor_of(const struct source_tree *tree, const struct source_file *file, int64_t line,
                              struct buffer *room)
{
    const struct source_part *part = parts_at(&file->parts, line);
    struct span text = source_line(file, line);
    int64_t before = 0;
    for (int64_t at = part ? part->first : line; at < line; at++)
        before += span_equal(source_line(file, at), text);
    room->size = 0;
    buffer_format(room, "%s %lld ", interner_get(tree->names, part ? part->name : 0).data, (long long)before);
    buffer_add(room, text);
    return value_span(buffer_span(room));
}

static bool add_anchors(sqlite3 *db, struct source_tree *tree, struct error *err)
{
    sqlite3_stmt *add = sql_prepare(db, "INSERT OR IGNORE INTO diff_anchors VALUES (?, ?, ?, ?)", NULL, err);
    sqlite3_stmt *row = add ? sql_prepare(db,
                                          "SELECT l.file, l.line, key FROM scope_lines l JOIN functions ON "
                                          "id = function_id WHERE l.line NOT NULL",
                                          NULL, err)
                            : NULL;
    struct buffer room = {0};
    bool ok = true;
    while (sql_next(row, &ok, err)) {
        const struct source_file *file;
        struct value path = sql_column(row, 0), line = sql_column(row, 1);
        if (!(ok = tree_find(tree, value_as_span(path), value_as_span(sql_column(row, 2)), &file, err)) ||
            !source_line(file, line.integer).size)
            continue;
        struct value cells[] = {path, line, anchor_of(tree, file, line.integer, &room),
                                value_span(source_excerpt(source_line(file, line.integer)))};
        ok = (!room.failed || fail_memory(err)) && sql_put(add, cells, COUNT_OF(cells), err);
    }
    buffer_free(&room);
    sqlite3_finalize(row);
    sqlite3_finalize(add);
    return ok;
}

bool diff_anchor_lines(const struct scope *scope, struct repo *repo, struct error *err)
{
    struct source_tree tree = {0};
    struct interner names = {0};
    const char *commit;
    bool ok = sql_run(scope->q->db, "DELETE FROM diff_anchors", NULL, err) &&
              runs_commit(scope->q, &scope->runs, true, &commit, err) &&
              tree_open_commit(&tree, repo, commit, &names, err) && add_anchors(scope->q->db, &tree, err);
    tree_free(&tree);
    interner_free(&names);
    return ok;
}

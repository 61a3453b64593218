/* profdb's SQL functions: what SQL does badly. Each of these registers a group, and gives SQLite's status. */
#ifndef QUERY_FUNCTIONS_FUNCTIONS_H
#define QUERY_FUNCTIONS_FUNCTIONS_H

#include "schema/sql.h"

/* rebuild_tree, invert_tree, unfold_graph, packed_tree, rebuilt_tree, rebuilt_functions, rebuilt_node and
 * rebuilt_level, which share a tree in memory. */
int add_tree_functions(sqlite3 *db);

/* graph_cycles and large_stacks. */
int add_graph_functions(sqlite3 *db);

int add_frame_costs(sqlite3 *db);
int add_regexp(sqlite3 *db);

/* For users' queries: median, percentile and stdev; demangle and node_path; run_ids. A message of theirs may
 * end with a line "hint: ...". */
int add_statistics(sqlite3 *db);
int add_name_functions(sqlite3 *db);
int add_run_ids(sqlite3 *db);

/* item_id, module_key, is_name_at and stop_with. */
int add_matching_functions(sqlite3 *db);

/* A step of item_id: the hash of what came before, which starts at 0, and one more part. */
static inline uint64_t item_hash(uint64_t hash, uint64_t part)
{
    hash = (hash ^ part) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

/* Without SQLITE_INNOCUOUS, temporary views can use a function and stored ones cannot. */
enum { FUNCTION_FLAGS = SQLITE_UTF8 };

/* A scalar function has `call`; an aggregate has `step` and `finish`. */
struct sql_function {
    const char *name;
    int arguments;
    void (*call)(sqlite3_context *context, int count, sqlite3_value **arguments);
    void (*step)(sqlite3_context *context, int count, sqlite3_value **arguments);
    void (*finish)(sqlite3_context *context);
};

/* The list ends with one that has no name. */
static inline int add_functions(sqlite3 *db, const struct sql_function *list, void *data)
{
    int status = SQLITE_OK;
    for (; list->name && status == SQLITE_OK; list++)
        status = sqlite3_create_function(db, list->name, list->arguments, FUNCTION_FLAGS, data, list->call,
                                         list->step, list->finish);
    return status;
}

/* Makes the text the result, unless memory has run out there or before, and frees it. */
static inline void give_text(sqlite3_context *context, struct buffer *text, bool ok)
{
    if (ok && !text->failed)
        sql_result(context, value_span(buffer_span(text)));
    else
        sqlite3_result_error_nomem(context);
    buffer_free(text);
}

#endif

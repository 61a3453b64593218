#include "query/query.h"

#include "query/functions/functions.h"
#include "query/results/results.h"
#include "query/series/series.h"
#include "query/stand_ins/stand_ins.h"
#include "schema/script.h"
#include "schema/support/array.h"

bool query_add_functions(sqlite3 *db, struct error *err)
{
    int (*const groups[])(sqlite3 *) = {add_tree_functions,     add_graph_functions, add_regexp,
                                        add_statistics,         add_name_functions,  add_run_ids,
                                        add_matching_functions, add_frame_costs,     add_series_functions,
                                        add_judge_series,       add_compare_sides,   add_results_functions,
                                        add_stand_in_module};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (groups[i](db) != SQLITE_OK)
            return fail_memory(err);
    return true;
}

bool query_run(struct query *q, const char *sql, const struct param *params, struct error *err)
{
    return sql_run_noted(q->db, sql, params, q->script, err);
}

sqlite3_stmt *query_prepare(struct query *q, const char *sql, const struct param *params, struct error *err)
{
    sqlite3_stmt *statement = sql_prepare(q->db, sql, params, err);
    if (statement)
        script_add(q->script, statement, params);
    return statement;
}

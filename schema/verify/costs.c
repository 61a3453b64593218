/* Bookkeeping by double entry. What follows from the samples is credited to a node, function or call, what is
 * stored is debited, and each account must come to 0. A node's total is credited with its own samples and its
 * children's stored totals, so no walk is needed: if every node balances, every total is right. */
#include "schema/verify/costs.h"

#include "schema/chains.h"
#include "schema/script.h"

#include <math.h>

static const char metrics_sql[] = {
#include "schema/verify/metrics.sql.inc"
};
static const char costs_sql[] = {
#include "schema/verify/costs.sql.inc"
};

enum statement { SAMPLES, CHAINS, FUNCTIONS, CALLS, TOTALS, OUTLINE, CNODES, STATEMENTS };
enum { TOTAL_IS_EXACT = 0, CREDIT = 1, DEBIT = -1 };

/* Integers wrap around, so their order does not matter. What is no number makes the sum none. */
struct sum {
    uint64_t whole;
    double real;
};

struct account {
    struct sum self, total;
    bool is_open, is_stored;
};

struct ledger {
    struct account *accounts;
    uint32_t *open;
    size_t count; /* of the open ones */
};

struct audit {
    struct verification *v;
    const struct stored_tree *t;
    sqlite3_stmt *statements[STATEMENTS];
    struct ledger nodes, functions, edges;
    struct metric_audit {
        int64_t run;
        const char *name;
        bool has_tree, has_tree_edges;
        struct sum sampled;
        double slack; /* Reals were added in another order, so they may differ by rounding. */
        int64_t loose_samples, loose_calls, nameless, wrong_totals, wrong_nodes, wrong_edges;
    } m;
};

static void post(struct sum *sum, int side, struct value amount)
{
    if (amount.type == VALUE_INTEGER)
        sum->whole += (uint64_t)side * (uint64_t)amount.integer;
    else if (amount.type)
        sum->real += amount.type == VALUE_REAL ? side * amount.real : NAN;
}

static bool balances(const struct audit *a, struct sum sum)
{
    return fabs((double)(int64_t)sum.whole + sum.real) <= a->m.slack;
}

static bool ledger_start(struct ledger *ledger, size_t accounts)
{
    ledger->accounts = calloc(accounts, sizeof *ledger->accounts);
    ledger->open = calloc(accounts, sizeof *ledger->open);
    return ledger->accounts && ledger->open;
}

static struct account *account_of(struct ledger *ledger, uint32_t number)
{
    struct account *account = &ledger->accounts[number];
    if (!account->is_open)
        ledger->open[ledger->count++] = number;
    account->is_open = true;
    return account;
}

/* Gives how many accounts are wrong. Number 0 takes what belongs nowhere. */
static int64_t ledger_close(const struct audit *a, struct ledger *ledger, bool needs_rows)
{
    int64_t wrong = 0;
    while (ledger->count) {
        uint32_t number = ledger->open[--ledger->count];
        struct account *account = &ledger->accounts[number];
        wrong += number && ((needs_rows && !account->is_stored) || !balances(a, account->self) ||
                            !balances(a, account->total));
        *account = (struct account){0};
    }
    return wrong;
}

static uint32_t number_of(const struct id_map *numbers, sqlite3_stmt *row, int column)
{
    return id_map_get(numbers, sqlite3_column_int64(row, column));
}

static void take_sample(struct audit *a, sqlite3_stmt *row)
{
    struct value cost = sql_column(row, 1);
    uint32_t stack = number_of(&a->t->stacks, row, 0), node = stack ? stack - 1 : 0;
    a->m.loose_samples += (!stack && sqlite3_column_int64(row, 0)) || sqlite3_column_int(row, 2);
    a->m.slack += cost.type == VALUE_REAL ? fabs(cost.real) * 1e-9 : 0;
    post(&a->m.sampled, CREDIT, cost);
    post(&account_of(&a->functions, a->t->tree.nodes.items[node].function)->self, CREDIT, cost);
    struct account *account = account_of(&a->nodes, a->m.has_tree ? node : 0);
    post(&account->self, CREDIT, cost);
    post(&account->total, CREDIT, cost);
}

static void take_chain(struct audit *a, sqlite3_stmt *row)
{
    uint64_t last = (uint64_t)sqlite3_column_int64(row, 0), above = (uint64_t)sqlite3_column_int64(row, 1);
    struct value total = sql_column(row, 3);
    a->m.wrong_nodes += above > last % CHAIN_IDS;
    for (uint64_t i = 0; i <= above && i < CHAIN_IDS; i++) {
        uint32_t number = id_map_get(&a->t->nodes, (int64_t)(last - i));
        const struct call_node *node = &a->t->tree.nodes.items[number];
        struct recursion recursion = a->t->recursion[number];
        struct account *account = account_of(&a->nodes, number);
        a->m.wrong_nodes += !number || account->is_stored;
        account->is_stored = true;
        post(&account->self, DEBIT, i ? value_null() : sql_column(row, 2));
        post(&account->total, DEBIT, total);
        post(&account_of(&a->nodes, node->parent)->total, CREDIT, total);
        if (recursion.outer_level < 0)
            post(&account_of(&a->functions, node->function)->total, CREDIT, total);
        if (recursion.first_edge && a->m.has_tree_edges)
            post(&account_of(&a->edges, recursion.edge)->total, CREDIT, total);
    }
}

/* Only an exact total of a run with stacks follows from its samples. */
static void take_function(struct audit *a, sqlite3_stmt *row)
{
    uint32_t function = number_of(&a->t->functions, row, 0);
    struct account *account = account_of(&a->functions, function);
    a->m.nameless += !function;
    account->is_stored = true;
    post(&account->self, DEBIT, sql_column(row, 1));
    post(&account->total, DEBIT, sql_column(row, 2));
    if (!a->m.has_tree || sqlite3_column_int64(row, 3) != TOTAL_IS_EXACT)
        account->total = (struct sum){0};
}

static void take_call(struct audit *a, sqlite3_stmt *row)
{
    uint32_t caller = number_of(&a->t->functions, row, 0), callee = number_of(&a->t->functions, row, 1);
    a->m.nameless += !caller || !callee;
    a->m.loose_calls += sqlite3_column_int(row, 3);
    if (!a->m.has_tree_edges)
        return;
    uint32_t edge = map_get(&a->t->edges, map_pair(caller, callee));
    struct sum alone = {0};
    post(edge ? &account_of(&a->edges, edge)->total : &alone, DEBIT, sql_column(row, 2));
    a->m.wrong_edges += !balances(a, alone);
}

static void take_total(struct audit *a, sqlite3_stmt *row)
{
    int64_t factor = sqlite3_column_int64(row, 1);
    struct sum sum = {a->m.sampled.whole * (uint64_t)factor, a->m.sampled.real * (double)factor};
    post(&sum, DEBIT, sql_column(row, 0));
    a->m.wrong_totals += !balances(a, sum);
}

static bool report(struct audit *a, const int64_t counts[static STATEMENTS], struct error *err)
{
    const struct problem references[] = {
        {a->m.run, "references", "a sample has a stack, thread or cnode that is missing", a->m.loose_samples},
        {a->m.run, "references", "a call is in a file that is missing", a->m.loose_calls},
        {a->m.run, "references", "a cost is of a function that is missing", a->m.nameless},
    };
    const struct {
        const char *text;
        int64_t count;
    } costs[] = {
        {"the run's total is not the sum of its samples", a->m.wrong_totals},
        {"the run's outline is not that of its functions", counts[OUTLINE]},
        {"a node's cost differs from its samples", a->m.wrong_nodes + ledger_close(a, &a->nodes, true)},
        {"a cnode's cost differs from its samples", counts[CNODES]},
        {"a function's cost differs from its samples", ledger_close(a, &a->functions, true)},
        {"a call's cost differs from its samples", a->m.wrong_edges + ledger_close(a, &a->edges, false)},
    };
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(references); i++)
        ok = verification_add(a->v, references[i], err);
    for (size_t i = 0; ok && i < COUNT_OF(costs); i++) {
        struct buffer text = {0};
        if (costs[i].count)
            buffer_format(&text, "%s: %s", a->m.name, costs[i].text);
        ok = (!text.failed || fail_memory(err)) &&
             verification_add(a->v, (struct problem){a->m.run, "costs", buffer_text(&text), costs[i].count},
                              err);
        buffer_free(&text);
    }
    return ok;
}

static bool audit_metric(struct audit *a, sqlite3_stmt *metric, struct error *err)
{
    enum { RUN, METRIC, NAME, HAS_TREE, HAS_TREE_EDGES };
    static void (*const take[STATEMENTS])(struct audit *, sqlite3_stmt *) = {
        take_sample, take_chain, take_function, take_call, take_total};
    a->m = (struct metric_audit){
        sqlite3_column_int64(metric, RUN), value_as_span(sql_column(metric, NAME)).data,
        sqlite3_column_int(metric, HAS_TREE), sqlite3_column_int(metric, HAS_TREE_EDGES)};
    int64_t counts[STATEMENTS] = {0};
    bool ok = true;
    for (enum statement i = 0; ok && i < STATEMENTS; i++) {
        const struct param *params =
            PARAMS({"run", value_integer(a->m.run)}, {"metric", sql_column(metric, METRIC)},
                   {"slack", value_real(a->m.slack)});
        if ((ok = sql_bind(a->statements[i], params, err)))
            script_add(a->v->script, a->statements[i], params);
        while (sql_next(a->statements[i], &ok, err))
            if (take[i])
                take[i](a, a->statements[i]);
            else
                counts[i] = sqlite3_column_int64(a->statements[i], 0);
    }
    return ok && report(a, counts, err);
}

bool verify_costs(struct verification *v, const struct stored_tree *tree, struct error *err)
{
    struct audit a = {v, tree};
    bool ok = (ledger_start(&a.nodes, tree->tree.nodes.count) &&
               ledger_start(&a.functions, tree->function_count + 1) &&
               ledger_start(&a.edges, tree->edge_count + 1)) ||
              fail_memory(err);
    const char *sql = costs_sql;
    for (enum statement i = 0; ok && i < STATEMENTS; i++)
        ok = sqlite3_prepare_v2(v->db, sql, -1, &a.statements[i], &sql) == SQLITE_OK || sql_fail(v->db, err);
    sqlite3_stmt *metrics =
        ok ? sql_prepare(v->db, metrics_sql, PARAMS({"runs", value_text(v->runs)}), err) : NULL;
    while (ok && sql_next(metrics, &ok, err))
        ok = audit_metric(&a, metrics, err);
    sqlite3_finalize(metrics);
    for (enum statement i = 0; i < STATEMENTS; i++)
        sqlite3_finalize(a.statements[i]);
    void *arrays[] = {a.nodes.accounts, a.nodes.open,     a.functions.accounts,
                      a.functions.open, a.edges.accounts, a.edges.open};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    return ok;
}

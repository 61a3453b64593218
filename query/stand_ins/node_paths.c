#include "query/stand_ins/node_paths.h"

enum { BLOCK = 32, MOST_PIECES = 16 };

/* ---- What is known of the warehouse ---- */

static int start(sqlite3 *db, sqlite3_stmt **statement, const char *sql, struct value key)
{
    int status = *statement ? sqlite3_reset(*statement) : sqlite3_prepare_v2(db, sql, -1, statement, NULL);
    return status ? status : sql_bind_value(*statement, 1, key);
}

/* For `while (next_row(statement, &status))`. */
static bool next_row(sqlite3_stmt *statement, int *status)
{
    int step = *status ? *status : sqlite3_step(statement);
    *status = step == SQLITE_ROW || step == SQLITE_DONE ? SQLITE_OK : step;
    return step == SQLITE_ROW;
}

/* 0 if there is no such function. */
static int find_name(struct node_cache *cache, int64_t function, uint32_t *name)
{
    if ((*name = map_get(&cache->by_function, (uint64_t)function)))
        return SQLITE_OK;
    int status =
        start(cache->db, &cache->name_row, "SELECT replace(name, ';', ':') FROM main.functions WHERE id = ?",
              value_integer(function));
    while (next_row(cache->name_row, &status))
        if (!(*name = interner_add(&cache->names, value_as_span(sql_column(cache->name_row, 0)))) ||
            !map_put(&cache->by_function, (uint64_t)function, *name))
            status = SQLITE_NOMEM;
    return status;
}

/* A parent that is not before its child counts as none, so that no walk can loop. */
static int read_block(struct node_cache *cache, uint64_t block)
{
    size_t first = cache->nodes.count;
    if (!array_extend(&cache->nodes, first + BLOCK))
        return SQLITE_NOMEM;
    int status =
        start(cache->db, &cache->block_rows,
              "SELECT id, parent_id, function_id, level FROM main.nodes WHERE id BETWEEN ?1 AND ?1 | 31",
              value_integer((int64_t)(block * BLOCK)));
    _Static_assert(BLOCK == 32, "the statement has the size of a block");
    for (sqlite3_stmt *row = cache->block_rows; next_row(row, &status);) {
        int64_t id = sqlite3_column_int64(row, 0), parent = sqlite3_column_int64(row, 1);
        struct known_node *node = &cache->nodes.items[first + (uint64_t)id % BLOCK];
        *node = (struct known_node){parent < id ? parent : 0, 0, (uint32_t)sqlite3_column_int(row, 3)};
        status = find_name(cache, sqlite3_column_int64(row, 2), &node->name);
    }
    return status || map_put(&cache->blocks, block, (uint32_t)(first / BLOCK) + 1) ? status : SQLITE_NOMEM;
}

static int find_node(struct node_cache *cache, int64_t id, struct known_node *out)
{
    size_t place = map_get(&cache->blocks, (uint64_t)id / BLOCK);
    int status = place ? SQLITE_OK : read_block(cache, (uint64_t)id / BLOCK);
    size_t first = place ? (place - 1) * BLOCK : cache->nodes.count - BLOCK;
    *out = status ? (struct known_node){0} : cache->nodes.items[first + (uint64_t)id % BLOCK];
    return status;
}

static int add_child(struct node_cache *cache, uint32_t parent, int64_t id, int64_t function)
{
    uint32_t name;
    int status = find_name(cache, function, &name);
    if (status || !name)
        return status;
    uint64_t key = map_pair(parent, name);
    return array_add(&cache->children, (struct named_child){id, map_get(&cache->by_name, key)}) &&
                   map_put(&cache->by_name, key, (uint32_t)cache->children.count)
               ? SQLITE_OK
               : SQLITE_NOMEM;
}

/* Gives the node's number in `parents`. Node 0 stands above the roots. */
static int read_children(struct node_cache *cache, int64_t id, uint32_t *number)
{
    if ((*number = map_get(&cache->parents, (uint64_t)id)))
        return SQLITE_OK;
    *number = (uint32_t)cache->parents.count + 1;
    int status = start(cache->db, &cache->child_rows,
                       "SELECT id, function_id FROM main.nodes WHERE parent_id IS ?", value_nonzero(id));
    for (sqlite3_stmt *row = cache->child_rows; next_row(row, &status);)
        status = add_child(cache, *number, sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1));
    return status || map_put(&cache->parents, (uint64_t)id, *number) ? status : SQLITE_NOMEM;
}

void node_cache_free(struct node_cache *cache)
{
    sqlite3_finalize(cache->block_rows);
    sqlite3_finalize(cache->child_rows);
    sqlite3_finalize(cache->name_row);
    interner_free(&cache->names);
    map_free(&cache->by_function);
    map_free(&cache->blocks);
    map_free(&cache->parents);
    map_free(&cache->by_name);
    free(cache->nodes.items);
    free(cache->children.items);
}

/* ---- Patterns ---- */

/* What stands between two wildcards or separators lies within one name. To take a character for a wildcard
 * that is none, or to ignore case, only lets more paths through. */
int path_walk_expect(struct path_walk *walk, struct span pattern)
{
    struct buffer piece = {0};
    bool ok = true;
    interner_free(&walk->pieces);
    walk->pieces = (struct interner){0};
    walk->steps.count = walk->name_marks.count = 0;
    for (size_t at = 0, end = 0; ok && at < pattern.size && walk->pieces.strings.count < MOST_PIECES;
         at = ++end) {
        while (end < pattern.size && !strchr("%_*?;[", pattern.data[end]))
            end++;
        piece.size = 0;
        buffer_format(&piece, "%%%.*s%%", (int)(end - at), pattern.data + at);
        ok = end == at || (!piece.failed && interner_add(&walk->pieces, buffer_span(&piece)));
        if (end < pattern.size && (pattern.data[end] == '[' || !pattern.data[end]))
            break;
    }
    buffer_free(&piece);
    return ok ? SQLITE_OK : SQLITE_NOMEM;
}

static bool find_pieces(struct path_walk *walk, const struct node_cache *cache, uint32_t name,
                        uint32_t *pieces)
{
    if (!array_extend(&walk->name_marks, (size_t)name + 1))
        return false;
    uint64_t *mark = &walk->name_marks.items[name];
    for (uint32_t i = 1; !(*mark & 1) && i <= walk->pieces.strings.count; i++)
        if (sqlite3_strlike(interner_get(&walk->pieces, i).data, interner_get(&cache->names, name).data, 0) ==
            0)
            *mark |= UINT64_C(1) << i;
    *mark |= 1;
    *pieces |= (uint32_t)(*mark >> 1);
    return true;
}

bool path_walk_may_match(const struct path_walk *walk)
{
    return !walk->steps.count ||
           walk->steps.items[walk->steps.count - 1].pieces == (1U << walk->pieces.strings.count) - 1;
}

/* ---- From a node to its path, and back ---- */

static int add_step(struct path_walk *walk, struct node_cache *cache, int64_t id)
{
    struct known_node node;
    int status = find_node(cache, id, &node);
    uint32_t pieces = walk->steps.count ? walk->steps.items[walk->steps.count - 1].pieces : 0;
    if (walk->steps.count)
        buffer_add_char(&walk->text, ';');
    buffer_add(&walk->text, interner_get(&cache->names, node.name));
    bool ok = !walk->text.failed &&
              (!walk->pieces.strings.count || find_pieces(walk, cache, node.name, &pieces)) &&
              array_add(&walk->steps, (struct path_step){id, walk->text.size, pieces});
    return status || ok ? status : SQLITE_NOMEM;
}

int path_walk_to(struct path_walk *walk, struct node_cache *cache, int64_t id)
{
    int status = SQLITE_OK;
    size_t shared = 0;
    walk->missing.count = 0;
    for (struct known_node node; id && !(status = find_node(cache, id, &node)) && node.name;
         id = node.parent) {
        if (node.level < walk->steps.count && walk->steps.items[node.level].id == id) {
            shared = (size_t)node.level + 1;
            break;
        }
        if (!array_add(&walk->missing, id))
            return SQLITE_NOMEM;
    }
    walk->steps.count = shared;
    walk->text.size = shared ? walk->steps.items[shared - 1].end : 0;
    while (!status && walk->missing.count)
        status = add_step(walk, cache, walk->missing.items[--walk->missing.count]);
    return status;
}

/* Adds the node's children of that name to `found`. */
static int find_children(struct path_walk *walk, struct node_cache *cache, int64_t id, struct span name)
{
    uint32_t parent;
    int status = read_children(cache, id, &parent);
    uint32_t child =
        status ? 0 : map_get(&cache->by_name, map_pair(parent, interner_find(&cache->names, name)));
    for (; child; child = cache->children.items[child - 1].namesake)
        if (!array_add(&walk->found, cache->children.items[child - 1].id))
            return SQLITE_NOMEM;
    return status;
}

int path_walk_find(struct path_walk *walk, struct node_cache *cache, struct span path)
{
    walk->found.count = 0;
    int status = array_add(&walk->found, 0) ? SQLITE_OK : SQLITE_NOMEM;
    for (size_t at = 0; !status && walk->found.count && at <= path.size;) {
        const char *end = memchr(path.data + at, ';', path.size - at);
        struct span name = {path.data + at, end ? (size_t)(end - path.data) - at : path.size - at};
        size_t callers = walk->found.count;
        for (size_t i = 0; !status && i < callers; i++)
            status = find_children(walk, cache, walk->found.items[i], name);
        walk->found.count -= callers;
        memmove(walk->found.items, walk->found.items + callers,
                walk->found.count * sizeof *walk->found.items);
        at += name.size + 1;
    }
    return status;
}

void path_walk_free(struct path_walk *walk)
{
    buffer_free(&walk->text);
    interner_free(&walk->pieces);
    free(walk->steps.items);
    free(walk->missing.items);
    free(walk->name_marks.items);
    free(walk->found.items);
}

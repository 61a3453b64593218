#include "query/snapshot/loader.h"

static const char first_line_sql[] = {
#include "query/snapshot/first_line.sql.inc"
};

uint32_t loader_check(struct loader *loader, uint32_t number)
{
    loader->ok = loader->ok && (number || fail_memory(loader->err));
    return loader->ok ? number : 0;
}

bool loader_find(struct loader *loader, sqlite3_stmt *statement, int64_t id, int64_t run)
{
    loader->ok =
        loader->ok &&
        sql_bind(statement, PARAMS({"id", value_integer(id)}, {"run", value_integer(run)}), loader->err);
    return sql_next(statement, &loader->ok, loader->err);
}

uint32_t loader_text(struct loader *loader, struct span text)
{
    return text.size ? loader_check(loader, interner_add(&loader->out->texts, text)) : 0;
}

static uint32_t text_at(struct loader *loader, sqlite3_stmt *row, int column)
{
    return loader_text(loader, value_as_span(sql_column(row, column)));
}

static uint32_t plain_name(struct loader *loader, struct span name)
{
    loader->name.size = 0;
    for (size_t i = 0; i < name.size; i++) {
        char c = name.data[i];
        buffer_add_char(&loader->name, (char)(c == ';' ? ':' : c == '\n' || c == '\r' ? ' ' : c));
    }
    loader->out->changed_names += !span_equal(name, buffer_span(&loader->name));
    loader_check(loader, !loader->name.failed);
    return loader_text(loader, buffer_span(&loader->name));
}

uint32_t loader_function(struct loader *loader, int64_t id)
{
    uint32_t number = map_get(&loader->functions, (uint64_t)id);
    if (number)
        return number;
    struct snapshot_function function = {0};
    sqlite3_stmt *row = loader->find_function;
    if (!loader_find(loader, row, id, 0))
        function.name = loader_text(loader, span_of("<Other>"));
    else if (loader->parts & KEEP_PLACES)
        function =
            (struct snapshot_function){text_at(loader, row, 0), text_at(loader, row, 1),
                                       text_at(loader, row, 2), (uint32_t)sqlite3_column_int64(row, 3)};
    else
        function.name = plain_name(loader, value_as_span(sql_column(row, 0)));
    number = interner_add(&loader->out->functions, (struct span){(const char *)&function, sizeof function});
    return loader_check(loader, number && map_put(&loader->functions, (uint64_t)id, number) ? number : 0);
}

static uint32_t path_text(struct loader *loader, int64_t id)
{
    uint32_t text = map_get(&loader->paths, (uint64_t)id);
    if (!text && loader_find(loader, loader->find_path, id, 0) &&
        (text = text_at(loader, loader->find_path, 0)))
        loader_check(loader, map_put(&loader->paths, (uint64_t)id, text));
    return text;
}

uint32_t loader_site(struct loader *loader, int64_t function, int64_t line, int64_t path)
{
    struct snapshot_site site = {loader_function(loader, function), .line = (uint32_t)line};
    if (!site.function)
        return 0;
    site.file = path ? path_text(loader, path) : snapshot_function(loader->out, site.function)->file;
    return loader_check(loader,
                        interner_add(&loader->out->sites, (struct span){(const char *)&site, sizeof site}));
}

uint32_t loader_child(struct loader *loader, uint32_t parent, uint32_t site)
{
    return loader->ok ? loader_check(loader, call_tree_child(&loader->out->tree, parent, site)) : 0;
}

/* The line that a function's other lines are counted from, in a run. */
static int64_t first_line(struct loader *loader, int64_t run, int64_t function)
{
    uint64_t key = map_pair((uint32_t)run, (uint32_t)function);
    uint32_t known = map_get(&loader->first_lines, key); /* the line, plus 1 */
    if (!known && loader_find(loader, loader->find_first_line, function, run)) {
        known = (uint32_t)sqlite3_column_int64(loader->find_first_line, 0) + 1;
        loader_check(loader, map_put(&loader->first_lines, key, known));
    }
    return known ? known - 1 : 0;
}

static uint32_t frame_site(struct loader *loader, int64_t run, struct loaded_frame frame)
{
    struct span path_digits;
    int64_t line = frame.line.size ? 0 : frame.usual.integer, path = 0;
    if (span_split(frame.line, "@", &frame.line, &path_digits))
        span_integer(path_digits, &path);
    if ((frame.line.size ? span_integer(frame.line, &line) : frame.usual.type == VALUE_INTEGER) && !path)
        line = (uint32_t)line + first_line(loader, run, frame.function);
    return loader_site(loader, frame.function, line, path);
}

/* A parent's id is below its child's, so a walk up ends even in a damaged warehouse. */
static struct known_node find_node(struct loader *loader, struct node_cache *cache, int64_t id)
{
    uint32_t place = map_get(&cache->places, (uint64_t)id);
    struct known_node node = {.level = -1};
    if (place)
        return cache->nodes.items[place - 1];
    if (loader_find(loader, cache->find, id, 0)) {
        node = (struct known_node){sqlite3_column_int64(cache->find, 0), sqlite3_column_int64(cache->find, 1),
                                   sqlite3_column_int(cache->find, 2), sql_column(cache->find, 3)};
        node.parent = node.parent < id ? node.parent : 0;
        loader_check(loader, array_add(&cache->nodes, node) &&
                                 map_put(&cache->places, (uint64_t)id, (uint32_t)cache->nodes.count));
    }
    return node;
}

/* Gives each frame, leaf first, the line of the stored frame that it was. */
static void place_lines(struct loader *loader, int64_t leaf, int64_t leaf_level, struct span lines)
{
    struct value usual = value_null();
    for (int64_t id = lines.size ? leaf : 0; id;) {
        struct span item;
        if (!span_next(&lines, ',', &item))
            item = span_of("");
        struct known_node node = find_node(loader, &loader->stored, id);
        int64_t above = leaf_level - node.level;
        if (node.level >= 0 && above >= (int64_t)loader->frames.count)
            break;
        if (node.level >= 0 && above >= 0 && loader->frames.items[above].function == node.function)
            loader->frames.items[above] = (struct loaded_frame){node.function, item, usual};
        usual = node.call_line;
        id = node.parent;
    }
}

uint32_t loader_stack(struct loader *loader, int64_t run, int64_t leaf, int64_t heir, struct span lines)
{
    struct node_cache *tree = loader->scope.is_rebuilt ? &loader->rebuilt : &loader->stored;
    loader->frames.count = 0;
    for (int64_t id = heir; id && loader->ok;) {
        struct known_node node = find_node(loader, tree, id);
        loader_check(loader, array_add(&loader->frames, (struct loaded_frame){node.function}));
        id = loader->parts & KEEP_EDGES ? 0 : node.parent;
    }
    place_lines(loader, leaf, find_node(loader, tree, heir).level, lines);
    uint32_t node = 0;
    for (size_t i = loader->frames.count; i-- > 0;)
        node = loader_child(loader, node, frame_site(loader, run, loader->frames.items[i]));
    return node;
}

static bool prepare(struct loader *loader, sqlite3_stmt **out, const char *sql)
{
    return (*out = sql_prepare(loader->scope.q->db, sql, NULL, loader->err)) != NULL;
}

bool loader_start(struct loader *loader)
{
    return prepare(loader, &loader->find_function,
                   "SELECT function, file, module, line FROM scope_names WHERE function_id = :id") &&
           prepare(loader, &loader->find_first_line, first_line_sql) &&
           prepare(loader, &loader->find_path, "SELECT path FROM paths WHERE id = :id") &&
           prepare(loader, &loader->rebuilt.find,
                   "SELECT parent_id, function_id, level, NULL FROM scope_tree WHERE id = :id") &&
           prepare(loader, &loader->stored.find,
                   loader->scope.is_rebuilt
                       ? "SELECT parent_id, function_id, coalesce(rebuilt_level(id), -1), call_line"
                         " FROM nodes WHERE id = :id"
                       : "SELECT parent_id, function_id, level, call_line FROM nodes WHERE id = :id");
}

static void forget_nodes(struct node_cache *cache)
{
    sqlite3_finalize(cache->find);
    map_free(&cache->places);
    free(cache->nodes.items);
    *cache = (struct node_cache){0};
}

void loader_finish(struct loader *loader)
{
    sqlite3_finalize(loader->find_function);
    sqlite3_finalize(loader->find_first_line);
    sqlite3_finalize(loader->find_path);
    loader->find_function = loader->find_first_line = loader->find_path = NULL;
    forget_nodes(&loader->stored);
    forget_nodes(&loader->rebuilt);
}

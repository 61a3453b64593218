/* What the two halves of snapshot_take share: from the warehouse's ids to the snapshot's numbers. */
#ifndef QUERY_SNAPSHOT_LOADER_H
#define QUERY_SNAPSHOT_LOADER_H

#include "query/snapshot/snapshot.h"

struct known_node {
    int64_t parent, function, level; /* The level is -1 if a filter removed the frame. */
    struct value call_line;
};

/* Rows of a tree, each fetched when it is first needed. */
struct node_cache {
    sqlite3_stmt *find;
    struct map places;
    ARRAY(struct known_node) nodes;
};

struct loaded_frame {
    int64_t function;
    struct span line;   /* its item of stacks.lines */
    struct value usual; /* what an empty item stands for */
};

/* The first failure sets `err` and clears `ok`. From then on, the functions below give 0. */
struct loader {
    struct snapshot *out;
    struct scope scope;
    unsigned parts;
    bool ok;
    struct error *err;
    sqlite3_stmt *find_function, *find_first_line, *find_path;
    struct map functions, first_lines, paths;
    struct node_cache stored, rebuilt;
    ARRAY(struct loaded_frame) frames;
    struct buffer name;
};

/* Fails for lack of memory unless the number is one. */
uint32_t loader_check(struct loader *loader, uint32_t number);

/* Fetches a statement's row for :id and :run. False if it has none. */
bool loader_find(struct loader *loader, sqlite3_stmt *statement, int64_t id, int64_t run);

/* The empty text is 0. */
uint32_t loader_text(struct loader *loader, struct span text);
uint32_t loader_function(struct loader *loader, int64_t id);

/* `path` is an id of paths, or 0 for the function's own file. */
uint32_t loader_site(struct loader *loader, int64_t function, int64_t line, int64_t path);

uint32_t loader_child(struct loader *loader, uint32_t parent, uint32_t site);

/* The node for a stored stack, as the filters have left it. `heir` is its node in scope_tree. */
uint32_t loader_stack(struct loader *loader, int64_t run, int64_t leaf, int64_t heir, struct span lines);

/* Around the work on each scope. */
bool loader_start(struct loader *loader);
void loader_finish(struct loader *loader);

#endif

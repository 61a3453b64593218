#include "query/functions/cost_tree.h"
#include "query/functions/functions.h"

int add_tree_functions(sqlite3 *db)
{
    struct cost_tree *tree;
    int status = add_tree_tables(db, &tree);
    status = status ? status : add_rebuild_tree(db, tree);
    status = status ? status : add_invert_tree(db, tree);
    status = status ? status : add_packed_tree(db, tree);
    return status ? status : add_unfold_graph(db, tree);
}

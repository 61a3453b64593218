#include "schema/support/walk.h"

#include "schema/support/array.h"
#include "schema/support/buffer.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

/* A directory that has been entered. */
struct level {
    struct dirent **names;
    int count, next;
    size_t path_size;
    dev_t device;
    ino_t inode;
};

struct walker {
    const struct walk *walk;
    struct buffer path;
    ARRAY(struct level) levels;
};

static int is_shown(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool is_entered(const struct walker *w, const struct stat *status)
{
    for (size_t i = 0; i < w->levels.count; i++)
        if (w->levels.items[i].device == status->st_dev && w->levels.items[i].inode == status->st_ino)
            return true;
    return false;
}

/* Enters what the path names if it is a directory, and otherwise visits it. */
static bool arrive(struct walker *w, struct error *err)
{
    struct walk_entry entry = {buffer_text(&w->path), w->levels.count};
    if (w->path.failed || !array_reserve(&w->levels, w->levels.count + 1))
        return fail_memory(err);
    struct stat status;
    bool is_followed = (w->walk->follows_links || !entry.depth) && stat(entry.path, &status) == 0;
    if (!is_followed && lstat(entry.path, &status) != 0) {
        entry.failure = errno;
    } else if (!S_ISDIR(status.st_mode)) {
        entry.is_file = S_ISREG(status.st_mode);
    } else if (is_entered(w, &status)) {
        return true;
    } else {
        struct level level = {.path_size = w->path.size, .device = status.st_dev, .inode = status.st_ino};
        if ((level.count = scandir(entry.path, &level.names, is_shown, compare_names)) >= 0) {
            w->levels.items[w->levels.count++] = level;
            return true;
        }
        entry.failure = errno;
    }
    return entry.failure == ENOMEM ? fail_memory(err) : w->walk->visit(w->walk->context, &entry, err);
}

bool walk_directory(const struct walk *walk, struct error *err)
{
    struct walker w = {walk};
    buffer_add_text(&w.path, walk->root);
    bool ok = arrive(&w, err);
    while (w.levels.count) {
        struct level *level = &w.levels.items[w.levels.count - 1];
        if (level->next == level->count) {
            free(level->names);
            w.levels.count--;
            continue;
        }
        struct dirent *name = level->names[level->next++];
        if (ok) {
            w.path.size = level->path_size;
            buffer_format(&w.path, "%s%s", span_ends(buffer_span(&w.path), "/") ? "" : "/", name->d_name);
            ok = arrive(&w, err);
        }
        free(name);
    }
    free(w.levels.items);
    buffer_free(&w.path);
    return ok;
}

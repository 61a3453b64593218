#include "schema/objects/directory.h"

#include "schema/support/files.h"
#include "schema/support/walk.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_system(const char *shown, struct error *err)
{
    if (errno == ENOMEM)
        return fail_memory(err);
    return fail_at(err, where_file(shown),
                   errno == ELOOP || errno == ENOTDIR
                       ? "check the path; no part of it below the top may be a link or a file"
                   : errno == ENOSPC || errno == EDQUOT ? "check the disk's free space"
                                                        : "check the path and its permissions",
                   "%s", strerror(errno));
}

bool directory_make(const char *root, struct error *err)
{
    char path[PATH_MAX];
    for (size_t size = 1; size <= strlen(root); size++) {
        if (root[size] && root[size] != '/')
            continue;
        snprintf(path, sizeof path, "%.*s", (int)size, root);
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return fail_system(path, err);
    }
    return true;
}

struct listing {
    size_t root_size; /* with its slash */
    struct buffer *paths;
};

/* What is not there counts as empty: a remote before its first push, or a file that has just been renamed. */
static bool list_entry(void *context, const struct walk_entry *entry, struct error *err)
{
    const struct listing *listing = context;
    if (entry->failure || !entry->depth) {
        errno = entry->failure ? entry->failure : ENOTDIR;
        return errno == ENOENT || fail_system(entry->path, err);
    }
    const char *path = entry->path + listing->root_size;
    buffer_add_bytes(listing->paths, path, strlen(path) + 1);
    return true;
}

bool directory_list(const char *root, struct buffer *out, struct error *err)
{
    struct listing listing = {strlen(root) + !span_ends(span_of(root), "/"), out};
    return walk_directory(&(struct walk){root, .visit = list_entry, &listing}, err);
}

static void close_quietly(int fd)
{
    int reason = errno;
    close(fd);
    errno = reason;
}

/* The directory that holds the path's last part, or -1 with errno set. */
static int open_parent(const char *root, const char *path, bool makes)
{
    int parent = open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (const char *slash; parent >= 0 && (slash = strchr(path, '/')); path = slash + 1) {
        char name[NAME_MAX + 1];
        snprintf(name, sizeof name, "%.*s", (int)(slash - path), path);
        int child = makes && mkdirat(parent, name, 0777) != 0 && errno != EEXIST
                        ? -1
                        : openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        close_quietly(parent);
        parent = child;
    }
    return parent;
}

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool directory_has(const char *root, const char *name)
{
    int parent = open_parent(root, name, false);
    bool is_there = parent >= 0 && faccessat(parent, name, F_OK, 0) == 0;
    if (parent >= 0)
        close_quietly(parent);
    return is_there || errno != ENOENT;
}

bool directory_read(const char *root, const char *path, const char *shown, struct buffer *out,
                    struct error *err)
{
    struct stat status;
    int parent = open_parent(root, path, false);
    if (parent < 0)
        return fail_system(shown, err);
    /* Opening a pipe would wait for its writer. */
    int fd = openat(parent, last_part(path), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    close_quietly(parent);
    if (fd < 0)
        return fail_system(shown, err);
    bool ok = (fstat(fd, &status) == 0 || fail_system(shown, err)) &&
              (S_ISREG(status.st_mode) ||
               fail_at(err, where_file(shown), "remove it", "this is not a regular file")) &&
              file_read_rest(fd, shown, out, err);
    close(fd);
    return ok;
}

bool directory_write(const char *root, const char *path, const char *shown, struct span bytes,
                     bool is_durable, struct error *err)
{
    /* Writers on other machines may have our process id. */
    uint64_t chance;
    char temporary[32];
    int parent = getentropy(&chance, sizeof chance) == 0 ? open_parent(root, path, true) : -1;
    if (parent < 0)
        return fail_system(shown, err);
    snprintf(temporary, sizeof temporary, ".%016" PRIx64 ".tmp", chance);
    int fd = openat(parent, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    bool ok = (fd >= 0 || fail_system(shown, err)) && file_write_all(fd, shown, bytes, err) &&
              (!is_durable || fsync(fd) == 0 || fail_system(shown, err));
    if (fd >= 0 && close(fd) != 0)
        ok = ok && fail_system(shown, err);
    ok = ok && (renameat(parent, temporary, parent, last_part(path)) == 0 || fail_system(shown, err));
    if (!ok && fd >= 0)
        unlinkat(parent, temporary, 0);
    close(parent);
    return ok;
}

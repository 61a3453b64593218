#include "schema/support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BLOCK_BYTES = 65536, OPEN_DIRECTORIES = 16 };

static const char temporary_hint[] = "make room there, or name another directory in $TMPDIR";

bool file_read_rest(int fd, const char *name, struct buffer *out, struct error *err)
{
    while (buffer_reserve(out, BLOCK_BYTES)) {
        ssize_t size = read(fd, out->data + out->size, BLOCK_BYTES);
        if (!size)
            return true;
        if (size < 0 && errno != EINTR)
            return fail_at(err, where_file(name), "check the path and its permissions", "%s",
                           strerror(errno));
        out->size += size > 0 ? (size_t)size : 0;
    }
    return fail_memory(err);
}

bool file_read(const char *path, struct buffer *out, struct error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail_at(err, where_file(path), "check the path and its permissions", "%s", strerror(errno));
    bool ok = file_read_rest(fd, path, out, err);
    close(fd);
    return ok;
}

bool file_write_all(int fd, const char *name, struct span bytes, struct error *err)
{
    while (bytes.size) {
        ssize_t size = write(fd, bytes.data, bytes.size);
        if (size < 0 && errno != EINTR)
            return fail_at(err, where_file(name), "check the disk's free space and any limit on file size",
                           "%s", strerror(errno));
        bytes = span_tail(bytes, size > 0 ? (size_t)size : 0);
    }
    return true;
}

/* For mkstemp and mkdtemp. NULL when memory runs out. */
static char *add_template(struct buffer *out)
{
    const char *directory = getenv("TMPDIR");
    size_t start = out->size;
    buffer_format(out, "%s/profdb-XXXXXX", directory && *directory ? directory : "/tmp");
    buffer_text(out);
    return out->failed ? NULL : out->data + start;
}

int file_nameless(struct span contents, struct error *err)
{
    struct buffer text = {0};
    char *path = add_template(&text);
    int fd = path ? mkostemp(path, O_CLOEXEC) : -1;
    bool ok = fd >= 0 || (path ? fail_at(err, where_file(path), temporary_hint, "%s", strerror(errno))
                               : fail_memory(err));
    if (ok) {
        unlink(path);
        ok = file_write_all(fd, path, contents, err);
        lseek(fd, 0, SEEK_SET);
    }
    if (!ok && fd >= 0)
        close(fd);
    buffer_free(&text);
    return ok ? fd : -1;
}

bool directory_temporary(struct buffer *out, struct error *err)
{
    char *path = add_template(out);
    if (!path)
        return fail_memory(err);
    return mkdtemp(path) || fail_at(err, where_file(path), temporary_hint, "%s", strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void directory_remove(const char *path)
{
    nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}

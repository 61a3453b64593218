/* The targets for what other programs send: git's log, and a browser's request. */
#include "tests/fuzz/fuzz.h"

#include "cli/web/address.h"
#include "cli/web/guards.h"
#include "query/suspects/range.h"

/* The commits share out the files in order, and the files their lines. */
void fuzz_git_log(struct span bytes)
{
    struct interner names = {0};
    struct range r = {&names, "4f2a9c1"};
    struct error err = {"a commit or a file is out of place"};
    FILE *stream = bytes.size ? fmemopen((void *)bytes.data, bytes.size, "r") : NULL;
    if (!stream)
        return;
    require(range_take_log(stream, &r, &err), &err);
    for (size_t i = 0; i < r.commits.count; i++)
        require(r.commits.items[i].first == (i ? r.commits.items[i - 1].end : 0) &&
                    r.commits.items[i].end <= r.files.count,
                &err);
    for (size_t i = 0; i < r.files.count; i++)
        require(r.files.items[i].first == (i ? r.files.items[i - 1].end : 0) &&
                    r.files.items[i].end <= r.lines.count && range_path(&r, r.files.items[i].path),
                &err);
    fclose(stream);
    range_clear(&r);
    interner_free(&names);
}

/* The lines are a path's last part, its query, and the headers Host and Origin. */
void fuzz_request(struct span bytes)
{
    enum { PART, QUERY, HOST, ORIGIN, LINES };
    struct address address = {0};
    struct error err = {0};
    const char *lines[LINES] = {""};
    struct span line;
    for (size_t i = 0; i < LINES && span_next_line(&bytes, &line); i++)
        lines[i] = arena_copy(&address.arena, line);
    bool ok = address_parse(&address, lines[PART], lines[QUERY], &err);
    require_explained(ok, &err);
    if (ok) {
        require(address_lines(&address, "sql"), &err);
        address_drop(&address, "sql run");
        require(!address_field(&address, "sql"), &(struct error){"a field was not dropped"});
    }
    struct span host = span_of(lines[HOST]);
    require(!guard_knows_host(&(struct server){0}, lines[HOST]) || span_starts(host, "127.0.0.1") ||
                span_starts(host, "[::1]") ||
                (host.size >= 9 && span_is_caseless(span_head(host, 9), "localhost")),
            &(struct error){"a foreign host was let in"});
    require(!guard_is_own_origin(NULL, lines[ORIGIN], lines[HOST], NULL) || host.size,
            &(struct error){"an origin matched no host"});
    address_free(&address);
}

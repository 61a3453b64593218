/* The one error type. Library code fills it and returns false; only cli/ prints it. */
#ifndef SCHEMA_SUPPORT_ERROR_H
#define SCHEMA_SUPPORT_ERROR_H

#include <stdbool.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* A place in a file. Lines count from 1 and offsets from 0; -1 where one does not apply. */
struct where {
    const char *file;
    int64_t line, offset;
};

/* Owns its text, so it outlives the input. The hint is the remedy, and may be empty. */
struct error {
    char message[2048];
    char hint[1024];
    bool lacks_room; /* A disk is full, so smaller steps may succeed. */
};

/* What stands for a line break within a message, a hint or a heading. */
#define SHOWN_LINE_BREAK "\\x0a"

/* Each makes one line, whatever the arguments hold. They may point into `err` itself. The hint may be NULL.
 */
PRINTF_LIKE(4) void error_set(struct error *err, struct where at, const char *hint, const char *format, ...);
PRINTF_LIKE(2) void error_hint(struct error *err, const char *format, ...);

/* Adds an indented line below the message. */
PRINTF_LIKE(2) void error_add_line(struct error *err, const char *format, ...);

/* Put a text or a place before the message, which keeps its lines. */
PRINTF_LIKE(2) void error_prefix(struct error *err, const char *format, ...);
void error_locate(struct error *err, struct where at);

static inline struct where where_file(const char *file)
{
    return (struct where){file, -1, -1};
}

static inline struct where where_offset(const char *file, int64_t offset)
{
    return (struct where){file, -1, offset};
}

static inline bool error_false(void)
{
    return false;
}

/* These are false, for `return fail(...)`. They are macros so that static analysis sees as much. */
#define fail_at(err, at, ...) (error_set(err, at, __VA_ARGS__), error_false())
#define fail(err, ...) fail_at(err, where_file(0), __VA_ARGS__)
#define OWN_FAULT_HINT "this is a fault of profdb's own; please report it, with the command"
#define fail_within(err, ...) (error_prefix(err, __VA_ARGS__), error_false())
#define fail_memory(err) fail(err, "close other programs, or raise the limit (ulimit -v)", "out of memory")

#endif

/* The state that the lines of one callgrind file set, shared by the files that parse them. */
#ifndef INGEST_FORMATS_CALLGRIND_PARSER_H
#define INGEST_FORMATS_CALLGRIND_PARSER_H

#include "ingest/formats/callgrind/dump.h"

#define DAMAGE_HINT "the file is damaged or cut off; copy or record it again"

/* A function as a line names it. Without an id, its place is needed to tell which symbol it is. */
struct mention {
    uint32_t symbol, name;
    bool is_inner;
};

struct parser {
    struct dump *dump;
    struct input *in;
    struct builder *out;
    struct error *err;

    /* From the header. */
    struct part part;
    bool part_is_listed; /* as the last of the dump's parts */
    bool has_creator, has_command, has_summary, has_totals;
    int64_t process;
    size_t address_count; /* the positions that come before the line */
    bool has_lines;

    /* From ids, to symbols and to numbers in `texts` plus 1. */
    ARRAY(uint32_t) function_ids;
    struct map large_function_ids, file_ids, object_ids;
    struct interner plain_keys; /* of the symbols that have no id */
    ARRAY(uint32_t) plain_symbols;

    struct place place;          /* from `fl=` and `ob=` */
    struct place function_place; /* the same, as they were at the last `fn=` */
    uint32_t source;             /* the file of the cost lines */
    bool has_function_files;     /* whether there has been an `fl=` */
    struct mention function, target;
    struct place target_place;
    bool has_target_file, has_target_object;

    struct block block; /* Its symbol is 0 until a cost line comes. */
    size_t block_start; /* in the journal */
    uint64_t line;
    struct row row; /* not yet in the journal, if has_row */
    bool has_row;
    bool row_is_open; /* Cost lines add to it while the source line stays the same. */
    uint32_t callee;  /* of the `calls=` line that awaits its costs */
    int64_t calls;
    struct buffer ended_line;
};

#define fail_parse(p, ...) fail_at((p)->err, input_where((p)->in), DAMAGE_HINT, __VA_ARGS__)

/* Takes a `key: value` line. */
bool parser_header(struct parser *p, struct span key, struct span value);

static inline bool starts_cost_line(char c)
{
    return is_digit(c) || c == '+' || c == '-' || c == '*';
}

/* Take one cost line that has been read; and those that come next in the input, as far as they are
 * at hand. */
bool parser_cost_line(struct parser *p, struct span line);
bool parser_cost_lines_ahead(struct parser *p);

/* Ends the block, so that the next cost line begins another. */
void parser_end_block(struct parser *p);

/* These take what follows the '=', with or without an id. They are false when memory runs out. */
bool parser_path(struct parser *p, struct map *ids, struct span text, uint32_t *path);
bool parser_mention(struct parser *p, struct span text, struct mention *mention);

/* The symbol of the current function, at its first cost line; and of the next call's target. 0 when memory
 * runs out. */
uint32_t parser_caller(struct parser *p, uint32_t line);
uint32_t parser_callee(struct parser *p);

#endif

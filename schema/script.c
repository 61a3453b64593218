#include "schema/script.h"

#include <ctype.h>
#include <math.h>

static void add_literal(struct buffer *out, struct value value)
{
    size_t start = out->size;
    if (value.type == VALUE_NULL || isnan(value_as_real(value))) {
        buffer_add_text(out, "NULL");
    } else if (value_is_number(value)) {
        /* A minus after a minus would start a comment. */
        buffer_add_text(out, value_as_real(value) < 0 ? "(" : "");
        if (isinf(value_as_real(value)))
            buffer_add_text(out, value.real < 0 ? "-9e999" : "9e999");
        else
            value_write_number(out, value);
        if (value.type == VALUE_REAL && !out->failed && !strpbrk(buffer_text(out) + start, ".e"))
            buffer_add_text(out, ".0");
        buffer_add_text(out, value_as_real(value) < 0 ? ")" : "");
    } else {
        buffer_add_text(out, value.type == VALUE_BLOB ? "x'" : "'");
        for (const char *c = value.text; c < value.text + value.size; c++) {
            if (value.type == VALUE_BLOB)
                buffer_format(out, "%02x", (unsigned char)*c);
            else
                buffer_add_bytes(out, *c == '\'' ? "''" : c, *c == '\'' ? 2 : 1);
        }
        buffer_add_char(out, '\'');
    }
}

/* The length of a comment, a quoted text, a :name or else a character. */
static size_t token_size(const char *sql)
{
    size_t size = 1;
    if (sql[0] == '-' && sql[1] == '-')
        return strcspn(sql, "\n");
    if ((*sql == '\'' || *sql == '"') && strchr(sql + 1, *sql))
        return (size_t)(strchr(sql + 1, *sql) - sql) + 1;
    while (*sql == ':' && (isalnum((unsigned char)sql[size]) || sql[size] == '_'))
        size++;
    return size;
}

void script_add_text(struct buffer *script, sqlite3_stmt *statement, const struct param *params)
{
    const char *sql = sqlite3_sql(statement);
    sql += strspn(sql, " \n");
    for (struct span token; *sql && *sql != ';'; sql += token.size) {
        token = (struct span){sql, token_size(sql)};
        const struct param *param = params;
        while (*sql == ':' && param && param->name && !span_is(span_tail(token, 1), param->name))
            param++;
        if (*sql == ':')
            add_literal(script, param ? param->value : value_null());
        else
            buffer_add(script, token);
    }
}

void script_add(struct buffer *script, sqlite3_stmt *statement, const struct param *params)
{
    if (!script)
        return;
    script_add_text(script, statement, params);
    buffer_add_text(script, ";\n\n");
}

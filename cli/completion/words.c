#include "cli/completion/words.h"

#include <stdlib.h>

static const char special_in_double_quotes[] = "\\\"$`";

bool words_split(const char *line, struct words *out)
{
    *out = (struct words){.text = calloc(strlen(line) + 1, 1)};
    char *end = out->text;
    bool ok = end && array_add(&out->list, end), is_in_word = false;
    for (const char *c = line; ok && *c; c++) {
        bool parts_words = !out->open_quote && is_blank(*c);
        if (parts_words)
            ok = !is_in_word || array_add(&out->list, ++end);
        else if (*c == out->open_quote)
            out->open_quote = 0;
        else if (!out->open_quote && (*c == '\'' || *c == '"'))
            out->open_quote = *c;
        else if (*c != '\\' || out->open_quote == '\'' ||
                 (out->open_quote && !strchr(special_in_double_quotes, c[1])))
            *end++ = *c;
        else if (c[1])
            *end++ = *++c;
        else
            out->has_open_backslash = true;
        is_in_word = !parts_words;
    }
    return ok;
}

void words_free(struct words *words)
{
    free(words->list.items);
    free(words->text);
}

void words_write_ending(const struct words *words, struct span text, FILE *out)
{
    char quote = words->open_quote;
    const char *special = quote == '\'' ? "'" : quote == '"' ? "\\\"$`!" : " \\'\"$`!#&()*;<>?[]^{|}~";
    bool is_special = false;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        is_special = strchr(special, c) != NULL;
        if (!is_special || (i == 0 && words->has_open_backslash))
            fputc(c, out);
        else if (!quote || (quote == '"' && c != '!'))
            fprintf(out, "\\%c", c);
        else
            fprintf(out, "%c\\%c%c", quote, c, quote);
    }
    /* Bash closes the quote itself, unless the word seems to end with one. */
    if (quote && is_special)
        fputc(quote, out);
}

#include "cli/manual/language.h"

/* Left alone, roff makes typographic marks of these, which cannot be pasted into a shell. */
static void write_roff(struct span text, FILE *out)
{
    static const char marks[] = "-\\'\"`~^";
    static const char *const escapes[] = {"\\-", "\\e", "\\(aq", "\\(dq", "\\(ga", "\\(ti", "\\(ha"};
    if (span_starts(text, "."))
        fputs("\\&", out);
    for (size_t i = 0; i < text.size; i++) {
        const char *mark = strchr(marks, text.data[i]);
        if (mark)
            fputs(escapes[mark - marks], out);
        else
            fputc(text.data[i], out);
    }
}

const struct language man_language = {
    .opening = ".TH PROFDB 1 \"\" \"profdb " PROFDB_VERSION "\" \"User Commands\"\n.nr HY 0\n.nh\n.ad l\n"
               ".SH NAME\nprofdb \\- a warehouse for profiles\n"
               ".SH SYNOPSIS\n.B profdb\nCOMMAND [ARGUMENT...] [OPTION...]\n"
               ".SH DESCRIPTION\n",
    .section = ".SH ",
    .subsection = ".SS ",
    .paragraph = ".PP\n",
    .has_capital_sections = true,
    .list = "",
    .term = ".TP\n",
    .meaning = "\n",
    .code = ".IP\n.EX\n",
    .code_end = ".EE\n",
    .literal = "\\fB",
    .literal_end = "\\fR",
    .write_text = write_roff,
    .write_literal = write_roff,
};

static void write_markdown(struct span text, FILE *out)
{
    for (size_t i = 0; i < text.size; i++) {
        if (strchr("\\`*_[<~$", text.data[i]))
            fputc('\\', out);
        fputc(text.data[i], out);
    }
}

static void write_unchanged(struct span text, FILE *out)
{
    fwrite(text.data, 1, text.size, out);
}

const struct language markdown_language = {
    .opening = "<!-- `make docs` writes this page from the command table. -->\n# Commands\n",
    .section = "\n## ",
    .subsection = "\n### ",
    .paragraph = "\n",
    .list = "\n",
    .term = "- ",
    .meaning = ": ",
    .code = "\n```sh\n",
    .code_end = "```\n",
    .literal = "`",
    .literal_end = "`",
    .write_text = write_markdown,
    .write_literal = write_unchanged,
};

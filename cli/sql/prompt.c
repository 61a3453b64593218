/* The prompt of `profdb sql`. It has no handler for Ctrl-C: while a line is edited that is a key, and while a
 * query runs its signal is blocked, and the query looks now and then whether one is waiting. */
#include "cli/render/width.h"
#include "cli/sql/shell.h"
#include "query/sql_mistakes.h"

#include <ctype.h>
#include <histedit.h>
#include <signal.h>

enum { HISTORY_SIZE = 1000, LOCK_WAIT_MS = 5000 };

struct prompt {
    struct shell *shell;
    EditLine *editor;
    History *history;
    struct buffer history_path, statement;
    bool is_cancelled;
    char first[16], further[16]; /* libedit wants texts that it could change. */
};

static struct prompt *prompt_of(EditLine *editor)
{
    void *prompt = NULL;
    el_get(editor, EL_CLIENTDATA, &prompt);
    return prompt;
}

static sigset_t interrupt_signal(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    return signals;
}

static bool take_interrupt(void)
{
    sigset_t signals = interrupt_signal(), pending;
    int taken;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGINT) && sigwait(&signals, &taken) == 0;
}

/* ---- Keys ---- */

static char *prompt_text(EditLine *editor)
{
    struct prompt *prompt = prompt_of(editor);
    return prompt->statement.size ? prompt->further : prompt->first;
}

static unsigned char cancel(EditLine *editor, int key)
{
    (void)key;
    prompt_of(editor)->is_cancelled = true;
    fputs("^C\n", prompt_of(editor)->shell->console->out);
    return CC_EOF;
}

static struct span word_before_cursor(const LineInfo *line)
{
    const char *start = line->cursor;
    while (start > line->buffer && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
        start--;
    start -= start == line->buffer + 1 && start[-1] == '.';
    return (struct span){start, (size_t)(line->cursor - start)};
}

static struct span shared_start(struct span names)
{
    struct span shared = {0};
    span_next(&names, '\n', &shared);
    for (struct span name; span_next(&names, '\n', &name);)
        while (shared.size > name.size || !span_equal(shared, span_head(name, shared.size)))
            shared.size--;
    return shared;
}

static void list_names(const struct prompt *prompt, struct buffer *names)
{
    FILE *out = prompt->shell->console->out;
    struct buffer shown = {0};
    for (size_t i = 0; i < names->size; i++)
        names->data[i] = (char)(names->data[i] == '\n' ? ' ' : names->data[i]);
    width_add_wrapped(&shown, buffer_span(names), screen_of(out).width);
    fprintf(out, "\n%s\n", buffer_text(&shown));
    buffer_free(&shown);
}

static unsigned char complete(EditLine *editor, int key)
{
    (void)key;
    const struct prompt *prompt = prompt_of(editor);
    struct span typed = word_before_cursor(el_line(editor));
    /* The tabs of a pasted query are only its indentation. */
    if (!typed.size)
        return el_insertstr(editor, " ") == 0 ? CC_REFRESH : CC_ERROR;
    struct buffer names = {0};
    shell_completions(prompt->shell->user.db, typed, &names);
    struct span shared = shared_start(buffer_span(&names));
    unsigned char result = CC_ERROR;
    if (names.size && (shared.size > typed.size || shared.size + 1 == names.size)) {
        names.size = shared.size;
        el_deletestr(editor, (int)typed.size);
        el_insertstr(editor, buffer_text(&names));
        result = CC_REFRESH;
    } else if (names.size) {
        list_names(prompt, &names);
        result = CC_REDISPLAY;
    }
    buffer_free(&names);
    return result;
}

/* ---- The loop ---- */

static void set_up(struct prompt *prompt)
{
    EditLine *editor = prompt->editor;
    HistEvent event;
    history(prompt->history, &event, H_SETSIZE, HISTORY_SIZE);
    history(prompt->history, &event, H_SETUNIQUE, 1);
    if (span_of(getenv("HOME")).size)
        buffer_format(&prompt->history_path, "%s/.profdb_history", getenv("HOME"));
    history(prompt->history, &event, H_LOAD, buffer_text(&prompt->history_path));
    el_set(editor, EL_CLIENTDATA, prompt);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1); /* for Ctrl-Z, and a window that changes its size */
    el_set(editor, EL_PROMPT, prompt_text);
    el_set(editor, EL_HIST, history, prompt->history);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(editor, EL_BIND, "\\e[3~", "ed-delete-next-char", NULL);
    el_source(editor, NULL);
    el_set(editor, EL_ADDFN, "profdb-complete", "complete a name", complete);
    el_set(editor, EL_ADDFN, "profdb-cancel", "drop the statement", cancel);
    el_set(editor, EL_SETTY, "-d", "-intr", NULL);
    el_set(editor, EL_BIND, "^I", "profdb-complete", NULL);
    el_set(editor, EL_BIND, "^C", "profdb-cancel", NULL);
}

static void run_statement(struct prompt *prompt)
{
    struct shell *shell = prompt->shell;
    struct error err;
    HistEvent event;
    prompt->statement.size = span_trim_right(buffer_span(&prompt->statement)).size;
    const char *text = buffer_text(&prompt->statement);
    history(prompt->history, &event, H_ENTER, text);
    history(prompt->history, &event, H_SAVE, buffer_text(&prompt->history_path));
    take_interrupt();
    shell->options.screen = screen_of(shell->out);
    bool ok = shell_run(shell, text, &err);
    fflush(shell->out);
    if (!ok)
        console_complain(shell->console, &err);
}

static bool read_statements(struct prompt *prompt, struct error *err)
{
    while (!prompt->shell->has_quit) {
        int size;
        prompt->is_cancelled = false;
        el_resize(prompt->editor);
        /* By itself libedit takes over the keys only after it has shown the prompt, and a quick Ctrl-C is
         * lost. */
        el_set(prompt->editor, EL_PREP_TERM, 1);
        const char *line = el_gets(prompt->editor, &size);
        if (!line && !prompt->is_cancelled) {
            fputc('\n', prompt->shell->console->out);
            break;
        }
        buffer_add_text(&prompt->statement, line);
        const char *text = buffer_text(&prompt->statement);
        if (prompt->statement.failed)
            return fail_memory(err);
        bool is_whole = span_starts(span_trim(span_of(text)), ".") || sqlite3_complete(text);
        if (is_whole && !prompt->is_cancelled)
            run_statement(prompt);
        if (is_whole || prompt->is_cancelled || (!*sql_skip_blanks(text) && !strstr(text, "/*")))
            prompt->statement.size = 0;
    }
    return true;
}

bool shell_prompt(struct shell *shell, struct error *err)
{
    const struct console *console = shell->console;
    struct prompt prompt = {shell, el_init("profdb", console->in, console->out, console->err), history_init(),
                            .first = "profdb> ", .further = "   ...> "};
    bool ok = (prompt.editor && prompt.history) || fail_memory(err);
    if (ok) {
        sigset_t signals = interrupt_signal(), before;
        pthread_sigmask(SIG_BLOCK, &signals, &before);
        shell->user.should_stop = take_interrupt;
        /* Ctrl-C cannot end a wait for a lock, so the wait is short. */
        sqlite3_busy_timeout(shell->user.db, LOCK_WAIT_MS);
        set_up(&prompt);
        ok = read_statements(&prompt, err);
        take_interrupt();
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    if (prompt.editor)
        el_end(prompt.editor);
    if (prompt.history)
        history_end(prompt.history);
    buffer_free(&prompt.history_path);
    buffer_free(&prompt.statement);
    return ok;
}

/* The options that a call was given. */
#include "cli/call.h"

#include <math.h>
#include <stdlib.h>

/* Code that several commands share asks for options that only some of them have. */
static bool is_an_option(const struct call *call, const char *name)
{
    bool is_found = call->command && command_option_named(call->command, span_of(name));
    for (size_t i = 0; !is_found && commands[i]; i++)
        is_found = command_option_named(commands[i], span_of(name));
    return is_found;
}

static void require_option(const struct call *call, const char *name)
{
    if (is_an_option(call, name))
        return;
    console_say(call->console, "profdb: no command has the option --%s", name);
    console_say(call->console, "hint: " OWN_FAULT_HINT);
    abort();
}

static const struct given_option *last_given(const struct call *call, const char *name)
{
    require_option(call, name);
    for (size_t i = call->options.count; i-- > 0;)
        if (strcmp(call->options.items[i].option->name, name) == 0)
            return &call->options.items[i];
    return NULL;
}

const char *call_option(const struct call *call, const char *name)
{
    const struct given_option *given = last_given(call, name);
    return given ? given->value : NULL;
}

const char *call_option_or(const struct call *call, const char *name, const char *otherwise)
{
    const char *value = call_option(call, name);
    return value ? value : otherwise;
}

bool option_next_value(struct option_values *each)
{
    require_option(each->call, each->name);
    while (each->next < each->call->options.count) {
        const struct given_option *given = &each->call->options.items[each->next++];
        each->value = given->value;
        if (strcmp(given->option->name, each->name) == 0)
            return true;
    }
    return false;
}

bool call_has_value(const struct call *call, const char *name, const char *value)
{
    for (struct option_values each = {call, name}; option_next_value(&each);)
        if (span_is(span_of(each.value), value))
            return true;
    return false;
}

bool call_flag(const struct call *call, const char *name)
{
    return last_given(call, name) != NULL;
}

bool call_option_is(const struct call *call, const char *name, const char *value)
{
    return span_is(span_of(call_option(call, name)), value);
}

bool call_integer(const struct call *call, const char *name, int64_t least, int64_t *out, struct error *err)
{
    const char *text = call_option(call, name);
    if (!text || (span_integer(span_of(text), out) && *out >= least))
        return true;
    (void)fail(err, NULL, "--%s: '%s' does not fit", name, text);
    error_hint(err, "write a whole number, %lld or more", (long long)least);
    return false;
}

bool call_real(const struct call *call, const char *name, double least, double *out, struct error *err)
{
    const char *text = call_option(call, name);
    struct span number = span_of(text);
    span_chop(&number, "%");
    if (!text || (span_real(number, out) && isfinite(*out) && *out >= least))
        return true;
    (void)fail(err, NULL, "--%s: '%s' does not fit", name, text);
    error_hint(err, "write a number, %g or more, with a point for any decimals", least);
    return false;
}

bool call_limit(const struct call *call, int64_t *out, struct error *err)
{
    *out = call->is_for_people ? ROWS_FOR_PEOPLE : 0;
    bool ok = call_integer(call, "limit", 0, out, err);
    *out = *out ? *out : ALL_ROWS;
    return ok;
}

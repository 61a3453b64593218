/* The filter bar. visit.c turns its two fields into a filter. */
#include "cli/web/toolbar.h"

#include "cli/render/markup.h"

void toolbar_add_filter_fields(struct buffer *out)
{
    markup(out,
           "<div class=\"filter\"><select name=\"filter\" aria-label=\"Filter\">"
           "<option value=\"focus\">Focus on</option><option value=\"select\">Select stacks with</option>"
           "<option value=\"omit\">Omit stacks with</option><option value=\"hide\">Hide</option></select>"
           "<input name=\"name\" aria-label=\"Function to filter by\" placeholder=\"a function\" "
           "size=\"16\"></div>");
}

void toolbar_add_filter_chips(struct buffer *out, struct visit *visit)
{
    const struct address *address = &visit->address;
    const char *last = NULL;
    for (size_t i = 0; i < address->fields.count; i++) {
        const struct field *field = &address->fields.items[i];
        if (!field_is_filter(field->name))
            continue;
        markup(out, last ? "" : "<div class=\"chips\">");
        bool is_either =
            last && strcmp(last, field->name) == 0 && span_is_among(span_of(last), "focus select thread");
        bool is_switch = span_is_among(span_of(field->name), "regex normalize collapse-recursion");
        last = field->name;
        if (!field_is_separator(field))
            markup(out,
                   "<span class=\"chip\">%s%s <b>%s</b> <a href=\"%s\" aria-label=\"Remove %s "
                   "%s\">\xc3\x97</a></span>",
                   is_either ? "or " : "", field->name, is_switch ? "" : field->value,
                   link_without(visit, field), field->name, is_switch ? "" : field->value);
    }
    markup(out, last ? "</div>" : "");
}

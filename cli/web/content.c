/* What a page adds to its visit. */
#include "cli/web/visit.h"

#include "cli/render/document.h"
#include "cli/render/html.h"
#include "cli/render/markup.h"

const char *visit_text(struct visit *visit, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = arena_vformat(&visit->address.arena, format, args);
    va_end(args);
    visit->has_failed |= !text;
    return text ? text : "";
}

bool visit_report(struct visit *visit, struct table *out, struct error *err)
{
    return (visit->page->report ? visit->page->report(visit, out, err)
                                : visit->call.command->report(&visit->call, out, err)) &&
           (!visit->call.is_for_people || table_load(out, err));
}

void visit_add_heading(struct visit *visit, const char *title, const struct table *report)
{
    buffer_add_text(&visit->title, title);
    markup(&visit->content, "<h1>%s</h1>\n", title);
    if (report)
        document_add_headers(&visit->content, report);
}

bool visit_add_rows(struct visit *visit, struct table *report, struct error *err)
{
    return html_add_sections(&visit->content, report, &visit->linker, err) && table_check(report, err);
}

void visit_turn_rows(struct table *report)
{
    size_t count = table_row_count(report);
    for (size_t i = 0; i < count / 2; i++) {
        struct value *first = table_row(report, i), *last = table_row(report, count - 1 - i);
        for (size_t j = 0; j < report->columns.count; j++) {
            struct value kept = first[j];
            first[j] = last[j];
            last[j] = kept;
        }
    }
}

void visit_add_absence(struct visit *visit, const char *title, const char *reason)
{
    visit->has_no_report = true;
    visit_add_heading(visit, title, NULL);
    markup(&visit->content, "<p class=\"header\">%s</p>\n", reason);
}

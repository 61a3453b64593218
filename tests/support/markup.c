#include "tests/support/markup.h"

#include <expat.h>

struct reading {
    struct buffer text;
    bool is_hidden;
};

static void start_element(void *context, const char *name, const char **attributes)
{
    (void)attributes;
    struct reading *reading = context;
    reading->is_hidden = span_is_among(span_of(name), "script style metadata");
    buffer_add_char(&reading->text, '\n');
}

static void add_characters(void *context, const char *characters, int size)
{
    struct reading *reading = context;
    if (!reading->is_hidden)
        buffer_add_bytes(&reading->text, characters, (size_t)size);
}

const char *xml_text(struct world *w, const char *xml)
{
    struct reading reading = {0};
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetUserData(parser, &reading);
    XML_SetStartElementHandler(parser, start_element);
    XML_SetCharacterDataHandler(parser, add_characters);
    if (XML_Parse(parser, xml, (int)strlen(xml), true) != XML_STATUS_OK)
        fail_test("line %lu: %s", XML_GetCurrentLineNumber(parser),
                  XML_ErrorString(XML_GetErrorCode(parser)));
    XML_ParserFree(parser);
    const char *text = text_of(w, "%s", buffer_text(&reading.text));
    buffer_free(&reading.text);
    return text;
}

size_t count_in(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text += strlen(part))
        count++;
    return count;
}

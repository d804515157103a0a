#include "io/xlsx/package.h"

#include <archive.h>
#include <archive_entry.h>
#include <expat.h>

enum {
    STEP_BYTES = 1 << 16,
    LONGEST_CELL = 1 << 20, /* Excel's limit is 32,767 characters */
    DEEPEST = 100,
};

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(XML_Parser, XML_ParserFree, NULL)

typedef struct {
    const CopXmlHandlers *handlers;
    void *data;
    XML_Parser parser;
    int depth;
    gboolean has_stopped, is_unsound;
    GError *error;
} Parse;

static const char *drop_prefix(const char *name)
{
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *cop_xml_get(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (g_str_equal(drop_prefix(attributes[0]), name) &&
            !g_str_has_prefix(*attributes, "xmlns"))
            return attributes[1];
    return NULL;
}

static void stop(Parse *parse, gboolean is_unsound)
{
    parse->has_stopped = TRUE;
    parse->is_unsound = is_unsound;
    XML_StopParser(parse->parser, XML_FALSE);
}

static void on_start(void *data, const char *name, const char **attributes)
{
    Parse *parse = data;
    if (parse->has_stopped)
        return;
    if (++parse->depth > DEEPEST)
        stop(parse, TRUE);
    else if (parse->handlers->start &&
             !parse->handlers->start(parse->data, drop_prefix(name), attributes, &parse->error))
        stop(parse, FALSE);
}

static void on_end(void *data, const char *name)
{
    Parse *parse = data;
    parse->depth--;
    if (!parse->has_stopped && parse->handlers->end &&
        !parse->handlers->end(parse->data, drop_prefix(name), &parse->error))
        stop(parse, FALSE);
}

static void on_text(void *data, const char *text, int length)
{
    Parse *parse = data;
    if (!parse->has_stopped && parse->handlers->text &&
        !parse->handlers->text(parse->data, text, length, &parse->error))
        stop(parse, FALSE);
}

/* No workbook has one, and its entities could swell without bound. */
static void on_doctype(void *data, const char *name, const char *system, const char *public,
                       int has_subset)
{
    stop(data, TRUE);
}

static gboolean refuse_archive(const CopPackage *package, GError **error)
{
    return cop_source_fail(package->source, error, "the workbook is damaged or cut short");
}

static gboolean find_part(const CopPackage *package, Archive *archive, const char *part,
                          gint64 *size, GError **error)
{
    archive_read_support_format_zip_seekable(archive);
    int status = archive_read_open_memory(archive, package->bytes, package->length);
    struct archive_entry *entry;
    while (status >= ARCHIVE_WARN && status != ARCHIVE_EOF) {
        status = archive_read_next_header(archive, &entry);
        const char *name = status == ARCHIVE_OK ? archive_entry_pathname(entry) : NULL;
        if (name && g_ascii_strcasecmp(name + (*name == '/'), part) == 0) {
            *size = archive_entry_size(entry);
            return TRUE;
        }
    }
    if (status != ARCHIVE_EOF)
        return refuse_archive(package, error);
    return cop_source_fail(package->source, error,
                           "this is not a whole .xlsx workbook: it lacks its part %s", part);
}

static gboolean conclude(const CopPackage *package, const char *part, Parse *parse, GError **error)
{
    if (parse->error) {
        g_propagate_error(error, parse->error);
        return FALSE;
    }
    return (parse->has_stopped && !parse->is_unsound) ||
           cop_source_fail(package->source, error, "the workbook's part %s is damaged: %s", part,
                           parse->is_unsound ? "it is not a workbook's XML"
                                             : XML_ErrorString(XML_GetErrorCode(parse->parser)));
}

gboolean cop_package_parse(const CopPackage *package, const char *part,
                           const CopXmlHandlers *handlers, void *data, GError **error)
{
    g_autoptr(Archive) archive = archive_read_new();
    g_auto(XML_Parser) parser = XML_ParserCreate(NULL);
    if (!archive || !parser)
        return cop_fail(error, COP_ERROR_MEMORY, "not enough memory to read a workbook");
    gint64 size;
    if (!find_part(package, archive, part, &size, error))
        return FALSE;

    Parse parse = {.handlers = handlers, .data = data, .parser = parser};
    XML_SetUserData(parser, &parse);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetStartDoctypeDeclHandler(parser, on_doctype);
    g_autofree char *buffer = g_malloc(STEP_BYTES);
    for (gint64 done = 0, count = 1; count > 0; done += count) {
        if (!cop_context_continue(package->context, error))
            return FALSE;
        count = archive_read_data(archive, buffer, STEP_BYTES);
        if (count < 0)
            return refuse_archive(package, error);
        if (XML_Parse(parser, buffer, (int)count, count == 0) != XML_STATUS_OK)
            return conclude(package, part, &parse, error);
        /* Expat holds an unfinished tag whole, and scans it again with each step. */
        if (done - XML_GetCurrentByteIndex(parser) > LONGEST_CELL) {
            parse.is_unsound = TRUE;
            return conclude(package, part, &parse, error);
        }
        if (handlers->reports_progress && done < size)
            cop_context_progress(package->context, (double)done / (double)size);
    }
    return TRUE;
}

void cop_xml_text_mark(CopXmlText *gathered, const char *element, gboolean starts)
{
    if (g_str_equal(element, "rPh"))
        gathered->is_phonetic = starts;
    else if (g_str_equal(element, "v") || g_str_equal(element, "t"))
        gathered->is_open = starts && !gathered->is_phonetic;
}

gboolean cop_xml_text_append(CopXmlText *gathered, const CopSource *source, const char *text,
                             int length, GError **error)
{
    if (gathered->is_open)
        g_string_append_len(gathered->text, text, length);
    return gathered->text->len <= LONGEST_CELL ||
           cop_source_fail(source, error, "a cell holds more text than a spreadsheet allows");
}

const char *cop_xml_text_unescape(CopXmlText *gathered)
{
    char *out = gathered->text->str;
    for (const char *in = out; *in;) {
        const gboolean is_escape = in[0] == '_' && in[1] == 'x' &&
                                   strspn(in + 2, "0123456789ABCDEFabcdef") == 4 && in[6] == '_';
        if (!is_escape) {
            *out++ = *in++;
            continue;
        }
        const gunichar c = (gunichar)g_ascii_strtoull(in + 2, NULL, 16);
        in += strlen("_x0000_");
        out += g_unichar_to_utf8(c != 0 && g_unichar_validate(c) ? c : 0xFFFD, out);
    }
    return g_string_truncate(gathered->text, out - gathered->text->str)->str;
}

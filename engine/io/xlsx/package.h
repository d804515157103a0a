/* The zip archive of XML parts that a workbook is. */
#pragma once

#include "io/source.h"

typedef struct {
    CopSource *source;
    CopContext *context;
    char *bytes; /* the whole archive */
    gint64 length;
} CopPackage;

/* Follows one part. Elements and attributes are named without their prefixes. Any may be NULL. */
typedef struct {
    gboolean (*start)(void *data, const char *element, const char **attributes, GError **error);
    gboolean (*end)(void *data, const char *element, GError **error);
    gboolean (*text)(void *data, const char *text, int length, GError **error);
    gboolean reports_progress;
} CopXmlHandlers;

/* A handler that returns FALSE with no error ends the reading early, and that is a success. */
gboolean cop_package_parse(const CopPackage *package, const char *part,
                           const CopXmlHandlers *handlers, void *data, GError **error);

/* Returns NULL if the element has no such attribute. */
const char *cop_xml_get(const char **attributes, const char *name);

/* Gathers the text of a cell or a shared string: what is in its `v` and `t` elements. */
typedef struct {
    GString *text;
    gboolean is_open, is_phonetic;
} CopXmlText;

void cop_xml_text_mark(CopXmlText *gathered, const char *element, gboolean starts);
gboolean cop_xml_text_append(CopXmlText *gathered, const CopSource *source, const char *text,
                             int length, GError **error);

/* Undoes the escapes such as _x000D_, and returns the text. */
const char *cop_xml_text_unescape(CopXmlText *gathered);

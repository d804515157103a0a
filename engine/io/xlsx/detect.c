#include "io/xlsx/read.h"

gboolean cop_is_xlsx(const CopSource *source)
{
    static const char *const first_parts[] = {"[Content_Types].xml", "_rels/.rels",    "docProps/",
                                              "xl/workbook",         "xl/worksheets/", "xl/theme/"};
    gsize length;
    const char *head = cop_source_get_head(source, &length);
    if (!g_str_has_prefix(head, "PK\x03\x04"))
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(first_parts); i++)
        if (memmem(head, length, first_parts[i], strlen(first_parts[i])))
            return TRUE;
    return FALSE;
}

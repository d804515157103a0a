/* A date is stored as a count of days, and only the format of its cell's style tells it from a
 * number (ECMA-376, part 1, 18.8.30). */
#include "io/xlsx/workbook.h"
#include <math.h>

enum {
    MOST_STYLES = 1 << 20,
    MOST_DIGITS = 30,
    SECONDS_IN_A_DAY = 86400,
    LAST_SERIAL = 2957003, /* the end of the year 9999, counted from 1904 */
};

typedef struct {
    CopWorkbook *book;
    GHashTable *codes; /* of the workbook's own formats, by their id */
    gboolean is_in_formats, is_in_cell_styles;
} Styles;

/* Returns a format's first section in lower case, without literal text, colours and conditions. */
static char *strip_literals(const char *code)
{
    GString *bare = g_string_new(NULL);
    for (const char *p = code; *p && *p != ';'; p++) {
        const char *end = *p == '"' ? strchr(p + 1, '"') : *p == '[' ? strchr(p, ']') : NULL;
        if (end && *p == '[' && p + 1 + strspn(p + 1, "hHmMsS") == end)
            g_string_append_c(bare, 'h'); /* elapsed time */
        if (end)
            p = end;
        else if (strchr("\\_*", *p) && p[1])
            p++;
        else
            g_string_append_c(bare, g_ascii_tolower(*p));
    }
    return g_string_free(bare, FALSE);
}

static CopNumberStyle classify_code(const char *code)
{
    g_autofree char *bare = strip_literals(code);
    if (strlen(bare) > 1 && strlen(bare) <= MOST_DIGITS && !bare[strspn(bare, "0")])
        return (CopNumberStyle){COP_SHOWN_PLAIN, (int)strlen(bare)};
    if (!strpbrk(bare, "dmyhs") || strpbrk(bare, "#?") || strstr(bare, "standard"))
        return (CopNumberStyle){COP_SHOWN_PLAIN, 0};
    if (strstr(bare, "mmm") && !strpbrk(bare, "hs") && !(strchr(bare, 'd') && strchr(bare, 'y')))
        return (CopNumberStyle){strchr(bare, 'd') ? COP_SHOWN_DAY_MONTH : COP_SHOWN_MONTH_YEAR, 0};
    return (CopNumberStyle){COP_SHOWN_DATE, 0};
}

static CopNumberStyle classify_id(const Styles *styles, const char *id)
{
    const char *code = id ? g_hash_table_lookup(styles->codes, id) : NULL;
    if (code)
        return classify_code(code);
    const gint64 number = id ? g_ascii_strtoll(id, NULL, 10) : 0;
    if (number == 16 || number == 17)
        return (CopNumberStyle){number == 16 ? COP_SHOWN_DAY_MONTH : COP_SHOWN_MONTH_YEAR, 0};
    const gboolean is_date = (number >= 14 && number <= 22) || (number >= 27 && number <= 36) ||
                             (number >= 45 && number <= 47) || (number >= 50 && number <= 58) ||
                             (number >= 71 && number <= 81);
    return (CopNumberStyle){is_date ? COP_SHOWN_DATE : COP_SHOWN_PLAIN, 0};
}

static void mark_section(Styles *styles, const char *element, gboolean starts)
{
    if (g_str_equal(element, "numFmts"))
        styles->is_in_formats = starts;
    else if (g_str_equal(element, "cellXfs"))
        styles->is_in_cell_styles = starts;
}

static gboolean on_start(void *data, const char *element, const char **attributes, GError **error)
{
    Styles *styles = data;
    const char *id = cop_xml_get(attributes, "numFmtId");
    const char *code = cop_xml_get(attributes, "formatCode");
    mark_section(styles, element, TRUE);
    if (styles->is_in_formats && id && code)
        g_hash_table_insert(styles->codes, g_strndup(id, 20), g_strndup(code, 255));
    if (styles->is_in_cell_styles && g_str_equal(element, "xf")) {
        const CopNumberStyle style = classify_id(styles, id);
        g_array_append_val(styles->book->styles, style);
    }
    return styles->book->styles->len + g_hash_table_size(styles->codes) < MOST_STYLES ||
           cop_source_fail(styles->book->package.source, error,
                           "the workbook has more styles than a spreadsheet allows");
}

static gboolean on_end(void *data, const char *element, GError **error)
{
    mark_section(data, element, FALSE);
    return TRUE;
}

gboolean cop_workbook_read_styles(CopWorkbook *book, GError **error)
{
    g_autoptr(GHashTable) codes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return cop_package_parse(&book->package, book->styles_part,
                             &(CopXmlHandlers){.start = on_start, .end = on_end},
                             &(Styles){.book = book, .codes = codes}, error);
}

char *cop_workbook_format_date(const CopWorkbook *book, CopNumberStyle style, double serial)
{
    static const char months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
    if (!(serial >= 0 && serial < LAST_SERIAL))
        return NULL;
    const gint64 seconds = llround(serial * SECONDS_IN_A_DAY), days = seconds / SECONDS_IN_A_DAY;
    const int rest = (int)(seconds % SECONDS_IN_A_DAY);
    g_autofree char *time =
        g_strdup_printf("%02d:%02d:%02d", rest / 3600, rest / 60 % 60, rest % 60);
    if (days == 0)
        return g_steal_pointer(&time);

    /* The count from 1900 includes a 29 February that the year did not have. */
    GDate date;
    g_date_clear(&date, 1);
    if (book->starts_in_1904)
        g_date_set_dmy(&date, 1, G_DATE_JANUARY, 1904);
    else
        g_date_set_dmy(&date, days < 60 ? 31 : 30, G_DATE_DECEMBER, 1899);
    g_date_add_days(&date, (guint)days);
    const int year = g_date_get_year(&date), month = g_date_get_month(&date);
    const int day = g_date_get_day(&date);
    const char *month_name = months + (gsize)3 * (month - 1);
    if (style.kind == COP_SHOWN_DAY_MONTH)
        return g_strdup_printf("%d-%.3s", day, month_name);
    if (style.kind == COP_SHOWN_MONTH_YEAR)
        return g_strdup_printf("%.3s-%02d", month_name, year % 100);
    return g_strdup_printf("%04d-%02d-%02d%s%s", year, month, day, rest ? " " : "",
                           rest ? time : "");
}

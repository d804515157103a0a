/* The cells of a worksheet, as the text that a person sees in them but with all digits. */
#include "io/number.h"
#include "io/xlsx/workbook.h"
#include <math.h>

typedef struct {
    const CopWorkbook *book;
    CopGridBuilder *builder;
    CopDamage *damage;
    char decimal;
    gint64 bytes, first_column;

    /* The cell being read. Its row counts from 1, its column from 0. */
    gint64 row, column;
    char type[sizeof "inlineStr"];
    CopNumberStyle style;
    gboolean has_formula;
    CopXmlText gathered;
} Sheet;

static gboolean refuse_cell(const Sheet *sheet, const char *cause, GError **error)
{
    g_autofree char *address = cop_cell_address(sheet->row, sheet->column);
    return cop_source_fail(sheet->book->package.source, error, "cell %s %s", address, cause);
}

/* A row or a cell with no address follows the one before. */
static gboolean move_to(Sheet *sheet, const char *address, gboolean is_row, GError **error)
{
    gint64 column = 0;
    for (; address && g_ascii_isalpha(*address) && column <= COP_SHEET_COLUMNS; address++)
        column = column * 26 + g_ascii_toupper(*address) - 'A' + 1;
    sheet->row = address ? g_ascii_strtoll(address, NULL, 10) : sheet->row + is_row;
    sheet->column = is_row ? -1 : address ? column - 1 : sheet->column + 1;
    return (sheet->row >= 1 && sheet->row <= G_MAXINT32 && (is_row || sheet->column >= 0) &&
            sheet->column < COP_SHEET_COLUMNS) ||
           cop_source_fail(sheet->book->package.source, error,
                           "the workbook is damaged: a cell lies outside its sheet");
}

static gboolean start_cell(Sheet *sheet, const char **attributes, GError **error)
{
    const char *type = cop_xml_get(attributes, "t"), *style = cop_xml_get(attributes, "s");
    const guint64 index = style ? g_ascii_strtoull(style, NULL, 10) : 0;
    const GArray *styles = sheet->book->styles;
    sheet->style = index < styles->len ? g_array_index(styles, CopNumberStyle, index)
                                       : (CopNumberStyle){COP_SHOWN_PLAIN, 0};
    g_strlcpy(sheet->type, type ? type : "n", sizeof sheet->type);
    sheet->has_formula = FALSE;
    g_string_truncate(sheet->gathered.text, 0);
    return move_to(sheet, cop_xml_get(attributes, "r"), FALSE, error);
}

static gboolean on_start(void *data, const char *element, const char **attributes, GError **error)
{
    Sheet *sheet = data;
    if (g_str_equal(element, "c"))
        return start_cell(sheet, attributes, error);
    if (g_str_equal(element, "row"))
        return move_to(sheet, cop_xml_get(attributes, "r"), TRUE, error);
    sheet->has_formula |= g_str_equal(element, "f");
    cop_xml_text_mark(&sheet->gathered, element, TRUE);
    return TRUE;
}

static gboolean on_text(void *data, const char *text, int length, GError **error)
{
    Sheet *sheet = data;
    return cop_xml_text_append(&sheet->gathered, sheet->book->package.source, text, length, error);
}

static gboolean add_cell(Sheet *sheet, const char *text, CopSeen seen, GError **error)
{
    if (*text == '\0')
        return TRUE;
    if (sheet->column < 0)
        return refuse_cell(sheet, "is damaged", error);
    cop_damage_note(sheet->damage, sheet->row, sheet->column, seen, text);
    sheet->bytes += (gint64)strlen(text) + 1;
    sheet->first_column = MIN(sheet->first_column, sheet->column);
    return cop_grid_builder_add(sheet->builder, sheet->row, sheet->column, text, -1, error);
}

static gboolean add_number(Sheet *sheet, char *text, GError **error)
{
    double value;
    const char *end = cop_number_scan(text, '.', &value);
    if (!end || *end != '\0' || !isfinite(value))
        return add_cell(sheet, text, COP_SEEN_TEXT, error);

    if (sheet->style.kind != COP_SHOWN_PLAIN) {
        g_autofree char *date = cop_workbook_format_date(sheet->book, sheet->style, value);
        if (date)
            return add_cell(
                sheet, date,
                sheet->style.kind == COP_SHOWN_DATE ? COP_SEEN_DATE : COP_SEEN_SHORT_DATE, error);
    }
    /* It may be a name or a heading: 01005 is stored as 1005, and 5.1 as 5.0999999999999996. */
    char shown[G_ASCII_DTOSTR_BUF_SIZE];
    if (sheet->style.digits > 0 && value >= 0 && value < 1e15 && value == rint(value)) {
        g_snprintf(shown, sizeof shown, "%0*" G_GINT64_FORMAT, sheet->style.digits, (gint64)value);
        text = shown;
    } else if (end - text > 16) {
        text = (char *)cop_number_format(value, shown);
    }
    char *point = strchr(text, '.');
    if (point)
        *point = sheet->decimal;
    return add_cell(sheet, text, cop_damage_classify_number(value), error);
}

static gboolean add_shared_string(Sheet *sheet, const char *number, GError **error)
{
    const GPtrArray *strings = sheet->book->strings;
    guint64 index;
    if (!g_ascii_string_to_unsigned(number, 10, 0, G_MAXUINT, &index, NULL) ||
        index >= strings->len)
        return refuse_cell(sheet, "is damaged: it refers to a text that the workbook lacks", error);
    return add_cell(sheet, strings->pdata[index], COP_SEEN_TEXT, error);
}

static gboolean end_cell(Sheet *sheet, GError **error)
{
    if (g_str_equal(sheet->type, "str") || g_str_equal(sheet->type, "inlineStr"))
        return add_cell(sheet, cop_xml_text_unescape(&sheet->gathered), COP_SEEN_TEXT, error);
    char *text = g_strstrip(sheet->gathered.text->str);
    if (*text == '\0')
        return !sheet->has_formula ||
               refuse_cell(sheet,
                           "has a formula whose value was never worked out; open the workbook in a "
                           "spreadsheet and save it again",
                           error);
    switch (*sheet->type) {
    case 's':
        return add_shared_string(sheet, text, error);
    case 'b':
        return add_cell(sheet, *text == '0' ? "FALSE" : "TRUE", COP_SEEN_TEXT, error);
    case 'd':
        return add_cell(sheet, text, COP_SEEN_DATE, error);
    default:
        return add_number(sheet, text, error);
    }
}

static gboolean on_end(void *data, const char *element, GError **error)
{
    Sheet *sheet = data;
    CopSource *source = sheet->book->package.source;
    if (g_str_equal(element, "c"))
        return end_cell(sheet, error);
    if (g_str_equal(element, "row") && sheet->bytes > cop_source_get_text_limit(source)) {
        cop_source_get_preview(source)->is_partial = TRUE;
        return FALSE;
    }
    cop_xml_text_mark(&sheet->gathered, element, FALSE);
    return TRUE;
}

gboolean cop_workbook_read_sheet(const CopWorkbook *book, const CopSheet *which, char decimal,
                                 CopGridBuilder *builder, gint64 *first_column, GError **error)
{
    static const CopXmlHandlers handlers = {on_start, on_end, on_text, .reports_progress = TRUE};
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(CopDamage) damage = cop_damage_new();
    Sheet sheet = {.book = book,
                   .builder = builder,
                   .damage = damage,
                   .decimal = decimal,
                   .first_column = COP_SHEET_COLUMNS,
                   .gathered = {.text = text}};
    if (!cop_package_parse(&book->package, which->part, &handlers, &sheet, error))
        return FALSE;
    cop_damage_warn(damage, &book->package);
    *first_column = sheet.first_column;
    return TRUE;
}

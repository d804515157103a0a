#include "io/xlsx/read.h"

#include "io/table/layout.h"
#include "io/text.h"
#include "io/xlsx/workbook.h"

enum {
    MOST_LISTED = 500
};

static const CopSheet *get_sheet(const CopWorkbook *book, guint index)
{
    return &g_array_index(book->sheets, CopSheet, index);
}

static char *list_sheets(const CopWorkbook *book)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < MIN(book->sheets->len, 20); i++) {
        g_autofree char *quoted = cop_text_quote(get_sheet(book, i)->name, -1);
        g_string_append_printf(list, "%s%s", i > 0 ? ", " : "", quoted);
    }
    return g_string_free(g_string_append(list, book->sheets->len > 20 ? ", ..." : ""), FALSE);
}

static const CopSheet *choose_sheet(const CopWorkbook *book, const char *given, GError **error)
{
    for (guint i = 0; i < book->sheets->len; i++)
        if (given ? g_ascii_strcasecmp(given, get_sheet(book, i)->name) == 0
                  : !get_sheet(book, i)->is_hidden)
            return get_sheet(book, i);
    guint64 number = 1;
    if (!given || g_ascii_string_to_unsigned(given, 10, 1, book->sheets->len, &number, NULL))
        return get_sheet(book, number - 1);

    g_autofree char *quoted = cop_text_quote(given, -1), *list = list_sheets(book);
    cop_source_set_error(book->package.source, error, "there is no sheet %s; --sheet can be %s",
                         quoted, list);
    return NULL;
}

static void summarize_choices(const CopWorkbook *book, JsonObject *summary)
{
    JsonArray *list = json_array_new();
    for (guint i = 0; i < MIN(book->sheets->len, MOST_LISTED); i++)
        json_array_add_string_element(list, get_sheet(book, i)->name);
    json_object_set_array_member(summary, "sheets", list);
}

/* A table need not start in column A. */
static void skip_columns(CopGrid *grid, gint64 count)
{
    for (gint64 i = 0; i < grid->n_rows; i++)
        grid->rows[i].start += count;
}

static gboolean read_grid(CopWorkbook *book, const CopSheet *sheet, char decimal, CopGrid *grid,
                          GError **error)
{
    g_autoptr(CopGridBuilder) builder =
        cop_grid_builder_new(book->package.source, book->package.context);
    gint64 first_column;
    cop_context_set_span(book->package.context, 0.02, 0.4);
    if (!cop_workbook_load(book, error) ||
        !cop_workbook_read_sheet(book, sheet, decimal, builder, &first_column, error) ||
        !cop_grid_builder_finish(builder, grid, error))
        return FALSE;
    if (grid->n_rows == 0)
        return cop_source_fail(book->package.source, error, "the sheet is empty");
    skip_columns(grid, first_column);
    return cop_grid_trim_margins(grid, error);
}

gboolean cop_xlsx_read_grid(CopGrid *grid, CopSource *source, const char *name, CopContext *context,
                            GError **error)
{
    g_auto(CopWorkbook) book = {0};
    const CopSheet *sheet =
        cop_workbook_open(&book, source, context, error) ? choose_sheet(&book, name, error) : NULL;
    return sheet && read_grid(&book, sheet, '.', grid, error);
}

static void point_to_other_sheets(const CopWorkbook *book, const CopSheet *sheet, GError **error)
{
    if (!error || !g_error_matches(*error, COP_ERROR, COP_ERROR_INPUT) || book->sheets->len < 2)
        return;
    g_autofree char *list = list_sheets(book), *quoted = cop_text_quote(sheet->name, -1);
    g_autofree char *advice =
        g_strdup_printf("this is sheet %s, and --sheet can be %s", quoted, list);
    cop_error_add_advice(error, advice);
}

CopMatrix *cop_xlsx_read(CopSource *source, const CopJob *job, CopContext *context,
                         JsonObject *summary, GError **error)
{
    g_auto(CopWorkbook) book = {0};
    cop_context_set_span(context, 0, 0.02);
    if (!cop_workbook_open(&book, source, context, error))
        return NULL;
    json_object_set_string_member(summary, "format", "xlsx");
    if (book.sheets->len > 1)
        summarize_choices(&book, summary);
    const CopSheet *sheet = choose_sheet(&book, cop_job_get(job, "sheet"), error);
    if (!sheet)
        return NULL;
    json_object_set_string_member(summary, "sheet", sheet->name);

    /* --decimal is about numbers that were entered as text; the others have to agree with them. */
    const char *mark = cop_job_get(job, "decimal");
    const char decimal = g_strcmp0(mark, "comma") == 0 || g_strcmp0(mark, ",") == 0 ? ',' : '.';
    g_auto(CopGrid) grid = {0};
    CopMatrix *matrix =
        read_grid(&book, sheet, decimal, &grid, error)
            ? cop_grid_to_matrix(&grid, &(CopLayout){.format = "xlsx"}, job, summary, error)
            : NULL;
    if (!matrix && !cop_job_is_set(job, "sheet"))
        point_to_other_sheets(&book, sheet, error);
    return matrix;
}

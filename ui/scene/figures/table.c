#include "ui/scene/figures/figures.h"

#include "app/session/charts.h"
#include "app/session/describe.h"
#include "ui/scene/chart.h"
#include "ui/scene/figures/options.h"
#include "ui/scene/sheet-page.h"

#define NATURAL_LINES 50
#define MOST_NATURAL_WIDTH 1200
#define FOOTER_HEIGHT 20

static const CopParam params[] = {
    COP_FIGURE_AXIS_PARAM,
    COP_FIGURE_HIGHLIGHT_PARAM,
    {"table-sort", "Sort by", "The heading that the table is sorted by.", COP_PARAM_TEXT,
     .placeholder = "NAME[:desc]"},
    {"table-filter", "Only the highlighted", "Keep only the highlighted lines of the table.",
     .type = COP_PARAM_FLAG},
    {"table-line", "First line", "The first line of the table to draw.", COP_PARAM_INT,
     .fallback = "1", .placeholder = "N", .minimum = 1, .maximum = 0x1p53},
    {"table-field", "First field", "The first field after the names to draw.", COP_PARAM_INT,
     .fallback = "1", .placeholder = "N", .minimum = 1, .maximum = 0x1p53},
    {0},
};

static gint64 get_number(const CopFigureRequest *request, const char *name)
{
    return g_ascii_strtoll(cop_figure_request_get(request, name), NULL, 10);
}

static CopSheet *make_sheet(const CopFigureRequest *request, CopResult *result, CopAxis axis,
                            const CopIndexSet *only, GError **error)
{
    CopSheetOrder order = {COP_UNSORTED, FALSE};
    const char *sort = cop_figure_request_get(request, "table-sort");
    g_autoptr(CopSheet) unsorted = cop_sheet_new(result, axis, order, only, error);
    if (!unsorted || !sort)
        return g_steal_pointer(&unsorted);
    return cop_sheet_parse_order(unsorted, sort, &order, error)
               ? cop_sheet_new(result, axis, order, only, error)
               : NULL;
}

static double measure_natural_width(const CopSheetPage *page)
{
    double width = cop_sheet_measure_field(page->sheet, 0);
    for (gint64 field = page->first_field;
         field < page->sheet->n_fields && width < MOST_NATURAL_WIDTH; field++)
        width += cop_sheet_measure_field(page->sheet, field);
    return width;
}

/* Nobody should take a part for the whole. */
static void draw_footer(const CopSheetPage *page, CopDisplayList *list)
{
    const CopSheet *sheet = page->sheet;
    gint64 count = MIN(page->n_lines, sheet->n_lines - page->first_line);
    if (count == sheet->n_lines && page->n_fields == sheet->n_fields)
        return;
    g_autofree char *lines = cop_describe_count(sheet->n_lines);
    g_autofree char *fields = cop_describe_count(sheet->n_fields);
    g_autofree char *note = g_strdup_printf("%" G_GINT64_FORMAT " of %s lines, %d of %s fields",
                                            count, lines, page->n_fields, fields);
    cop_draw_heading(list, NULL, note,
                     (CopPoint){page->room.x + 8,
                                page->room.y + (double)(count + 1) * COP_SHEET_LINE_HEIGHT + 6},
                     page->room.width);
}

static CopDisplayList *draw(const CopFigureRequest *request, CopResult *result, double resolution,
                            GCancellable *cancellable, GError **error)
{
    CopAxis axis = cop_figure_get_axis(request, cop_usual_axis(result));
    gboolean is_filtered = g_strcmp0(cop_figure_request_get(request, "table-filter"), "true") == 0;
    g_autoptr(CopIndexSet) selected = NULL;
    if (!cop_figure_dup_highlight(request, cop_result_get_matrix(result), axis, &selected, error))
        return NULL;
    g_autoptr(CopSheet) sheet =
        make_sheet(request, result, axis, is_filtered ? selected : NULL, error);
    if (!sheet)
        return NULL;

    CopSheetPage page = {sheet,
                         is_filtered ? NULL : selected,
                         MIN(get_number(request, "table-line"), sheet->n_lines) - 1,
                         MIN(get_number(request, "table-field"), sheet->n_fields - 1),
                         -1,
                         .cursor_field = -1};
    double lines = (double)MIN(sheet->n_lines - page.first_line, NATURAL_LINES) + 1;
    CopDisplayList *list = cop_figure_request_new_list(
        request, measure_natural_width(&page) + 2 * COP_FIGURE_MARGIN,
        lines * COP_SHEET_LINE_HEIGHT + FOOTER_HEIGHT + 2 * COP_FIGURE_MARGIN, resolution);
    CopRect room = cop_display_list_get_room(list);
    room.height -= FOOTER_HEIGHT;
    cop_sheet_page_draw(&page, list, room, TRUE);
    draw_footer(&page, list);
    return list;
}

const CopFigure cop_table_figure = {
    .name = "table",
    .title = "Table",
    .params = params,
    .draw = draw,
};

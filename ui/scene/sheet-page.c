#include "ui/scene/sheet-page.h"

#include "data/matrix.h"

#define FONT ((CopFont){12, FALSE})
#define HEADING_FONT ((CopFont){12, TRUE})
#define PADDING 8
#define ARROW_ROOM 11
#define SWATCH_ROOM 14
#define VALUE_WIDTH 66
#define MOST_WIDTH 190
#define MEASURED_LINES 16
#define DIGITS 5

double cop_sheet_measure_field(const CopSheet *sheet, gint64 field)
{
    g_autofree char *heading = cop_sheet_dup_heading(sheet, field);
    double width = cop_text_measure(heading, HEADING_FONT) + ARROW_ROOM;
    if (field >= sheet->first_value)
        return ceil(CLAMP(width, VALUE_WIDTH, MOST_WIDTH)) + 2 * PADDING;

    /* The same members whatever the order, so that sorting moves no edge. */
    gint64 length = cop_matrix_get_length(cop_result_get_matrix(sheet->result), sheet->axis);
    gint64 member, count = MIN(length, MEASURED_LINES);
    CopSheet sample = *sheet;
    sample.members = &member;
    for (gint64 i = 1; i <= count; i++) {
        member = i * length / count - 1;
        g_autofree char *text = cop_sheet_dup_text(&sample, 0, field, DIGITS);
        width = fmax(width, 1.1 * cop_text_measure(text, FONT));
    }
    return ceil(MIN(width, MOST_WIDTH)) + 2 * PADDING;
}

gint64 cop_sheet_first_field_to_show(const CopSheet *sheet, gint64 field, double width)
{
    width -= cop_sheet_measure_field(sheet, 0) + cop_sheet_measure_field(sheet, field);
    while (field > 1 && (width -= cop_sheet_measure_field(sheet, field - 1)) >= 0)
        field--;
    return MAX(field, 1);
}

static gint64 field_at(const CopSheetPage *page, int index)
{
    return index == 0 ? 0 : page->first_field + index - 1;
}

static void place_fields(CopSheetPage *page, gboolean whole_only)
{
    double right = page->room.x + page->room.width;
    page->edges[0] = page->room.x;
    page->n_fields = page->n_whole_fields = 0;
    while (page->n_fields < COP_SHEET_MOST_FIELDS && page->edges[page->n_fields] < right &&
           field_at(page, page->n_fields) < page->sheet->n_fields) {
        int i = page->n_fields++;
        page->edges[i + 1] =
            page->edges[i] + cop_sheet_measure_field(page->sheet, field_at(page, i));
        page->n_whole_fields += page->edges[i + 1] <= right;
    }
    if (whole_only)
        page->n_fields = MAX(page->n_whole_fields, 1);
}

static void draw_cell(const CopSheetPage *page, CopDisplayList *list, int index, double y,
                      const char *text, CopFont font, double indent)
{
    gboolean is_number = field_at(page, index) >= page->sheet->first_value;
    double left = page->edges[index] + PADDING, right = page->edges[index + 1] - PADDING;
    if (*text)
        cop_display_list_add_text(list, text, (CopPoint){is_number ? right : left + indent, y},
                                  (CopTextStyle){font, list->theme.text,
                                                 is_number ? COP_ALIGN_END : COP_ALIGN_START, FALSE,
                                                 right - left - indent + PADDING});
}

static void draw_heading(const CopSheetPage *page, CopDisplayList *list, int index, double y)
{
    const CopSheet *sheet = page->sheet;
    gint64 field = field_at(page, index);
    g_autofree char *heading = cop_sheet_dup_heading(sheet, field);
    draw_cell(page, list, index, y, heading, HEADING_FONT, 0);
    if (field != sheet->order.field)
        return;
    double away =
        PADDING + 7 + fmin(cop_text_measure(heading, HEADING_FONT), MOST_WIDTH - ARROW_ROOM);
    double x =
        field >= sheet->first_value ? page->edges[index + 1] - away : page->edges[index] + away;
    double tip = sheet->order.is_descending ? 3 : -3;
    cop_display_list_add_polygon(list,
                                 (CopPoint[]){{x - 4, y - tip}, {x + 4, y - tip}, {x, y + tip}}, 3,
                                 list->theme.accent, 1);
}

static void trace(CopRect rect, CopPoint corners[5])
{
    for (int i = 0; i < 5; i++)
        corners[i] = (CopPoint){rect.x + (i == 1 || i == 2 ? rect.width : 0),
                                rect.y + (i == 2 || i == 3 ? rect.height : 0)};
}

static void draw_line(const CopSheetPage *page, CopDisplayList *list, gint64 line, double top)
{
    const CopSheet *sheet = page->sheet;
    gint64 member = sheet->members[line];
    gboolean is_selected = cop_index_set_contains(page->selected, member);
    double y = top + COP_SHEET_LINE_HEIGHT / 2.0;
    CopPoint corners[5];
    trace((CopRect){page->room.x, top, page->edges[page->n_fields] - page->room.x,
                    COP_SHEET_LINE_HEIGHT},
          corners);
    cop_display_list_add_polygon(list, corners, 4,
                                 is_selected ? list->theme.accent : list->theme.faint,
                                 is_selected ? 0.25
                                 : line % 2  ? 0.3
                                             : 0);
    for (int i = 0; i < page->n_fields; i++) {
        gint64 field = field_at(page, i);
        gboolean has_swatch = field == sheet->cluster_field && sheet->labels;
        g_autofree char *text = cop_sheet_dup_text(sheet, line, field, DIGITS);
        draw_cell(page, list, i, y, text, FONT, has_swatch ? SWATCH_ROOM : 0);
        if (has_swatch)
            cop_display_list_add_box(
                list, (CopRect){page->edges[i] + PADDING, y - 4.5, 9, 9}, 2,
                g_array_index(sheet->palette, CopColour, sheet->labels[member]));
        if (line == page->cursor_line && field == page->cursor_field) {
            trace((CopRect){page->edges[i] + 1.5, top + 0.5,
                            page->edges[i + 1] - page->edges[i] - 3, COP_SHEET_LINE_HEIGHT - 1},
                  corners);
            cop_display_list_add_polyline(list, corners, 5, (CopPen){list->theme.accent, 1, FALSE});
        }
    }
}

void cop_sheet_page_draw(CopSheetPage *page, CopDisplayList *list, CopRect room,
                         gboolean whole_only)
{
    page->room = room;
    page->n_lines = MAX((gint64)(room.height / COP_SHEET_LINE_HEIGHT) - 1, 1);
    place_fields(page, whole_only);
    double top = room.y + COP_SHEET_LINE_HEIGHT;
    for (int i = 0; i < page->n_fields; i++)
        draw_heading(page, list, i, room.y + COP_SHEET_LINE_HEIGHT / 2.0);
    gint64 count = MIN(page->n_lines + !whole_only, page->sheet->n_lines - page->first_line);
    for (gint64 i = 0; i < count; i++)
        draw_line(page, list, page->first_line + i, top + (double)i * COP_SHEET_LINE_HEIGHT);
    cop_display_list_add_line(list, (CopPoint){room.x, top - 0.5},
                              (CopPoint){page->edges[page->n_fields], top - 0.5},
                              (CopPen){list->theme.dim_text, 1, FALSE});
    if (page->first_field > 1)
        cop_display_list_add_line(
            list, (CopPoint){page->edges[1], room.y},
            (CopPoint){page->edges[1], top + (double)count * COP_SHEET_LINE_HEIGHT},
            (CopPen){list->theme.faint, 1, FALSE});
}

gboolean cop_sheet_page_find(const CopSheetPage *page, CopPoint point, gint64 *line, gint64 *field)
{
    gint64 row = (gint64)floor((point.y - page->room.y) / COP_SHEET_LINE_HEIGHT);
    *line = row == 0 ? -1 : page->first_line + row - 1;
    for (int i = 0; row >= 0 && i < page->n_fields && *line < page->sheet->n_lines; i++) {
        *field = field_at(page, i);
        if (point.x >= page->edges[i] && point.x < page->edges[i + 1])
            return TRUE;
    }
    return FALSE;
}

/* Draws the part of a sheet that fits a canvas, at a cost that follows the canvas. */
#pragma once

#include "ui/scene/plot-frame.h"
#include "ui/scene/sheet.h"

#define COP_SHEET_LINE_HEIGHT 23
#define COP_SHEET_MOST_FIELDS 128 /* on one page */

typedef struct {
    const CopSheet *sheet;
    const CopIndexSet *selected;
    gint64 first_line, first_field;   /* the names, in field 0, are always there, before these */
    gint64 cursor_line, cursor_field; /* -1 for none */

    /* Drawing sets these. */
    CopRect room;
    gint64 n_lines; /* that fit whole */
    int n_fields, n_whole_fields;
    double edges[COP_SHEET_MOST_FIELDS + 1];
} CopSheetPage;

double cop_sheet_measure_field(const CopSheet *sheet, gint64 field);

/* With `whole_only`, no line or field is cut by the edge. */
void cop_sheet_page_draw(CopSheetPage *page, CopDisplayList *list, CopRect room,
                         gboolean whole_only);

/* Gives the line, or -1 for the headings, and the field at a point of a page that has been drawn.
 */
gboolean cop_sheet_page_find(const CopSheetPage *page, CopPoint point, gint64 *line, gint64 *field);

/* The least first field from which `field` shows whole on a page of this width. */
gint64 cop_sheet_first_field_to_show(const CopSheet *sheet, gint64 field, double width);

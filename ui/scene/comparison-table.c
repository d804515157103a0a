/* Draws a comparison. */
#include "ui/scene/comparison.h"

#include "app/session/describe.h"
#include "ui/scene/chart.h"

#define HEADLINE_HEIGHT 52
#define LINE 20
#define SIDE 62 /* the title, the swatches and the clusters' numbers */
#define TOTALS_WIDTH 52
#define CELL_WIDTH 76
#define CELL_HEIGHT 40
#define LEAST_TEXT_HEIGHT 11
#define MOST_NAME_LENGTH 120
#define MOST_GROUPS 250
#define LEAST_TINT 0.08

static gboolean is_drawable(const CopComparison *self)
{
    return MAX(self->table->lengths[0], self->table->lengths[1]) <= MOST_GROUPS;
}

static double measure_names(const CopComparison *self)
{
    double widest = 0;
    for (gint64 i = 0; is_drawable(self) && i < self->table->lengths[1]; i++)
        widest = fmax(widest, cop_text_measure(self->table->titles[1][i], COP_AXIS_FONT));
    return MIN(ceil(widest) + 6, MOST_NAME_LENGTH);
}

CopPoint cop_comparison_natural_size(const CopComparison *self)
{
    double rows = (double)self->table->lengths[0], columns = (double)self->table->lengths[1];
    double names = measure_names(self), cell = CLAMP(700 / columns, 32, MAX(CELL_WIDTH, names));
    if (!is_drawable(self))
        return (CopPoint){440, 160};
    return (CopPoint){
        ceil(CLAMP(2 * COP_FIGURE_MARGIN + SIDE + columns * cell + TOTALS_WIDTH, 340, 2400)),
        ceil(MIN(2 * COP_FIGURE_MARGIN + HEADLINE_HEIGHT + 2 * LINE +
                     (cell < names ? names : LINE) + rows * CLAMP(600 / rows, 16, CELL_HEIGHT),
                 2400))};
}

static void draw_headline(const CopComparison *self, CopDisplayList *list, CopRect room)
{
    const CopContingency *table = self->table;
    char index[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *title =
        g_strconcat("Adjusted Rand index ",
                    g_ascii_formatd(index, sizeof index, "%.3f", table->adjusted_rand), NULL);
    g_autofree char *compared = cop_describe_count(table->compared);
    g_autofree char *left_out = cop_describe_count(table->left_out);
    g_autofree char *rest = g_strdup_printf(", %s left out", left_out);
    g_autofree char *note = g_strdup_printf("%s %s%s; 1 is full agreement, 0 is chance", compared,
                                            self->axis == COP_AXIS_ROWS ? "rows" : "columns",
                                            table->left_out ? rest : "");
    cop_display_list_add_text(
        list, title, (CopPoint){room.x, room.y + 9},
        (CopTextStyle){{16, TRUE}, list->theme.text, .max_width = room.width});
    cop_draw_heading(list, NULL, note, (CopPoint){room.x, room.y + 22}, room.width);
}

static CopColour blend(CopColour from, CopColour to, double share)
{
    CopColour colour = 0;
    for (int i = 0; i < 3; i++)
        colour = colour << 8 | (CopColour)lround(255 * (cop_colour_channel(from, i) * (1 - share) +
                                                        cop_colour_channel(to, i) * share));
    return colour;
}

/* A number that does not fit is left out: one cut short would mislead. */
static void draw_count(CopDisplayList *list, gint64 count, CopRect cell, CopColour colour)
{
    if (cell.height < LEAST_TEXT_HEIGHT || cell.width < LEAST_TEXT_HEIGHT)
        return;
    g_autofree char *text = cop_describe_count(count);
    CopFont font = {CLAMP(MIN(cell.height * 0.6, cell.width * 0.36), 9, 13), FALSE};
    if (cop_text_measure(text, font) <= cell.width)
        cop_display_list_add_text(list, text,
                                  (CopPoint){cell.x + cell.width / 2, cell.y + cell.height / 2},
                                  (CopTextStyle){font, colour, COP_ALIGN_CENTRE, FALSE, 0});
}

/* The shade is the share of the cluster, so that small clusters read as well as large ones. */
static void draw_cell(CopDisplayList *list, gint64 count, gint64 total, CopRect cell)
{
    double gap = MIN(cell.width, cell.height) > 8 ? 1 : 0;
    CopColour fill = count > 0
                         ? blend(list->theme.background, list->theme.accent,
                                 LEAST_TINT + (1 - LEAST_TINT) * (double)count / (double)total)
                         : blend(list->theme.background, list->theme.faint, 0.35);
    if (count > 0 || gap > 0)
        cop_display_list_add_box(
            list,
            (CopRect){cell.x + gap, cell.y + gap, cell.width - 2 * gap, cell.height - 2 * gap}, 0,
            fill);
    if (count > 0 || cell.height > LINE)
        draw_count(list, count, cell,
                   count > 0 ? cop_colour_for_text_on(fill) : list->theme.dim_text);
}

static void draw_rows(const CopComparison *self, CopDisplayList *list, CopRect cells)
{
    const CopContingency *table = self->table;
    double width = cells.width / (double)table->lengths[1];
    double height = cells.height / (double)table->lengths[0];
    gint64 stride = (gint64)ceil(LEAST_TEXT_HEIGHT / height);
    for (gint64 row = 0; row < table->lengths[0]; row++) {
        double y = cells.y + (double)row * height;
        cop_display_list_add_box(
            list, (CopRect){cells.x - 10, y + (height > 8), 7, height - 2 * (height > 8)}, 0,
            g_array_index(self->palette, CopColour, row + 1));
        if (row % stride == 0)
            cop_display_list_add_text(
                list, table->titles[0][row], (CopPoint){cells.x - 16, y + height / 2},
                (CopTextStyle){COP_AXIS_FONT, list->theme.text, COP_ALIGN_END, FALSE, 0});
        for (gint64 i = 0; i < table->lengths[1]; i++)
            draw_cell(list, table->counts[row * table->lengths[1] + self->order[i]],
                      self->totals[0][row],
                      (CopRect){cells.x + (double)i * width, y, width, height});
        draw_count(list, self->totals[0][row],
                   (CopRect){cells.x + cells.width, y, TOTALS_WIDTH, height}, list->theme.dim_text);
    }
}

static void draw_columns(const CopComparison *self, CopDisplayList *list, CopRect cells,
                         double names_height)
{
    const CopContingency *table = self->table;
    double width = cells.width / (double)table->lengths[1];
    gboolean is_upright = names_height > LINE;
    gint64 stride = (gint64)ceil(LEAST_TEXT_HEIGHT / width);
    CopTextStyle style = {COP_AXIS_FONT, list->theme.text,
                          is_upright ? COP_ALIGN_START : COP_ALIGN_CENTRE, is_upright,
                          is_upright ? names_height - 4 : width};
    for (gint64 i = 0; i < table->lengths[1]; i++) {
        double x = cells.x + (double)i * width;
        if (i % stride == 0)
            cop_display_list_add_text(list, table->titles[1][self->order[i]],
                                      (CopPoint){x + width / 2, cells.y - (is_upright ? 4 : 10)},
                                      style);
        draw_count(list, self->totals[1][self->order[i]],
                   (CopRect){x, cells.y + cells.height + 2, width, LINE}, list->theme.dim_text);
    }
}

static void draw_titles(const CopComparison *self, CopDisplayList *list, CopRect cells,
                        double names_height)
{
    CopTextStyle style = {
        {11.5, TRUE}, list->theme.text, COP_ALIGN_CENTRE, FALSE, cells.width + 2 * SIDE};
    cop_display_list_add_text(list, self->other_title,
                              (CopPoint){cells.x + cells.width / 2, cells.y - names_height - 10},
                              style);
    style.upright = TRUE;
    cop_display_list_add_text(list, "Cluster",
                              (CopPoint){cells.x - SIDE + 7, cells.y + cells.height / 2}, style);
    style = (CopTextStyle){COP_AXIS_FONT, list->theme.dim_text, COP_ALIGN_CENTRE, FALSE, 0};
    cop_display_list_add_text(
        list, "Total", (CopPoint){cells.x + cells.width + TOTALS_WIDTH / 2.0, cells.y - 10}, style);
    style.align = COP_ALIGN_END;
    cop_display_list_add_text(list, "Total", (CopPoint){cells.x - 16, cells.y + cells.height + 12},
                              style);
}

CopRect cop_comparison_draw(const CopComparison *self, CopDisplayList *list)
{
    CopRect room = cop_display_list_get_room(list);
    draw_headline(self, list, room);
    if (!is_drawable(self)) {
        cop_draw_heading(list, NULL, "There are too many groups to draw their table.",
                         (CopPoint){room.x, room.y + HEADLINE_HEIGHT}, room.width);
        return (CopRect){0};
    }
    double rows = (double)self->table->lengths[0], columns = (double)self->table->lengths[1];
    double names = measure_names(self);
    double width =
        MAX(MIN(room.width - SIDE - TOTALS_WIDTH, columns * MAX(1.4 * CELL_WIDTH, names)), LINE);
    double names_height =
        width / columns >= names ? LINE : MAX(MIN(names, room.height / 4), LINE + 1);
    double top = room.y + HEADLINE_HEIGHT + LINE + names_height;
    double height = MAX(MIN(room.y + room.height - LINE - top, rows * 1.4 * CELL_HEIGHT), LINE);
    CopRect cells = {room.x + SIDE, top, width, height};
    draw_rows(self, list, cells);
    draw_columns(self, list, cells, names_height);
    draw_titles(self, list, cells, names_height);
    return cells;
}

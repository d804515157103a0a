/* The cells, their values, and the overview of them all. */
#include "ui/scene/layers/layers.h"

#include "ui/scene/navigation.h"

#define ROWS COP_AXIS_ROWS
#define COLUMNS COP_AXIS_COLUMNS
#define DIGIT_WIDTH 5.6
#define MIN_VIEW_MARK 3

static void add_image(CopDisplayList *list, const CopHeatmap *heatmap,
                      const CopRuler rulers[COP_N_AXES], gboolean is_cells)
{
    CopImage image = {.colours = heatmap->colours, .is_cells = is_cells};
    image.clip = cop_rect_on_axis(ROWS, rulers[ROWS].points, rulers[COLUMNS].points);
    if (image.clip.width <= 0 || image.clip.height <= 0)
        return;
    if (heatmap->distances) {
        image.tile =
            cop_distance_cells_compose(heatmap->distances, rulers, list->resolution, &image.box);
        cop_display_list_keep(list, (gpointer)image.tile.shades, g_free);
    } else {
        image.tile = cop_pyramid_get_tile(heatmap->pyramid, rulers, list->resolution, &image.box);
    }
    cop_display_list_add_image(list, image);
}

void cop_draw_cells(CopDisplayList *list, const CopScene *scene)
{
    const CopBlocks *blocks = scene->layout.blocks;
    for (guint row = 0; row < blocks[ROWS].count; row++)
        for (guint column = 0; column < blocks[COLUMNS].count; column++)
            add_image(list, scene->heatmap,
                      (CopRuler[]){blocks[ROWS].rulers[row], blocks[COLUMNS].rulers[column]}, TRUE);
}

/* All values get the decimals that suit the colour range, so that their points line up. */
static char *format_value(const CopScale *scale, double value)
{
    static const char *const formats[] = {"%.3f", "%.2f", "%.1f", "%.0f"};
    double magnitude = floor(log10(MAX(fabs(scale->low), fabs(scale->high))));
    if (magnitude < -2 || fabs(value) >= 1e5)
        return cop_format_number(value, 2);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, formats[(int)CLAMP(magnitude + 1, 0, 3)], fabs(value));
    return g_strconcat(value < 0 && strpbrk(text, "123456789") ? "−" : "", text, NULL);
}

static void add_value(CopDisplayList *list, const CopScene *scene, const gint64 at[COP_N_AXES])
{
    const CopHeatmap *heatmap = scene->heatmap;
    CopSpan cell[COP_N_AXES];
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++)
        cell[axis] = cop_blocks_to_points(&scene->layout.blocks[axis], (double)at[axis],
                                          (double)at[axis] + 1);
    double value = cop_heatmap_get_value(heatmap, at);
    if (isnan(value) || cop_span_length(cell[ROWS]) < COP_SMALL_FONT.size)
        return;
    g_autofree char *text = format_value(&heatmap->scale, value);
    CopColour colour = heatmap->colours[cop_scale_shade(&heatmap->scale, value)];
    if ((double)g_utf8_strlen(text, -1) * DIGIT_WIDTH <= cop_span_length(cell[COLUMNS]))
        cop_display_list_add_text(
            list, text, (CopPoint){cop_span_middle(cell[COLUMNS]), cop_span_middle(cell[ROWS])},
            (CopTextStyle){.font = COP_SMALL_FONT,
                           .colour = cop_colour_for_text_on(colour),
                           .align = COP_ALIGN_CENTRE});
}

void cop_draw_values(CopDisplayList *list, const CopScene *scene)
{
    const CopLayout *layout = &scene->layout;
    if (layout->blocks[ROWS].cell_size < COP_VALUE_HEIGHT ||
        layout->blocks[COLUMNS].cell_size < COP_VALUE_WIDTH ||
        g_str_equal(cop_heatmap_option(scene->heatmap->options, "cell-values"), "no"))
        return;
    CopSpan rows = layout->rulers[ROWS].positions, columns = layout->rulers[COLUMNS].positions;
    for (gint64 row = (gint64)rows.from; (double)row < rows.to; row++)
        for (gint64 column = (gint64)columns.from; (double)column < columns.to; column++)
            add_value(list, scene, (gint64[]){row, column});
}

void cop_draw_overview(CopDisplayList *list, const CopScene *scene)
{
    if (!cop_scene_has_overview(scene))
        return;
    CopRuler rulers[COP_N_AXES];
    CopSpan view[COP_N_AXES];
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        CopSpan visible = scene->request.visible[axis];
        rulers[axis] = cop_scene_get_overview_ruler(scene, axis);
        view[axis] = cop_ruler_to_points(&rulers[axis], visible.from, visible.to);
        double growth = MAX(MIN_VIEW_MARK - cop_span_length(view[axis]), 0) / 2;
        view[axis] = (CopSpan){view[axis].from - growth, view[axis].to + growth};
    }
    add_image(list, scene->heatmap, rulers, FALSE);
    cop_draw_frame(list, scene->layout.overview, 1, list->theme.faint);
    CopRect mark = cop_rect_on_axis(ROWS, view[ROWS], view[COLUMNS]);
    cop_draw_frame(list, mark, 3, list->theme.background);
    cop_draw_frame(list, mark, 2, list->theme.text);
}

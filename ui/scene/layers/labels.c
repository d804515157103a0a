/* The texts along an axis: the titles of its groups, its names, and names with leader lines. */
#include "ui/scene/layers/layers.h"

#include "ui/scene/measure.h"

#define LEADER_STUB 4

void cop_draw_titles(CopDisplayList *list, const CopScene *scene, CopAxis axis)
{
    const CopLayout *layout = &scene->layout;
    const CopBlocks *blocks = &layout->blocks[axis];
    const CopGroups *groups = &scene->request.groups[axis];
    CopSpan band = layout->bands[axis].titles, view = layout->rulers[axis].points;
    gboolean is_level = axis == COP_AXIS_COLUMNS && layout->has_level_titles;
    gboolean is_crowded = blocks->count * COP_LABEL_SPACING > cop_span_length(view);
    CopLeader places[COP_MAX_GROUPS];
    guint count = 0;
    for (guint i = 0; i < blocks->count && groups->count > 0; i++)
        if (!is_crowded || cop_span_length(blocks->rulers[i].points) >= COP_LABEL_FONT.size)
            places[count++] = (CopLeader){i, cop_span_middle(blocks->rulers[i].points)};
    if (!is_level && !is_crowded)
        cop_spread_labels(places, count, COP_LABEL_SPACING, view);

    CopTextStyle style = {.font = COP_HEADING_FONT,
                          .colour = list->theme.text,
                          .align = is_level                ? COP_ALIGN_CENTRE
                                   : axis == COP_AXIS_ROWS ? COP_ALIGN_END
                                                           : COP_ALIGN_START,
                          .upright = axis == COP_AXIS_COLUMNS && !is_level,
                          .max_width = scene->request.widths.titles[axis]};
    double across = is_level ? band.from + COP_STRIP_WIDTH / 2.0 : band.to - COP_LABEL_GAP;
    for (guint i = 0; i < count; i++) {
        g_autofree char *title =
            cop_groups_dup_title(groups, blocks->first_group + places[i].position);
        if (is_level)
            style.max_width =
                cop_span_length(blocks->rulers[places[i].position].points) + COP_LABEL_GAP;
        /* A narrow cluster goes by its number alone. */
        const char *number = strrchr(title, ' ');
        gboolean is_shortened = number && scene->heatmap->axes[axis].is_split_by_cut &&
                                cop_text_measure(title, style.font) > style.max_width;
        if (style.max_width >= COP_LABEL_FONT.size || !is_level)
            cop_display_list_add_text(list, is_shortened ? number + 1 : title,
                                      cop_point_on_axis(axis, places[i].point, across), style);
    }
}

static CopTextStyle style_for_names(const CopDisplayList *list, CopAxis axis, double max_width)
{
    return (CopTextStyle){.font = COP_LABEL_FONT,
                          .colour = list->theme.text,
                          .align = axis == COP_AXIS_ROWS ? COP_ALIGN_START : COP_ALIGN_END,
                          .upright = axis == COP_AXIS_COLUMNS,
                          .max_width = max_width};
}

/* Among labelled names the others step back, which takes no more room, as bold type would. */
void cop_draw_names(CopDisplayList *list, const CopScene *scene, CopAxis axis)
{
    const CopBlocks *blocks = &scene->layout.blocks[axis];
    const CopIndexSet *labelled = scene->heatmap->axes[axis].labelled;
    CopSpan band = scene->layout.bands[axis].names, visible = scene->request.visible[axis];
    if (cop_span_length(band) == 0)
        return;

    CopTextStyle style = style_for_names(list, axis, cop_span_length(band));
    /* Half-point sizes keep the font cache small while zooming. */
    style.font.size = MIN(COP_LABEL_FONT.size, floor(blocks->cell_size * 1.9) / 2);
    double across = band.from, needed = style.font.size - 1;
    if (axis == COP_AXIS_COLUMNS && scene->layout.has_level_names) {
        style.align = COP_ALIGN_CENTRE;
        style.upright = FALSE;
        style.max_width = blocks->cell_size;
        across = cop_span_middle(band);
        needed = scene->request.widths.names[axis];
    }
    CopColour quiet = cop_colour_mix(list->theme.dim_text, list->theme.background, 0.2);
    for (gint64 position = (gint64)visible.from; (double)position < visible.to; position++) {
        CopSpan cell = cop_blocks_to_points(blocks, (double)position, (double)position + 1);
        if (cop_span_length(cell) < needed)
            continue;
        g_autofree char *name = cop_heatmap_dup_name(scene->heatmap, axis, position);
        style.colour =
            !labelled || cop_index_set_contains(labelled, position) ? list->theme.text : quiet;
        cop_display_list_add_text(list, name,
                                  cop_point_on_axis(axis, cop_span_middle(cell), across), style);
    }
}

static void add_leader(CopDisplayList *list, const CopScene *scene, CopAxis axis, CopLeader leader,
                       CopTextStyle style)
{
    gboolean is_label =
        cop_index_set_contains(scene->heatmap->axes[axis].labelled, leader.position);
    double start = scene->layout.bands[axis].leaders.from, end = start + COP_LEADER_LENGTH - 3;
    double row = cop_blocks_to_point(&scene->layout.blocks[axis], (double)leader.position + 0.5);
    const CopPoint path[] = {
        cop_point_on_axis(axis, row, start - COP_NAME_GAP + 1),
        cop_point_on_axis(axis, row, start),
        cop_point_on_axis(axis, leader.point, end - LEADER_STUB),
        cop_point_on_axis(axis, leader.point, end),
    };
    style.colour = is_label ? list->theme.text : list->theme.accent;
    CopPen pen = {is_label ? list->theme.line : list->theme.accent, 0.75, FALSE};
    cop_display_list_add_polyline(list, path, G_N_ELEMENTS(path), pen);
    g_autofree char *name = cop_heatmap_dup_name(scene->heatmap, axis, leader.position);
    cop_display_list_add_text(
        list, name, cop_point_on_axis(axis, leader.point, start + COP_LEADER_LENGTH), style);
}

void cop_draw_leaders(CopDisplayList *list, const CopScene *scene, CopAxis axis)
{
    CopSpan band = scene->layout.bands[axis].leaders;
    if (cop_span_length(band) == 0)
        return;
    guint left_out;
    g_autoptr(GArray) leaders =
        cop_marks_place_leaders(&scene->marks[axis], &scene->layout, axis, &left_out);
    CopTextStyle style = style_for_names(list, axis, cop_span_length(band) - COP_LEADER_LENGTH);
    for (guint i = 0; i < leaders->len - (left_out > 0); i++)
        add_leader(list, scene, axis, g_array_index(leaders, CopLeader, i), style);
    if (left_out > 0) {
        g_autofree char *more = g_strdup_printf("%u more", left_out);
        double along = g_array_index(leaders, CopLeader, leaders->len - 1).point;
        style.colour = list->theme.dim_text;
        style.max_width = 0;
        cop_display_list_add_text(
            list, more, cop_point_on_axis(axis, along, band.from + COP_LEADER_LENGTH), style);
    }
}

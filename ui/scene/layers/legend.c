/* The colour bar and a key for each annotation track, beside the heatmap. */
#include "ui/scene/layers/layers.h"

#include "ui/scene/legend-plan.h"
#include "ui/scene/measure.h"

static void add_heading(CopDisplayList *list, CopRect rect, const char *text)
{
    cop_display_list_add_text(list, text, (CopPoint){rect.x, rect.y + COP_SWATCH_SIZE / 2.0},
                              (CopTextStyle){.font = COP_HEADING_FONT,
                                             .colour = list->theme.text,
                                             .max_width = rect.width});
}

static void add_label(CopDisplayList *list, CopRect rect, double drop, const char *text)
{
    double indent = COP_SWATCH_SIZE + COP_LABEL_GAP;
    cop_display_list_add_text(list, text, (CopPoint){rect.x + indent, rect.y + drop},
                              (CopTextStyle){.font = COP_LABEL_FONT,
                                             .colour = list->theme.text,
                                             .max_width = rect.width - indent});
}

static void add_swatch(CopDisplayList *list, CopRect rect, CopColour colour, const char *text)
{
    cop_display_list_add_box(list, (CopRect){rect.x, rect.y, COP_SWATCH_SIZE, COP_SWATCH_SIZE}, 2,
                             colour);
    add_label(list, rect, COP_SWATCH_SIZE / 2.0, text);
}

static const guint8 *falling_shades(void)
{
    static guint8 shades[COP_SHADE_HIGHEST + 1];
    static gsize is_filled;
    if (g_once_init_enter(&is_filled)) {
        for (int i = 0; i <= COP_SHADE_HIGHEST; i++)
            shades[i] = COP_SHADE_HIGHEST - i;
        g_once_init_leave(&is_filled, TRUE);
    }
    return shades;
}

static void add_bar(CopDisplayList *list, CopRect rect, const CopHeatmap *heatmap,
                    const CopTrack *track)
{
    CopRect bar = {rect.x, round(rect.y), COP_SWATCH_SIZE, floor(rect.height)};
    CopTile tile = {falling_shades(), .stride = 1, .rows = COP_SHADE_HIGHEST + 1, .columns = 1};
    const CopColour *colours = track ? track->colours : heatmap->colours;
    cop_display_list_add_image(list, (CopImage){tile, colours, .box = bar, .clip = bar});

    const CopScale *scale = track ? &track->scale : &heatmap->scale;
    CopSpan extent = heatmap->distances ? cop_distance_cells_get_extent(heatmap->distances)
                                        : cop_rescaled_extent(heatmap->matrix, heatmap->row_scales);
    double slack = 1e-9 * (scale->high / 2 - scale->low / 2);
    const double values[] = {scale->high, scale->high / 2 + scale->low / 2, scale->low};
    const char *signs[] = {!track && extent.to > scale->high + slack ? "≥ " : "", "",
                           !track && extent.from < scale->low - slack ? "≤ " : ""};
    for (int i = 0; i < 3; i += track ? 2 : 1) {
        g_autofree char *label = cop_format_bar_label(signs[i], values[i]);
        add_label(list, rect, 4 + i * (bar.height - 8) / 2, label);
    }
}

static void add_entry(CopDisplayList *list, const CopHeatmap *heatmap, const CopLegendEntry *entry)
{
    const CopTrack *track = entry->track;
    g_autofree char *more = NULL;
    switch (entry->kind) {
    case COP_LEGEND_HEADING:
        add_heading(list, entry->rect, track ? track->heading : heatmap->value_title);
        break;
    case COP_LEGEND_BAR:
        add_bar(list, entry->rect, heatmap, track);
        break;
    case COP_LEGEND_SWATCH:
        add_swatch(list, entry->rect, (track ? track->colours : heatmap->colours)[entry->code],
                   track ? track->categories[entry->code] : "missing");
        break;
    case COP_LEGEND_MORE:
        more = g_strdup_printf("%u more", track->n_categories - entry->code);
        add_label(list, entry->rect, COP_SWATCH_SIZE / 2.0, more);
        break;
    }
}

void cop_draw_legend(CopDisplayList *list, const CopScene *scene)
{
    g_autoptr(GArray) entries =
        cop_legend_plan(scene->heatmap, scene->layout.legend, scene->layout.legend_columns, NULL);
    for (guint i = 0; i < entries->len; i++)
        add_entry(list, scene->heatmap, &g_array_index(entries, CopLegendEntry, i));
}

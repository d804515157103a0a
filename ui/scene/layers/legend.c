/* The colour bar and a key for each annotation track, in a column beside the heatmap. */
#include "ui/scene/layers/layers.h"

#include "data/matrix.h"

#define LINE_HEIGHT 15
#define SECTION_GAP 12
#define BAR_HEIGHT 96

/* Each function takes its lines from the top of `room`. */
static double take_line(CopRect *room, double height)
{
    room->y += height;
    room->height -= height;
    return room->y - height;
}

static void add_heading(CopDisplayList *list, CopRect *room, const char *text)
{
    double top = take_line(room, LINE_HEIGHT + 2);
    cop_display_list_add_text(list, text, (CopPoint){room->x, top + COP_SWATCH_SIZE / 2.0},
                              (CopTextStyle){.font = COP_HEADING_FONT,
                                             .colour = list->theme.text,
                                             .max_width = room->width});
}

static void add_label(CopDisplayList *list, const CopRect *room, double y, const char *text)
{
    double indent = COP_SWATCH_SIZE + COP_LABEL_GAP;
    cop_display_list_add_text(list, text, (CopPoint){room->x + indent, y},
                              (CopTextStyle){.font = COP_LABEL_FONT,
                                             .colour = list->theme.text,
                                             .max_width = room->width - indent});
}

static void add_swatch(CopDisplayList *list, CopRect *room, CopColour colour, const char *text)
{
    double top = take_line(room, LINE_HEIGHT);
    cop_display_list_add_box(list, (CopRect){room->x, top, COP_SWATCH_SIZE, COP_SWATCH_SIZE}, 2,
                             colour);
    add_label(list, room, top + COP_SWATCH_SIZE / 2.0, text);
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

static void add_colour_bar(CopDisplayList *list, CopRect *room, const CopHeatmap *heatmap)
{
    add_heading(list, room, heatmap->value_title);
    double top = take_line(room, BAR_HEIGHT + SECTION_GAP) + 3;
    CopRect bar = {room->x, top, COP_SWATCH_SIZE, BAR_HEIGHT};
    CopTile tile = {falling_shades(), .stride = 1, .rows = COP_SHADE_HIGHEST + 1, .columns = 1};
    cop_display_list_add_image(list, (CopImage){tile, heatmap->colours, .box = bar, .clip = bar});

    const CopScale *scale = &heatmap->scale;
    const CopMatrixStats *stats = cop_matrix_get_stats(heatmap->matrix);
    const double values[] = {scale->high, scale->high / 2 + scale->low / 2, scale->low};
    const char *signs[] = {stats->maximum > scale->high ? "≥ " : "", "",
                           stats->minimum < scale->low ? "≤ " : ""};
    for (int i = 0; i < 3; i++) {
        g_autofree char *number = cop_format_number(values[i], 4);
        g_autofree char *label = g_strconcat(signs[i], number, NULL);
        add_label(list, room, top + 4 + i * (BAR_HEIGHT - 8) / 2.0, label);
    }
    if (stats->missing > 0)
        add_swatch(list, room, heatmap->colours[COP_SHADE_MISSING], "missing");
}

static void add_key(CopDisplayList *list, CopRect *room, const CopTrack *track)
{
    take_line(room, SECTION_GAP);
    if (room->height < 3 * LINE_HEIGHT)
        return;
    add_heading(list, room, track->heading);
    for (guint code = 0; code < track->n_categories; code++) {
        guint left = track->n_categories - code;
        if (left > 1 && room->height < 2 * LINE_HEIGHT) {
            g_autofree char *more = g_strdup_printf("%u more", left);
            add_label(list, room, take_line(room, LINE_HEIGHT) + COP_SWATCH_SIZE / 2.0, more);
            return;
        }
        add_swatch(list, room, track->colours[code], track->categories[code]);
    }
}

void cop_draw_legend(CopDisplayList *list, const CopScene *scene)
{
    CopRect room = scene->layout.legend;
    add_colour_bar(list, &room, scene->heatmap);
    const CopAxis order[] = {COP_AXIS_COLUMNS, COP_AXIS_ROWS};
    for (gsize i = 0; i < G_N_ELEMENTS(order); i++) {
        const CopHeatmapAxis *side = &scene->heatmap->axes[order[i]];
        for (guint track = 0; track < side->n_tracks; track++)
            add_key(list, &room, side->tracks[track]);
    }
}

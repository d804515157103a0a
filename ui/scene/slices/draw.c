/* Laying out the slices, the tree and the time courses. */
#include "app/session/describe.h"
#include "ui/scene/chart.h"
#include "ui/scene/slices/slices.h"
#include <math.h>

#define BORDER 19 /* around a panel, for its letters */
#define CAPTION_HEIGHT 28
#define HEADING_HEIGHT 36
#define GAP 16
#define LOWER_SHARE 0.32
#define LEAST_LOWER_HEIGHT 150
#define MOST_LOWER_HEIGHT 300
#define TREE_SHARE 0.36

/* Puts the panels at one scale in a row, or in two lines if that makes them larger. Returns the
 * height that they take. */
static double place_panels(CopSlices *slices, CopRect room, gboolean fills)
{
    const double x = cop_slices_get_extent(slices, 0), y = cop_slices_get_extent(slices, 1);
    const double z = cop_slices_get_extent(slices, 2);
    const double in_row =
        fmin((room.width - 6 * BORDER) / (y + 2 * x), (room.height - 2 * BORDER) / fmax(y, z));
    const double in_lines =
        fmin((room.width - 4 * BORDER) / (y + x), (room.height - 3 * BORDER) / (z + y));
    const gboolean is_row = in_row >= in_lines;
    const double scale = fmax(fmax(in_row, in_lines), 0);
    const double need = is_row ? fmax(y, z) * scale + 2 * BORDER : (y + z) * scale + 3 * BORDER;
    const double height = fills ? room.height : fmin(need, room.height);
    const double slack = room.width - (is_row ? y + 2 * x : y + x) * scale;
    const double gap = slack / (is_row ? 3 : 2), top = room.y + (height - need) / 2 + BORDER;

    double left = room.x + gap / 2;
    for (int i = 0; i < 3; i++) {
        CopPanel *panel = &slices->panels[i];
        CopRect rect = {left, top, cop_slices_get_extent(slices, panel->across) * scale,
                        cop_slices_get_extent(slices, panel->up) * scale};
        if (is_row) {
            rect.y = room.y + (height - rect.height) / 2;
        } else if (i == 2) {
            rect.x = room.x + (room.width - rect.width) / 2;
            rect.y = top + z * scale + BORDER;
        }
        left += rect.width + gap;
        panel->rect =
            (CopRect){round(rect.x), round(rect.y), round(rect.width), round(rect.height)};
    }
    return height;
}

static void mark_runs(CopChart *chart, const CopMatrix *matrix)
{
    const CopTextColumn *runs =
        cop_names_get_annotation(cop_matrix_get_names(matrix, COP_AXIS_COLUMNS), 0);
    if (!runs || !g_str_equal(runs->heading, "run"))
        return;
    for (gint64 i = 1; i < cop_matrix_get_columns(matrix); i++)
        if (!g_str_equal(runs->values[i], runs->values[i - 1]))
            cop_chart_add_rule(chart, COP_CHART_X, (double)i + 0.5, NULL);
}

static void draw_courses(const CopSlices *slices, CopDisplayList *list, CopRect room)
{
    const CopMatrix *matrix = cop_result_get_matrix(slices->brain->result);
    const gint64 row = cop_slices_get_row(slices), scans = cop_matrix_get_columns(matrix);
    const CopCluster *parcel = cop_slices_get_parcel(slices);
    if (row < 0) {
        cop_display_list_add_text(list, "No time course outside the mask",
                                  (CopPoint){room.x + room.width / 2, room.y + room.height / 2},
                                  (CopTextStyle){COP_AXIS_FONT, list->theme.dim_text,
                                                 COP_ALIGN_CENTRE, FALSE, room.width});
        return;
    }
    g_autoptr(CopChart) chart = cop_chart_new("Time course", "Volume", NULL);
    g_autoptr(GArray) palette = g_array_new(FALSE, FALSE, sizeof(CopColour));
    chart->axes[COP_CHART_X].is_integer = TRUE;
    CopSeries *voxel = cop_chart_add_series(
        chart, COP_SERIES_LINE, "Voxel", (CopInk){parcel ? COP_INK_DIM : COP_INK_ACCENT, 0}, scans);
    voxel->is_thin = parcel != NULL;
    cop_matrix_read_row(matrix, row, voxel->y);
    if (parcel) {
        g_autofree char *name =
            parcel->label > 0 ? g_strdup_printf("Mean of parcel %" G_GINT64_FORMAT, parcel->label)
                              : g_strdup("Mean of the noise");
        CopSeries *mean =
            cop_chart_add_series(chart, COP_SERIES_LINE, name, (CopInk){COP_INK_CLUSTER, 1}, scans);
        cop_brain_average(slices->brain, parcel->first, parcel->size, mean->y);
        g_array_append_vals(palette, ((CopColour[]){0, parcel->colour}), 2);
    }
    mark_runs(chart, matrix);
    cop_chart_draw(chart, list, room, palette);
}

static void draw_tree(CopSlices *slices, CopDisplayList *list, CopRect room)
{
    g_autofree char *count = cop_describe_count(cop_slices_count_parcels(slices));
    g_autofree char *title =
        slices->cut ? g_strdup_printf("%s parcels", count) : g_strdup("Not cut");
    cop_display_list_add_text(
        list, title, (CopPoint){room.x, room.y + 8},
        (CopTextStyle){COP_TITLE_FONT, list->theme.text, COP_ALIGN_START, FALSE, room.width});
    cop_display_list_add_text(
        list, "Square root of height", (CopPoint){room.x, room.y + 24},
        (CopTextStyle){COP_TICK_FONT, list->theme.dim_text, COP_ALIGN_START, FALSE, room.width});
    slices->tree =
        (CopRect){room.x, room.y + HEADING_HEIGHT, room.width, room.height - HEADING_HEIGHT};
    cop_slices_draw_tree(slices, list);
}

static void draw_caption(const CopSlices *slices, CopDisplayList *list, CopRect room)
{
    g_autofree char *place = cop_slices_describe(slices);
    g_autofree char *caption = g_strconcat(
        place,
        cop_space_is_placed(&slices->brain->volume->space) ? "" : " · left and right are unknown",
        NULL);
    cop_display_list_add_text(
        list, caption, (CopPoint){room.x + room.width / 2, room.y + room.height / 2},
        (CopTextStyle){{12, FALSE}, list->theme.text, COP_ALIGN_CENTRE, FALSE, room.width});
}

void cop_slices_draw(CopSlices *slices, CopDisplayList *list)
{
    const CopRect room = cop_display_list_get_room(list);
    const gboolean has_courses =
        cop_matrix_get_columns(cop_result_get_matrix(slices->brain->result)) > 1;
    const gboolean has_tree = slices->brain->dendrogram != NULL;
    const gboolean has_lower =
        (has_courses || has_tree) && room.height > 2 * LEAST_LOWER_HEIGHT && room.width > 200;
    double lower =
        has_lower ? CLAMP(LOWER_SHARE * room.height, LEAST_LOWER_HEIGHT, MOST_LOWER_HEIGHT) : 0;

    /* The lower part takes what the panels cannot use, up to a point. */
    CopRect stage = {room.x, room.y, room.width, room.height - lower - CAPTION_HEIGHT};
    if (has_lower)
        lower = fmin(lower + stage.height - place_panels(slices, stage, FALSE), 1.25 * lower);
    stage.height = round(room.height - lower - CAPTION_HEIGHT);
    place_panels(slices, stage, TRUE);
    cop_display_list_add_box(list, stage, 6, 0x000000);
    for (int i = 0; i < 3; i++)
        cop_panel_draw(&slices->panels[i], slices, list);
    draw_caption(slices, list,
                 (CopRect){room.x, room.y + stage.height, room.width, CAPTION_HEIGHT});

    CopRect rest = {room.x, room.y + room.height - lower + 4, room.width, lower - 4};
    slices->tree = (CopRect){0};
    if (has_lower && has_tree) {
        const double width = has_courses ? round(TREE_SHARE * rest.width) : rest.width;
        draw_tree(slices, list, (CopRect){rest.x, rest.y, width, rest.height});
        rest.x += width + GAP;
        rest.width -= width + GAP;
    }
    if (has_lower && has_courses)
        draw_courses(slices, list, rest);
}

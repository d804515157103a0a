#include "ui/scene/measure.h"

#include "app/session/describe.h"

#define MIN_LEGEND_WIDTH 72
#define MAX_TEXT_WIDTH 150
#define MAX_NAME_WIDTH 300
#define MEASURED_NAMES 400

/* Measures an even sample of `positions`, or of all `count` if that is NULL. */
static double measure_names(const CopHeatmap *heatmap, CopAxis axis, const gint64 *positions,
                            gint64 count)
{
    gint64 measured = MIN(count, MEASURED_NAMES);
    double widest = 0;
    for (gint64 i = 0; i < measured; i++) {
        gint64 nth = (i + 1) * count / measured - 1;
        g_autofree char *name =
            cop_heatmap_dup_name(heatmap, axis, positions ? positions[nth] : nth);
        widest = fmax(widest, cop_text_measure(name, COP_LABEL_FONT));
    }
    return count > 0 ? MIN(ceil(widest) + 2, MAX_NAME_WIDTH) : 0;
}

double cop_measure_names(const CopHeatmap *heatmap, CopAxis axis, const GArray *positions)
{
    return measure_names(heatmap, axis, (const gint64 *)positions->data, positions->len);
}

char *cop_format_bar_label(const char *sign, double value)
{
    g_autofree char *number = cop_format_number(value, 4);
    return g_strconcat(sign, number, NULL);
}

static double measure_bar(const CopScale *scale)
{
    g_autofree char *low = cop_format_bar_label("≤ ", scale->low);
    g_autofree char *high = cop_format_bar_label("≥ ", scale->high);
    return COP_SWATCH_SIZE + COP_LABEL_GAP +
           fmax(cop_text_measure(low, COP_LABEL_FONT), cop_text_measure(high, COP_LABEL_FONT));
}

static double measure_key(const CopTrack *track)
{
    double widest = track->n_categories == 0 ? measure_bar(&track->scale) : 0;
    for (guint code = 0; code < track->n_categories; code++)
        widest = fmax(widest, COP_SWATCH_SIZE + COP_LABEL_GAP +
                                  cop_text_measure(track->categories[code], COP_LABEL_FONT));
    return widest;
}

CopTextWidths cop_measure_heatmap(const CopHeatmap *heatmap)
{
    CopTextWidths widths = {0};
    double legend = fmax(measure_bar(&heatmap->scale),
                         cop_text_measure(heatmap->value_title, COP_HEADING_FONT));
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        const CopHeatmapAxis *side = &heatmap->axes[axis];
        widths.names[axis] = measure_names(heatmap, axis, NULL, side->length);
        for (guint i = 0; i < side->n_tracks; i++) {
            double heading = ceil(cop_text_measure(side->tracks[i]->heading, COP_HEADING_FONT));
            widths.headings[axis] = fmax(widths.headings[axis], MIN(heading, MAX_TEXT_WIDTH));
            legend = fmax(legend, fmax(heading, measure_key(side->tracks[i])));
        }
    }
    widths.legend = CLAMP(ceil(legend) + 1, MIN_LEGEND_WIDTH, MAX_TEXT_WIDTH);
    return widths;
}

char *cop_groups_dup_title(const CopGroups *groups, guint group)
{
    if (groups->titles[group])
        return g_strdup(groups->titles[group]);
    return cop_describe_label(groups->labels[group]);
}

void cop_measure_titles(CopTextWidths *widths, CopAxis axis, const CopGroups *groups,
                        gboolean follow_cut)
{
    double widest = follow_cut ? ceil(cop_text_measure("Cluster 00", COP_HEADING_FONT)) + 1 : 0;
    double level = 0;
    for (guint group = 0; group < groups->count && !follow_cut; group++) {
        g_autofree char *title = cop_groups_dup_title(groups, group);
        double width = ceil(cop_text_measure(title, COP_HEADING_FONT)) + 1;
        double share = (double)(groups->starts[group + 1] - groups->starts[group]) /
                       (double)groups->starts[groups->count];
        widest = fmax(widest, width);
        level = fmax(level, width / share);
    }
    widths->titles[axis] = MIN(widest, MAX_TEXT_WIDTH);
    if (axis == COP_AXIS_COLUMNS)
        widths->level_titles = level;
}

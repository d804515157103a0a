/* What the options put beside a heatmap: names, labels, and tracks with their colours. */
#include "ui/scene/heatmap-steps.h"

#include "app/session/search.h"
#include "core/memory.h"

#define MAX_UNASKED_TRACKS 4

gboolean cop_heatmap_choose_names(CopHeatmap *heatmap, CopAxis axis, GError **error)
{
    const char *option = cop_axis_option_name(COP_OPTION_NAME, axis);
    const char *heading = cop_heatmap_option(heatmap->options, option);
    heatmap->axes[axis].names =
        heading ? cop_annotation_find(heatmap->matrix, axis, heading)
                : cop_names_get_names(cop_matrix_get_names(heatmap->matrix, axis));
    return !heading || heatmap->axes[axis].names ||
           cop_annotation_refuse(heatmap->matrix, axis, option, heading, NULL, error);
}

gboolean cop_heatmap_find_labelled(CopHeatmap *heatmap, CopAxis axis, GError **error)
{
    const char *option = cop_axis_option_name(COP_OPTION_LABEL, axis);
    g_auto(GStrv) terms = cop_list_split(cop_heatmap_option(heatmap->options, option));
    if (!terms[0])
        return TRUE;
    g_autoptr(CopSearch) search = cop_search_terms(heatmap->matrix, axis, (const char **)terms);
    if (search->missing->len > 0) {
        g_autofree char *missing = cop_search_list_missing(search, 10);
        return cop_fail(error, COP_ERROR_USAGE, "--%s holds what no %s is called: %s", option,
                        axis == COP_AXIS_ROWS ? "row" : "column", missing);
    }
    CopHeatmapAxis *side = &heatmap->axes[axis];
    side->labelled = cop_index_set_map(search->found[axis], side->positions);
    return TRUE;
}

static gboolean add_track(CopHeatmapAxis *side, const CopTextColumn *annotation,
                          const CopAnnotationSummary *summary, guint *next_colour, GError **error)
{
    CopTrack *track =
        cop_track_new(annotation, summary, side->order, side->length, *next_colour, error);
    if (!track)
        return FALSE;
    side->tracks[side->n_tracks++] = track;
    *next_colour += cop_track_count_colours(track);
    return TRUE;
}

static gboolean add_informative_tracks(CopHeatmap *heatmap, CopAxis axis, guint *next_colour,
                                       GError **error)
{
    CopHeatmapAxis *side = &heatmap->axes[axis];
    const CopNames *names = cop_matrix_get_names(heatmap->matrix, axis);
    for (guint i = 0; i < cop_names_count_annotations(names) && side->n_tracks < MAX_UNASKED_TRACKS;
         i++) {
        const CopTextColumn *annotation = cop_names_get_annotation(names, i);
        if (side->summaries[i].is_informative &&
            !add_track(side, annotation, &side->summaries[i], next_colour, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_listed_tracks(CopHeatmap *heatmap, CopAxis axis, guint *next_colour,
                                  GError **error)
{
    CopHeatmapAxis *side = &heatmap->axes[axis];
    const char *option = cop_axis_option_name(COP_OPTION_TRACKS, axis);
    g_auto(GStrv) headings = cop_list_split(cop_heatmap_option(heatmap->options, option));
    if (g_strv_length(headings) > COP_MAX_TRACKS)
        return cop_fail(error, COP_ERROR_USAGE, "--%s takes at most %d annotations", option,
                        COP_MAX_TRACKS);
    for (char **heading = headings; *heading; heading++) {
        const CopTextColumn *annotation = cop_annotation_find(heatmap->matrix, axis, *heading);
        if (!annotation && g_str_equal(*heading, "none"))
            continue;
        if (!annotation)
            return cop_annotation_refuse(heatmap->matrix, axis, option, *heading, "none", error);
        CopAnnotationSummary summary = cop_annotation_summarise(annotation, side->length);
        if (summary.kind == COP_ANNOTATION_TEXT)
            return cop_fail(error, COP_ERROR_USAGE,
                            "--%s cannot hold \"%s\": a track needs numbers, or from 1 to %d "
                            "different texts",
                            option, *heading, COP_MAX_CATEGORIES);
        if (!add_track(side, annotation, &summary, next_colour, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean recolour(CopHeatmap *heatmap, const char *key, CopColour colour)
{
    gboolean is_used = FALSE;
    for (CopHeatmapAxis *side = heatmap->axes; side < heatmap->axes + COP_N_AXES; side++) {
        for (CopTrack **track = side->tracks; track < side->tracks + side->n_tracks; track++) {
            for (guint i = 0; i < cop_track_count_colours(*track); i++) {
                g_autofree char *own = cop_track_dup_colour_key(*track, i);
                if (g_str_equal(own, key)) {
                    cop_track_set_colour(*track, i, colour);
                    is_used = TRUE;
                }
            }
        }
    }
    return is_used;
}

static gboolean is_drawn(const CopHeatmapAxis *side, const char *heading)
{
    for (guint i = 0; i < side->n_tracks; i++)
        if (side->tracks[i]->heading == heading)
            return TRUE;
    return FALSE;
}

/* A track that is switched off keeps its colours for when it comes back. */
static gboolean is_of_hidden_track(const CopHeatmap *heatmap, const char *key)
{
    for (CopAxis axis = 0; axis < COP_N_AXES; axis++) {
        const CopNames *names = cop_matrix_get_names(heatmap->matrix, axis);
        for (guint i = 0; i < cop_names_count_annotations(names); i++) {
            const char *heading = cop_names_get_annotation(names, i)->heading;
            if (g_str_has_prefix(key, heading) && strchr(":", key[strlen(heading)]) &&
                !is_drawn(&heatmap->axes[axis], heading))
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean apply_colours(CopHeatmap *heatmap, GError **error)
{
    g_auto(GStrv) items = cop_list_split(cop_heatmap_option(heatmap->options, "track-colors"));
    for (char **item = items; *item; item++) {
        char *sign = strrchr(*item, '=');
        CopColour colour;
        if (!sign || !cop_colour_parse(sign + 1, &colour))
            return cop_fail(error, COP_ERROR_USAGE,
                            "--track-colors cannot hold \"%s\": write it as class:AML=#d55e00",
                            *item);
        *sign = '\0';
        if (!recolour(heatmap, *item, colour) && !is_of_hidden_track(heatmap, *item))
            return cop_fail(error, COP_ERROR_USAGE,
                            "--track-colors cannot hold \"%s\": it is no ANNOTATION:VALUE, and no "
                            "annotation of numbers",
                            *item);
    }
    return TRUE;
}

static gboolean summarise(CopHeatmap *heatmap, CopAxis axis, GError **error)
{
    CopHeatmapAxis *side = &heatmap->axes[axis];
    const CopNames *names = cop_matrix_get_names(heatmap->matrix, axis);
    side->summaries = cop_new(CopAnnotationSummary, cop_names_count_annotations(names) + 1, error);
    for (guint i = 0; side->summaries && i < cop_names_count_annotations(names); i++)
        side->summaries[i] =
            cop_annotation_summarise(cop_names_get_annotation(names, i), side->length);
    return side->summaries != NULL;
}

gboolean cop_heatmap_add_tracks(CopHeatmap *heatmap, GError **error)
{
    const CopAxis axes[] = {COP_AXIS_COLUMNS, COP_AXIS_ROWS};
    guint next_colour = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(axes); i++) {
        if (cop_heatmap_get_subject(heatmap, axes[i]) != axes[i])
            continue;
        gboolean is_listed = cop_axis_option(heatmap->options, COP_OPTION_TRACKS, axes[i]) != NULL;
        if (!summarise(heatmap, axes[i], error) ||
            !(is_listed ? add_listed_tracks : add_informative_tracks)(heatmap, axes[i],
                                                                      &next_colour, error))
            return FALSE;
    }
    return apply_colours(heatmap, error);
}

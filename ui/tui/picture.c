#include "ui/tui/picture.h"

#include "app/session/charts.h"
#include "app/session/search.h"
#include "core/memory.h"
#include "core/result.h"
#include "data/matrix.h"
#include "ui/scene/palette.h"
#include "ui/tui/work.h"

typedef struct {
    gboolean is_known;
    gint64 chosen_cut; /* of the entry, when the rest was made */
    CopCut *cut;
    CopResult *result; /* holds the labels; NULL until they are wanted */
    GArray *palette;
    TuiClusters clusters;
} Side;

/* One for each entry, never shown. */
typedef struct {
    TuiPane pane;
    TuiWork work;
    Side sides[COP_N_AXES];
} Picture;

static void clear_side(Side *side)
{
    g_free(side->cut);
    g_clear_pointer(&side->result, cop_result_unref);
    g_free(side->clusters.members);
    g_free(side->clusters.starts);
    g_clear_pointer(&side->palette, g_array_unref);
    *side = (Side){0};
}

static void clear(TuiPane *pane)
{
    Picture *self = (Picture *)pane;
    tui_work_clear(&self->work);
    clear_side(&self->sides[COP_AXIS_ROWS]);
    clear_side(&self->sides[COP_AXIS_COLUMNS]);
}

static Picture *get_picture(TuiPane *screen)
{
    static const TuiPaneClass class = {.size = sizeof(Picture), .clear = clear};
    return (Picture *)tui_app_get_pane(screen->app, &class, screen->entry);
}

static gpointer build(gpointer result, GCancellable *cancellable, GError **error)
{
    return cop_heatmap_new(result, cancellable, error);
}

const CopHeatmap *tui_picture_get(TuiPane *screen, TuiRect area)
{
    static const TuiWorkClass class = {build, (GDestroyNotify)cop_result_unref,
                                       (GDestroyNotify)cop_heatmap_free};
    Picture *self = get_picture(screen);
    if (!self->work.class)
        tui_work_start(&self->work, &class, &self->pane,
                       cop_result_ref(cop_entry_get_result(screen->entry)));
    return tui_work_get(&self->work, area, "Drawing…");
}

static Side *get_side(Picture *self, CopAxis axis)
{
    const CopHeatmap *heatmap = self->work.value;
    const CopHeatmapAxis *line = &heatmap->axes[axis];
    Side *side = &self->sides[axis];
    gint64 k = cop_entry_get_cut(self->pane.entry, axis);
    if (side->is_known && side->chosen_cut == k)
        return side;
    clear_side(side);
    side->is_known = TRUE;
    side->chosen_cut = k;
    if (line->dendrogram)
        side->cut = cop_cut_new(line->dendrogram, cop_heatmap_count_clusters(heatmap, axis, k));
    return side;
}

const CopCut *tui_picture_get_cut(TuiPane *screen, CopAxis axis)
{
    return get_side(get_picture(screen), axis)->cut;
}

static gboolean gather_members(TuiClusters *clusters, const CopHeatmapAxis *line)
{
    clusters->members = cop_new(gint64, line->length, NULL);
    clusters->starts = cop_new(gint64, clusters->count + 3, NULL);
    if (!clusters->members || !clusters->starts)
        return FALSE;
    for (gint64 i = 0; i < line->length; i++)
        clusters->starts[clusters->labels[i] + 2]++;
    for (gint64 label = 0; label <= clusters->count; label++)
        clusters->starts[label + 2] += clusters->starts[label + 1];
    for (gint64 i = 0; i < line->length; i++)
        clusters->members[clusters->starts[clusters->labels[line->order[i]] + 1]++] =
            line->order[i];
    return TRUE;
}

const TuiClusters *tui_picture_get_clusters(TuiPane *screen, CopAxis axis)
{
    Picture *self = get_picture(screen);
    const CopHeatmap *heatmap = self->work.value;
    Side *side = get_side(self, axis);
    if (!side->result && (side->result = cop_entry_dup_result(screen->entry, NULL))) {
        side->clusters.labels = cop_result_get_labels(side->result, axis);
        side->clusters.count = cop_count_clusters(side->result, axis);
        side->palette =
            side->clusters.labels ? cop_cluster_palette(side->result, axis, NULL) : NULL;
        if (side->palette && gather_members(&side->clusters, &heatmap->axes[axis]))
            side->clusters.colours = &g_array_index(side->palette, CopColour, 0);
        else
            side->clusters.labels = NULL;
    }
    return side->clusters.labels ? &side->clusters : NULL;
}

gboolean tui_entry_has_tree(CopEntry *entry, CopAxis axis)
{
    CopTree tree;
    return cop_result_get_tree(cop_entry_get_result(entry), axis, &tree);
}

char *tui_dup_name(const CopMatrix *matrix, CopAxis axis, gint64 index)
{
    const char *name = cop_matrix_get_name(matrix, axis, index);
    return name ? g_strdup(name) : g_strdup_printf("%" G_GINT64_FORMAT, index + 1);
}

void tui_write_name(TuiRect *line, TuiStyle style, const CopMatrix *matrix, CopAxis axis,
                    gint64 index)
{
    const CopNames *names = cop_matrix_get_names(matrix, axis);
    g_autofree char *name = tui_dup_name(matrix, axis, index);
    tui_write(line, style, name);
    for (guint i = 0; i < cop_names_count_annotations(names) && line->width > 4; i++) {
        const char *value = cop_names_get_annotation(names, i)->values[index];
        if (*value)
            tui_printf(line, (TuiStyle){.dim = !style.reverse, .reverse = style.reverse}, " %s",
                       value);
    }
}

char *tui_describe_size(CopAxis axis, gint64 count)
{
    return axis == COP_AXIS_ROWS ? cop_describe_extent(count, 0) : cop_describe_extent(0, count);
}

char *tui_describe_label(gint64 label)
{
    return label > 0 ? g_strdup_printf("cluster %" G_GINT64_FORMAT, label) : g_strdup("Noise");
}

#include "ui/gtk/views/heatmap-menu.h"

#include "ui/scene/edits.h"
#include "ui/scene/navigation.h"

#define MAX_NAME_CHARACTERS 28

static GMenu *add_section(GMenu *menu)
{
    g_autoptr(GMenu) section = g_menu_new();
    g_menu_append_section(menu, NULL, G_MENU_MODEL(section));
    return section;
}

/* `name`, which may be NULL, follows the label in quotes. `key` may be NULL. */
static void add_item(GMenu *section, const char *label, const char *name, const char *action,
                     GVariant *target, const char *key)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (name) {
        g_autofree char *printable = cop_text_make_printable(name, MAX_NAME_CHARACTERS);
        g_string_printf(text, " “%s”", printable);
        g_string_replace(text, "_", "__", 0);
    }
    g_autoptr(GMenuItem) item = g_menu_item_new(g_string_prepend(text, label)->str, NULL);
    g_menu_item_set_action_and_target_value(item, action, target);
    if (key)
        g_menu_item_set_attribute(item, "accel", "s", key);
    g_menu_append_item(section, item);
}

static void add_option(GMenu *section, const char *label, const char *name, CopAxisOption option,
                       CopAxis axis, const char *value)
{
    add_item(section, label, name, "win.set-appearance",
             g_variant_new("(ss)", cop_axis_option_name(option, axis), value), NULL);
}

static void add_selection(GMenu *menu, const CopScene *scene)
{
    CopAxis axis = scene->marks[COP_AXIS_ROWS].runs->len > 0 ? COP_AXIS_ROWS : COP_AXIS_COLUMNS;
    GMenu *section = add_section(menu);
    add_item(section, "_Zoom to Selection", NULL, "win.zoom-to-selection", NULL, "z");
    if (cop_scene_can_flip(scene, COP_AXIS_ROWS) || cop_scene_can_flip(scene, COP_AXIS_COLUMNS))
        add_item(section, "_Flip Branch", NULL, "win.flip", NULL, "f");
    add_item(section, cop_scene_is_selection_labelled(scene, axis) ? "Remove _Labels" : "_Label",
             NULL, "win.label", NULL, "l");
    add_item(section, "Cluster _Again on Its Own", NULL, "win.cluster-selection", NULL,
             "<Control>r");
    section = add_section(menu);
    add_item(section, "_Copy Names", NULL, "win.copy-names", NULL, "<Control>c");
    add_item(section, "Copy with _Values", NULL, "win.copy-values", NULL, "<Control><Shift>c");
    add_item(section, "_Export Selection…", NULL, "win.export-selection", NULL,
             "<Control><Shift>e");
}

static void add_track(GMenu *section, const CopScene *scene, const CopHit *hit)
{
    const CopTrack *track = hit->track;
    add_option(section, "_Sort by", track->heading, COP_OPTION_SORT, hit->axis, track->heading);
    if (track->n_categories > 0)
        add_option(section, "S_plit by", track->heading, COP_OPTION_SPLIT, hit->axis,
                   track->heading);
    if (track->n_categories > 0 && hit->code == COP_NO_CATEGORY)
        return;
    guint index = track->n_categories > 0 ? hit->code : 0;
    g_autofree char *key = cop_track_dup_colour_key(track, index);
    add_item(section, "Change the Colou_r of",
             track->n_categories > 0 ? track->categories[index] : track->heading,
             "win.choose-track-colour",
             g_variant_new("(su)", key, cop_track_get_colour(track, index)), NULL);
}

/* Sorts the other axis by one row or column, from its greatest value. */
static void add_sort_by_line(GMenu *section, const CopScene *scene, CopAxis axis, gint64 position)
{
    const CopHeatmap *heatmap = scene->heatmap;
    const char *own =
        cop_matrix_get_name(heatmap->matrix, axis, heatmap->axes[axis].order[position]);
    g_autofree char *shown = cop_heatmap_dup_name(heatmap, axis, position);
    g_autofree char *key = g_strconcat(own ? own : shown, COP_DESCENDING_SUFFIX, NULL);
    add_option(section, axis == COP_AXIS_ROWS ? "Sort Columns by" : "Sort Rows by", shown,
               COP_OPTION_SORT, cop_axis_other(axis), key);
}

static void add_hit(GMenu *section, const CopScene *scene, const CopHit *hit, CopPoint point)
{
    const CopHeatmapAxis *side = &scene->heatmap->axes[hit->axis];
    if (hit->kind == COP_HIT_TREE) {
        double height =
            cop_scene_point_to_height(scene, hit->axis, cop_point_across(point, hit->axis));
        gint64 k =
            MIN(cop_dendrogram_count_clusters(side->dendrogram, height), COP_MAX_MOVED_CLUSTERS);
        add_item(section, "Cut _Here", NULL, "win.cut-into", g_variant_new("(ix)", hit->axis, k),
                 NULL);
    }
    gboolean is_on_clusters =
        hit->kind == COP_HIT_TREE || hit->kind == COP_HIT_CUT_LINE || hit->kind == COP_HIT_CLUSTER;
    if (is_on_clusters && !side->is_split_by_cut && scene->cuts[hit->axis]->count > 1)
        add_option(section, "S_plit by Cluster", NULL, COP_OPTION_SPLIT,
                   cop_heatmap_get_subject(scene->heatmap, hit->axis), "cluster");
    if (hit->track)
        add_track(section, scene, hit);
    for (CopAxis axis = 0; axis < COP_N_AXES && !scene->heatmap->is_of_distances; axis++)
        if ((hit->kind == COP_HIT_CELL || hit->kind == COP_HIT_NAME) && hit->positions[axis] >= 0)
            add_sort_by_line(section, scene, axis, hit->positions[axis]);
}

static void add_ways_back(GMenu *section, const CopScene *scene)
{
    static const char *const unsort[] = {"Unsort Rows", "Unsort Columns"};
    static const char *const unsplit[] = {"Unsplit Rows", "Unsplit Columns"};
    const CopAxis last = cop_heatmap_get_subject(scene->heatmap, COP_AXIS_COLUMNS);
    for (CopAxis axis = 0; axis < COP_N_AXES && axis <= last; axis++) {
        if (cop_axis_option(scene->heatmap->options, COP_OPTION_SORT, axis))
            add_option(section, unsort[axis], NULL, COP_OPTION_SORT, axis, "");
        if (scene->request.groups[axis].count > 0)
            add_option(section, unsplit[axis], NULL, COP_OPTION_SPLIT, axis,
                       scene->heatmap->axes[axis].clusters ? "none" : "");
    }
    if (cop_scene_is_zoomed(scene, COP_AXIS_ROWS) || cop_scene_is_zoomed(scene, COP_AXIS_COLUMNS))
        add_item(section, "Sho_w All", NULL, "win.show-all", NULL, "0");
    add_item(section, "Colours and Loo_k", NULL, "win.show-appearance", NULL, NULL);
}

GMenuModel *cop_heatmap_menu_new(const CopScene *scene, const CopHit *hit, CopPoint point)
{
    GMenu *menu = g_menu_new();
    if (scene->marks[COP_AXIS_ROWS].runs->len + scene->marks[COP_AXIS_COLUMNS].runs->len > 0)
        add_selection(menu, scene);
    add_hit(add_section(menu), scene, hit, point);
    add_ways_back(add_section(menu), scene);
    return G_MENU_MODEL(menu);
}

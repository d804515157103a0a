#include "ui/gtk/views/heatmap-actions.h"

#include "app/session/appearance.h"

#include "ui/gtk/actions.h"
#include "ui/gtk/views/heatmap-menu.h"
#include "ui/gtk/views/toast.h"
#include "ui/gtk/views/track-colours.h"
#include "ui/scene/edits.h"
#include "ui/scene/navigation.h"
#include "ui/scene/picking.h"

#define ZOOM_STEP 2.0

static CopPoint middle_of(const CopScene *scene)
{
    CopRect cells = scene->layout.cells;
    return (CopPoint){cells.x + cells.width / 2, cells.y + cells.height / 2};
}

static CopSelection *selection_of(CopHeatmapView *view)
{
    return cop_selection_of(cop_heatmap_view_get_entry(view));
}

static void glide(CopHeatmapView *view, void (*move)(CopScene *scene))
{
    move(cop_heatmap_view_begin_glide(view));
    cop_heatmap_view_end_glide(view);
}

static void on_zoom(GSimpleAction *action, GVariant *unused, gpointer view)
{
    gboolean is_in = g_str_equal(g_action_get_name(G_ACTION(action)), "zoom-in");
    CopScene *scene = cop_heatmap_view_begin_glide(view);
    cop_scene_zoom(scene, is_in ? ZOOM_STEP : 1 / ZOOM_STEP, middle_of(scene));
    cop_heatmap_view_end_glide(view);
}

static void on_show_all(GSimpleAction *action, GVariant *unused, gpointer view)
{
    glide(view, cop_scene_show_all);
}

static void on_zoom_to_selection(GSimpleAction *action, GVariant *unused, gpointer view)
{
    glide(view, cop_scene_show_selection);
}

static void on_show_next(GSimpleAction *action, GVariant *step, gpointer view)
{
    cop_scene_show_next_run(cop_heatmap_view_begin_glide(view), g_variant_get_int32(step));
    cop_heatmap_view_end_glide(view);
}

static void on_pan(GSimpleAction *action, GVariant *views, gpointer view)
{
    CopScene *scene = cop_heatmap_view_begin_glide(view);
    double right, down;
    g_variant_get(views, "(dd)", &right, &down);
    CopRect cells = scene->layout.cells;
    cop_scene_pan(scene, (CopPoint){-right * cells.width, -down * cells.height});
    cop_heatmap_view_end_glide(view);
}

static void on_cut_into(GSimpleAction *action, GVariant *cut, gpointer view)
{
    int axis;
    gint64 k;
    g_variant_get(cut, "(ix)", &axis, &k);
    const CopHeatmapAxis *side = &cop_heatmap_view_get_scene(view)->heatmap->axes[axis != 0];
    if (side->dendrogram)
        g_signal_emit_by_name(view, "cut-changed", axis != 0, CLAMP(k, 1, side->length));
}

static void on_select_next(GSimpleAction *action, GVariant *move, gpointer view)
{
    int axis, step;
    g_variant_get(move, "(ii)", &axis, &step);
    cop_pick_next(selection_of(view), cop_heatmap_view_get_scene(view),
                  axis ? COP_AXIS_COLUMNS : COP_AXIS_ROWS, step);
    glide(view, cop_scene_reveal_selection);
}

static void on_select_parent(GSimpleAction *action, GVariant *unused, gpointer view)
{
    cop_pick_parent(selection_of(view), cop_heatmap_view_get_scene(view));
    glide(view, cop_scene_reveal_selection);
}

static void on_select_all(GSimpleAction *action, GVariant *unused, gpointer view)
{
    const CopScene *scene = cop_heatmap_view_get_scene(view);
    g_autoptr(CopIndexSet) rows =
        cop_scene_collect_span(scene, COP_AXIS_ROWS, 0, scene->heatmap->axes[COP_AXIS_ROWS].length);
    cop_selection_set_both(selection_of(view), rows, NULL);
}

static void on_flip(GSimpleAction *action, GVariant *unused, gpointer view)
{
    const CopScene *scene = cop_heatmap_view_get_scene(view);
    CopAppearance *appearance = cop_appearance_of(cop_heatmap_view_get_entry(view));
    CopAxis axis = cop_scene_can_flip(scene, COP_AXIS_ROWS) ? COP_AXIS_ROWS : COP_AXIS_COLUMNS;
    g_autofree char *flips =
        cop_scene_flip_selection(scene, axis, cop_appearance_get_options(appearance));
    cop_appearance_set(appearance, cop_axis_option_name(COP_OPTION_FLIP, axis), flips, NULL);
}

static void on_label(GSimpleAction *action, GVariant *unused, gpointer view)
{
    const CopScene *scene = cop_heatmap_view_get_scene(view);
    CopAxis axis = scene->marks[COP_AXIS_ROWS].runs->len > 0 ? COP_AXIS_ROWS : COP_AXIS_COLUMNS;
    if (cop_index_set_count(scene->marks[axis].selected) > COP_MAX_NEW_LABELS &&
        !cop_scene_is_selection_labelled(scene, axis)) {
        cop_toast(view, "Select at most %d to label, or zoom in to see their names",
                  COP_MAX_NEW_LABELS);
        return;
    }
    g_autofree char *labels = cop_scene_label_selection(scene, axis);
    cop_appearance_set(cop_appearance_of(cop_heatmap_view_get_entry(view)),
                       cop_axis_option_name(COP_OPTION_LABEL, axis), labels, NULL);
}

static void on_set_appearance(GSimpleAction *action, GVariant *option, gpointer view)
{
    const char *name, *value;
    g_variant_get(option, "(&s&s)", &name, &value);
    cop_appearance_set(cop_appearance_of(cop_heatmap_view_get_entry(view)), name, value, NULL);
}

static void on_colour_chosen(GtkDialog *dialog, int response, CopAppearance *appearance)
{
    if (response == GTK_RESPONSE_OK)
        cop_track_colour_take(appearance, g_object_get_data(G_OBJECT(dialog), "key"),
                              GTK_COLOR_CHOOSER(dialog));
}

static void on_choose_colour(GSimpleAction *action, GVariant *target, gpointer view)
{
    char *key;
    CopColour colour;
    g_variant_get(target, "(su)", &key, &colour);
    GtkWidget *dialog =
        gtk_color_chooser_dialog_new("Track Colour", GTK_WINDOW(gtk_widget_get_root(view)));
    g_object_set(dialog, "modal", TRUE, "destroy-with-parent", TRUE, NULL);
    cop_track_colour_show(GTK_COLOR_CHOOSER(dialog), colour);
    g_object_set_data_full(G_OBJECT(dialog), "key", key, g_free);
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_colour_chosen),
                            cop_appearance_of(cop_heatmap_view_get_entry(view)), 0);
    g_signal_connect_after(dialog, "response", G_CALLBACK(gtk_window_destroy), NULL);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void on_show_menu(GSimpleAction *action, GVariant *unused, gpointer view)
{
    const CopScene *scene = cop_heatmap_view_get_scene(view);
    CopPoint corner = {scene->layout.cells.x, scene->layout.cells.y};
    g_autoptr(GMenuModel) menu = cop_heatmap_menu_new(scene, &(CopHit){0}, corner);
    cop_heatmap_view_show_menu(view, menu, corner);
}

static const GActionEntry entries[] = {
    {.name = "zoom-in", .activate = on_zoom},
    {.name = "zoom-out", .activate = on_zoom},
    {.name = "show-all", .activate = on_show_all},
    {.name = "zoom-to-selection", .activate = on_zoom_to_selection},
    {.name = "show-next-selected", .activate = on_show_next, .parameter_type = "i"},
    {.name = "pan", .activate = on_pan, .parameter_type = "(dd)"},           /* in views */
    {.name = "cut-into", .activate = on_cut_into, .parameter_type = "(ix)"}, /* axis, clusters */
    {.name = "select-next", .activate = on_select_next, .parameter_type = "(ii)"}, /* axis, step */
    {.name = "select-parent", .activate = on_select_parent},
    {.name = "select-all", .activate = on_select_all},
    {.name = "flip", .activate = on_flip},
    {.name = "label", .activate = on_label},
    {.name = "set-appearance", .activate = on_set_appearance, .parameter_type = "(ss)"},
    {.name = "choose-track-colour", .activate = on_choose_colour, .parameter_type = "(su)"},
    {.name = "show-heatmap-menu", .activate = on_show_menu},
};

void cop_heatmap_actions_add(GActionMap *actions, CopHeatmapView *view)
{
    g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), view);
    cop_heatmap_actions_update(actions, view);
}

static gboolean suits(const char *name, const CopScene *scene)
{
    static const char *const on_selection[] = {"zoom-to-selection", "show-next-selected",
                                               "select-parent", "label", NULL};
    if (g_strv_contains(on_selection, name))
        return scene->marks[COP_AXIS_ROWS].runs->len + scene->marks[COP_AXIS_COLUMNS].runs->len > 0;
    return !g_str_equal(name, "flip") || cop_scene_can_flip(scene, COP_AXIS_ROWS) ||
           cop_scene_can_flip(scene, COP_AXIS_COLUMNS);
}

void cop_heatmap_actions_update(GActionMap *actions, CopHeatmapView *view)
{
    const CopScene *scene = cop_heatmap_view_get_scene(view);
    for (gsize i = 0; i < G_N_ELEMENTS(entries); i++)
        cop_action_set_enabled(actions, entries[i].name, scene && suits(entries[i].name, scene));
}

#include "ui/gtk/views/track-list.h"

#include "ui/gtk/views/track-colours.h"

#define KEY "track"
#define MAX_HEADINGS 100

typedef struct {
    CopEntry *entry;
    CopAxis axis;
    char *heading;
    GtkSwitch *toggle;
    GtkWidget *colours; /* made when the track first shows */
    gboolean is_updating;
} Track;

char **cop_list_headings(const CopHeatmap *heatmap, CopAxis axis, const char *const *first,
                         gboolean (*suits)(const CopAnnotationSummary *summary))
{
    const CopNames *names = cop_matrix_get_names(heatmap->matrix, axis);
    g_autoptr(GStrvBuilder) headings = g_strv_builder_new();
    for (; first && *first; first++)
        if (!cop_annotation_find(heatmap->matrix, axis, *first))
            g_strv_builder_add(headings, *first);
    for (guint i = 0, count = 0; i < cop_names_count_annotations(names) && count < MAX_HEADINGS;
         i++) {
        const CopTextColumn *annotation = cop_names_get_annotation(names, i);
        gboolean is_reachable =
            *annotation->heading &&
            cop_annotation_find(heatmap->matrix, axis, annotation->heading) == annotation;
        if (is_reachable && (!suits || suits(&heatmap->axes[axis].summaries[i]))) {
            g_strv_builder_add(headings, annotation->heading);
            count++;
        }
    }
    return g_strv_builder_end(headings);
}

static void free_track(gpointer data)
{
    Track *track = data;
    g_object_unref(track->entry);
    g_free(track->heading);
    g_free(track);
}

static const CopHeatmapAxis *get_side(CopEntry *entry, CopAxis axis)
{
    return &cop_live_scene_get(cop_live_scene_of(entry))->heatmap->axes[axis];
}

static void update(GtkListBoxRow *row)
{
    Track *track = g_object_get_data(G_OBJECT(row), KEY);
    if (cop_live_scene_is_building(cop_live_scene_of(track->entry)))
        return;
    const CopHeatmapAxis *side = get_side(track->entry, track->axis);
    const CopTrack *shown = NULL;
    for (guint i = 0; i < side->n_tracks && !shown; i++)
        if (g_str_equal(side->tracks[i]->heading, track->heading))
            shown = side->tracks[i];
    if (shown && !track->colours) {
        track->colours = cop_track_colours_new(cop_appearance_of(track->entry), shown);
        gtk_box_append(GTK_BOX(gtk_list_box_row_get_child(row)), track->colours);
    } else if (shown) {
        cop_track_colours_update(track->colours, shown);
    }
    if (track->colours)
        gtk_widget_set_visible(track->colours, shown != NULL);
    track->is_updating = TRUE;
    gtk_switch_set_active(track->toggle, shown != NULL);
    track->is_updating = FALSE;
}

static void on_toggled(GtkListBoxRow *row)
{
    const Track *track = g_object_get_data(G_OBJECT(row), KEY);
    if (track->is_updating)
        return;
    const CopHeatmapAxis *side = get_side(track->entry, track->axis);
    const char *headings[COP_MAX_TRACKS + 2] = {0};
    guint count = 0;
    for (guint i = 0; i < side->n_tracks; i++)
        if (!g_str_equal(side->tracks[i]->heading, track->heading))
            headings[count++] = side->tracks[i]->heading;
    if (gtk_switch_get_active(track->toggle))
        headings[count++] = track->heading;
    g_autofree char *list = count > 0 ? cop_list_join(headings) : g_strdup("none");
    cop_appearance_set(cop_appearance_of(track->entry),
                       cop_axis_option_name(COP_OPTION_TRACKS, track->axis), list, NULL);
}

static GtkWidget *make_row(CopEntry *entry, CopAxis axis, const char *heading)
{
    g_autofree char *printable = cop_text_make_printable(heading, 60);
    g_autofree char *name = g_strdup_printf("Show the track “%s”", printable);
    Track *track = g_new0(Track, 1);
    *track = (Track){.entry = g_object_ref(entry), .axis = axis, .heading = g_strdup(heading)};
    track->toggle =
        g_object_new(GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, "tooltip-text", name, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(track->toggle), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   name, -1);
    GtkWidget *header = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    gtk_widget_add_css_class(header, "track-header");
    gtk_box_append(GTK_BOX(header),
                   g_object_new(GTK_TYPE_LABEL, "label", printable, "xalign", 0.0f, "hexpand", TRUE,
                                "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 1, NULL));
    gtk_box_append(GTK_BOX(header), GTK_WIDGET(track->toggle));
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_box_append(GTK_BOX(box), header);

    GtkWidget *row = g_object_new(ADW_TYPE_PREFERENCES_ROW, "child", box, "activatable", FALSE,
                                  "focusable", FALSE, NULL);
    g_object_set_data_full(G_OBJECT(row), KEY, track, free_track);
    g_signal_connect_object(track->toggle, "notify::active", G_CALLBACK(on_toggled), row,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(cop_live_scene_of(entry), "built", G_CALLBACK(update), row,
                            G_CONNECT_SWAPPED);
    update(GTK_LIST_BOX_ROW(row));
    return row;
}

static gboolean can_be_track(const CopAnnotationSummary *summary)
{
    return summary->kind != COP_ANNOTATION_TEXT;
}

void cop_track_list_fill(AdwPreferencesGroup *group, CopEntry *entry, CopAxis axis)
{
    const CopHeatmap *heatmap = cop_live_scene_get(cop_live_scene_of(entry))->heatmap;
    g_auto(GStrv) headings = cop_list_headings(heatmap, axis, NULL, can_be_track);
    for (char **heading = headings; *heading; heading++)
        adw_preferences_group_add(group, make_row(entry, axis, *heading));
    gtk_widget_set_visible(GTK_WIDGET(group), headings[0] != NULL);
}

#include "ui/gtk/views/track-colours.h"

#include "ui/scene/text.h"

#define KEY "key"
#define MAX_CHARACTERS 40

void cop_track_colour_show(GtkColorChooser *chooser, CopColour colour)
{
    GdkRGBA rgba = {(float)cop_colour_channel(colour, 0), (float)cop_colour_channel(colour, 1),
                    (float)cop_colour_channel(colour, 2), 1};
    gtk_color_chooser_set_use_alpha(chooser, FALSE);
    gtk_color_chooser_set_rgba(chooser, &rgba);
}

void cop_track_colour_take(CopAppearance *appearance, const char *key, GtkColorChooser *chooser)
{
    GdkRGBA rgba;
    gtk_color_chooser_get_rgba(chooser, &rgba);
    CopColour colour = (CopColour)(lroundf(255 * rgba.red) << 16 | lroundf(255 * rgba.green) << 8 |
                                   lroundf(255 * rgba.blue));
    const char *colours =
        cop_heatmap_option(cop_appearance_get_options(appearance), "track-colors");
    g_autofree char *changed = cop_track_colours_replace(colours, key, colour);
    cop_appearance_set(appearance, "track-colors", changed, NULL);
}

static void on_colour_set(GtkColorChooser *button, CopAppearance *appearance)
{
    cop_track_colour_take(appearance, g_object_get_data(G_OBJECT(button), KEY), button);
}

static GtkWidget *make_chip(CopAppearance *appearance, const CopTrack *track, guint index)
{
    g_autofree char *name = cop_text_make_printable(
        track->n_categories > 0 ? track->categories[index] : "Greatest", MAX_CHARACTERS);
    g_autofree char *title = g_strconcat("Colour of ", name, NULL);
    GtkWidget *button =
        g_object_new(GTK_TYPE_COLOR_BUTTON, "title", title, "tooltip-text", title, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                   -1);
    g_object_set_data_full(G_OBJECT(button), KEY, cop_track_dup_colour_key(track, index), g_free);
    g_signal_connect_object(button, "color-set", G_CALLBACK(on_colour_set), appearance, 0);

    GtkWidget *chip = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    gtk_box_append(GTK_BOX(chip), button);
    gtk_box_append(GTK_BOX(chip), g_object_new(GTK_TYPE_LABEL, "label", name, "ellipsize",
                                               PANGO_ELLIPSIZE_END, "max-width-chars", 10, NULL));
    return g_object_new(GTK_TYPE_FLOW_BOX_CHILD, "child", chip, "focusable", FALSE, NULL);
}

GtkWidget *cop_track_colours_new(CopAppearance *appearance, const CopTrack *track)
{
    GtkWidget *colours = g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE,
                                      "homogeneous", TRUE, "max-children-per-line", 2, NULL);
    gtk_widget_add_css_class(colours, "track-colours");
    for (guint i = 0; i < cop_track_count_colours(track); i++)
        gtk_flow_box_append(GTK_FLOW_BOX(colours), make_chip(appearance, track, i));
    cop_track_colours_update(colours, track);
    return colours;
}

void cop_track_colours_update(GtkWidget *colours, const CopTrack *track)
{
    for (guint i = 0; i < cop_track_count_colours(track); i++) {
        GtkFlowBoxChild *child = gtk_flow_box_get_child_at_index(GTK_FLOW_BOX(colours), (int)i);
        GtkWidget *button = gtk_widget_get_first_child(gtk_flow_box_child_get_child(child));
        cop_track_colour_show(GTK_COLOR_CHOOSER(button), cop_track_get_colour(track, i));
    }
}

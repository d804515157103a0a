/* Editing the colours of annotation tracks. */
#pragma once

#include "app/session/appearance.h"
#include "ui/scene/track.h"
#include <gtk/gtk.h>

void cop_track_colour_show(GtkColorChooser *chooser, CopColour colour);

/* Makes the chooser's colour that of `key`, from cop_track_dup_colour_key(). */
void cop_track_colour_take(CopAppearance *appearance, const char *key, GtkColorChooser *chooser);

/* Returns a widget with a button for each colour of `track`, which it does not keep. */
GtkWidget *cop_track_colours_new(CopAppearance *appearance, const CopTrack *track);

/* Gives those buttons the colours of another track of the same annotation. */
void cop_track_colours_update(GtkWidget *colours, const CopTrack *track);

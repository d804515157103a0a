/* Plays, steps and scrubs through a replay.
 *
 * Signal: "moved", once the replay stands somewhere else. */
#pragma once

#include "ui/scene/pop/replay.h"
#include <gtk/gtk.h>

#define COP_TYPE_TIMELINE (cop_timeline_get_type())
G_DECLARE_FINAL_TYPE(CopTimeline, cop_timeline, COP, TIMELINE, GtkBox)

/* Borrows `replay`, which is of a run that has ended. With NULL it stops and hides. */
void cop_timeline_set_replay(CopTimeline *self, CopReplay *replay);

/* "play"; and "step", "skip" (a phase) and "jump" (to an end), which take 1 or -1. Its buttons look
 * for them under "replay", so insert them in a widget around it. */
GActionGroup *cop_timeline_get_actions(CopTimeline *self);

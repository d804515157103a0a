/* An entry's scene, kept in step with its cuts, selection and appearance. What costs more than a
 * frame is built again on a worker thread, while the earlier scene stays in use. The entry keeps
 * it, so that it comes back at once and as it was left.
 *
 * Signals: "changed" (the scene needs drawing again) and "built" (there is a new scene or a new
 * error, or a build has begun). */
#pragma once

#include "app/session/entry.h"
#include "ui/scene/scene.h"

#define COP_TYPE_LIVE_SCENE (cop_live_scene_get_type())
G_DECLARE_FINAL_TYPE(CopLiveScene, cop_live_scene, COP, LIVE_SCENE, GObject)

/* The entry, which must be done, owns it. It builds nothing until cop_live_scene_start(). */
CopLiveScene *cop_live_scene_of(CopEntry *entry);

/* The same, or else its second scene: that of the distances between its rows. */
CopLiveScene *cop_live_scene_of_kind(CopEntry *entry, gboolean is_of_distances);

/* Builds the first scene, unless it is there or on its way. After a failure it tries again. */
void cop_live_scene_start(CopLiveScene *self);

/* NULL until the first is built. It is good until the next "built". */
CopScene *cop_live_scene_get(CopLiveScene *self);

/* Why the latest build failed, or NULL. There may be a scene all the same, in an earlier look. */
const GError *cop_live_scene_get_error(CopLiveScene *self);
gboolean cop_live_scene_is_building(CopLiveScene *self);

/* While it is held, the selection gets no names, for they would move the cells under a drag. */
void cop_live_scene_hold_layout(CopLiveScene *self, gboolean is_held);

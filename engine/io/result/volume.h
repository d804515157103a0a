/* The group "volume" of an axis whose entries are voxels. */
#pragma once

#include "data/names.h"
#include "io/h5.h"

/* Writes nothing if `names` has no volume. */
gboolean cop_volume_save(hid_t axis, const CopNames *names, GCancellable *cancellable);

/* Gives `names` the volume, if there is one. */
gboolean cop_volume_load(hid_t axis, gint64 length, CopNames *names, GCancellable *cancellable);

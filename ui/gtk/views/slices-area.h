/* Draws slices, and lets the pointer and the keys move their crosshair.
 *
 * Signals: "moved" (the crosshair); "chosen" (first, size: a run of the brain's places, or none);
 * "cut" (k); "dragging" (whether one has begun or ended). */
#pragma once

#include "ui/scene/slices/slices.h"
#include <adwaita.h>

#define COP_TYPE_SLICES_AREA (cop_slices_area_get_type())
G_DECLARE_FINAL_TYPE(CopSlicesArea, cop_slices_area, COP, SLICES_AREA, AdwBin)

/* The slices, which may be NULL, are borrowed until the next call. */
void cop_slices_area_set_slices(CopSlicesArea *self, CopSlices *slices);

/* Call it after changing them. */
void cop_slices_area_invalidate(CopSlicesArea *self);

/* Emits "chosen" for the crosshair's parcel, or without parcels its voxel. */
void cop_slices_area_choose(CopSlicesArea *self);

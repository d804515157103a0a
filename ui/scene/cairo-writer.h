/* Draws a display list with Cairo: for the screen, PNG and PDF. */
#pragma once

#include "ui/scene/display-list.h"
#include <cairo.h>

/* Draws the background and the heatmap's cells: the part that a GPU can take over. */
void cop_cairo_draw_base(cairo_t *cr, const CopDisplayList *list);

/* Draws everything else, over the base. */
void cop_cairo_draw_overlay(cairo_t *cr, const CopDisplayList *list);

/* Returns the visible part of an image with `resolution` pixels to a point. Cells are whole
 * pixels in it, so no viewer's smoothing can blur them. */
cairo_surface_t *cop_cairo_render_image(const CopImage *image, double resolution);

/* Returns a surface that borrows the picture's pixels. */
cairo_surface_t *cop_cairo_wrap_picture(const CopPicture *picture);

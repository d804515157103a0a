/* Writes a display list as SVG. Cairo's own SVG turns text into outlines, which cannot be edited
 * or searched. */
#pragma once

#include "ui/scene/display-list.h"
#include <cairo.h>

/* Appends the document to `svg`. Images are embedded as PNG; it fails only if one cannot be made.
 */
cairo_status_t cop_svg_write(const CopDisplayList *list, GString *svg);

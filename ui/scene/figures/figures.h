/* The rows of the table of figures. */
#pragma once

#include "ui/scene/figure.h"

extern const CopFigure cop_heatmap_figure;

/* The block sizes that `coppice bench` found best, for each kind of processor and precision. */
#pragma once

#include "core/internal.h"

#define COP_LARGEST_BLOCK 8192

typedef struct {
    gint32 rows, columns;
} CopBlocks;

/* Returns $XDG_CONFIG_HOME/coppice/tuning.ini. */
COP_INTERNAL char *cop_tuning_get_path(void);

/* `precision` is "f32" or "f64". Returns FALSE with no error if nothing is saved for it here. */
gboolean cop_tuning_load(const char *precision, CopBlocks *blocks, GError **error);

/* Keeps what is saved for other processors and precisions. */
COP_INTERNAL gboolean cop_tuning_save(const char *precision, CopBlocks blocks, GError **error);

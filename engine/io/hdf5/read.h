/* HDF5 files as input: plain ones, GCTX, 10x, AnnData, Loom, MATLAB 7.3 and Coppice's own. */
#pragma once

#include "io/format.h"

gboolean cop_is_hdf5(const CopSource *source);
CopReader cop_hdf5_read_matrix;

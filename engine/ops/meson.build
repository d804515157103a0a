engine_sources += files('hac.c', 'hac-params.c', 'info.c', 'kmeans.c', 'operations.c')

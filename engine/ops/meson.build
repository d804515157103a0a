engine_sources += files('hac.c', 'info.c', 'kmeans.c', 'operations.c')

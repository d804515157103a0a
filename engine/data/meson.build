engine_sources += files('matrix.c', 'names.c', 'shortlist.c', 'sites.c', 'subset.c', 'tree.c')

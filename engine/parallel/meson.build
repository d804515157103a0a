engine_sources += files('communicator.c')

install_subdir('samples', install_dir: get_option('datadir') / 'coppice')

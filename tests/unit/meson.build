subdir('core')
subdir('io')
subdir('ui')

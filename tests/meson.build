subdir('support')
subdir('unit')
subdir('conformance')

subdir('support')
subdir('unit')
subdir('conformance')
subdir('fuzz')

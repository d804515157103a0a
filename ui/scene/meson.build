scene_dep = dependency('', required: false)

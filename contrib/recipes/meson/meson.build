project('app', 'c', default_options: ['optimization=s'])

executable('app', '../app.c', dependencies: dependency('peepx'))

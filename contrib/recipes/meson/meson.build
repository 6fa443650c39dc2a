project('app', 'c')

executable('app', '../app.c', c_args: '-Oz', dependencies: dependency('peepx'))

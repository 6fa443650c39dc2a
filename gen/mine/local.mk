peepx_gen_SOURCES += gen/commands/mine.cc

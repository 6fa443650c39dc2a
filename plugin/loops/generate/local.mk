peepx_so_SOURCES += \
  plugin/loops/generate/builder.cc \
  plugin/loops/generate/builder.h \
  plugin/loops/generate/frame.cc \
  plugin/loops/generate/frame.h \
  plugin/loops/generate/generate.cc \
  plugin/loops/generate/generate.h \
  plugin/loops/generate/panels.cc \
  plugin/loops/generate/threads.cc \
  plugin/loops/generate/threads.h \
  plugin/loops/generate/tile-values.cc \
  plugin/loops/generate/tile.cc \
  plugin/loops/generate/tile.h

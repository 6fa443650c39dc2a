peepx_so_SOURCES += \
  plugin/loops/generate/buffers.cc \
  plugin/loops/generate/buffers.h \
  plugin/loops/generate/builder.cc \
  plugin/loops/generate/builder.h \
  plugin/loops/generate/commit.cc \
  plugin/loops/generate/commit.h \
  plugin/loops/generate/float-state.cc \
  plugin/loops/generate/float-state.h \
  plugin/loops/generate/frame-sizes.cc \
  plugin/loops/generate/frame-sizes.h \
  plugin/loops/generate/frame.cc \
  plugin/loops/generate/frame.h \
  plugin/loops/generate/generate.cc \
  plugin/loops/generate/generate.h \
  plugin/loops/generate/late.cc \
  plugin/loops/generate/late.h \
  plugin/loops/generate/panels.cc \
  plugin/loops/generate/threads.cc \
  plugin/loops/generate/threads.h \
  plugin/loops/generate/tile-values.cc \
  plugin/loops/generate/tile.cc \
  plugin/loops/generate/tile.h

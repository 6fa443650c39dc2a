reader_sources += \
  gen/emit/md.cc gen/emit/md.h \
  gen/emit/memory_attributes.cc gen/emit/memory_attributes.h \
  gen/emit/peephole.cc gen/emit/peephole.h \
  gen/emit/rtl_constants.cc \
  gen/emit/rtl_text.cc gen/emit/rtl_text.h \
  gen/emit/spelling.h

peepx_gen_SOURCES += gen/commands/upstream.cc

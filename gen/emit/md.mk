reader_sources += \
  gen/emit/md.cc gen/emit/md.h \
  gen/emit/memory_attributes.cc gen/emit/memory_attributes.h \
  gen/emit/peephole.cc gen/emit/peephole.h \
  gen/emit/rtl_constants.cc \
  gen/emit/rtl_ranges.cc \
  gen/emit/rtl_text.cc gen/emit/rtl_text.h \
  gen/emit/spelling.cc gen/emit/spelling.h \
  gen/upstream/description.cc gen/upstream/description.h \
  gen/upstream/md/early.cc gen/upstream/md/early.h \
  gen/upstream/md/folding.cc gen/upstream/md/folding.h \
  gen/upstream/gnu_comments.cc \
  gen/upstream/gnu_layout.cc gen/upstream/gnu_layout.h \
  gen/upstream/pd/match_pd.cc gen/upstream/pd/match_pd.h \
  gen/upstream/md/md_layout.cc gen/upstream/md/md_layout.h \
  gen/upstream/md/narrow_results.cc gen/upstream/md/narrow_results.h \
  gen/upstream/md/offsets.cc gen/upstream/md/offsets.h \
  gen/upstream/md/pattern.cc gen/upstream/md/pattern.h \
  gen/upstream/pd/pd_text.cc gen/upstream/pd/pd_text.h \
  gen/upstream/pd/pd_types.cc gen/upstream/pd/pd_types.h \
  gen/upstream/pd/pd_values.cc \
  gen/upstream/product.h \
  gen/upstream/md/vocabulary.cc gen/upstream/md/vocabulary.h

peepx_gen_SOURCES += \
  gen/commands/upstream.cc \
  gen/upstream/tests/c_function.cc \
  gen/upstream/tests/dejagnu.cc gen/upstream/tests/dejagnu.h \
  gen/upstream/tests/example.cc gen/upstream/tests/example.h \
  gen/upstream/tests/functions.h \
  gen/upstream/tests/rtl_function.cc

libplain_a_SOURCES += \
  plugin/loops/scop/expression.h \
  plugin/loops/scop/isl.h \
  plugin/loops/scop/lexer.cc \
  plugin/loops/scop/lexer.h \
  plugin/loops/scop/operations.def \
  plugin/loops/scop/parse.cc \
  plugin/loops/scop/print.cc \
  plugin/loops/scop/scop.h \
  plugin/loops/scop/text.h \
  plugin/loops/scop/words.h

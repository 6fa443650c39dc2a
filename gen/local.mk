bin_PROGRAMS += peepx-gen

peepx_gen_CPPFLAGS = -I. -I$(srcdir)/gen
peepx_gen_LDADD = -lz3 -lgmpxx -lgmp -lpthread

# What the fuzzer is built from as well.
reader_sources = \
  gen/support/diagnostics.cc gen/support/diagnostics.h \
  gen/support/output.cc gen/support/output.h \
  gen/support/source.cc gen/support/source.h \
  gen/syntax/cxx_text.cc gen/syntax/cxx_text.h \
  gen/syntax/expression_parser.cc gen/syntax/expression_parser.h \
  gen/syntax/input_error.h \
  gen/syntax/lexer.cc gen/syntax/lexer.h \
  gen/syntax/limits.h \
  gen/syntax/parser.cc gen/syntax/parser.h \
  gen/syntax/tree.h \
  gen/check/build.cc gen/check/build.h \
  gen/check/calls.cc \
  gen/check/check.cc gen/check/check.h \
  gen/check/derive.cc gen/check/derive.h \
  gen/check/effects.cc gen/check/effects.h \
  gen/check/expand.cc gen/check/expand.h \
  gen/check/expr.cc gen/check/expr.h \
  gen/check/instance.cc gen/check/instance.h \
  gen/check/operators.cc gen/check/operators.h \
  gen/check/rules.h \
  gen/check/scope.cc gen/check/scope.h \
  gen/check/shape.cc gen/check/shape.h \
  gen/check/typer.cc gen/check/typer.h \
  gen/emit/md.cc gen/emit/md.h \
  gen/emit/peephole.cc gen/emit/peephole.h \
  gen/emit/rtl_text.cc gen/emit/rtl_text.h

peepx_gen_SOURCES = $(reader_sources) \
  gen/main.cc gen/command_line.cc gen/command_line.h \
  gen/policy/policy.h gen/policy/read.cc gen/policy/write.cc

include gen/prove/local.mk
include gen/emit/cxx.mk

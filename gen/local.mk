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
  gen/check/choice_path.cc gen/check/choice_path.h \
  gen/check/derive.cc gen/check/derive.h \
  gen/check/effects.cc gen/check/effects.h \
  gen/check/expand.cc gen/check/expand.h \
  gen/check/expr.cc gen/check/expr.h \
  gen/check/instance.cc gen/check/instance.h \
  gen/check/iterators.cc gen/check/iterators.h \
  gen/check/operations.cc \
  gen/check/operators.cc gen/check/operators.h \
  gen/check/questions.cc \
  gen/check/rules.h \
  gen/check/scope.cc gen/check/scope.h \
  gen/check/shape.cc gen/check/shape.h \
  gen/check/target_conditions.cc gen/check/target_conditions.h \
  gen/check/targets.cc \
  gen/check/typer.cc gen/check/typer.h \
  gen/emit/md.cc gen/emit/md.h \
  gen/emit/memory_attributes.cc gen/emit/memory_attributes.h \
  gen/emit/peephole.cc gen/emit/peephole.h \
  gen/emit/rtl_constants.cc \
  gen/emit/rtl_text.cc gen/emit/rtl_text.h \
  gen/emit/spelling.h \
  gen/import/back_end.cc gen/import/back_end.h \
  gen/import/conditions.cc gen/import/conditions.h \
  gen/import/import.cc gen/import/import.h \
  gen/import/layout.cc gen/import/layout.h \
  gen/import/md_reader.cc gen/import/md_reader.h \
  gen/import/outline.cc gen/import/outline.h \
  gen/import/rule_writer.cc gen/import/rule_writer.h

peepx_gen_SOURCES = $(reader_sources) \
  gen/main.cc gen/command_line.cc gen/command_line.h \
  gen/policy/policy.h gen/policy/read.cc gen/policy/write.cc

include gen/prove/local.mk
include gen/emit/cxx.mk

# `make fuzz` runs libFuzzer on both readers, under ASan and UBSan.
FUZZ_CXX = clang++-19
FUZZ_CXXFLAGS = -O1 -g1
FUZZ_SECONDS = 300
fuzz_flags = -std=c++17 $(FUZZ_CXXFLAGS) -fsanitize=fuzzer,address,undefined \
  -fno-sanitize-recover=all -w -D_GLIBCXX_ASSERTIONS $(peepx_gen_CPPFLAGS)
fuzz_objects = $(patsubst %.cc,fuzzer/%.o,\
  $(filter %.cc,$(reader_sources)) testsuite/gen/fuzz.cc)

$(fuzz_objects): fuzzer/%.o: $(srcdir)/%.cc \
  $(addprefix $(srcdir)/,$(filter %.h,$(reader_sources)))
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(FUZZ_CXX) $(fuzz_flags) -c $< -o $@
fuzzer/readers: $(fuzz_objects)
	$(AM_V_GEN)$(FUZZ_CXX) $(fuzz_flags) $^ -lgmpxx -lgmp -o $@

PHONY_TARGETS += fuzz
fuzz: fuzzer/readers
	$(srcdir)/testsuite/gen/fuzz-seeds $(srcdir) fuzzer/corpus
	cd fuzzer && ./readers -max_total_time=$(FUZZ_SECONDS) -max_len=4096 \
	  -dict=corpus.words -timeout=60 -verbosity=0 -print_funcs=0 -print_final_stats=1 corpus

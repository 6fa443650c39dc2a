bin_PROGRAMS += peepx-gen

peepx_gen_CPPFLAGS = -I. -I$(srcdir)/gen
peepx_gen_LDADD = -lz3 -lgmpxx -lgmp -lpthread

# What the fuzzer is built from as well.
reader_sources = \
  gen/support/diagnostics.cc gen/support/diagnostics.h \
  gen/support/output.cc gen/support/output.h \
  gen/support/source.cc gen/support/source.h

peepx_gen_SOURCES = $(reader_sources) gen/main.cc \
  gen/commands/command.cc gen/commands/command.h \
  gen/commands/command_line.cc gen/commands/command_line.h \
  gen/commands/load.cc gen/commands/load.h \
  gen/support/process.cc gen/support/process.h \
  gen/policy/policy.h gen/policy/read.cc gen/policy/write.cc

include gen/check/local.mk
include gen/prove/local.mk
include gen/emit/cxx.mk
include gen/emit/md.mk
include gen/import/local.mk
include gen/mine/local.mk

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

bin_PROGRAMS += peepx-gen

peepx_gen_CPPFLAGS = -I. -I$(srcdir)/gen
peepx_gen_LDADD = -lz3 -lgmpxx -lgmp -lpthread
peepx_gen_SOURCES = \
  gen/main.cc \
  gen/support/diagnostics.cc gen/support/diagnostics.h \
  gen/support/output.cc gen/support/output.h \
  gen/support/source.cc gen/support/source.h \
  gen/policy/policy.h gen/policy/read.cc gen/policy/write.cc

include gen/prove/local.mk
include gen/emit/cxx.mk

peepx_gen_CPPFLAGS += -DPEEPX_RUN_TIME_DIR='"$(runtimedir)"'
peepx_gen_LDADD += -lelf
reader_sources += gen/emit/cxx-order.cc gen/emit/cxx-order.h
peepx_gen_SOURCES += \
  gen/commands/plugins.cc \
  gen/emit/cxx.cc gen/emit/cxx.h \
  gen/emit/plugin.cc gen/emit/plugin.h \
  gen/evidence/measure.cc gen/evidence/measure.h \
  gen/evidence/table.cc gen/evidence/table.h \
  gen/evidence/units.cc gen/evidence/units.h \
  gen/matchers/decision-tree.cc gen/matchers/decision-tree.h \
  gen/matchers/gimple.cc \
  gen/matchers/gimple-readings.cc gen/matchers/gimple-readings.h \
  gen/matchers/matcher.cc gen/matchers/matcher.h \
  gen/matchers/rtl.cc

# `make check-soundness` runs made-up rules under qemu, on every machine.
SOUNDNESS_FLAGS =
check-soundness: peepx-gen$(EXEEXT) run-time
	$(PYTHON) -B $(srcdir)/testsuite/soundness/run-rules ./peepx-gen testsuite/out/soundness-long \
	  $(SOUNDNESS_FLAGS)
PHONY_TARGETS += check-soundness

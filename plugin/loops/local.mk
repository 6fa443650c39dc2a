include plugin/loops/schedule/local.mk
include plugin/loops/generate/local.mk

PLUGIN_RULES += plugin/loops.rules

peepx_so_SOURCES += \
  plugin/loops/pass.cc \
  plugin/loops/refusal.cc \
  plugin/loops/isl.h \
  plugin/loops/policy.h \
  plugin/loops/refusal.h \
  plugin/loops/detect/block-calls.cc \
  plugin/loops/detect/block-calls.h \
  plugin/loops/detect/chosen-loads.cc \
  plugin/loops/detect/chosen-loads.h \
  plugin/loops/detect/region.cc \
  plugin/loops/detect/region.h \
  plugin/loops/model/addresses.cc \
  plugin/loops/model/affine.cc \
  plugin/loops/model/analysis.h \
  plugin/loops/model/build.cc \
  plugin/loops/model/build.h \
  plugin/loops/model/conflicts.cc \
  plugin/loops/model/control.cc \
  plugin/loops/model/delinearize.cc \
  plugin/loops/model/delinearize.h \
  plugin/loops/model/draft.cc \
  plugin/loops/model/draft.h \
  plugin/loops/model/dump.cc \
  plugin/loops/model/evolution.cc \
  plugin/loops/model/expression.cc \
  plugin/loops/model/expression.h \
  plugin/loops/model/induction.cc \
  plugin/loops/model/invariants.cc \
  plugin/loops/model/memory.cc \
  plugin/loops/model/memory.h \
  plugin/loops/model/polynomial.cc \
  plugin/loops/model/polynomial.h \
  plugin/loops/model/preconditions.h \
  plugin/loops/model/row-tables.cc \
  plugin/loops/model/scalars.cc \
  plugin/loops/model/scalars.h \
  plugin/loops/model/scop.h \
  plugin/loops/model/simplify.cc \
  plugin/loops/model/simplify.h \
  plugin/loops/model/speculation.cc \
  plugin/loops/model/statements.cc \
  plugin/loops/model/statements.h \
  plugin/loops/model/swaps.cc \
  plugin/loops/check/check-builder.h \
  plugin/loops/check/check.cc \
  plugin/loops/check/check.h \
  plugin/loops/check/tests.cc \
  plugin/loops/check/tests.h \
  plugin/loops/check/values.cc \
  plugin/loops/check/version.cc \
  plugin/loops/check/version.h

reader_sources += \
  gen/audit/source/instances.cc gen/audit/source/instances.h \
  gen/audit/source/tokens.cc gen/audit/source/tokens.h

peepx_gen_SOURCES += \
  gen/audit/audit.cc gen/audit/audit.h \
  gen/audit/batch.cc gen/audit/batch.h \
  gen/audit/rules.cc gen/audit/rules.h \
  gen/audit/model/claim.cc gen/audit/model/claim.h \
  gen/audit/model/evaluation.cc \
  gen/audit/model/example.cc gen/audit/model/example.h \
  gen/audit/model/machine.cc gen/audit/model/machine.h \
  gen/audit/model/memory.cc gen/audit/model/memory.h \
  gen/audit/model/operations.cc gen/audit/model/operations.h \
  gen/audit/model/registers.cc gen/audit/model/registers.h \
  gen/audit/report.cc gen/audit/report.h \
  gen/audit/source/library.cc gen/audit/source/library.h \
  gen/audit/source/options.cc gen/audit/source/options.h \
  gen/audit/source/parser.cc gen/audit/source/parser.h \
  gen/audit/source/prelude.cc \
  gen/audit/source/sources.cc gen/audit/source/sources.h \
  gen/audit/source/vocabulary.cc gen/audit/source/vocabulary.h \
  gen/audit/symbolic/calls.cc \
  gen/audit/symbolic/expressions.cc \
  gen/audit/symbolic/integers.cc gen/audit/symbolic/integers.h \
  gen/audit/symbolic/interpreter.h \
  gen/audit/symbolic/path.cc gen/audit/symbolic/path.h \
  gen/audit/symbolic/patterns.cc gen/audit/symbolic/patterns.h \
  gen/audit/symbolic/primitives.cc \
  gen/audit/symbolic/relations.cc gen/audit/symbolic/relations.h \
  gen/audit/symbolic/rewriting.cc gen/audit/symbolic/rewriting.h \
  gen/audit/symbolic/scene.cc gen/audit/symbolic/scene.h \
  gen/audit/symbolic/statements.cc \
  gen/audit/symbolic/target.cc gen/audit/symbolic/target.h

reader_sources += \
  gen/import/back_end.cc gen/import/back_end.h \
  gen/import/conditions.cc gen/import/conditions.h \
  gen/import/description.cc gen/import/description.h \
  gen/import/import.cc gen/import/import.h \
  gen/import/layout.cc gen/import/layout.h \
  gen/import/md_reader.cc gen/import/md_reader.h \
  gen/import/outline.cc gen/import/outline.h \
  gen/import/rule_writer.cc gen/import/rule_writer.h

peepx_gen_SOURCES += gen/commands/import.cc

include gen/audit/local.mk

# Both need GCC's source, and take some minutes.
PHONY_TARGETS += audit-gcc audit-damaged
audit-gcc: peepx-gen$(EXEEXT)
	@$(srcdir)/testsuite/import/audit-gcc ./peepx-gen$(EXEEXT) "$$($(srcdir)/testsuite/gcc-source)"
audit-damaged: peepx-gen$(EXEEXT)
	@$(srcdir)/testsuite/import/damage.py ./peepx-gen$(EXEEXT) "$$($(srcdir)/testsuite/gcc-source)"

# Each program prints a line "PASS: ..." or "FAIL: ..." for each of its checks.
# None includes a GCC header or runs a compiler, so they link isl themselves even
# where the plugin takes the compiler's.
check_PROGRAMS += testsuite/unit/choice testsuite/unit/dataflow testsuite/unit/repeats \
  testsuite/unit/scan testsuite/unit/scop-text testsuite/unit/tactics

testsuite_unit_choice_CPPFLAGS = -I$(srcdir)/plugin
testsuite_unit_choice_SOURCES = testsuite/unit/choice.cc
testsuite_unit_choice_LDADD = libplain.a -lisl

testsuite_unit_dataflow_CPPFLAGS = -I$(srcdir)/plugin
testsuite_unit_dataflow_SOURCES = testsuite/unit/dataflow.cc
testsuite_unit_dataflow_LDADD = libplain.a -lisl

testsuite_unit_repeats_CPPFLAGS = -I$(srcdir)/plugin
testsuite_unit_repeats_SOURCES = testsuite/unit/repeats.cc \
  testsuite/unit/support/check.h
testsuite_unit_repeats_LDADD = libplain.a

testsuite_unit_scan_CPPFLAGS = -I$(srcdir)/plugin
testsuite_unit_scan_SOURCES = testsuite/unit/scan.cc
testsuite_unit_scan_LDADD = libplain.a -lisl

testsuite_unit_scop_text_CPPFLAGS = -I$(srcdir)/plugin
testsuite_unit_scop_text_SOURCES = testsuite/unit/scop-text.cc \
  testsuite/unit/support/scops.h
testsuite_unit_scop_text_LDADD = libplain.a -lisl

testsuite_unit_tactics_CPPFLAGS = -I$(srcdir)/plugin
testsuite_unit_tactics_SOURCES = testsuite/unit/tactics.cc \
  testsuite/unit/support/interpreter.cc testsuite/unit/support/interpreter.h
testsuite_unit_tactics_LDADD = libplain.a -lisl

UNIT_TEST_CODE = $(testsuite_unit_choice_SOURCES) \
  $(testsuite_unit_dataflow_SOURCES) $(testsuite_unit_repeats_SOURCES) \
  $(testsuite_unit_scan_SOURCES) $(testsuite_unit_scop_text_SOURCES) \
  $(testsuite_unit_tactics_SOURCES)

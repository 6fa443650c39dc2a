# Each program prints a line "PASS: ..." or "FAIL: ..." for each of its checks.
check_PROGRAMS += testsuite/unit/repeats
testsuite_unit_repeats_CPPFLAGS = -I$(srcdir)/plugin
testsuite_unit_repeats_SOURCES = testsuite/unit/repeats.cc
testsuite_unit_repeats_LDADD = libplain.a

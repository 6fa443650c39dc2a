AC_PREREQ([2.69])
AC_INIT([peepx], [0.1.5])
AC_CONFIG_SRCDIR([plugin/main.cc])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects nostdinc tar-ustar -Wall -Wno-portability -Wno-override])
AM_SILENT_RULES([yes])

: ${CXXFLAGS=-O2}
AC_PROG_CXX
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S
AC_LANG([C++])

PEEPX_TARGET_COMPILER

PEEPX_NEED_LIBRARY([GMP], [libgmp-dev], [gmpxx.h], [-lgmpxx -lgmp], [mpz_class n (1)])
PEEPX_NEED_LIBRARY([isl], [libisl-dev], [isl/ctx.h], [-lisl], [isl_ctx_alloc ()])
PEEPX_NEED_LIBRARY([Z3], [libz3-dev], [z3.h], [-lz3], [Z3_mk_config ()])
PEEPX_NEED_LIBRARY([zlib], [zlib1g-dev], [zlib.h], [-lz], [zlibVersion ()])
PEEPX_NEED_LIBRARY([libelf], [libelf-dev], [gelf.h], [-lelf], [elf_version (EV_CURRENT)])
PEEPX_NEED_LIBRARY([libdw], [libdw-dev], [elfutils/libdw.h], [-ldw], [dwarf_errno ()])
PEEPX_NEED_HEADER([JSON for Modern C++], [nlohmann-json3-dev], [nlohmann/json_fwd.hpp])
# Only the tests need it.
AC_CHECK_PROGS([DEJAGNU_RUNTEST], [runtest], [runtest])
PEEPX_NEED_PROGRAM([PYTHON], [python3], [python3])
PEEPX_REPORT_MISSING

AC_CONFIG_FILES([Makefile peepx-config.h:peepx-config.h.in])
AC_CONFIG_FILES([testsuite/site.exp:testsuite/site.exp.in])
AC_OUTPUT

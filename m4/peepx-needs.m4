# Checks that collect all that is missing, so that one message names every
# Debian package to install.

# PEEPX_MISSING(WHAT, PACKAGE)
AC_DEFUN([PEEPX_MISSING],
[peepx_missing="$peepx_missing
  $1 (Debian package $2)"])

# PEEPX_NEED_LIBRARY(WHAT, PACKAGE, HEADER, LIBS, STATEMENT)
AC_DEFUN([PEEPX_NEED_LIBRARY],
[AC_MSG_CHECKING([for $1])
peepx_saved_libs=$LIBS
LIBS="$4 $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <$3>]], [[$5;]])],
  [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   PEEPX_MISSING([$1], [$2])])
LIBS=$peepx_saved_libs])

# PEEPX_NEED_HEADER(WHAT, PACKAGE, HEADER)
AC_DEFUN([PEEPX_NEED_HEADER],
[AC_MSG_CHECKING([for $1])
AC_PREPROC_IFELSE([AC_LANG_SOURCE([[#include <$3>]])],
  [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   PEEPX_MISSING([$1], [$2])])])

# PEEPX_NEED_PROGRAM(VARIABLE, PROGRAM, PACKAGE)
AC_DEFUN([PEEPX_NEED_PROGRAM],
[AC_CHECK_PROGS([$1], [$2])
AS_IF([test -z "$$1"], [PEEPX_MISSING([$2], [$3])])])

AC_DEFUN([PEEPX_REPORT_MISSING],
[AS_IF([test -n "$peepx_missing"],
  [AC_MSG_ERROR([peepx needs:$peepx_missing])])])

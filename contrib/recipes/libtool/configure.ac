AC_INIT([app], [1])
AM_INIT_AUTOMAKE([foreign subdir-objects])
AC_PROG_CC
LT_INIT([disable-static])
PEEPX_CHECK
AC_CONFIG_FILES([Makefile])
AC_OUTPUT

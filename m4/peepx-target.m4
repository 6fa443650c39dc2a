# PEEPX_TARGET_COMPILER
# Finds the GCC that this build folder serves, its plugin headers and its back end.
AC_DEFUN([PEEPX_TARGET_COMPILER],
[AC_ARG_WITH([gcc],
  [AS_HELP_STRING([--with-gcc=DRIVER],
    [the GCC, native or cross, that will load the plugin @<:@gcc@:>@])],
  [], [with_gcc=gcc])

AC_MSG_CHECKING([for the compiler that will load the plugin])
TARGET_GCC=`command -v "$with_gcc"` && TARGET_TRIPLE=`"$TARGET_GCC" -dumpmachine` ||
  AC_MSG_ERROR([cannot run '$with_gcc'])
AS_CASE([$TARGET_GCC], [/*], [], [TARGET_GCC=`pwd`/$TARGET_GCC])
TARGET_VERSION=`"$TARGET_GCC" -dumpfullversion 2>/dev/null` ||
  AC_MSG_ERROR(['$with_gcc' is not GCC 12 or later])
target_major=${TARGET_VERSION%%.*}
AC_MSG_RESULT([$TARGET_GCC ($TARGET_VERSION, $TARGET_TRIPLE)])
AS_IF([test "$target_major" -lt 12],
  [AC_MSG_ERROR(['$with_gcc' is GCC $TARGET_VERSION; peepx needs GCC 12 or later])])

# A compiler with plugin support gets as far as looking for the file.
AC_MSG_CHECKING([whether it loads plugins])
AS_IF([LC_ALL=C "$TARGET_GCC" -fplugin=./conftest-none.so -fsyntax-only -xc /dev/null 2>&1 |
       grep 'plugin support is disabled' >/dev/null],
  [AC_MSG_RESULT([no])
   AC_MSG_ERROR(['$with_gcc' was built without plugin support, so no plugin can
load into it. Use a GCC configured with --enable-plugin, such as Debian's.])],
  [AC_MSG_RESULT([yes])])

AC_MSG_CHECKING([for its plugin headers])
TARGET_PLUGIN_DIR=`"$TARGET_GCC" -print-file-name=plugin`
AS_IF([test -f "$TARGET_PLUGIN_DIR/include/gcc-plugin.h"],
  [TARGET_PLUGIN_DIR=`cd "$TARGET_PLUGIN_DIR" && pwd -P`
   AC_MSG_RESULT([$TARGET_PLUGIN_DIR/include])],
  [AC_MSG_RESULT([no])
   headers_package=gcc-$target_major-plugin-dev
   AS_IF([test "$TARGET_TRIPLE" != "`$CXX -dumpmachine`"],
     [headers_package=$headers_package-`echo "$TARGET_TRIPLE" | tr _ -`])
   PEEPX_MISSING([GCC's plugin headers], [$headers_package])])

# The symbols of a compiler win over those of a plugin's libraries. Where the
# compiler holds isl itself, linking another would mix two versions.
AC_MSG_CHECKING([which isl the plugin binds to])
AS_IF([nm -D --defined-only "`"$TARGET_GCC" -print-prog-name=cc1`" 2>/dev/null |
       grep ' isl_ctx_alloc$' >/dev/null],
  [ISL_LIBS=; AC_MSG_RESULT([the compiler's own])],
  [ISL_LIBS=-lisl; AC_MSG_RESULT([the shared library])])
AC_SUBST([ISL_LIBS])

AS_CASE([$TARGET_TRIPLE],
  [x86_64-* | i?86-*], [TARGET_BACKEND=i386],
  [aarch64*], [TARGET_BACKEND=aarch64],
  [arm*], [TARGET_BACKEND=arm],
  [riscv*], [TARGET_BACKEND=riscv],
  [TARGET_BACKEND=other])
AM_CONDITIONAL([BACKEND_I386], [test $TARGET_BACKEND = i386])
AM_CONDITIONAL([BACKEND_AARCH64], [test $TARGET_BACKEND = aarch64])
AM_CONDITIONAL([BACKEND_ARM], [test $TARGET_BACKEND = arm])
AM_CONDITIONAL([BACKEND_RISCV], [test $TARGET_BACKEND = riscv])
AM_CONDITIONAL([BACKEND_OTHER], [test $TARGET_BACKEND = other])

# The file in testsuite/boards that says how to run a program.
AS_CASE([$TARGET_TRIPLE],
  [`uname -m`-*linux*], [BOARD=native],
  [*-linux*], [BOARD=qemu-user],
  [arm*-eabi], [BOARD=cortex-m4],
  [riscv*-elf], [BOARD=rv32imac],
  [BOARD=none])

AC_SUBST([BOARD])
AC_SUBST([TARGET_GCC])
AC_SUBST([TARGET_TRIPLE])
AC_SUBST([TARGET_VERSION])
AC_SUBST([TARGET_BACKEND])
AC_SUBST([TARGET_PLUGIN_DIR])])

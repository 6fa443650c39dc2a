# PEEPX_CHECK([IF-FOUND], [IF-NOT-FOUND])
#
# Sets and substitutes PEEPX_FLAGS: the flag that loads peepx into the compiler
# of the current language, or nothing. Put it in both the compiler's flags and
# the linker's. Adds --with-peepx=PLUGIN and --without-peepx.
AC_DEFUN([PEEPX_CHECK],
[AC_ARG_WITH([peepx],
  [AS_HELP_STRING([--with-peepx@<:@=PLUGIN@:>@], [build with the peepx GCC plugin @<:@if found@:>@])],
  [], [with_peepx=check])
AS_CASE([$with_peepx],
  [no], [peepx_plugins=],
  [yes | check], [peepx_plugins="`${PKG_CONFIG:-pkg-config} --variable=plugin peepx 2>/dev/null` peepx peepx.so"],
  [peepx_plugins=$with_peepx])

AC_MSG_CHECKING([for the peepx plugin])
PEEPX_FLAGS=
peepx_saved_flags=$CPPFLAGS
for peepx_plugin in $peepx_plugins; do
  CPPFLAGS="$peepx_saved_flags -fplugin=$peepx_plugin"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int version = __PEEPX__;]])],
    [PEEPX_FLAGS=-fplugin=$peepx_plugin; break])
done
CPPFLAGS=$peepx_saved_flags
AC_MSG_RESULT([${PEEPX_FLAGS:-no}])
AC_SUBST([PEEPX_FLAGS])

AS_IF([test -n "$PEEPX_FLAGS"], [$1],
  [test "$with_peepx" != check && test "$with_peepx" != no],
  [AC_MSG_ERROR([the compiler cannot load the peepx plugin])],
  [$2])])

# PEEPX_CHECK([IF-FOUND], [IF-NOT-FOUND])
#
# Sets and substitutes PEEPX_FLAGS: the flag that loads peepx into the compiler
# of the current language, or nothing. Put it in both the compiler's flags and
# the linker's. Adds --with-peepx=PLUGIN and --without-peepx.
#
# PEEPX_SPECS is for use in its place, and brings the link step too. Where that
# does not work, it is the same as PEEPX_FLAGS.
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

PEEPX_SPECS=$PEEPX_FLAGS
AS_IF([test -n "$PEEPX_FLAGS"],
  [AC_MSG_CHECKING([for the peepx link step])
   dnl Libtool passes this spelling on to the link of a library, and not --specs.
   AS_CASE([$peepx_plugin],
     [*/*], [peepx_specs=-specs=`AS_DIRNAME(["$peepx_plugin"])`/peepx.specs],
     [peepx_specs=-specs=peepx.specs])
   CPPFLAGS="$peepx_saved_flags $peepx_specs"
   AC_LINK_IFELSE([AC_LANG_PROGRAM([[int version = __PEEPX__;]])], [PEEPX_SPECS=$peepx_specs], [peepx_specs=no])
   CPPFLAGS=$peepx_saved_flags
   AC_MSG_RESULT([$peepx_specs])])
AC_SUBST([PEEPX_SPECS])

AS_IF([test -n "$PEEPX_FLAGS"], [$1],
  [test "$with_peepx" != check && test "$with_peepx" != no],
  [AC_MSG_ERROR([the compiler cannot load the peepx plugin])],
  [$2])])

AM_CFLAGS = $(PEEPX_SPECS)

lib_LTLIBRARIES = libapp.la
libapp_la_SOURCES = ../app.c

# All of it, `main' too, is in the library.
bin_PROGRAMS = app
app_SOURCES =
app_LDADD = libapp.la

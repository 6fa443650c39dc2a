bin_PROGRAMS = app
app_SOURCES = ../app.c
AM_CFLAGS = $(PEEPX_FLAGS)

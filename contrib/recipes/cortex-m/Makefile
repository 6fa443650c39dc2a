# A Cortex-M4 image whose flash writer runs from RAM.
CC = arm-none-eabi-gcc
CFLAGS += -mcpu=cortex-m4 -mthumb -Oz -ffunction-sections $(shell pkg-config --cflags peepx)

app: app.o ram.o start.o board.ld
	$(CC) $(CFLAGS) -nostdlib -T board.ld -Wl,--gc-sections,--no-warn-rwx-segments $(filter %.o,$^) -o $@

vpath app.c ..

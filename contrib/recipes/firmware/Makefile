# A weather station that has outgrown its flash. doc/firmware.md makes it fit.
CC = arm-none-eabi-gcc
CFLAGS = -mcpu=cortex-m4 -mthumb -Oz -ffunction-sections -fdata-sections --specs=nano.specs

station.elf: main.o radio.o sensors.o start.o board.ld
	$(CC) $(CFLAGS) $(LDFLAGS) -nostartfiles -T board.ld -Wl,--gc-sections,--print-memory-usage $(filter %.o,$^) -o $@

run:
	@qemu-system-arm -M mps2-an386 -nographic -monitor none -serial none -semihosting -kernel station.elf

.PHONY: run

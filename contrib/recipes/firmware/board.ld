/* A small part of the memory of qemu's mps2-an386.  */
MEMORY
{
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 5K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 8K
}

ENTRY (reset)

SECTIONS
{
  .vectors : { LONG (ORIGIN (RAM) + LENGTH (RAM)) KEEP (*(.vectors)) } > FLASH
  .text : { *(.text .text.*) *(.rodata .rodata.*) } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH
  .data : ALIGN (4) { data_start = .; *(.data .data.*) data_end = .; } > RAM AT > FLASH
  .bss : { *(.bss .bss.* COMMON) . = ALIGN (8); end = .; } > RAM
  data_image = LOADADDR (.data);
}

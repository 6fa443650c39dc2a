/* The memory of qemu's mps2-an386.  */
MEMORY
{
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 64K
  RAM (rwx) : ORIGIN = 0x20000000, LENGTH = 64K
}

ENTRY (reset)

SECTIONS
{
  .vectors : { LONG (ORIGIN (RAM) + LENGTH (RAM)) KEEP (*(.vectors)) } > FLASH
  .data : ALIGN (4)
  {
    data_start = .;
    ram.o (.text .text.*)
    *(.data .data.* .bss .bss.*)
    data_end = .;
  } > RAM AT > FLASH
  data_image = LOADADDR (.data);
  /* Shared bodies are in .text or .text.*, like any other code.  */
  .text : { *(.text .text.* .rodata .rodata.*) } > FLASH
}

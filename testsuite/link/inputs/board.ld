/* The test defines FLASH, FLASH_SIZE and RAM, and writes in-ram.ld. */
MEMORY
{
  flash (rx) : ORIGIN = FLASH, LENGTH = FLASH_SIZE
  ram (rwx) : ORIGIN = RAM, LENGTH = 64K
}
ENTRY (reset)
SECTIONS
{
  .vectors : { KEEP (*(.vectors)) } > flash
  .data : ALIGN (4)
  {
    data_start = .;
    INCLUDE in-ram.ld
    *(.data .data.* .sdata .sdata.*)
    . = ALIGN (4);
    data_end = .;
  } > ram AT > flash
  data_image = LOADADDR (.data);
  .text :
  {
    *(.text)	/* The old sections, */
    *(.text*)	/* and the new. */
    *(.rodata* .srodata*)
  } > flash
  .bss : { *(.bss .bss.* .sbss .sbss.*) } > ram
  stack_top = ORIGIN (ram) + LENGTH (ram);
  /DISCARD/ : { *(.ARM.exidx* .eh_frame .note*) }
}

@ The vector table of a test image. A fault ends the run with a failure.
	.syntax unified
	.thumb
	.section .vectors, "axR"
	.word 0x20400000
	.word _start
	.rept 14
	.word fault
	.endr

	.thumb_func
fault:
	movs r0, #0x18		@ SYS_EXIT
	ldr r1, =0x20023	@ ADP_Stopped_RunTimeErrorUnknown
	bkpt 0xab

/* Stand-ins for the device registers of an LPC17xx.  */

/* Calls FUNCTION until it returns or has made LIMIT accesses to registers, and
   prints a digest of their order, addresses, widths and values.  */
void trace_devices (const char *name, void (*function) (void), unsigned limit);

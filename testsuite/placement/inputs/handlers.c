#include "../nor.h"

#define R ((volatile unsigned *) 0x40004400)
static inline void serve (void) { UNLOCK (R); }
void UART_IRQHandler (void) { serve (); R[20] = 1; }
void usart1_isr (void) { UNLOCK (R); R[20] = 2; }
static void on_tick (void) { UNLOCK (R); R[20] = 3; }
__attribute__ ((section (".isr_vector"), used)) static void (*const table[]) (void) = { on_tick };

int poll (void) { UNLOCK (R); return R[7] & 32; }
int drain (void) { UNLOCK (R); return R[6] + 3; }
int flush (void) { UNLOCK (R); return R[6] * 3; }

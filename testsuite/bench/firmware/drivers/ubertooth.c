/* The radio boots, takes each USB request, and runs in those of its modes that
   wait for no interrupt.  */

#include "check.h"

#include "devices.h"

typedef int request_handler (uint8_t, uint16_t *, uint8_t *, int *);
typedef void routine (void);

routine firmware_main, specan, led_specan, bt_slave_le, tx_generic, hop, TIMER0_IRQHandler,
    TIMER1_IRQHandler, legacy_DMA_IRQHandler;
extern volatile uint8_t requested_mode;
uint32_t bootloader_ctrl;

static request_handler *handler;
static uint8_t request;

int __real_ubertooth_usb_init (request_handler *);

int
__wrap_ubertooth_usb_init (request_handler *given)
{
  return __real_ubertooth_usb_init (handler = given);
}

static void
send_request (void)
{
  uint16_t parameters[3] = { request % 3, 2, 8 };
  uint8_t data[256] = { 1, 2, 3, 4, 5, 6, 7, 8 };
  int length = 0;
  printf ("request %d: %d, ", request, handler (request, parameters, data, &length));
  show ("reply", data, length);
}

#define TRACE(function) trace_devices (#function, function, 3000)

int
main (void)
{
  trace_devices ("main", firmware_main, 60000);
  REQUIRE (handler);
  for (request = 0; request < 80; request++)
    TRACE (send_request);
  for (int i = 0; i < 20; i++)
    TRACE (TIMER0_IRQHandler), TRACE (TIMER1_IRQHandler), TRACE (legacy_DMA_IRQHandler), TRACE (hop);
  TRACE (specan), TRACE (led_specan), TRACE (bt_slave_le), TRACE (tx_generic);
  exit (0);
}

/* The stack talks to a mirror, which answers ARP and sends each IP packet back
   with its addresses exchanged.  So it is both ends of every conversation.  */

#include "check.h"

#include <lwip/apps/mqtt.h>
#include <lwip/dhcp.h>
#include <lwip/dns.h>
#include <lwip/etharp.h>
#include <lwip/igmp.h>
#include <lwip/inet_chksum.h>
#include <lwip/init.h>
#include <lwip/tcp.h>
#include <lwip/timeouts.h>
#include <lwip/udp.h>
#include <netif/ethernet.h>

static struct netif port;
static ip_addr_t self, mirror;
static struct { u8_t bytes[1536]; u16_t length; } wire[64];
static unsigned sent, delivered, lose_every, now;
static unsigned pongs, datagram_bytes, stream_bytes, names, published;
static u8_t payload[3000];

u32_t sys_now (void) { return now; }

static err_t
transmit (struct netif *from, struct pbuf *frame)
{
  u8_t *bytes = wire[sent % 64].bytes;
  wire[sent++ % 64].length = pbuf_copy_partial (frame, bytes, 1536, 0);
  show ("frame", bytes, frame->tot_len);
  pongs += bytes[13] == 0 && bytes[23] == IP_PROTO_ICMP && bytes[34] == 0;
  return ERR_OK;
}

static void
exchange (u8_t *a, u8_t *b, int count)
{
  u8_t held[10];
  memcpy (held, a, count), memcpy (a, b, count), memcpy (b, held, count);
}

static void
reflect (u8_t *bytes, u16_t length)
{
  if (bytes[13] == 6 && !memcmp (bytes + 38, &mirror, 4))
    {
      memcpy (bytes, "\2peer!", 6), memcpy (bytes + 32, bytes, 6);
      exchange (bytes + 22, bytes + 32, 10);
      bytes[21] = 2;
    }
  else if (bytes[0] & 1)
    return;
  else
    exchange (bytes + 26, bytes + 30, 4);
  exchange (bytes, bytes + 6, 6);
  struct pbuf *frame = pbuf_alloc (PBUF_RAW, length, PBUF_POOL);
  REQUIRE (frame);
  pbuf_take (frame, bytes, length);
  ethernet_input (frame, &port);
}

static void
run_for (unsigned seconds)
{
  for (unsigned end = now + 1000 * seconds; now < end; now += 125)
    {
      for (; delivered < sent; delivered++)
        if (!lose_every || delivered % lose_every)
          reflect (wire[delivered % 64].bytes, wire[delivered % 64].length);
      sys_check_timeouts ();
    }
}

static err_t
start_port (struct netif *it)
{
  it->linkoutput = transmit, it->output = etharp_output;
  it->mtu = 1500, it->hwaddr_len = 6;
  memcpy (it->hwaddr, "\2self!", 6);
  it->flags = NETIF_FLAG_BROADCAST | NETIF_FLAG_ETHARP | NETIF_FLAG_IGMP | NETIF_FLAG_LINK_UP;
  return ERR_OK;
}

static struct pbuf *
packet (const void *bytes, u16_t length)
{
  struct pbuf *made = pbuf_alloc (PBUF_TRANSPORT, length, PBUF_RAM);
  pbuf_take (made, bytes, length);
  return made;
}

static void
ping (void)
{
  u16_t request[12] = { PP_HTONS (0x0800), 0, 7, 1, 42 };
  request[1] = inet_chksum (request, sizeof request);
  struct pbuf *it = packet (request, sizeof request);
  ip4_output (it, &self, &mirror, 64, 0, IP_PROTO_ICMP);
  pbuf_free (it);
  run_for (1);
  REQUIRE (pongs == 1);
}

static void
take_datagram (void *unused, struct udp_pcb *socket, struct pbuf *it, const ip_addr_t *from, u16_t at)
{
  REQUIRE (pbuf_memcmp (it, 0, payload, it->tot_len) == 0);
  datagram_bytes += it->tot_len;
  pbuf_free (it);
}

/* The second is sent in fragments, and the third to a closed port.  */
static void
send_datagrams (void)
{
  struct udp_pcb *socket = udp_new ();
  udp_bind (socket, IP_ADDR_ANY, 7);
  udp_recv (socket, take_datagram, 0);
  for (int i = 0; i < 3; i++)
    {
      struct pbuf *it = packet (payload, i == 1 ? 3000 : 33);
      udp_sendto (socket, it, &mirror, 7 + i / 2);
      pbuf_free (it);
      run_for (1);
    }
  REQUIRE (datagram_bytes == 3033);
}

static void
answer_query (void *unused, struct udp_pcb *socket, struct pbuf *query, const ip_addr_t *from, u16_t at)
{
  u8_t reply[128];
  const u16_t length = pbuf_copy_partial (query, reply, 100, 0);
  reply[2] |= 0x80, reply[7] = 1;
  memcpy (reply + length, "\xc0\x0c\0\1\0\1\0\0\0\x3c\0\4\x0a\0\0\2", 16);
  struct pbuf *it = packet (reply, length + 16);
  udp_sendto (socket, it, from, at);
  pbuf_free (it), pbuf_free (query);
}

static void
take_name (const char *name, const ip_addr_t *found, void *unused)
{
  names += found && found->addr == mirror.addr;
}

static void
look_up_name (void)
{
  struct udp_pcb *socket = udp_new ();
  ip_addr_t found;
  udp_bind (socket, IP_ADDR_ANY, 53);
  udp_recv (socket, answer_query, 0);
  dns_setserver (0, &mirror);
  dns_gethostbyname ("mirror.test", &found, take_name, 0);
  run_for (2);
  REQUIRE (names == 1);
  udp_remove (socket);
}

/* On port 1883 this is a broker that accepts a client and returns what it
   publishes.  */
static err_t
take_segment (void *unused, struct tcp_pcb *socket, struct pbuf *it, err_t fault)
{
  if (!it)
    return tcp_close (socket);
  if (socket->local_port != 1883)
    stream_bytes += it->tot_len;
  else if (pbuf_get_at (it, 0) == 0x10)
    tcp_write (socket, "\x20\2\0\0", 4, 0);
  else if (pbuf_get_at (it, 0) == 0x30)
    tcp_write (socket, it->payload, it->len, TCP_WRITE_FLAG_COPY);
  tcp_recved (socket, it->tot_len);
  pbuf_free (it);
  return ERR_OK;
}

static err_t
accept_client (void *unused, struct tcp_pcb *socket, err_t fault)
{
  tcp_recv (socket, take_segment);
  return ERR_OK;
}

static void
listen_on (u16_t number)
{
  struct tcp_pcb *socket = tcp_new ();
  tcp_bind (socket, IP_ADDR_ANY, number);
  tcp_accept (tcp_listen (socket), accept_client);
}

static void
stream_with_losses (void)
{
  struct tcp_pcb *socket = tcp_new ();
  listen_on (9);
  tcp_connect (socket, &mirror, 9, 0);
  run_for (1);
  lose_every = 7;
  for (int i = 0; i < 8; i++)
    {
      REQUIRE (tcp_write (socket, payload + i, 1000, i & TCP_WRITE_FLAG_COPY) == ERR_OK);
      tcp_output (socket);
      run_for (40);
    }
  lose_every = 0;
  tcp_close (socket);
  run_for (130);
  REQUIRE (stream_bytes == 8000);
}

static void
take_message (void *unused, const u8_t *bytes, u16_t length, u8_t flags)
{
  published += length;
}

static void
publish (void)
{
  const struct mqtt_connect_client_info_t info = { "device", "user", "word", 10 };
  mqtt_client_t *client = mqtt_client_new ();
  listen_on (1883);
  mqtt_client_connect (client, &mirror, 1883, 0, 0, &info);
  mqtt_set_inpub_callback (client, 0, take_message, 0);
  run_for (1);
  mqtt_publish (client, "room/heat", payload, 60, 0, 0, 0, 0);
  run_for (1);
  mqtt_subscribe (client, "room/#", 1, 0, 0);
  run_for (40);
  REQUIRE (published == 60);
}

int
main (void)
{
  ip_addr_t mask, group;
  for (unsigned i = 0; i < sizeof payload; i++)
    payload[i] = i * i >> 3;
  IP4_ADDR (&self, 10, 0, 0, 1), IP4_ADDR (&mirror, 10, 0, 0, 2);
  IP4_ADDR (&mask, 255, 0, 0, 0), IP4_ADDR (&group, 224, 0, 0, 251);
  lwip_init ();
  netif_add (&port, &self, &mask, &mirror, 0, start_port, ethernet_input);
  netif_set_default (&port), netif_set_up (&port);
  ping ();
  send_datagrams ();
  look_up_name ();
  stream_with_losses ();
  publish ();
  igmp_joingroup (&self, &group);
  dhcp_start (&port);
  run_for (20);
  exit (0);
}

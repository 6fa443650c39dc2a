/* Ciphers, signatures, a certificate, and a handshake as far as that.  */

#include "check.h"

#include <mbedtls/ctr_drbg.h>
#include <mbedtls/ecdh.h>
#include <mbedtls/ecdsa.h>
#include <mbedtls/gcm.h>
#include <mbedtls/sha256.h>
#include <mbedtls/ssl.h>

#include "certificate.h"

static mbedtls_ctr_drbg_context generator;
#define RANDOM mbedtls_ctr_drbg_random, &generator
static mbedtls_x509_crt authority;
static unsigned char incoming[1024], *incoming_end = incoming;

static int
entropy (void *unused, unsigned char *bytes, size_t count)
{
  memset (bytes, 42, count);
  return 0;
}

static void
encrypt (int bits)
{
  unsigned char text[200], secret[200], back[200], tag[16];
  mbedtls_gcm_context cipher;
  mbedtls_ctr_drbg_random (&generator, text, sizeof text);
  mbedtls_gcm_init (&cipher);
  REQUIRE (!mbedtls_gcm_setkey (&cipher, MBEDTLS_CIPHER_ID_AES, text, bits));
  REQUIRE (!mbedtls_gcm_crypt_and_tag (&cipher, MBEDTLS_GCM_ENCRYPT, 200, text, 12, text, 5, text, secret, 16, tag));
  REQUIRE (!mbedtls_gcm_auth_decrypt (&cipher, 200, text, 12, text, 5, tag, 16, secret, back));
  REQUIRE (!memcmp (text, back, 200));
  show ("GCM", secret, 200);
  mbedtls_gcm_free (&cipher);

  mbedtls_aes_context block;
  mbedtls_aes_init (&block);
  mbedtls_aes_setkey_dec (&block, text, bits);
  mbedtls_aes_crypt_ecb (&block, MBEDTLS_AES_DECRYPT, tag, tag);
  show ("AES", tag, 16);
}

static void
sign_and_agree (void)
{
  unsigned char sum[32], signature[MBEDTLS_ECDSA_MAX_LEN];
  size_t length;
  mbedtls_sha256_ret ((const unsigned char *) "abc", 3, sum, 0);
  REQUIRE (sum[0] == 0xba && sum[31] == 0xad);
  mbedtls_ecdsa_context key;
  mbedtls_ecdsa_init (&key);
  REQUIRE (!mbedtls_ecdsa_genkey (&key, MBEDTLS_ECP_DP_SECP256R1, RANDOM));
  REQUIRE (!mbedtls_ecdsa_write_signature (&key, MBEDTLS_MD_SHA256, sum, 32, signature, &length, RANDOM));
  show ("ECDSA", signature, length);
  REQUIRE (!mbedtls_ecdsa_read_signature (&key, sum, 32, signature, length));
  sum[3]++;
  REQUIRE (mbedtls_ecdsa_read_signature (&key, sum, 32, signature, length));

  mbedtls_mpi secret;
  mbedtls_mpi_init (&secret);
  REQUIRE (!mbedtls_ecdh_compute_shared (&key.grp, &secret, &mbedtls_pk_ec (authority.pk)->Q, &key.d, RANDOM));
  mbedtls_mpi_write_binary (&secret, sum, 32);
  show ("ECDH", sum, 32);
}

static void
read_certificate (void)
{
  static char text[1024];
  uint32_t faults;
  REQUIRE (!mbedtls_x509_crt_parse_der (&authority, certificate, sizeof certificate));
  mbedtls_x509_crt_info (text, sizeof text, "", &authority);
  fputs (text, stdout);
  REQUIRE (!mbedtls_x509_crt_verify (&authority, &authority, 0, "device.test", &faults, 0, 0));
  /* Damage takes the parser down its other paths.  */
  int results[sizeof certificate];
  for (size_t i = 0; i < sizeof certificate; i++)
    {
      mbedtls_x509_crt damaged = { 0 };
      memcpy (text, certificate, sizeof certificate);
      text[i] ^= 1 << i % 8;
      results[i] = mbedtls_x509_crt_parse_der (&damaged, (unsigned char *) text, sizeof certificate);
      mbedtls_x509_crt_free (&damaged);
    }
  show ("damaged", results, sizeof results);
}

static int
transmit (void *unused, const unsigned char *bytes, size_t count)
{
  show ("record", bytes, count);
  return count;
}

static int
receive (void *unused, unsigned char *bytes, size_t count)
{
  static const unsigned char *next = incoming;
  if (next + count > incoming_end)
    return MBEDTLS_ERR_SSL_WANT_READ;
  memcpy (bytes, next, count);
  next += count;
  return count;
}

static void
put (size_t number, int bytes)
{
  while (bytes--)
    *incoming_end++ = number >> 8 * bytes;
}

static void
start_message (int kind, size_t length)
{
  put (0x160303, 3), put (length + 4, 2), put (kind, 1), put (length, 3);
}

static void
shake_hands (void)
{
  static mbedtls_ssl_config settings;
  static mbedtls_ssl_context session;
  start_message (MBEDTLS_SSL_HS_SERVER_HELLO, 38);
  put (0x0303, 2), incoming_end += 33;
  put (MBEDTLS_TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256, 2), put (0, 1);
  start_message (MBEDTLS_SSL_HS_CERTIFICATE, sizeof certificate + 6);
  put (sizeof certificate + 3, 3), put (sizeof certificate, 3);
  memcpy (incoming_end, certificate, sizeof certificate);
  incoming_end += sizeof certificate;

  mbedtls_ssl_config_defaults (&settings, MBEDTLS_SSL_IS_CLIENT, MBEDTLS_SSL_TRANSPORT_STREAM,
                               MBEDTLS_SSL_PRESET_DEFAULT);
  mbedtls_ssl_conf_rng (&settings, RANDOM);
  mbedtls_ssl_conf_ca_chain (&settings, &authority, 0);
  REQUIRE (!mbedtls_ssl_setup (&session, &settings));
  mbedtls_ssl_set_hostname (&session, "device.test");
  mbedtls_ssl_set_bio (&session, 0, transmit, receive, 0);
  REQUIRE (mbedtls_ssl_handshake (&session) == MBEDTLS_ERR_SSL_WANT_READ);
  REQUIRE (session.state == MBEDTLS_SSL_SERVER_KEY_EXCHANGE);
  mbedtls_ssl_free (&session);
}

int
main (void)
{
  mbedtls_ctr_drbg_init (&generator);
  REQUIRE (!mbedtls_ctr_drbg_seed (&generator, entropy, 0, 0, 0));
  for (int bits = 128; bits <= 256; bits += 64)
    encrypt (bits);
  read_certificate ();
  sign_and_agree ();
  shake_hands ();
  exit (0);
}

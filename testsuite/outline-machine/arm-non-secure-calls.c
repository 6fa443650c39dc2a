/* A call out of TrustZone's secure state clears the registers first, and is not
   written as other calls are.  */
/* { dg-do compile } */
/* { dg-options "-Os -mcpu=cortex-m33 -mthumb -mfloat-abi=soft -mcmse -fno-pie" } */
/* { dg-require-backend arm } */

typedef int __attribute__((cmse_nonsecure_call)) non_secure(int);
int ask(non_secure *callback) { return callback(1) + 1; }

/* { dg-final { scan-remark "it calls non-secure code" } } */
/* { dg-final { same-code-as-plain } } */

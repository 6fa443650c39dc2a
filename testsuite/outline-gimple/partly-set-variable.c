/* A value that is set and used under one condition draws no warning, and a body
   that only reads draws no advice.  */
/* { dg-do compile } */
/* { dg-options "-Os -Wall -Wextra -Wlarger-than=16 -Wsuggest-attribute=pure" } */
/* { dg-peepx stress } */

#include "check.h"

int parse(const char *), count;
const char *find(const char *, int);
void show(int);

#define OPTION(k) \
  int get##k(const char *text) { \
    int value; \
    const char *at = find(text, k); \
    if (at) { show(k); count += *at; value = parse(at); } \
    show(k + 1); \
    return at ? value * (k + 2) : -1; }
EIGHT(OPTION)

struct node { struct node *next; int key; };
#define SEARCH(k) \
  void search##k(struct node *n, int *to) { while (n->key != k) n = n->next; to[k] = k % 2 ? parse(0) : n->next->key / (k + 3); }
EIGHT(SEARCH)

/* { dg-final { scan-remark {outline-early: .*variable is set before it is used} } } */
/* { dg-final { fired outline-late } } */

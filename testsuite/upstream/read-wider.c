/* { dg-options "-O2 -march=rv64gc -mabi=lp64d -fdump-rtl-peephole2" } */
/* The result goes through a copy in another block, and is then stored.  */

void __RTL (startwith ("peephole2"))
narrow (void)
{
(function "narrow"
  (insn-chain
    (block 2
      (edge-from entry (flags "FALLTHRU"))
      (cnote 2 [bb 2] NOTE_INSN_BASIC_BLOCK)
      (cinsn 100 (set (reg:SI a0) (plus:SI (reg:SI a1) (reg:SI a1))))
      (cinsn 101 (set (reg:SI a2) (reg:SI a0)))
      (edge-to 3 (flags "FALLTHRU")))
    (block 3
      (edge-from 2 (flags "FALLTHRU"))
      (cnote 3 [bb 3] NOTE_INSN_BASIC_BLOCK)
      (cinsn 4 (set (reg:SI a3) (reg:SI a2)))
      (cinsn 5 (set (mem:SI (reg:DI a5) [0  A64]) (reg:SI a3)))
      (edge-to exit (flags "FALLTHRU")))))
}

void __RTL (startwith ("peephole2"))
wide (void)
{
(function "wide"
  (insn-chain
    (block 2
      (edge-from entry (flags "FALLTHRU"))
      (cnote 2 [bb 2] NOTE_INSN_BASIC_BLOCK)
      (cinsn 200 (set (reg:SI a0) (plus:SI (reg:SI a1) (reg:SI a1))))
      (cinsn 201 (set (reg:SI a2) (reg:SI a0)))
      (edge-to 3 (flags "FALLTHRU")))
    (block 3
      (edge-from 2 (flags "FALLTHRU"))
      (cnote 3 [bb 3] NOTE_INSN_BASIC_BLOCK)
      (cinsn 4 (set (reg:SI a3) (reg:SI a2)))
      (cinsn 5 (set (mem:DI (reg:DI a5) [0  A64]) (reg:DI a3)))
      (edge-to exit (flags "FALLTHRU")))))
}

/* { dg-final { scan-rtl-dump-not "insn 100 " "peephole2" } } */
/* { dg-final { scan-rtl-dump "insn 200 " "peephole2" } } */

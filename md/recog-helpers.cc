
/* What a define_peephole2 can learn about the bits of a hard register.

   What is known of a value comes from the insns of the current block as they
   now are.  Looking further back would not be safe: a peephole that reuses an
   old value makes it live for longer, which the other blocks would not
   know.  */

/* How many insns to look at for one answer.  */
static const int peep2_search_limit = 32;

/* Return true if X is an integer that lies in one register.  */

static bool
peep2_integer_reg_p (const_rtx x)
{
  return (REG_P (x)
	  && REG_NREGS (x) == 1
	  && HWI_COMPUTABLE_MODE_P (GET_MODE (x)));
}

/* Return the SET that gave all of REG the value which it has before the
   matched insns, or null if there is none near them.  */

static rtx
peep2_last_set (rtx reg)
{
  if (!peep2_integer_reg_p (reg) || fixed_regs[REGNO (reg)])
    return NULL_RTX;

  rtx_insn *insn = peep2_next_insn (0);
  rtx_insn *head = BB_HEAD (BLOCK_FOR_INSN (insn));
  for (int count = 0; insn != head && count < peep2_search_limit;)
    {
      insn = PREV_INSN (insn);
      if (!NONDEBUG_INSN_P (insn))
	continue;
      count++;
      if (!reg_set_p (reg, insn))
	continue;

      rtx set = NONJUMP_INSN_P (insn) ? single_set (insn) : NULL_RTX;
      if (!set
	  || !peep2_integer_reg_p (SET_DEST (set))
	  || REGNO (SET_DEST (set)) != REGNO (reg))
	break;

      /* Where operations fill a word, GCC may count on the bits above a
	 narrow value, so they have to be those of that value.  */
      machine_mode mode = GET_MODE (SET_DEST (set));
      int excess = GET_MODE_UNIT_PRECISION (mode);
      excess -= GET_MODE_UNIT_PRECISION (GET_MODE (reg));
      if (excess >= 0
	  && (!WORD_REGISTER_OPERATIONS
	      || (int) num_sign_bit_copies (SET_SRC (set), mode) > excess))
	return set;
      break;
    }
  return NULL_RTX;
}

/* Return a mask, in the form of a CONST_INT's value, of bits that are zero
   in REG before the matched insns.  */

HOST_WIDE_INT
peep2_known_zero (rtx reg)
{
  rtx set = peep2_last_set (reg);
  if (!set)
    return 0;
  machine_mode mode = GET_MODE (SET_DEST (set));
  return trunc_int_for_mode (~nonzero_bits (SET_SRC (set), mode),
			     GET_MODE (reg));
}

/* Likewise of bits that are one.  */

HOST_WIDE_INT
peep2_known_one (rtx reg)
{
  rtx set = peep2_last_set (reg);
  if (!set || !CONST_INT_P (SET_SRC (set)))
    return 0;
  return trunc_int_for_mode (INTVAL (SET_SRC (set)), GET_MODE (reg));
}

/* Return how many of the top bits of REG, at least, equal its sign before
   the matched insns.  */

int
peep2_sign_copies (rtx reg)
{
  rtx set = peep2_last_set (reg);
  if (!set)
    return 1;
  machine_mode mode = GET_MODE (SET_DEST (set));
  int copies = num_sign_bit_copies (SET_SRC (set), mode);
  copies -= GET_MODE_UNIT_PRECISION (mode);
  copies += GET_MODE_UNIT_PRECISION (GET_MODE (reg));
  return MAX (copies, 1);
}

/* Return true if INSN, which reads REG, depends on at most its low BITS
   bits.  An operation in a narrow mode does not show that, since GCC may
   count on it to work on the whole word.  */

static bool
peep2_reads_only_low_p (rtx_insn *insn, rtx reg, unsigned HOST_WIDE_INT bits)
{
  rtx pat = PATTERN (insn);
  if (GET_CODE (pat) == PARALLEL
      && XVECLEN (pat, 0) == 2
      && GET_CODE (XVECEXP (pat, 0, 1)) == CLOBBER
      && REG_P (XEXP (XVECEXP (pat, 0, 1), 0)))
    pat = XVECEXP (pat, 0, 0);
  if (GET_CODE (pat) != SET)
    return false;

  rtx dest = SET_DEST (pat);
  rtx src = SET_SRC (pat);
  if (!REG_P (dest) && (!MEM_P (dest) || reg_overlap_mentioned_p (reg, dest)))
    return false;

  if (GET_CODE (src) == AND
      && peep2_integer_reg_p (XEXP (src, 0))
      && CONST_INT_P (XEXP (src, 1)))
    return (bits < HOST_BITS_PER_WIDE_INT
	    && UINTVAL (XEXP (src, 1)) >> bits == 0
	    && TRULY_NOOP_TRUNCATION_MODES_P (GET_MODE (src), word_mode));

  if (GET_CODE (src) == ZERO_EXTEND || GET_CODE (src) == SIGN_EXTEND)
    src = XEXP (src, 0);
  else if (!MEM_P (dest))
    return false;
  return (peep2_integer_reg_p (src)
	  && GET_MODE_UNIT_PRECISION (GET_MODE (src)) <= bits
	  && TRULY_NOOP_TRUNCATION_MODES_P (GET_MODE (src), word_mode));
}

/* Return true if at most the low BITS bits of REG are read after the first
   OFS matched insns.  */

bool
peep2_only_low_p (int ofs, rtx reg, unsigned HOST_WIDE_INT bits)
{
  if (peep2_reg_dead_p (ofs, reg))
    return true;
  if (!peep2_integer_reg_p (reg) || fixed_regs[REGNO (reg)])
    return false;

  rtx_insn *insn = peep2_next_insn (ofs - 1);
  rtx_insn *end = BB_END (BLOCK_FOR_INSN (insn));
  for (int count = 0; insn != end && count < peep2_search_limit;)
    {
      insn = NEXT_INSN (insn);
      if (!NONDEBUG_INSN_P (insn))
	continue;
      count++;
      if (!NONJUMP_INSN_P (insn)
	  || (reg_referenced_p (reg, PATTERN (insn))
	      && !peep2_reads_only_low_p (insn, reg, bits)))
	return false;
      if (dead_or_set_p (insn, reg))
	return true;
    }
  return false;
}

/* Return true if X may read more of a register than REG is.  */

static bool
peep2_mentions_wider_p (const_rtx x, const_rtx reg)
{
  if (REG_P (x))
    return (reg_overlap_mentioned_p (reg, x)
	    && partial_subreg_p (GET_MODE (reg), GET_MODE (x)));
  if (!ARITHMETIC_P (x) && !COMPARISON_P (x) && !UNARY_P (x) && !MEM_P (x))
    return reg_overlap_mentioned_p (reg, x);
  return (peep2_mentions_wider_p (XEXP (x, 0), reg)
	  || (BINARY_P (x) && peep2_mentions_wider_p (XEXP (x, 1), reg)));
}

static bool peep2_read_wider_after_p (rtx_insn *, rtx, int *);

/* Return true if INSN may read the bits above REG, or pass them on to an insn
   that does.  Look at no more than *BUDGET insns.  */

static bool
peep2_reads_wider_p (rtx_insn *insn, rtx reg, int *budget)
{
  if (CALL_P (insn) && find_reg_fusage (insn, USE, reg))
    return true;
  if (!reg_referenced_p (reg, PATTERN (insn)))
    return false;
  rtx set = PATTERN (insn);
  if (GET_CODE (set) != SET || peep2_mentions_wider_p (SET_SRC (set), reg))
    return true;
  if (REG_P (SET_DEST (set)))
    return peep2_read_wider_after_p (insn, SET_DEST (set), budget);
  return peep2_mentions_wider_p (SET_DEST (set), reg);
}

/* Likewise for the insns that the value of REG after INSN can reach.  */

static bool
peep2_read_wider_after_p (rtx_insn *insn, rtx reg, int *budget)
{
  if (!SCALAR_INT_MODE_P (GET_MODE (reg))
      || !partial_subreg_p (GET_MODE (reg), word_mode))
    return false;

  auto_vec<rtx_insn *, 8> starts;
  auto_bitmap seen;
  starts.quick_push (insn);
  while (!starts.is_empty ())
    {
      insn = starts.pop ();
      basic_block bb = BLOCK_FOR_INSN (insn);
      bool live = true;
      while (live && insn != BB_END (bb))
	{
	  insn = NEXT_INSN (insn);
	  if (!NONDEBUG_INSN_P (insn))
	    continue;
	  if (--*budget < 0 || peep2_reads_wider_p (insn, reg, budget))
	    return true;
	  live = !dead_or_set_p (insn, reg);
	}

      edge e;
      edge_iterator ei;
      FOR_EACH_EDGE (e, ei, bb->succs)
	if (live && REGNO_REG_SET_P (df_get_live_in (e->dest), REGNO (reg)))
	  {
	    if (e->dest == EXIT_BLOCK_PTR_FOR_FN (cfun))
	      return true;
	    if (bitmap_set_bit (seen, e->dest->index))
	      starts.safe_push (BB_HEAD (e->dest));
	  }
    }
  return false;
}

/* Return true if the bits of the word above REG may be read after the first OFS
   matched insns.  Where operations fill a word, GCC may count on what they
   leave there.  */

bool
peep2_read_wider_p (int ofs, rtx reg)
{
  int budget = 4 * peep2_search_limit;
  return (WORD_REGISTER_OPERATIONS
	  && REG_P (reg)
	  && !peep2_reg_dead_p (ofs, reg)
	  && peep2_read_wider_after_p (peep2_next_insn (ofs - 1), reg,
				       &budget));
}

/* Return true if an insn that is made now will be split while there can still
   be new pseudos.  */

bool
before_first_split_p ()
{
  return (can_create_pseudo_p ()
	  && !(cfun->curr_properties & PROP_rtl_split_insns));
}

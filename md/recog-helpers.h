
/* In recog.cc, for the patterns that peepx-gen writes.  */
extern HOST_WIDE_INT peep2_known_zero (rtx);
extern HOST_WIDE_INT peep2_known_one (rtx);
extern int peep2_sign_copies (rtx);
extern bool peep2_only_low_p (int, rtx, unsigned HOST_WIDE_INT);
extern bool peep2_read_wider_p (int, rtx);
extern bool before_first_split_p ();

// Tests that pass and tests that fail, so that both kinds of message print.
#include <gtest/gtest.h>

struct Squares : testing::TestWithParam<int> {};
TEST_P (Squares, AreEven) { EXPECT_EQ (GetParam () * GetParam () % 2, 0); }
INSTANTIATE_TEST_SUITE_P (Small, Squares, testing::Range (0, 4));

TEST (Text, Differs) { EXPECT_EQ (std::string ("a\nb\nc"), "a\nx\nc"); }
TEST (Numbers, AreNear) { EXPECT_NEAR (1.0, 1.25, 0.125); EXPECT_STRCASEEQ ("A", "a"); }

int
main (int argc, char **argv)
{
  testing::InitGoogleTest (&argc, argv);
  return RUN_ALL_TESTS () != 1 || testing::UnitTest::GetInstance ()->failed_test_count () != 4;
}

// Expectations that are met and expectations that are not.
#include <gmock/gmock.h>

struct Port { MOCK_METHOD (int, send, (int)); };

TEST (Mock, Answers)
{
  Port port;
  EXPECT_CALL (port, send (testing::Gt (1))).Times (testing::Between (1, 2)).WillRepeatedly (testing::Return (7));
  EXPECT_EQ (port.send (2), 7);
}

TEST (Mock, IsNeverCalled) { Port port; EXPECT_CALL (port, send (1)).Times (testing::AtLeast (2)); }
TEST (Matchers, Pair) { EXPECT_THAT ((std::vector{ 1, 2, 3 }), testing::UnorderedElementsAre (3, 1, 4)); }

int
main (int argc, char **argv)
{
  testing::InitGoogleMock (&argc, argv);
  return RUN_ALL_TESTS () != 1 || testing::UnitTest::GetInstance ()->failed_test_count () != 2;
}

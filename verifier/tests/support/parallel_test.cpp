#include "support/parallel.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <latch>
#include <numeric>

#include "support/error.h"

namespace plumbline {
namespace {

TEST(OrderedWork, FinishesInOrderThoughTheFirstIsPreparedLast) {
  std::latch others(99);
  std::vector<size_t> finished;
  for_each_in_order(1000, 4, [&](size_t index) -> Finish {
    if (index == 0) others.wait();
    if (index > 0 && index < 100) others.count_down();
    return [&, index] { finished.push_back(index); };
  });
  std::vector<size_t> rising(1000);
  std::iota(rising.begin(), rising.end(), 0);
  EXPECT_EQ(finished, rising);
}

TEST(OrderedWork, LeavesEachThreadEveryCore) {
  const size_t cores = threads_for(0);
  std::latch all_have_started(3);
  std::vector<size_t> allowed;
  for_each_in_order(3, 3, [&](size_t) -> Finish {
    all_have_started.arrive_and_wait();
    return [&, own = threads_for(0)] { allowed.push_back(own); };
  });
  EXPECT_THAT(allowed, testing::ElementsAre(cores, cores, cores));
}

TEST(OrderedWork, ThrowsTheFirstFailureByIndexAndFinishesNothingAfterIt) {
  std::latch later_has_failed(1);
  size_t finished = 0;
  const auto prepare = [&](size_t index) -> Finish {
    if (index == 5) later_has_failed.wait();
    if (index == 6) later_has_failed.count_down();
    if (index == 5 || index == 6) fail("piece {}", index);
    return [&] { ++finished; };
  };
  EXPECT_THAT([&] { for_each_in_order(10'000, 3, prepare); },
              testing::ThrowsMessage<Error>(testing::StrEq("piece 5")));
  EXPECT_EQ(finished, 5U);
}

}  // namespace
}  // namespace plumbline

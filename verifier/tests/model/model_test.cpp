#include <gtest/gtest.h>

#include <initializer_list>

#include "model/artifact.h"
#include "model/compare.h"
#include "support/error.h"

namespace plumbline {
namespace {

/// From the outermost frame inwards.
const Chain* chain_of(LocationPool& pool, std::initializer_list<uint32_t> lines) {
  const Chain* chain = nullptr;
  for (const uint32_t line : lines)
    chain = pool.chain({.file = pool.path("k.py"), .line = line}, chain);
  return chain;
}

TEST(Paths, MatchByWholeTrailingComponents) {
  EXPECT_TRUE(share_trailing_components("lib/k.py", "/src/lib/k.py"));
  EXPECT_TRUE(share_trailing_components("../../lib/k.py", "/src/lib/k.py"));
  EXPECT_TRUE(share_trailing_components("src/lib/k.py", "k.py"));
  EXPECT_FALSE(share_trailing_components("k.py", "/src/my_k.py"));
  EXPECT_FALSE(share_trailing_components("other/k.py", "/src/lib/k.py"));
  EXPECT_FALSE(share_trailing_components("k.py", ""));
}

TEST(Chains, AreInternedAndBounded) {
  LocationPool pool;
  EXPECT_EQ(chain_of(pool, {1, 2}), chain_of(pool, {1, 2}));
  const Chain* deepest = nullptr;
  while (depth(deepest) < kChainDepthLimit)
    deepest = pool.chain({.file = pool.path("k.py")}, deepest);
  EXPECT_THROW(pool.chain({.file = pool.path("k.py")}, deepest), Error);
}

TEST(Chains, ColumnsCountOnlyWhereBothHaveThem) {
  LocationPool pool;
  const Frame bare{.file = pool.path("./src//k.py"), .line = 3};
  const Frame fourth{.file = pool.path("src/k.py"), .line = 3, .column = 4};
  const Frame fifth{.file = pool.path("src/k.py"), .line = 3, .column = 5};
  EXPECT_TRUE(same_position(bare, fourth));
  EXPECT_FALSE(same_position(fourth, fifth));
}

TEST(Chains, OmittingKeepsTheOrderAndCountsLineZeroAsAGap) {
  LocationPool pool;
  const Chain* whole = chain_of(pool, {1, 2, 3});
  EXPECT_TRUE(omits_frames_of(chain_of(pool, {1, 3}), whole));
  EXPECT_TRUE(omits_frames_of(chain_of(pool, {1, 0, 3}), whole));
  EXPECT_FALSE(omits_frames_of(chain_of(pool, {3, 1}), whole));
  EXPECT_FALSE(omits_frames_of(whole, whole));
}

TEST(Architectures, APlainNameMeansItsVariantsToo) {
  EXPECT_TRUE(arch_matches("sm_120a", "sm_120"));
  EXPECT_FALSE(arch_matches("sm_120", "sm_120a"));
  EXPECT_FALSE(arch_matches("sm_120a", "sm_12"));
}

}  // namespace
}  // namespace plumbline

#include <gmock/gmock.h>

#include "tests/interpreter/kernel_run.h"

namespace plumbline::interpreter {
namespace {

std::vector<uint32_t> results_of(std::string_view body, uint32_t threads) {
  const KernelRun run(body, threads);
  EXPECT_EQ(run.failure, "") << body;
  std::vector<uint32_t> results;
  results.reserve(threads);
  for (const Cell cell : run.cells)
    results.push_back(cell.unwritten % 2 == 0 ? static_cast<uint32_t>(cell.bits) : 99);
  return results;
}

TEST(Machine, ThreadsOfAWarpExchangeValues) {
  // A lane that has no thread gives what was never written, which is 99 here.
  const std::vector<std::pair<std::string_view, std::vector<uint32_t>>> cases = {
      {"shfl.sync.up.b32 %d, %lane, 1, 0, -1", {0, 0, 1, 2}},
      {"shfl.sync.down.b32 %d, %lane, 1, 31, 15", {1, 2, 3, 99}},
      {"shfl.sync.down.b32 %a|%p, %lane, 1, 0x1e1f, 15; selp.u32 %d, %a, 7, %p", {1, 7, 3, 7}},
      {"shfl.sync.bfly.b32 %d, %lane, 3, 31, 15", {3, 2, 1, 0}},
      {"shfl.sync.idx.b32 %d, %lane, 33, 0x1e1f, 15", {1, 1, 3, 3}},
      {"setp.gt.u32 %p, %lane, 1; vote.sync.ballot.b32 %d, !%p, 15", {3, 3, 3, 3}},
      {"setp.gt.u32 %p, %lane, 1; selp.u32 %a, 12, 3, %p; vote.sync.all.pred %d, %p, %a",
       {0, 0, 1, 1}},
      {"setp.eq.u32 %p, %lane, 1; vote.sync.any.pred %d, %p, 15", {1, 1, 1, 1}},
      {"setp.eq.u32 %p, %lane, 9; vote.sync.uni.pred %d, %p, 15", {1, 1, 1, 1}},
      {"redux.sync.add.s32 %d, %lane, 15", {6, 6, 6, 6}},
      {"sub.s32 %a, %lane, 1; redux.sync.max.s32 %d, %a, 15", {2, 2, 2, 2}},
      {"sub.s32 %a, %lane, 1; redux.sync.min.u32 %d, %a, 15", {0, 0, 0, 0}},
      {"and.b32 %a, %lane, 1; match.any.sync.b32 %d, %a, 15", {5, 10, 5, 10}},
      {"match.all.sync.b32 %d|%p, %lane, 15", {0, 0, 0, 0}},
      {"elect.sync _|%d, 15", {1, 0, 0, 0}},
      {"mov.u32 %d, 0; setp.gt.u32 %p, %lane, 1; @%p activemask.b32 %d", {0, 0, 12, 12}},
      {"setp.eq.u32 %p, %lane, 0; @%p exit; bar.warp.sync 15; mov.u32 %d, %lanemask_lt",
       {99, 1, 3, 7}},
  };
  for (const auto& [body, wanted] : cases) EXPECT_EQ(results_of(body, 4), wanted) << body;
}

TEST(Machine, ABarrierWaitsForEachThreadThatHasNotFinished) {
  using testing::Each;
  EXPECT_THAT(results_of("red.add.u32 [%out], 1; bar.sync 0; ld.u32 %d, [%out]", 70), Each(70));
  EXPECT_THAT(results_of("setp.lt.u32 %p, %lane, 5; bar.red.popc.u32 %d, 0, %p", 70), Each(5));
  EXPECT_THAT(results_of("setp.lt.u32 %p, %lane, 5; barrier.red.and.pred %d, 1, 96, %p", 70),
              Each(0));
  EXPECT_EQ(
      results_of("setp.gt.u32 %p, %lane, 0; @%p exit; bar.red.or.pred %d, 0, !%p", 70).front(), 1);
  const std::string_view handover =
      "setp.lt.u32 %p, %lane, 32; @!%p st.u32 [%out], 4; @!%p bar.arrive 1, 64; @%p bar.sync 1, "
      "64; ld.u32 %d, [%out]";
  EXPECT_THAT(results_of(handover, 64), Each(4));
}

TEST(Machine, KnowsEachBitThatWasNeverWritten) {
  const std::vector<std::pair<std::string_view, uint32_t>> cases = {
      {"mov.b32 %d, %a", 0xffffffff},
      {".local .b32 l; st.local.u8 [l+1], 1; ld.local.u32 %d, [l]", 0xffff00ff},
      {"and.b32 %b, %a, 0xf0; or.b32 %c, %b, 0x30; shl.b32 %d, %c, 4", 0xc00},
      {"and.b32 %b, %a, 1; add.u32 %d, %b, 1", 0xffffffff},
      {"mov.pred %p, 1; selp.b32 %d, 1, %a, %p", 0},
      {"selp.b32 %d, 1, 1, %q", 0xffffffff},
      {"div.u32 %d, 1, 0", 0xffffffff},
  };
  for (const auto& [body, wanted] : cases)
    EXPECT_EQ(static_cast<uint32_t>(KernelRun(body).cells[0].unwritten), wanted) << body;
}

TEST(Machine, GivesVariablesTheirInitialValuesAndCallsThroughThem) {
  const std::string_view before = R"(
      .func (.reg .b32 r) twice(.reg .b32 x) { add.u32 r, x, x; }
      .const .u32 numbers[] = {5, -6};
      .global .u64 table[2] = {twice, generic(numbers)+4};
      .global .u8 bytes[2] = {0xff(numbers+3), 0xff00(numbers+512)};)";
  const std::string_view call =
      "ld.global.v2.u64 {%a, %b}, [table]; ld.u32 %c, [%b]; P: .callprototype (.reg .b32 _) _ "
      "(.reg .b32 _); call (%d), %a, (%c), P";
  EXPECT_EQ(static_cast<int32_t>(KernelRun(call, 1, before).cells[0].bits), -12);
  EXPECT_EQ(KernelRun("ld.global.u16 %d, [bytes]", 1, before).cells[0].bits, 0x203);
  EXPECT_THAT(KernelRun("mov.u64 %a, numbers; st.u32 [%a], 1", 1, before).failure,
              testing::HasSubstr("constant memory"));
}

TEST(Machine, NamesWhatEndsARun) {
  const std::vector<std::pair<std::string_view, std::string_view>> cases = {
      {"ld.u32 %d, [%out+512]", "byte 512 of scratch, which has 512"},
      {"st.u8 [%out-1], 0", "byte -1 of scratch"},
      {"ld.v2.u32 {%a, %d}, [%out+4]", "misaligned"},
      {"ld.u32 %d, [0]", "at 0x0 is out of bounds"},
      {".local .b32 l; ld.local.u32 %d, [l-4]", "out of bounds"},
      {"mov.u64 %a, 16; call %a, (), P", "where no function is"},
      {"call elsewhere", "elsewhere, which no file defines"},
      {"wgmma.fence.sync.aligned", "wgmma.fence.sync.aligned cannot be run"},
      {"prmt.b32.f4e %d, 1, 2, 3", "prmt.b32.f4e cannot be run"},
      {"cvt.rn.satfinite.e4m3x2.f32 %d, %a, %b", "cannot be run"},
      {"ld.global.L2::cache_hint.u32 %d, [%out], %a", "L2::cache_hint"},
      {"mov.u32 %d, %envreg3", "%envreg3"},
      {"add.u32 7, 1, 2", "no register"},
      {"bar.sync 16", "no barrier 16"},
      {"bar.sync 0, 64", "deadlock"},
      {"bar.warp.sync 2", "not in the mask"},
      {"L: bra L", "limit of 1000000 steps"},
      {"trap", "traps"},
  };
  for (const auto& [body, words] : cases)
    EXPECT_THAT(KernelRun(body).failure, testing::HasSubstr(std::string(words))) << body;
  EXPECT_EQ(KernelRun("mov.pred %p, 0; @%p wgmma.fence.sync.aligned").failure, "");
}

}  // namespace
}  // namespace plumbline::interpreter

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ptx/effects.h"
#include "ptx/flow.h"
#include "ptx/operands.h"
#include "ptx/parser.h"
#include "ptx/table.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline::ptx {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

TEST(Ptx, DeclarationsHaveTheirParts) {
  const Module module = parse_module(R"(.version 8.0 .target compute_90a
      .visible.global .align 0x10 .v4 .f32 table[2][] = {{1, 2}, {3, 4}}, other;
      .func (.param .b32 out) f(.param .u64 .ptr .global .align 4 p, .reg .b16 h) { .reg.b32 %r<9>; { .local .b8 x[8]; } })");
  EXPECT_EQ(module.target, "sm_90a");
  ASSERT_EQ(module.declarations.size(), 2);
  EXPECT_THAT(module.declarations[0],
              FieldsAre(Space::kGlobal, ".f32", "table", 4, 16, std::nullopt, ElementsAre(2, 0),
                        "{{1, 2}, {3, 4}}", 0, Linkage::kExported));
  EXPECT_EQ(module.declarations[1].name, "other");
  const Function& function = module.functions.at(0);
  EXPECT_EQ(function.results.at(0).name, "out");
  EXPECT_THAT(function.parameters.at(0), FieldsAre(Space::kParam, ".u64", "p", 1, 0, std::nullopt,
                                                   IsEmpty(), "", 0, Linkage::kOwn));
  EXPECT_EQ(function.declarations.at(0).count, 9);
  EXPECT_EQ(function.declarations.at(1).block, 1);
}

TEST(Ptx, AnInstructionHasItsGuardAndOperands) {
  const Module module = parse_fragment(
      "@!%p1 ld .global.L2::128B /* ; */ .v2.f32 {%f1, _}, // ;\n [%rd1+-8], %tid.x;");
  const Instruction& load = module.functions[0].instructions.at(0);
  EXPECT_EQ(load.mnemonic->text, "ld.global.L2::128B.v2.f32");
  EXPECT_EQ(load.guard, "%p1");
  EXPECT_TRUE(load.is_guard_negated);
  EXPECT_EQ(effect_of(load).kind, InstructionKind::kLoad);
  const std::vector<Operand> operands = parse_operands(load.operands);
  ASSERT_EQ(operands.size(), 3);
  EXPECT_EQ(operands[0].kind, Operand::Kind::kVector);
  EXPECT_THAT(operands[0].names(), ElementsAre("%f1", "_"));
  EXPECT_EQ(operands[1].kind, Operand::Kind::kAddress);
  EXPECT_EQ(operands[1].parts.at(0).text, "%rd1+-8");
  EXPECT_EQ(operands[2].text, "%tid.x");
}

TEST(Ptx, ALabelBelongsToItsBlock) {
  const Module module = parse_fragment(R"(
      { again: nanosleep.u32 1; @%p bra again; }
      { again: nanosleep.u32 2; @%p bra again; }
      list: .branchtargets first, last;
      brx.idx %r1, list;
      first: ret;
      last: exit;)");
  EXPECT_THAT(flow_graph(module.functions[0]),
              ElementsAre(FieldsAre(0, 2, ElementsAre(0, 1)), FieldsAre(2, 4, ElementsAre(1, 2)),
                          FieldsAre(4, 5, ElementsAre(3, 4)), FieldsAre(5, 6, IsEmpty()),
                          FieldsAre(6, 7, IsEmpty())));
}

TEST(Ptx, TwoInstructionsAreTheSameButForSymbols) {
  const Module module = parse_fragment(
      "mov.u64 %rd1, name_1; mov.u64 %rd1,/**/name_2; mov.u64 %rd2, name_1; mov.u64 %rd1, 1; "
      "mov.u64 %rd1, 2;");
  const std::vector<Instruction>& all = module.functions[0].instructions;
  EXPECT_TRUE(same_instruction(all[0], all[1]));
  EXPECT_FALSE(same_instruction(all[0], all[2]));
  EXPECT_FALSE(same_instruction(all[3], all[4]));
}

TEST(Ptx, OnlyWhatMayReachGlobalMemoryHasAKind) {
  const Module module = parse_fragment(R"(
      st.shared::cta.u32 [%r1], 0; st.u32 [%SP+4], 0; st.u64 [%rd1], %SP; st.u32 [%SPL], 0;
      cp.async.bulk.global.shared::cta.bulk_group [%rd1], [%r1], 16; cp.async.cg.shared.global [%r1], [%rd1], 16;
      cp.async.bulk.prefetch.L2.global [%rd1], 16; multimem.cp.async.bulk.global.shared::cta [%rd1], [%r1], 16;
      call.uni (r), vprintf, (a, b); call %rd1, (a), prototype;)");
  const auto kind = [](const Instruction& one) { return to_string(effect_of(one).kind); };
  EXPECT_EQ(join(module.functions[0].instructions, " ", kind),
            "other other store store store load other store print call");
}

TEST(Ptx, TwoLettersRuleOutNoEffect) {
  for (const char* mnemonic :
       {"ld.u8", "ldu.u8", "st.u8", "atom.add", "red.add", "cp.async.ca", "cp.reduce.async.bulk",
        "multimem.st", "wmma.store.d", "tensormap.replace", "call", "trap", "brkpt"})
    EXPECT_TRUE(may_have_effect(mnemonic)) << mnemonic;
  for (const char* mnemonic : {"add.f32", "mov.b32", "setp.eq", "l", ""})
    EXPECT_FALSE(may_have_effect(mnemonic)) << mnemonic;
}

TEST(Ptx, BlocksNestToTheLimit) {
  const auto nested = [](size_t depth) {
    return ".version 8.0 .target sm_90 .entry k() {" + std::string(depth, '{') +
           std::string(depth + 1, '}');
  };
  EXPECT_EQ(parse_module(nested(kBlockDepthLimit)).functions.at(0).blocks.size(),
            kBlockDepthLimit + 1);
  EXPECT_THROW(parse_module(nested(kBlockDepthLimit + 1)), Error);
  EXPECT_EQ(parse_operands(std::string(100'000, '[')).size(), 1);
}

}  // namespace
}  // namespace plumbline::ptx

// The expected values follow from the PTX manual, or from the host's arithmetic.
#include <bit>
#include <cfenv>
#include <cmath>

#include <gtest/gtest.h>

#include "tests/interpreter/kernel_run.h"

namespace plumbline::interpreter {
namespace {

void expect_results(uint8_t bits,
                    std::initializer_list<std::pair<std::string_view, uint64_t>> cases) {
  const uint64_t mask = Type{.bits = bits}.mask();
  for (const auto& [body, wanted] : cases) {
    const KernelRun run(body);
    EXPECT_EQ(std::tuple(run.failure, run.cells[0].bits & mask, run.cells[0].unwritten & mask),
              std::tuple("", wanted, 0))
        << body;
  }
}

TEST(Interpreter, AddsAndMultipliesIntegersOf32Bits) {
  expect_results(32, {
                         {"add.s32 %d, 0x7fffffff, 1", 0x80000000},
                         {"add.sat.s32 %d, 0x7fffffff, 1", 0x7fffffff},
                         {"sub.u32 %d, 0, 1", 0xffffffff},
                         {"sub.sat.s32 %d, -2147483648, 1", 0x80000000},
                         {"add.cc.u32 %a, 0xffffffff, 1; addc.u32 %d, 0, 0", 1},
                         {"add.cc.u32 %a, 0xfffffffe, 1; addc.u32 %d, 0, 0", 0},
                         {"add.cc.u32 %a, -1, 1; addc.cc.u32 %a, -1, 0; addc.u32 %d, 5, 0", 6},
                         {"sub.cc.u32 %a, 0, 1; subc.u32 %d, 5, 0", 4},
                         {"sub.cc.u32 %a, 0, 1; subc.cc.u32 %a, 1, 0; subc.u32 %d, 5, 0", 5},
                         {"mul.lo.s32 %d, 0x10000, 0x10001", 0x10000},
                         {"mul.hi.s32 %d, -1, 1", 0xffffffff},
                         {"mul.hi.u32 %d, -1, -1", 0xfffffffe},
                         {"mul.wide.s16 %d, 0x8000, 2", 0xffff0000},
                         {"mul.wide.u16 %d, 0xffff, 0xffff", 0xfffe0001},
                         {"mad.lo.s32 %d, -2, 3, 7", 1},
                         {"mad.hi.u32 %d, -1, -1, 3", 1},
                         {"mad.lo.cc.u32 %a, -1, 1, 1; madc.hi.u32 %d, 0x10000, 0x10000, 1", 3},
                         {"mad.hi.cc.u32 %a, -1, -1, 2; madc.lo.cc.u32 %d, 2, 2, 0", 5},
                         {"mul24.lo.s32 %d, 0xffffff, 2", 0xfffffffe},
                         {"mul24.hi.u32 %d, 0xffffff, 0xffffff", 0xfffffe00},
                         {"div.s32 %d, -7, 2", 0xfffffffd},
                         {"div.u32 %d, -7, 2", 0x7ffffffc},
                         {"div.s32 %d, -2147483648, -1", 0x80000000},
                         {"rem.s32 %d, -7, 2", 0xffffffff},
                         {"rem.u32 %d, -7, 2", 1},
                         {"neg.s32 %d, -2147483648", 0x80000000},
                         {"abs.s32 %d, -5", 5},
                         {"abs.s32 %d, -2147483648", 0x80000000},
                         {"min.s32 %d, -1, 1", 0xffffffff},
                         {"min.u32 %d, -1, 1", 1},
                         {"max.s32 %d, -1, 1", 1},
                         {"max.u32 %d, -1, 1", 0xffffffff},
                         {"sad.s32 %d, -3, 4, 10", 17},
                     });
}

TEST(Interpreter, HasIntegersOf64Bits) {
  expect_results(64, {
                         {"mul.hi.u64 %d, -1, -1", 0xfffffffffffffffe},
                         {"mul.hi.s64 %d, -1, -1", 0},
                         {"mul.wide.s32 %d, -1, 2", 0xfffffffffffffffe},
                         {"mad.wide.u32 %d, -1, -1, 1", 0xfffffffe00000002},
                         {"div.s64 %d, 0x8000000000000000, -1", 0x8000000000000000},
                         {"rem.s64 %d, 0x8000000000000000, -1", 0},
                         {"add.cc.u64 %a, -1, 1; addc.u64 %d, 0, 0", 1},
                         {"shl.b64 %d, 1, 63", 0x8000000000000000},
                         {"shl.b64 %d, 1, 64", 0},
                         {"shr.u64 %d, -1, 64", 0},
                         {"shr.s64 %d, -2, 200", 0xffffffffffffffff},
                         {"bfe.u64 %d, -1, 60, 8", 15},
                         {"brev.b64 %d, 1", 0x8000000000000000},
                         {"clz.b64 %d, 0", 64},
                         {"mov.b64 %d, {1, 2}", 0x200000001},
                         {"mov.b64 {%a, %d}, 0x200000001", 2},
                         {"mov.b64 %d, {1, 2, 3, 4}", 0x4000300020001},
                     });
}

TEST(Interpreter, ShiftsAndPicksBits) {
  expect_results(32, {
                         {"and.b32 %d, 0xff00, 0x0ff0", 0x0f00},
                         {"or.b32 %d, 0xff00, 0x0ff0", 0xfff0},
                         {"xor.b32 %d, 0xff00, 0x0ff0", 0xf0f0},
                         {"not.b32 %d, 1", 0xfffffffe},
                         {"cnot.b32 %d, 0", 1},
                         {"cnot.b32 %d, 2", 0},
                         {"lop3.b32 %d, 0xf0, 0xcc, 0xaa, 0x1a", 0x1a},
                         {"shl.b32 %d, 1, 32", 0},
                         {"shl.b16 %d, 0x4001, 2", 4},
                         {"shr.s32 %d, -8, 40", 0xffffffff},
                         {"shr.u32 %d, -8, 31", 1},
                         {"shr.b32 %d, -8, 32", 0},
                         {"shf.l.wrap.b32 %d, 0x80000000, 1, 33", 3},
                         {"shf.l.clamp.b32 %d, 7, 1, 40", 7},
                         {"shf.r.wrap.b32 %d, 2, 1, 33", 0x80000001},
                         {"shf.r.clamp.b32 %d, 7, 1, 40", 1},
                         {"bfe.u32 %d, 0xabcd, 4, 8", 0xbc},
                         {"bfe.s32 %d, 0xabcd, 4, 8", 0xffffffbc},
                         {"bfe.s32 %d, -1, 4, 0", 0},
                         {"bfe.s32 %d, 0x80000000, 40, 4", 0xffffffff},
                         {"bfi.b32 %d, 0xff, 0x1000, 4, 4", 0x10f0},
                         {"bfi.b32 %d, 0xff, 0, 28, 8", 0xf0000000},
                         {"bfi.b32 %d, 0xff, 5, 40, 8", 5},
                         {"prmt.b32 %d, 0x33221100, 0x77665544, 0x0741", 0x00774411},
                         {"prmt.b32 %d, 0x7f80, 0, 0x9888", 0x00ffffff},
                         {"brev.b32 %d, 3", 0xc0000000},
                         {"bmsk.clamp.b32 %d, 4, 40", 0xfffffff0},
                         {"bmsk.wrap.b32 %d, 33, 2", 6},
                         {"szext.clamp.s32 %d, 0x80, 8", 0xffffff80},
                         {"szext.wrap.u32 %d, -1, 32", 0},
                         {"popc.b32 %d, -1", 32},
                         {"clz.b32 %d, 0", 32},
                         {"clz.b32 %d, 1", 31},
                         {"bfind.u32 %d, 0", 0xffffffff},
                         {"bfind.s32 %d, -2", 0},
                         {"bfind.shiftamt.u32 %d, 1", 31},
                     });
}

TEST(Interpreter, Compares) {
  expect_results(
      32, {
              {"setp.lt.s32 %p, -1, 0; selp.u32 %d, 1, 0, %p", 1},
              {"setp.lt.u32 %p, -1, 0; selp.u32 %d, 1, 0, %p", 0},
              {"setp.hs.u32 %p, -1, 0; selp.u32 %d, 1, 0, %p", 1},
              {"setp.ls.u16 %p, 0x10000, 0; selp.u32 %d, 1, 0, %p", 1},
              {"setp.ge.s16 %p, 0x8000, 0; selp.u32 %d, 1, 0, %p", 0},
              {"setp.eq.f32 %p, 0f80000000, 0f00000000; selp.u32 %d, 1, 0, %p", 1},
              {"setp.ne.f32 %p, 0f7fc00000, 0f00000000; selp.u32 %d, 1, 0, %p", 0},
              {"setp.neu.f32 %p, 0f7fc00000, 0f00000000; selp.u32 %d, 1, 0, %p", 1},
              {"setp.leu.f32 %p, 0f3f800000, 0f00000000; selp.u32 %d, 1, 0, %p", 0},
              {"setp.gtu.f64 %p, 0d7ff8000000000000, 0d0000000000000000; selp.u32 %d, 1, 0, %p", 1},
              {"setp.num.f32 %p, 0f7fc00000, 0f00000000; selp.u32 %d, 1, 0, %p", 0},
              {"setp.nan.f32 %p, 0f7fc00000, 0f00000000; selp.u32 %d, 1, 0, %p", 1},
              {"setp.gt.f32 %p, 0f00000001, 0f00000000; selp.u32 %d, 1, 0, %p", 1},
              {"setp.gt.ftz.f32 %p, 0f00000001, 0f00000000; selp.u32 %d, 1, 0, %p", 0},
              {"setp.eq.s32 %q|%p, 1, 2; selp.u32 %d, 1, 0, %p", 1},
              {"mov.pred %q, -1; setp.eq.and.s32 %p, 1, 1, !%q; selp.u32 %d, 1, 0, %p", 0},
              {"mov.pred %q, 1; setp.eq.xor.s32 %p, 1, 2, %q; selp.u32 %d, 1, 0, %p", 1},
              {"mov.pred %q, 0; not.pred %p, %q; selp.u32 %d, 1, 0, %p", 1},
              {"testp.subnormal.f32 %p, 0f00000001; selp.u32 %d, 1, 0, %p", 1},
              {"testp.normal.f32 %p, 0f00000000; selp.u32 %d, 1, 0, %p", 1},
              {"testp.finite.f64 %p, 0d7ff0000000000000; selp.u32 %d, 1, 0, %p", 0},
              {"testp.infinite.f32 %p, 0fff800000; selp.u32 %d, 1, 0, %p", 1},
              {"testp.notanumber.f32 %p, 0f7f800001; selp.u32 %d, 1, 0, %p", 1},
              {"isspacep.global %p, %out; selp.u32 %d, 1, 0, %p", 1},
              {"isspacep.local %p, %out; selp.u32 %d, 1, 0, %p", 0},
              {"set.lt.u32.f32 %d, 0f00000000, 0f3f800000", 0xffffffff},
              {"set.lt.f32.s32 %d, -1, 0", 0x3f800000},
          });
}

TEST(Interpreter, HasTheEdgesOfFloats) {
  expect_results(32,
                 {
                     {"add.f32 %d, 0f7f800000, 0fff800000", 0x7fffffff},
                     {"add.rm.f32 %d, 0f3f800000, 0fbf800000", 0x80000000},
                     {"add.ftz.f32 %d, 0f00000001, 0f00000001", 0},
                     {"add.sat.f32 %d, 0f3f800000, 0f3f800000", 0x3f800000},
                     {"mul.sat.f32 %d, 0f7fc00000, 0f3f800000", 0},
                     {"mul.ftz.f32 %d, 0f80800000, 0f3f000000", 0x80000000},
                     {"mul.rz.f32 %d, 0f7f7fffff, 0f40000000", 0x7f7fffff},
                     {"min.f32 %d, 0f7fc00000, 0f3f800000", 0x3f800000},
                     {"min.NaN.f32 %d, 0f7fc00000, 0f3f800000", 0x7fffffff},
                     {"min.f32 %d, 0f00000000, 0f80000000", 0x80000000},
                     {"max.f32 %d, 0f80000000, 0f00000000", 0},
                     {"abs.f32 %d, 0f80000000", 0},
                     {"neg.f32 %d, 0f00000000", 0x80000000},
                     {"copysign.f32 %d, 0f80000000, 0f3f800000", 0xbf800000},
                     {"rcp.rn.f32 %d, 0f80000000", 0xff800000},
                     {"rsqrt.approx.f32 %d, 0f40800000", 0x3f000000},
                     {"sqrt.rn.f32 %d, 0fbf800000", 0x7fffffff},
                     {"ex2.approx.f32 %d, 0fff800000", 0},
                     {"ex2.approx.ftz.f32 %d, 0f40400000", 0x41000000},
                     {"lg2.approx.f32 %d, 0f00000000", 0xff800000},
                     {"sin.approx.f32 %d, 0f80000000", 0x80000000},
                     {"cos.approx.f32 %d, 0f00000000", 0x3f800000},
                     {"tanh.approx.f32 %d, 0fff800000", 0xbf800000},
                     {"mov.f32 %d, 1.5", 0x3fc00000},
                     {"mov.f32 %d, 0d3ff8000000000000", 0x3fc00000},
                     {"mov.b16 %a, 0x3c00; mov.b16 %b, 0x1000; add.f16 %d, %a, %b", 0x3c00},
                     {"mov.b16 %a, 0x3c01; mov.b16 %b, 0x1000; add.f16 %d, %a, %b", 0x3c02},
                     {"mov.b32 %a, 0x7bff0001; add.f16x2 %d, %a, %a", 0x7c000002},
                     {"mov.b16 %a, 0xbc00; mov.b16 %b, 0x3c00; fma.rn.relu.f16 %d, %a, %b, %a", 0},
                     {"mov.b16 %a, 0x3f88; mov.b16 %b, 0x0080; fma.rn.bf16 %d, %a, %a, %b", 0x3f91},
                 });
}

TEST(Interpreter, Converts) {
  expect_results(32, {
                         {"cvt.s32.s8 %d, 0x180", 0xffffff80},
                         {"cvt.u32.s8 %d, 0x80", 0xffffff80},
                         {"cvt.s32.u8 %d, 0x180", 0x80},
                         {"cvt.s8.s32 %d, 0x80", 0xffffff80},
                         {"cvt.sat.s8.s32 %d, 200", 127},
                         {"cvt.sat.u8.s32 %d, -1", 0},
                         {"cvt.rzi.s32.f32 %d, 0fc0200000", 0xfffffffe},
                         {"cvt.rni.s32.f32 %d, 0f40200000", 2},
                         {"cvt.rni.s32.f32 %d, 0f40600000", 4},
                         {"cvt.rmi.s32.f32 %d, 0fc0200000", 0xfffffffd},
                         {"cvt.rpi.s32.f32 %d, 0f00000001", 1},
                         {"cvt.rpi.ftz.s32.f32 %d, 0f00000001", 0},
                         {"cvt.rzi.s32.f32 %d, 0f7f800000", 0x7fffffff},
                         {"cvt.rzi.u32.f32 %d, 0fbf800000", 0},
                         {"cvt.rzi.s32.f32 %d, 0f7fc00000", 0},
                         {"cvt.rzi.s32.f64 %d, 0d7ff8000000000000", 0x80000000},
                         {"cvt.rn.f32.s32 %d, 16777217", 0x4b800000},
                         {"cvt.rp.f32.s32 %d, 16777217", 0x4b800001},
                         {"cvt.rz.f32.u64 %d, -1", 0x5f7fffff},
                         {"cvt.rni.f32.f32 %d, 0fbf000000", 0x80000000},
                         {"cvt.sat.f32.f32 %d, 0f40000000", 0x3f800000},
                         {"cvt.rn.f32.f64 %d, 0d47effffff0000000", 0x7f800000},
                         {"cvt.rm.f32.f64 %d, 0db690000000000000", 0x80000001},
                         {"cvt.rn.f16.f32 %d, 0f477ff000", 0x7c00},
                         {"cvt.rz.f16.f32 %d, 0f477ff000", 0x7bff},
                         {"cvt.rn.f16.f32 %d, 0f33000000", 0},
                         {"cvt.rn.f16.f32 %d, 0f33000001", 1},
                         {"cvt.rn.bf16.f32 %d, 0f3f818000", 0x3f82},
                         {"cvt.rn.f16x2.f32 %d, 0f3f800000, 0fc0000000", 0x3c00c000},
                         {"mov.b16 %a, 0x8001; cvt.f32.f16 %d, %a", 0xb3800000},
                         {"mov.b16 %a, 0xfc00; cvt.f32.f16 %d, %a", 0xff800000},
                     });
}

TEST(Interpreter, ReadsAndUpdatesMemory) {
  expect_results(
      32,
      {
          {"st.u32 [%out], 0x80ff; ld.s8 %d, [%out+1]", 0xffffff80},
          {"st.v2.u16 [%out+4], {1, 2}; add.u64 %a, %out, 8; ld.global.nc.u32 %d, [%a+-4]",
           0x20001},
          {"st.u32 [%out], 0x04030201; ld.v4.u8 {%a, _, %d, %b}, [%out]", 3},
          {".shared .b32 s[2]; mov.u64 %a, s; cvta.shared.u64 %b, %a; st.u32 [%b+4], 9; "
           "ld.shared.u32 %d, [s+4]",
           9},
          {".local .b32 l; mov.u64 %a, l; cvta.local.u64 %b, %a; cvta.to.local.u64 %c, %b; "
           "st.local.u32 [%c], 9; ld.u32 %d, [%b]",
           9},
          {"st.u32 [%out], 5; atom.add.u32 %d, [%out], 2", 5},
          {"st.u32 [%out], 5; red.global.add.u32 [%out], -7; ld.u32 %d, [%out]", 0xfffffffe},
          {"st.u32 [%out], 5; atom.inc.u32 %a, [%out], 5; ld.u32 %d, [%out]", 0},
          {"atom.dec.u32 %a, [%out], 5; ld.u32 %d, [%out]", 5},
          {"atom.min.s32 %a, [%out], -1; atom.max.u32 %a, [%out], 3; ld.u32 %d, [%out]",
           0xffffffff},
          {"atom.cas.b32 %a, [%out], 1, 7; atom.cas.b32 %a, [%out], 0, 8; ld.u32 %d, [%out]", 8},
          {"atom.exch.b32 %a, [%out], 6; atom.xor.b32 %a, [%out], 3; atom.or.b32 %a, [%out], 8; "
           "atom.and.b32 %a, [%out], 12; ld.u32 %d, [%out]",
           12},
          {"atom.global.add.f32 %a, [%out], 0f00000001; ld.u32 %d, [%out]", 0},
          {"atom.add.f64 %a, [%out], 0d4000000000000000; ld.u32 %d, [%out+4]", 0x40000000},
          {"membar.gl; fence.sc.cta; prefetch.global.L2 [%out]; nanosleep.u32 9; mov.u32 %d, "
           "%dynamic_smem_size",
           64},
      });
}

TEST(Interpreter, Branches) {
  expect_results(32,
                 {
                     {"mov.u32 %d, 0; L: add.u32 %d, %d, 3; setp.lt.u32 %p, %d, 10; @%p bra L", 12},
                     {"mov.u32 %d, 1; mov.pred %p, 0; @!%p mov.u32 %d, 2; @%p trap", 2},
                     {"T: .branchtargets A, B; brx.idx 1, T; A: trap; B: mov.u32 %d, 4", 4},
                     {"mov.u32 %d, 1; { .reg .b32 %d; mov.u32 %d, 2; bra L; L: } { L: }", 1},
                 });
}

template <typename Float>
Float on_host(std::string_view opcode, int mode, Float left, Float right) {
  // They keep the compiler from moving the arithmetic out from between the changes of the mode.
  const volatile Float a = left;
  const volatile Float b = right;
  volatile Float result = 0;
  std::fesetround(mode);
  if (opcode == "add") result = a + b;
  if (opcode == "sub") result = a - b;
  if (opcode == "mul") result = a * b;
  if (opcode == "div") result = a / b;
  if (opcode == "fma") result = std::fma(a, b, b);
  if (opcode == "sqrt") result = std::sqrt(a);
  std::fesetround(FE_TONEAREST);
  return result;
}

template <typename Float, typename Bits>
void expect_as_on_host(std::string_view opcode, std::string_view rounding, int mode) {
  using Limits = std::numeric_limits<Float>;
  const std::array<Float, 9> edges = {0,
                                      -Float{0},
                                      1 + Limits::epsilon(),
                                      -3,
                                      Limits::epsilon() / 2,
                                      Limits::denorm_min(),
                                      -Limits::min(),
                                      Limits::max(),
                                      Limits::infinity()};
  for (size_t pair = 0; pair < edges.size() * edges.size(); ++pair) {
    const Float left = edges.at(pair / edges.size());
    const Float right = edges.at(pair % edges.size());
    const std::string body = fmt::format(
        "mov.b64 %a, {}; mov.b64 %b, {}; {}.{}.f{} %d, %a{}{}", std::bit_cast<Bits>(left),
        std::bit_cast<Bits>(right), opcode, rounding, 8 * sizeof(Float),
        opcode == "sqrt" ? "" : ", %b", opcode == "fma" ? ", %b" : "");
    const auto bits = static_cast<Bits>(KernelRun(body).cells[0].bits);
    const Float wanted = on_host(opcode, mode, left, right);
    EXPECT_TRUE(std::isnan(wanted) ? std::isnan(std::bit_cast<Float>(bits))
                                   : bits == std::bit_cast<Bits>(wanted))
        << body;
  }
}

TEST(Interpreter, RoundsAsTheHostDoesInEachMode) {
  for (const std::string_view opcode : {"add", "sub", "mul", "div", "fma", "sqrt"}) {
    for (const auto& [rounding, mode] : {std::pair("rn", FE_TONEAREST),
                                         {"rz", FE_TOWARDZERO},
                                         {"rm", FE_DOWNWARD},
                                         {"rp", FE_UPWARD}}) {
      expect_as_on_host<float, uint32_t>(opcode, rounding, mode);
      expect_as_on_host<double, uint64_t>(opcode, rounding, mode);
    }
  }
}

}  // namespace
}  // namespace plumbline::interpreter

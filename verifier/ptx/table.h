#pragma once

#include <cstdint>
#include <string_view>

/// The directives and the opcodes of PTX, each listed once.
namespace plumbline::ptx {

enum class Space : uint8_t {
  kGeneric,
  kReg,
  kSreg,
  kConst,
  kGlobal,
  kLocal,
  kParam,
  kShared,
  kTex
};

/// What follows a directive, and so where it ends.
enum class Form : uint8_t {
  kVersion,
  kTarget,
  kFile,
  kLoc,
  kLocIntermediate,
  kSection,
  kSourceSection,
  kFunction,
  /// It goes on as a declaration, up to a semicolon.
  kDeclaration,
  /// Anything up to a semicolon.
  kStatement,
  /// Any number of numbers with commas between, and no semicolon.
  kNumbers,
};

struct DirectiveSpec {
  std::string_view name;
  Form form = Form::kNumbers;
  Space space = Space::kGeneric;
};

/// Null if it is not known. `name` has its dot.
const DirectiveSpec* find_directive(std::string_view name);

enum class Role : uint8_t {
  /// It computes its first operand from the others.
  kCompute,
  /// Only computes, and with a float type it may fuse with another.
  kArithmetic,
  /// It writes its first operand, which says nothing of any address.
  kQuery,
  /// It writes no register.
  kAction,
  kLoad,
  kStore,
  kAtomic,
  /// From memory to memory. Its first state space is where it writes.
  kCopy,
  kReducingCopy,
  kBarrier,
  kBranch,
  kCall,
  kReturn,
  kTrap,
};

struct OpcodeSpec {
  /// With the modifiers that are a part of it, as in `wmma.load`.
  std::string_view name;
  Role role = Role::kCompute;
};

/// The longest opcode that a mnemonic starts with. Null if there is none.
const OpcodeSpec* find_opcode(std::string_view mnemonic);

/// False if its first two letters show that it is no access to memory, call or trap.
bool may_have_effect(std::string_view mnemonic);

}  // namespace plumbline::ptx

#include "ptx/table.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <unordered_map>

#include "support/text.h"

namespace plumbline::ptx {
namespace {

/// The commonest first.
constexpr auto kDirectives = std::to_array<DirectiveSpec>({
    {".loc", Form::kLoc},
    {".loc_intermediate", Form::kLocIntermediate},
    {".param", Form::kDeclaration, Space::kParam},
    {".reg", Form::kDeclaration, Space::kReg},
    {".local", Form::kDeclaration, Space::kLocal},
    {".shared", Form::kDeclaration, Space::kShared},
    {".global", Form::kDeclaration, Space::kGlobal},
    {".const", Form::kDeclaration, Space::kConst},
    {".sreg", Form::kDeclaration, Space::kSreg},
    {".tex", Form::kDeclaration, Space::kTex},
    {".align", Form::kDeclaration},
    {".entry", Form::kFunction},
    {".func", Form::kFunction},
    {".file", Form::kFile},
    {".section", Form::kSection},
    {".nv_intermediate_source_section", Form::kSourceSection},
    {".version", Form::kVersion},
    {".target", Form::kTarget},
    {".pragma", Form::kStatement},
    {".alias", Form::kStatement},
    {".callprototype", Form::kStatement},
    {".calltargets", Form::kStatement},
    {".branchtargets", Form::kStatement},
    {".visible"},
    {".extern"},
    {".weak"},
    {".common"},
    {".address_size"},
    {".maxnreg"},
    {".maxntid"},
    {".reqntid"},
    {".minnctapersm"},
    {".maxnctapersm"},
    {".reqnctapercluster"},
    {".maxclusterrank"},
    {".explicitcluster"},
    {".blocksareclusters"},
    {".noreturn"},
    {".abi_preserve"},
    {".abi_preserve_control"},
    {".language"},
});

struct OpcodeGroup {
  Role role;
  std::string_view names;
};

constexpr auto kOpcodeGroups = std::to_array<OpcodeGroup>({
    {Role::kArithmetic, "add div fma mul sub"},
    {Role::kCompute,
     "abs addc and bfe bfi bfind bmsk brev clmad clz cnot copysign cos cvt cvta dp2a dp4a ex2 fns "
     "lg2 lop3 mad mad24 madc mapa max min mov movmatrix mul24 neg not or popc prmt rcp redux rem "
     "rsqrt sad selp shf shfl shl shr sin slct spcompress spdecompress sqrt subc szext tanh xor "
     "vabsdiff vabsdiff2 vabsdiff4 vadd vadd2 vadd4 vavrg2 vavrg4 vmad vmax vmax2 vmax4 vmin vmin2 "
     "vmin4 vshl vshr vsub vsub2 vsub4"},
    {Role::kQuery,
     "activemask alloca clusterlaunchcontrol createpolicy elect getctarank isspacep istypep "
     "ldmatrix match mbarrier mma set setp stacksave suld suq tcgen05 testp tex tld4 txq vote vset "
     "vset2 vset4 wgmma wmma"},
    {Role::kAction,
     "applypriority cp.async.bulk.prefetch cp.async.mbarrier discard fabric fence griddepcontrol "
     "membar nanosleep pmevent prefetch prefetchu setmaxnreg stackrestore stmatrix sured sust"},
    {Role::kLoad, "ld ldu multimem.ld_reduce wmma.load"},
    {Role::kStore, "multimem.st st tensormap wmma.store"},
    {Role::kAtomic, "atom multimem.red red"},
    {Role::kCopy, "cp.async multimem.cp.async"},
    {Role::kReducingCopy, "cp.reduce.async multimem.cp.reduce.async"},
    {Role::kBarrier, "bar barrier"},
    {Role::kBranch, "bra brx"},
    {Role::kCall, "call"},
    {Role::kReturn, "exit ret"},
    {Role::kTrap, "brkpt trap"},
});

/// The roles to which `effect_of` may give a kind.
bool has_effect(Role role) {
  return role == Role::kLoad || role == Role::kStore || role == Role::kAtomic ||
         role == Role::kCopy || role == Role::kReducingCopy || role == Role::kCall ||
         role == Role::kTrap;
}

/// The most words that an opcode has.
constexpr int kLongestOpcode = 4;

}  // namespace

const DirectiveSpec* find_directive(std::string_view name) {
  const auto* found = std::ranges::find(kDirectives, name, &DirectiveSpec::name);
  return found != kDirectives.end() ? found : nullptr;
}

const OpcodeSpec* find_opcode(std::string_view mnemonic) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, OpcodeSpec> all;
    for (const auto& [role, names] : kOpcodeGroups) {
      for (const std::string_view name : split(names, ' ')) all[name] = {name, role};
    }
    return all;
  }();
  const OpcodeSpec* longest = nullptr;
  size_t end = 0;
  for (int words = 0; words < kLongestOpcode && end != std::string_view::npos; ++words) {
    end = mnemonic.find('.', end + 1);
    const auto found = by_name.find(mnemonic.substr(0, end));
    if (found != by_name.end()) longest = &found->second;
  }
  return longest;
}

bool may_have_effect(std::string_view mnemonic) {
  // Five bits tell the letters apart.
  const auto start_of = [](std::string_view name) { return (name[0] & 31) * 32 + (name[1] & 31); };
  static const auto starts = [&] {
    std::bitset<1024> found;
    for (const auto& [role, names] : kOpcodeGroups) {
      if (!has_effect(role)) continue;
      for (const std::string_view name : split(names, ' ')) found.set(start_of(name));
    }
    return found;
  }();
  return mnemonic.size() >= 2 && starts[start_of(mnemonic)];
}

}  // namespace plumbline::ptx

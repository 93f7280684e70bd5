#include "model/artifact.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "model/compare.h"
#include "support/error.h"

namespace plumbline {
namespace {

constexpr std::array<std::string_view, 4> kStageNames = {"bytecode", "llvm-ir", "ptx", "cubin"};
constexpr std::array<std::string_view, 4> kStageNouns = {"bytecode", "LLVM IR", "PTX", "cubin"};
constexpr std::array<std::string_view, 3> kModeNames = {"none", "line", "full"};
constexpr std::array<std::string_view, 9> kKindNames = {
    "other", "load", "store", "atomic", "assert", "print", "call", "write", "trap"};

template <typename Enum>
std::optional<Enum> parse_between(Enum first, Enum last, std::string_view name) {
  for (auto value = static_cast<int>(first); value <= static_cast<int>(last); ++value) {
    if (to_string(static_cast<Enum>(value)) == name) return static_cast<Enum>(value);
  }
  return std::nullopt;
}

}  // namespace

std::string_view to_string(Stage stage) {
  return kStageNames.at(static_cast<size_t>(stage));
}

std::string_view noun_of(Stage stage) {
  return kStageNouns.at(static_cast<size_t>(stage));
}

std::string_view to_string(Mode mode) {
  return kModeNames.at(static_cast<size_t>(mode));
}

std::string_view to_string(SiteKind kind) {
  return kKindNames.at(static_cast<size_t>(kind));
}

std::optional<Stage> parse_stage(std::string_view name) {
  return parse_between(Stage::kBytecode, Stage::kCubin, name);
}

std::optional<Mode> parse_mode(std::string_view name) {
  return parse_between(Mode::kNone, Mode::kFull, name);
}

std::optional<SiteKind> parse_operation_kind(std::string_view name) {
  return parse_between(SiteKind::kLoad, SiteKind::kCall, name);
}

SiteKind effect_of(SiteKind operation) {
  switch (operation) {
    case SiteKind::kStore:
    case SiteKind::kAtomic:
    case SiteKind::kPrint:  // It takes a lock.
      return SiteKind::kWrite;
    case SiteKind::kAssert:
      return SiteKind::kTrap;
    default:
      return SiteKind::kOther;
  }
}

std::array<std::string_view, 3> Function::names() const {
  if (subprogram == nullptr) return {symbol, symbol, symbol};
  return {symbol, subprogram->name, plain_function_name(subprogram->name)};
}

bool Function::is_named(std::string_view name) const {
  return std::ranges::count(names(), name) > 0;
}

std::vector<const Variable*> Function::parameters() const {
  std::vector<const Variable*> own;
  for (const Variable& variable : variables) {
    if (variable.argument != 0 && variable.owner == subprogram) own.push_back(&variable);
  }
  std::ranges::stable_sort(own, {}, &Variable::argument);
  return own;
}

Capabilities capabilities(const Function& function) {
  const Stage stage = function.stage;
  const bool is_full = function.mode == Mode::kFull;
  const bool optimised = stage >= Stage::kPtx;
  return {.operations = stage == Stage::kBytecode,
          .kinds = stage != Stage::kCubin,
          .columns = stage != Stage::kCubin,
          .definitions = !optimised || is_full,
          .optimised = optimised,
          .order = !optimised || is_full,
          .variables = is_full};
}

std::vector<Chain> possible_chains(const Function& function, const Site& site) {
  if (site.chain == nullptr) return {};
  if (!function.has_bare_rows || site.is_in_callee) return {*site.chain};
  std::vector<Chain> chains;
  const auto add = [&](const Subprogram* subprogram, const Chain* callers) {
    chains.push_back({site.chain->frame, callers});
    chains.back().frame.subprogram = subprogram;
  };
  add(function.subprogram, nullptr);
  for (const size_t index : function.scope_index.overlapping({site.begin, site.end}))
    add(function.scopes[index].callee, function.scopes[index].call_path);
  return chains;
}

std::vector<Chain> fitting_chains(const Function& function, const Site& site) {
  std::vector<Chain> chains = possible_chains(function, site);
  if (!function.has_bare_rows || site.is_in_callee) return chains;
  std::erase_if(chains, [](const Chain& chain) {
    const Frame& row = chain.frame;
    return row.subprogram->file != row.file || row.subprogram->line > row.line;
  });
  return chains;
}

std::vector<Chain> likely_chains(const Function& function, const Site& site) {
  std::vector<Chain> chains = fitting_chains(function, site);
  if (chains.size() < 2) return chains;
  uint32_t nearest = 0;
  for (const Chain& chain : chains) nearest = std::max(nearest, chain.frame.subprogram->line);
  std::erase_if(chains, [&](const Chain& chain) { return chain.frame.subprogram->line < nearest; });
  return chains;
}

std::vector<const Site*> effect_instructions(const Function& function, SiteKind kind) {
  std::vector<const Site*> effects;
  bool in_prologue = true;
  for (const Site& site : function.sites) {
    in_prologue = in_prologue && site.chain == function.sites.front().chain &&
                  !site.mapped_operation.has_value();
    const bool is_stack_check = in_prologue && site.kind == SiteKind::kTrap;
    if (is_stack_check) in_prologue = false;
    const bool is_certain = site.kind == kind || (effect_of(site.kind) == kind && !site.is_generic);
    if (is_certain && !is_stack_check) effects.push_back(&site);
  }
  return effects;
}

std::vector<SitesOfChain> sites_by_chain(const Function& function) {
  std::vector<SitesOfChain> groups;
  std::unordered_map<const Chain*, size_t> positions;
  size_t position = 0;
  for (const Site& site : function.sites) {
    if (site.chain == nullptr) continue;
    if (&site == function.sites.data() || site.chain != (&site - 1)->chain) {
      position = positions.try_emplace(site.chain, groups.size()).first->second;
      if (position == groups.size()) groups.push_back({site.chain});
    }
    groups[position].sites.push_back(&site);
  }
  return groups;
}

std::vector<const Chain*> distinct_chains(const Function& function) {
  std::vector<const Chain*> chains;
  std::unordered_set<const Chain*> seen = {nullptr};
  const Chain* last = nullptr;
  for (const Site& site : function.sites) {
    if (std::exchange(last, site.chain) != site.chain && seen.insert(site.chain).second)
      chains.push_back(site.chain);
  }
  return chains;
}

bool comes_from_tile_ir(const Function& function, const Function* earlier) {
  return function.stage == Stage::kBytecode || !function.mapped_operations.empty() ||
         (earlier != nullptr && earlier->stage == Stage::kBytecode);
}

bool names_every_frame_after_itself(const Function& function) {
  if (function.subprogram == nullptr) return false;
  std::vector<const Subprogram*> inlined;
  for (const Site& site : function.sites) {
    if (site.is_inlined() && !site.is_in_callee) inlined.push_back(site.chain->frame.subprogram);
  }
  for (const InlinedScope& scope : function.scopes) inlined.push_back(scope.callee);
  return !inlined.empty() && std::ranges::all_of(inlined, [&](const Subprogram* named) {
    return same_linkage_name(*named, *function.subprogram);
  });
}

std::string_view without_arch_suffix(std::string_view arch) {
  return arch.substr(0, arch.size() - (arch.ends_with('a') || arch.ends_with('f') ? 1 : 0));
}

bool is_arch_name(std::string_view text) {
  const std::string_view plain = without_arch_suffix(text);
  return plain.starts_with("sm_") && plain.size() > 3 &&
         plain.find_first_not_of("0123456789", 3) == std::string_view::npos;
}

void require_arch_name(std::string_view text) {
  if (!is_arch_name(text)) fail("--arch: \"{}\" is not an architecture, such as sm_120", text);
}

bool arch_matches(std::string_view arch, std::string_view wanted) {
  return arch == wanted || without_arch_suffix(arch) == wanted;
}

}  // namespace plumbline

#include "triage/fates.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "links/lineage.h"
#include "model/compare.h"

namespace plumbline::triage {
namespace {

enum class Fate : uint8_t { kGone, kKept, kMoved, kInvented };
constexpr std::array<const char*, 4> kFateNames = {"gone", "kept", "moved", "invented"};

struct Tally {
  Fate fate = Fate::kGone;
  std::set<uint32_t> lines_late;
};

void tally_function(const Function& earlier, const Function& later,
                    std::map<std::string_view, Tally>& tallies) {
  std::map<uint32_t, const Instruction*> by_line;
  for (const Instruction& operation : earlier.instructions) {
    if (operation.chain != nullptr) by_line.emplace(operation.chain->frame.line, &operation);
  }
  const Lineage lineage(later, earlier, nullptr, {});
  std::map<const Instruction*, Fate> fates;
  std::set<const Instruction*> with_code;
  bool has_stray_write = false;
  for (const Instruction& instruction : later.instructions) {
    with_code.insert(lineage.mapped_operation(instruction));
    const auto own =
        instruction.chain != nullptr ? by_line.find(instruction.chain->frame.line) : by_line.end();
    has_stray_write = has_stray_write ||
                      (instruction.kind == InstructionKind::kWrite &&
                       (own == by_line.end() || own->second->effect() != InstructionKind::kWrite));
    auto above = instruction.chain != nullptr ? by_line.upper_bound(instruction.chain->frame.line)
                                              : by_line.begin();
    if (above == by_line.begin()) continue;
    const auto& [line, operation] = *--above;
    if (!same_file(instruction.chain->frame, operation->chain->frame)) continue;
    const uint32_t late = instruction.chain->frame.line - line;
    fates[operation] = std::max(fates[operation], late == 0 ? Fate::kKept : Fate::kInvented);
    if (late != 0) tallies[operation->op].lines_late.insert(late);
  }
  for (const auto& [line, operation] : by_line) {
    const bool has_moved = !fates.contains(operation) &&
                           (with_code.contains(operation) ||
                            (has_stray_write && operation->effect() == InstructionKind::kWrite));
    Fate& worst = tallies[operation->op].fate;
    worst = std::max(worst, has_moved ? Fate::kMoved : fates[operation]);
  }
}

}  // namespace

std::vector<OperationFate> fates_of(const Stages& stages, const Artifact& cubin) {
  std::map<std::string_view, Tally> tallies;
  for (const Function* function : stages.selected_functions(cubin)) {
    if (const Function* earlier = stages.earlier(cubin, *function))
      tally_function(*earlier, *function, tallies);
  }
  std::vector<OperationFate> fates;
  fates.reserve(tallies.size());
  for (const auto& [op, tally] : tallies) {
    fates.push_back({std::string(op),
                     kFateNames.at(static_cast<size_t>(tally.fate)),
                     {tally.lines_late.begin(), tally.lines_late.end()}});
  }
  return fates;
}

}  // namespace plumbline::triage

#include "gate/location_log.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

#include "support/files.h"

namespace plumbline {
namespace {

constexpr size_t kLocationLimit = 100'000;
constexpr size_t kSourceLimit = 8 * kMebibyte;

class Tree {
 public:
  size_t add(const Chain& chain) {
    std::optional<size_t> caller;
    if (chain.caller != nullptr) {
      if (!callers_.contains(chain.caller)) callers_.emplace(chain.caller, add(*chain.caller));
      caller = callers_.at(chain.caller);
    }
    const Frame& frame = chain.frame;
    const auto [known, is_new] =
        indices_.try_emplace({caller, frame.file, frame.line}, nodes_.size());
    if (is_new) {
      nodes_.push_back({caller, frame.subprogram != nullptr ? frame.subprogram->name : "",
                        frame.file->normal, frame.line});
    }
    return known->second;
  }

  std::vector<ReportLocation>& nodes() { return nodes_; }

 private:
  std::vector<ReportLocation> nodes_;
  std::map<std::tuple<std::optional<size_t>, const SourcePath*, uint32_t>, size_t> indices_;
  std::unordered_map<const Chain*, size_t> callers_;
};

/// A bare row fits several calls; the earlier stage knows which of them exist.
std::vector<Chain> chains_of(const FunctionSubject& subject, const Instruction& instruction) {
  if (!subject.function.debug.has_bare_rows) return {*instruction.chain};
  std::vector<Chain> chains;
  if (subject.legal_chains != nullptr) {
    chains = possible_chains(subject.function, instruction);
    std::erase_if(chains, [&](const Chain& chain) {
      return subject.legal_chains->chains_at(chain, 1).empty();
    });
  }
  if (chains.empty()) chains = likely_chains(subject.function, instruction);
  if (chains.empty()) chains.push_back(*instruction.chain);
  return chains;
}

}  // namespace

std::vector<ReportLocation> locations_of(const FunctionSubject& subject) {
  const Function& function = subject.function;
  Tree tree;
  for (const Instruction& instruction : function.instructions) {
    if (!instruction.has_line()) continue;
    for (const Chain& chain : chains_of(subject, instruction)) {
      const size_t node = tree.add(chain);
      tree.nodes()[node].count += count_of(function, instruction);
    }
  }
  return std::move(tree.nodes());
}

bool LocationLog::has_room() const {
  return locations_ < kLocationLimit;
}

bool LocationLog::admit(const std::vector<ReportLocation>& locations) {
  if (!has_room()) return false;
  locations_ += locations.size();
  for (const ReportLocation& location : locations) add_source(location.file);
  return true;
}

void LocationLog::add_source(const std::string& file) {
  if (!files_.insert(file).second) return;
  const SourceFile* source = sources_.find(file);
  if (source == nullptr || !sources_.is_own(*source) ||
      source_bytes_ + source->text().size() > kSourceLimit)
    return;
  source_bytes_ += source->text().size();
  report_.sources.emplace(file, source->text());
}

}  // namespace plumbline

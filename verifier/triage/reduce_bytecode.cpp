#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "support/error.h"
#include "support/parallel.h"
#include "tileir/reader.h"
#include "tileir/writer.h"
#include "triage/edits.h"
#include "triage/oracle.h"

namespace plumbline::triage {
namespace {

using tileir::Module;
using Edit = std::function<std::optional<Module>(const Module&)>;

class Reducer {
 public:
  Reducer(const Oracle& oracle, Reduction& best)
      : oracle_(oracle), threads_(oracle.threads()), best_(best) {}

  void reduce() {
    module_ = tileir::read_module(best_.bytes).module;
    best_.operations_before = best_.operations_after = operation_count(module_);
    for (size_t before = 0; before != best_.operations_after;) {
      before = best_.operations_after;
      take_first({without_dead_code});
      for (size_t size = (before + 1) / 2; size > 0; size = size > 1 ? (size + 1) / 2 : 0)
        remove_runs_of(size);
      unwrap_regions();
    }
    take_first({tidied}, true);
  }

 private:
  struct Trial {
    size_t edit;
    Module module;
    std::string bytecode;
    std::optional<Outcome> outcome;
  };

  /// Nothing if the edit gains nothing, was tried, or gives what cannot be written.
  std::optional<Trial> prepare(const Edit& edit, size_t index, bool may_keep_size) {
    try {
      std::optional<Module> edited = edit(module_);
      if (!edited || operation_count(*edited) >= best_.operations_after + (may_keep_size ? 1 : 0))
        return std::nullopt;
      std::string bytecode = tileir::write_module(*edited);
      if (failed_.contains(bytecode)) return std::nullopt;
      tileir::read_module(bytecode);
      return Trial{index, std::move(*edited), std::move(bytecode)};
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  /// The index of the first edit that keeps the cause. That does not depend on the threads.
  std::optional<size_t> take_first(const std::vector<Edit>& edits, bool may_keep_size = false) {
    for (size_t next = 0; next < edits.size();) {
      std::vector<Trial> trials;
      for (; next < edits.size() && trials.size() < threads_; ++next) {
        if (std::optional<Trial> trial = prepare(edits[next], next, may_keep_size))
          trials.push_back(std::move(*trial));
      }
      for_each_index(trials.size(), threads_, [&](size_t index) {
        trials[index].outcome = oracle_.outcome_of(trials[index].bytecode);
      });
      for (Trial& trial : trials) {
        if (!trial.outcome) {
          failed_.insert(std::move(trial.bytecode));
          continue;
        }
        module_ = std::move(trial.module);
        best_ = {std::move(trial.bytecode), best_.operations_before, operation_count(module_),
                 std::move(*trial.outcome)};
        return trial.edit;
      }
    }
    return std::nullopt;
  }

  /// From the end, since nothing earlier depends on that.
  void remove_runs_of(size_t size) {
    constexpr size_t kWays = 3;
    for (size_t end = best_.operations_after; end > 0;) {
      std::vector<Edit> edits;
      for (size_t last = end; last > 0; last -= std::min(size, last)) {
        const size_t first = last - std::min(size, last);
        edits.emplace_back([=](const Module& module) {
          return without_dead_code(without_operations(module, first, last, Hole::kSpreads));
        });
        edits.emplace_back([=](const Module& module) {
          return without_dead_code(without_operations(module, first, last, Hole::kIsFilled));
        });
        edits.emplace_back([=](const Module& module) {
          return without_operations(module, first, last, Hole::kIsFilled);
        });
      }
      const std::optional<size_t> taken = take_first(edits);
      if (!taken) return;
      end = std::min(end - std::min(end, (*taken / kWays + 1) * size), best_.operations_after);
    }
  }

  void unwrap_regions() {
    std::vector<Edit> edits;
    for (size_t operation = 0; operation < best_.operations_after; ++operation) {
      for (const size_t region : {0, 1}) {
        edits.emplace_back(
            [=](const Module& module) { return with_region_unwrapped(module, operation, region); });
      }
    }
    while (take_first(edits)) {
    }
  }

  const Oracle& oracle_;
  size_t threads_;
  Reduction& best_;
  Module module_;
  std::set<std::string> failed_;
};

}  // namespace

void reduce_bytecode(const Oracle& oracle, Reduction& best) {
  Reducer(oracle, best).reduce();
}

}  // namespace plumbline::triage

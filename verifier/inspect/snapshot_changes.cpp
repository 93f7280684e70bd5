#include "inspect/snapshot_changes.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "model/compare_types.h"
#include "support/text.h"

namespace plumbline {
namespace {

/// How many changes are shown of each kind.
constexpr size_t kChangesShown = 6;
constexpr size_t kFrameWidth = 60;

struct Promised {
  /// "store" and the like. Empty where the kind is not promised, or may change.
  std::string_view effect;
  const ChainPattern* chain = nullptr;
};

std::vector<Promised> promises_in(const ManifestKernel& kernel) {
  std::vector<Promised> promises;
  for (const ManifestEntry& entry : kernel.expect) {
    for (const ChainPattern& chain : entry.chains)
      promises.push_back(
          {entry.kind != InstructionKind::kOther ? to_string(entry.kind) : "", &chain});
  }
  return promises;
}

std::vector<Promised> promises_in(const PinnedCode& pin) {
  std::vector<Promised> promises;
  promises.reserve(pin.locations.size());
  for (const PinnedLocation& location : pin.locations) promises.push_back({"", &location.chain});
  return promises;
}

bool is_same_frame(const FramePattern& old, const FramePattern& now) {
  return !old.is_lost() && old.is_gap == now.is_gap &&
         base_name(old.file.value_or("")) == base_name(now.file.value_or("")) &&
         old.allows_line(now.line.value_or(0));
}

/// Each frame is the same, or is of the function that a lost anchor names.
bool is_edited_frame(const FramePattern& old, const FramePattern& now) {
  const auto function = [](const FramePattern& frame) {
    return frame.anchor.substr(0, std::min(frame.anchor.find(": "), frame.anchor.find('#')));
  };
  return old.is_lost() ? function(old) == function(now) : is_same_frame(old, now);
}

std::string text_of(const Promised& promise, std::string_view build) {
  const std::string chain = join(*promise.chain, " < ", [](const FramePattern& frame) {
    if (frame.is_gap) return std::string("...");
    if (frame.anchor.empty())
      return fmt::format("{}:{}", frame.file.value_or(""), frame.line.value_or(0));
    return abbreviate(frame.anchor, kFrameWidth) +
           (frame.lines_after > 0U ? fmt::format(" +{}", frame.lines_after.value_or(0)) : "");
  });
  const std::string_view label = build.empty() ? promise.effect : build;
  return label.empty() ? chain : fmt::format("[{}] {}", label, chain);
}

/// The promises of `before` that `after` lacks. `known` gets those of `after` that are not new.
std::vector<const Promised*> missing_from(const std::vector<Promised>& after,
                                          const std::vector<Promised>& before,
                                          std::set<const Promised*>& known) {
  std::multimap<uint32_t, const Promised*> by_line;
  for (const Promised& now : after) by_line.emplace(now.chain->front().line.value_or(0), &now);
  std::vector<const Promised*> missing;
  for (const Promised& old : before) {
    const FramePattern& first = old.chain->front();
    bool is_kept = false;
    for (auto now = by_line.lower_bound(first.line.value_or(0));
         now != by_line.upper_bound(first.last_line.value_or(first.line.value_or(0))); ++now) {
      if (!std::ranges::equal(*old.chain, *now->second->chain, is_same_frame)) continue;
      if (old.effect == now->second->effect || now->second->effect.empty())
        known.insert(now->second);
      is_kept = is_kept || old.effect.empty() || old.effect == now->second->effect;
    }
    if (!is_kept) missing.push_back(&old);
  }
  return missing;
}

/// An assembler's fault that drops callers is pinned too, and its end is no loss.
bool has_gained_callers(const ChainPattern& old, const std::vector<Promised>& after) {
  return std::ranges::any_of(after, [&](const Promised& now) {
    return now.chain->size() > old.size() &&
           std::equal(old.begin(), old.end(), now.chain->begin(), is_same_frame);
  });
}

void compare_promises(const std::vector<Promised>& before, const std::vector<Promised>& after,
                      std::string_view build, PromiseChanges& changes) {
  std::set<const Promised*> known;
  std::set<std::string> listed;
  for (const Promised* old : missing_from(after, before, known)) {
    if (!build.empty() && has_gained_callers(*old->chain, after)) continue;
    const auto takes_its_place = [&](const Promised& now) {
      return !known.contains(&now) && (old->effect.empty() || old->effect == now.effect) &&
             std::ranges::equal(*old->chain, *now.chain, is_edited_frame);
    };
    if (std::ranges::none_of(*old->chain, &FramePattern::is_lost) ||
        std::ranges::none_of(after, takes_its_place)) {
      if (const std::string text = text_of(*old, build); listed.insert(text).second)
        changes.lost.push_back(text);
      continue;
    }
    for (const FramePattern& frame : *old->chain) {
      if (frame.is_lost()) add_once(changes.edited, frame.anchor);
    }
  }
  for (const Promised& now : after) {
    if (known.contains(&now) || (!build.empty() && listed.empty())) continue;
    if (const std::string text = text_of(now, build); listed.insert(text).second)
      changes.gained.push_back(text);
  }
}

void compare_exactness(const ManifestKernel& old, const ManifestKernel& now,
                       PromiseChanges& changes) {
  for (const ManifestEntry& entry : old.expect) {
    const auto is_like = [&](const ManifestEntry& other) {
      return other.selection() == entry.selection();
    };
    if (entry.exact && std::ranges::any_of(now.expect, is_like) &&
        std::ranges::none_of(
            now.expect, [&](const ManifestEntry& other) { return is_like(other) && other.exact; }))
      changes.lost.push_back(
          fmt::format("each {} has one of its listed chains", entry.selection()));
  }
}

/// A pin is compared while its code is the same. Else the entries tell what has changed.
void compare_pins(const Manifest& old, const Manifest& fresh, SnapshotChanges& changes) {
  std::multimap<std::string, const PinnedCode*> pins;
  std::set<std::string_view> builds;
  const auto key_of_pin = [](const PinnedCode& pin) {
    return pin.function + '\n' + pin.build + pin.digest;
  };
  for (const PinnedCode& pin : fresh.code) {
    pins.emplace(key_of_pin(pin), &pin);
    builds.insert(pin.build);
  }
  for (const PinnedCode& pin : old.code) {
    if (!builds.contains(pin.build)) changes.builds_not_given.insert(pin.build);
    std::vector<Promised> after;
    for (auto [same, end] = pins.equal_range(key_of_pin(pin)); same != end; ++same)
      std::ranges::copy(promises_in(*same->second), std::back_inserter(after));
    // Which rows ptxas merges changes with a comment, so its PTX answers for a cubin.
    const bool is_answered_for =
        pin.build.starts_with("cubin") &&
        std::ranges::any_of(builds, [](std::string_view one) { return one.starts_with("ptx"); });
    if (!after.empty() && !is_answered_for && changes.functions[pin.function].lost.empty())
      compare_promises(promises_in(pin), after, pin.build, changes.functions[pin.function]);
  }
}

/// How a variable fares among those of its name. Empty if one of them is as it was.
std::string loss_of_variable(const ManifestVariable& old,
                             std::span<const ManifestVariable* const> namesakes) {
  std::string loss = "it is gone";
  for (const ManifestVariable* now : namesakes) {
    const std::vector<std::string> differences = TypeComparer().differences(old.type, now->type);
    if (differences.empty() && (old.locations.empty() || !now->locations.empty())) return "";
    loss = differences.empty() ? "it has no location" : differences.front();
  }
  return loss;
}

void compare_variables(const RecordedFunction& old, const RecordedFunction& now,
                       PromiseChanges& changes) {
  std::map<std::pair<std::string_view, std::string_view>, std::vector<const ManifestVariable*>>
      by_name;
  for (const ManifestVariable& variable : now.variables)
    by_name[{variable.function, variable.name}].push_back(&variable);
  for (const ManifestVariable& variable : old.variables) {
    const std::string loss =
        loss_of_variable(variable, by_name[{variable.function, variable.name}]);
    if (loss.empty()) continue;
    if (variable.declared && variable.declared->is_lost()) {
      add_once(changes.edited, variable.declared->anchor);
    } else {
      add_once(changes.lost, fmt::format("the variable {}, as {}", variable.name, loss));
    }
  }
}

void compare_variables(const Manifest& old, const Manifest& fresh, SnapshotChanges& changes) {
  std::multimap<std::string, const RecordedFunction*> functions;
  for (const RecordedBuild& build : fresh.recorded_variables) {
    for (const RecordedFunction& function : build.functions)
      functions.emplace(build.build + '\n' + function.function, &function);
  }
  for (const RecordedBuild& build : old.recorded_variables) {
    for (const RecordedFunction& function : build.functions) {
      const std::string key = build.build + '\n' + function.function;
      const auto now = functions.lower_bound(key);
      if (now == functions.end() || now->first != key) continue;
      compare_variables(
          function, *now->second,
          changes.functions[function.function.substr(0, function.function.find('('))]);
      functions.erase(now);
    }
  }
}

/// Empty where a snapshot of the first release does not tell.
std::string_view first_build_of(const Manifest& manifest) {
  if (std::ranges::any_of(manifest.kernels,
                          [](const ManifestKernel& one) { return !one.operations.empty(); }))
    return "bytecode";
  return manifest.code.empty() ? std::string_view() : manifest.code.front().build;
}

/// One more stage may well relax an entry.
bool has_new_build(const Manifest& old, const Manifest& fresh) {
  std::set<std::string_view> builds;
  for (const PinnedCode& pin : old.code) builds.insert(pin.build);
  return std::ranges::any_of(fresh.code,
                             [&](const PinnedCode& pin) { return !builds.contains(pin.build); });
}

bool is_of_other_code(const Manifest& old, const Manifest& fresh) {
  const std::string_view before = first_build_of(old);
  return (!before.empty() && before != first_build_of(fresh)) ||
         std::ranges::none_of(old.kernels, [&](const ManifestKernel& kernel) {
           return std::ranges::count(fresh.kernels, kernel.name, &ManifestKernel::name) > 0;
         });
}

}  // namespace

bool SnapshotChanges::has_loss() const {
  return std::ranges::any_of(functions, [](const auto& one) { return !one.second.lost.empty(); });
}

std::string SnapshotChanges::text() const {
  if (is_replacement)
    return "replaced: the earlier manifest was of other kernels, or of another stage, mode or "
           "architecture\n";
  std::string text;
  if (!builds_not_given.empty())
    text = printable("no longer pinned, as they are not given: " +
                     abbreviate(join(builds_not_given, ", "), 200)) +
           '\n';
  std::vector<std::string> totals;
  for (const auto& [label, list] :
       {std::pair("lost", &PromiseChanges::lost), std::pair("edited", &PromiseChanges::edited),
        std::pair("gained", &PromiseChanges::gained)}) {
    size_t count = 0;
    for (const auto& [function, changes] : functions) {
      for (const std::string& item : changes.*list) {
        if (++count <= kChangesShown)
          text +=
              printable(abbreviate(fmt::format("{} in {}: {}", label, function, item), 200)) + '\n';
      }
    }
    if (count > kChangesShown) text += fmt::format("{}: {} more\n", label, count - kChangesShown);
    totals.push_back(fmt::format("{} {}", count, label));
  }
  return text + "promises: " + join(totals, ", ") + '\n';
}

SnapshotChanges compare_snapshots(const Manifest& old, const Manifest& fresh) {
  if (is_of_other_code(old, fresh)) return {.is_replacement = true};
  const bool may_relax = has_new_build(old, fresh);
  SnapshotChanges changes;
  std::map<std::string_view, const ManifestKernel*> unmet;
  for (const ManifestKernel& kernel : fresh.kernels) unmet.emplace(kernel.name, &kernel);
  for (const ManifestKernel& kernel : old.kernels) {
    if (const auto now = unmet.extract(kernel.name)) {
      compare_promises(promises_in(kernel), promises_in(*now.mapped()), "",
                       changes.functions[kernel.name]);
      if (!may_relax) compare_exactness(kernel, *now.mapped(), changes.functions[kernel.name]);
    } else if (!kernel.expect.empty()) {
      changes.functions[kernel.name].lost.emplace_back("the whole kernel");
    }
  }
  for (const auto& [name, kernel] : unmet)
    changes.functions[kernel->name].gained.emplace_back("the whole kernel");
  compare_pins(old, fresh, changes);
  compare_variables(old, fresh, changes);
  return changes;
}

}  // namespace plumbline

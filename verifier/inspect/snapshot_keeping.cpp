#include "inspect/snapshot_keeping.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include <fmt/core.h>

#include "support/digest.h"
#include "support/files.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr size_t kMarkLength = 6;

/// A text of what the entry selects and of its chains, as they are written.
std::string mark_of(const ManifestEntry& entry) {
  std::string text = entry.selection();
  for (const ChainPattern& chain : entry.chains) {
    text += '\n' + join(chain, "<", [](const FramePattern& frame) {
              return frame.anchor.empty()
                         ? fmt::format("{}:{}", frame.file.value_or(""), frame.line.value_or(0))
                         : frame.anchor;
            });
  }
  return digest_of(std::array<std::string_view, 1>{text}).substr(0, kMarkLength);
}

std::string flags_of(const ManifestEntry& entry) {
  return fmt::format("{}{}", entry.exact ? "x" : "", entry.may_vanish ? "v" : "");
}

class Keeper {
 public:
  Keeper(Manifest& old, Manifest& fresh) : old_(old), fresh_(fresh) {}

  std::vector<std::string> keep() && {
    fresh_.schema = old_.schema;
    fresh_.mode = old_.mode;
    fresh_.types_text = old_.types_text;
    fresh_.files = old_.files;
    fresh_.merges_as_error = old_.merges_as_error;
    fresh_.fold_frames = old_.fold_frames;
    fresh_.expected_findings = old_.expected_findings;
    for (const ExpectedFinding& expected : old_.expected_findings) keep_sources_of(expected.chain);
    for (ManifestKernel& kernel : old_.kernels) keep_kernel(kernel);
    // These two are about all that is listed, and not only what anchors use.
    for (const std::string& source : old_.sources) {
      std::error_code ignored;
      if ((old_.files || old_.fold_frames) &&
          std::filesystem::exists(path_under(old_.root, source), ignored))
        add_once(fresh_.sources, source);
    }
    return {lost_.begin(), lost_.end()};
  }

 private:
  void keep_sources_of(const ChainPattern& chain) {
    for (const FramePattern& frame : chain) {
      if (frame.is_lost()) lost_.insert(frame.anchor);
      if (!frame.anchor.empty() && frame.file) add_once(fresh_.sources, *frame.file);
    }
  }

  void keep_entry(const ManifestEntry& entry, std::vector<ManifestEntry>& entries) {
    entries.push_back(entry);
    for (const ChainPattern& chain : entry.chains) keep_sources_of(chain);
  }

  void keep_variable(const ManifestVariable& variable, ManifestKernel& kernel) {
    kernel.variables.push_back(variable);
    if (variable.declared) keep_sources_of({*variable.declared});
    keep_sources_of(variable.available_at);
    keep_sources_of(variable.out_of_scope_at);
  }

  /// Takes a successor from `untaken` if the entry is the snapshot's. A snapshot of the first
  /// release has no marks, and its entries are told by their shape.
  static bool is_recorded(const ManifestEntry& entry, const ManifestKernel& kernel,
                          std::vector<ManifestEntry*>& untaken) {
    const std::string mark = mark_of(entry);
    const auto own = std::ranges::find_if(
        kernel.recorded, [&](const std::string& one) { return one.starts_with(mark); });
    const bool is_marked = own != kernel.recorded.end();
    if (!kernel.recorded.empty() && !is_marked) return false;
    const auto successor = std::ranges::find_if(untaken, [&](const ManifestEntry* other) {
      return other->selection() == entry.selection() &&
             (is_marked || flags_of(*other) == flags_of(entry));
    });
    if (successor == untaken.end()) {
      const bool has_its_shape =
          entry.exact && (entry.op == "constant" || entry.op == to_string(entry.kind));
      return entry.reason.empty() && (is_marked || has_its_shape);
    }
    if (!is_marked && !entry.reason.empty()) return false;
    (*successor)->reason = entry.reason;
    if (is_marked && *own != mark + flags_of(entry)) {
      (*successor)->exact = entry.exact;
      (*successor)->may_vanish = entry.may_vanish;
    }
    untaken.erase(successor);
    return true;
  }

  void keep_kernel(ManifestKernel& kernel) {
    auto found = std::ranges::find(fresh_.kernels, kernel.name, &ManifestKernel::name);
    const bool is_gone = found == fresh_.kernels.end();
    ManifestKernel alone{kernel.name};
    ManifestKernel& now = is_gone ? alone : *found;
    std::vector<ManifestEntry*> untaken;
    untaken.reserve(now.expect.size());
    for (ManifestEntry& entry : now.expect) untaken.push_back(&entry);
    std::vector<ManifestEntry> own;
    std::erase_if(kernel.expect, [&](const ManifestEntry& entry) {
      const bool is_snapshots = is_recorded(entry, kernel, untaken) ||
                                (is_gone && kernel.recorded.empty() && entry.reason.empty());
      if (!is_snapshots) keep_entry(entry, own);
      return !is_snapshots;
    });
    std::ranges::move(own, std::back_inserter(now.expect));
    for (const ManifestEntry& entry : kernel.forbid) keep_entry(entry, now.forbid);
    keep_sources_of(kernel.order);
    if (!kernel.order.empty()) now.order = kernel.order;
    for (const ManifestVariable& variable : kernel.variables) keep_variable(variable, now);
    if (kernel.returns) now.returns = kernel.returns;
    if (kernel.parameters) now.parameters = kernel.parameters;
    if (is_gone && (!now.expect.empty() || !now.forbid.empty() || !now.order.empty() ||
                    now.returns || now.parameters || !now.variables.empty()))
      fresh_.kernels.push_back(std::move(alone));
  }

  Manifest& old_;
  Manifest& fresh_;
  std::set<std::string> lost_;
};

}  // namespace

void mark_as_recorded(Manifest& fresh) {
  for (ManifestKernel& kernel : fresh.kernels) {
    for (const ManifestEntry& entry : kernel.expect)
      kernel.recorded.push_back(mark_of(entry) + flags_of(entry));
  }
}

std::vector<std::string> take_hand_written(Manifest& old, Manifest& fresh) {
  return Keeper(old, fresh).keep();
}

}  // namespace plumbline

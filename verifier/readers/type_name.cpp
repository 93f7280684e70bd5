#include "readers/type_name.h"

#include <array>

#include "support/text.h"

namespace plumbline {
namespace {

/// Only a cycle comes this far.
constexpr int kStepLimit = 64;

constexpr auto kTransparent =
    std::to_array<std::string_view>({"DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type",
                                     "DW_TAG_restrict_type", "DW_TAG_atomic_type"});

}  // namespace

bool TypeName::add(std::string_view tag, std::string_view name) {
  if (tag == "DW_TAG_pointer_type") {
    suffix_.insert(0, "*");
  } else if (tag.ends_with("reference_type")) {
    suffix_.insert(0, "&");
  } else if (tag == "DW_TAG_array_type" && name.empty()) {
    suffix_.insert(0, "[]");
  } else if (!contains(kTransparent, tag)) {
    base_ = name.empty() ? "<unnamed>" : name;
    return false;
  }
  return ++steps_ < kStepLimit;
}

}  // namespace plumbline

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rules/rule.h"

/// The named shapes of known faults. Each says how a finding must differ from the truth to be
/// that fault and no other.
namespace plumbline {

struct PredicateArguments {
  std::vector<std::string> operations;
  /// Lines after the operation's.
  std::vector<uint32_t> offsets;
};

struct Evidence {
  const FunctionSubject& subject;
  const Finding& finding;
  const PredicateArguments& arguments;
};

struct Predicate {
  /// Stable.
  std::string_view name;
  std::string_view description;
  /// One of the three is set: for a finding in a function, for the input that an assembler refused,
  /// or for a finding about a whole artifact.
  bool (*holds)(const Evidence&) = nullptr;
  bool (*holds_for_input)(const Artifact&) = nullptr;
  bool (*holds_for_artifact)(const Artifact&) = nullptr;
  /// Whether it needs PredicateArguments.
  bool takes_lines = false;
  /// The wrong chain is also a legal one, so it may show only against a cubin's operation map.
  bool needs_operation_map = false;
  /// The fault may be in the PTX and still show only in the cubin.
  bool may_hide_in_ptx = false;
  /// PTX leaves the matter open and ptxas decides it, so links cannot tell which stage is wrong.
  bool is_open_in_ptx = false;
};

const Predicate* find_predicate(std::string_view name);
/// For a symptom. One that is no predicate's name gets a predicate with no traits.
const Predicate& predicate_named(std::string_view symptom);

}  // namespace plumbline

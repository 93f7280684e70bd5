#pragma once

#include <set>
#include <span>
#include <string>
#include <utility>

#include "loops/step.h"

namespace plumbline::compiler::loops {

/// Lowers the markers of a kernel that is run for a trace. Each stop records the values that the
/// kernel itself computes with, so no home and no debug information has a part in it.
class Recorder {
 public:
  Recorder(std::span<const SourceVariable> variables, Writer& out)
      : variables_(variables), out_(out) {}

  void lower(const Step& step, Marker marker);

 private:
  void record(std::string expression, std::string_view encoding, const Expression& bits);
  void record_element(std::string expression, const DebugType& type, const Tile& tile,
                      const Expression& stored);
  void record_tile(const std::string& expression, const DebugType& type, const Tile& tile);
  /// Takes its tiles from the front of `values`.
  void record_variable(const std::string& expression, const VariableType& type,
                       std::span<const Tile>& values);
  void record_first_element(const std::string& expression, const VariableType& array,
                            std::span<const Tile> values);

  std::span<const SourceVariable> variables_;
  Writer& out_;
  /// Each line of each call that has its stop.
  std::set<std::pair<const Subprogram*, uint32_t>> lines_;
};

}  // namespace plumbline::compiler::loops

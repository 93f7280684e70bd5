#pragma once

#include <map>
#include <span>
#include <vector>

#include "loops/step.h"

namespace plumbline::compiler::loops {

/// Lowers the markers of a kernel whose variables are described. Each variable has a home, to which
/// each of its values is copied, since the storage of a value is used again once it is dead.
class Homes {
 public:
  Homes(std::span<const SourceVariable> variables, Values& values);

  void lower(const Step& step, Marker marker);

 private:
  const Home& home_of(size_t variable);
  size_t describe(size_t variable, uint32_t argument);
  void declare_call(uint32_t call);
  void store(const Step& step);
  void enter_scope(const Step& step);

  std::span<const SourceVariable> variables_;
  Writer& out_;
  /// By call: those that are known in all of it.
  std::map<uint32_t, std::vector<size_t>> of_call_;
  /// By variable: an index into the function's homes.
  std::map<size_t, size_t> homes_;
  /// By call: the variables of the block that its code is in.
  std::map<const Subprogram*, std::vector<size_t>> in_block_;
};

}  // namespace plumbline::compiler::loops

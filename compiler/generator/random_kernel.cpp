#include "generator/random_kernel.h"

#include <array>
#include <random>
#include <span>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "support/text.h"

namespace plumbline::compiler {
namespace {

constexpr std::string_view kArguments = "f32[?], f32[?], i32";
constexpr size_t kDeepestNesting = 2;
/// Calls in one function, which bounds the growth of inlining.
constexpr size_t kCallsEach = 2;

// Each function has the arrays `x` and `out`, the integer `n`, and the tile `tile`. {0} is a number
// from 2 to 9, and {1} an integer of the kernel.
constexpr auto kValues = std::to_array<std::string_view>({
    "tile * {0}.0 + 1.0",
    "tile + ct.load(x, ({1},), (64,))",
    "tile * ct.gather(x, ct.arange(64, dtype=ct.int32) * {0})",
    "ct.exp(tile)",
    "ct.sqrt(ct.abs(tile))",
    "ct.sin(tile)",
    "tile / (tile * tile + {0}.0)",
    "ct.maximum(tile, {0}.0)",
    "ct.where(tile > {0}.0, tile, -tile)",
    "tile - ct.max(tile, 0, keepdims=True)",
    "ct.cumsum(tile, 0)",
    "tile.astype(ct.float16).astype(ct.float32)",
    "(lambda value: value * value)(tile)",
});

constexpr auto kEffects = std::to_array<std::string_view>({
    "ct.store(out, ({1},), tile)",
    "ct.store(out, ({1} + {0},), tile)",
    "ct.store(x, ({0},), tile)",
    "ct.scatter(out, ct.arange(64, dtype=ct.int32) * {0}, tile)",
    "ct.atomic_add(out, ct.arange(64, dtype=ct.int32), tile)",
    "ct.atomic_add(out, {0}, ct.sum(tile, 0))",
    "ct.assert_({1} < {0}000)",
    R"(ct.printf("%d\n", {1}))",
});

/// With these the functions have more variables, and no value is computed approximately.
constexpr size_t kDeepestNestingWithVariables = 4;

constexpr std::string_view kDefinitions = R"(import dataclasses
from contextlib import contextmanager


@dataclasses.dataclass(frozen=True)
class State:
    small: ct.int8
    count: int
    scale: float

    def advanced(self, by):
        return dataclasses.replace(self, count=self.count + by)


@contextmanager
def counting(out, slot):
    seen = slot + 1
    yield seen
    ct.atomic_add(out, slot & 7, 1.0)
)";

constexpr auto kFirstValues = std::to_array<std::string_view>({
    "a, b = {1} + {0}, {0}",
    "ratio, is_set = ct.float32(n) / {0}.0, {1} > {0}",
    "pair = (ct.int16(n), ratio)",
    "state = State(ct.int8({1}), a, {0}.5)",
});

constexpr auto kAssignments = std::to_array<std::string_view>({
    "a = (a * {0} + {1}) % 101",
    "a, b = b, a",
    "a = {0}",
    "b += pair[0].astype(ct.int32) + state.count",
    "b = a if is_set else {1}",
    "b = state.small.astype(ct.int32) * {0}",
    "ratio = ratio * 0.5 + ct.float32(a)",
    "ratio = ct.max(tile, 0) + state.scale",
    "is_set = a < b or {1} == {0}",
    "is_set = not is_set",
    "pair = (ct.int16(a - {0}), pair[1] + ratio)",
    "state = state.advanced({1})",
    "state = State(ct.int8(b * {0}), a, pair[1])",
    "spare = ct.int8(a * {0}0)",
    "spare = ct.int64(b) << 3{0}",
    "spare = (ct.float16(a), tile)",
    "spare = ct.float64(ratio) / {0}.0",
    "tile = tile * ratio + ct.float32(b)",
    "tile = ct.where(is_set, tile, ct.load(x, (a & 3,), (8,)))",
    "ct.store(out, ({1} & 7,), tile)",
    "ct.scatter(out, {0}, ct.float32(a + b) + ratio)",
});

class Generator {
 public:
  Generator(uint64_t seed, bool has_variables)
      : seed_(seed), engine_(seed), has_variables_(has_variables) {}

  RandomKernel generate() && {
    RandomKernel kernel{fmt::format("{}_{}", has_variables_ ? "variables" : "kernel", seed_),
                        std::string(kArguments)};
    const size_t helper_files = 1 + below(2);
    for (size_t file = 0; file < helper_files; ++file) {
      const std::string module =
          fmt::format("{}_{}_{}", has_variables_ ? "routines" : "helpers", seed_, file);
      start_file();
      if (has_variables_ && file == 0) {
        text_ += kDefinitions;
        imports_ += fmt::format("from {} import State, counting\n", module);
      }
      add_helpers(1 + below(3));
      imports_ += fmt::format("from {} import {}\n", module,
                              join(std::span(helpers_).subspan(imported_), ", "));
      imported_ = helpers_.size();
      kernel.files[module + ".py"] = text_;
    }
    start_file();
    text_ += fmt::format("\nSIGNATURES = {{\"{}\": \"{}\"}}\n", kernel.name, kArguments);
    add_helpers(below(2));
    text_ += fmt::format("\n\n@ct.kernel\ndef {}(x, out, n):\n", kernel.name);
    line(1, fmt::format("tile = ct.load(x, (ct.bid(0),), ({},))", has_variables_ ? 8 : 64));
    way_out_ = "return";
    add_body();
    line(1, "ct.store(out, (ct.bid(0),), tile)");
    kernel.files[kernel.name + ".py"] = text_;
    return kernel;
  }

 private:
  /// Not a distribution of the standard library: those differ between libraries.
  size_t below(size_t limit) { return engine_() % limit; }

  void start_file() {
    text_ = fmt::format(
        "\"\"\"Written by plumbc generate --seed {}{}.\"\"\"\n\nimport cuda.tile as ct\n{}", seed_,
        has_variables_ ? " --variables" : "", imports_);
  }

  void line(size_t depth, std::string_view code) {
    const std::string indent(4 * depth, ' ');
    // These move lines against those of other files.
    if (below(6) == 0) text_ += indent + "# A comment.\n";
    text_ += fmt::format("{}{}\n", indent, code);
  }

  void add_helpers(size_t count) {
    for (; count > 0; --count) {
      const std::string name = fmt::format("helper_{}", helpers_.size());
      text_ += fmt::format("\n\ndef {}(x, out, n, tile):\n", name);
      add_body();
      line(1, "return tile");
      helpers_.push_back(name);
    }
  }

  /// It calls the helper before it, so that every helper is reached and calls nest.
  void add_body() {
    calls_ = 0;
    for (const std::string_view form :
         std::span(kFirstValues).first(has_variables_ ? kFirstValues.size() : 0))
      line(1, filled(form));
    add_statements(1, below(3));
    if (!helpers_.empty()) add_call(1, helpers_.back());
    add_statements(1, 1 + below(2));
  }

  void add_call(size_t depth, const std::string& helper) {
    ++calls_;
    line(depth, fmt::format("tile = {}(x, out, {}, tile)", helper, integer()));
  }

  std::string integer() {
    const size_t choice = below(2 + loops_);
    if (choice < 2) return choice == 0 ? "n" : "ct.bid(0)";
    return fmt::format("step_{}", choice - 2);
  }

  std::string filled(std::string_view form) {
    const size_t number = 2 + below(8);
    return fmt::format(fmt::runtime(form), number, integer());
  }

  void add_statements(size_t depth, size_t count) {
    if (has_variables_) return add_statements_with_variables(depth, count + 1);
    for (; count > 0; --count) {
      const size_t choice = below(depth > kDeepestNesting ? 8 : 10);
      if (choice == 9) {
        add_loop(depth);
      } else if (choice == 8) {
        add_branch(depth);
      } else if (choice == 7 && !helpers_.empty() && calls_ + 1 < kCallsEach) {
        add_call(depth, helpers_[below(helpers_.size())]);
      } else if (choice >= 5) {
        line(depth, filled(kEffects.at(below(kEffects.size()))));
      } else {
        line(depth, "tile = " + filled(kValues.at(below(kValues.size()))));
      }
    }
  }

  void add_statements_with_variables(size_t depth, size_t count) {
    for (; count > 0; --count) {
      const size_t choice = below(depth > kDeepestNestingWithVariables ? 14 : 18);
      if (choice == 17) {
        add_loop(depth);
      } else if (choice == 16) {
        below(2) == 0 ? add_while(depth) : add_with(depth);
      } else if (choice >= 14) {
        add_branch(depth);
      } else if (choice == 13) {
        add_jump(depth);
      } else {
        line(depth, filled(kAssignments.at(below(kAssignments.size()))));
      }
    }
  }

  void add_while(size_t depth) {
    line(depth, fmt::format("step_{} = 0", loops_));
    line(depth, fmt::format("while step_{} < 3 and a != b:", loops_));
    line(depth + 1, fmt::format("step_{} += 1", loops_++));
    add_statements(depth + 1, 1);
    --loops_;
  }

  void add_with(size_t depth) {
    line(depth, filled("with counting(out, {1}) as b:"));
    add_statements(depth + 1, 1);
  }

  void add_jump(size_t depth) {
    const std::array<std::string_view, 3> jumps = {way_out_, "break", "continue"};
    line(depth, filled("if a % {0} == 1:"));
    line(depth + 1, jumps.at(below(loops_ > 0 ? jumps.size() : 1)));
  }

  void add_loop(size_t depth) {
    line(depth, fmt::format("for step_{} in range({}):", loops_++, has_variables_ ? "n & 3" : "n"));
    add_statements(depth + 1, 1 + below(2));
    --loops_;
  }

  void add_branch(size_t depth) {
    line(depth, filled("if {1} > {0}:"));
    add_statements(depth + 1, 1 + below(2));
    if (below(2) == 0) return;
    line(depth, "else:");
    add_statements(depth + 1, 1);
  }

  uint64_t seed_;
  std::mt19937_64 engine_;
  bool has_variables_;
  /// The statement that returns from the function in hand.
  std::string_view way_out_ = "return tile";
  /// The file in hand.
  std::string text_;
  std::string imports_;
  std::vector<std::string> helpers_;
  /// How many of the helpers are in finished files.
  size_t imported_ = 0;
  size_t calls_ = 0;
  size_t loops_ = 0;
};

}  // namespace

RandomKernel random_kernel(uint64_t seed, bool has_variables) {
  return Generator(seed, has_variables).generate();
}

}  // namespace plumbline::compiler

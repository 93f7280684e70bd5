#include "loops/blocks.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "expand/operations/draft.h"
#include "loops/homes.h"
#include "loops/numbers.h"
#include "loops/recorder.h"
#include "support/error.h"

namespace plumbline::compiler::loops {
namespace {

using tileir::Operation;
using tileir::ValueId;
using Tiles = std::vector<Tile>;

/// Where each terminator puts its values. Null where it cannot stand.
struct Exits {
  const Tiles* yield = nullptr;
  const Tiles* next = nullptr;
  const Tiles* last = nullptr;
};

/// For each operation of a block, the block's own values that nothing after it uses.
std::vector<std::vector<ValueId>> deaths_in(const tileir::Block& block) {
  std::map<ValueId, size_t> last_uses;
  for (size_t index = 0; index < block.operations.size(); ++index) {
    const auto note_uses = [&](const Operation& user) {
      for_each_operand(user, [&](ValueId value) {
        if (const auto own = last_uses.find(value); own != last_uses.end()) own->second = index;
      });
    };
    const Operation& operation = block.operations[index];
    note_uses(operation);
    for (const tileir::Region& region : operation.regions) {
      for (const tileir::Block& inner : region) tileir::walk(inner, note_uses);
    }
    for (const ValueId result : operation.results) last_uses[result] = index;
  }
  std::vector<std::vector<ValueId>> deaths(block.operations.size());
  for (const auto& [value, index] : last_uses) deaths[index].push_back(value);
  return deaths;
}

/// Tokens order what already runs in order.
bool only_passes_tokens(const Step& step) {
  const std::string_view name = step.name();
  return name == "make_token" || name == "join_tokens" || name == "memory_fence_alias_tko" ||
         name.starts_with("gdc_");
}

class BlockLowering {
 public:
  BlockLowering(Values& values, LocationResolver& locations, const SourceFacts& source)
      : values_(values),
        out_(values.out),
        locations_(locations),
        homes_(source.variables, values),
        recorder_(source.variables, out_),
        records_(source.variable_use == VariableUse::kTrace) {}

  void lower(const tileir::Block& block, const Exits& exits) {
    const Chain* const around = out_.location();
    const std::vector<std::vector<ValueId>> deaths = deaths_in(block);
    for (size_t index = 0; index < deaths.size(); ++index) {
      const Operation& operation = block.operations[index];
      const Chain* own = locations_.resolve(operation.location).chain;
      // Nobody wrote the end of a block, so it belongs to what holds the block.
      const bool is_implicit = own == nullptr && operation.spec->role == tileir::Role::kTerminator;
      out_.locate(is_implicit ? around : own);
      lower({values_, out_, operation}, exits);
      for (const ValueId value : deaths[index]) {
        if (values_.tiles.contains(value)) out_.release(values_.tile(value).variable);
      }
    }
    out_.locate(around);
  }

 private:
  void lower(const Step& step, const Exits& exits) {
    const std::string_view name = step.name();
    if (const std::optional<Marker> marker = marker_of(*step.operation.spec)) {
      if (out_.location() == nullptr) return;
      return records_ ? recorder_.lower(step, *marker) : homes_.lower(step, *marker);
    }
    if (name == "if") return branch(step, exits);
    if (name == "for") return count(step);
    if (name == "loop") return loop(step);
    if (name == "reduce" || name == "scan") return fold(step);
    const Chain* const chain = out_.location();
    const std::string place =
        chain != nullptr
            ? fmt::format("{} of {}:{}", name, chain->frame.file->text, chain->frame.line)
            : std::string(name);
    within(place, [&] {
      step.operation.spec->role == tileir::Role::kTerminator ? leave(step, exits) : compute(step);
    });
  }

  static void compute(const Step& step) {
    if (only_passes_tokens(step) || lower_elementwise(step)) return;
    if (step.name() == "assume" && step.values.views.contains(step.ids("value").front())) {
      step.values.views.insert_or_assign(step.operation.results.at(0), View(step.view("value")));
      return;
    }
    for (const std::span<const Lowering> table :
         {shape_lowerings(), memory_lowerings(), message_lowerings()}) {
      const auto found = std::ranges::find(table, step.name(), &Lowering::name);
      if (found != table.end()) return found->lower(step);
    }
    if (step.name() == "alloca")
      fail("every pointer of this back end leads to global memory, so it has no alloca");
    fail("this operation has no lowering to loops");
  }

  /// All at once: a target may be the source of another.
  void pass(const Tiles& targets, Tiles sources) {
    if (targets.size() != sources.size()) fail("it passes the wrong number of values");
    Expressions spares;
    for (size_t index = 0; index < sources.size(); ++index) {
      const auto is_source = [&](const Tile& target) {
        return target.variable->name == sources[index].variable->name;
      };
      if (std::ranges::none_of(std::span(targets).first(index), is_source)) continue;
      const Tile spare{
          spares.emplace_back(out_.variable(sources[index].variable->type, sources[index].size()))};
      copy(out_, spare, sources[index]);
      sources[index] = spare;
    }
    for (size_t index = 0; index < sources.size(); ++index)
      copy(out_, targets[index], sources[index]);
    for (const Expression& spare : spares) out_.release(spare);
  }

  void leave(const Step& step, const Exits& exits) {
    if (step.name() == "return") return out_.add({Action::kReturn});
    const Tiles* onwards = step.name() == "break" ? exits.last : exits.next;
    const Tiles* targets = step.name() == "yield" ? exits.yield : onwards;
    if (targets == nullptr) fail("it cannot stand here");
    pass(*targets, step.operands());
    if (step.name() != "yield")
      out_.add({step.name() == "break" ? Action::kBreak : Action::kContinue});
  }

  static const tileir::Block& body_of(const Step& step) {
    return step.operation.regions.at(0).at(0);
  }

  void branch(const Step& step, const Exits& exits) {
    const Tiles results = values_.define_all(step.operation.results);
    const auto arm = [&](size_t index) {
      for (const tileir::Block& block : step.operation.regions.at(index))
        lower(block, {&results, exits.next, exits.last});
    };
    out_.when(step.operand("condition").variable, [&] { arm(0); }, [&] { arm(1); });
  }

  /// The values that go round are the results.
  void count(const Step& step) {
    const tileir::Block& body = body_of(step);
    const Tiles carried = values_.define_all(step.operation.results);
    for (size_t index = 0; index < step.operation.results.size(); ++index) {
      const auto result = values_.tiles.find(step.operation.results[index]);
      if (result != values_.tiles.end())
        values_.tiles.insert_or_assign(body.arguments.at(index + 1), result->second);
    }
    pass(carried, values_.tiles_of(step.ids("init_values")));
    const Expressions range = {values_.define(body.arguments.at(0)).variable,
                               step.operand("lower_bound").variable,
                               step.operand("upper_bound").variable, step.operand("step").variable};
    out_.add({.action = Action::kFor, .operands = range, .is_signed = !step.flag("unsigned_cmp")},
             [&] { lower(body, {.next = &carried}); });
  }

  void loop(const Step& step) {
    const Tiles results = values_.define_all(step.operation.results);
    const Tiles carried = values_.define_all(body_of(step).arguments);
    pass(carried, step.operands());
    out_.add({Action::kLoop}, [&] { lower(body_of(step), {.next = &carried, .last = &results}); });
    for (const Tile& tile : carried) out_.release(tile.variable);
  }

  /// From the identity, an element at a time. The body gets each tile's total so far, then its
  /// element.
  void fold(const Step& step) {
    const Tiles inputs = step.operands();
    const Tiles results = values_.define_all(step.operation.results);
    const Tiles arguments = values_.define_all(body_of(step).arguments);
    const auto& identities = std::get<tileir::Attribute>(step.operation.field("identities")).items;
    const bool scans = step.name() == "scan";
    const size_t axis = step.integer("dim");
    Shape others = inputs.at(0).shape;
    const int64_t length = std::exchange(others.at(axis), 1);
    Tiles totals;
    for (size_t index = 0; index < inputs.size(); ++index)
      totals.push_back(arguments.at(2 * index));
    const auto for_each_input = [&](const std::function<void(size_t)>& act) {
      for (size_t index = 0; index < inputs.size(); ++index) act(index);
    };

    for_each_element(out_, others, [&](Expressions at) {
      for_each_input([&](size_t one) {
        out_.assign(totals[one].variable,
                    stored_number(*inputs[one].format, identities.at(one).value));
      });
      out_.repeat(length, [&](const Expression& turn) {
        at[axis] = scans && step.integer("reverse") != 0 ? number(kI32, length - 1) - turn : turn;
        for_each_input([&](size_t one) {
          out_.assign(arguments.at(2 * one + 1).variable, inputs[one].at(at));
        });
        lower(body_of(step), {&totals});
        if (scans)
          for_each_input(
              [&](size_t one) { out_.assign(results.at(one).at(at), totals[one].variable); });
      });
      if (scans) return;
      at.erase(at.begin() + static_cast<ptrdiff_t>(axis));
      for_each_input(
          [&](size_t one) { out_.assign(results.at(one).at(at), totals[one].variable); });
    });
  }

  Values& values_;
  Writer& out_;
  LocationResolver& locations_;
  Homes homes_;
  Recorder recorder_;
  bool records_;
};

}  // namespace

void lower_body(Values& values, LocationResolver& locations, const SourceFacts& source) {
  try {
    BlockLowering(values, locations, source).lower(values.function.body, {});
  } catch (const std::out_of_range&) {
    // Bytecode is read without a check of its types.
    fail("an operation's operands do not fit its type");
  }
}

}  // namespace plumbline::compiler::loops

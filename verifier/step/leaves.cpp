#include "step/leaves.h"

#include <algorithm>

namespace plumbline::step {
namespace {

constexpr uint64_t kElementsShown = 8;
/// The greatest number of parts of one variable. Structs and arrays count too.
constexpr size_t kPartsVisited = 96;

class LeafCollector {
 public:
  LeafCollector(const FrameView& view, std::vector<Leaf>& leaves) : view_(view), leaves_(leaves) {}

  /// `link` goes before the name of a member.
  void add(const std::string& key, const Value& value, bool may_follow,
           std::string_view link = ".") {
    if (++visited_ > kPartsVisited || key.size() > kExpressionLimit) return;
    if (!value.is_present() || value.type == nullptr || value.is_scalar()) {
      const bool is_pointer = value.type != nullptr && value.type->is_pointer();
      leaves_.push_back({link == "." ? key : "*" + key, view_.read(value), is_pointer});
      if (is_pointer && may_follow && value.type->target != nullptr) follow(key, value);
    } else if (value.type->kind == DebugType::Kind::kArray) {
      const uint64_t count =
          value.dimension < value.type->counts.size() ? value.type->counts[value.dimension] : 0;
      add_elements(key, value, count != 0 ? count : kElementsShown, may_follow);
    } else {
      add_members(key, value, may_follow, link);
    }
  }

 private:
  void add_members(const std::string& key, const Value& value, bool may_follow,
                   std::string_view link) {
    for (const Member& member : value.type->members) {
      if (visited_ > kPartsVisited) return;
      const Value part = view_.member_of(value, member);
      if (is_transparent(member)) {
        if (part.is_present() && part.type != nullptr && !part.type->members.empty())
          add(key, part, may_follow, link);
      } else if (is_identifier(member.name)) {
        add(key + std::string(link) + member.name, part, may_follow);
      }
    }
  }

  void add_elements(const std::string& key, const Value& value, uint64_t count, bool may_follow) {
    const auto shown = static_cast<int64_t>(std::min(count, kElementsShown));
    for (int64_t index = 0; index < shown; ++index) {
      const Value element = view_.element_of(value, index);
      if (!element.held && view_.place_of(element).region == nullptr) return;
      add(fmt::format("{}[{}]", key, index), element, may_follow);
    }
  }

  void follow(const std::string& key, const Value& pointer) {
    const Value first = view_.element_of(pointer, 0);
    const auto [region, address] = view_.place_of(first);
    if (region == nullptr || first.type == nullptr) return;
    if (!first.type->members.empty()) return add(key, first, false, "->");
    // On the stack, what follows is another variable.
    const bool is_on_stack =
        region->base < interpreter::kStackTop && region->base >= interpreter::kParameterBase;
    add_elements(key, pointer, is_on_stack ? 1 : kElementsShown, false);
  }

  const FrameView& view_;
  std::vector<Leaf>& leaves_;
  size_t visited_ = 0;
};

}  // namespace

std::vector<Leaf> leaves_of(const FrameView& view) {
  std::vector<Leaf> leaves;
  for (const Variable* variable : view.variables()) {
    if (is_identifier(variable->name))
      LeafCollector(view, leaves).add(variable->name, view.value_of(*variable), true);
  }
  return leaves;
}

}  // namespace plumbline::step

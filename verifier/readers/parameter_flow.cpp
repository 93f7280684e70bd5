#include "readers/parameter_flow.h"

#include <algorithm>

namespace plumbline {

ParameterSet parameter_bit(size_t index) {
  return ParameterSet{1} << std::min<size_t>(index, 63);
}

void ParameterFlow::add_source(std::string_view name, ParameterSet parameters) {
  spread(values_[name], parameters);
}

void ParameterFlow::add_step(std::string_view from, std::string_view to) {
  Value& source = values_[from];
  Value& user = values_[to];
  source.users.push_back(&user);
  spread(user, source.sources);
}

ParameterSet ParameterFlow::sources_of(std::span<const std::string_view> names) const {
  ParameterSet sources = 0;
  for (const std::string_view name : names) {
    if (const auto found = values_.find(name); found != values_.end())
      sources |= found->second.sources;
  }
  return sources;
}

/// A value is visited only when it gains a bit, so all steps together take linear time.
void ParameterFlow::spread(Value& start, ParameterSet parameters) {
  if ((parameters & ~start.sources) == 0) return;
  for (std::vector<Value*> waiting = {&start}; !waiting.empty();) {
    Value& value = *waiting.back();
    waiting.pop_back();
    if ((parameters & ~value.sources) == 0) continue;
    value.sources |= parameters;
    waiting.insert(waiting.end(), value.users.begin(), value.users.end());
  }
}

}  // namespace plumbline

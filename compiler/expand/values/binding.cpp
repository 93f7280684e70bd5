#include "expand/values/binding.h"

#include <algorithm>

#include "expand/rejection.h"
#include "support/text.h"

namespace plumbline::compiler {

Value keywords_of(const Arguments& arguments) {
  Values entries;
  for (const auto& [name, value] : arguments.keywords) entries.push_back(tuple({name, value}));
  return Group(GroupKind::kDict, std::move(entries));
}

Arguments with_earlier(const Value& positional, const Value& keywords, Arguments later) {
  const Values& first = positional.get<Group>().items();
  later.positional.insert(later.positional.begin(), first.begin(), first.end());
  for (const Value& entry : keywords.get<Group>().items()) {
    const auto& name = entry.get<Group>()[0].get<std::string>();
    if (std::ranges::none_of(later.keywords,
                             [&](const auto& given) { return given.first == name; }))
      later.keywords.emplace_back(name, entry.get<Group>()[1]);
  }
  return later;
}

std::vector<std::optional<Value>> match_arguments(std::string_view function,
                                                  std::span<const Parameter> parameters,
                                                  Arguments arguments) {
  std::vector<std::optional<Value>> bound(parameters.size());
  auto next = arguments.positional.begin();
  const auto end = arguments.positional.end();
  for (size_t index = 0; index < parameters.size(); ++index) {
    if (parameters[index].passing == Passing::kRest) {
      bound[index] = tuple({std::exchange(next, end), end});
    } else if (parameters[index].passing < Passing::kRest && next != end) {
      bound[index] = std::move(*next++);
    }
  }
  if (next != end) {
    reject("{}() takes at most {}, not {}", function,
           counted(next - arguments.positional.begin(), "positional argument"),
           arguments.positional.size());
  }

  const bool takes_any = !parameters.empty() && parameters.back().passing == Passing::kKeywordRest;
  Values others;
  for (auto& keyword : arguments.keywords) {
    const auto found = std::ranges::find_if(parameters, [&](const Parameter& parameter) {
      return parameter.name == keyword.first &&
             (parameter.passing == Passing::kEither || parameter.passing == Passing::kKeyword);
    });
    if (found == parameters.end()) {
      if (!takes_any) reject("{}() has no keyword argument '{}'", function, keyword.first);
      others.push_back(tuple({keyword.first, std::move(keyword.second)}));
    } else if (std::exchange(bound[found - parameters.begin()], std::move(keyword.second))) {
      reject("{}() got two values for '{}'", function, keyword.first);
    }
  }
  if (takes_any) bound.back() = Group(GroupKind::kDict, std::move(others));

  for (size_t index = 0; index < parameters.size(); ++index) {
    if (!bound[index] && !parameters[index].has_default) {
      reject("{}() lacks the argument '{}'", function, parameters[index].name);
    }
  }
  return bound;
}

}  // namespace plumbline::compiler

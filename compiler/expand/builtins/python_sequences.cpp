#include "expand/builtins/python_sequences.h"

#include <algorithm>

#include "expand/rejection.h"
#include "expand/values/object_operators.h"
#include "expand/values/objects.h"
#include "expand/values/operators.h"
#include "expand/values/strings.h"

namespace plumbline::compiler::builtin {
namespace {

Value list(Values items) {
  return Group(GroupKind::kList, std::move(items));
}

}  // namespace

Value range(Call& call) {
  const auto bound = [&](std::string_view parameter, int otherwise) {
    return call.has(parameter) ? call.indices(parameter, 1)[0] : integer(otherwise);
  };
  const Value first = call.indices("first", 1)[0];
  if (bound("step", 1).as_integer() == 0) reject("the step of a range cannot be zero");
  if (!call.has("second")) return Group(GroupKind::kRange, {integer(0), first, integer(1)});
  return Group(GroupKind::kRange, {first, bound("second", 0), bound("step", 1)});
}

Value slice(Call& call) {
  const Values& bounds = call["bounds"].get<Group>().items();
  if (bounds.empty() || bounds.size() > 3) call.expected("bounds", "one to three values");
  Values parts = bounds.size() == 1 ? Values{{}, bounds[0]} : bounds;
  parts.resize(3);
  return Group(GroupKind::kSlice, std::move(parts));
}

Value length(Call& call) {
  if (std::optional<Value> own = call_special(call.state(), call["items"], "__len__", {}))
    return std::move(*own);
  if (const auto* text = call["items"].as<std::string>())
    return integer(std::ranges::count_if(*text, [](char byte) { return (byte & 0xc0) != 0x80; }));
  if (const Group* arrays = call["items"].as(GroupKind::kArrayList)) return (*arrays)[1];
  if (const Group* sequence = call["items"].as_sequence()) return integer(sequence->items().size());
  return integer(items_of(call["items"]).size());
}

Value to_sequence(Call& call) {
  return Group(call.name() == "tuple" ? GroupKind::kTuple : GroupKind::kList,
               call.has("items") ? items_of(call["items"]) : Values());
}

Value enumerate(Call& call) {
  Integer next = call.has("start") ? call.integer("start") : 0;
  Values items = items_of(call["iterable"]);
  for (Value& item : items) item = tuple({integer(next++), item});
  return list(std::move(items));
}

Value zip(Call& call) {
  std::vector<Values> columns;
  for (const Value& iterable : items_of(call["iterables"])) columns.push_back(items_of(iterable));
  if (columns.empty()) return list({});
  const auto [shortest, longest] = std::ranges::minmax_element(columns, {}, &Values::size);
  if (call.flag("strict") && shortest->size() != longest->size())
    reject("zip() got different lengths");
  Values rows;
  for (size_t index = 0; index < shortest->size(); ++index) {
    Values row;
    for (const Values& column : columns) row.push_back(column[index]);
    rows.push_back(tuple(std::move(row)));
  }
  return list(std::move(rows));
}

Value reversed(Call& call) {
  Values items = items_of(call["items"]);
  std::ranges::reverse(items);
  return list(std::move(items));
}

Value sorted(Call& call) {
  if (!call["items"].is_constant()) call.expected("items", "constants");
  Values items = items_of(call["items"]);
  std::ranges::stable_sort(items, [&](const Value& left, const Value& right) {
    return known_truth(compare_objects(call.state(), call.flag("reverse") ? ">" : "<", left,
                                       right)) == true;
  });
  return list(std::move(items));
}

Value map_items(Call& call) {
  Values items = items_of(call["items"]);
  for (Value& item : items) item = call.invoke(call["function"], {item});
  return list(std::move(items));
}

Value filter_items(Call& call) {
  Values items = items_of(call["items"]);
  std::erase_if(items, [&](const Value& item) {
    const Value verdict = call.has("function") ? call.invoke(call["function"], {item}) : item;
    const std::optional<bool> truth = known_truth(test_truth(call.state(), verdict));
    if (!truth) reject("the function of filter() gives a constant, not {}", describe(verdict));
    return !*truth;
  });
  return list(std::move(items));
}

Value fold_items(Call& call) {
  Values items = items_of(call["items"]);
  if (call.was_given("first")) items.insert(items.begin(), call["first"]);
  if (items.empty()) reject("reduce() has no item to begin with");
  Value total = items[0];
  for (const Value& item : std::span(items).subspan(1))
    total = call.invoke(call["function"], {total, item});
  return total;
}

Value to_dictionary(Call& call) {
  Values entries;
  if (const Group* other = call["entries"].as(GroupKind::kDict)) {
    entries = other->items();
  } else if (call.has("entries")) {
    for (const Value& entry : items_of(call["entries"])) {
      if (items_of(entry).size() != 2) call.expected("entries", "pairs of key and value");
      entries.push_back(tuple(items_of(entry)));
    }
  }
  const Values& keywords = call["keywords"].get<Group>().items();
  entries.insert(entries.end(), keywords.begin(), keywords.end());
  return dictionary_of(entries);
}

Value extreme(Call& call) {
  Values items = items_of(call["items"]);
  if (items.size() == 1) items = items_of(Value(items[0]));
  if (items.empty()) reject("{}() has nothing to choose from", call.name());
  Value best = items[0];
  for (const Value& item : std::span(items).subspan(1))
    best = binary(call.builder(), call.name(), best, item);
  return best;
}

Value accumulate(Call& call) {
  const bool is_sum = call.name() == "sum";
  Value total = call.has("start") ? call["start"] : integer(is_sum ? 0 : 1);
  for (const Value& item : items_of(call["items"])) {
    total = apply_binary(call.state(), is_sum ? "+" : "*", total, item);
  }
  return total;
}

Value any_or_all(Call& call) {
  const bool is_all = call.name() == "all";
  Value result = boolean(is_all);
  for (const Value& item : items_of(call["items"])) {
    result = binary(call.builder(), is_all ? "&" : "|", result, test_truth(call.state(), item));
  }
  return result;
}

Value dictionary_part(Call& call) {
  Values entries = call.group("entries", GroupKind::kDict, "a dict").items();
  if (call.name() != "items") {
    for (Value& entry : entries) entry = Value(entry.get<Group>()[call.name() == "keys" ? 0 : 1]);
  }
  return list(std::move(entries));
}

Value dictionary_get(Call& call) {
  const Value* found = find_entry(call.group("entries", GroupKind::kDict, "a dict"), call["key"]);
  return found != nullptr ? *found : call["default"];
}

Value join_strings(Call& call) {
  Values parts;
  for (const Value& item : items_of(call["items"])) {
    if (!is_text(item)) call.expected("items", "strings");
    if (!parts.empty()) parts.push_back(call["separator"]);
    parts.push_back(item);
  }
  return concatenate(parts);
}

}  // namespace plumbline::compiler::builtin

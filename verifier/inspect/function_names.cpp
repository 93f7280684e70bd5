#include "inspect/function_names.h"

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "readers/source_name.h"
#include "source/masking.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

using Words = std::vector<std::string>;

/// Names, numbers and single other characters.
Words words_of(std::string_view signature) {
  const std::string text = replace_all(replace_all(signature, "(anonymous namespace)", "unnamed"),
                                       "<unnamed>", "unnamed");
  Words words;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool goes_on = at > 0 && is_identifier_byte(text[at]) && is_identifier_byte(text[at - 1]);
    if (goes_on) words.back() += text[at];
    if (!goes_on && text[at] != ' ') words.emplace_back(1, text[at]);
  }
  return words;
}

bool is_number(const std::string& word) {
  return word.front() == '-' || (word.front() >= '0' && word.front() <= '9');
}

/// `4` for `(int)4` and `4ul`, and `1` for `true`.
Words with_plain_numbers(const Words& words) {
  Words plain;
  for (std::string word : words) {
    if (word == "true" || word == "false") word = word == "true" ? "1" : "0";
    if (is_number(word) && !plain.empty() && plain.back() == ")") {
      while (plain.size() > 1 && plain.back() != "(") plain.pop_back();
      plain.pop_back();
    }
    if (is_number(word)) word.resize(word.find_last_not_of("ul") + 1);
    plain.push_back(std::move(word));
  }
  return plain;
}

/// NVIDIA's demangler writes `T1` in the parameters for the function's first template argument.
Words with_template_arguments(const Words& words) {
  constexpr size_t kWordLimit = 100'000;
  std::vector<Words> arguments;
  Words whole;
  int angles = 0;
  bool is_in_parameters = false;
  for (const std::string& word : words) {
    angles -= static_cast<int>(word == ">");
    is_in_parameters = is_in_parameters || (angles == 0 && word == "(");
    if (!is_in_parameters && angles == 0 && word == "<") arguments.assign(1, {});
    if (!is_in_parameters && angles == 1 && word == ",") {
      arguments.emplace_back();
    } else if (!is_in_parameters && angles > 0 && !arguments.empty()) {
      arguments.back().push_back(word);
    }
    angles += static_cast<int>(word == "<");
    const size_t index =
        word.front() == 'T' ? number_in<size_t>(word.substr(1)).value_or(0) - 1 : SIZE_MAX;
    const bool stands_for =
        is_in_parameters && index < arguments.size() && whole.size() < kWordLimit;
    for (const std::string& part : stands_for ? arguments[index] : Words{word})
      whole.push_back(part);
  }
  return whole;
}

/// One form for each demangler's spelling. `const` goes to the end of its type.
Words normal_signature(std::string_view signature) {
  Words normal;
  std::vector<size_t> constants = {0};
  for (std::string& word : with_template_arguments(with_plain_numbers(words_of(signature)))) {
    if (word == "const") {
      ++constants.back();
      continue;
    }
    if (word == ")" && normal.size() > 1 && normal.back() == "void" && normal.end()[-2] == "(")
      normal.pop_back();
    const bool closes = word == ")" || word == ">";
    if (closes || word == ",")
      normal.insert(normal.end(), std::exchange(constants.back(), 0), "const");
    if (closes && constants.size() > 1) constants.pop_back();
    if (word == "(" || word == "<") constants.push_back(0);
    normal.push_back(std::move(word));
  }
  return normal;
}

/// A debugger leaves out a template's return type, and a sanitizer does not.
bool same_signature(const Words& left, const Words& right) {
  const Words& longer = left.size() > right.size() ? left : right;
  const Words& shorter = &longer == &left ? right : left;
  const size_t extra = longer.size() - shorter.size();
  return std::equal(shorter.rbegin(), shorter.rend(), longer.rbegin()) &&
         (extra == 0 || longer[extra - 1] != ":");
}

/// `halve` for `void ns::halve<3>(float*)`.
std::string bare_name(std::string_view name) {
  if (const size_t word = name.rfind("::operator"); word != std::string_view::npos)
    name.remove_prefix(word + 2);
  if (name.starts_with("operator")) return replace_all(name.substr(0, name.rfind('(')), " ", "");
  std::string outside;
  int open = 0;
  for (const char byte : name) {
    open += static_cast<int>(byte == '(' || byte == '<');
    if (open == 0) outside += byte;
    open -= static_cast<int>(byte == ')' || byte == '>');
  }
  const std::string_view last = trim(std::string_view(outside).substr(0, outside.rfind(" const")));
  return std::string(plain_function_name(last.substr(last.rfind(' ') + 1)));
}

using Functions = std::vector<const Function*>;

/// The functions that pass, if any do.
Functions narrowed(const Functions& all, const std::function<bool(const Function&)>& passes) {
  Functions some;
  std::ranges::copy_if(all, std::back_inserter(some),
                       [&](const Function* one) { return passes(*one); });
  return some.empty() ? all : some;
}

/// From the most exact kind of name. Empty if none has it.
Functions named(const Functions& all, std::string_view name) {
  const std::string bare = bare_name(name);
  Functions found;
  std::ranges::copy_if(all, std::back_inserter(found), [&](const Function* one) {
    return one->symbol == name || one->is_named(bare) || source_name_of(one->symbol) == bare;
  });
  found = narrowed(found, [&](const Function& one) { return one.symbol == name; });
  if (found.size() < 2) return found;
  const Words wanted = normal_signature(name);
  return narrowed(found, [&](const Function& one) {
    return same_signature(normal_signature(demangled(one.symbol)), wanted);
  });
}

bool has_inlined(const Function& function, std::string_view name) {
  const auto is_it = [&](const Subprogram* callee) {
    return plain_function_name(callee->name) == name;
  };
  for (const Chain* chain : distinct_chains(function)) {
    for (; chain->caller != nullptr; chain = chain->caller) {
      if (chain->frame.subprogram != nullptr && is_it(chain->frame.subprogram)) return true;
    }
  }
  return std::ranges::any_of(function.debug.inlined_calls(),
                             [&](const Scope& call) { return is_it(call.callee); });
}

}  // namespace

const Instruction* instruction_at(const Function& function, uint64_t offset) {
  const auto found = std::ranges::upper_bound(function.instructions, offset, {}, &Instruction::end);
  return found != function.instructions.end() && found->begin <= offset ? &*found : nullptr;
}

bool has_frame_on(const Chain* chain, const SourceLine& source) {
  return std::ranges::any_of(frames_of(chain), [&](const Frame* frame) {
    return frame->line == source.line &&
           share_trailing_components(normal_path(source.file), frame->file->normal);
  });
}

Functions functions_at(std::span<const Artifact* const> cubins, const Address& address) {
  Functions all;
  std::set<std::string_view> symbols;
  for (const Artifact* cubin : cubins) {
    for (const Function& function : cubin->functions) {
      if (symbols.insert(function.symbol).second) all.push_back(&function);
    }
  }
  const Functions own = named(all, address.function);
  Functions found = own;
  if (own.empty() || address.source) {
    const std::string bare = bare_name(address.function);
    std::ranges::copy_if(all, std::back_inserter(found), [&](const Function* one) {
      return !contains(own, one) && has_inlined(*one, bare);
    });
  }
  found = narrowed(found, [&](const Function& one) {
    const Instruction* there = instruction_at(one, one.begin + address.offset);
    return address.source && there != nullptr && has_frame_on(there->chain, *address.source);
  });
  found = narrowed(found, [&](const Function& one) { return contains(own, &one); });
  for (const std::string& caller : address.callers) {
    if (Functions holders = found.size() > 1 ? named(found, caller) : Functions(); !holders.empty())
      found = std::move(holders);
  }
  return found;
}

const Function& function_at(std::span<const Artifact* const> cubins, const Address& address) {
  const Functions found = functions_at(cubins, address);
  if (found.empty()) fail("there is no function '{}'", address.function);
  if (found.size() > 1) {
    const auto symbol = [](const Function* one) { return one->symbol; };
    fail("'{}' could be any of {}", address.function, abbreviate(join(found, ", ", symbol), 400));
  }
  return *found.front();
}

}  // namespace plumbline

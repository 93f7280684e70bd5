#include <algorithm>

#include <fmt/core.h>

#include "rules/rule.h"
#include "source/tokens.h"
#include "support/text.h"

namespace plumbline::rules {
namespace {

/// Whether the statement names the variable and converts nothing by hand. A cast between integers
/// of one size leaves no instruction, so it would look like the fault.
bool reads_plainly(const FunctionSubject& subject, const Instruction& use,
                   const Variable& variable) {
  const SourceFile* file =
      use.has_line() ? subject.source_finder->find(use.chain->frame.file->normal) : nullptr;
  if (file == nullptr) {
    if (use.has_line())
      subject.omissions->push_back({Gap::kSourceMissing, "the sign of " + describe(variable),
                                    "only the source can tell a cast from a wrong type"});
    return false;
  }
  const auto [first, last] = file->statement_at(use.chain->frame.line);
  const std::vector<Token> tokens = tokens_of(file->code_of(first, last), false);
  const auto converts = [](const Token& one, const Token& next) {
    const bool is_keyword = one.text == "if" || one.text == "for" || one.text == "while";
    return one.text == "as" || one.text.ends_with("_cast") ||
           (one.is_word() && !is_keyword && next.text == "(") ||
           (one.is_word() && next.text == ")" &&
            (one.text == "int" || one.text == "unsigned" || one.text == "long" ||
             one.text.ends_with("_t"))) ||
           (one.text == ")" && (next.is_word() || next.text == "("));
  };
  return file->has_word(variable.name, first, last) &&
         std::ranges::adjacent_find(tokens, converts) == tokens.end();
}

/// A use against the encoding, if there is one and no use agrees with it.
const Instruction* contrary_use(const FunctionSubject& subject, const Variable& variable,
                                bool is_described_signed) {
  const Function& function = subject.function;
  std::vector<const Instruction*> contrary;
  for (const Location& location : variable.locations) {
    if (location.storage.kind != Storage::Kind::kRegister &&
        location.storage.kind != Storage::Kind::kFrame)
      continue;
    for (const Code::SignUse& use : function.code->sign_uses(location.storage.name)) {
      const Instruction& instruction = function.instructions[use.at];
      if (instruction.begin < location.range.begin || instruction.begin >= location.range.end)
        continue;
      if (use.is_signed == is_described_signed) return nullptr;
      // Beside an unsigned operand, C compares and divides a signed one as unsigned.
      if (use.is_conversion || use.is_signed) contrary.push_back(&instruction);
    }
  }
  const auto plain = std::ranges::find_if(
      contrary, [&](const Instruction* use) { return reads_plainly(subject, *use, variable); });
  return plain != contrary.end() ? *plain : nullptr;
}

void check_sign_mismatch(const FunctionSubject& subject, Findings& findings) {
  if (capabilities(subject.function).addresses || subject.variables->is_optimised) return;
  for (const Variable* variable : subject.variables->all) {
    const DebugType* type = stripped(variable->type);
    const Encoding encoding =
        type != nullptr ? type->encoding.value_or(Encoding::kOther) : Encoding::kOther;
    if (!is_signed(encoding) && !is_unsigned(encoding)) continue;
    if (const Instruction* use = contrary_use(subject, *variable, is_signed(encoding))) {
      findings.push_back({.message = fmt::format("{} is described as {}, but {} takes it as {}",
                                                 describe(*variable), to_string(encoding), use->op,
                                                 is_signed(encoding) ? "unsigned" : "signed"),
                          .variable = variable,
                          .type = type});
    }
  }
}

}  // namespace

extern constexpr Rule kSignMismatch = {
    .id = "sign-mismatch",
    .severity = Severity::kWarning,
    .summary = "The code treats an integer with the sign that its type states.",
    .explanation =
        "Widening a value, making a float of it, and signed division or comparison show its sign. "
        "The rule fires where every such use in LLVM IR or PTX is against the encoding, and one of "
        "them is on a source line with no cast and no call. A cast between integers of one size "
        "leaves no instruction, and a macro can hide one, so this is a warning.",
    .needs = Need::kVariables,
    .judge_function = check_sign_mismatch,
};

}  // namespace plumbline::rules

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <utility>
#include <variant>

#include "cli/commands.h"
#include "cli/console.h"
#include "inspect/where.h"
#include "support/error.h"
#include "support/output.h"

namespace plumbline::cli {
namespace {

using Question = std::variant<Address, SourceLine>;

Question question_in(const std::string& word) {
  if (const std::optional<Address> address = parse_address(word)) return *address;
  const std::optional<SourceLine> source = parse_source_line(word);
  if (!source) fail("'{}' is not a file, SYMBOL+OFFSET or SOURCE:LINE", word);
  return *source;
}

class Answers {
 public:
  Answers(const std::string& file, Locator& locator) : file_(file), locator_(locator) {}

  /// One that cannot be answered does not hide the others.
  void give(const Question& question) {
    ++count_;
    Locator::Answer answer;
    try {
      answer = within(file_, [&] {
        const auto* address = std::get_if<Address>(&question);
        return address != nullptr ? locator_.locate(*address)
                                  : locator_.list(std::get<SourceLine>(question));
      });
    } catch (const Error& error) {
      complain("error", error.what());
      exit_code_ = kCouldNotCheck;
      return;
    }
    emit("", answer.text);
    if (!answer.is_located) exit_code_ = std::max(exit_code_, kFindings);
  }

  /// Each address is answered as it comes, unless only its callers can tell which kernel it is in.
  void follow(std::istream& log) {
    LogReader reader;
    for (std::string line; std::getline(log, line);) {
      const std::optional<LogReader::Entry> entry = reader.read(line);
      if (!entry) continue;
      if (!entry->is_caller || waiting_.size() == kChainDepthLimit) give_waiting();
      for (Address& inner : waiting_) inner.callers.push_back(entry->address.function);
      waiting_.push_back(entry->address);
      if (locator_.can_place(waiting_.front())) give_waiting();
    }
    give_waiting();
    if (count_ == 0 && !reader.is_clean()) fail("standard input has no SYMBOL+OFFSET");
    if (count_ == 0) emit("", "no addresses\n");
  }

  size_t count() const { return count_; }
  int exit_code() const { return exit_code_; }

 private:
  void give_waiting() {
    for (const Address& address : std::exchange(waiting_, {})) give(address);
  }

  const std::string& file_;
  Locator& locator_;
  std::vector<Address> waiting_;
  size_t count_ = 0;
  int exit_code_ = kPassed;
};

}  // namespace

int run_where(const WhereOptions& options) {
  std::vector<std::string> files = {options.file};
  std::vector<Question> questions;
  for (const std::string& word : options.words) {
    std::error_code is_no_path;
    if (questions.empty() && std::filesystem::is_regular_file(word, is_no_path)) {
      files.push_back(word);
    } else {
      questions.push_back(question_in(word));
    }
  }
  if (!options.bytecode.empty()) files.push_back(options.bytecode);
  Locator locator(files, options.arch, options.source_root);
  Answers answers(options.file, locator);
  for (const Address& trap : options.traps ? locator.traps() : std::vector<Address>())
    answers.give(trap);
  for (const Question& question : questions) answers.give(question);
  if (answers.count() == 0 && options.traps) emit("", "no traps\n");
  if (answers.count() == 0 && !options.traps) answers.follow(std::cin);
  return answers.exit_code();
}

}  // namespace plumbline::cli

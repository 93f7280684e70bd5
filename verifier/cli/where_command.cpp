#include <algorithm>
#include <iostream>

#include "cli/commands.h"
#include "cli/console.h"
#include "inspect/where.h"
#include "support/error.h"
#include "support/output.h"

namespace plumbline::cli {
namespace {

class Answers {
 public:
  explicit Answers(const WhereOptions& options)
      : file_(options.file),
        locator_(options.file, options.arch, options.bytecode, options.source_root) {}

  /// One that cannot be answered does not hide the others.
  void give(const Address& address) {
    ++count_;
    Locator::Answer answer;
    try {
      answer = within(file_, [&] { return locator_.locate(address); });
    } catch (const Error& error) {
      complain("error", error.what());
      exit_code_ = kCouldNotCheck;
      return;
    }
    emit("", answer.text);
    if (!answer.is_located) exit_code_ = std::max(exit_code_, kFindings);
  }

  std::vector<Address> traps() const { return locator_.traps(); }
  size_t count() const { return count_; }
  int exit_code() const { return exit_code_; }

 private:
  std::string file_;
  Locator locator_;
  size_t count_ = 0;
  int exit_code_ = kPassed;
};

}  // namespace

int run_where(const WhereOptions& options) {
  Answers answers(options);
  std::vector<Address> addresses = options.traps ? answers.traps() : std::vector<Address>();
  for (const std::string& text : options.addresses) {
    const std::optional<Address> address = parse_address(text);
    if (!address) fail("'{}' is not SYMBOL+OFFSET", text);
    addresses.push_back(*address);
  }
  for (const Address& address : addresses) answers.give(address);
  if (options.traps && addresses.empty()) emit("", "no traps\n");
  if (options.traps || !addresses.empty()) return answers.exit_code();

  // A whole log may come, so a line without an address is no error.
  for (std::string line; std::getline(std::cin, line);) {
    if (const std::optional<Address> address = parse_address(line)) answers.give(*address);
  }
  if (answers.count() == 0) fail("standard input has no SYMBOL+OFFSET");
  return answers.exit_code();
}

}  // namespace plumbline::cli

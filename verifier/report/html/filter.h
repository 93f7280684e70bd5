#pragma once

#include <map>
#include <set>
#include <string>

#include "report/report.h"

namespace plumbline::html {

/// Three lists that narrow the page to a cause, a kernel and a file. Style sheets do that, so it
/// works where scripts are forbidden.
class Filter {
 public:
  /// What an item of the page is about.
  struct Tags {
    std::set<size_t> causes;
    std::set<std::string> kernels;
    std::set<std::string> files;

    void add(const Report& report, const ReportFinding& finding);
    void add(const ReportArtifact& artifact, const ReportFunction& function);
  };

  /// Causes that are not named are not in the list.
  void name_cause(size_t cause, const std::string& title);
  /// `html`, such that a choice which its tags lack hides it.
  std::string item(const Tags& tags, const std::string& html);

  /// Both after the last item. Empty if there is nothing to choose from.
  std::string form() const;
  std::string style() const;

 private:
  struct List {
    char letter;
    const char* label;
    /// The number in the class of each choice, by its text.
    std::map<std::string, size_t> choices;

    std::string class_of(const std::string& choice);
  };

  std::map<size_t, std::string> titles_;
  List causes_{'c', "Cause"};
  List kernels_{'k', "Kernel"};
  List files_{'f', "File"};
  size_t items_ = 0;
};

}  // namespace plumbline::html

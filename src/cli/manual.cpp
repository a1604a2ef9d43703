// The manual page and the shells' completions, from the commands' own declarations.
#include <fmt/format.h>

#include <functional>
#include <memory>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "run/build.hpp"

namespace wagner::cli {
namespace {

using Path = std::vector<std::string>;

void each_command(const Outline& outline, Path path,
                  const std::function<void(const Outline&, const Path&)>& visit) {
  path.push_back(outline.name);
  visit(outline, path);
  for (const auto& inner : outline.commands) each_command(inner, path, visit);
}

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) result += '\\';
    result += letter;
  }
  return result;
}

// Each line starts with an empty character, so that none reads as a request.
std::string roff(std::string_view text) {
  std::string lines;
  for (const auto line : split(text, '\n')) lines += "\\&" + escaped(line, "\\-") + "\n";
  return lines;
}

std::string man_page(const Outline& program) {
  std::string page = fmt::format(
      ".TH WAGNER 1 \"\" \"wagner {}\"\n.SH NAME\nwagner \\- {}\n.SH SYNOPSIS\n"
      "[\\fBmpiexec \\-n\\fR \\fIRANKS\\fR] \\fBwagner\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR...]\n"
      ".SH DESCRIPTION\nResults go to standard output, progress and errors to standard error.\n"
      "A long run keeps its state in a run directory, and the same command resumes it.\n"
      ".SH COMMANDS\n",
      this_build().version, program.summary);
  each_command(program, {}, [&](const Outline& command, const Path& path) {
    if (!command.commands.empty()) return;
    page += fmt::format(".SS {}\n{}", fmt::join(path, " "), roff(command.summary + "."));
    for (const auto& option : command.options) {
      page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}", escaped(option.name, "-"), option.value,
                          roff(option.help));
    }
    if (!command.examples.empty()) page += ".PP\n.nf\n" + roff(command.examples) + ".fi\n";
  });
  return page +
         ".SH EXIT STATUS\n.TP\n0\nDone.\n.TP\n1\nNot a solution, or none found.\n.TP\n2\n"
         "Bad input or usage.\n.TP\n3\nA fault of the machine.\n.TP\n75\nStopped, and resumable.\n"
         ".SH FILES\nUnder the prefix of the installation:\n.TP\nshare/wagner\n"
         "Ready configurations, site files and the referee's checker.\n"
         ".TP\nshare/doc/wagner\nThe manual.\n";
}

// Where no word fits, bash completes the name of a file.
std::string bash_completion(const Outline& program) {
  std::string cases;
  each_command(program, {}, [&](const Outline& command, const Path& path) {
    std::string words;
    for (const auto& inner : command.commands) words += inner.name + " ";
    for (const auto& option : command.options) {
      if (option.name.starts_with("-")) words += option.name + " ";
    }
    // The longest path must come first.
    cases.insert(0, fmt::format("    '{} '*) words='{}--help'{} ;;\n", fmt::join(path, " "), words,
                                command.commands.empty() ? "" : " takes_files="));
  });
  return fmt::format(R"(_wagner() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words takes_files=yes
  case "wagner ${{COMP_WORDS[*]:1:COMP_CWORD-1}} " in
{}  esac
  COMPREPLY=()
  [[ $takes_files && $word != -* ]] || mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _wagner wagner
)",
                     cases);
}

void declare_manual(Command command) {
  const auto write = std::make_shared<std::string (*)(const Outline&)>(man_page);
  const auto take_format = [write](const std::string& format) {
    if (format != "man" && format != "bash") {
      refuse("--format must be man or bash, not '{}'", excerpt(format));
    }
    *write = format == "man" ? man_page : bash_completion;
  };
  command.custom("--format", "NAME", take_format, "man (the default), or bash for its completion")
      .examples("  wagner manual | man -l -\n  source <(wagner manual --format bash)")
      .on_one_rank([write](const World& world) {
        print(world, (*write)(program_outline()));
        return ExitStatus::done;
      });
}

const Registration manual_command(99, "manual", "Print the manual page, or the shell's completion",
                                  declare_manual);

}  // namespace
}  // namespace wagner::cli

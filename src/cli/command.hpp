// How a command declares itself. CLI11 does the parsing, behind this header because its own
// takes seconds to compile in every file.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/json.hpp"
#include "comm/world.hpp"
#include "run/options.hpp"

namespace CLI {
class App;
}

namespace wagner::cli {

using Action = std::function<ExitStatus(const World&)>;

struct Invocation {
  std::vector<std::string> command_line;
  Action action;
  bool uses_all_ranks = false;
};

// Targets must outlive the parse, so a command keeps them in a shared_ptr that its action holds.
// A `name` without dashes is a positional argument.
class Command {
 public:
  Command(CLI::App& app, Invocation& invocation) : app_(&app), invocation_(&invocation) {}

  Command subcommand(const std::string& name, const std::string& summary);
  Command& examples(const std::string& lines);

  Command& flag(const std::string& name, bool& target, const std::string& help);
  Command& required(const std::string& name, std::string& target, const std::string& help);
  Command& text(const std::string& name, const std::string& value_name,
                std::optional<std::string>& target, const std::string& help);
  // An option that may be repeated, or all remaining positional arguments.
  Command& texts(const std::string& name, const std::string& value_name,
                 std::vector<std::string>& target, const std::string& help);
  Command& number(const std::string& name, std::optional<uint64_t>& target, uint64_t least,
                  uint64_t most, const std::string& help);
  Command& bytes(const std::string& name, std::optional<uint64_t>& target, const std::string& help);
  Command& seconds(const std::string& name, std::optional<double>& target, const std::string& help);
  Command& positive(const std::string& name, const std::string& value_name,
                    std::optional<double>& target, const std::string& help);
  // `take` may refuse the value.
  Command& custom(const std::string& name, const std::string& value_name,
                  const std::function<void(const std::string&)>& take, const std::string& help);

  Command& json_flag(bool& target);
  // --set
  Command& overrides(std::vector<std::string>& target);
  // --threads and --memory
  Command& resource_options(RunOptions& target);
  // Those, and --run-dir, --seed, --time-limit, --quiet and --vectors.
  Command& run_options(RunOptions& target);

  // Under a launcher only the leader runs `action`, in a world of its own.
  void on_one_rank(Action action);
  // Stop signals are caught, and MPI is started.
  void on_all_ranks(Action action);

 private:
  CLI::App* app_;
  Invocation* invocation_;
};

// A command's file defines one of these at namespace scope. Help lists commands by `order`.
struct Registration {
  Registration(int order, std::string name, std::string summary, void (*declare)(Command));
};

// A command as its help describes it.
struct Outline {
  struct Option {
    std::string name;
    std::string value;
    std::string help;
  };

  std::string name;
  std::string summary;
  std::string examples;
  std::vector<Option> options;
  std::vector<Outline> commands;
};

Outline program_outline();

// Parses the command line. The action prints the help or the version when those were asked for.
Invocation parse(int argc, char** argv);

// Results go to standard output, from the leader.
void print(const World& world, const std::string& text);
void print_json(const World& world, const Json& object);

}  // namespace wagner::cli

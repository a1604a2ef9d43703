#include "cli/command.hpp"

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>
#include <cstring>
#include <map>

#include "base/text.hpp"
#include "base/units.hpp"
#include "base/vector_target.hpp"
#include "cli/version.hpp"

namespace wagner::cli {
namespace {

struct Declared {
  std::string name;
  std::string summary;
  void (*declare)(Command);
};

std::multimap<int, Declared>& declared_commands() {
  static std::multimap<int, Declared> commands;
  return commands;
}

Action printing(const std::string& text) {
  return [text](const World& world) {
    print(world, text);
    return ExitStatus::done;
  };
}

// CLI11 only lists the words that it did not expect.
[[noreturn]] void refuse_usage(const CLI::App& app, const CLI::ParseError& error) {
  const CLI::App* command = &app;
  std::string path = "wagner";
  while (!command->get_subcommands().empty()) {
    command = command->get_subcommands().front();
    path += " " + command->get_name();
  }
  std::vector<std::string> known;
  for (const auto* inner : command->get_subcommands({})) known.push_back(inner->get_name());
  for (const auto* option : command->get_options()) {
    for (const auto& name : option->get_lnames()) known.push_back("--" + name);
  }
  const auto unexpected = app.remaining(true);
  if (unexpected.empty()) refuse("{}. See '{} --help'", error.what(), path);
  const std::string word = unexpected.front().substr(0, unexpected.front().find('='));
  refuse("'{}' is not expected here; did you mean '{}'? See '{} --help'", excerpt(word),
         nearest(word, known), path);
}

void declare_program(CLI::App& app, Invocation& invocation) {
  app.name("wagner")->description("Generalized birthday attacks on a workstation or a cluster");
  app.set_version_flag("--version", version_text, "Print the version, the build and its libraries");
  app.get_formatter()->column_width(28);
  for (const auto& [order, command] : declared_commands()) {
    command.declare(Command(app, invocation).subcommand(command.name, command.summary));
  }
}

Outline outline_of(const CLI::App& app) {
  Outline outline{app.get_name(), app.get_description(), app.get_footer()};
  for (const auto* option : app.get_options()) {
    if (option == app.get_help_ptr()) continue;
    const bool shows_value = option->nonpositional() && option->get_expected_min() > 0;
    outline.options.push_back({option->get_name(), shows_value ? option->get_type_name() : "",
                               option->get_description()});
  }
  for (const auto* inner : app.get_subcommands({})) outline.commands.push_back(outline_of(*inner));
  return outline;
}

}  // namespace

Command Command::subcommand(const std::string& name, const std::string& summary) {
  app_->require_subcommand(1);
  CLI::App* inner = app_->add_subcommand(name, summary);
  inner->require_subcommand(0, 1)->footer("");
  return {*inner, *invocation_};
}

Command& Command::examples(const std::string& lines) {
  app_->footer("Examples:\n" + lines);
  return *this;
}

Command& Command::flag(const std::string& name, bool& target, const std::string& help) {
  app_->add_flag(name, target, help);
  return *this;
}

Command& Command::required(const std::string& name, std::string& target, const std::string& help) {
  app_->add_option(name, target, help)->required()->type_name(name.starts_with("-") ? "PATH" : "");
  return *this;
}

Command& Command::custom(const std::string& name, const std::string& value_name,
                         const std::function<void(const std::string&)>& take,
                         const std::string& help) {
  app_->add_option_function<std::string>(name, take, help)->type_name(value_name)->take_last();
  return *this;
}

Command& Command::text(const std::string& name, const std::string& value_name,
                       std::optional<std::string>& target, const std::string& help) {
  return custom(name, value_name, [&target](const std::string& value) { target = value; }, help);
}

Command& Command::texts(const std::string& name, const std::string& value_name,
                        std::vector<std::string>& target, const std::string& help) {
  CLI::Option* option = app_->add_option(name, target, help)->type_name(value_name);
  if (name.starts_with("-")) option->allow_extra_args(false);
  return *this;
}

Command& Command::number(const std::string& name, std::optional<uint64_t>& target, uint64_t least,
                         uint64_t most, const std::string& help) {
  const auto take = [=, &target](const std::string& value) {
    target = parse_unsigned(trim(value));
    if (!target || *target < least || *target > most) {
      refuse("{} must be a whole number from {} to {}, not '{}'", name, least, most,
             excerpt(value));
    }
  };
  return custom(name, "N", take, help);
}

Command& Command::bytes(const std::string& name, std::optional<uint64_t>& target,
                        const std::string& help) {
  const auto take = [name, &target](const std::string& value) {
    target = parse_bytes(value);
    if (!target) refuse("{} must be a size such as 512MiB or 6GiB, not '{}'", name, excerpt(value));
  };
  return custom(name, "SIZE", take, help);
}

Command& Command::seconds(const std::string& name, std::optional<double>& target,
                          const std::string& help) {
  const auto take = [name, &target](const std::string& value) {
    target = parse_seconds(value);
    if (!target) refuse("{} must be a time such as 90s, 15m or 2h, not '{}'", name, excerpt(value));
  };
  return custom(name, "TIME", take, help);
}

Command& Command::positive(const std::string& name, const std::string& value_name,
                           std::optional<double>& target, const std::string& help) {
  const auto take = [name, &target](const std::string& value) {
    const std::string_view digits = trim(value);
    double number = 0;
    const char* end = std::from_chars(digits.begin(), digits.end(), number).ptr;
    if (end != digits.end() || !std::isfinite(number) || number <= 0) {
      refuse("{} must be a number above zero, not '{}'", name, excerpt(value));
    }
    target = number;
  };
  return custom(name, value_name, take, help);
}

Command& Command::json_flag(bool& target) {
  return flag("--json", target, "Print the result as one JSON object");
}

Command& Command::overrides(std::vector<std::string>& target) {
  return texts("--set", "TABLE.KEY=VALUE", target, "Override a key of the configuration");
}

Command& Command::resource_options(RunOptions& target) {
  const auto take_threads = [&target](const std::string& value) {
    const uint64_t threads = parse_unsigned(value).value_or(0);
    if (threads < 1 || threads > 1024) {
      refuse("--threads must be a whole number from 1 to 1024, not '{}'", excerpt(value));
    }
    target.threads = static_cast<int>(threads);
  };
  custom("--threads", "N", take_threads, "Threads for each rank (default: its share of the cores)");
  return bytes(
      "--memory", target.memory_bytes,
      "Memory for each machine (default: a quarter of RAM, or most of a Slurm allocation)");
}

Command& Command::run_options(RunOptions& target) {
  target.command_line = invocation_->command_line;
  const auto take_directory = [&target](const std::string& value) {
    if (value.empty()) refuse("--run-dir is empty; name a directory");
    target.directory = value;
  };
  custom("--run-dir", "DIR", take_directory,
         "Holds the run; an existing one is resumed (default: a new one under runs/)");
  number("--seed", target.seed, 0, INT64_MAX, "All randomness follows from it (default: drawn)");
  resource_options(target);
  seconds("--time-limit", target.time_limit_seconds, "Stop, resumably, after this long");
  custom("--vectors", "TARGET", limit_vector_target,
         "The widest vector code to use: auto, avx512, avx2 or portable");
  return flag("--quiet", target.quiet, "Print no progress");
}

void Command::on_one_rank(Action action) {
  app_->callback(
      [invocation = invocation_, chosen = std::move(action)] { invocation->action = chosen; });
}

void Command::on_all_ranks(Action action) {
  app_->callback([invocation = invocation_, chosen = std::move(action)] {
    invocation->action = chosen;
    invocation->uses_all_ranks = true;
  });
}

Registration::Registration(int order, std::string name, std::string summary,
                           void (*declare)(Command)) {
  declared_commands().emplace(order, Declared{std::move(name), std::move(summary), declare});
}

Outline program_outline() {
  Invocation unused;
  CLI::App app;
  declare_program(app, unused);
  return outline_of(app);
}

Invocation parse(int argc, char** argv) {
  Invocation invocation{{argv, argv + argc}, nullptr};
  CLI::App app;
  declare_program(app, invocation);
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    invocation.action = printing(version.what());
  } catch (const CLI::Success&) {
    invocation.action = printing(app.help());
  } catch (const CLI::ParseError& error) {
    if (argc == 1) refuse("name a command\n\n{}", app.help());
    refuse_usage(app, error);
  }
  return invocation;
}

void print(const World& world, const std::string& text) {
  if (!world.is_leader()) return;
  std::fwrite(text.data(), 1, text.size(), stdout);
  if (!text.ends_with('\n')) std::fputc('\n', stdout);
  if (std::fflush(stdout) != 0) fault("cannot write to standard output: {}", std::strerror(errno));
}

void print_json(const World& world, const Json& object) {
  print(world, readable_json(object));
}

}  // namespace wagner::cli

#include <optional>

#include "cli/command.hpp"
#include "comm/world.hpp"
#include "run/stop.hpp"

using wagner::ExitStatus;
using wagner::World;

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only if MPI cannot start
  wagner::cli::Invocation invocation;
  try {
    invocation = wagner::cli::parse(argc, argv);
  } catch (...) {
    // Thrown again once the ranks know each other, so that only one prints it.
    invocation.action = [error = wagner::current_error()](const World&) -> ExitStatus {
      throw wagner::Error(error);
    };
  }
  if (invocation.uses_all_ranks) wagner::catch_stop_signals();
  const bool needs_mpi = invocation.uses_all_ranks || World::was_launched();
  const World world(needs_mpi ? World::Start::with_mpi : World::Start::alone);

  // MPICH takes SIGUSR1 for itself as it starts.
  if (invocation.uses_all_ranks) wagner::catch_stop_signals();

  ExitStatus status = ExitStatus::done;
  std::optional<std::string> message;
  try {
    if (invocation.uses_all_ranks) {
      world.require_one_world();
      status = invocation.action(world);
    } else if (world.is_leader()) {
      status = invocation.action(World());
    }
  } catch (...) {
    const wagner::Error error = wagner::current_error();
    status = error.status();
    message = error.what();
  }
  world.exit(status, message);
}

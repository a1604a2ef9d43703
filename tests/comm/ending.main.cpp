// Ends in the way that its argument names, as wagner's main() would.
#include <unistd.h>

#include <csignal>
#include <string>

#include "comm/mailbox.hpp"

namespace wagner {
namespace {

ExitStatus play(const World& world, const std::string& scene) {
  world.require_one_world();
  const bool is_last = world.rank() == world.ranks() - 1;
  if (scene == "all-refuse") refuse("the complaint");
  if (scene == "one-stops" && is_last) return ExitStatus::stopped;
  if (scene == "one-stops") return ExitStatus::done;
  if (scene == "one-dies" && is_last) raise(SIGKILL);
  if (scene == "one-fails-while-sending") {
    Mailbox mailbox(world, 1 << 22, 4, 1);
    for (int turn = 0; turn < 4; ++turn) {
      mailbox.send((world.rank() + 1) % world.ranks(), mailbox.take_buffer());
    }
    if (is_last) fault("the complaint");
    usleep(1'500'000);  // until the sender has given up
    for (;; usleep(1000)) {
      if (const auto message = mailbox.receive()) mailbox.release(*message);
    }
  }
  if (scene == "one-fails" && is_last) fault("the complaint");
  world.barrier();
  return ExitStatus::done;
}

}  // namespace
}  // namespace wagner

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const wagner::World world(wagner::World::Start::with_mpi);
  try {
    world.exit(wagner::play(world, argc > 1 ? argv[1] : ""), std::nullopt);
  } catch (const wagner::Error& error) {
    world.exit(error.status(), error.what());
  }
}

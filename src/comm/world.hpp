// The ranks of a run. All ranks make the same collective calls in the same order, each from one
// thread at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace wagner {

class World {
 public:
  enum class Start { alone, with_mpi };

  // A world that starts alone has one rank and never calls MPI.
  explicit World(Start start = Start::alone);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  // Whether mpiexec or srun started this process.
  static bool was_launched();
  static std::string library_version();

  int rank() const { return rank_; }
  int ranks() const { return ranks_; }
  bool is_leader() const { return rank_ == 0; }
  // Among the ranks of this machine.
  int local_rank() const { return local_rank_; }
  int local_ranks() const { return local_ranks_; }
  const std::string& host() const { return host_; }

  // Refuses when the launcher started several copies that do not see each other.
  void require_one_world() const;

  void barrier() const;
  void sum(std::span<uint64_t> values) const;  // modulo 2^64
  uint64_t min(uint64_t value) const;
  uint64_t max(uint64_t value) const;
  bool any(bool flag) const { return max(flag ? 1 : 0) != 0; }
  std::string broadcast(std::string leaders_bytes) const;
  // One string from each rank, under 2 GiB in all.
  std::vector<std::string> all_gather(const std::string& bytes) const;
  // Sends outgoing[r] to rank r, and returns what each rank sent here.
  std::vector<std::string> all_to_all(const std::vector<std::string>& outgoing) const;

  // Runs `work`, which makes no collective call. If it throws on any rank, all ranks throw the
  // error of the lowest such rank.
  void together(const std::function<void()>& work) const;
  // Runs `work` on the leader, and gives its result or its error to all ranks.
  std::string on_leader(const std::function<std::string()>& work) const;

  // Ends the process. One rank prints `message` if any has one, even if the others are stuck.
  [[noreturn]] void exit(ExitStatus status, const std::optional<std::string>& message) const;

 private:
  struct Mpi;
  std::unique_ptr<Mpi> mpi_;
  int rank_ = 0;
  int ranks_ = 1;
  int local_rank_ = 0;
  int local_ranks_ = 1;
  std::string host_;
};

// The exception being handled, as an Error.
Error current_error();

}  // namespace wagner

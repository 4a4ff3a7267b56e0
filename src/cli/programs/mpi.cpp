// `text train` under mpirun or srun. The processes that name the same output train it together.
#include <mpi.h>

#include <thread>

#include "base/error.h"
#include "base/parallel.h"
#include "cli/models/text_actions.h"

namespace interlock::cli {
namespace {

int rank_in(MPI_Comm group) {
  int rank = 0;
  MPI_Comm_rank(group, &rank);
  return rank;
}

int size_of(MPI_Comm group) {
  int size = 0;
  MPI_Comm_size(group, &size);
  return size;
}

// An error inside MPI ends the whole job, so no status needs checking.
void train_together(TextRequest request) {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  if (size_of(MPI_COMM_WORLD) < launched_processes())
    throw Failure(
        "this launcher belongs to another MPI; use the mpirun that Interlock was built with, or srun --mpi=pmi2");

  MPI_Comm machine{};
  MPI_Comm team{};
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  const std::uint64_t name = hash64(std::filesystem::absolute(request.output).lexically_normal().string());
  MPI_Comm_split(MPI_COMM_WORLD, static_cast<int>(name >> 33), 0, &team);
  request.device.team = {rank_in(team), size_of(team), rank_in(machine), [team](std::span<float> values) {
                           MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_FLOAT,
                                         MPI_SUM, team);
                         }};
  const int own_cores = static_cast<int>(std::thread::hardware_concurrency()) / size_of(machine);
  if (request.device.threads == 0) request.device.threads = std::clamp(own_cores, 1, thread_count());
  // A process that fails leaves without finalising, upon which the launcher stops the others.
  text_actions().train(request);
  MPI_Finalize();
}

}  // namespace
}  // namespace interlock::cli

int main(int argc, char** argv) {
  using namespace interlock::cli;
  interlock::keep_freed_memory();
  return run_program(argc, argv, [](Command program) { add_text_commands(program, {.train = train_together}); });
}

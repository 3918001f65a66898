// What every benchmark program shares: it times its cases, then prints the ratios between their median rates.
#pragma once

#include <cellwise/execution/kernel.hpp>

#include <benchmark/benchmark.h>

#include <functional>
#include <string>

namespace bench {

/// Each program defines this, and calls `add` and `compare` from it.
void define();

/// Registers a case, timed by the wall clock. It must call `SetItemsProcessed`: cases are compared by items a second.
benchmark::internal::Benchmark* add(const std::string& name, std::function<void(benchmark::State&)> run);

/// Registers a case that runs once for each repetition, and calls `SetIterationTime`.
benchmark::internal::Benchmark* add_manual(const std::string& name, std::function<void(benchmark::State&)> run);

/// Registers a case that times itself, as another program must. `seconds` does `items` of work once for each call.
benchmark::internal::Benchmark* add_self_timed(const std::string& name, double items, std::function<double()> seconds);

/// Registers `job` run on two threads that share nothing, with their rates added up. That is the most that two threads
/// can give, on a machine whose cores may not be equally fast.
void add_side_by_side(const std::string& name, double items, std::function<void()> job);

/// How far the process's resident memory rose while `job` ran.
double peak_bytes(const std::function<void()>& job);

std::string cpu_name();

/// What a shell command prints on stdout. Ends the program with a failure if the command fails.
std::string output_of(const std::string& command);

/// Whether a shell command succeeds. If not, says that `peer` is left out for that reason.
bool has_peer(const std::string& peer, const std::string& command);

/// The command that runs a script in benchmarks/peers, under $CELLWISE_PYTHON or else python3.
std::string peer_script(const std::string& file);

/// After the run, prints the rate of case `ours` over that of `peer`, and whether it reaches `target`, if there is one.
void compare(const std::string& title, const std::string& ours, const std::string& peer, double target = 0.0);

/// Registers a report of the program's own, which is printed after the run.
void after_run(std::function<void()> report);

/// Ends the program with a failure unless the answers were the same. A time for a wrong answer means nothing.
void require_same(bool same, const std::string& what);

/// The kernel for which targets are stated: AVX2 where the machine has it, and otherwise the best that it has.
cellwise::Kernel target_kernel();

} // namespace bench

// life_run on a bounded board, with a band of its rows on each MPI process.
#include "life_run/shared.hpp"
#include "support/life/rules.hpp"
#include "support/memory.hpp"
#include "support/mpi_program.hpp"
#include "support/output_file.hpp"

#include <cellwise/mpi/advance.hpp>
#include <cellwise/mpi/gather.hpp>
#include <cellwise/mpi/on_each.hpp>
#include <cellwise/mpi/share.hpp>

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace cw = cellwise;
namespace life = cellwise::life;
namespace mpi = cellwise::mpi;

namespace {

/// `cut(box)` gives the file's cells in this process's band. They are replaced by what they become.
void run_band(cw::io::AnyPatternFile& file, std::uint64_t generations, cw::Threads threads, double bits_per_cell,
              auto cut) {
    const auto [extent, torus] = *file.bounds;
    const auto [first, rows] = mpi::share(MPI_COMM_WORLD, extent.rows);
    const life::Box box{{first - extent.rows / 2, -(extent.cols / 2)}, {rows, extent.cols}};
    auto band = mpi::on_each(MPI_COMM_WORLD, [&] {
        support::require_memory(support::grid_bytes(box.extent, bits_per_cell / 8),
                                "the " + to_string(box.extent) + " band");
        return cut(box);
    });
    file.pattern = {};
    const auto advance = [&](auto stepper) { mpi::advance(MPI_COMM_WORLD, stepper, band, generations); };
    torus ? advance(life::Stepper(file.rule, cw::Wrap{}, threads))
          : advance(life::Stepper(file.rule, cw::Dead{}, threads));
    const cw::Offset from_origin{box.corner.row + rows / 2, 0}; // where bounded_pattern centres it
    file.pattern =
        mpi::on_each(MPI_COMM_WORLD, [&] { return compiled::bounded_pattern(band).translated(from_origin); });
}

/// Process 0 needs only each band's population and the corners of its box.
void print_totals(const cw::io::AnyPatternFile& file) {
    const auto [corner, size] = file.pattern.bounding_box();
    const std::vector corners{corner, corner + cw::Offset{size.rows - 1, size.cols - 1}};
    const life::Pattern outline =
        mpi::gather(MPI_COMM_WORLD, file.pattern.empty() ? life::Pattern() : life::Pattern(corners));
    std::uint64_t population = file.pattern.population();
    MPI_Allreduce(MPI_IN_PLACE, &population, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    mpi::on_each(MPI_COMM_WORLD, [&] { life_run::print_result(file, outline.bounding_box(), population); });
}

} // namespace

int main(int argc, char** argv) {
    support::MpiProgram program("life_run_mpi",
                                "Prints what life_run does, for a rule with a :T or :P suffix. Start it with mpirun.");
    life_run::Input input;
    std::uint64_t generations = 0;
    cw::Threads threads;
    std::optional<std::string> output;
    life_run::describe(program, input);
    program.required("--generations", generations, support::count(0, std::uint64_t{1} << 62),
                     "How many to run, such as 100, 1e6 or 2^40");
    program.option("--threads", threads, support::threads(), "Threads in each process");
    program.option("--output", output, program.checked_on_first(support::output_file(life_run::output_extensions())),
                   "Gathers the result on process 0, and saves it as .rle, .cells or .mc, with or without .gz");

    return program.run(argc, argv, [&] {
        const cw::io::Limits limits{.board_cells = std::uint64_t{1} << 50}; // No process holds the board.
        cw::io::AnyPatternFile file = mpi::on_each(MPI_COMM_WORLD, [&] {
            cw::io::AnyPatternFile read = life_run::load(input, limits);
            return read.bounds
                       ? read
                       : throw std::invalid_argument("the rule needs a bounded board, as in --rule B3/S23:T1000,1000");
        });
        life_run::warn_of_unused_rule(input, file);
        if (support::runs_on_bits(file.rule)) {
            run_band(file, generations, threads, life_run::bits_for_a_bit,
                     [&](const life::Box& box) { return file.pattern.occupied().window(box); });
        } else {
            run_band(file, generations, threads, life_run::bits_for_a_byte,
                     [&](const life::Box& box) { return file.pattern.states(box); });
        }
        life_run::add_generations(file, generations);
        print_totals(file);
        if (output) {
            file.pattern = mpi::gather(MPI_COMM_WORLD, file.pattern);
            if (program.is_first()) {
                compiled::write_pattern(*output, file);
            }
        }
    });
}

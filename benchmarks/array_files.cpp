// The readers of .npy, CSV and .npz, in numbers a second, from bytes that are already in memory.
#include "../tests/support/npy_file.hpp"
#include "support/bench.hpp"

#include <cellwise/io/csv.hpp>
#include <cellwise/io/npy.hpp>

#ifdef CELLWISE_HAS_NPZ
#include "../tests/support/npz_file.hpp"

#include <cellwise/io/model_npz.hpp>
#endif

#include <algorithm>
#include <numeric>
#include <random>
#include <string>

namespace {

namespace io = cellwise::io;
using Table = cellwise::Grid<double>;

// The size of Jack's car rental.
constexpr std::int64_t states = 441;
constexpr std::int64_t actions = 11;

/// A row of probabilities for each action of each state, none of them 0.
Table dense_rows() {
    std::mt19937 random(1);
    Table table(states * actions, states);
    for (std::int64_t r = 0; r < table.rows(); ++r) {
        const auto row = table.row(r);
        std::generate(row.begin(), row.end(), [&] { return static_cast<double>(random()) + 1.0; });
        const double sum = std::accumulate(row.begin(), row.end(), 0.0);
        std::transform(row.begin(), row.end(), row.begin(), [&](double weight) { return weight / sum; });
    }
    return table;
}

/// `read` returns how many numbers it found in what `write` made.
void add_reader(const std::string& name, const std::function<std::string(const Table&)>& write,
                const std::function<std::size_t(const std::string&)>& read) {
    bench::add(name, [=](benchmark::State& state) {
        const Table table = dense_rows();
        const std::string bytes = write(table);
        while (state.KeepRunning()) {
            bench::require_same(read(bytes) == table.size(), name);
        }
        state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(table.size()));
    });
}

} // namespace

void bench::define() {
    add_reader("read/npy", io::format_npy<Table>,
               [](const std::string& bytes) { return io::parse_npy<Table>(bytes).size(); });
    add_reader("read/csv", io::format_csv<Table>,
               [](const std::string& text) { return io::parse_csv<Table>(text).size(); });
#ifdef CELLWISE_HAS_NPZ
    for (const int method : {ZIP_CM_STORE, ZIP_CM_DEFLATE}) {
        const auto write = [=](const Table& table) {
            const std::string data(reinterpret_cast<const char*>(table.data()), table.size() * sizeof(double));
            const std::string shape = cellwise::detail::message({'(', states, ',', actions, ',', states, ')'});
            return npz_file({{"Q", npy_file("'=f8'", shape, data)}, {"R", io::format_npy(Table(states, actions))}},
                            method);
        };
        add_reader(method == ZIP_CM_STORE ? "read/npz" : "read/npz_compressed", write, [](const std::string& bytes) {
            return io::parse_labelled_model_npz(bytes).model.num_transitions();
        });
    }
#endif
}

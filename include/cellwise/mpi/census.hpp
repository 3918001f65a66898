// A soup search, shared among processes.
#pragma once

#include <cellwise/life/census.hpp>
#include <cellwise/mpi/checkpoint.hpp>
#include <cellwise/mpi/detail/range_rounds.hpp>

#include <concepts>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace cellwise::mpi {
namespace detail {

struct SoupJob {
    using Result = life::Census;
    static constexpr auto first = &Result::first_soup;
    static constexpr auto count = &Result::soups;
    static constexpr const char* item_name = "soups";

    const life::CensusOptions& options;
    life::detail::SoupSearch search;

    [[nodiscard]] Workload workload() const { return {options.soups, options.threads.count()}; }

    Result run(std::uint64_t skip, std::uint64_t soups, const OnProgress& on_progress) {
        return search.run(options.first_soup + skip, soups, on_progress);
    }

    static std::string describe(const Result& found) { return life::detail::search_text(found); }

    static void add(Result& into, Result more) {
        more.first_soup =
            into.first_soup + into.soups; // Soups are recorded by their own numbers, wherever the range is.
        into.merge(more);
    }

    template <bool Loading>
    static void serialize(Archive<Loading>& archive, Result& found) {
        std::string rule = to_string(found.rule);
        std::vector<std::string> codes;
        std::vector<std::uint64_t> numbers;
        for (const auto& [apgcode, sightings, soup] : found.objects) {
            codes.push_back(apgcode);
            numbers.insert(numbers.end(), {sightings, soup});
        }
        archive.label("cellwise census, version 1")(rule, found.seed, found.extent.rows, found.extent.cols,
                                                    found.density, found.max_generations, found.first_soup, found.soups,
                                                    found.unsettled, codes, numbers);
        if constexpr (Loading) {
            archive.require(numbers.size() == 2 * codes.size());
            found.rule = life::Rule::parse(rule);
            found.objects.clear();
            for (std::size_t i = 0; i < codes.size(); ++i) {
                found.objects.push_back({std::move(codes[i]), numbers[2 * i], numbers[2 * i + 1]});
            }
        }
    }
};

} // namespace detail

/// `life::census`, with the soups shared among the processes. Each returns the whole census, which is exactly that of
/// one process. Progress, stops and errors are as for `mpi::simulate`.
template <std::convertible_to<life::Rule> R>
[[nodiscard]] life::Census census(MPI_Comm comm, R rule, const life::CensusOptions& options,
                                  const Checkpoint& checkpoint = {}) {
    return detail::run_in_ranges(comm, checkpoint, options.on_progress, [&] {
        return detail::SoupJob{options, life::detail::SoupSearch(std::move(rule), options)};
    });
}

} // namespace cellwise::mpi

// Any bytes with a right checksum are either refused as documented, or are an ensemble that can be read and merged.
#include <cellwise/walk.hpp>

#include <cstdlib>
#include <string>

namespace cw = cellwise;
namespace walk = cellwise::walk;

namespace {

auto read(const std::string& bytes) {
    return walk::from_bytes<walk::Visits, walk::FinalPositions, walk::CatchesPerWalk, walk::SquaredDisplacement,
                            walk::FirstPassage>(bytes);
}

void check_later_observers(const std::string& bytes) {
    auto ensemble = walk::from_bytes<walk::Survival, walk::Average, walk::MeanDisplacement, walk::Rosenbluth>(bytes);
    std::apply([](const auto&... observers) { (static_cast<void>(observers.table()), ...); }, ensemble.observers);
    auto next = ensemble;
    next.first_walk += next.walks;
    ensemble.merge(next);
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string bytes = walk::detail::with_checksum({reinterpret_cast<const char*>(data), size});
    try {
        auto ensemble = read(bytes);
        if (to_bytes(read(to_bytes(ensemble))) != to_bytes(ensemble)) {
            std::abort();
        }
        static_cast<void>(ensemble.get<walk::CatchesPerWalk>().histogram());
        for (const std::uint64_t time : ensemble.get<walk::SquaredDisplacement>().times()) {
            static_cast<void>(ensemble.get<walk::SquaredDisplacement>().at(time));
        }
        auto next = ensemble;
        next.first_walk += next.walks;
        ensemble.merge(next);
    } catch (const std::invalid_argument&) {
        try {
            check_later_observers(bytes);
        } catch (const std::invalid_argument&) {
            return 0;
        }
    }
    return 0;
}

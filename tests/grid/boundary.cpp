#include "support/test.hpp"

#include <cellwise/grid.hpp>

#include <limits>

TEST_CASE("a long jump lands where as many single steps would") {
    for (std::int64_t size = 1; size <= 5; ++size) {
        for (const std::int64_t sign : {-1, 1}) {
            std::int64_t wrapped = 0;
            std::int64_t bounced = 0;
            std::int64_t heading = sign;
            for (std::int64_t length = 1; length < 30; ++length) {
                wrapped = (wrapped + sign + size) % size;
                heading = bounced + heading < 0 || bounced + heading >= size ? -heading : heading;
                bounced += size > 1 ? heading : 0;
                CHECK(cw::Wrap::fold(sign * length, size) == wrapped);
                CHECK(cw::Reflect::fold(sign * length, size) == bounced);
                CHECK(cw::Clamp::fold(sign * length, size) == std::clamp<std::int64_t>(sign * length, 0, size - 1));
            }
        }
    }
}

TEST_CASE_TEMPLATE("no coordinate is too far to fold", B, cw::Clamp, cw::Wrap, cw::Reflect) {
    using Limits = std::numeric_limits<std::int64_t>;
    for (const std::int64_t size : {std::int64_t{1}, std::int64_t{7}, Limits::max()}) {
        CHECK(cw::land(B{}, {size, size}, {Limits::min(), Limits::max()}).has_value());
    }
}

TEST_CASE_TEMPLATE("a step off an open edge lands nowhere", B, cw::Absorb, cw::Dead) {
    CHECK(cw::land(B{}, {2, 2}, {1, 1}) == cw::Position{1, 1});
    CHECK_FALSE(cw::land(B{}, {2, 2}, {1, 2}).has_value());
}

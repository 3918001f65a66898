// The two linear solvers, on chains whose solutions are known.
#include "mdp/models.hpp"

#include <cellwise/mdp/detail/linear/chain_solver.hpp>

#include <functional>

namespace {

using mdp::detail::Chain;

constexpr std::uint64_t no_budget = ~std::uint64_t{0};

/// Each node has four links, which may repeat, and leaves the chain with the given probability.
Chain random_chain(Rng& rng, std::size_t size, double exit_probability) {
    Chain chain;
    for (std::size_t node = 0; node < size; ++node) {
        for (const double share : {0.1, 0.2, 0.3, 0.4}) {
            const auto next = static_cast<mdp::detail::Index>((node + 1 + below(rng, size - 1)) % size);
            chain.out.links.push_back({next, share * (1 - exit_probability)});
        }
        chain.out.close_list();
        chain.exit_probability.push_back(exit_probability);
    }
    return chain;
}

/// A walk on a line that steps up with probability `up`, leaves by stepping down from node 0, and turns at the top.
Chain birth_death_chain(mdp::detail::Index size, double up) {
    Chain chain;
    for (mdp::detail::Index node = 0; node < size; ++node) {
        const double down = node + 1 < size ? 1 - up : 1.0;
        if (node + 1 < size) {
            chain.out.links.push_back({node + 1, up});
        }
        if (node > 0) {
            chain.out.links.push_back({node - 1, down});
        }
        chain.out.close_list();
        chain.exit_probability.push_back(node == 0 ? down : 0.0);
    }
    return chain;
}

/// b = x - P x.
std::vector<double> right_hand_side(const Chain& chain, const std::vector<double>& x) {
    std::vector<double> b = x;
    for (std::size_t node = 0; node < x.size(); ++node) {
        for (const mdp::detail::Link& link : chain.out[node]) {
            b[node] -= link.probability * x[link.node];
        }
    }
    return b;
}

struct LinearSystem {
    std::vector<double> x;
    std::vector<double> b;
};

LinearSystem random_system(Rng& rng, const Chain& chain, double scale = 1.0) {
    std::vector<double> x(chain.size());
    std::generate(x.begin(), x.end(), [&] { return scale * (2 * unit(rng) - 1); });
    return {x, right_hand_side(chain, x)};
}

bool factor(const Chain& chain, mdp::detail::Factors& factors, std::uint64_t most_work, std::uint64_t most_links) {
    mdp::detail::Heartbeat silent;
    return mdp::detail::Elimination(chain, silent).factor(factors, most_work, most_links);
}

/// Replaces b with x, and returns whether the residual fell to 1e-8 of what it was.
bool bicgstab(const Chain& chain, std::vector<double>& b, std::uint64_t iterations) {
    mdp::detail::Bicgstab method;
    method.residual = b;
    const double left =
        method.run([&](const auto& in, auto& out) { out = right_hand_side(chain, in); }, 1e-8, iterations);
    b = method.x;
    return left <= 1e-8;
}

} // namespace

TEST_CASE("elimination solves a chain, and its factors serve again") {
    Rng rng(23);
    for (std::size_t size = 2; size < 60; ++size) {
        const Chain chain = random_chain(rng, size, 0.01);
        mdp::detail::Factors factors;
        REQUIRE(factor(chain, factors, no_budget, no_budget));
        for (int side = 0; side < 2; ++side) {
            auto [x, b] = random_system(rng, chain);
            factors.solve(b);
            CHECK(largest_difference(b, x) < 1e-12);
        }
    }
}

TEST_CASE("elimination keeps its digits on a chain that takes 1e47 steps to leave") {
    // The time to step down from a node is t = 4 + 3 t', where t' is that of the node above, and 1 at the top.
    mdp::detail::Factors factors;
    REQUIRE(factor(birth_death_chain(100, 0.75), factors, no_budget, no_budget));
    std::vector<double> steps(100, 1.0);
    factors.solve(steps);
    CHECK(std::abs(steps[0] / (std::pow(3.0, 100) - 2) - 1) < 1e-13);
}

TEST_CASE("elimination adds no links to a line, and gives up at either budget") {
    Rng rng(24);
    mdp::detail::Factors factors;
    const Chain line = birth_death_chain(500, 0.5);
    CHECK(factor(line, factors, no_budget, line.out.links.size()));
    const Chain tangle = random_chain(rng, 300, 0.01);
    CHECK_FALSE(factor(tangle, factors, no_budget, 2 * tangle.out.links.size()));
    CHECK_FALSE(factor(tangle, factors, 1000, no_budget));
}

TEST_CASE("BiCGSTAB solves a quickly mixing chain at any scale") {
    Rng rng(25);
    for (const double scale : {0.0, 1e-200, 1.0, 1e200}) {
        CAPTURE(scale);
        const Chain chain = random_chain(rng, 500, 0.01);
        auto [x, b] = random_system(rng, chain, scale);
        REQUIRE(bicgstab(chain, b, 50));
        CHECK(largest_difference(b, x) <= 1e-5 * scale);
    }
}

TEST_CASE("BiCGSTAB says when it falls short, and refinement repairs a near breakdown") {
    const Chain line = birth_death_chain(40, 0.5);
    std::vector<double> b(40);
    b[0] = 0.5; // the chance of leaving from each node, so that x is 1 throughout
    const std::vector<double> before = b;
    CHECK_FALSE(bicgstab(line, b, 3));
    b = before;
    REQUIRE(bicgstab(line, b, 200));
    std::vector<double> correction = right_hand_side(line, b);
    std::transform(before.begin(), before.end(), correction.begin(), correction.begin(), std::minus{});
    REQUIRE(bicgstab(line, correction, 200));
    std::transform(b.begin(), b.end(), correction.begin(), b.begin(), std::plus{});
    CHECK(largest_difference(b, std::vector<double>(40, 1.0)) < 1e-5);
}

TEST_CASE("the chain solver iterates where elimination would fill in, and factors elsewhere") {
    Rng rng(26);
    for (const bool fills_in : {false, true}) {
        const Chain chain = fills_in ? random_chain(rng, 3000, 0.01) : birth_death_chain(3000, 0.4);
        mdp::detail::Heartbeat silent;
        mdp::detail::ChainSolver solver(silent, 0);
        solver.reset(chain);
        auto [x, b] = random_system(rng, chain);
        REQUIRE(solver.solve(b));
        CHECK(largest_difference(b, x) < 1e-5);
        CHECK(solver.give_up_iterating() == fills_in);
    }
}

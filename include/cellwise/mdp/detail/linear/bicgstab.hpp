// Solves a linear system iteratively, given only products with its matrix.
#pragma once

#include <cellwise/mdp/detail/check.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cellwise::mdp::detail {

/// Van der Vorst's BiCGSTAB for A x = b. The vectors and scalars have their usual names in the literature, and s is
/// kept in r. An object keeps its vectors, so that many solves allocate once.
class Bicgstab {
public:
    using Vector = std::vector<double>;

    /// Starts from x = 0, with b in `residual`, which it overwrites. `multiply(in, out)` sets `out` to A times `in`. It
    /// ends when the running residual's norm is `reduction` times that of b, and returns the ratio that it reached,
    /// which is NaN after a breakdown. After a near breakdown the true residual is larger, so the caller must check x.
    template <std::invocable<const Vector&, Vector&> Multiply>
    double run(const Multiply& multiply, double reduction, std::uint64_t most_iterations) {
        Vector& r = residual;
        const std::size_t size = r.size();
        double scale = tiny;
        for (const double value : r) {
            scale = (std::max)(scale, std::abs(value));
        }
        double rho = 0.0;
        double first_norm = 0.0; // squared, as `norm` is
        for (std::size_t i = 0; i < size; ++i) {
            r[i] /= scale;
            rho += r_hat(i) * r[i];
            first_norm += r[i] * r[i];
        }
        x.assign(size, 0.0);
        p_ = r;
        v_.resize(size);
        t_.resize(size);
        double norm = first_norm;
        for (; most_iterations > 0 && norm > reduction * reduction * first_norm; --most_iterations) {
            multiply(p_, v_);
            double r_hat_v = 0.0;
            for (std::size_t i = 0; i < size; ++i) {
                r_hat_v += r_hat(i) * v_[i];
            }
            const double alpha = rho / r_hat_v;
            for (std::size_t i = 0; i < size; ++i) {
                r[i] -= alpha * v_[i];
            }
            multiply(r, t_);
            double t_r = 0.0;
            double t_t = tiny;
            for (std::size_t i = 0; i < size; ++i) {
                t_r += t_[i] * r[i];
                t_t += t_[i] * t_[i];
            }
            const double omega = t_r / t_t;
            const double previous_rho = rho;
            rho = norm = 0.0;
            for (std::size_t i = 0; i < size; ++i) {
                x[i] += scale * (alpha * p_[i] + omega * r[i]);
                const double left = r[i] -= omega * t_[i];
                rho += r_hat(i) * left;
                norm += left * left;
            }
            const double beta = rho / previous_rho * alpha / omega;
            for (std::size_t i = 0; i < size; ++i) {
                p_[i] = r[i] + beta * (p_[i] - omega * v_[i]);
            }
        }
        return first_norm == 0.0 ? 0.0 : std::sqrt(norm / first_norm);
    }

    Vector residual;
    Vector x;

private:
    static constexpr double tiny = 0x1p-1000; // keeps a divisor from being 0

    /// Pseudo-random, since the usual choice, a copy of a sparse b, soon makes rho 0.
    static double r_hat(std::size_t i) {
        constexpr std::uint32_t multiplier = 0x9e37'79b9; // 2^32 over the golden ratio
        const auto spread = static_cast<std::uint32_t>(i + 1) * multiplier;
        return static_cast<std::int32_t>((spread ^ spread >> 15) * multiplier >> 1);
    }

    Vector p_;
    Vector v_;
    Vector t_;
};

} // namespace cellwise::mdp::detail

// Error bars and bands in SVG.
#pragma once

#include <cellwise/io/detail/picture/error_bars.hpp>
#include <cellwise/io/detail/picture/svg_writer.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace cellwise::io::detail::picture {

/// Draws the bars of one series as one path, whose length is bounded by the plot's pixels.
class ErrorBarWriter {
public:
    /// The axes stop `inset` short of each edge of `box`.
    ErrorBarWriter(SvgWriter& svg, const PixelRect& box, double inset) : svg_(svg), box_(box), inset_(inset) {}

    void draw(const std::vector<ErrorBar>& bars, const std::string& colour) {
        if (bars.empty()) {
            return;
        }
        svg_.put("<path stroke='", colour, "' ");
        switch (bar_style(bars, box_.width / least_spacing)) {
        case BarStyle::capped:
            svg_.put("fill='none' stroke-width='1.5' d='");
            draw_capped(bars);
            break;
        case BarStyle::dense:
            svg_.put("fill='none' opacity='.35' shape-rendering='crispEdges' d='");
            draw_dense(bars);
            break;
        case BarStyle::band: // Its outline shows a bar that is joined to no other.
            svg_.put("fill='", colour, "' opacity='.25' d='");
            draw_band(bars);
            break;
        }
        svg_.put("'/>\n");
    }

private:
    // In pixels.
    static constexpr double cap_width = 7;
    static constexpr double least_spacing = cap_width + 2;

    struct PixelBar {
        double x = 0;
        double top = 0;
        double bottom = 0;
    };

    [[nodiscard]] PixelBar place(const ErrorBar& bar) const {
        const auto y = [&](double share) { return box_.bottom() - inset_ - share * (box_.height - 2 * inset_); };
        return {box_.left + inset_ + bar.x * (box_.width - 2 * inset_), bar.cut_above ? box_.top : y(bar.high),
                bar.cut_below ? box_.bottom() : y(bar.low)};
    }

    /// An end that is cut has no cap. Nor has a bar so short that its point or line would hide it.
    void draw_capped(const std::vector<ErrorBar>& bars) {
        constexpr double least_height = 2.5; // the width of a line
        for (const ErrorBar& bar : bars) {
            const PixelBar at = place(bar);
            svg_.put("M", at.x, " ", at.top, "V", at.bottom);
            for (const auto& [y, cut] : {std::pair(at.top, bar.cut_above), std::pair(at.bottom, bar.cut_below)}) {
                if (!cut && at.bottom - at.top >= least_height) {
                    svg_.put("M", at.x - cap_width / 2, " ", y, "h", cap_width);
                }
            }
        }
    }

    /// Bars that touch in one column of pixels become one.
    void draw_dense(const std::vector<ErrorBar>& bars) {
        std::vector<PixelBar> placed;
        placed.reserve(bars.size());
        for (const ErrorBar& bar : bars) {
            const PixelBar at = place(bar);
            placed.push_back({std::floor(at.x) + 0.5, std::round(at.top), std::round(at.bottom)});
        }
        std::sort(placed.begin(), placed.end(),
                  [](const PixelBar& a, const PixelBar& b) { return a.x != b.x ? a.x < b.x : a.top < b.top; });
        for (std::size_t i = 0; i < placed.size();) {
            PixelBar merged = placed[i];
            for (++i; i < placed.size() && placed[i].x == merged.x && placed[i].top <= merged.bottom; ++i) {
                merged.bottom = (std::max)(merged.bottom, placed[i].bottom);
            }
            svg_.put("M", merged.x, " ", merged.top, "V", merged.bottom);
        }
    }

    /// A polygon for each run of joined bars. Consecutive bars in one column of pixels become one that covers them.
    void draw_band(const std::vector<ErrorBar>& bars) {
        std::vector<PixelBar> run;
        for (const ErrorBar& bar : bars) {
            const PixelBar at = place(bar);
            if (!run.empty() && std::floor(at.x) == std::floor(run.back().x)) {
                run.back().top = (std::min)(run.back().top, at.top);
                run.back().bottom = (std::max)(run.back().bottom, at.bottom);
                continue;
            }
            if (!bar.joined) {
                draw_polygon(std::exchange(run, {}));
            }
            run.push_back(at);
        }
        draw_polygon(run);
    }

    void draw_polygon(const std::vector<PixelBar>& run) {
        for (std::size_t i = 0; i < run.size(); ++i) {
            svg_.put(i == 0 ? "M" : "L", run[i].x, " ", run[i].top);
        }
        for (std::size_t i = run.size(); i-- > 0;) {
            svg_.put("L", run[i].x, " ", run[i].bottom, i == 0 ? "Z" : "");
        }
    }

    SvgWriter& svg_;
    PixelRect box_;
    double inset_;
};

} // namespace cellwise::io::detail::picture

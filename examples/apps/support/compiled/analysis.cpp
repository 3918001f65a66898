#include "support/compiled/analysis.hpp"

namespace cw = cellwise;

namespace compiled {

cw::life::Identity identify(const cw::life::Pattern& pattern, const cw::life::AnyRule& rule,
                            const cw::life::IdentifyOptions& options) {
    return cw::life::identify(pattern, rule, options);
}

cw::life::Census census(cw::life::Rule rule, const cw::life::CensusOptions& options) {
    return cw::life::census(rule, options);
}

} // namespace compiled

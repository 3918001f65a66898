// The library's `identify` and `census`, compiled once for all the programs.
#pragma once

#include <cellwise/life/census.hpp>
#include <cellwise/life/identify.hpp>

namespace compiled {

cellwise::life::Identity identify(const cellwise::life::Pattern& pattern, const cellwise::life::AnyRule& rule,
                                  const cellwise::life::IdentifyOptions& options);

cellwise::life::Census census(cellwise::life::Rule rule, const cellwise::life::CensusOptions& options);

} // namespace compiled

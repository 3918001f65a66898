// Which way a model is swept.
#pragma once

#include <cellwise/mdp/detail/model_sweep.hpp>

namespace cellwise::mdp::detail {

template <Model M>
using Backend = ModelSweep<M>;

} // namespace cellwise::mdp::detail

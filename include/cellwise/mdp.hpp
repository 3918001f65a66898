// Markov decision processes: models and solvers.
#pragma once

#include <cellwise/mdp/model.hpp>

// All of cellwise but io/, whose headers are included one by one.
#pragma once

#include <cellwise/detail/kernel.hpp>
#include <cellwise/detail/progress.hpp>
#include <cellwise/detail/threads.hpp>
#include <cellwise/grid.hpp>
#include <cellwise/life.hpp>
#include <cellwise/mdp.hpp>
#include <cellwise/random.hpp>
#include <cellwise/walk.hpp>

// Random walks: one at a time, by the billion, and exactly.
#pragma once

#include <cellwise/walk/bytes.hpp>
#include <cellwise/walk/ensemble.hpp>
#include <cellwise/walk/estimate.hpp>
#include <cellwise/walk/exact.hpp>
#include <cellwise/walk/follow.hpp>
#include <cellwise/walk/levy.hpp>
#include <cellwise/walk/neighbours.hpp>
#include <cellwise/walk/observer.hpp>
#include <cellwise/walk/per_cell.hpp>
#include <cellwise/walk/per_walk.hpp>
#include <cellwise/walk/policy.hpp>
#include <cellwise/walk/simulate.hpp>
#include <cellwise/walk/squared_displacement.hpp>
#include <cellwise/walk/tally.hpp>
#include <cellwise/walk/terrain.hpp>
#include <cellwise/walk/walker.hpp>
#include <cellwise/walk/weighted.hpp>

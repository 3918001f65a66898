// Grids, positions, moves and boundaries: the types in which the other modules meet.
#pragma once

#include <cellwise/grid/bit_grid.hpp>
#include <cellwise/grid/boundary.hpp>
#include <cellwise/grid/direction.hpp>
#include <cellwise/grid/extent.hpp>
#include <cellwise/grid/grid.hpp>
#include <cellwise/grid/move.hpp>
#include <cellwise/grid/position.hpp>

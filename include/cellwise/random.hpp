// Generators, and draws that are the same on every machine.
#pragma once

#include <cellwise/random/generator.hpp>

// How a call runs: its threads, its instruction set and its progress reports.
#pragma once

#include <cellwise/detail/kernel.hpp>
#include <cellwise/detail/progress.hpp>
#include <cellwise/detail/threads.hpp>

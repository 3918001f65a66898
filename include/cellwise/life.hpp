// Life and its relatives: rules, bounded boards, the unbounded plane, patterns and their analysis.
#pragma once

#include <cellwise/life/any_rule.hpp>
#include <cellwise/life/apgcode.hpp>
#include <cellwise/life/automaton.hpp>
#include <cellwise/life/catalogue.hpp>
#include <cellwise/life/census.hpp>
#include <cellwise/life/identify.hpp>
#include <cellwise/life/multi_state_pattern.hpp>
#include <cellwise/life/pattern.hpp>
#include <cellwise/life/plane.hpp>
#include <cellwise/life/rule.hpp>
#include <cellwise/life/soup.hpp>
#include <cellwise/life/stepper.hpp>

#include "mdp_solve/flags.hpp"
#include "support/output_file.hpp"

#include <cctype>
#include <stdexcept>
#include <string_view>

namespace mdp_solve {

void describe_discounted(support::Program& program, Flags& flags) {
    program.option("FILE", flags.file, support::text("FILE"), "A model: .csv, .json, .tra, .drn or .npz");
    program.option("--gamma", flags.gamma, support::real(0, 1), "The discount");
    program.flag("--minimize", flags.minimize, "Seek the least, as when rewards are costs");
    program.flag("--q-values", flags.q_values, "Print what each action of each state is worth");
    program.flag("--all-actions", flags.all_actions, "Print a row for each action that ties for best");
    program.option("--epsilon", flags.epsilon, support::positive(),
                   "The error to prove (default: the least that doubles allow)");
    program.option("--relative-epsilon", flags.relative_epsilon, support::real(0, 1),
                   "A further error, as a share of each value");
    program.option("--threads", flags.threads, support::threads(), "The most threads to use");
    program.option("--max-iterations", flags.max_iterations, support::count(1), "The most iterations");
}

void describe_reading(support::Program& program, Flags& flags) {
    const auto name = support::text("NAME");
    program.option("--reward-structure", flags.reward_structure, name, "Which rewards of a .tra or .drn to use");
    program.option("--tolerance", flags.tolerance, support::real(0, 0.5),
                   "How far rounded probabilities may sum from 1");
    program.option("--decimal-mark", flags.decimal_mark, support::one_of({"point", "comma"}),
                   "The decimal mark of a CSV, where a number such as 1,234 is ambiguous");
    program.option("--state-column", flags.state_column, name, "A CSV's heading for state");
    program.option("--action-column", flags.action_column, name, "Its heading for action");
    program.option("--next-state-column", flags.next_state_column, name, "Its heading for next_state");
    program.option("--probability-column", flags.probability_column, name, "Its heading for probability");
    program.option("--reward-column", flags.reward_column, name, "Its heading for reward");
    program.option("--done-column", flags.done_column, name, "Its heading for done");
}

void describe_others(support::Program& program, Flags& flags) {
    program.option("--horizon", flags.horizon, support::count(), "Plan for this many steps, and print the first");
    program.flag("--average", flags.average, "Reward per step: prints state,gain,bias,action");
    const auto label = support::text("LABEL");
    program.option("--reach", flags.reach, label, "The probability of reaching these states");
    program.option("--avoid", flags.avoid, label, "With --reach, states that must not come first");
    program.option("--cost-to", flags.cost_to, label, "The expected cost of reaching these states");
    program.option("--policy", flags.policy, support::text("FILE"), "Evaluate a CSV of state,action[,probability]");

    program.flag("--all-steps", flags.all_steps, "Print every step of --horizon");
    program.option("--output", flags.output, support::output_file({".npy"}), "Also save the values, as .npy");
    program.option("--output-policy", flags.output_policy, support::output_file({".npy"}),
                   "Also save the actions, as .npy");

    program.option("--method", flags.method, support::one_of({"auto", "value-iteration"}),
                   "value-iteration is the textbook algorithm: no proof, and 1000 iterations by default");
    program.option("--theta", flags.theta, support::real(0), "Where value-iteration stops (default 0.0001)");
}

void check(const Flags& flags) {
    const auto refuse_if = [](bool wrong, const char* reason) {
        if (wrong) {
            throw std::invalid_argument(reason);
        }
    };
    const bool has_epsilon = flags.epsilon || flags.relative_epsilon;
    refuse_if(flags.textbook() ? has_epsilon || flags.horizon : flags.theta.has_value(),
              "--theta goes with --method value-iteration; --epsilon and --horizon do not");
    refuse_if(flags.horizon && (has_epsilon || flags.max_iterations),
              "--horizon sets the steps, so leave out --epsilon and --max-iterations");

    const bool endless = flags.average || flags.cost_to;
    refuse_if((flags.reach && endless) || (flags.average && flags.cost_to),
              "--average, --reach and --cost-to are different questions, so give one at a time");
    refuse_if((flags.reach || endless) && flags.gamma != 1.0,
              "--average, --reach and --cost-to have no discount, so leave out --gamma");
    refuse_if(flags.avoid && !flags.reach, "--avoid goes with --reach");
    refuse_if(endless && flags.horizon, "--average and --cost-to set no limit on the steps, so leave out --horizon");
    refuse_if(endless && flags.textbook(),
              "value iteration finds a total, which is not what --average and --cost-to ask, so leave out --method");

    refuse_if(flags.all_steps && !flags.horizon, "--all-steps goes with --horizon");
    refuse_if(flags.horizon == 0U && (flags.all_steps || flags.q_values || flags.all_actions),
              "--horizon 0 has no step, and so no actions to show");
    refuse_if(flags.q_values && flags.all_actions, "--q-values prints every action, so leave out --all-actions");
    refuse_if(flags.policy && (flags.all_actions || flags.output_policy),
              "--policy gives the actions, so leave out --all-actions and --output-policy");
    refuse_if(flags.output && flags.q_values && (flags.all_steps || flags.average),
              "--output saves one table of Q-values, but --all-steps and --average make several");
    refuse_if(flags.output && flags.output == flags.output_policy, "--output and --output-policy need a file each");
}

std::string with_flag_names(std::string message) {
    constexpr std::string_view prefix = "ModelOptions::";
    for (std::size_t at = message.find(prefix); at != std::string::npos; at = message.find(prefix, at)) {
        message.replace(at, prefix.size(), "--");
        for (at += 2; std::islower(static_cast<unsigned char>(message[at])) != 0 || message[at] == '_'; ++at) {
            message[at] = message[at] == '_' ? '-' : message[at];
        }
    }
    constexpr std::string_view advice = "with solve_average";
    if (const std::size_t at = message.rfind(advice); at != std::string::npos) {
        message.replace(at, advice.size(), "with --average");
    }
    return message;
}

} // namespace mdp_solve

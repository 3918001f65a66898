// Solves the Markov decision process in a file, and prints each state's value and best action.
#include "mdp_solve/answer.hpp"
#include "mdp_solve/flags.hpp"
#include "mdp_solve/problem.hpp"
#include "mdp_solve/report.hpp"
#include "support/program.hpp"
#include "support/progress_line.hpp"

int main(int argc, char** argv) {
    mdp_solve::Flags flags;
    support::Program program("mdp_solve",
                             "Solves a Markov decision process with a proven error. It prints CSV,\n"
                             "state,value,action, and on stderr the method, iterations and bound.\n"
                             "A LABEL is a state, a label of a .lab or .drn file, or a list such as 5,7,11.");
    mdp_solve::describe_discounted(program, flags);
    mdp_solve::describe_others(program, flags);
    mdp_solve::describe_reading(program, flags);
    return program.run(argc, argv, [&] {
        mdp_solve::check(flags);
        const mdp_solve::Problem problem = mdp_solve::read_problem(flags);
        support::ProgressLine progress("iteration");
        const mdp_solve::Answer answer = mdp_solve::find_answer(problem, flags, progress.callback());
        progress.wipe();
        mdp_solve::report(problem, flags, answer);
    });
}

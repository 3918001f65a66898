// A Life editor for the mouse. All but its flags is in life_editor/.
#include "life_editor/session.hpp"
#include "support/program.hpp"

int main(int argc, char** argv) {
    support::Program program("life_editor",
                             "Draw patterns of Life or another rule with the mouse, run them, and save them as RLE.");
    editor::Arguments arguments;
    program.option("FILE", arguments.path, support::text("FILE"), "A pattern file to open, or a new .rle file to make");
    program.option("--rows", arguments.rows, support::integer(1),
                   "With --cols, makes a bounded board in place of the plane");
    program.option("--cols", arguments.cols, support::integer(1), "The bounded board's columns");
    program.option("--rule", arguments.rule, support::text("RULE"),
                   "In place of the file's: B36/S23, 345/2/4, WireWorld, or B3/S23:T64,48 for a torus");
    program.option("--rules", arguments.rule_folder, support::folder(),
                   "Where to look for NAME.rule, after the pattern's folder and before an installed Golly");
    program.option("--seed", arguments.seed, support::integer(), "Makes Random give the same soups each time");

    return program.run(argc, argv, [&] { editor::run_session(arguments); });
}

// Running the programs that we are timed beside.
#include "support/bench.hpp"

#include <cstdio>
#include <cstdlib>

namespace bench {

std::string output_of(const std::string& command) {
    std::FILE* pipe = popen(command.c_str(), "r");
    std::string output;
    for (int c = 0; pipe != nullptr && (c = std::fgetc(pipe)) != EOF;) {
        output += static_cast<char>(c);
    }
    if (pipe == nullptr || pclose(pipe) != 0) {
        std::fprintf(stderr, "this command failed: %s\n", command.c_str());
        std::exit(1);
    }
    return output;
}

bool has_peer(const std::string& peer, const std::string& command) {
    const bool found = std::system(("(" + command + ") >/dev/null 2>&1").c_str()) == 0;
    if (!found) {
        std::fprintf(stderr, "%s is not installed, so it is left out\n", peer.c_str());
    }
    return found;
}

std::string peer_script(const std::string& file) {
    return "\"${CELLWISE_PYTHON:-python3}\" '" CELLWISE_PEERS "/" + file + "'";
}

} // namespace bench

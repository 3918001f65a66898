// What Linux says of the processor and of a job's memory, and the end of a run whose answers differ.
#include "support/bench.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace bench {
namespace {

double status_bytes(const std::string& field) {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != field;) {
    }
    double kilobytes = 0.0;
    status >> kilobytes;
    return 1024 * kilobytes;
}

} // namespace

double peak_bytes(const std::function<void()>& job) {
#ifdef __GLIBC__
    malloc_trim(0); // Otherwise the job could reuse freed pages unseen.
#endif
    std::ofstream("/proc/self/clear_refs") << "5"; // Sets the peak to the present size.
    const double before = status_bytes("VmRSS:");
    job();
    return status_bytes("VmHWM:") - before;
}

std::string cpu_name() {
    std::map<std::string, std::string> facts;
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line) && !line.empty();) {
        facts[line.substr(0, line.find_first_of("\t:"))] = line.substr(std::min(line.find(':') + 2, line.size()));
    }
    return facts["model name"] + " (family " + facts["cpu family"] + ", model " + facts["model"] + ")";
}

void require_same(bool same, const std::string& what) {
    if (!same) {
        std::fprintf(stderr, "the answers differ: %s\n", what.c_str());
        std::exit(1);
    }
}

} // namespace bench

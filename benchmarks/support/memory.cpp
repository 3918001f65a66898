// How much memory a job takes, from Linux's own count.
#include "support/bench.hpp"

#include <fstream>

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

} // namespace bench

#include "engine/machine/trial.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

namespace nearfar {
namespace {

[[noreturn]] void beTheChild(const std::function<bool()>& attempt, std::chrono::milliseconds budget, int messages) {
    dup2(messages, STDERR_FILENO);
    // A crash here is an answer, and not one for the program's own handlers to report.
    for (const int signal : {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGPROF})
        std::signal(signal, SIG_DFL);
    const rlimit noCoreFile{};
    setrlimit(RLIMIT_CORE, &noCoreFile);
    const itimerval timer{.it_value = {.tv_sec = budget.count() / 1000, .tv_usec = budget.count() % 1000 * 1000}};
    setitimer(ITIMER_PROF, &timer, nullptr);
    _exit(attempt() ? 0 : 1);
}

std::string readToEnd(int file) {
    std::string text;
    std::array<char, 4096> buffer{};
    for (ssize_t count = 0; (count = TEMP_FAILURE_RETRY(read(file, buffer.data(), buffer.size()))) > 0;)
        text.append(buffer.data(), count);
    return text;
}

} // namespace

Trial tryInChild(const std::function<bool()>& attempt, std::chrono::milliseconds budget) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    const pid_t child = fork();
    const int forkError = errno;
    if (child == 0)
        beTheChild(attempt, budget, ends[1]);
    close(ends[1]);
    const std::string messages = readToEnd(ends[0]);
    close(ends[0]);
    if (child < 0)
        throw std::system_error(forkError, std::generic_category(), "cannot start a process");

    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF)
        return {.outcome = Trial::Outcome::tooSlow};
    return {.outcome = status == 0 ? Trial::Outcome::succeeded : Trial::Outcome::failed,
            .firstMessage = messages.substr(0, messages.find('\n'))};
}

} // namespace nearfar

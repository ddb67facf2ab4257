#pragma once

#include "tests/support/files.hpp"

#include <QProcess>

namespace nearfar::test {

/// A loopback port that is ours for as long as the object lives, and refuses every connection.
class ClosedPort {
public:
    ClosedPort();
    ~ClosedPort();
    ClosedPort(const ClosedPort&) = delete;
    ClosedPort& operator=(const ClosedPort&) = delete;

    int number() const { return number_; }

private:
    int socket_, number_ = 0;
};

/// An sshd on loopback, with keys and settings of its own, that lets the current user in. It skips the test if
/// OpenSSH is not installed. Its sessions have `pathOf("bin")` first on their PATH.
class SshServer : public ScratchFolder {
public:
    SshServer();
    ~SshServer();

    /// The key "locked" is authorized too, but needs a passphrase.
    QString prefix(const QString& options = {}, const char* key = "user") const;

private:
    ClosedPort port_;
    QProcess server_;
};

} // namespace nearfar::test

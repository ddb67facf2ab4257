#pragma once

#include <QApplication>
#include <QDeadlineTimer>
#include <QThread>

namespace nearfar::test {

/// An application without a display, for as long as the object lives.
class EventLoop {
public:
    /// Handles events until the condition holds. False if it does not within a minute.
    bool until(const auto& condition) {
        for (const QDeadlineTimer deadline(60'000); !condition(); QThread::msleep(2)) {
            if (deadline.hasExpired())
                return false;
            QApplication::processEvents();
        }
        return true;
    }

private:
    std::array<std::string, 3> words_{"test", "-platform", "offscreen"};
    std::array<char*, 4> arguments_{words_[0].data(), words_[1].data(), words_[2].data(), nullptr};
    int count_ = 3;
    QApplication application_{count_, arguments_.data()};
};

} // namespace nearfar::test

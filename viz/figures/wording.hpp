#pragma once

#include "engine/analysis/traffic.hpp"
#include "engine/model/run.hpp"

#include <QString>

namespace nearfar::viz {

struct Exhibit;
struct Highlight;

QString text(std::string_view utf8);
/// For drawing: what has no shape, and what XML forbids, becomes the replacement character.
QString printable(QString words);

/// Three digits and a unit, such as "1.48 ms" and "312 kB".
QString secondsText(double seconds);
QString bytesText(double bytes);
/// "12k", for where there is no room for more.
QString briefText(double number);
/// "56,448", and with a noun "1 task" or "2 tasks".
QString countText(std::uint64_t count);
QString countText(std::uint64_t count, const char* noun);
/// Never rounds a share that is there to 0%.
QString percentText(double part, double whole);

QString nodeName(const Machine& machine, int node);
/// "node 1" or "core 14".
QString placeName(const Machine& machine, CountedPer unit, int index);
/// What is selected, and what its tasks come to.
QString selectionText(const Exhibit& exhibit, const Highlight& highlight);
/// A few lines on where and when a task ran.
QString taskDescription(const Run& run, const Step& step, TaskId task);
/// What an operator of the FMM does; empty for other kinds.
QString kindMeaning(std::string_view kind);
/// A line on the input and the tree, and one on the machine and the policies.
QString problemText(const Run& run);
QString policiesText(const Run& run);

} // namespace nearfar::viz

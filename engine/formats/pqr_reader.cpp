// An atom of a PQR file is "ATOM serial name residue [chain] number x y z charge radius [element]". Some programs
// keep PDB's columns, where wide fields run together, and others only put blanks between the fields.

#include "engine/formats/particle_source.hpp"
#include "engine/formats/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace nearfar {
namespace {

using Words = std::vector<std::string_view>;

constexpr std::array<std::string_view, 5> quantities{"x", "y", "z", "the charge", "the radius"};

/// Splits at blanks, and before a minus sign that follows a digit.
void appendWords(std::string_view text, Words& words) {
    for (text = trimmed(text); !text.empty();) {
        std::size_t end = 1;
        while (end < text.size() && !isBlank(text[end]) && (text[end] != '-' || !isDigit(text[end - 1])))
            ++end;
        words.push_back(text.substr(0, end));
        text = trimmed(text.substr(end));
    }
}

bool hasPoint(std::string_view word) {
    return word.find('.') != std::string_view::npos;
}

/// PDB has x, y and z in columns 31 to 54, each eight wide with three decimals.
bool splitByColumns(std::string_view line, Words& numbers) {
    if (line.size() < 55 || line[29] != ' ' || isDigit(line[54]))
        return false;
    for (const std::size_t start : {30, 38, 46}) {
        numbers.push_back(trimmed(line.substr(start, 8)));
        if (line[start + 4] != '.' || !parseReal(numbers.back()))
            return false;
    }
    appendWords(line.substr(54), numbers);
    return numbers.size() >= quantities.size();
}

/// Counts from the right, because the fields on the left may be absent or run together.
bool splitByBlanks(std::string_view line, Words& words) {
    appendWords(line, words);
    while (!words.empty() && !parseReal(words.back()))
        words.pop_back();
    if (words.size() < 3 + quantities.size())
        return false;
    const auto x = words.end() - quantities.size();
    // With a number too few, the residue's would pass for x. With one too many, y would.
    const bool xIsResidue =
        x->find_first_not_of("-0123456789") == std::string_view::npos && (words.size() < 10 || !isDigit(x[-1].back()));
    if (xIsResidue || (hasPoint(x[-1]) && parseReal(x[-1])))
        return false;
    words.erase(words.begin(), x);
    return true;
}

void splitAtom(std::string_view line, Words& numbers) {
    for (const auto split : {splitByColumns, splitByBlanks}) {
        numbers.clear();
        if (split(line, numbers))
            return;
    }
    numbers.clear();
}

/// PDB has an occupancy from 0 to 1 and a B-factor in columns 55 to 66, each six wide with two decimals.
bool couldBePdb(std::string_view line) {
    if (line.size() < 66 || line[57] != '.' || line[63] != '.' || (line.size() > 66 && line[66] != ' '))
        return false;
    const double occupancy = parseReal(trimmed(line.substr(54, 6))).value_or(-1);
    return occupancy >= 0 && occupancy <= 1;
}

bool isAtom(std::string_view line) {
    return line.starts_with("ATOM") || line.starts_with("HETATM");
}

/// Other records are passed over, so an atom in lower case or behind stray bytes would be lost without a word.
bool hidesAtom(std::string_view line) {
    const std::string lower = lowerCase(line.substr(0, 16));
    const bool isOtherRecord = line.find_first_of("#%!ABCDEFGHIJKLMNOPQRSTUVWXYZ") == 0;
    return lower.starts_with("atom ") || lower.starts_with("hetatm") ||
           (!isOtherRecord && (line.find("ATOM ") < 16 || line.find("HETATM") < 16));
}

void refusePdb(const ParticleSource& source) {
    bool sawAtom = false;
    for (Lines lines(source.text); lines.next();)
        if (isAtom(lines.line())) {
            if (!couldBePdb(lines.line()))
                return;
            sawAtom = true;
        }
    if (sawAtom)
        source.refuse(0, "the atoms have a PDB file's occupancies where the charges should be",
                      "add charges with pdb2pqr, or give --format pqr if these are the charges");
}

} // namespace

Particles readPqr(const ParticleSource& source) {
    if (!source.formatWasNamed)
        refusePdb(source);
    Particles particles{.inAngstromAndE = true};
    Words numbers;
    bool modelEnded = false;
    for (Lines lines(source.text); lines.next();) {
        const std::string_view line = trimmed(lines.line());
        modelEnded |= particles.size() > 0 && (line.starts_with("END") || line.starts_with("MODEL"));
        if (!isAtom(line)) {
            if (hidesAtom(line))
                source.refuse(lines.number(), "the atom's line does not start with ATOM or HETATM",
                              "correct its start");
            continue;
        }
        if (modelEnded) {
            source.warnings.push_back(fmt::format("{}: only the first model is read; another starts on line {}",
                                                  source.name, lines.number()));
            break;
        }
        splitAtom(line, numbers);
        if (numbers.empty())
            source.refuse(lines.number(), "the atom does not end in five numbers",
                          "give x, y, z, charge and radius after the residue's number");
        std::array<double, quantities.size()> values{};
        for (std::size_t at = 0; at < values.size(); ++at)
            values[at] = source.finite(parseReal(numbers[at]), lines.number(), quantities[at], numbers[at]);
        particles.add(values[0], values[1], values[2], values[3]);
        source.checkCount(particles.size());
    }
    if (particles.size() == 0)
        source.refuse(0, "it has no ATOM or HETATM line", "give a PQR file, or --format table for columns of numbers");
    return particles;
}

} // namespace nearfar

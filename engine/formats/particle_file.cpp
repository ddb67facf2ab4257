#include "engine/formats/particle_file.hpp"

#include "engine/formats/files.hpp"
#include "engine/formats/particle_source.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/formats/text.hpp"
#include "engine/model/limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace nearfar {
namespace {

struct ParticleFormat {
    std::string_view name, summary;
    std::string_view extension;
    Particles (*read)(const ParticleSource&);
};

/// A file with none of these extensions is taken for the first.
constexpr std::array formats{
    ParticleFormat{"table", "Columns x, y, z and q, apart by blanks, commas, semicolons or tabs", ".csv", readTable},
    ParticleFormat{"pqr", "Atoms with charges, as PDB2PQR writes them; in Å and e", ".pqr", readPqr},
};

bool hasLine(std::string_view text, bool (*matches)(std::string_view)) {
    for (Lines lines(text); lines.next() && lines.number() < 5000;)
        if (matches(trimmed(lines.line())))
            return true;
    return false;
}

bool isLammps(std::string_view text) {
    return hasLine(text, [](std::string_view line) { return line.starts_with("ITEM: ") || line.ends_with("xlo xhi"); });
}

bool isMol2(std::string_view text) {
    return hasLine(text, [](std::string_view line) { return line.starts_with("@<TRIPOS>"); });
}

bool isPdb(std::string_view text) {
    return hasLine(text, [](std::string_view line) {
        return (line.starts_with("ATOM ") || line.starts_with("HETATM")) && std::ranges::count(line, '.') >= 3;
    });
}

bool isXyz(std::string_view text) {
    Lines lines(text);
    return lines.next() && !trimmed(lines.line()).empty() && std::ranges::all_of(trimmed(lines.line()), isDigit);
}

/// A format that has rows of numbers too, which must not pass for a table's.
struct Lookalike {
    bool (*matches)(std::string_view text);
    std::string_view cause, remedy;
};

constexpr std::string_view saveAsTable = "save the atoms as a table with the columns x, y, z and charge";
constexpr std::array lookalikes{
    Lookalike{isLammps, "this is a LAMMPS file, which nearfar does not read", saveAsTable},
    Lookalike{isMol2, "this is a MOL2 file, which nearfar does not read", saveAsTable},
    Lookalike{isPdb, "this looks like a PDB file, which has no charges",
              "add them with pdb2pqr, or give --format pqr if it is a PQR file"},
    Lookalike{isXyz, "line 1 holds only a count, as in an XYZ file, which nearfar does not read", saveAsTable},
};

std::string_view textOf(std::string_view bytes, std::string_view name) {
    if (looksLikeRun(bytes))
        throw InputError(name, 0, "this is a saved run, not a particle file", "print it with `nearfar show`");
    if (bytes.starts_with("\x1f\x8b"))
        throw InputError(name, 0, "the file is compressed with gzip", "unpack it with gunzip");
    if (bytes.substr(0, 4096).find('\0') != std::string_view::npos)
        throw InputError(name, 0, "the file is binary or UTF-16", "save it as plain text, such as CSV in UTF-8");
    if (bytes.starts_with("\xef\xbb\xbf"))
        bytes.remove_prefix(3);
    if (bytes.find_first_not_of(" \t\r\n") == std::string_view::npos)
        throw InputError(name, 0, "the file is empty", "give a file with a row for each particle");
    return bytes;
}

const ParticleFormat& formatOf(const Scenario& scenario, std::string_view text) {
    if (!scenario.format.empty())
        return choose(formats, "format", scenario.format);
    const std::string name = lowerCase(scenario.input);
    const auto* const named = std::ranges::find_if(formats, [&](const auto& f) { return name.ends_with(f.extension); });
    if (named != formats.end() && named != formats.begin())
        return *named;
    for (const Lookalike& lookalike : lookalikes)
        if (lookalike.matches(text))
            throw InputError(scenario.input, 0, lookalike.cause, lookalike.remedy);
    return formats.front();
}

} // namespace

double ParticleSource::finite(std::optional<double> value, std::size_t line, std::string_view quantity,
                              std::string_view cell) const {
    if (value && std::isfinite(*value))
        return *value;
    if (cell.empty())
        refuse(line, fmt::format("{} is missing", quantity), "fill it in or remove the line");
    refuse(line, fmt::format("{} is not a {}number", quantity, value && std::isinf(*value) ? "finite " : ""),
           fmt::format("correct {} or remove the line", excerpt(cell)));
}

void ParticleSource::checkCount(std::size_t count) const {
    if (count > limits::particles)
        refuse(0, fmt::format("it has more particles than the limit of {}", limits::particles), "use fewer");
}

Particles parseParticles(std::string_view bytes, const Scenario& scenario, Warnings& warnings) {
    const ParticleSource source{.name = scenario.input,
                                .text = textOf(bytes, scenario.input),
                                .charge = scenario.charge,
                                .formatWasNamed = !scenario.format.empty(),
                                .warnings = warnings};
    Particles particles = formatOf(scenario, source.text).read(source);
    if (scenario.charge && std::ranges::any_of(particles.q, [&](double q) { return q != *scenario.charge; })) {
        warnings.push_back(fmt::format("{}: the charge {} replaces the file's own", source.name, *scenario.charge));
        std::ranges::fill(particles.q, *scenario.charge);
    }
    return particles;
}

Particles readParticles(const Scenario& scenario, Warnings& warnings) {
    return parseParticles(readFile(scenario.input), scenario, warnings);
}

std::vector<Choice> formatChoices() {
    return choicesOf(formats);
}

} // namespace nearfar

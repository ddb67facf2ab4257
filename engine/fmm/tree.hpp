#pragma once

#include "engine/fmm/morton_order.hpp"
#include "engine/fmm/settings.hpp"
#include "engine/model/memory_budget.hpp"
#include "engine/model/rows.hpp"

#include <algorithm>
#include <cstdlib>

namespace nearfar::fmm {

/// From a box to another of its level, in sides of a box.
using Offset = std::array<int, 3>;

inline Offset offsetBetween(const Box& from, const Box& to) {
    return {static_cast<int>(to.cell[0] - from.cell[0]), static_cast<int>(to.cell[1] - from.cell[1]),
            static_cast<int>(to.cell[2] - from.cell[2])};
}

inline bool isWithin(const Offset& offset, int ws) {
    return std::max(std::max(std::abs(offset[0]), std::abs(offset[1])), std::abs(offset[2])) <= ws;
}

struct BoxRange {
    BoxId begin = 0, end = noBox;
};

/// An octree that knows who interacts with whom. Far and near partners follow from the neighbours as they are
/// needed, which costs less than storing them would.
struct Tree {
    Octree octree;
    int ws = 1;
    Rows<BoxId> neighbours; ///< For each box, those of its level at most `ws` cells away, itself included.

    /// Calls visit(source, offset to the target) for the sources of a box's M2L that lie in `among`.
    template <class Visit>
    void forEachFar(BoxId target, BoxRange among, Visit&& visit) const {
        const Box* boxes = octree.boxes.data();
        const Box box = boxes[target];
        if (box.parent == noBox)
            return;
        for (const BoxId uncle : neighbours[box.parent]) {
            if (boxes[uncle].isLeaf())
                continue;
            const BoxId end = std::min<BoxId>(boxes[uncle].firstChild + boxes[uncle].childCount, among.end);
            for (BoxId source = std::max(boxes[uncle].firstChild, among.begin); source < end; ++source)
                if (const Offset offset = offsetBetween(boxes[source], box); !isWithin(offset, ws))
                    visit(source, offset);
        }
    }

    /// Calls visit(source) for the leaves that a leaf's P2P sums over, itself included.
    template <class Visit>
    void forEachNear(BoxId leaf, Visit&& visit) const {
        for (const BoxId neighbour : neighbours[leaf])
            forEachLeafIn(neighbour, visit);
        for (BoxId above = octree.boxes[leaf].parent; above != noBox; above = octree.boxes[above].parent)
            for (const BoxId neighbour : neighbours[above])
                if (octree.boxes[neighbour].isLeaf())
                    visit(neighbour);
    }

private:
    template <class Visit>
    void forEachLeafIn(BoxId id, Visit& visit) const {
        const Box& box = octree.boxes[id];
        if (box.isLeaf())
            visit(id);
        for (BoxId child = 0; child < box.childCount; ++child)
            forEachLeafIn(box.firstChild + child, visit);
    }
};

Tree buildTree(const MortonOrder& order, const Settings& settings, MemoryBudget& budget,
               const ParallelFor& parallelFor);

} // namespace nearfar::fmm

#pragma once

#include "engine/model/octree.hpp"

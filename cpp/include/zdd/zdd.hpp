// The whole public interface. Link `zdd::zdd`.
#pragma once

#include "zdd/add.hpp"
#include "zdd/cursor.hpp"
#include "zdd/dataset.hpp"
#include "zdd/discretize.hpp"
#include "zdd/errors.hpp"
#include "zdd/family.hpp"
#include "zdd/generate.hpp"
#include "zdd/limits.hpp"
#include "zdd/mine.hpp"
#include "zdd/natural.hpp"
#include "zdd/patterns.hpp"
#include "zdd/rules.hpp"
#include "zdd/saved.hpp"
#include "zdd/sparseness.hpp"
#include "zdd/text.hpp"
#include "zdd/weighted_family.hpp"

#pragma once

#include "manifest/manifest.h"
#include "support/json.h"

/// How frames and values are written in manifests, dumps and reports alike.
namespace plumbline {

/// Every field, with null for one that is absent.
Json frame_json(const FramePattern& frame);
/// A number, or "inf", "-inf" or "nan".
Json literal_json(const Literal& literal);

}  // namespace plumbline

#pragma once

#include <cloom/device.hpp>
#include <cloom/error.hpp>
#include <cloom/fourier.hpp>
#include <cloom/image.hpp>
#include <cloom/inspect.hpp>
#include <cloom/kernel.hpp>
#include <cloom/operator.hpp>
#include <cloom/ops.hpp>
#include <cloom/pipeline.hpp>
#include <cloom/stack.hpp>
#include <cloom/stream.hpp>
#include <cloom/types.hpp>

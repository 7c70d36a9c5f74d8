// The macros by which programs tell that they are built against CUDA, and which release.
#pragma once

#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define CUDART_VERSION 12040
#define CUDA_VERSION 12040

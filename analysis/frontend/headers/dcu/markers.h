// NVTX and ROCTX ranges.
#pragma once

int nvtxRangePushA(const char *name);
int nvtxRangePush(const char *name);
int nvtxRangePop();
void nvtxMarkA(const char *name);
int roctxRangePushA(const char *name);
int roctxRangePush(const char *name);
int roctxRangePop();
void roctxMarkA(const char *name);

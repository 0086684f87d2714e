// LLVM's C interface can give a debug location a discriminator, but cannot read one.
#pragma once

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

unsigned llvm_discriminator(LLVMMetadataRef location);

#ifdef __cplusplus
}
#endif

#include "llvm/discriminator.h"

#include <llvm/IR/DebugInfoMetadata.h>

unsigned llvm_discriminator(LLVMMetadataRef location) {
    return llvm::unwrap<llvm::DILocation>(location)->getDiscriminator();
}

// When memory runs out, LLVM aborts. Its C interface has no way to change that.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// `report` must not return. Only the first call has an effect.
void llvm_on_out_of_memory(void (*report)(void));

#ifdef __cplusplus
}
#endif

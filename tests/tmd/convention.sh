#!/bin/bash
# C calls LIR, which calls C through a pointer, with arguments and results of every C type, in
# registers and on the stack.
# shellcheck source=tests/tmd/targets.sh
source "$(dirname "$0")/targets.sh"

declare -A c_types=([i8]=int8_t [i16]=int16_t [i32]=int32_t [i64]=int64_t [u8]=uint8_t
    [u16]=uint16_t [u32]=uint32_t [f32]=float [f64]=double [bool]=_Bool)
declare -A value_types=([f32]=f64 [f64]=f64 [bool]=bool)
signatures=(
    "i8 i16 i32 u8 u16 u32 bool i64 i8 i16 i32 u8 u16 u32 bool i64"
    "f32 f64 f32 f64 f32 f64 f32 f64 f32 f64 f32 f64 f32 f64 f32 f64 f32 f64 f32 f32"
    "u32 f32 i8 f64 f32 f32 u16 f64 f64 f32 f32 f32 f64 i32 u32 f32 i16 bool f32 f64 u8"
    i16 i32 u8 u16 f64 bool
)

echo "lir 1" >calls.lir
printf '#include <assert.h>\n#include <stdint.h>\n' >calls.c
calls=
for n in "${!signatures[@]}"; do
    read -ra types <<<"${signatures[n]}"
    c_parameters='' c_arguments='' checks='' parameters='' arguments=''
    for i in "${!types[@]}"; do
        type=${types[i]}
        value="(${c_types[$type]})(-1 - $i * 1001)"
        c_parameters+=", ${c_types[$type]} a$i"
        c_arguments+=", $value"
        checks+="assert((double)a$i == (double)$value); "
        parameters+=", %a$i: ${value_types[$type]:-i64}"
        arguments+=", %a$i"
    done
    result=${types[0]}
    list=${signatures[n]// /, }
    # Beside its own result, a function keeps the wide form of the one that it received.
    cat >>calls.lir <<END
import func @c$n($list) -> $result
export func @lir$n($list, ptr) -> $result {
^entry(${parameters:2}, %wide: ptr):
  %callee: ptr = address @c$n
  %result: ${value_types[$result]:-i64} = call %callee(${arguments:2}) as ($list) -> $result
  %number: $([[ $result == [iu]* ]] && echo f64 || echo i64) = convert %result
  store $([[ $result == [iu]* ]] && echo f64 || echo i64) %wide, %number
  return %result
}
END
    cat >>calls.c <<END
${c_types[$result]} c$n(${c_parameters:2}) { $checks return a0; }
${c_types[$result]} lir$n(${c_parameters:2}, void *);
static void test$n(void) {
    $([[ $result == [iu]* ]] && echo double || echo int64_t) wide = 0;
    assert((double)lir$n(${c_arguments:2}, &wide) == (double)(${c_types[$result]})-1);
    assert(wide == (double)(${c_types[$result]})-1);
}
END
    calls+="test$n(); "
done
echo "int main(void) { $calls return 0; }" >>calls.c

"$compiler" -O2 -fPIE -c calls.c
for level in -O0 -O2; do
    compile $level calls.lir
    run calls.o
    compile $level "$tests/lir/operations.lir"
    runs_operations run
done

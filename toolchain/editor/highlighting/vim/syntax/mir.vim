" Highlighting for Mir14's MIR.
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'mir'

syntax match mirCall "\<\h\w*\ze("
syntax match mirType "\<\u\w*"
syntax match mirNumber "-\=\<\%(0x\x\+\|\d\+\%(\.\d\+\)\=\%([eE][-+]\=\d\+\)\=\)\>"
syntax match mirRegister "%\w\+"
syntax match mirLabel "^\s*\zs\w\+\ze\%((\%(%[^)]*\)\=)\)\=\%(\s\+catch\s\+\w\+\)\=:\s*\%(//.*\)\=$"
syntax match mirMember "\.\h\w*" contains=mirCall

syntax keyword mirInstruction const copy phi unary binop compare typeop cast arrayget arrayset
syntax keyword mirInstruction call boxcall jump branch ret
syntax keyword mirDeclaration func extern box static export private plugin from raises
syntax keyword mirDirective use loc scope hint
syntax keyword mirOperator new alloc bind tail catch is as
syntax match mirOperator "\%(\<\%(unary\|binop\|compare\)\s\+\)\@16<=\l\+"
syntax keyword mirType any bool int float string bytes ptr cstring
syntax keyword mirType i8 i16 i32 i64 u8 u16 u32 u64 f32 f64
syntax keyword mirConstant true false null nan inf

syntax match mirEscape "\\\%([ntr\\\"]\|x\x\x\|u{\x\+}\)" contained
syntax region mirString start=+"+ skip=+\\.+ end=+"+ oneline contains=mirEscape
syntax match mirComment "//.*\|\%^#!.*" contains=@Spell

highlight default link mirCall Function
highlight default link mirType Type
highlight default link mirNumber Number
highlight default link mirRegister Identifier
highlight default link mirLabel Label
highlight default link mirInstruction Statement
highlight default link mirDeclaration Keyword
highlight default link mirDirective PreProc
highlight default link mirOperator Operator
highlight default link mirConstant Constant
highlight default link mirEscape SpecialChar
highlight default link mirString String
highlight default link mirComment Comment

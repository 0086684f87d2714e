" Highlighting for Nyash.
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'nyash'

syntax match nyashCall "\<\K\k*\ze("
syntax match nyashType "\<\u\k*"
syntax match nyashNumber "\<\%(0[xX][0-9a-fA-F_]\+\|0b[01_]\+\)\>"
syntax match nyashNumber "\<\d[0-9_]*\%(\.\d[0-9_]*\)\=\%([eE][-+]\=\d\+\)\=\>"

syntax keyword nyashConditional if else match
syntax keyword nyashRepeat for in loop while
syntax keyword nyashStatement return break continue await nowait
syntax keyword nyashException try catch cleanup fini throw
syntax keyword nyashDeclaration box enum function fn local static weak
syntax keyword nyashOperator new and or not
syntax keyword nyashConstant true false null void
syntax keyword nyashReceiver me this
syntax keyword nyashImport using nextgroup=nyashModule skipwhite
syntax match nyashModule "[^[:space:]\"';#]\+" contained

" These are keywords only before a name.
syntax match nyashDeclaration "\<\%(const\|global\|export\|extern\|from\|as\|outbox\)\ze\s\+\K"
syntax match nyashDeclaration "\<\%(interface\|implements\|singleton\|flow\|once\|birth_once\)\ze\s\+\K"
syntax match nyashDeclaration "\<\%(public\|private\|override\)\ze\s\+\K"
syntax match nyashImport "\<import\ze\s\+[\"']"
syntax match nyashException "\<finally\ze\s*{"

" After a dot, a keyword is a member's name.
syntax match nyashMember "\.\@1<!\.\K\k*" contains=nyashCall,nyashType

syntax match nyashEscape "\\\%([ntrbf0\\\"'/`$]\|u\x\{4}\|u{\x\+}\)" contained
syntax region nyashString start=+"+ skip=+\\.+ end=+"+ contains=nyashEscape
syntax region nyashString start=+'+ skip=+\\.+ end=+'+ contains=nyashEscape
syntax region nyashTemplate start=+`+ skip=+\\.+ end=+`+ contains=nyashEscape,nyashPlaceholder
syntax region nyashPlaceholder matchgroup=nyashEscape start="\${" end="}" contained contains=TOP
syntax region nyashBraces start="{" end="}" transparent fold

syntax keyword nyashTodo TODO FIXME contained
syntax match nyashComment "\%(//\|#\).*" contains=nyashTodo,@Spell
syntax region nyashComment start="/\*" end="\*/" contains=nyashTodo,@Spell

" A string may span any number of lines.
syntax sync fromstart

highlight default link nyashCall Function
highlight default link nyashType Type
highlight default link nyashNumber Number
highlight default link nyashConditional Conditional
highlight default link nyashRepeat Repeat
highlight default link nyashStatement Statement
highlight default link nyashException Exception
highlight default link nyashDeclaration Keyword
highlight default link nyashOperator Operator
highlight default link nyashConstant Constant
highlight default link nyashReceiver Identifier
highlight default link nyashImport Include
highlight default link nyashModule String
highlight default link nyashEscape SpecialChar
highlight default link nyashString String
highlight default link nyashTemplate String
highlight default link nyashTodo Todo
highlight default link nyashComment Comment

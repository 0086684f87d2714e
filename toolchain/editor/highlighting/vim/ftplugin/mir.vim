if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal commentstring=//\ %s expandtab shiftwidth=2
let b:undo_ftplugin = 'setlocal commentstring< expandtab< shiftwidth<'

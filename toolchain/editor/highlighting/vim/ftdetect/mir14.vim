" Vim sources this file within its own group of autocommands.
" vint: -ProhibitAutocmdWithNoGroup
autocmd BufRead,BufNewFile *.hako,*.nyash setlocal filetype=nyash
autocmd BufRead,BufNewFile *.mir setlocal filetype=mir

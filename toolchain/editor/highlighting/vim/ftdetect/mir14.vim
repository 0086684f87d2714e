" Vim sources this file within its own group of autocommands.
autocmd BufRead,BufNewFile *.hako,*.nyash setlocal filetype=nyash
autocmd BufRead,BufNewFile *.mir setlocal filetype=mir

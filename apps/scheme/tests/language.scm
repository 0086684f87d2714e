(define (show . values)
  (for-each (lambda (value) (write value) (display " ")) values)
  (display "|")
  (newline))

; Closures share what they assign.
(define (make-counter)
  (define count 0)
  (cons (lambda () (set! count (+ count 1)) count) (lambda () count)))
(let ((first (make-counter)) (second (make-counter)))
  ((car first))
  ((car first))
  ((car second))
  (show ((cdr first)) ((cdr second))))
(define thunks (do ((i 0 (+ i 1)) (all '() (cons (lambda () i) all))) ((= i 3) all)))
(show (map (lambda (thunk) (thunk)) thunks))

; Definitions see each other, and a program's names hide the built-in ones.
(define (early)
  (define later (list (lambda () (read-limit))))
  (define limit 5)
  (define (read-limit) limit)
  ((car later)))
(show (early) (let ((if cons) (car cdr)) (if (car '(1 2)) (list (or #f 3) (when #t 4)))))
(show (let ((loop 3)) (let loop ((n loop)) (if (= n 0) 'done (loop (- n 1))))))
(define (greet) "first")
(define before (greet))
(define (greet) "second")
(show before (greet))

; Tail calls: direct, mutual, through closures, and in every derived form.
(show (letrec ((even (lambda (n) (or (= n 0) (odd (- n 1)))))
               (odd (lambda (n) (and (> n 0) (even (- n 1))))))
        (even 10000001)))
(define steps
  (vector (lambda (n) (cond ((= n 0) 'landed) (else ((vector-ref steps 1) n 'a 'b))))
          (lambda (n a b) (case a ((a) (let* ((m (- n 1))) ((vector-ref steps 0) m)))))))
(show ((vector-ref steps 0) 5000000))

; Escaping continuations.
(define (find-first wanted? items)
  (call/cc (lambda (return) (for-each (lambda (x) (if (wanted? x) (return x))) items) #f)))
(show (find-first negative? '(3 -4 -5)) (find-first zero? '(1)))
(show (call/cc (lambda (outer) (+ 1 (call/cc (lambda (inner) (outer 'out)))))))

; Data.
(show '(1 (2.5 . x) #(#t #\a "b\"c") ()) (cons 1 2) (append '(1) '(2) '(3)) (map + '(1 2) '(3 4)))
(show (+) (- 5) (* 2 3 4) (/ 8 2) (/ 1.0 4) (modulo -7 2) (expt 2 62) (< 1 2 2) (max 1 3 2) -.5)
(show (eqv? 1 1.0) (equal? '(1 #(2 "x")) (list 1 (vector 2 "x"))) (assoc "b" '(("a" . 1) ("b" . 2))))
(show (string-append "ab" "$0" "e") (string-length "h\n") (substring "scheme" 1 4) (string<? "a" "ab"))
(show (eq? (string->symbol "x") 'x) (symbol->string 'y) (list->string (reverse (string->list "abc"))))
(let ((pair (list 1 2)) (cells (make-vector 2 0)))
  (set-cdr! (cdr pair) (list 3))
  (vector-set! cells 1 pair)
  (show cells (length pair) (cond ((memv 2 pair) => cadr)) (number->string 42)))

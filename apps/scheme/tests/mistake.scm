; The error is inside `length`, and is reported on the line that calls it.
(define (size items)
  (length items))

(display (size '(1 2)))
(newline)
(display (size '(1 . 2)))

; Takeuchi's function in continuation-passing style: closures and tail calls.
(define (tak x y z k)
  (if (not (< y x))
      (k z)
      (tak (- x 1) y z
           (lambda (first)
             (tak (- y 1) z x
                  (lambda (second)
                    (tak (- z 1) x y
                         (lambda (third) (tak first second third k)))))))))

(display (tak 27 18 9 (lambda (result) result)))
(newline)

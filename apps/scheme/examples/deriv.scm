; Symbolic differentiation: symbols, map and allocation.
(define (derive term)
  (cond ((not (pair? term)) (if (eq? term 'x) 1 0))
        ((or (eq? (car term) '+) (eq? (car term) '-))
         (cons (car term) (map derive (cdr term))))
        ((eq? (car term) '*)
         (list '* term
               (cons '+ (map (lambda (factor) (list '/ (derive factor) factor)) (cdr term)))))
        (else (error "cannot derive" term))))

(define polynomial '(+ (* 3 x x) (* a x x) (* b x) 5))

(do ((round 0 (+ round 1))
     (result #f (derive polynomial)))
    ((= round 1000000) (write result)))
(newline)

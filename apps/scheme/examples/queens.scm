; Counts the ways to place queens on a board: short lists.
(define (safe? column distance placed)
  (or (null? placed)
      (and (not (= (car placed) (+ column distance)))
           (not (= (car placed) (- column distance)))
           (safe? column (+ distance 1) (cdr placed)))))

(define (solutions free skipped placed)
  (cond ((pair? free)
         (+ (if (safe? (car free) 1 placed)
                (solutions (append (cdr free) skipped) '() (cons (car free) placed))
                0)
            (solutions (cdr free) (cons (car free) skipped) placed)))
        ((null? skipped) 1)
        (else 0)))

(define (count-down n)
  (if (= n 0) '() (cons n (count-down (- n 1)))))

(display (solutions (count-down 12) '() '()))
(newline)

; The sieve of Eratosthenes: loops over a vector.
(define (count-primes limit)
  (let ((prime? (make-vector (+ limit 1) #t))
        (count 0))
    (do ((n 2 (+ n 1))) ((> n limit) count)
      (when (vector-ref prime? n)
        (set! count (+ count 1))
        (do ((multiple (* n n) (+ multiple n))) ((> multiple limit))
          (vector-set! prime? multiple #f))))))

(do ((round 0 (+ round 1))
     (total 0 (+ total (count-primes 50000))))
    ((= round 1000) (display total)))
(newline)

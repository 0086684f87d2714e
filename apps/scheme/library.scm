; The procedures that are written in Scheme. One name may have several numbers of parameters.

; Numbers

(define (number? x) (or (exact-integer? x) (%float? x)))
(define (zero? n) (= n 0))
(define (positive? n) (> n 0))
(define (negative? n) (< n 0))
(define (even? n) (= (remainder n 2) 0))
(define (odd? n) (not (even? n)))
(define (min a b) (if (< b a) b a))
(define (max a b) (if (> b a) b a))

(define (modulo a b)
  (let ((rest (remainder a b)))
    (if (or (= rest 0) (eq? (< rest 0) (< b 0))) rest (+ rest b))))

; There are no fractions, so a division with a remainder is inexact.
(define (/ a b)
  (if (and (exact-integer? a) (exact-integer? b) (= (remainder a b) 0))
      (quotient a b)
      (%divide (exact->inexact a) b)))

(define (expt base power)
  (cond ((< power 0) (/ 1 (expt base (- power))))
        ((= power 0) 1)
        ((odd? power) (* base (expt base (- power 1))))
        (else (let ((root (expt base (quotient power 2)))) (* root root)))))

; Equality

(define (eqv? a b)
  (if (and (char? a) (char? b))
      (char=? a b)
      (and (eq? a b) (eq? (%float? a) (%float? b)))))

(define (equal? a b)
  (cond ((and (pair? a) (pair? b)) (and (equal? (car a) (car b)) (equal? (cdr a) (cdr b))))
        ((and (vector? a) (vector? b)) (equal? (vector->list a) (vector->list b)))
        ((and (string? a) (string? b)) (string=? a b))
        (else (eqv? a b))))

; Lists

(define (caar x) (car (car x)))
(define (cadr x) (car (cdr x)))
(define (cdar x) (cdr (car x)))
(define (cddr x) (cdr (cdr x)))
(define (caddr x) (car (cddr x)))
(define (cdddr x) (cdr (cddr x)))
(define (list? x) (if (pair? x) (list? (cdr x)) (null? x)))
(define (list-tail items count) (if (= count 0) items (list-tail (cdr items) (- count 1))))
(define (list-ref items index) (car (list-tail items index)))

(define (length items)
  (do ((rest items (cdr rest)) (count 0 (+ count 1))) ((null? rest) count)))

(define (reverse items)
  (do ((rest items (cdr rest)) (result '() (cons (car rest) result))) ((null? rest) result)))

(define (append front back)
  (if (null? front) back (cons (car front) (append (cdr front) back))))

(define (map f items)
  (if (null? items) '() (cons (f (car items)) (map f (cdr items)))))

(define (map f lefts rights)
  (if (or (null? lefts) (null? rights))
      '()
      (cons (f (car lefts) (car rights)) (map f (cdr lefts) (cdr rights)))))

(define (for-each f items)
  (do ((rest items (cdr rest))) ((null? rest)) (f (car rest))))

(define (filter keep? items)
  (cond ((null? items) '())
        ((keep? (car items)) (cons (car items) (filter keep? (cdr items))))
        (else (filter keep? (cdr items)))))

(define (member x items same?)
  (cond ((null? items) #f)
        ((same? x (car items)) items)
        (else (member x (cdr items) same?))))

(define (assoc key entries same?)
  (cond ((null? entries) #f)
        ((same? key (caar entries)) (car entries))
        (else (assoc key (cdr entries) same?))))

(define (memq x items) (member x items eq?))
(define (memv x items) (member x items eqv?))
(define (member x items) (member x items equal?))
(define (assq key entries) (assoc key entries eq?))
(define (assv key entries) (assoc key entries eqv?))
(define (assoc key entries) (assoc key entries equal?))

; Vectors

(define (make-vector size) (make-vector size 0))

(define (list->vector items)
  (do ((vector (%empty-vector)) (rest items (cdr rest))) ((null? rest) vector)
    (%push! vector (car rest))))

(define (vector->list vector)
  (do ((index (- (vector-length vector) 1) (- index 1))
       (items '() (cons (vector-ref vector index) items)))
      ((< index 0) items)))

; Characters and strings

(define (char=? a b) (= (char->integer a) (char->integer b)))
(define (char<? a b) (< (char->integer a) (char->integer b)))
(define (string-length text) (vector-length (%codes text)))
(define (string-ref text index) (integer->char (vector-ref (%codes text) index)))
(define (string-set! text index char) (vector-set! (%codes text) index (char->integer char)))
(define (make-string size char) (%text (make-vector size (char->integer char))))
(define (string->list text) (map integer->char (vector->list (%codes text))))
(define (list->string chars) (%text (list->vector (map char->integer chars))))
(define (string=? a b) (not (or (string<? a b) (string<? b a))))

(define (string<? a b)
  (let compare ((index 0))
    (cond ((= index (string-length b)) #f)
          ((= index (string-length a)) #t)
          ((char=? (string-ref a index) (string-ref b index)) (compare (+ index 1)))
          (else (char<? (string-ref a index) (string-ref b index))))))

(define (%copy-codes! codes text start end)
  (do ((index start (+ index 1))) ((= index end) codes)
    (%push! codes (vector-ref (%codes text) index))))

(define (substring text start end) (%text (%copy-codes! (%empty-vector) text start end)))

(define (string-append front back)
  (let ((codes (%copy-codes! (%empty-vector) front 0 (string-length front))))
    (%text (%copy-codes! codes back 0 (string-length back)))))

; Output and control

(define (newline) (display #\newline))
(define (call-with-current-continuation receiver) (call/cc receiver))

(define (call/cc receiver)
  (let ((escape (%new-escape)))
    (define (continuation result)
      (unless (%open? escape)
        (error "a continuation was called after its call/cc had ended"))
      (%escape escape result))
    (%with-escape receiver continuation escape)))

//! Tests whether a number is prime.

/// Miller-Rabin with bases that leave no doubt below 2^64.
pub(crate) fn is_prime(number: i128) -> bool {
    const BASES: [u128; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    let Ok(n @ 2..) = u64::try_from(number).map(u128::from) else { return false };
    if let Some(base) = BASES.into_iter().find(|base| n.is_multiple_of(*base)) {
        return n == base;
    }
    let twos = (n - 1).trailing_zeros();
    let power = |base: u128, exponent: u128| {
        (0..=exponent.ilog2())
            .rev()
            .fold(1, |x: u128, bit| if exponent >> bit & 1 == 1 { x * x % n * base % n } else { x * x % n })
    };
    BASES.into_iter().all(|base| {
        let first = power(base, (n - 1) >> twos);
        first == 1 || std::iter::successors(Some(first), |x| Some(x * x % n)).take(twos as usize).any(|x| x == n - 1)
    })
}

/// How many prime factors a number below 2^64 has, with repeats.
pub(crate) fn count_factors(mut number: i128) -> i128 {
    let mut count = 0;
    let mut divisor = 2;
    while divisor * divisor * divisor <= number {
        match (number as u64).is_multiple_of(divisor as u64) {
            true => (number, count) = (number / divisor, count + 1),
            false => divisor += 1,
        }
    }
    // What is left has no factor up to its cube root, and so two at most.
    count + if number < 2 { 0 } else { 2 - i128::from(is_prime(number)) }
}

pub(crate) fn gcd(a: i128, b: i128) -> u128 {
    let mut a = a.unsigned_abs();
    let mut b = b.unsigned_abs();
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

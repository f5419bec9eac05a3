//! Tests whether a number is prime.

/// Miller-Rabin with bases that leave no doubt below 2^64.
pub(crate) fn is_prime(number: i128) -> bool {
    const BASES: [u128; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    let Ok(number @ 2..) = u64::try_from(number).map(u128::from) else { return false };
    if let Some(base) = BASES.into_iter().find(|base| number.is_multiple_of(*base)) {
        return number == base;
    }
    let twos = (number - 1).trailing_zeros();
    let square = |residue: u128| residue * residue % number;
    let power = |base: u128, exponent: u128| {
        let step = |so_far: u128, bit: u32| {
            if exponent >> bit & 1 == 1 { square(so_far) * base % number } else { square(so_far) }
        };
        (0..=exponent.ilog2()).rev().fold(1, step)
    };
    BASES.into_iter().all(|base| {
        let first = power(base, (number - 1) >> twos);
        let squares = std::iter::successors(Some(first), |residue| Some(square(*residue)));
        first == 1 || squares.take(twos as usize).any(|residue| residue == number - 1)
    })
}

/// How many prime factors a number below 2^64 has, with repeats.
pub(crate) fn count_factors(mut number: i128) -> i128 {
    let mut count = 0;
    let mut divisor = 2;
    while divisor * divisor * divisor <= number {
        if (number as u64).is_multiple_of(divisor as u64) {
            number /= divisor;
            count += 1;
        } else {
            divisor += 1;
        }
    }
    // What is left has no factor up to its cube root, and so two at most.
    count + if number < 2 { 0 } else { 2 - i128::from(is_prime(number)) }
}

pub(crate) fn gcd(first: i128, second: i128) -> u128 {
    let mut first = first.unsigned_abs();
    let mut second = second.unsigned_abs();
    while second != 0 {
        (first, second) = (second, first % second);
    }
    first
}

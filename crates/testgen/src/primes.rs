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

pub fn total(text: &str) -> i64 {
    text.split_whitespace().map(|word| word.parse::<i64>().unwrap()).sum()
}

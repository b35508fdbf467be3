pub fn widest_gap(numbers: &[i32]) -> i32 {
    numbers.iter().max().unwrap() - numbers.iter().min().unwrap()
}

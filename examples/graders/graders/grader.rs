mod gap;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> =
        input.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
    println!("{}", gap::widest_gap(&numbers));
}

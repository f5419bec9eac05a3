fn main() {
    println!("{}", adder::total(&std::io::read_to_string(std::io::stdin()).unwrap()));
}
